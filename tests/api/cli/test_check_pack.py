import json
import subprocess
import sys
from pathlib import Path

EXAMPLE = Path("examples/tide-pack.toml")


def check(*arguments):
    command = [sys.executable, "-m", "awen_api.cli", "check-pack", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_a_pack_saved_on_windows_is_printed_as_json_that_the_service_takes(tmp_path, guide):
    file = tmp_path / "PACK.TOML"
    file.write_text(EXAMPLE.read_text(), encoding="utf-8-sig", newline="\r\n")
    guide.do("addHomebrew", pack=json.loads(check(file, "--json").stdout))
    assert guide.campaign("catalog { kiths { name } }")["catalog"]["kiths"][-1] == {
        "name": "Selkie"
    }


def test_every_fault_is_reported_by_entry_and_field(tmp_path):
    file = tmp_path / "pack.json"
    file.write_text(json.dumps({"praxes": [{"name": "Hex"}, {"name": "Jinx", "affinity": 7}]}))
    result = check(file)
    assert result.returncode == 1
    assert result.stderr.splitlines() == [
        'praxes, "Hex", affinity is missing.',
        'praxes, "Jinx", affinity must be text.',
    ]


def test_a_file_that_cannot_be_parsed_says_where(tmp_path):
    file = tmp_path / "pack.json"
    file.write_text('{\n"kiths": [,]}')
    assert "not valid JSON at line 2, column 11" in check(file).stderr
