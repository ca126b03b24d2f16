import pytest
from sqlalchemy import text

from awen_api.base.budget import MB, UNLIMITED, Budget, Limits
from awen_api.storage.entity_cache import EntityCache
from awen_core.campaign.notes import Note
from awen_core.refusals import TooCostly


def row(id, name="Rumours", text=""):
    return id, Note(id=id, name=name, text=text).model_dump_json()


def test_an_entity_is_parsed_once_for_as_long_as_its_text_is_the_same():
    cache = EntityCache(2**20)
    first = cache.parse("one", Note, row("a"))
    assert cache.parse("one", Note, row("a")) is first
    assert cache.parse("one", Note, row("a", "Omens")).name == "Omens"


def test_the_cache_keeps_to_its_limit_and_drops_what_has_gone_unused_longest():
    cache = EntityCache(max_bytes=100_000)
    used, unused = (cache.parse("one", Note, row(id)) for id in ("used", "unused"))
    for number in range(200):
        cache.parse("one", Note, row(str(number), text="🎲" * number))
        assert cache.parse("one", Note, row("used")) is used
        assert cache.size <= 100_000
    assert cache.parse("one", Note, row("unused")) is not unused


def test_one_large_request_does_not_push_out_what_other_campaigns_use():
    cache = EntityCache(max_bytes=32 * MB)
    used = cache.parse("small", Note, row("used"))
    rows = (row(str(number), text="x" * 20_000) for number in range(2000))
    Budget(UNLIMITED).run(lambda: [cache.parse("large", Note, each) for each in rows])
    assert cache.parse("small", Note, row("used")) is used


def test_an_entity_that_was_kept_still_counts_against_a_requests_memory():
    cache, long = EntityCache(2**20), row("a", text="x" * 20_000)
    cache.parse("one", Note, long)
    with pytest.raises(TooCostly):
        Budget(Limits(seconds=60, bytes=10_000)).run(lambda: cache.parse("one", Note, long))


def test_a_faction_that_has_not_changed_is_shown_afresh_when_what_it_mentions_has(guide, spectator):
    rivals = guide.do("createFaction", "Faction { id }", name="Rivals")["id"]
    guide.do("createFaction", name="Salters", opposedBy=[rivals], guideNotes="Doomed.")
    for hidden in (False, True, False):
        guide.do("updateFaction", id=rivals, hidden=hidden)
        told, known = (c.campaign("factions { opposedBy guideNotes }") for c in (spectator, guide))
        assert told["factions"][-1] == {"opposedBy": [] if hidden else [rivals], "guideNotes": ""}
        assert known["factions"][-1] == {"opposedBy": [rivals], "guideNotes": "Doomed."}


def test_a_sheet_is_as_the_database_has_it_even_at_the_same_revision(guide, database):
    hero = guide.add_character("Heidrun")
    assert guide.campaign("characters { name }") == {"characters": [{"name": "Heidrun"}]}
    with database.writing() as connection:
        connection.execute(text("UPDATE entities SET body = replace(body, 'Heidrun', 'Sigrun')"))
    assert guide.get(f"/v1/characters/{hero}/sheet").json()["name"] == "Sigrun"
