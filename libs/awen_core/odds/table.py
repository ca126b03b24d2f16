"""The odds of one exchange, or of every pairing of two lists of sides."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations, product
from math import comb

from awen_core.dice import FACES, Faces
from awen_core.odds.chances import Odds
from awen_core.odds.side import Side
from awen_core.refusals import AgainstTheRules


def exchange_odds(actor: Side, opposition: Side) -> Odds:
    """The exact odds of an exchange. One that nothing could decide is refused (ruling 9)."""
    [[odds]] = odds_table([actor], [opposition])
    if odds is None:
        raise AgainstTheRules("Nothing in this exchange could break a tie. Give one side a die.")
    return odds


def odds_table(actors: Sequence[Side], oppositions: Sequence[Side]) -> list[list[Odds | None]]:
    """`table[i][j]` is `actors[i]` against `oppositions[j]`, or None where it can only tie."""
    cells = [[Odds(_wins(a, b), _wins(b, a)) for b in oppositions] for a in actors]
    return [[c if c.actor_rolls or c.opposition_rolls else None for c in row] for row in cells]


def _extras(side: Side) -> Counter[Faces]:
    legal = Counter({frozenset([tuple(sorted(side.given, reverse=True))]): 1})
    for dice in side.helpers:
        before, legal = legal, Counter()
        for (sets, ways), size in product(before.items(), range(min(dice, 6) + 1)):
            rolls = sum((-1) ** k * comb(size, k) * (size - k) ** dice for k in range(size + 1))
            for hand in combinations(FACES, size):
                more = {tuple(sorted({*s, f}, reverse=True)) for s in sets for f in hand}
                legal[sets | more] += ways * rolls
    best: Counter[Faces] = Counter()
    for sets, ways in legal.items():
        best[max(sets) + ((side.place,) if side.place else ())] += ways
    return +best


def _wins(side: Side, other: Side) -> tuple[int, ...]:
    won: Counter[int] = Counter()
    for (ours, x), (theirs, y) in product(_extras(side).items(), _extras(other).items()):
        states = Counter({(side.dice, other.dice, 0, 0): x * y})
        for face in reversed(FACES):
            before, states = states, Counter()
            for (n, m, lead, score), ways in before.items():
                for i, j in product(range(n + 1), range(m + 1)) if face > 1 else [(n, m)]:
                    a, b = i + ours.count(face), j + theirs.count(face)
                    rolls = ways * comb(n, i) * comb(m, j)
                    if score and b > lead:
                        won[score] += rolls * (face - 1) ** (n - i + m - j)
                    elif score or a >= b:
                        states[n - i, m - j, lead + a - b, score + a if score else a - b] += rolls
        for (_, _, _, score), ways in states.items():
            won[score] += ways if score else 0
    return tuple(won[n - side.boost] for n in range(max(+won) + side.boost + 1)) if +won else ()
