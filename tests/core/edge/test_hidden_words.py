"""The words of a roll are also the cause of its harm, and are no easier to read there."""

import pytest

from awen_core.campaign.viewers import GUIDE, SPECTATOR
from awen_core.edge.harm import EdgeHarm

POISON = {"harm": "endurance", "amount": 3, "words": "The duke's poison"}


def causes(edge, viewer):
    table = edge.table(viewer)
    return [harm.view(table).cause for harm in table.visible(EdgeHarm)]


def risk(edge, character, **more):
    return edge.do("edgeTakeRisk", character=character, position="daring", entered=9, **more).id


def test_the_words_of_a_hidden_roll_are_kept_back_until_it_is_revealed(edge):
    roll = risk(edge, edge.isaude, hidden=True)
    edge.do("edgeTakeConsequence", roll=roll, **POISON)
    assert (causes(edge, edge.player), causes(edge, SPECTATOR)) == ([""], [""])
    assert (
        edge.do("edgeResistWithEdge", edge.player, harm=edge.sheet().pending_harm[0], edge=1).cause
        == ""
    )
    assert causes(edge, GUIDE) == ["The duke's poison"]
    edge.do("edgeRevealRoll", roll=roll)
    assert causes(edge, SPECTATOR) == ["The duke's poison"]


@pytest.mark.parametrize("take", ["edgeTakeBonus", "edgeTakeConsequence"])
def test_the_words_of_a_hidden_characters_roll_stay_hidden_even_once_they_are_deleted(edge, take):
    spy = edge.add("Spy", hidden=True)
    edge.do(take, roll=risk(edge, spy), target=edge.isaude, **POISON)
    assert causes(edge, edge.player) == [""]
    edge.do("edgeDeleteCharacter", id=spy)
    assert causes(edge, edge.player) == [""]


def test_words_that_were_undone_are_not_revealed_with_their_roll(edge):
    roll = risk(edge, edge.isaude, hidden=True)
    edge.do("edgeTakeConsequence", roll=roll, **POISON)
    edge.undo()
    edge.do("edgeTakeConsequence", roll=roll, **POISON | {"words": "Bad oysters"})
    edge.do("edgeRevealRoll", roll=roll)
    assert causes(edge, edge.player) == ["", "Bad oysters"]


def test_the_cause_of_harm_dealt_outside_a_roll_is_open(edge):
    edge.do("edgeDealHarm", character=edge.isaude, attribute="ego", amount=1, cause="A snub")
    assert causes(edge, SPECTATOR) == ["A snub"]
