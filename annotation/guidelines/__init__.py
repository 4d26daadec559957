"""A project's guideline: Markdown in each language, in versions that are never edited."""

from django.utils.safestring import SafeString
from django.utils.translation import get_language

from annotation.guidelines.defaults import default_texts
from annotation.guidelines.markdown import to_html
from annotation.models import Project


def guideline_texts(project: Project, version: int | None = None) -> dict[str, str]:
    """By language code. A project without a stored guideline uses the default of its kind."""
    stored = project.guidelines.filter(version=version or project.guideline_version)
    return stored.values_list("texts", flat=True).first() or default_texts(project.kind)


def guideline_markdown(project: Project, language: str, version: int | None = None) -> str:
    """If the guideline exists in only one language, all readers get that one."""
    texts = guideline_texts(project, version)
    return texts.get(language) or next(iter(texts.values()))


def guideline_html(project: Project, version: int | None = None) -> SafeString:
    return to_html(guideline_markdown(project, get_language() or "", version))
