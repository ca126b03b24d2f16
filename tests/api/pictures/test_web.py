import pytest

from awen_api.features.pictures.web import MAX_FACTIONS
from awen_api.features.sample import add_sample
from tests.support.pictures import LONG_NAMES, NAMES, of_class, overlapping, parsed, words


def add_faction(guide, name, **fields):
    return guide.do("createFaction", "Faction { id }", name=name, **fields)["id"]


def the_web(client):
    return parsed(client.get(f"/v1/campaigns/{client.campaign_id}/factions.svg"))


def strands(picture):
    return {title.text for s in of_class(picture, "strand") for title in s.findall("{*}title")}


def test_the_web_shows_who_opposes_whom_and_the_ties_to_the_party(guide):
    heidrun = guide.add_character()
    watch = add_faction(guide, "Watch")
    runners = add_faction(guide, "Runners", opposedBy=[watch])
    add_faction(guide, "The Oars", opposedBy=[runners])
    guide.do("updateFaction", id=watch, opposedBy=[runners])
    guide.do("createTie", character=heidrun, faction=watch, relation="EMPLOYER")
    guide.do("createTie", character=heidrun, group={"name": "Oars"}, relation="ENEMY")
    assert strands(the_web(guide)) == {
        "Watch and Runners oppose each other",
        "Runners opposes The Oars",
        "Watch: employer of Heidrun",
        "The Oars: enemy of Heidrun",
    }


def test_a_hidden_faction_leaves_no_trace_in_a_players_web(anyone, service):
    sample = add_sample(service)
    guide, player = (anyone.using(sample.tokens[role]) for role in ("guide", "player"))
    assert "The Hidden Ones" in words(the_web(guide))
    before = player.get(url := f"/v1/campaigns/{sample.campaign}/factions.svg").text
    guide.do("deleteFaction", id=guide.campaign("factions { id }")["factions"][-1]["id"])
    assert player.get(url).text == before


@pytest.mark.parametrize("count", [1, 11, 50])
def test_any_name_stays_text_and_within_its_own_space(guide, count):
    names, ids = ((NAMES + LONG_NAMES) * 5)[:count], []
    for name in names:
        ids.append(add_faction(guide, name, agenda=LONG_NAMES[2], opposedBy=ids[-4:]))
    picture = the_web(guide)
    assert [name for name in NAMES[:count] if name not in words(picture)] == []
    assert overlapping(picture) == []


def test_a_web_with_no_factions_says_so(guide):
    assert "No factions" in words(the_web(guide))


def test_past_its_limit_the_web_says_that_some_are_left_out(guide):
    for number in range(MAX_FACTIONS):
        add_faction(guide, f"Guild {number}")
    assert "too many" not in words(the_web(guide))
    add_faction(guide, "One more")
    picture = the_web(guide)
    assert "too many" in words(picture)
    assert len(of_class(picture, "label")) == MAX_FACTIONS


@pytest.mark.parametrize("faction_first", [True, False])
def test_a_tie_stays_on_the_web_when_its_faction_or_its_group_is_renamed(guide, faction_first):
    heidrun = guide.add_character()
    guild = faction_first and add_faction(guide, "River Guild")
    tie = {"character": heidrun, "group": {"name": "River Guild"}, "relation": "ALLY"}
    group = guide.do("createTie", "Tie { group }", **tie)["group"]
    guild = guild or add_faction(guide, "River Guild")
    guide.do("updateFaction", id=guild, name="Bargemen")
    add_faction(guide, "River Guild")
    assert strands(the_web(guide)) == {"Bargemen: ally of Heidrun"}
    guide.do("updateGroup", id=group, name="Eels")
    assert strands(the_web(guide)) == {"Bargemen: ally of Heidrun"}
    guide.do("updateFaction", id=guild, groups=[])
    assert strands(the_web(guide)) == set()
