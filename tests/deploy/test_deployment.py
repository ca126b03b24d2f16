"""The deployment files agree with the product, and keep its secrets."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
import yaml
from redis.connection import parse_url

from awen_api.base.settings import Settings
from harness.processes import AWEN, WORKER, Server, own_queue, run

DOCKERFILE = Path("deploy/Dockerfile").read_text()
COMPOSE = Path("docker-compose.yml").read_text()
SERVICES = yaml.safe_load(COMPOSE)["services"]
MANIFESTS = "\n---\n".join(file.read_text() for file in Path("deploy/kubernetes").glob("*.yaml"))
CONTAINERS = {
    container["name"]: container
    for manifest in yaml.safe_load_all(MANIFESTS)
    if manifest["kind"] == "Deployment"
    for container in manifest["spec"]["template"]["spec"]["containers"]
}
SETTINGS = {f"AWEN_{name.upper()}" for name in Settings.model_fields}


@pytest.fixture(autouse=True)
def _the_images_path(monkeypatch):
    folders = [Path(sys.executable).parent, Path("deploy").resolve()]
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, folders)), prepend=os.pathsep)


def test_only_the_api_is_published():
    assert [name for name, service in SERVICES.items() if "ports" in service] == ["api"]
    assert len(SERVICES["api"]["ports"]) == 1


def test_compose_has_no_default_secret():
    secrets = [
        value
        for service in SERVICES.values()
        for name, value in service["environment"].items()
        if re.search("PASSWORD|KEY|AUTH", name) and value is not None  # None passes on .env's.
    ]
    assert secrets
    assert all(re.fullmatch(r"\$\{\w+:\?.+\}", secret) for secret in secrets)
    assert not re.search(r"://\w*:.*@", COMPOSE)


def test_kubernetes_takes_secrets_by_reference():
    variables = [variable for container in CONTAINERS.values() for variable in container["env"]]
    assert not [
        each for each in variables if "value" in each and re.search("URL|KEY", each["name"])
    ]
    assert "kind: Secret" not in MANIFESTS


def test_every_variable_is_a_real_setting():
    assert set(re.findall(r"AWEN_\w+", DOCKERFILE + COMPOSE + MANIFESTS)) <= SETTINGS


def test_the_manual_lists_every_setting():
    manual = Path("docs/operations.md").read_text(encoding="utf-8")
    assert set(re.findall(r"^\| `(AWEN_\w+)`", manual, re.MULTILINE)) >= SETTINGS


def test_the_build_is_sent_everything_that_it_copies():
    copied = " ".join(re.findall(r"^COPY (?!--from)(.+) \S+$", DOCKERFILE, re.MULTILINE)).split()
    assert set(copied) == set(
        re.findall(r"^!(.+)", Path(".dockerignore").read_text(), re.MULTILINE)
    )
    assert all(Path(source).exists() for source in copied)


def test_the_start_commands_exist():
    api = json.loads(re.search(r"^CMD (.+)", DOCKERFILE, re.MULTILINE)[1])
    assert api[0] == AWEN[0].name
    assert run(AWEN, *api[1:], "--help").returncode == 0
    assert SERVICES["worker"]["command"] == CONTAINERS["worker"]["args"] == [WORKER[0].name]


def test_the_apis_probes_pass(tmp_path):
    probes = [probe for name, probe in CONTAINERS["api"].items() if name.endswith("Probe")]
    with Server(tmp_path, "--workers", 0) as server:
        assert {server.http.get(probe["httpGet"]["path"]).status_code for probe in probes} == {200}
        _, *check = SERVICES["api"]["healthcheck"]["test"]
        address = server.url.removeprefix("http://")
        assert run([word.replace("127.0.0.1:8000", address) for word in check]).returncode == 0


def test_no_probe_of_a_pod_needs_the_database():
    probes = [probe for name, probe in CONTAINERS["api"].items() if name.endswith("Probe")]
    assert {probe["httpGet"]["path"] for probe in probes} == {"/healthz"}


def test_a_checkout_made_with_autocrlf_has_the_same_bytes(tmp_path):
    source, copy = tmp_path / "source", tmp_path / "copy"
    files = ["deploy/entrypoint.sh", "Makefile", ".ci/run", "schema.graphql", "docs/table-page.png"]
    for file in [*files, ".gitattributes"]:
        (source / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, source / file)
    for command in (["init"], ["add", "."], ["checkout-index", "--all", f"--prefix={copy}/"]):
        assert run(["git", "-C", source, "-c", "core.autocrlf=true"], *command).returncode == 0
    assert [file for file in files if (copy / file).read_bytes() != Path(file).read_bytes()] == []


def test_a_worker_is_healthy_while_it_can_reach_redis():
    _, *check = SERVICES["worker"]["healthcheck"]["test"]
    assert check == CONTAINERS["worker"]["readinessProbe"]["exec"]["command"]
    with own_queue("embedded") as url:
        assert run(check, redis_url=url).returncode == 0
    assert run(check, redis_url=url).returncode == 1


def test_a_redis_password_may_hold_any_character(monkeypatch):
    password = "p@ss/w:rd?#%41 $'\"þ"
    monkeypatch.setenv("REDIS_PASSWORD", password)
    url = run(["entrypoint.sh", "printenv", "AWEN_REDIS_URL"], redis_url="redis://redis:6379/0")
    given = parse_url(url.stdout.strip())
    assert (given["password"], given["host"], given["port"]) == (password, "redis", 6379)
