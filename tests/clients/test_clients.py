"""Runs the JavaScript tests beside this file, which drive clients against a real server."""

from pathlib import Path

from harness.clients import ADMIN_KEY
from harness.processes import Server, run
from tests.support.needs import needs

HERE = Path(__file__).parent


@needs((HERE / "node_modules").exists(), "npm install in tests/clients")
def test_stock_clients_and_the_service_s_own_work(tmp_path):
    """Types are generated first, since one of the tests runs a program that needs them."""
    typed = run(["npm", "--prefix", HERE, "run", "types"])
    assert typed.returncode == 0, typed.stdout + typed.stderr
    with Server(tmp_path, "--workers", 0) as server:
        for file in sorted(HERE.glob("*.test.js")):
            done = run(["node", file], url=server.url, admin_key=ADMIN_KEY)
            assert done.returncode == 0, done.stdout + done.stderr
    assert "Traceback" not in server.output
