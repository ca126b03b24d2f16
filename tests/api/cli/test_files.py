"""Files as people save them."""

import subprocess

import pytest

from harness.processes import AWEN, environment, run

SPEC = '{"kind": "FIGHT",\r\n"party": [{"name": "Zoë", "dice": 4}], "foes": [{"dice": 3}]}'
PACK = '[[vocations]]\rname = "Zoë"\rcategory = "Menial"\r'


@pytest.mark.parametrize(
    ("command", "name", "text", "encoding"),
    [
        (["simulate", "spec"], "spec.json", SPEC, "cp1252"),
        (["simulate", "spec"], "spec.json", SPEC, "utf-16"),
        (["check-pack"], "pack.json", "{}", "utf-16"),
        (["check-pack"], "pack.toml", PACK, "cp1252"),
        (["import"], "export.json", '{"format": "awen"}', "utf-16"),
    ],
    ids=range(5),
)
def test_a_file_in_another_encoding_is_refused(tmp_path, command, name, text, encoding):
    (tmp_path / name).write_bytes(text.encode(encoding))
    ended = run(AWEN, *command, tmp_path / name, data_dir=tmp_path)
    assert (ended.returncode, ended.stdout) == (1, "")
    assert ended.stderr.endswith(
        "is not UTF-8 text. Unpack it if it is compressed, or else save it as UTF-8.\n"
    )


def test_an_admin_key_in_another_encoding_is_refused(tmp_path):
    (tmp_path / "admin-key").write_text("a-key-written-by-powershell", encoding="utf-16")
    ended = run(AWEN, "demo", "--data-dir", tmp_path)
    assert ended.stderr.endswith(
        "admin-key is not UTF-8 text. Unpack it if it is compressed, or else save it as UTF-8.\n"
    )


def test_a_piped_spec_may_have_a_byte_order_mark_and_capitals():
    command = [*AWEN, "simulate", "spec", "-", "--format", "MARKDOWN"]
    piped = SPEC.encode("utf-8-sig")
    printed = subprocess.run(command, input=piped, capture_output=True, env=environment())
    assert "| Zoë " in printed.stdout.decode()


def test_a_pack_may_end_its_lines_in_any_way(tmp_path):
    (tmp_path / "pack.toml").write_bytes(PACK.encode())
    assert "vocations 1" in run(AWEN, "check-pack", tmp_path / "pack.toml").stdout
