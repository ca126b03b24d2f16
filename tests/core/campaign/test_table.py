"""A table's indexes and remembered answers stay true as it is written to."""

import pytest

from awen_core.campaign.groups import spelt
from awen_core.campaign.notes import CreateNote, Note
from awen_core.campaign.players import Player
from awen_core.campaign.table import remembered
from awen_core.campaign.viewers import GUIDE, SPECTATOR
from awen_core.refusals import TooLarge


@remembered(Note)
def titles(table):
    return [note.name for note in table.visible(Note)]


def test_an_index_follows_what_is_added_renamed_and_removed(game):
    first, second = (game.run(CreateNote(name=name)) for name in ("Map", "Key"))
    table = game.table()

    def called(name, table=table):
        return [note.id for note in table.having(Note, spelt, name)]

    assert called("key") == [second.id]
    third = table.put(Note(id="third", name="The Key"))
    table.put(first.but(name="Key"))
    assert (called("key"), called("map")) == ([first.id, second.id, third.id], [])
    table.remove(second)
    assert called("key", table.seen_as(SPECTATOR)) == [first.id, third.id]
    assert called("key", table.seen_as(GUIDE, unchanged=True)) == [second.id]


def test_an_answer_is_remembered_for_one_viewer_until_its_kind_is_written(game):
    note = game.run(CreateNote(name="Map"))
    table = game.table()
    watching, answer = table.seen_as(SPECTATOR), titles(table)
    assert (answer, titles(watching)) == (["Map"], [])

    table.put(Player(id="seat", name="Ann"))
    assert titles(table) is answer

    table.put(note.but(name="Chart", hidden=False))
    assert titles(table) == titles(watching) == ["Chart"]
    assert titles(table.seen_as(GUIDE, unchanged=True)) == ["Map"]


def test_room_is_counted_with_what_one_command_adds_and_removes(game):
    table = game.table()
    seats = [table.put(Player(id=f"seat{n}", name="Ann")) for n in range(Player.limit)]
    with pytest.raises(TooLarge, match="holds 200"):
        table.put(Player(id="late", name="Bo"))
    table.remove(seats[0])
    table.put(Player(id="late", name="Bo"))
