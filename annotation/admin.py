"""Django's admin lists projects only to export them. Nothing here can change an answer."""

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext_lazy as _

from annotation.models import Project
from annotation.models.releases import ProjectExport
from baobian.accounts.admin import site

Project._meta.app_config.verbose_name = _("Projects")


@admin.register(ProjectExport, site=site)
class ExportAdmin(admin.ModelAdmin):
    list_display = ["project", "kind_name", "gold", "judgments", "releases"]
    fields = ["project"]
    list_display_links = None
    search_fields = ["name"]
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return super().get_queryset(request).exclude(state=Project.State.PREPARING)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Project | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Project | None = None) -> bool:
        return False

    @admin.display(description=_("Project"), ordering="name")
    def project(self, project: Project) -> str:
        return _link("project", project, project.name)

    @admin.display(description=_("Kind"), ordering="kind")
    def kind_name(self, project: Project) -> str:
        return project.scheme_title

    @admin.display(description=_("Gold"))
    def gold(self, project: Project) -> str:
        return _downloads(project, "gold")

    @admin.display(description=_("Answers"))
    def judgments(self, project: Project) -> str:
        return _downloads(project, "judgments")

    @admin.display(description=_("Releases"))
    def releases(self, project: Project) -> str:
        return _link("releases", project, str(_("Releases")))


def _link(page: str, project: Project, title: str) -> str:
    return format_html('<a href="{}">{}</a>', reverse(page, args=[project.pk]), title)


def _downloads(project: Project, what: str) -> str:
    address = reverse("export", args=[project.pk])
    formats = {"jsonl": "JSONL", "csv": "CSV", "xlsx": "Excel"}
    return format_html_join(
        " · ",
        '<a href="{}?what={}&amp;as={}">{}</a>',
        ((address, what, name, title) for name, title in formats.items()),
    )
