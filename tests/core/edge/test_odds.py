"""The odds equal a count of every roll, and every die is fair."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from awen_core.dice import FACES, ScriptedDice
from awen_core.edge.odds import ActionTerms, HarmTerms, action_odds, harm_odds
from awen_core.edge.throws import EdgeDice
from awen_core.jobs.edge_tables import EdgeHarmTable
from awen_core.refusals import InvalidInput, TooLarge


def agrees(odds, names, bands):
    counts = Counter(bands)
    for band, name in enumerate(names.split()):
        chance = Fraction(counts[band], counts.total())
        assert (getattr(odds, name), getattr(odds, f"{name}_exact")) == (float(chance), str(chance))


@pytest.mark.parametrize(("count", "sides"), [(1, 2), (1, 20), (2, 6), (2, 10), (3, 6), (5, 4)])
def test_the_odds_of_an_action_equal_enumeration(count, sides):
    sums = [sum(faces) for faces in product(range(1, sides + 1), repeat=count)]
    for modifier in range(-20, 13):
        odds = action_odds(
            ActionTerms(position="daring", dice=count, sides=sides, modifier=modifier)
        )
        bands = ((total + modifier >= 8) + (total + modifier >= 12) for total in sums)
        agrees(odds, "bad success perfect", bands)


def test_the_action_changes_the_chance_of_each_effect():
    risk, reaction = (
        action_odds(ActionTerms(position="daring", action=a)) for a in ("take_a_risk", "reaction")
    )
    assert (risk.major_bonus, risk.major_consequence) == (15 / 36, 35 / 36)
    assert (reaction.moderate_bonus, reaction.major_consequence) == (15 / 36, 21 / 36)


@pytest.mark.parametrize(("dice", "resistance", "bonus"), list(product(range(3), (0, 1), (0, 1))))
def test_the_odds_of_a_wound_equal_enumeration(dice, resistance, bonus):
    rolls = product(FACES, repeat=dice + 2 * resistance + bonus)
    sums = [sum(faces[:dice]) - sum(faces[dice:]) for faces in rolls]
    for harm, edge in ((0, 0), (1, 3), (9, 2), (15, 0), (40, 1)):
        terms = HarmTerms(harm=harm, harm_dice=dice, edge=edge, resistance=resistance, bonus=bonus)
        bands = (sum(s + harm - edge >= least for least in (1, 4, 7, 10, 13)) for s in sums)
        agrees(harm_odds(terms), "unharmed light moderate severe critical fatal", bands)


@pytest.mark.parametrize(("sides", "digits"), [(4, 1), (6, 1), (10, 2), (20, 2), (100, 3)])
def test_every_face_of_any_die_is_equally_likely(sides, digits):
    shown = Counter()
    for faces in product(FACES, repeat=digits):
        try:
            shown[EdgeDice(count=1, sides=sides).thrown(ScriptedDice(faces)).total] += 1
        except InvalidInput:
            continue  # It would be thrown again.
    assert shown == dict.fromkeys(range(1, sides + 1), 6**digits // sides)


def test_a_table_has_at_most_a_hundred_thousand_rows():
    ranges = {"harm": range(200), "edge": range(50), "harm_dice": range(5)}
    assert EdgeHarmTable(**ranges).parts()[-1].stop == 100_000
    with pytest.raises(TooLarge):
        EdgeHarmTable(**ranges | {"edge": range(51)}).parts()
