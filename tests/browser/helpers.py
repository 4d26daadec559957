"""What a person does in the editor and on the ruling page, with a real mouse and real keys."""

from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from django.conf import settings
from django.test import Client
from playwright.sync_api import expect

from tests.factories import export

expect.set_options(timeout=10_000)

POLARITY_KEYS = {1: "1", -1: "2", 0: "3"}

# Measured from the page's text alone, so that it cannot share a mistake with the editor.
_FIND_BOXES = """(sentence, [string, occurrence]) => {
  let start = -1;
  for (let count = 0; count <= occurrence; count++) {
    start = sentence.textContent.indexOf(string, start + 1);
    if (start < 0) throw new Error(`${string} is not in ${sentence.textContent}`);
  }
  const boxes = [];
  const walker = document.createTreeWalker(sentence, NodeFilter.SHOW_TEXT);
  for (let offset = 0; walker.nextNode(); offset += walker.currentNode.length) {
    if (offset + walker.currentNode.length <= start || offset >= start + string.length) continue;
    const range = new Range();
    range.selectNodeContents(walker.currentNode);
    boxes.push(range.getBoundingClientRect().toJSON());
  }
  return boxes;
}"""


def log_in(page, base_url, name, password):
    page.goto(f"{base_url}/login/")
    fill_login(page, name, password)


def fill_login(page, name, password):
    page.fill("[name=username]", name)
    page.fill("[name=password]", password)
    with page.expect_navigation():
        page.press("[name=password]", "Enter")


def switch_login(page, user):
    """As if they had logged in on another tab."""
    client = Client()
    client.force_login(user)
    name = settings.SESSION_COOKIE_NAME
    origin = page.evaluate("location.origin")
    page.context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": origin}])


def click_again(page):
    """The second half of a double click, wherever the mouse is."""
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)


@contextmanager
def stopped_clock(page):
    page.clock.install()
    page.clock.pause_at("2100-01-01")
    yield
    page.clock.resume()


def sentence(page):
    return page.locator("#item:not([hidden]) #sentence")


def wait_for_item(page, text=None):
    """Wait until an item, or this one, has been on screen long enough to be answered."""
    if text is not None:
        expect(sentence(page)).to_have_text(text)
    page.locator("#editor[data-ready]:not([aria-busy=true]) #sentence").wait_for()
    return sentence(page).text_content()


def wait_until_saved(page):
    expect(page.locator("#saving")).to_have_attribute("data-unsaved", "0")


def boxes_of(page, string, occurrence=0):
    return sentence(page).evaluate(_FIND_BOXES, [string, occurrence])


def ends_of(page, string, occurrence=0):
    """A point in the first character of `string`, and one in its last."""
    boxes = boxes_of(page, string, occurrence)
    return [
        (box["x"] + box["width"] * share, box["y"] + box["height"] / 2)
        for box, share in [(boxes[0], 0.2), (boxes[-1], 0.8)]
    ]


def drag_between(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=2)
    page.mouse.up()


def drag(page, string, occurrence=0):
    drag_between(page, *ends_of(page, string, occurrence))


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def mark(page, target, phrase, polarity):
    """Make a triple, or with `target=None` an implicit one or an opinion word."""
    if target:
        drag(page, target)
    drag(page, phrase)
    press(page, POLARITY_KEYS[polarity])


def submit(page, key="Enter"):
    """Answer the item on screen with `key`, and wait until the server has the answer."""
    wait_for_item(page)
    press(page, key)
    wait_until_saved(page)


def tinted(page, tone):
    """The characters that are highlighted as `target`, `positive`, `open` and so on."""
    return "".join(sentence(page).locator(f".{tone}").all_text_contents())


def serious_findings(page):
    """What axe-core holds against the page as it stands."""
    found = Axe().run(page).response["violations"]
    return [
        (each["id"], [node["target"] for node in each["nodes"]])
        for each in found
        if each["impact"] in ("serious", "critical")
    ]


def exported(team, what="judgments"):
    return export(team, what)


def triples_of(row):
    return [(each["target"], each["phrase"], each["polarity"]) for each in row["triples"]]
