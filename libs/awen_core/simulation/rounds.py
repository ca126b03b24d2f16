"""The rounds of a fight: the party's turns, the foes' turns, and then every series that is due."""

from operator import attrgetter

import numpy as np

from awen_core.catalog.costs import Span
from awen_core.dice import Faces
from awen_core.exchange.hands.best_help import best_help
from awen_core.exchange.record.stakes import Stakes
from awen_core.exchange.record.state import Party
from awen_core.simulation.batches import Codes, Mask, Rows
from awen_core.simulation.duel import Duel, Turn
from awen_core.simulation.fight_plan import FightPlan, Targeting
from awen_core.simulation.hands import Stance
from awen_core.simulation.leaving import LEFT, bears_series, can_fall, is_beaten, would_flee
from awen_core.simulation.rule_queries import set_aside
from awen_core.simulation.trials import Trials, TrialSide

_HARM = attrgetter("hand.stakes.harm")

_STAYING, _FLEEING, _AWAY = range(3)


class Rounds:
    """A `duel` that has been solved makes the placements.

    If anyone might flee, the state also has each member's `flight` in this round.
    """

    def __init__(self, fight: FightPlan, trials: Trials, duel: Duel | None = None):
        order, coded = fight.order, trials.interner.coded
        self._fight, self._order, self._harm, self._trials = fight, order, fight.harm, trials
        self._party, self._foes = fight.sides
        self._responding = coded(each.responding for each in order)
        self._placing = coded(each.placing for each in order)
        self._yields = coded(each.yields for each in order)
        self._was_bound = coded(each.was_bound for each in order)
        self._flees = np.array([bool(each.fleeing) for each in order])
        self._flees_at = coded(each.flees_at for each in order)
        self._duel, self._round = duel, 0
        trials.party = self._party
        trials.leavers += [n for n, each in enumerate(order) if each.yields or each.fleeing]
        if self._flees.any():
            trials["flight"] = np.full_like(trials["out"], _STAYING)

    def play(self) -> None:
        fight, trials = self._fight, self._trials
        for round in range(1, fight.max_rounds + 1):
            self._round = round
            self._turns(self._party, self._foes, fight.targeting[0])
            self._turns(self._foes, self._party, fight.targeting[1])
            trials.series_turns()
            self._leave()
            trials.end(Span.ROUND)
            trials.finish(trials.have_fallen(), "nobody", round)
            trials.finish(trials.have_fallen(self._foes), "party", round)
            trials.finish(trials.have_fallen(self._party), "foes", round)
            at_risk = trials.where(can_fall, trials["injuries"], self._harm, trials.rules)
            trials.finish((trials.in_play & at_risk).sum(axis=1) == 0, "stalemate", round)
            if trials.is_gone:
                break
        trials.finish_all("capped", fight.max_rounds)

    def _flight(self, stage: int) -> Mask:
        """For each row and member: whether their flight is at this stage."""
        flight = self._trials.columns.get("flight", np.int32(_STAYING))
        return np.broadcast_to(flight == stage, self._trials["out"].shape)

    def _turns(self, ours: slice, theirs: slice, targeting: Targeting) -> None:
        """None of the other side leaves during these turns, so targets hold."""
        trials, members = self._trials, range(len(self._order))
        standing = (trials.in_play & ~self._flight(_AWAY))[:, theirs]
        self._decide_to_flee(ours, theirs, standing)
        ranked = np.argsort(~standing, axis=1, kind="stable") + members[theirs].start
        enemies = standing.sum(axis=1, keepdims=True)
        attacks = self._attacking(ours) & (enemies > 0)
        turn = (attacks.cumsum(axis=1) - 1) * (targeting is Targeting.SPREAD)
        targets = np.take_along_axis(ranked, turn % np.maximum(enemies, 1), axis=1)
        trials["targets"] = np.where(attacks, targets + 1, 0).astype(np.int32)
        for place, attacker in enumerate(members[ours]):
            if not self._has_acted(attacker):
                self._flee(attacker, place)
                self._attack(attacker, place)
            trials["targets"][:, place] = 0
            trials.merge_if_useful()
        del trials.columns["targets"]

    def _has_acted(self, member: int) -> bool:
        return self._round == 1 and member in self._fight.acted

    def _decide_to_flee(self, ours: slice, theirs: slice, standing: Mask) -> None:
        trials = self._trials
        if self._flees[ours].any():
            state = trials["injuries"], self._harm, trials.rules
            series = trials.where(bears_series, *state)[:, theirs] & standing
            hurt = trials.where(would_flee, *state, self._flees_at) & trials.in_play & self._flees
            flees = hurt[:, ours] & ~series.any(axis=1, keepdims=True)
            trials["flight"][:, ours][flees] = _FLEEING

    def _attacking(self, side: slice) -> Mask:
        """Who rolls against an enemy, whether to strike them or to get away."""
        attacks = self._trials.in_play
        staying = attacks & self._flight(_STAYING)
        for number, combatant in enumerate(self._order):
            if combatant.assists is not None:
                attacks[:, number] &= ~(staying[:, combatant.assists] & staying[:, number])
        return attacks[:, side]

    def _flee(self, member: int, place: int) -> None:
        """Flight takes the turn, and the enemy responds to it as they would to an attack."""
        trials = self._trials
        if stance := self._order[member].fleeing:
            rows, foe = self._aimed(place)
            fleeing = self._flight(_FLEEING)[rows, member]
            rows, foe = rows[fleeing], foe[fleeing]
            trials["targets"][rows, place] = 0
            away = self._roll(rows, member, stance, foe)
            trials["flight"][away, member] = _AWAY

    def _attack(self, attacker: int, place: int) -> None:
        given = self._help(attacker, place)
        rows, foe = self._aimed(place)
        stance = self._order[attacker].attacking
        self._roll(rows, attacker, stance, foe, None if given is None else given[rows])

    def _roll(
        self, rows: Rows, actor: int, stance: Stance, foe: Rows, given: Codes | None = None
    ) -> Rows:
        """An exchange, and the injuries that come of it. Gives the rows in which the actor won."""
        if not len(rows):
            return rows
        trials, responding = self._trials, self._responding[foe]
        sides = TrialSide(actor, stance), TrialSide(foe, responding)
        rows, origin, score = trials.exchange(rows, *sides, given)
        foe, won = foe[origin], trials.won(score)
        hurt = np.where(won, bool(_HARM(stance)), trials.where(_HARM, responding)[origin])
        if self._duel:
            for number, wins in ((actor, hurt & won), (1 - actor, hurt & ~won)):
                self._duel.place(trials, Turn(self._round, actor), number, rows[wins], score[wins])
        else:
            winner, loser = np.where(won, actor, foe)[hurt], np.where(won, foe, actor)[hurt]
            trials.injure(rows[hurt], loser, self._harm, self._placing[winner], score[hurt])
        return rows[won]

    def _aimed(self, place: int) -> tuple[Rows, Rows]:
        """The rows in which someone attacks, and their target in each."""
        targets = self._trials["targets"][:, place]
        rows = np.flatnonzero(targets)
        return rows, targets[rows].astype(np.intp) - 1

    def _help(self, attacker: int, place: int) -> Codes | None:
        """Those who assist take their turns just before the attack. Gives the faces given."""
        trials = self._trials
        helpers = [number for number, each in enumerate(self._order) if each.assists == attacker]
        helpers = [helper for helper in helpers if not self._has_acted(helper)]
        for helper in helpers:
            trials[f"aside {helper}"] = trials.all(())
            rows, foe = self._aimed(place)
            standing = (trials.in_play & self._flight(_STAYING))[rows, helper]
            rows, foe = rows[standing], foe[standing]
            harried = TrialSide(foe, trials.each(_unaware, self._responding[foe]))
            assisting = TrialSide(helper, self._order[helper].assisting)
            hands = trials.ready(rows, assisting, harried, Party.ACTOR)
            trials.wear(rows, helper, hands, False)
            rows, _, faces = trials.draw(rows, set_aside, trials.sides(hands), len(helpers))
            trials[f"aside {helper}"][rows] = faces
        aside = [trials.columns.pop(f"aside {helper}") for helper in helpers]
        return trials.each(_given, *aside) if aside else None

    def _leave(self) -> None:
        """Those whom the fight has bound leave it, and so do those who yield or have got away."""
        trials, policies = self._trials, (self._yields, self._was_bound)
        beaten = trials.where(is_beaten, trials["injuries"], self._harm, *policies)
        trials["out"][trials.in_play & (beaten | self._flight(_AWAY))] = trials.interner.code(LEFT)
        if self._flees.any():
            trials["flight"][:] = _STAYING


def _unaware(responding: Stance) -> Stance:
    """A foe who is harried makes no response."""
    return responding.but(stakes=Stakes(), manner=None, calls=())


def _given(*hands: Faces) -> Faces:
    return tuple(sorted(filter(None, best_help(hands))))
