import json
import os
import shutil
import subprocess
import sys

from harness.processes import Server, rows_of, run, submit


def test_the_wheel_serves_the_sample_from_outside_the_checkout(tmp_path, monkeypatch):
    uv = os.environ.get("UV") or shutil.which("uv")
    wanted = tmp_path / "requirements.txt"
    for arguments in (
        ["build", "--wheel", "--out-dir", tmp_path],
        ["export", "--frozen", "--no-dev", "--no-emit-project", "--no-hashes", "-o", wanted],
        ["venv", "--python", sys.executable, tmp_path / "venv"],
    ):
        subprocess.run([uv, "--quiet", *arguments], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    monkeypatch.chdir(tmp_path)
    subprocess.run(
        [uv, "--quiet", "pip", "install", "-p", "./venv", "-r", wanted, wheel], check=True
    )

    installed = [tmp_path / "venv/bin/awen"]
    with Server("data", "--demo", command=installed) as server:
        sample = json.loads(run(installed, "demo", "--data-dir", "data").stdout)
        player = server.anyone.using(sample["tokens"]["player"])
        assert len(player.campaign("regions { id }")["regions"]) == 5
        assert "export class Awen " in server.anyone.get("/client.js").text
        assert rows_of(player, submit(player, dice=[1], against=[1]))[0]["win"] == 0.5
