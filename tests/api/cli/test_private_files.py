"""What the service stores is for its own user alone, wherever it is put."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from stat import S_IMODE

import pytest

from awen_api.base.settings import Settings
from awen_api.storage.database import Database
from awen_core.refusals import InvalidInput
from harness.databases import sqlite_only
from harness.processes import Server

DATABASE = ["awen.sqlite", "awen.sqlite-shm", "awen.sqlite-wal"]
FILES = {*DATABASE, "admin-key", "serve.lock"}


@pytest.fixture
def folder(tmp_path):
    usual = os.umask(0o022)
    (tmp_path / "shared").mkdir()
    yield tmp_path / "shared"
    os.umask(usual)


def modes(folder):
    return {file.name: S_IMODE(file.stat().st_mode) for file in folder.iterdir()}


@sqlite_only
def test_new_files_and_those_left_readable_are_private_and_the_folder_is_as_it_was(folder):
    for _ in ("new", "left readable"):
        with Server(folder, "--workers", 0, admin_key=None) as server:
            server.anyone.using((folder / "admin-key").read_text().strip()).found()
            assert set(modes(folder)) >= FILES
            assert set(modes(folder).values()) == {0o600}
            server.kill()
        for name in FILES:
            (folder / name).chmod(0o644)
    assert S_IMODE(folder.stat().st_mode) == 0o755


def test_a_database_outside_the_data_folder_is_private(folder):
    database = Database.open(f"sqlite:///{folder}/awen.sqlite")
    assert modes(folder) == dict.fromkeys(DATABASE, 0o600)
    database.close()


def test_what_is_named_as_the_database_by_mistake_keeps_its_mode(folder):
    shutil.copyfile("README.md", folder / "notes")
    (folder / "inner").mkdir()
    for name in ("notes", "inner"):
        with pytest.raises(InvalidInput, match="Cannot open the database"):
            Database.open(f"sqlite:///{folder}/{name}")
    assert modes(folder) == {"notes": 0o644, "inner": 0o755}


def test_first_starts_at_the_same_moment_agree_on_the_admin_key(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        for number in range(10):
            starts = [Settings(data_dir=tmp_path / str(number), admin_key=None)] * 4
            assert len(set(pool.map(Settings.admin_secret, starts))) == 1
