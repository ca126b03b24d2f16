"""The database grows with what changed."""

import tracemalloc
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from random import Random
from uuid import uuid4

import pytest
from sqlalchemy import text

from awen_api.features.sample import add_sample
from awen_api.storage.deltas import Encoder, Versions, compress, decode
from harness.databases import sqlite_only

WOUND = {"outcome": "INJURE", "injury": {"name": "Wounded"}}


def noise(length, seed=0):
    return b64encode(Random(seed).randbytes(length))[:length]


@pytest.fixture
def bytes_for_each(database):
    """Gives how much the file grows for each of some items, indexes and slack included."""

    def pages():
        with database.reading() as connection:
            total, free, size = (
                connection.scalar(text(f"PRAGMA {name}"))
                for name in ("page_count", "freelist_count", "page_size")
            )
        return (total - free) * size

    def measure(work, items):
        before = pages()
        for item in items:
            work(item)
        return (pages() - before) / len(items)

    return measure


@sqlite_only
def test_keyed_play_stores_little(anyone, service, dice, bytes_for_each):
    sample = add_sample(service)
    guide, heidrun = anyone.using(sample.tokens["guide"]), sample.characters[0]

    def keyed(mutation, select="", **fields):
        return guide.do(mutation, select, key=str(uuid4()), **fields)

    def attack(foe):
        terms = {"character": heidrun, "target": foe, "stakes": WOUND, "takesTurn": False}
        id = keyed("declareExchange", "Exchange { id }", **terms)["id"]
        keyed("respondToExchange", exchange=id)
        keyed("callTraits", exchange=id, side="ACTOR", calls=["Raider", "Jotunn"])
        dice.load(65, 2)
        keyed("rollDice", exchange=id)
        keyed("allocate", exchange=id, placing="LOW")

    foes = [
        guide.do("createOpponent", "Character { id }", name=f"Foe {number}", threat=1)["id"]
        for number in range(60)
    ]
    assert bytes_for_each(attack, foes) < 10_000
    assert (
        bytes_for_each(lambda by: keyed("adjustWealth", character=heidrun, by=by), [1] * 60) < 2000
    )


@sqlite_only
def test_small_edits_of_a_large_sheet_store_little(guide, bytes_for_each):
    id = guide.add_character()
    for number in range(10):
        gear = {"name": f"Map {number}", "description": noise(20_000, number).decode()}
        guide.do(
            "grantGear", character=id, effect="PLACE_DIE", durability="ONE_USE", rating=1, **gear
        )

    def edit(number):
        guide.do("updateCharacter", id=id, notes=f"Day {number}", key=str(number))

    for number in range(20):  # The sheet has grown, so these may take a new keyframe.
        edit(number)
    assert bytes_for_each(edit, range(20, 70)) < 2000


@pytest.mark.parametrize("size", [100, 9_000_000])
def test_a_change_costs_what_differs_and_reads_back_exactly(size):
    first = noise(size)
    second = first[:50] + b"new" + first[50:]
    history = [(b"", first), (first, second), (b"does not follow on", first), (second, b"")]
    encoder = Encoder()
    rows = [encoder.encode("id", n, Versions(*sides)) for n, sides in enumerate(history)]
    read = [decode(row.frame, rows[0].frame if row.distance else None) for row in rows]
    assert read == history
    assert all(len(row.frame) < 100 + size / 1000 for row in rows[1:])


def test_the_dictionary_that_stored_data_depends_on_is_unchanged():
    dictionary = (files("awen_api.storage") / "dictionary.json").read_bytes().strip()
    assert sha256(dictionary).hexdigest().startswith("c8196b4e4f6a886b")


def test_a_frame_holds_no_more_memory_than_its_length():
    text = b"x" * 1_000_000
    tracemalloc.start()
    frame = compress(text)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < len(frame) + 100_000
