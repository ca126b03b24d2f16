import mimetypes
import re
from importlib.resources import files
from urllib.parse import urljoin

import pytest
from starlette.testclient import TestClient

from awen_api.app import create_app

STATIC = files("awen_api.page") / "static"
SCRIPTS = sorted(STATIC.rglob("*.js"))


def test_the_page_runs_only_its_own_scripts_and_any_origin_may_frame_it(anyone):
    reply = anyone.get("/")
    policy = reply.headers["content-security-policy"]
    assert reply.headers["content-type"].startswith("text/html")
    assert policy.startswith("default-src 'none'; script-src 'self';")
    assert "unsafe" not in policy
    assert "frame-ancestors" not in policy
    assert "x-frame-options" not in reply.headers
    assert reply.headers["x-content-type-options"] == "nosniff"
    assert reply.headers["referrer-policy"] == "no-referrer"


def test_a_browser_checks_for_a_newer_module_each_time(anyone):
    reply = anyone.get("/page/main.js")
    assert reply.headers["content-type"].startswith("text/javascript")
    assert reply.headers["cache-control"] == "no-cache"
    again = anyone.get("/page/main.js", headers={"If-None-Match": reply.headers["etag"]})
    assert again.status_code == 304


def test_any_origin_may_import_the_client_which_imports_nothing(anyone):
    reply = anyone.get("/client.js", headers={"Origin": "https://tabletop.example"})
    assert reply.headers["content-type"].startswith("text/javascript")
    assert reply.headers["access-control-allow-origin"] == "*"
    assert reply.headers["cache-control"] == "no-cache"
    assert "export class Awen " in reply.text
    assert not re.search(r"^import|import\(", reply.text, re.MULTILINE)


def test_media_types_do_not_depend_on_the_machine(service):
    files = {file.suffix: file for file in STATIC.rglob("*.*")}
    for suffix in files:
        mimetypes.add_type("text/plain", suffix)
    with TestClient(create_app(service)) as http:
        replies = {s: http.get(f"/page/{file.relative_to(STATIC)}") for s, file in files.items()}
    assert {s: reply.headers["content-type"].partition(";")[0] for s, reply in replies.items()} == {
        ".css": "text/css",
        ".html": "text/html",
        ".js": "text/javascript",
        ".json": "application/json",
        ".svg": "image/svg+xml",
    }


@pytest.mark.parametrize("prefix", ["", "/games/awen"])
def test_the_page_and_the_reference_find_their_way_under_a_proxy_s_prefix(anyone, prefix):
    root = f"https://example.com{prefix}/"
    for link in re.findall(r'(?:href|src)="(.*?)"', anyone.get("/").text):
        assert urljoin(root, link).startswith(f"{root}page/")
    link = re.search(r"""url: ['"](.*?)['"]""", anyone.get("/v1/docs").text)[1]
    document = urljoin(f"{root}v1/docs", link)
    assert document == f"{root}v1/openapi.json"
    [server] = anyone.get("/v1/openapi.json").json()["servers"]
    assert urljoin(document, server["url"]) == f"{root}v1"


@pytest.mark.parametrize("path", ["nothing.js", "views", "%2e%2e/serving.py", "%00"])
def test_only_the_pages_own_files_are_served(anyone, path):
    assert anyone.get(f"/page/{path}").status_code == 404


def test_owlbear_rodeo_can_read_the_manifest_and_all_that_it_names(anyone):
    reply = anyone.get("/page/owlbear.json", headers={"Origin": "https://tabletop.example"})
    manifest = reply.json()
    assert reply.headers["access-control-allow-origin"] == "*"
    assert manifest["manifest_version"] == 1
    for path in (manifest["icon"], manifest["action"]["icon"], manifest["action"]["popover"]):
        assert anyone.get(path).status_code == 200


def test_no_module_writes_markup_or_names_another_host():
    assert SCRIPTS
    for script in SCRIPTS:
        assert not re.search(r"(inner|outer|Adjacent)HTML|https?://", script.read_text()), script
