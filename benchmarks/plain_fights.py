"""A fight played one trial at a time through the commands of play, as a script would do it.

This is the baseline for `simulation.py`. It shares nothing with the simulation but the spec,
whose fighters must all be characters of the game.
"""

from collections import Counter
from random import Random

from awen_core.catalog.costs import GearEffect, Span
from awen_core.characters.character import Character
from awen_core.dice import RandomDice
from awen_core.exchange.commands.assisting import Assist
from awen_core.exchange.commands.opening import TriggerSeries
from awen_core.exchange.commands.steps import Allocate, CallTraits, RollDice
from awen_core.exchange.one_step import RollExchange
from awen_core.exchange.record.state import Party, Stage
from awen_core.injuries.series import due_series
from awen_core.passing_time import EndTime

WOUNDING = {"outcome": "injure", "injury": {"name": "Wounded"}}


def plain_fights(game, spec, trials, seed):
    """Counts of each ending, of each (character, span) out, and of the decided fights' lengths."""
    dice, counts = RandomDice(Random(seed)), Counter()
    for _ in range(trials):
        counts.update(_Fight(game.fork(dice), spec).play())
    return counts


class _Fight:
    def __init__(self, game, spec):
        self.game, self.spec = game, spec
        self.fighters = {each.character: each for each in (*spec.party, *spec.foes)}

    def play(self):
        spec, ending = self.spec, ["undecided"]
        for round in range(1, spec.max_rounds + 1):
            self.turns(spec.party, spec.foes, spec.party_targets)
            self.turns(spec.foes, spec.party, spec.foes_target)
            self.series_turns()
            self.game.run(EndTime(span=Span.ROUND))
            party, foes = self.standing(spec.party), self.standing(spec.foes)
            if not (party and foes):
                ending = ["party_wins" if party else "foes_win" if foes else "all_fall", round]
                break
        outs = ((id, self.game.find(Character, id).out_of_play) for id in self.fighters)
        return ending + [(id, out.span) for id, out in outs if out]

    def sheet(self, fighter):
        return self.game.find(Character, fighter.character)

    def standing(self, side):
        return [fighter for fighter in side if not self.sheet(fighter).out_of_play]

    def turns(self, ours, theirs, targeting):
        ours, theirs = self.standing(ours), self.standing(theirs)
        attackers = [each for each in ours if each.assists not in [a.character for a in ours]]
        for turn, attacker in enumerate(attackers):
            foe = theirs[turn % len(theirs) if targeting == "spread" else 0]
            helpers = [each for each in ours if each.assists == attacker.character]
            for helper in helpers:
                hand = self.hand(helper, helper.calls, foe) | {"boost": None}
                self.game.run(Assist(character=helper.character, against=foe.character, **hand))
            self.attack(attacker, foe, helpers)

    def attack(self, attacker, foe, helpers):
        unaided = attacker.responds_with or attacker.calls  # Team Fighter needs a helper.
        hand = self.hand(attacker, attacker.calls if helpers else unaided, foe)
        hand["help"] += [{"ally": helper.character} for helper in helpers]
        response = self.hand(foe, foe.responds_with or foe.calls, attacker)
        response |= {"stakes": WOUNDING} if foe.strikes_back else {}
        sides = {"character": attacker.character, "target": foe.character}
        exchange = self.game.run(RollExchange(stakes=WOUNDING, response=response, **sides, **hand))
        if exchange.stage is Stage.ALLOCATING:
            winner = attacker if exchange.result.winner is Party.ACTOR else foe
            self.game.run(Allocate(exchange=exchange.id, placing=winner.placing))

    def hand(self, fighter, calls, foe):
        gear = [item for item in self.sheet(fighter).gear if item.name in fighter.gear]
        ids = {effect: [g.id for g in gear if g.effect is effect] for effect in GearEffect}
        wounds = [family for family in self.sheet(foe).injuries if family.name == "Wounded"]
        injuries = [f"Wounded {rating}" for family in wounds for rating in family.ratings]
        return {
            "calls": [*(calls or ()), *injuries],
            "any_order": True,
            "place": next(iter(ids[GearEffect.PLACE_DIE]), None),
            "boost": next(iter(ids[GearEffect.BOOST]), None),
            "help": [{"gear": id} for id in ids[GearEffect.ASSISTANT]],
        }

    def series_turns(self):
        for due in list(due_series(self.game.table())):
            turn = self.game.run(TriggerSeries.of(due)).id
            calls = self.fighters[due.character].holds_with or ()
            self.game.run(CallTraits(exchange=turn, side="opposition", calls=calls, any_order=True))
            self.game.run(RollDice(exchange=turn))
