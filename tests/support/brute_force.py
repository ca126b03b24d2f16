"""Best play in a duel, by trying every placement that the commands of play accept."""

from contextlib import suppress
from itertools import combinations

from awen_core.exchange.commands.steps import Allocate
from awen_core.refusals import AgainstTheRules
from tests.support import exact_play as play


class BruteForce:
    """A pair of chances is the party's of winning, and then the foes'."""

    def __init__(self, spec):
        self.spec, self.fighters, self._known = spec, [*spec.party, *spec.foes], {}

    def chances(self, game, step=0):
        """A round has three steps: each duellist's turn, and its end."""
        if step == 3 * self.spec.max_rounds:
            return 0, 0
        key = step, play.state_of(game)
        if key not in self._known:
            take = self._end_round if step % 3 == 2 else self._turn
            self._known[key] = tuple(map(sum, zip(*take(game.fork(None), step), strict=True)))
        return self._known[key]

    def placements(self, game, exchange, count, step):
        """The chances after each set of ratings that can be placed at this step."""
        victim = getattr(exchange, exchange.result.winner.other).who.id
        held = [
            f.ratings for f in play.sheet(game, victim).injuries if f.name == self.spec.injury.name
        ]
        free = [rating for rating in range(1, 11) if not (held and rating in held[0])]
        found = {}
        for ratings in combinations(free, min(count, len(free))):
            after = game.fork(None)
            with suppress(AgainstTheRules):
                after.run(Allocate(exchange=exchange.id, injuries=[{"rating": r} for r in ratings]))
                found[ratings] = after
        return {ratings: self.chances(after, step + 1) for ratings, after in found.items()}

    def _turn(self, game, step):
        number = step % 3
        attacker, target = self.fighters[number], self.fighters[1 - number]
        play.decide_to_flee(game, self.spec, [attacker], [target])
        if not play.standing(game, [target]):
            yield self.chances(game, step + 1)
            return
        harm = {"outcome": "injure", "injury": self.spec.injury}
        exchange = play.declare_roll(game, harm, attacker, target)
        for after, rolled, chance in play.rolls(game, exchange, attacker):
            winner = number if rolled.result.winner == "actor" else 1 - number
            yield [chance * each for each in self._placed(after, rolled, winner, step)]

    def _placed(self, game, rolled, winner, step):
        placing = self.fighters[winner].placing
        if rolled.stage == "allocating" and placing == "best":
            options = self.placements(game, rolled, rolled.result.successes, step).values()
            return max(options, key=lambda chances: (chances[winner], -chances[1 - winner]))
        if rolled.stage == "allocating":
            game.run(Allocate(exchange=rolled.id, placing=placing))
        return self.chances(game, step + 1)

    def _end_round(self, game, step):
        plays = play.Enumeration(game, self.fighters)
        play.end_round(plays, self.spec)
        yield plays.endings["party_wins"], plays.endings["foes_win"]
        for after, chance in plays.states:
            yield [chance * each for each in self.chances(after, step + 1)]
