"""Every way that an open exchange can fall, played through the real `rollDice`."""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product
from math import factorial, prod

from awen_core.dice import FACES, ScriptedDice
from awen_core.exchange.commands.steps import RollDice
from awen_core.exchange.exchanges import current_exchange
from awen_core.exchange.hands.pools import as_side, throw
from awen_core.exchange.hands.readiness import final_pools
from awen_core.exchange.record.sides import ExchangeSide
from awen_core.exchange.record.state import Party
from awen_core.exchange.resolving.comparison import compare
from awen_core.odds import exchange_odds
from awen_core.refusals import InvalidInput

_MOST_DICE = 8


def pools_of(game, exchange):
    table = game.table()
    return final_pools(ExchangeSide(table, current_exchange(table, exchange), Party.ACTOR))


def handfuls(pool):
    return (pool.dice, *(helper.dice for helper in pool.help))


def throws(pool):
    """Each different throw of a pool's handfuls, with the number of orders that it can fall in."""
    hands = (combinations_with_replacement(FACES, dice) for dice in handfuls(pool))
    for fall in product(*hands):
        orders = (factorial(len(h)) // prod(map(factorial, Counter(h).values())) for h in fall)
        yield [face for hand in fall for face in hand], prod(orders)


def roll(game, exchange, faces):
    """A copy of the game after that roll, and the exchange. None after a dead heat."""
    fork = game.fork(ScriptedDice(faces))
    try:
        return fork, fork.run(RollDice(exchange=exchange))
    except InvalidInput:  # The dice were thrown again, and the script had no more.
        return None


def every_roll(game, exchange):
    """The chance of each winner and number of successes, from rolling every face."""
    counts = Counter()
    for (ours, our_ways), (theirs, their_ways) in product(*map(throws, pools_of(game, exchange))):
        if rolled := roll(game, exchange, ours + theirs):
            result = rolled[1].result
            counts[result.winner, result.successes] += our_ways * their_ways
    return {outcome: Fraction(ways, counts.total()) for outcome, ways in counts.items()}


def every_margin(game, exchange):
    """The game after one roll of each margin, with the exchange and that margin's chance."""
    for faces, chance in _margins(*map(_bare, pools_of(game, exchange))):
        yield *roll(game, exchange, faces), chance


def _bare(pool):
    """A pool without its names, so that those with the same dice share their margins."""
    place = pool.place and pool.place.but(source="Place die", gear=None, preparation=None)
    help = [each.but(name="Helper", who=None, gear=None) for each in pool.help]
    return pool.but(calls=(), boons=(), boost=None, place=place, help=help)


@cache
def _margins(*pools):
    if sum(pool.dice for pool in pools) > _MOST_DICE and not any(pool.help for pool in pools):
        return _margins_by_formula(*pools)
    examples, counts = {}, Counter()
    for (ours, (script, ways)), (theirs, (more, times)) in product(*map(_shown, pools)):
        if margin := compare(ours, theirs):
            examples.setdefault(margin, script + more)
            counts[margin] += ways * times
    return [(examples[margin], Fraction(ways, counts.total())) for margin, ways in counts.items()]


def _margins_by_formula(*pools):
    """Hands too large to list take their chances from `exchange_odds`, which has its own tests."""

    def some_throws(pool):
        counts = range(pool.dice + 1)
        scripts = {(face,) * n + (1,) * (pool.dice - n) for face in range(2, 7) for n in counts}
        return [(throw(pool, ScriptedDice(each)).faces, each) for each in sorted(scripts)]

    pairs = product(*map(some_throws, pools))
    examples = {compare(ours, theirs): script + more for (ours, script), (theirs, more) in pairs}
    odds = exchange_odds(*map(as_side, pools))
    wins = {**odds.actor_wins, **{-n: chance for n, chance in odds.opposition_wins.items()}}
    return [(examples[margin], chance) for margin, chance in wins.items() if chance]


@cache
def _shown(pool):
    """Each set of faces that a pool can show, with one throw that shows it and their number."""
    shown = defaultdict(lambda: [None, 0])
    for script, ways in throws(pool):
        entry = shown[tuple(throw(pool, ScriptedDice(script)).faces)]
        entry[:] = script, entry[1] + ways
    return list(shown.items())
