"""The rounds of a fight: the party's turns, the foes' turns, and then every series that is due."""

from operator import attrgetter

import numpy as np

from awen_core.catalog.costs import Span
from awen_core.characters.injury_families import InjuryFamily, InjurySpec, family_for
from awen_core.characters.timers import Timer, ends
from awen_core.dice import Faces
from awen_core.exchange.hands.best_help import best_help
from awen_core.exchange.record.stakes import Stakes
from awen_core.exchange.record.state import Party
from awen_core.injuries.series import is_series
from awen_core.simulation.batches import Codes, Mask, Rows
from awen_core.simulation.fight_plan import FightPlan, Targeting
from awen_core.simulation.hands import Injuries, Stance
from awen_core.simulation.rule_queries import RuleQueries, set_aside
from awen_core.simulation.trials import Trials, TrialSide

_HARM = attrgetter("hand.stakes.harm")


class Rounds:
    def __init__(self, fight: FightPlan, trials: Trials):
        order = fight.order
        self._fight, self._order, self._harm, self._trials = fight, order, fight.harm, trials
        self._party, self._foes = slice(fight.party_size), slice(fight.party_size, len(order))
        self._responding = trials.interner.coded(each.responding for each in order)
        self._placing = trials.interner.coded(each.placing for each in order)

    def play(self) -> None:
        fight, trials = self._fight, self._trials
        for round in range(1, fight.max_rounds + 1):
            self._turns(self._party, self._foes, fight.targeting[0])
            self._turns(self._foes, self._party, fight.targeting[1])
            trials.series_turns()
            self._give_up()
            trials.end(Span.ROUND)
            trials.finish(trials.have_fallen(), "nobody", round)
            trials.finish(trials.have_fallen(self._foes), "party", round)
            trials.finish(trials.have_fallen(self._party), "foes", round)
            at_risk = trials.where(_can_fall, trials["injuries"], self._harm, trials.rules)
            trials.finish((trials.in_play & at_risk).sum(axis=1) == 0, "stalemate", round)
            if trials.is_gone:
                break
        trials.finish_all("capped", fight.max_rounds)

    def _turns(self, ours: slice, theirs: slice, targeting: Targeting) -> None:
        """Nobody leaves the fight before the end of the round, so targets hold."""
        trials, members = self._trials, range(len(self._order))
        standing = trials.in_play[:, theirs]
        ranked = np.argsort(~standing, axis=1, kind="stable") + members[theirs].start
        attacks = self._attacking(ours)
        turn = (attacks.cumsum(axis=1) - 1) * (targeting is Targeting.SPREAD)
        targets = np.take_along_axis(ranked, turn % standing.sum(axis=1, keepdims=True), axis=1)
        trials["targets"] = np.where(attacks, targets + 1, 0).astype(np.int32)
        for place, attacker in enumerate(members[ours]):
            self._attack(attacker, place)
            trials["targets"][:, place] = 0
            trials.merge_if_useful()
        del trials.columns["targets"]

    def _attacking(self, side: slice) -> Mask:
        in_play = self._trials.in_play
        attacks = in_play.copy()
        for number, combatant in enumerate(self._order):
            if combatant.assists is not None:
                attacks[:, number] &= ~in_play[:, combatant.assists]
        return attacks[:, side]

    def _attack(self, attacker: int, place: int) -> None:
        trials, combatant = self._trials, self._order[attacker]
        given = self._help(attacker, place)
        rows, foe = self._aimed(place)
        if not len(rows):
            return
        responding = self._responding[foe]
        rows, origin, score = trials.exchange(
            rows,
            TrialSide(attacker, combatant.attacking),
            TrialSide(foe, responding),
            None if given is None else given[rows],
        )
        foe, won = foe[origin], trials.won(score)
        hurt = won | trials.where(_HARM, responding)[origin]
        winner, loser = np.where(won, attacker, foe)[hurt], np.where(won, foe, attacker)[hurt]
        trials.injure(rows[hurt], loser, self._harm, self._placing[winner], score[hurt])

    def _aimed(self, place: int) -> tuple[Rows, Rows]:
        """The rows in which someone attacks, and their target in each."""
        targets = self._trials["targets"][:, place]
        rows = np.flatnonzero(targets)
        return rows, targets[rows].astype(np.intp) - 1

    def _help(self, attacker: int, place: int) -> Codes | None:
        """Those who assist take their turns just before the attack. Gives the faces given."""
        trials = self._trials
        helpers = [number for number, each in enumerate(self._order) if each.assists == attacker]
        for helper in helpers:
            trials[f"aside {helper}"] = trials.all(())
            rows, foe = self._aimed(place)
            standing = trials.in_play[rows, helper]
            rows, foe = rows[standing], foe[standing]
            harried = TrialSide(foe, trials.each(_unaware, self._responding[foe]))
            assisting = TrialSide(helper, self._order[helper].assisting)
            hands = trials.ready(rows, assisting, harried, Party.ACTOR)
            trials.wear(rows, helper, hands, False)
            rows, _, faces = trials.draw(rows, set_aside, trials.sides(hands), len(helpers))
            trials[f"aside {helper}"][rows] = faces
        aside = [trials.columns.pop(f"aside {helper}") for helper in helpers]
        return trials.each(_given, *aside) if aside else None

    def _give_up(self) -> None:
        """Those whom the fight has bound leave it, and so do those who yield."""
        trials, harm = self._trials, self._harm
        willing = np.array([each.yields for each in self._order])
        free = np.array([not _is_bound(each.sheet.injuries, harm) for each in trials.members])
        beaten = willing & trials.where(_has_outlasted, trials["injuries"], harm)
        beaten |= free & trials.where(_is_bound, trials["injuries"], harm)
        trials["out"][trials.in_play & beaten] = trials.interner.code(Timer.lasting(Span.CONFLICT))


def _has_outlasted(injuries: Injuries, harm: InjurySpec) -> bool:
    return _held_for_the_scene(family_for(harm, injuries))


def _is_bound(injuries: Injuries, harm: InjurySpec) -> bool:
    return family_for(harm, injuries).holds


def _can_fall(injuries: Injuries, harm: InjurySpec, rules: RuleQueries) -> bool:
    """Whether the fight's blows, or a series that is already there, could yet beat someone."""
    at_stake = family_for(harm, injuries)
    if at_stake.takes_turns or (at_stake.binds and not at_stake.holds):
        return True
    series = (family for family in injuries if is_series(family.ratings, rules.hostile(family)))
    return any(family.takes_turns and not _held_for_the_scene(family) for family in series)


def _held_for_the_scene(family: InjuryFamily) -> bool:
    return family.held_off is not None and ends(family.held_off.span, Span.SCENE)


def _unaware(responding: Stance) -> Stance:
    """A foe who is harried makes no response."""
    return responding.but(stakes=Stakes(), manner=None, calls=())


def _given(*hands: Faces) -> Faces:
    return tuple(sorted(filter(None, best_help(hands))))
