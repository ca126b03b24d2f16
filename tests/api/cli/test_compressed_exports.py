import gzip
import json

from harness.processes import AWEN, run


def test_an_export_can_be_compressed_and_imported_again(tmp_path):
    data, file = ("--data-dir", tmp_path), tmp_path / "saltgate.json.gz"
    campaign = json.loads(run(AWEN, "demo", *data).stdout)["campaign"]
    run(AWEN, "export", campaign, "-o", file, *data)
    assert json.loads(gzip.decompress(file.read_bytes()))["scope"] == "campaign"
    assert run(AWEN, "import", file, *data).returncode == 0
    file.write_bytes(file.read_bytes()[:-100])
    assert run(AWEN, "import", file, *data).stderr.startswith("Cannot unpack")


def test_an_export_is_not_written_under_a_tables_name(tmp_path):
    ended = run(AWEN, "export", "any", "-o", tmp_path / "saltgate.csv")
    assert (ended.stderr.startswith("An export is JSON."), [*tmp_path.iterdir()]) == (True, [])
