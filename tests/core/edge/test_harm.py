"""Resisting harm, and both tables of what is left."""

import pytest

from awen_core.edge.harm import EdgeHarm
from awen_core.refusals import AgainstTheRules, Forbidden, InvalidInput, TooLarge

BOAT = {"assets": ["Boat"]}


def kinds(sheet):
    return [entry.kind for entry in sheet.entries]


@pytest.mark.parametrize("attribute", ["endurance", "ego", "focus"])
@pytest.mark.parametrize(
    ("amount", "wounds"),
    [(0, []), (1, [1]), (3, [1]), (4, [2]), (6, [2]), (7, [3]), (9, [3]), (10, [3]), (12, [3])],
)
def test_each_band_of_wounds(edge, attribute, amount, wounds):
    sheet = edge.suffer(amount, attribute)
    assert [(p.kind, p.attribute, p.current) for p in sheet.pools] == [
        ("wound", attribute, size) for size in wounds
    ]
    assert kinds(sheet) == ["critical"] * (amount >= 10)
    assert (sheet.fate, sheet.pending_harm) == ("living", ())


@pytest.mark.parametrize(
    ("attribute", "fate"), [("endurance", "dead"), ("ego", "broken"), ("focus", "broken")]
)
def test_thirteen_harm_ends_a_character(edge, attribute, fate):
    assert edge.suffer(13, attribute).fate == fate
    with pytest.raises(AgainstTheRules, match=f"is {fate}"):
        edge.act("edgeRest")


def test_every_five_edge_of_wounds_make_one_trauma(edge):
    hits = [(4, "ego"), (4, "focus"), (1, "endurance"), (7, "ego"), (7, "ego")]
    assert [kinds(edge.suffer(*hit)).count("trauma") for hit in hits] == [0, 0, 1, 1, 2]
    assert edge.sheet().pools[-1].name == "Ego wound 3"


@pytest.mark.parametrize(
    ("amounts", "choice", "states", "wealth", "entries"),
    [
        ((1, 3), BOAT, ["disabled", "sound"], 5, []),
        ((1, 3), {}, ["sound", "sound"], 5, ["shortage"]),
        ((4, 6), BOAT, ["damaged", "sound"], 5, []),
        ((7, 9), BOAT, ["sound"], 5, []),
        ((10, 12), BOAT, ["sound"], 5, []),
        ((10, 12), {"lose_wealth": True}, ["sound", "sound"], 4, []),
        ((13, 40), {"assets": ["Boat", "Gun"]}, [], 2, []),
        ((1, 12), {"misfire": "Jammed"}, ["sound", "sound"], 5, []),
        ((13, 40), {"misfire": "Jammed"} | BOAT, ["sound"], 2, []),
    ],
)
@pytest.mark.parametrize("end", [0, 1])
def test_each_band_of_harm_to_resources(edge, end, amounts, choice, states, wealth, entries):
    edge.correct(wealth=5, assets=[{"name": "Boat"}, {"name": "Gun"}])
    sheet = edge.suffer(amounts[end], "resources", **choice)
    assert ([a.state for a in sheet.assets], sheet.wealth, kinds(sheet)) == (
        states,
        wealth,
        entries,
    )
    assert sheet.pools == ()


@pytest.mark.parametrize("amount", [2, 4, 9, 10, 13])
def test_someone_with_nothing_to_lose_suffers_a_shortage(edge, amount):
    assert kinds(edge.suffer(amount, "resources")) == ["shortage"]
    assert kinds(edge.suffer(amount, "resources", misfire="Jammed")) == ["shortage"]
    assert kinds(edge.suffer(0, "resources")) == ["shortage"]


@pytest.mark.parametrize(("state", "amount"), [("disabled", 2), ("damaged", 2), ("damaged", 5)])
def test_harm_to_an_asset_that_is_as_bad_already_is_a_shortage(edge, state, amount):
    edge.correct(assets=[{"name": "Boat", "state": state}])
    sheet = edge.suffer(amount, "resources", **BOAT)
    assert (sheet.asset("Boat").state, kinds(sheet)) == (state, ["shortage"])


def test_deleting_a_character_settles_their_harm_until_that_is_undone(edge):
    harm = edge.hit(5)
    edge.do("edgeDeleteCharacter", id=edge.isaude)
    assert edge.find(EdgeHarm, harm).stage == "settled"
    edge.undo()
    edge.do("edgeSettleHarm", harm=harm)
    assert edge.sheet().wound_edge == 2


def test_the_gm_must_choose_a_loss_that_the_band_allows(edge):
    edge.correct(wealth=5, assets=[{"name": "Boat"}])
    with pytest.raises(InvalidInput, match="which of Isaude's assets"):
        edge.suffer(7, "resources")
    with pytest.raises(AgainstTheRules, match="only at 10 to 12"):
        edge.suffer(9, "resources", lose_wealth=True)
    with pytest.raises(AgainstTheRules, match="only one loss"):
        edge.suffer(10, "resources", lose_wealth=True, **BOAT)
    with pytest.raises(AgainstTheRules, match="Only harm to Resources"):
        edge.suffer(7, "ego", **BOAT)


def test_the_three_ways_to_resist_combine_and_each_roll_is_made_once(edge, dice):
    edge.correct(bonus_resistance=["endurance"], temporary_willpower=1)
    harm = edge.hit(14)
    dice.load(32, 4)
    assert edge.do("edgeRollResistance", edge.player, harm=harm).unresisted == 9
    assert edge.do("edgeRollResistance", edge.player, harm=harm, bonus=True).unresisted == 5
    assert edge.do("edgeResistWithEdge", edge.player, harm=harm, edge=3).severity == "light"
    sheet = edge.sheet()
    assert (sheet.endurance.current, sheet.willpower.current, sheet.temporary_willpower) == (
        1,
        3,
        0,
    )
    for bonus in (False, True):
        with pytest.raises(AgainstTheRules, match="already made"):
            edge.do("edgeRollResistance", edge.player, harm=harm, bonus=bonus)


def test_nobody_resists_with_what_they_do_not_have(edge):
    harm = edge.hit(9)
    edge.act("edgeSpend", willpower=3)
    with pytest.raises(AgainstTheRules, match="has 0 willpower"):
        edge.do("edgeRollResistance", edge.player, harm=harm)
    with pytest.raises(AgainstTheRules, match="has 4 Endurance edge, and this takes 5"):
        edge.do("edgeResistWithEdge", edge.player, harm=harm, edge=5)
    with pytest.raises(AgainstTheRules, match="gives a bonus roll"):
        edge.do("edgeRollResistance", edge.player, harm=harm, bonus=True)
    with pytest.raises(Forbidden):
        edge.do("edgeResistWithEdge", edge.rival, harm=harm, edge=1)
    with pytest.raises(AgainstTheRules, match="harm waiting"):
        edge.act("edgeRest")
    assert edge.do("edgeRollResistance", harm=harm, bonus=True, entered=6).unresisted == 3


def test_undoing_a_resistance_refunds_it_and_keeps_its_dice_on_record(edge, dice):
    harm = edge.hit(9)
    dice.load(66)
    assert edge.do("edgeRollResistance", harm=harm).unresisted == 0
    edge.undo()
    assert (edge.find(EdgeHarm, harm).unresisted, edge.sheet().willpower.current) == (9, 3)
    edge.undo()
    kept = edge.find(EdgeHarm, harm)
    assert (kept.stage, kept.resistances[0].faces) == ("undone", (6, 6))
    assert edge.sheet().pending_harm == ()


def test_fifty_hits_can_wait_on_one_character(edge):
    for _ in range(50):
        edge.hit(1)
    with pytest.raises(TooLarge):
        edge.hit(1)
