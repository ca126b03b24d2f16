"""The odds, held to the functions that settle real rolls by going through every roll."""

from collections import Counter
from fractions import Fraction
from itertools import combinations_with_replacement, product
from math import factorial, prod

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from awen_core.dice import FACES
from awen_core.exchange.hands.best_help import best_help
from awen_core.exchange.resolving.comparison import compare
from awen_core.odds import Side, exchange_odds, odds_table, pools, sweep
from awen_core.odds.helpers import help_rolls
from awen_core.refusals import AgainstTheRules

faces = st.sampled_from(FACES)
sides = st.builds(
    Side,
    dice=st.integers(0, 3),
    place=st.none() | faces,
    helpers=st.lists(st.integers(0, 2), max_size=3).filter(lambda dice: sum(dice) <= 3),
    given=st.lists(faces, unique=True, max_size=3),
    boost=st.integers(0, 3),
)


def throws(dice):
    """Each way that some dice can fall, and the number of orders it can fall in."""
    return [
        (hand, factorial(dice) // prod(factorial(hand.count(face)) for face in FACES))
        for hand in combinations_with_replacement(FACES, dice)
    ]


def every_help(helpers, set_aside):
    sets = Counter()
    for thrown in product(*map(throws, helpers)):
        gives = best_help([hand for hand, _ in thrown], set_aside)
        sets[tuple(sorted(filter(None, gives), reverse=True))] += prod(n for _, n in thrown)
    return sets


def every_hand(side):
    fixed = side.given + ((side.place,) if side.place else ())
    helps = every_help(side.helpers, side.given).items()
    hands = Counter()
    for (own, x), (gives, y) in product(throws(side.dice), helps):
        hands[tuple(sorted(own + gives + fixed))] += x * y
    return hands.items()


def every_exchange(actor, opposition):
    results = Counter()
    for (ours, x), (theirs, y) in product(every_hand(actor), every_hand(opposition)):
        results[compare(ours, theirs)] += x * y
    del results[0]
    chances = {score: Fraction(rolls, results.total()) for score, rolls in results.items()}
    return (
        {score + actor.boost: p for score, p in chances.items() if score > 0},
        {opposition.boost - score: p for score, p in chances.items() if score < 0},
    )


@settings(max_examples=100)
@given(sides, sides)
@example(Side(place=4), Side(given=[4]))
@example(Side(1, 6, [1, 1, 1, 1, 1]), Side(0, 1, [1, 1, 1, 1], [1]))
@example(Side(0, 3, given=[3]), Side(5))
@example(Side(7), Side(0, 6, [2], [6, 1]))
def test_the_odds_are_those_of_comparing_every_roll(actor, opposition):
    expected = every_exchange(actor, opposition)
    if expected == ({}, {}):
        with pytest.raises(AgainstTheRules):
            exchange_odds(actor, opposition)
    else:
        odds = exchange_odds(actor, opposition)
        assert (odds.actor_wins, odds.opposition_wins) == expected


@pytest.mark.parametrize(
    ("helpers", "set_aside"),
    [
        ((5,), ()),
        ((4, 3), (5,)),
        ((2, 2, 2), ()),
        ((3, 2, 1, 1), ()),
        ((1, 2, 3), (6, 2)),
        ((2, 1, 1, 1, 1), (3,)),
        ((2, 2), (1, 2, 3, 4, 5)),
        ((3,), FACES),
    ],
)
def test_each_set_of_help_is_as_likely_as_real_helpers_make_it(helpers, set_aside):
    assert dict(help_rolls(helpers, set_aside)) == every_help(helpers, set_aside)


@pytest.mark.parametrize("set_aside", [(), (4,), (6, 1)])
def test_helpers_who_could_roll_any_faces_at_all_are_counted_exactly(set_aside):
    """Too many rolls to go through, so follow every family of legal sets, with none merged."""
    helpers = (6, 6, 6, 6, 6, 6)
    rolls_by_faces = Counter()
    for hand, orders in throws(6):
        rolls_by_faces[frozenset(hand).difference(set_aside)] += orders
    # Bit `s` of a family is set if the set `s` is legal; bit `face - 1` of a set, if it has `face`.
    lacking = {f: sum(1 << s for s in range(64) if not s >> (f - 1) & 1) for f in FACES}
    families = Counter({1: 1})
    for _ in helpers:
        before, families = families, Counter()
        for (family, x), (hand, y) in product(before.items(), rolls_by_faces.items()):
            larger = family
            for face in hand:
                larger |= (family & lacking[face]) << (1 << (face - 1))
            families[larger] += x * y
    expected = Counter()
    for family, rolls in families.items():
        highest = family.bit_length() - 1
        expected[tuple(f for f in reversed(FACES) if highest >> (f - 1) & 1)] += rolls
    assert dict(help_rolls(helpers, set_aside)) == expected


@settings(max_examples=25)
@given(sides, sides, st.sets(st.integers(0, 9), min_size=1, max_size=4))
def test_a_table_agrees_with_its_cells_taken_one_at_a_time(actor, opposition, sizes):
    def resized(side):
        return [Side(n, side.place, side.helpers, side.given, boost=n % 3) for n in sizes]

    actors, oppositions = [*resized(actor), opposition], [actor, *resized(opposition)]
    assert odds_table(actors, oppositions) == [
        [odds_table([a], [b])[0][0] for b in oppositions] for a in actors
    ]


@pytest.mark.parametrize("room", [1, 20_000])
def test_a_sweep_too_large_for_memory_gives_the_same_odds_in_several_passes(monkeypatch, room):
    actors = [Side(n, 5, [2, 1, 3]) for n in (0, 4, 9)]
    oppositions = [Side(n, None, [2, 2], [6]) for n in (0, 1, 8)]
    in_one_pass = odds_table(actors, oppositions)
    monkeypatch.setattr(pools, "BYTES_IN_A_PASS", room)
    assert len(pools.passes(*pools.group_sides(actors), *pools.group_sides(oppositions))) > 1
    assert odds_table(actors, oppositions) == in_one_pass


@pytest.mark.parametrize("bits", [0, 10**9], ids=["GMP's integers", "Python's"])
@pytest.mark.parametrize("sizes", [(2, 14), (14, 2), (9, 9)])
def test_one_exchange_agrees_with_a_table_that_takes_no_short_cut(monkeypatch, bits, sizes):
    actors = [Side(dice, 2, [2, 1], [1]) for dice in (sizes[0], 1)]
    oppositions = [Side(dice, None, [1, 1, 3]) for dice in (sizes[1], 1)]
    expected = odds_table(actors, oppositions)[0][0]
    monkeypatch.setattr(sweep, "_BITS_WORTH_GMP", bits)
    [[odds]] = odds_table(actors[:1], oppositions[:1])
    assert odds == expected
    assert {type(rolls) for rolls in odds.actor_rolls + odds.opposition_rolls} == {int}
