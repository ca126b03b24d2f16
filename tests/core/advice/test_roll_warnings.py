"""Warnings before a grim roll, against an enumeration of real play."""

from collections import Counter
from fractions import Fraction

import pytest

from awen_core.advice.roll_warnings import exchange_warnings
from awen_core.advice.rolls import RollQuestion, planned_odds
from awen_core.characters.character import Character
from awen_core.exchange.commands.opening import RespondToExchange, TriggerSeries
from awen_core.exchange.commands.steps import Allocate, CallTraits, RollDice
from awen_core.injuries.series import due_series
from awen_core.odds import exchange_odds
from awen_core.projects.environment import SetCondition
from awen_core.refusals import TooCostly
from tests.support.enumeration import every_margin
from tests.support.play import STRIKING_BACK, injuring

SPANS = ("scene", "day", "week", "ever")


def warnings(play, exchange, by=None):
    return {each.character: each for each in play.prospect(exchange_warnings, exchange, by)}


def fates(game, exchange, victim, holds_with):
    """The chance of each time out, from playing on: the blow, placed low, and its series."""
    found = Counter()
    for after, rolled, chance in every_margin(game, exchange):
        if timer := after.find(Character, victim).out_of_play:
            found[timer.span] += chance
        elif (
            rolled.stage == "allocating"
            and rolled.hand(rolled.result.winner.other).who.id == victim
        ):
            after.run(Allocate(exchange=exchange, placing="low"))
            for series in due_series(after.table()):
                found["series"] += chance
                turn = after.run(TriggerSeries.of(series)).id
                after.run(CallTraits(exchange=turn, side="opposition", calls=holds_with))
                found.update({s: chance * p for s, p in fates(after, turn, victim, ()).items()})
    return found


def assert_matches(warning, found):
    out = sum(found[span] for span in SPANS)
    assert out
    assert (Fraction(warning.out_exact), Fraction(warning.ever_exact)) == (out, found["ever"])
    assert [getattr(warning, span) for span in SPANS] == [float(found[span]) for span in SPANS]
    assert (warning.series or 0) == float(found["series"])


def blow(play, attacker, victim, calls, **response):
    exchange = play.declare(attacker, target=victim, stakes=injuring())
    play.do(RespondToExchange, exchange=exchange, calls=calls, **response)
    return exchange


def test_a_series_warns_of_what_its_roll_does_and_follows_the_calls(play):
    hel = play.hero()
    play.hurt(hel, 1, 2, 3, 4)
    turn = play.do(TriggerSeries, character=hel, family="Wounded").id
    assert warnings(play, turn)[hel].text == (
        "This roll can put Hel out of play: 100% in all, and 100% for ever."
    )
    play.do(CallTraits, exchange=turn, side="opposition", calls=["Rebel", "Hunter", "Raider"])
    assert_matches(warnings(play, turn, by=hel)[hel], fates(play.game, turn, hel, ()))
    play.do(RollDice, 1111, 666, exchange=turn)
    assert warnings(play, turn) == {}


@pytest.mark.parametrize(
    ("ratings", "smoke", "calls"),
    [
        ((1, 2), None, ["Hunter", "Raider"]),
        ((1, 2, 3, 4), None, ["Hunter", "Raider"]),
        ((1,), 3, ["Hunter", "Raider"]),
        ((1, 2), None, ["Hunter", "Duellist"]),
    ],
    ids=["two short", "a series already", "a hostile condition", "Steel Defence"],
)
def test_a_blow_warns_of_the_series_that_it_can_leave(play, ratings, smoke, calls):
    hel, troll = play.hero("Duellist", "Raider", "Hunter"), play.foe(4)
    play.hurt(hel, *ratings)
    if smoke:
        play.do(SetCondition, name="Smoke", rating=smoke, hostile=True)
    exchange = blow(play, troll, hel, calls, **STRIKING_BACK)
    holds_with = [call for call in calls if call != "Duellist"]
    found = fates(play.game, exchange, hel, holds_with)
    assert_matches(warnings(play, exchange, by=hel)[hel], found)


def test_a_planned_roll_has_the_warnings_that_its_exchange_will_have(play):
    hel, troll, calls = play.hero(), play.foe(3), ["Hunter", "Raider"]
    play.hurt(hel, 1, 2, 3)
    play.hurt(troll, 1, 2, 4)
    roll = {"character": hel, "calls": calls, "stakes": injuring()}
    question = RollQuestion(roll=roll, against={"target": troll, "response": STRIKING_BACK})
    planned = planned_odds(play.table(hel), question).warnings
    exchange = blow(play, hel, troll, [], **STRIKING_BACK)
    play.do(CallTraits, exchange=exchange, side="actor", calls=calls)
    assert [each.character for each in planned] == [troll, hel]
    assert planned == play.prospect(exchange_warnings, exchange, hel)
    assert_matches(planned[0], fates(play.game, exchange, troll, ()))


def test_a_roll_that_cannot_leave_a_series_has_no_warning(play):
    hel = play.hero()
    assert warnings(play, blow(play, play.foe(3), hel, ["Raider"])) == {}
    assert warnings(play, play.against(hel, 9)) == {}
    marking = play.declare(play.foe(9), target=hel, stakes=injuring("False-Marked"))
    assert warnings(play, marking) == {}


def test_a_hidden_threat_or_an_unanswered_blow_warns_with_no_chances(play):
    hel = play.hero()
    play.hurt(hel, 1, 2)
    weak, strong = (blow(play, play.foe(n, threat_hidden=True), hel, ["Raider"]) for n in (1, 9))
    unanswered = play.declare(play.foe(5), target=hel, stakes=injuring())
    warning = warnings(play, weak, by=hel)[hel]
    assert warning.out is None
    assert warning.text.startswith("Losing by 2 successes or more can leave Hel with a series")
    assert warnings(play, strong, by=hel) == warnings(play, unanswered, by=hel) == {hel: warning}
    assert (warnings(play, weak), warnings(play, strong)[hel].ever > 0.5) == ({}, True)


def test_someone_unseen_neither_gives_nor_gets_a_warning(play):
    hel, shade = play.hero(), play.foe(6, hidden=True)
    exchange = blow(play, shade, hel, ["Rebel", "Hunter", "Raider"], **STRIKING_BACK)
    play.hurt(shade, 1, 2, 3)
    assert warnings(play, exchange).keys() == {hel, shade}
    assert warnings(play, exchange, by=hel) == {}


def test_a_warning_outlasts_the_budget_for_odds(play):
    hel = play.hero()
    exchange = blow(play, play.foe(6), hel, ["Raider"])
    allowed = [exchange_odds]

    def once(*sides):
        if not allowed:
            raise TooCostly("Too costly.")
        return allowed.pop()(*sides)

    (warning,) = play.prospect(lambda *now: exchange_warnings(*now, once), exchange)
    assert (warning.character, warning.out) == (hel, None)
