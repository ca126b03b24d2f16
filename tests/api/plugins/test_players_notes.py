"""Notes that a player writes, and notes that the Guide addresses to a seat."""

from sqlalchemy import update

from awen_api.storage.idempotency import _digest
from awen_api.storage.tables import replies
from tests.support.graphs import imported
from tests.support.phone import Phone
from tests.support.plugins import in_either_game, seat_of, undo


def titles(client):
    """Those of the notes that a viewer has, on which every way of reading has to agree."""
    read = client.campaign('id notes { name } search(name: "note") { name }')
    export = client.read(f"campaigns/{read['id']}/export")["entities"]
    ways = [
        read["notes"],
        read["search"],
        client.read(f"campaigns/{read['id']}/notes")["nodes"],
        [data for (kind, _), data in Phone(client).sync().items() if kind == "note"],
        [each["data"] for each in export if each["kind"] == "note"],
    ]
    [names] = {tuple(sorted(note["name"] for note in way)) for way in ways}
    return list(names)


def text_of(guide, id):
    return guide.read(f"notes/{id}")["text"]


@in_either_game
def test_a_player_keeps_shares_and_deletes_a_note(guide, player, rival, spectator, sheets):
    table, phone = (guide, player, rival, spectator), Phone(rival)
    select = "Note { id hidden byPlayer seat { name } }"
    note = player.do("createNote", select, name="My note", text="I suspect Jif.")
    id = note.pop("id")
    assert note == {"hidden": True, "byPlayer": True, "seat": {"name": "First player"}}
    assert list(map(titles, table)) == [["My note"], ["My note"], [], []]
    phone.sync()
    player.do("updateNote", id=id, text="I trust everyone.", hidden=False)
    assert list(map(titles, table)) == [["My note"]] * 4
    assert phone.sync()["note", id]["text"] == "I trust everyone."
    assert "suspect" not in rival.get(f"/v1/campaigns/{guide.campaign_id}/history").text
    player.do("updateNote", id=id, hidden=True)
    assert ("note", id) not in phone.sync()
    player.do("deleteNote", id=id)
    phone.sync()
    assert (phone.heard, titles(guide)) == ([], [])


def test_nobody_but_its_writer_and_the_guide_changes_a_note(guide, player, rival, spectator):
    private = player.command("createNote", name="Private")["id"]
    shared = player.command("createNote", name="Shared", hidden=False)["id"]
    handout = guide.command("createNote", name="Handout", hidden=False)["id"]
    letter = guide.command("createNote", name="Letter", player=seat_of(rival))["id"]
    for mutation in ("updateNote", "deleteNote"):
        codes = [
            rival.refused(mutation, id=id)["code"] for id in (private, shared, handout, letter)
        ]
        assert codes == ["NOT_FOUND", "FORBIDDEN", "FORBIDDEN", "FORBIDDEN"]
    assert spectator.refused("createNote", name="Hello")["code"] == "FORBIDDEN"
    assert player.refused("createNote", name="Forged", player=seat_of(rival))["code"] == "FORBIDDEN"
    for seat in (None, seat_of(rival)):
        assert "stays with" in player.refused("updateNote", id=shared, player=seat)["message"]
    assert guide.command("updateNote", id=private, text="Seen.")["by_player"]
    guide.do("deleteNote", id=shared)


def test_the_guide_addresses_a_note_to_one_seat_and_then_another(guide, player, rival):
    phone = Phone(player)
    id = guide.command("createNote", name="A note", text="Run.", player=seat_of(player))["id"]
    assert (titles(player), titles(rival), ("note", id) in phone.sync()) == (["A note"], [], True)
    assert player.query("{ me { seat { notes { id } } } }")["me"]["seat"]["notes"] == [{"id": id}]
    guide.do("updateNote", id=id, text="Stay.", player=seat_of(rival))
    assert (titles(player), titles(rival), ("note", id) in phone.sync()) == ([], ["A note"], False)
    assert "Run." not in rival.get(f"/v1/campaigns/{guide.campaign_id}/history").text
    assert guide.refused("updateNote", id=id, player="nobody")["code"] == "NOT_FOUND"
    guide.do("updateNote", id=id, player=None)
    assert titles(rival) == []


def test_undo_passes_over_a_players_writing(guide, player):
    guide.do("createFaction", name="The Watch")
    id = player.command("createNote", name="My note")["id"]
    player.do("updateNote", id=id, text="Mine")
    assert (undo(guide), text_of(guide, id)) == ("createFaction", "Mine")


def test_the_guides_edit_is_undone_unless_the_player_has_written_since(guide, player):
    id = player.command("createNote", name="My note", text="First")["id"]
    guide.do("updateNote", id=id, text="A slip")
    guide.do("deleteNote", id=id)
    assert (undo(guide), undo(guide), text_of(player, id)) == ("deleteNote", "updateNote", "First")
    guide.do("updateNote", id=id, text="Another slip")
    player.do("updateNote", id=id, text="Second")
    assert (undo(guide), text_of(player, id)) == ("updateNote", "Second")
    guide.do("updateNote", id=id, hidden=False)
    player.do("updateNote", id=id, text="Third")
    assert (undo(guide), text_of(player, id)) == ("updateNote", "Third")
    assert player.read(f"notes/{id}")["hidden"]
    guide.do("updateNote", id=id, hidden=False)
    player.do("deleteNote", id=id)
    assert (undo(guide), titles(guide)) == ("updateNote", [])


def test_a_removed_seats_notes_are_left_to_the_guide(guide, player, rival):
    id = player.command("createNote", name="Private note")["id"]
    player.do("createNote", name="Shared note", hidden=False)
    guide.do("removePlayer", id=seat_of(player))
    assert (titles(guide), titles(rival)) == (["Private note", "Shared note"], ["Shared note"])
    assert guide.do("updateNote", "Note { seat { id } }", id=id, text="Kept.") == {"seat": None}


def test_an_imported_note_still_belongs_to_its_seat(admin, guide, player):
    player.do("createNote", name="My note")
    copy = imported(admin, guide.get(f"/v1/campaigns/{guide.campaign_id}/export").content)
    [note] = copy.campaign("notes { id player }")["notes"]
    copy.invite("PLAYER", player=note["player"]).do("updateNote", id=note["id"], text="Still mine")


def test_a_note_that_was_sent_before_notes_had_a_seat_is_not_written_twice(guide, database):
    first = guide.do("createNote", "Note { id }", name="Tides", key="k")
    released = _digest('CreateNote {"name":"Tides","text":"","hidden":true}')
    with database.writing() as connection:
        connection.execute(update(replies).values(request=released))
    assert guide.do("createNote", "Note { id }", name="Tides", key="k") == first
