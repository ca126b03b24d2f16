import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from harness.processes import PATIENCE, Server

WAIT = 1000 * PATIENCE / 2

expect.set_options(timeout=WAIT)

_REPORT_VIOLATIONS = """
    addEventListener("securitypolicyviolation", (event) => console.error(event.violatedDirective))
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("table")) as server:
        yield server


# Playwright keeps an event loop running, so it has to stop before other modules' tests start.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )


@pytest.fixture
def guide(server):
    return server.admin.found()


@pytest.fixture
def complaints():
    """What the browsers' consoles have said. A test that expects some removes them."""
    said = []
    yield said
    assert not said


@pytest.fixture
def visit(browser, complaints):
    """Opens an address in a browser of its own, which must never put a token in a request's URL."""
    contexts, addresses = [], []

    def visit(address, before="", **options):
        context = browser.new_context(**options)
        contexts.append(context)
        context.set_default_timeout(WAIT)
        context.add_init_script(_REPORT_VIOLATIONS + ";" + before)
        context.on("request", lambda request: addresses.append(request.url.partition("#")[0]))
        context.on("console", lambda line: line.type == "error" and complaints.append(line.text))
        context.on("weberror", lambda error: complaints.append(error.error.stack))
        page = context.new_page()
        page.goto(address)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not [address for address in addresses if "awen_" in address or "admin-key" in address]
