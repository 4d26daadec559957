"""Key-to-paint time, actions for an answer and page weight: python benchmarks/editor.py

It serves a temporary data folder on loopback and drives Chromium. The time runs from the key
event that submits an answer to the end of the first frame that shows the next item. On a busy
machine go by the processor time of the page's main thread, which also covers saving the answer.
"""

import argparse
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median, quantiles
from typing import Any

import orjson
from playwright.sync_api import APIRequestContext, CDPSession, Page, sync_playwright

PASSWORD = secrets.token_urlsafe()
SENTENCE = "屏幕很清晰，可是电池不太耐用，拍照还行，用了三个星期之后觉得这个价格有点贵。"
DOCUMENTS = 8
# 400 kbit/s each way, and 400 ms there and back.
SLOW_LINK = {"latency": 400, "downloadThroughput": 50_000, "uploadThroughput": 50_000}

ENTITIES = ["整机", "屏幕", "电池", "键盘", "外壳", "硬盘", "内存", "系统", "物流", "客服"]
ATTRIBUTES = ["概括", "价格", "质量", "性能", "外观", "易用", "便携", "连接", "速度", "其他"]
CATEGORIES = [f"{entity}#{attribute}" for entity in ENTITIES for attribute in ATTRIBUTES]
CHOICE = {"name": "category", "type": "choice", "options": CATEGORIES}
GRID = {"name": "aspects", "type": "grid", "rows": CATEGORIES[:18], "options": [1, -1, 0]}
STARS = {"name": "stars", "type": "number", "min": 1, "max": 5}
SCHEMES: dict[str, tuple[dict[str, Any], str]] = {
    "One quadruple": ({"preset": "quadruple"}, "drag 1 2 Enter"),
    "A hundred categories": (
        {"kind": "triple", "scheme": {"mark_fields": [CHOICE]}},
        "drag 1 p m z 1 Enter",
    ),
    "Valence and arousal": ({"preset": "dimensional"}, "drag plane 2 Enter"),
    "Two of 18 rows": (
        {"kind": "sentence", "scheme": {"labels": [], "fields": [GRID]}},
        "Shift+KeyB 1 Shift+KeyM 2 Enter",
    ),
    "A number": ({"kind": "sentence", "scheme": {"labels": [], "fields": [STARS]}}, "4"),
    "Stance": ({"preset": "stance"}, "1"),
}

WATCH = """
window.paints = [];
window.steps = [];
window.actions = 0;
addEventListener("pointerdown", () => actions++, true);
addEventListener("keydown", (event) => {
  if (event.key === "Shift") return;
  actions++;
  const [times, isLast] = [window.submitting ? paints : steps, window.submitting];
  const name = () => document.querySelector("#item-name").textContent;
  const before = name();
  const look = () => requestAnimationFrame(() => {
    if (isLast && (name() === before || document.querySelector("#item").hidden)) return look();
    // A message posted in a frame callback is handled once that frame has been painted.
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => times.push(performance.now() - event.timeStamp);
    port2.postMessage(null);
  });
  look();
}, true);
"""
WEIGHTS = """performance.getEntriesByType("resource")
  .filter((each) => /\\.(js|css)$/.test(each.name)).map((each) => each.decodedBodySize)"""


@contextmanager
def server() -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as home:
        env = os.environ | {"BAOBIAN_HOME": home, "DJANGO_SUPERUSER_PASSWORD": PASSWORD}
        program = [sys.executable, "-m", "baobian"]
        serve = [*program, "serve", "--port", str(port)]
        with subprocess.Popen(serve, env=env, stdout=subprocess.PIPE, text=True) as process:
            try:
                next(line for line in process.stdout or () if "is running" in line)
                admin = ["createsuperuser", "--noinput", "--username", "admin", "-v0"]
                subprocess.run([*program, *admin], env=env, check=True)
                yield f"http://127.0.0.1:{port}"
            finally:
                process.terminate()


def post(api: APIRequestContext, path: str, **body: Any) -> Any:
    """Also waits for the job that the call starts."""
    reply = api.post(path, **body)
    if not reply.ok:
        sys.exit(reply.text())
    made = reply.json()
    while "job" in made and api.get(f"jobs/{made['job']}/").json()["state"] in (
        "queued",
        "running",
    ):
        time.sleep(0.2)
    return made


def make_project(api: APIRequestContext, texts: list[str], **settings: Any) -> int:
    rows = (
        orjson.dumps({"id": f"D{n}", "text": f"{text}{n}", "target": "手机"})
        for n, text in enumerate(texts)
    )
    file = {"name": "rows.jsonl", "mimeType": "text/plain", "buffer": b"\n".join(rows)}
    corpus = post(api, "corpora/", multipart={"name": "corpus", "split": "none", "file": file})
    usual = {"name": "editor", "corpus": corpus["id"], "annotators": ["admin"], "calibration": 0}
    return int(post(api, "projects/", data=usual | settings)["id"])


def drag(page: Page, first: int, last: int) -> None:
    for index, share, press in [(first, 0.2, page.mouse.down), (last, 0.8, page.mouse.up)]:
        box: Any = page.locator("#sentence span").nth(index).bounding_box()
        page.mouse.move(box["x"] + box["width"] * share, box["y"] + box["height"] / 2)
        press()


def act(page: Page, key: str) -> None:
    if key == "drag":
        drag(page, 0, 1)
        drag(page, 2, 4)
    elif key == "plane":
        page.click(".plane")
    else:
        page.keyboard.press(key)


def processor_ms(devtools: CDPSession) -> float:
    metrics = devtools.send("Performance.getMetrics")["metrics"]
    return float(next(each["value"] for each in metrics if each["name"] == "TaskDuration")) * 1000


def measure(
    page: Page, devtools: CDPSession, count: int, keys: str, reading_seconds: float = 0.5
) -> str:
    """`keys` may have `drag`, for a target and a phrase, and `plane`. The last key submits."""
    *first, last = keys.split()
    costs = []
    page.evaluate("paints.length = steps.length = actions = 0")
    for done in range(count):
        page.locator("#editor[data-ready] #sentence").wait_for()
        page.wait_for_timeout(reading_seconds * 1000)
        page.evaluate("submitting = false")
        for key in first:
            act(page, key)
            page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        page.evaluate("submitting = true")
        start = processor_ms(devtools)
        page.keyboard.press(last)
        while page.evaluate("paints.length") <= done:
            page.wait_for_timeout(100)
        costs.append(processor_ms(devtools) - start)
    page.locator("#saving[data-unsaved='0']").wait_for()
    paints, steps, actions = page.evaluate("[paints, steps, actions]")
    others = f", other keys {median(steps):.0f} ms" if steps else ""
    slowest = quantiles(paints, n=10, method="inclusive")[-1]
    return (
        f"median {median(paints):.0f} ms, 90th percentile {slowest:.0f} ms{others}, "
        f"processor {median(costs):.0f} ms, actions {actions / count:g} (n = {count})"
    )


def report(
    page: Page, project: int, title: str, count: int, slow: bool = True, **manner: Any
) -> None:
    page.goto(f"/projects/{project}/label/")
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
    print(f"{title}: {measure(page, devtools, count, **manner)}")
    if slow:
        devtools.send("Network.enable")
        devtools.send("Network.emulateNetworkConditions", {"offline": False, **SLOW_LINK})
        print(f"{title}, slow link: {measure(page, devtools, count, **manner)}")
    devtools.detach()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=10_000, help="sentences in the project")
    parser.add_argument("--answers", type=int, default=30, help="answers timed on each link")
    parser.add_argument("--chromium", default=shutil.which("chromium"))
    options = parser.parse_args()
    with server() as url, sync_playwright() as playwright:
        connect, login = playwright.request.new_context, {"username": "admin", "password": PASSWORD}
        token = post(connect(base_url=f"{url}/api/v1/"), "token/", data=login)["token"]
        headers = {"Authorization": f"Token {token}"}
        api = connect(base_url=f"{url}/api/v1/", extra_http_headers=headers)
        triples = make_project(api, [SENTENCE] * options.items, kind="triple")
        document = (SENTENCE * 5 + "\n") * (50_000 // (len(SENTENCE) * 5) + 1)
        retrieval = make_project(
            api,
            [document] * (2 * DOCUMENTS + 1),
            kind="retrieval",
            topics=[{"id": "1", "query": "电池"}],
        )

        page = playwright.chromium.launch(executable_path=options.chromium).new_page(base_url=url)
        page.add_init_script(WATCH)
        page.goto("/login/")
        for name, value in login.items():
            page.fill(f"[name={name}]", value)
        with page.expect_navigation():
            page.press("[name=password]", "Enter")
        report(page, triples, "One triple", options.answers, keys="drag 1 Enter")
        # Read on the first visit: what comes from the cache reports no size.
        sizes = page.evaluate(WEIGHTS)
        print(f"Scripts and styles: {sum(sizes) / 1000:.0f} KB in {len(sizes)} files, uncompressed")
        for title, (settings, keys) in SCHEMES.items():
            project = make_project(api, [SENTENCE] * (options.answers + 1), **settings)
            report(page, project, title, options.answers, slow=False, keys=keys)
        # The slow link takes three seconds over each of these.
        title = "Documents of 50,000 characters"
        report(page, retrieval, title, DOCUMENTS, keys="Space", reading_seconds=4)


if __name__ == "__main__":
    main()
