"""After a restore from a backup, the protocol tells an offline client to start again."""

import shutil
import subprocess
from contextlib import closing

import pytest

from awen_api.storage.database import Database
from harness.databases import POSTGRESQL, database_for, sqlite_only
from harness.processes import Server
from tests.support.events import events, told
from tests.support.phone import Phone


@pytest.fixture
def back_up(database, tmp_path):
    """Takes a backup, and gives the function that restores it under the running service."""
    url, copy = database_for(tmp_path), tmp_path / "backup"

    def restore():
        database.close()
        if POSTGRESQL:
            subprocess.run(["pg_restore", "--clean", "-1", "-d", url, copy], check=True)
        else:
            shutil.copyfile(copy, tmp_path / "awen.sqlite")  # This keeps the inode.

    def back_up():
        if POSTGRESQL:
            subprocess.run(["pg_dump", "-Fc", "-f", copy, url], check=True)
        else:
            database.back_up(copy)
        return restore

    return back_up


def write_notes(guide, count):
    for number in range(count):
        guide.do("createNote", name=f"Note {number}")


def must_start_again(phone):
    reply = phone.client.get(phone.path, params={"since": phone.revision})
    return (reply.status_code, reply.json().get("options")) == (409, ["0"])


def test_a_copy_from_lost_revisions_is_refused_even_once_the_campaign_has_passed_it(guide, back_up):
    heidrun, early = guide.add_character(), Phone(guide)
    early.sync()
    restore, lost = back_up(), []
    for _ in range(3):
        write_notes(guide, 5)
        lost.append(Phone(guide))
        lost[-1].sync()
        restore()
        assert all(map(must_start_again, lost))
    write_notes(guide, 8)
    assert all(map(must_start_again, lost))
    stale = guide.refused("updateCharacter", id=heidrun, notes="Old", expected=lost[0].revision)
    assert (stale["code"], stale["options"]) == ("CONFLICT", ["0"])

    guide.do("updateCharacter", id=heidrun, notes="New", expected=early.revision)
    assert early.sync() == Phone(guide).sync()
    assert (len(early.pages), early.revision < 10**9) == (1, True)


def test_undo_history_and_export_reach_across_the_gap(admin, guide, back_up):
    def undo(client):
        return client.do("undo", "Undone { undid }", **client.campaign("revision"))["undid"]

    def commands(client):
        nodes = client.campaign("history { nodes { command } }")["history"]["nodes"]
        return [entry["command"] for entry in nodes]

    write_notes(guide, 3)
    back_up()()
    assert undo(guide) == 4
    write_notes(guide, 1)
    assert [undo(guide) > 10**5, undo(guide)] == [True, 3]
    assert commands(guide)[3:] == ["createNote", "undo", "createNote", "undo", "undo"]

    export = guide.get(f"/v1/campaigns/{guide.campaign_id}/export").content
    copy = admin.using(admin.post("/v1/campaigns/import", content=export).json()["tokens"]["guide"])
    assert commands(copy) == commands(guide)
    assert len(Phone(copy).sync()) == len(Phone(guide).sync())


@sqlite_only
def test_a_file_that_has_moved_costs_no_client_its_copy(guide, database, tmp_path):
    phone, file = Phone(guide), tmp_path / "awen.sqlite"
    phone.sync()
    database.close()
    shutil.copyfile(file, tmp_path / "moved").replace(file)
    write_notes(guide, 1)
    assert phone.sync() == Phone(guide).sync()
    assert phone.revision > 10**5


@sqlite_only
@pytest.mark.parametrize("pattern", ["awen.sqlite", "*"], ids=["the file", "the whole folder"])
def test_a_plain_copy_that_is_put_back_is_noticed(tmp_path, pattern):
    def phone_on(server):
        return Phone(server.admin.using(token))

    with Server(tmp_path, "--workers", 0) as server:
        token = server.admin.found().token
    copies = {file: file.read_bytes() for file in tmp_path.glob(pattern)}
    with Server(tmp_path, "--workers", 0) as server:
        write_notes((lost := phone_on(server)).client, 3)
        lost.sync()
    assert lost.revision == 4
    for file, content in copies.items():
        file.write_bytes(content)
    with Server(tmp_path, "--workers", 0) as server:
        lost.client = phone_on(server).client
        write_notes(lost.client, 5)
        assert must_start_again(lost)


def test_a_restart_is_no_restore(guide, database, tmp_path):
    database.close()
    with closing(Database.open(database_for(tmp_path))):
        write_notes(guide, 1)
    assert guide.campaign("revision") == {"revision": 2}


def test_a_cursor_of_events_from_the_lost_past_goes_on_with_what_is_new(guide, back_up):
    restore = back_up()
    write_notes(guide, 3)
    lost = events(guide)[-1]["id"]
    restore()
    assert events(guide, after=lost) == []
    guide.do("createNote", name="New")
    assert told(guide, after=lost) == [("note.created", "In secret: The note “New” is written.")]
