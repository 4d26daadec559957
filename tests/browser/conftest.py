import os
import shutil

import pytest
from django.conf import settings
from django.test import Client
from playwright.sync_api import sync_playwright

DISABLED_FEATURES = [
    # Each new context would start these too, which takes twice the time of the page itself.
    *("SpareRendererForSitePerProcess", "WebUIOmniboxAimPopup", "WebUIOmniboxPopup"),
    # Our list replaces Playwright's, from which these are kept.
    *("AimEnabled", "AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose"),
    *("HttpsFirstBalancedModeAutoEnable", "HttpsUpgrades", "LensOverlay", "MediaRouter"),
    *("NetworkTimeServiceQuerying", "OptimizationHints", "PaintHolding", "PreconnectToSearch"),
]
FLAGS = [
    f"--disable-features={','.join(DISABLED_FEATURES)}",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
REPORT_VIOLATIONS = """
addEventListener("securitypolicyviolation", (event) =>
  console.error(`Content-Security-Policy: ${event.violatedDirective} ${event.blockedURI}`));
"""


@pytest.fixture(scope="package")
def browser():
    path = os.environ.get("BAOBIAN_CHROMIUM") or next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if not path:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("Chromium is not on PATH. Install it, or set BAOBIAN_CHROMIUM.")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright keeps an event loop on this thread, which Django takes for async code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture
def new_page(browser):
    """Each call opens a page in a fresh context. Any console error fails the test.

    `failing_requests=True` lets pass the errors that the browser logs for failed requests. Other
    options go to Playwright's `new_context`.
    """
    contexts, errors = [], []

    def open_page(failing_requests=False, **options):
        def note(message):
            expected = failing_requests and message.text.startswith("Failed to load resource")
            if message.type == "error" and not expected:
                errors.append(f"{message.text} ({message.location.get('url')})")

        defaults = {"locale": "en-US", "viewport": {"width": 1280, "height": 900}}
        context = browser.new_context(**defaults | options)
        contexts.append(context)
        context.set_default_timeout(10_000)
        context.add_init_script(REPORT_VIOLATIONS)
        context.on("console", note)
        context.on("weberror", lambda error: errors.append(error.error.stack))
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def visit(live_server, new_page):
    """Open a project's editor or its ruling page on a fresh page, already logged in."""

    def open_as(user, project, where="label", **options):
        client = Client()
        client.force_login(user)
        page = new_page(**options)
        name = settings.SESSION_COOKIE_NAME
        session = {"name": name, "value": client.cookies[name].value, "url": live_server.url}
        page.context.add_cookies([session])
        page.goto(f"{live_server.url}/projects/{project.pk}/{where}/")
        return page

    return open_as
