import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them from headings."""
    found = tokens(page)
    titles = (found[at + 1].content for at, each in enumerate(found) if each.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    """The file and the anchor of each link or image that stays within the tree."""
    inline = (child for token in tokens(page) for child in token.children or ())
    for address in filter(None, (each.attrGet("href") or each.attrGet("src") for each in inline)):
        if not (parts := urlsplit(unquote(address))).scheme:
            yield (page.parent / parts.path).resolve() if parts.path else page, parts.fragment


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere(page):
    broken = [
        f"{target.name}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


@pytest.mark.parametrize("readme", ["README.md", "README.zh.md"])
def test_each_readme_lists_every_page(readme):
    linked = {target for target, _ in links(ROOT / readme)}
    assert set(ROOT.glob("docs/**/*.md")) <= linked


def test_every_image_is_shown():
    linked = {target for page in PAGES for target, _ in links(page)}
    assert set(ROOT.glob("docs/images/*")) <= linked


@pytest.mark.parametrize("name", ["lexicons", "methods", "statistics", "word-polarity"])
def test_the_python_example_runs(name, tmp_path, monkeypatch):
    """The names in these examples are released, so a renaming must not reach them."""
    monkeypatch.chdir(tmp_path)
    Path("words.txt").write_text("出圈\n", encoding="utf-8")
    page = ROOT / "docs" / "reference" / f"{name}.md"
    [example] = [each.content for each in tokens(page) if each.info == "python"]
    exec(example, {})
