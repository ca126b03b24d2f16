"""The four actions, the position table and the effect table."""

import pytest
from pydantic import ValidationError

from awen_core.edge.clocks import EdgeClock
from awen_core.edge.harm import EdgeHarm
from awen_core.edge.rolls import EdgeRoll
from awen_core.refusals import AgainstTheRules, Forbidden, InvalidInput

CELLS = [  # The position, totals, consequence, bonus, diminished bonus and Reaction's consequence.
    ("dominant", (2, 7), "none", "none", "none", "none"),
    ("dominant", (8, 11), "none", "moderate", "minor", "none"),
    ("dominant", (12, 15), "none", "major", "moderate", "none"),
    ("daring", (2, 7), "major", "none", "none", "major"),
    ("daring", (8, 11), "major", "major", "moderate", "moderate"),
    ("daring", (12, 15), "none", "major", "moderate", "none"),
    ("delicate", (2, 7), "moderate", "none", "none", "moderate"),
    ("delicate", (8, 11), "minor", "minor", "none", "none"),
    ("delicate", (12, 15), "none", "moderate", "minor", "none"),
    ("desperate", (2, 7), "major", "none", "none", "major"),
    ("desperate", (8, 11), "major", "minor", "none", "moderate"),
    ("desperate", (12, 15), "none", "minor", "none", "none"),
]
QUESTIONS = {"own_question": "Where is the key?", "sheet_question": "who profits"}
SHAKEN = {"name": "Shaken", "kind": "disadvantage", "current": 2, "maximum": 2}


def risk(edge, position="daring", entered=9):
    return edge.act("edgeTakeRisk", position=position, entered=entered).id


@pytest.mark.parametrize(("position", "totals", "cost", "bonus", "less", "dodged"), CELLS)
def test_each_cell_of_the_position_table(edge, position, totals, cost, bonus, less, dodged):
    for total in totals:
        for action, more, expected in (
            ("edgeTakeRisk", {}, (cost, bonus)),
            ("edgeRally", {"ally": edge.corvin}, (cost, less)),
            ("edgeSearch", QUESTIONS, (cost, less)),
            ("edgeReact", {}, (dodged, less)),
        ):
            roll = edge.act(action, position=position, entered=total, **more)
            assert (roll.consequence, roll.bonus) == expected
            assert roll.worsens == (position == "dominant" and total <= 7)
            assert roll.throw.entered


@pytest.mark.parametrize(
    ("position", "total", "size", "harm"),
    [("desperate", 12, 1, 1), ("delicate", 12, 2, 5), ("daring", 12, 3, 9)],
)
def test_each_cell_of_the_effect_table(edge, dice, position, total, size, harm):
    def take(**how):
        return edge.do("edgeTakeBonus", edge.player, roll=risk(edge, position, total), **how)

    clock = edge.do("edgeCreateClock", name="The gate", size=8).id
    take(clock=clock)
    take(advantage="High ground")
    dice.load(54)
    hit = take(harm="endurance", target=edge.add("Warden")).bonus_taken.harm
    assert edge.find(EdgeClock, clock).ticks == edge.sheet().pool("High ground").current == size
    assert edge.find(EdgeHarm, hit).amount == harm


@pytest.mark.parametrize(("total", "left"), [(7, "major"), (8, "moderate"), (12, "none")])
def test_a_reaction_lessens_the_danger_that_the_gm_named(edge, total, left):
    roll = edge.act("edgeReact", position="dominant", danger="major", entered=total)
    assert roll.consequence == left


@pytest.mark.parametrize(
    ("position", "danger"), [("desperate", "none"), ("daring", "moderate"), ("delicate", "minor")]
)
def test_only_the_gm_lowers_the_danger_of_a_reaction_and_the_roll_records_it(
    edge, position, danger
):
    reaction = {"position": position, "danger": danger, "entered": 2}
    with pytest.raises(Forbidden, match="lower the danger"):
        edge.act("edgeReact", **reaction)
    roll = edge.do("edgeReact", character=edge.isaude, **reaction)
    assert (roll.danger, roll.consequence, edge.count(EdgeRoll)) == (danger, danger, 1)
    assert edge.act("edgeReact", **reaction | {"danger": "major"}).danger == "major"


def test_a_disadvantage_for_a_foe_with_no_sheet_is_noted_on_the_roll(edge):
    roll = edge.do("edgeTakeBonus", edge.player, roll=risk(edge), disadvantage="Off balance")
    taken = roll.bonus_taken
    assert (taken.pool, taken.edge, taken.target) == ("Off balance", 3, None)
    assert (roll.awaits, edge.sheet().pools) == (("consequence",), ())


def test_the_gm_can_finish_a_roll_whose_character_has_been_deleted(edge):
    roll = risk(edge)
    edge.do("edgeDeleteCharacter", id=edge.isaude)
    edge.do("edgeTakeBonus", roll=roll, advantage="A last warning", target=edge.corvin)
    assert edge.do("edgeTakeConsequence", roll=roll, harm="ego", amount=4).awaits == ()
    assert edge.sheet(edge.corvin).pool("A last warning").current == 3


@pytest.mark.parametrize("kind", ["disadvantage", "wound"])
def test_a_player_cannot_spend_away_a_negative_pool_outside_a_roll(edge, kind):
    edge.correct(pools=[SHAKEN | {"kind": kind}, SHAKEN | {"name": "Calm", "kind": "advantage"}])
    with pytest.raises(Forbidden, match="outside a roll"):
        edge.act("edgeSpend", pools=[{"pool": "Shaken", "edge": 2}])
    edge.act("edgeSpend", pools=[{"pool": "Calm"}])
    sheet = edge.do("edgeSpend", character=edge.isaude, pools=[{"pool": "Shaken", "edge": 2}])
    assert [pool.current for pool in sheet.pools] == [0, 1]


def test_a_question_written_twice_on_the_sheet_can_still_be_asked(edge):
    edge.do("edgeUpdateCharacter", id=edge.isaude, search_questions=["Who lies?", "who lies?"])
    asked = QUESTIONS | {"sheet_question": "WHO LIES?"}
    assert edge.act("edgeSearch", position="daring", **asked).search.sheet_question == "who lies?"


def test_the_service_rolls_the_campaigns_dice_and_adds_the_modifier(edge, dice):
    dice.load(43, 611)
    assert edge.act("edgeTakeRisk", position="daring", modifier=1).outcome == "success"
    edge.do("edgeUpdateSettings", dice={"count": 3})
    assert edge.act("edgeTakeRisk", position="daring").throw.faces == (6, 1, 1)


def test_an_effect_is_taken_once_in_one_way_and_only_the_gm_words_a_consequence(edge):
    roll = risk(edge)
    with pytest.raises(Forbidden):
        edge.do("edgeTakeConsequence", edge.player, roll=roll, words="Nothing much")
    with pytest.raises(Forbidden):
        edge.do("edgeTakeBonus", edge.rival, roll=roll, words="Mine")
    with pytest.raises(Forbidden):
        edge.do("edgeTakeBonus", edge.player, roll=roll, harm="ego", target=edge.corvin)
    with pytest.raises(InvalidInput, match="2d6 shows 2 to 12"):
        edge.do("edgeTakeBonus", edge.player, roll=roll, harm="ego", amount=13)
    with pytest.raises(ValidationError):
        edge.do("edgeTakeBonus", roll=roll, harm="ego", advantage="Both")
    assert edge.do("edgeTakeConsequence", roll=roll, disadvantage="Pinned").awaits == ("bonus",)
    assert (edge.sheet().pool("pinned").kind, edge.sheet().pool("pinned").current) == (
        "disadvantage",
        3,
    )
    with pytest.raises(AgainstTheRules, match="no consequence left"):
        edge.do("edgeTakeConsequence", roll=roll, words="Again")


def test_a_worsening_situation_is_told_in_words(edge):
    roll = risk(edge, "dominant", 4)
    with pytest.raises(AgainstTheRules, match="words alone"):
        edge.do("edgeTakeConsequence", roll=roll, harm="ego")
    assert edge.do("edgeTakeConsequence", roll=roll, words="The bell rings.").awaits == ()


@pytest.mark.parametrize(("total", "left", "lent"), [(7, 2, 0), (8, 0, 1), (12, 0, 1)])
def test_a_rally_empties_a_negative_pool_and_lends_willpower(edge, total, left, lent):
    edge.correct(edge.corvin, pools=[SHAKEN])
    edge.act("edgeRally", position="delicate", ally=edge.corvin, entered=total)
    ally = edge.sheet(edge.corvin)
    assert (ally.pool("Shaken").current, ally.temporary_willpower) == (left, lent)


def test_nobody_rallies_themselves_or_empties_an_advantage(edge):
    edge.correct(edge.corvin, pools=[SHAKEN | {"kind": "advantage"}])
    with pytest.raises(AgainstTheRules, match="someone else"):
        edge.act("edgeRally", position="delicate", ally=edge.isaude)
    with pytest.raises(InvalidInput, match="negative pools"):
        edge.act("edgeRally", position="delicate", ally=edge.corvin, pool="Shaken")


def test_a_search_earns_both_answers_or_one(edge):
    good, bad = (edge.act("edgeSearch", position="daring", entered=n, **QUESTIONS) for n in (8, 7))
    assert "answers" in edge.do("edgeAnswerSearch", roll=good.id, own_answer="Here").awaits
    assert "answers" not in edge.do("edgeAnswerSearch", roll=good.id, sheet_answer="Him").awaits
    with pytest.raises(AgainstTheRules, match="only one answer"):
        edge.do("edgeAnswerSearch", roll=bad.id, own_answer="Here", sheet_answer="Him")
    assert "answers" not in edge.do("edgeAnswerSearch", roll=bad.id, own_answer="Here").awaits
    with pytest.raises(InvalidInput, match="search questions"):
        edge.act("edgeSearch", position="daring", own_question="A?", sheet_question="B?")


def test_edge_spent_on_a_roll_leaves_its_pool_and_cannot_be_overdrawn(edge):
    edge.correct(pools=[SHAKEN])
    edge.act("edgeTakeRisk", position="daring", spend=[{"pool": "Shaken"}], modifier=-1)
    with pytest.raises(AgainstTheRules, match="has 1 edge in Shaken, and this takes 2"):
        edge.act("edgeTakeRisk", position="daring", spend=[{"pool": "Shaken", "edge": 2}])
    assert edge.count(EdgeRoll) == 1


def test_an_undone_roll_stays_on_record_and_gives_nothing(edge):
    roll = risk(edge)
    edge.do("edgeTakeBonus", roll=roll, advantage="Lucky")
    edge.undo()
    edge.undo()
    assert edge.find(EdgeRoll, roll).taken_back
    assert edge.sheet().pools == ()
    with pytest.raises(AgainstTheRules, match="undone"):
        edge.do("edgeTakeBonus", roll=roll, words="Still mine")


def test_a_clock_stops_at_both_ends(edge):
    clock = edge.do("edgeCreateClock", name="Alarm", size=4, ticks=3).id
    assert edge.do("edgeTickClock", id=clock, ticks=3).full
    with pytest.raises(AgainstTheRules, match="already full"):
        edge.do("edgeTickClock", id=clock)
    with pytest.raises(InvalidInput, match="cannot hold"):
        edge.do("edgeUpdateClock", id=clock, size=2)
    edge.do("edgeTakeBonus", edge.player, roll=risk(edge), clock=clock, wind_back=True)
    assert edge.find(EdgeClock, clock).ticks == 1
    assert edge.do("edgeTickClock", id=clock, ticks=-9).ticks == 0
