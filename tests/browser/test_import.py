import pytest
from axe_playwright_python.sync_playwright import Axe
from django.conf import settings
from playwright.sync_api import expect

from corpus.models import Corpus, Document
from tests.factories import make_user, run_jobs

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def page(client, live_server, new_page):
    client.force_login(make_user(is_organizer=True))
    page = new_page()
    name = settings.SESSION_COOKIE_NAME
    session = {"name": name, "value": client.cookies[name].value, "url": live_server.url}
    page.context.add_cookies([session])
    page.goto(f"{live_server.url}/corpora/import/")
    return page


def finish(page):
    page.get_by_role("button", name="Import", exact=True).click()
    page.wait_for_url("**/jobs/*/")
    page.close()
    run_jobs()
    return list(Document.objects.order_by("position").values_list("key", "text", "domain"))


def test_the_preview_asks_for_a_column_and_the_import_uses_it(page):
    table = "编号,正文,评论\n007,不是这个,屏幕很亮。太贵！\n".encode("gbk")
    page.get_by_label("Files").set_input_files({"name": "a.csv", "mimeType": "", "buffer": table})
    expect(page.get_by_role("alert")).to_contain_text("正文, 评论")
    page.get_by_label("Text column").select_option("评论")
    expect(page.locator(".sentences li")).to_have_text(["屏幕很亮。", "太贵！"])
    violations = Axe().run(page).response["violations"]
    assert [each["id"] for each in violations if each["impact"] in ("serious", "critical")] == []
    assert finish(page) == [("007", "屏幕很亮。太贵！", "")]


def test_a_folder_may_hold_more_files_than_a_request_can(page, tmp_path):
    folder = tmp_path / "语料"
    (folder / "数码").mkdir(parents=True)
    for number in range(120):
        (folder / "数码" / f"D{number:05}.txt").write_text(f"第{number}篇", "utf-8")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a folder").click()
    chooser.value.set_files(folder)
    expect(page.get_by_text("Documents kept: 120 of 120")).to_be_visible()
    assert finish(page)[119] == ("D00119", "第119篇", "digital")
    assert Corpus.objects.get().name == "语料"


def test_trying_again_keeps_the_choices(page):
    def choose(last_id):
        table = f"编号,笔记,评论\n1,屏幕很亮,3\n{last_id},就是太贵了,5\n".encode("gbk")
        file = {"name": "a.csv", "mimeType": "", "buffer": table}
        page.get_by_label("Files").set_input_files(file)

    choose(1)
    page.get_by_label("Encoding").select_option("gb18030")
    page.get_by_label("Text column").select_option("笔记")
    expect(page.get_by_role("alert")).to_contain_text("line 3")
    page.get_by_role("button", name="Import", exact=True).click()
    page.wait_for_url("**/jobs/*/")
    run_jobs()
    page.get_by_role("link", name="Try again").click()
    page.wait_for_load_state()
    choose(2)
    expect(page.get_by_label("Encoding")).to_have_value("gb18030")
    assert finish(page) == [("1", "屏幕很亮", ""), ("2", "就是太贵了", "")]
