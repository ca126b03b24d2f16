"""The less common moves of play, and the Guide's corrections."""

import pytest

AXE = {"name": "Axe", "effect": "BOOST", "durability": "PERMANENT", "rating": 1}
HAND = "Exchange { actor { dice calls { name } struck { name } help { name } } }"


@pytest.fixture
def heidrun(guide):
    return guide.add_character()


@pytest.fixture
def troll(guide):
    return guide.do("createOpponent", "Character { id }", name="Troll", threat=1)["id"]


def gifted(guide, praxis):
    traits = f"Striga, Seafarers, {praxis}, Apothecary, Raider, Hunter, Rebel, Spy, Elect, Bravo"
    return guide.add_character("Hel", traits)


def climb(guide, character, **more):
    id = guide.do("declareExchange", "Exchange { id }", character=character, **more)["id"]
    guide.do("respondToExchange", exchange=id, threat=1)
    return id


def sheet(guide, id, fields):
    return guide.query(f"query ($id: ID!) {{ character(id: $id) {{ {fields} }} }}", id=id)[
        "character"
    ]


def test_gear_is_granted_handed_over_and_lost(guide, heidrun, troll):
    granted = guide.do("grantGear", "Character { wealth gear { name } }", character=heidrun, **AXE)
    assert granted == {"wealth": 50, "gear": [{"name": "Axe"}]}
    guide.do("handOverGear", character=heidrun, gear="Axe", to=troll)
    assert sheet(guide, heidrun, "gear { name }")["gear"] == []
    assert sheet(guide, troll, "gear { name }")["gear"] == [{"name": "Axe"}]
    guide.do("removeGear", character=troll, gear="Axe")
    assert sheet(guide, troll, "gear { name }")["gear"] == []


def test_a_call_that_is_ruled_out_cannot_be_made_again(guide, heidrun):
    id = climb(guide, heidrun)
    guide.do("callTraits", exchange=id, side="ACTOR", calls=["Raider", "Jotunn"])
    hand = guide.do("strikeCall", HAND, exchange=id, side="ACTOR", call="Raider")["actor"]
    assert (hand["calls"], hand["struck"]) == ([{"name": "Jotunn"}], [{"name": "Raider"}])
    assert (
        guide.refused("callTraits", exchange=id, side="ACTOR", calls=["Raider"])["code"]
        == "AGAINST_THE_RULES"
    )


def test_a_secret_exchange_is_shown_and_then_called_off(guide, spectator, heidrun):
    id = climb(guide, heidrun, hidden=True)
    assert spectator.campaign("openExchanges { id }")["openExchanges"] == []
    guide.do("revealExchange", exchange=id)
    assert spectator.campaign("openExchanges { id }")["openExchanges"] == [{"id": id}]
    guide.do("cancelExchange", exchange=id)
    assert guide.campaign("openExchanges { id }")["openExchanges"] == []


def test_a_beastlord_sends_their_familiar_to_help_while_it_has_a_body(guide, heidrun):
    hel = gifted(guide, "Beastlord")
    giving = {"exchange": climb(guide, heidrun), "side": "ACTOR", "help": {"familiarOf": hel}}
    guide.do("setForm", character=hel, praxis="Beastlord", on=False)
    assert "no familiar in a body" in guide.refused("giveHelp", **giving)["message"]
    guide.do("setForm", character=hel, praxis="Beastlord", on=True)
    assert len(guide.do("giveHelp", HAND, **giving)["actor"]["help"]) == 1


@pytest.mark.parametrize("mutation", ["recallFamiliar", "clearTimers"])
def test_a_curse_is_ended_by_its_caster_or_lifted_from_its_target(guide, dice, troll, mutation):
    hel = gifted(guide, "Cursemaker")
    dice.load(6, 51, 2)
    curse = {"calls": ["Cursemaker"], "target": troll, "stakes": {"outcome": "CURSE"}}
    guide.do("rollExchange", character=hel, **curse)
    assert guide.campaign("curses { lasts { span } }")["curses"][0]["lasts"]
    guide.do(mutation, character=hel if mutation == "recallFamiliar" else troll)
    assert guide.campaign("curses { lasts { span } }")["curses"] == [{"lasts": None}]


def test_shame_drives_an_oathbreaker_out_and_the_guide_brings_them_back(guide, dice):
    hel = gifted(guide, "True-Speaker")
    shame = guide.do("triggerOathbreaking", "Exchange { id }", character=hel)["id"]
    guide.do("callTraits", exchange=shame, side="OPPOSITION", calls=["Raider"])
    dice.load(65, 1)
    guide.do("rollDice", exchange=shame)
    assert sheet(guide, hel, "outOfPlay { span }")["outOfPlay"]
    guide.do("bringBack", character=hel)
    assert sheet(guide, hel, "outOfPlay { span }")["outOfPlay"] is None


def test_legwork_prepares_only_a_social_injury(guide, troll):
    guide.do("setInjuries", character=troll, family={"name": "Wounded"}, ratings=[3])
    guide.do(
        "setInjuries", character=troll, family={"name": "Mocked", "type": "SOCIAL"}, ratings=[3]
    )
    refusal = guide.refused("prepareInjury", character=troll, family="Wounded")
    injuries = "Character { injuries { name prepared } }"
    assert refusal["code"] == "AGAINST_THE_RULES"
    assert guide.do("prepareInjury", injuries, character=troll, family="Mocked")["injuries"] == [
        {"name": "Wounded", "prepared": False},
        {"name": "Mocked", "prepared": True},
    ]


def test_a_bound_creature_is_set_free(guide, player, troll):
    binding = {"family": {"name": "Binding"}, "ratings": [*range(1, 11)]}
    guide.do("setInjuries", character=troll, binder=gifted(guide, "Deathbinder"), **binding)
    assert player.refused("releaseBinding", character=troll)["code"] == "FORBIDDEN"
    guide.do("releaseBinding", character=troll)
    assert sheet(guide, troll, "injuries { name }")["injuries"] == []


def test_a_condition_is_taken_out_of_play(guide):
    id = guide.do("setCondition", "Condition { id }", name="Sea Fog", rating=3)["id"]
    guide.do("removeCondition", id=id)
    assert guide.campaign("conditions { id }")["conditions"] == []


def test_a_project_to_raise_a_condition_is_made_harder_and_abandoned(guide, heidrun):
    goal = {"condition": {"name": "Palisade", "rating": 2}, "difficulty": "EASY", "threat": 2}
    fields = "Project { id target threat condition { name } }"
    project = guide.do("startConditionProject", fields, character=heidrun, **goal)
    assert (project["target"], project["condition"]) == (3, {"name": "Palisade"})
    assert guide.do("updateProject", fields, id=project["id"], threat=5) == project | {"threat": 5}
    guide.do("deleteProject", id=project["id"])
    assert guide.campaign("projects { id }")["projects"] == []


def test_a_sigil_costs_the_easy_price_and_risks_its_backlash(guide, heidrun):
    sigil = {"character": heidrun, "praxis": "Thunder-Handed", "rating": 2, "threat": 1}
    started = guide.do("startSigil", "Project { target mishap { name } }", **sigil)
    assert started == {"target": 3, "mishap": {"name": "Shocked"}}


def test_a_rune_duel_is_abandoned(guide):
    players = {side: gifted(guide, "Rune-Duelist") for side in ("challenger", "rival")}
    duel = guide.do("startRuneDuel", "RuneDuel { id }", target=5, **players)
    guide.do("deleteRuneDuel", **duel)
    assert guide.campaign("runeDuels { id }")["runeDuels"] == []
