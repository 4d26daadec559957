"""The whole job in the browser alone, on a real server with a real worker."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests import PASSWORD
from tests.browser.helpers import log_in, mark, press, submit, triples_of, wait_for_item
from tests.server import Server

pytestmark = pytest.mark.real_server

AGREED, OUTVOTED, DISPUTED = "👍屏幕很清晰。", "电池太差了！", "音质真的很不错。"
SCREEN, BATTERY, SOUND = ("屏幕", "很清晰", 1), ("电池", "太差", -1), ("音质", "真的很不错", 1)
JOB_MS = 30_000


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path / "home", "--web-workers", "1") as server:
        yield server


def click(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()


def upload(page, name, text):
    file = {"name": name, "mimeType": "", "buffer": text.encode()}
    page.locator("[name=file]").set_input_files(file)


def create_admin(page, link):
    page.goto(link)
    page.fill("[name=username]", "teacher")
    page.fill("[name=password]", PASSWORD)
    page.fill("[name=repeated]", PASSWORD)
    click(page, "Create account")


def enrol(page, class_list):
    """Returns each user name's password."""
    click(page, "People", "link")
    page.locator("main a[href$='/class-list/']").click()
    page.fill("[name=text]", class_list)
    click(page, "Preview")
    with page.expect_navigation():
        page.get_by_role("button", name="Create the accounts").press("Enter")
    rows = (row.split("\t") for row in page.locator("tbody tr").all_inner_texts())
    return {row[0]: row[-1] for row in rows}


def label(page, marks):
    """Answer each sentence in turn, in place of whatever was suggested."""
    for text, triple in marks.items():
        wait_for_item(page, text)
        press(page, "c")
        mark(page, *triple)
        submit(page)


def download(page, what):
    page.goto(f"{page.url.partition('?')[0]}?what={what}")
    with page.expect_download() as started:
        page.locator("main a[href$='as=jsonl']").click()
    return [json.loads(line) for line in started.value.path().read_bytes().splitlines()]


def test_three_people_go_from_import_to_export(server, new_page):
    teacher = new_page()
    create_admin(teacher, server.setup_link)

    teacher.locator("main a[href$='/import/']").click()
    upload(teacher, "手机.txt", AGREED + OUTVOTED + DISPUTED)
    expect(teacher.locator(".sentences li")).to_have_text([AGREED, OUTVOTED, DISPUTED])
    click(teacher, "Import")
    teacher.wait_for_url("**/corpora/1/", timeout=JOB_MS)

    passwords = enrol(teacher, "2024001 张三\n2024002 李四")
    teacher.goto(f"{server.url}/projects/new/?corpus=1")
    teacher.fill("[name=name]", "手机评论")
    for username in passwords:
        teacher.check(f"[name=annotators][value='{username}']")
    teacher.check("[name=arbiters][value=teacher]")
    teacher.fill("[name=calibration]", "0")
    teacher.locator("main button.primary").click()
    teacher.wait_for_url("**/projects/1/", timeout=JOB_MS)

    click(teacher, "Suggestions", "link")
    with teacher.expect_navigation():
        teacher.get_by_role("button", name="Make suggestions").click()
    teacher.wait_for_url("**/suggestions/", timeout=JOB_MS)

    first, second = new_page(), new_page()
    for page, login in zip((first, second), passwords.items(), strict=True):
        log_in(page, server.url, *login)
        for field in ("new_password1", "new_password2"):
            page.fill(f"[name={field}]", PASSWORD)
        click(page, "Change password")

    click(first, "Start labelling", "link")
    wait_for_item(first, AGREED)
    expect(first.get_by_role("button", name="Accept")).to_be_visible()
    label(first, {AGREED: SCREEN, OUTVOTED: BATTERY, DISPUTED: ("音质", "不错", 1)})

    click(second, "Start labelling", "link")
    wait_for_item(second, AGREED)
    expect(second.locator("#sentence .positive")).to_have_count(0)
    label(second, {AGREED: SCREEN, OUTVOTED: ("电池", "差", -1), DISPUTED: SOUND})

    # Only the two disagreements reach the third person, and only one of them needs a ruling.
    teacher.goto(f"{server.url}/projects/1/label/")
    label(teacher, {OUTVOTED: BATTERY, DISPUTED: ("音质", "很不错", 1)})
    teacher.goto(f"{server.url}/projects/1/rulings/")
    wait_for_item(teacher, DISPUTED)
    side = teacher.locator(".part[aria-current] .side").filter(has_text="真的很不错")
    press(teacher, side.locator("kbd").text_content())
    expect(teacher.get_by_text("Nothing to rule on")).to_be_visible()

    teacher.goto(f"{server.url}/projects/1/exchange/")
    gold = download(teacher, "gold")
    assert [(row["text"], row["basis"], triples_of(row)) for row in gold] == [
        (AGREED, "agreed", [SCREEN]),
        (OUTVOTED, "majority", [BATTERY]),
        (DISPUTED, "ruled", [SOUND]),
    ]
    assert gold[0]["triples"][0]["target_span"] == [1, 3]
    people = sorted(row["annotator"] for row in download(teacher, "judgments"))
    assert people == ["2024001"] * 3 + ["2024002"] * 3 + ["teacher"] * 2

    teacher.goto(f"{server.url}/projects/1/runs/")
    upload(teacher, "run.jsonl", "\n".join(map(json.dumps, gold[:2])))
    click(teacher, "Upload and score")
    teacher.wait_for_url("**/runs/1/", timeout=JOB_MS)
    figures = teacher.locator("tbody tr").first
    expect(figures).to_contain_text(re.compile(r"1\.000\s*0\.667\s*0\.800"))
