"""Runs the JavaScript tests beside this file, which drive stock clients against a real server."""

from pathlib import Path

from harness.clients import ADMIN_KEY
from harness.processes import Server, run
from tests.support.needs import needs

HERE, PLUGIN = Path(__file__).parent, Path("examples/plugin")
INSTALLED = all((folder / "node_modules").exists() for folder in (HERE, PLUGIN))


@needs(INSTALLED, "npm install in tests/clients and examples/plugin")
def test_stock_clients_work_with_their_defaults(tmp_path):
    """The plugin's types are generated here, since one of the tests runs it."""
    typed = run(["npm", "--prefix", PLUGIN, "run", "types"])
    assert typed.returncode == 0, typed.stdout + typed.stderr
    with Server(tmp_path, "--workers", 0) as server:
        for file in sorted(HERE.glob("*.test.js")):
            done = run(["node", file], url=server.url, admin_key=ADMIN_KEY)
            assert done.returncode == 0, done.stdout + done.stderr
    assert "Traceback" not in server.output
