"""The JavaScript client works as an npm package, away from the checkout."""

import json
import re
import shutil
from pathlib import Path

from harness.processes import AWEN, Server, run
from tests.support.needs import needs

HERE = Path(__file__).parent.absolute()
MODULES = HERE / "node_modules"
STRICTLY = [
    *("--strict", "--exactOptionalPropertyTypes", "--noUncheckedIndexedAccess", "--checkJs"),
    *("--module", "nodenext", "--target", "es2022", "--lib", "es2022", "--outDir", "built"),
    *("--typeRoots", MODULES / "@types", "--types", "node"),
]


def succeed(*command, **settings):
    done = run(command, **settings)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@needs(MODULES.exists(), "npm install in tests/clients")
def test_a_strict_program_and_the_manual_s_examples_run_on_the_tarball(tmp_path, monkeypatch):
    for program in (HERE / "packed/program.ts", "examples/plugin/plugin.js"):
        shutil.copy(program, tmp_path)
    monkeypatch.chdir("services/api/awen_api/page/client")
    [packed] = json.loads(succeed("npm", "pack", "--json", "--pack-destination", tmp_path))
    assert "README.md" in [file["path"] for file in packed["files"]]

    monkeypatch.chdir(tmp_path)
    Path("package.json").write_text('{"type": "module"}')
    succeed("npm", "install", "--offline", "--no-audit", packed["filename"])
    manual = (HERE.parent.parent / "docs/javascript.md").read_text(encoding="utf-8")
    Path("manual.js").write_text("".join(re.findall(r"```js\n(.*?)```", manual, re.DOTALL)))
    succeed(MODULES / ".bin/tsc", *STRICTLY, "program.ts", "plugin.js")
    player = json.loads(run(AWEN, "demo", "--data-dir", "data").stdout)["tokens"]["player"]
    with Server("data", "--workers", 0) as server:
        assert "Heidrun" in succeed("node", "manual.js", url=server.url, token=player)
        said = succeed("node", "built/program.js", url=server.url, token=server.admin.found().token)
    assert json.loads(said) == [
        *("guide", "done", "Ask", "Ask", "The Watch", "The Salt Road", "The Salt Road"),
        *("exchange.rolled", "Ask", "NOT_FOUND"),
    ]
