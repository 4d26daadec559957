"""A project's guideline: Markdown in each language, in versions that are never edited."""

from django.utils.safestring import SafeString
from django.utils.translation import get_language, override

from annotation.guidelines.defaults import default_texts
from annotation.guidelines.listing import list_scheme
from annotation.guidelines.markdown import to_html
from annotation.models import Project


def guideline_texts(project: Project, version: int | None = None) -> dict[str, str]:
    """By language code. A project without a stored guideline uses the default."""
    stored = project.guidelines.filter(version=version or project.guideline_version)
    return stored.values_list("texts", flat=True).first() or default_texts(project.scheme)


def guideline_markdown(project: Project, language: str, version: int | None = None) -> str:
    """With the scheme's list of fields. If it exists in one language, all readers get that one."""
    texts = guideline_texts(project, version)
    with override(language):
        fields = list_scheme(project)
    return "\n\n".join(filter(None, [texts.get(language) or next(iter(texts.values())), fields]))


def guideline_html(project: Project, version: int | None = None) -> SafeString:
    return to_html(guideline_markdown(project, get_language() or "", version))
