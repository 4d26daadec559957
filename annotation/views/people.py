"""A project's members: their figures, their roles, and what to pay them for."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from annotation import access
from annotation.models import Member
from annotation.services import figures, projects, rework
from annotation.views.counting import figures_context, show
from baobian.downloads import table_download
from baobian.errors import ConflictError, gettext_noop
from baobian.forms import Form
from baobian.http import UserRequest, errors_as_messages
from baobian.models import User
from baobian.stamps import require_unchanged, stamp

_DATE = forms.DateInput({"type": "date"})


class MemberForm(Form):
    username = forms.CharField(
        label=_("User name"), widget=forms.TextInput({"list": "accounts", "autocomplete": "off"})
    )
    role = forms.ChoiceField(label=_("Role"), choices=Member.Role)


class PeriodForm(forms.Form):
    since = forms.DateField(label=_("First day"), required=False, widget=_DATE)
    until = forms.DateField(label=_("Last day"), required=False, widget=_DATE)


@require_http_methods(["GET", "HEAD", "POST"])
def people_page(request: UserRequest, project_id: int) -> HttpResponse:
    project = access.project_to_organize(request.user, project_id)
    context = figures_context(request, project, "people")
    counted = {person["username"]: person for person in context["figures"].get("people", ())}
    members = project.members.select_related("user").order_by(
        "-is_active", "role", "user__username"
    )
    joined = project.members.filter(is_active=True).values("user")
    others = User.objects.filter(is_active=True).exclude(pk__in=joined).order_by("username")
    context |= {
        "members": [
            (each, counted.get(each.user.username), stamp(*_standing(each))) for each in members
        ],
        "accounts": others.values_list("username", "real_name"),
        "member_form": MemberForm(request),
        "period_form": PeriodForm(),
    }
    return show(request, "annotation/figures/people.html", context)


@require_POST
def change_members(request: UserRequest, project_id: int) -> HttpResponse:
    """A member's own row sends `seen`. Without it, someone is being added."""
    project = access.project_to_organize(request.user, project_id)
    form, seen = MemberForm(request), request.POST.get("seen")
    with errors_as_messages(request):
        if form.is_valid():
            name = form.cleaned_data["username"]
            member = project.members.filter(user__username=name).first()
            if member and member.is_active and seen is None:
                message = gettext_noop("%(name)s is already in the project, as: %(role)s.")
                raise ConflictError(message, name=name, role=member.get_role_display())
            require_unchanged(seen, *_standing(member) if member else ())
            projects.add_member(request.user, project_id, **form.cleaned_data)
        elif "remove" in request.POST and "username" in form.cleaned_data:
            projects.remove_member(request.user, project_id, form.cleaned_data["username"])
        else:
            messages.error(request, gettext("Give a user name and a role."))
    return redirect("project-people", project_id)


@require_http_methods(["GET", "HEAD", "POST"])
def withdraw(request: UserRequest, project_id: int, username: str) -> HttpResponse:
    project = access.project_to_organize(request.user, project_id)
    member = get_object_or_404(project.members.select_related("user"), user__username=username)
    if request.method == "POST":
        with errors_as_messages(request):
            rework.require_gold_may_move(project)
            # Removed first, or someone at work would outrun each new count.
            if "remove" in request.POST and member.is_active:
                projects.remove_member(request.user, project_id, username)
                removed = gettext("Removed %(name)s from the project.")
                messages.success(request, removed % {"name": member.user.title})
            seen = request.POST.get("seen")
            return redirect(
                "job", rework.withdraw_answers(request.user, project_id, username, seen).pk
            )
        return redirect(request.path)
    count = rework.standing_answers(member).count()
    context = {
        "project": project,
        "member": member,
        "count": count,
        "seen": stamp(count),
        "current": "project-people",
    }
    return render(request, "annotation/figures/withdraw.html", context)


@require_safe
def work_done(request: UserRequest, project_id: int) -> HttpResponseBase:
    project = access.project_to_organize(request.user, project_id)
    form = PeriodForm(request.GET)
    with errors_as_messages(request):
        if form.is_valid():
            rows = figures.work_done(request.user, project_id, **form.cleaned_data)
            period = "".join(f"-{day}" for day in form.cleaned_data.values() if day)
            stem = f"{project.name}-{gettext('Work done')}{period}"
            columns = list(figures.WORK_COLUMNS.values())
            return table_download(columns, rows, stem, request.GET.get("as", "xlsx"))
        messages.error(request, gettext("Write dates as year-month-day."))
    return redirect("project-people", project_id)


def _standing(member: Member) -> tuple[str, bool]:
    return member.role, member.is_active
