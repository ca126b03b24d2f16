"""A fight: one against one, or a party against several."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import prod
from typing import Self

from pydantic import Field, model_validator

from awen_core.catalog.entries import Sphere
from awen_core.characters.character import check_in_play
from awen_core.characters.injury_families import InjuryRating, InjurySpec, at_stake, family_for
from awen_core.exchange.hands.declaring import character_hand
from awen_core.exchange.hands.preparing import CallNames
from awen_core.exchange.record.stakes import Outcome, Stakes
from awen_core.exchange.record.state import Manner
from awen_core.names import pick
from awen_core.refusals import InvalidInput, TooLarge
from awen_core.simulation.best_play import WAYS, PreparedFight, best_of, play_rounds
from awen_core.simulation.contenders import WOUNDED, Contender
from awen_core.simulation.estimates import Distribution, Estimate, Risk, Tally
from awen_core.simulation.fight_plan import Combatant, FightPlan, Targeting
from awen_core.simulation.hands import ANYONE, Stance
from awen_core.simulation.placings import FightPlacing
from awen_core.simulation.policies import BestPlay, Policies
from awen_core.simulation.roster import Member, Roster
from awen_core.simulation.snapshot import Snapshot
from awen_core.simulation.specs import Findings, SimulationSpec
from awen_core.values import Name

MAX_A_SIDE = 50
MAX_ROUNDS = 200
MAX_ASSISTING = 3


class Fighter(Contender):
    """Someone in a fight. Give one of `character`, `dice` and `ratings`."""

    count: int = Field(1, ge=1, le=MAX_A_SIDE)
    """How many there are, all alike."""
    placing: FightPlacing = FightPlacing.LOW
    """How they place the injuries that they win."""
    manner: Manner | None = None
    """How they attack. By default, in whatever way suits their calls."""
    strikes_back: bool = True
    """Whether a response that wins injures the attacker. Otherwise it is a dodge."""
    responds_with: CallNames | None = None
    """What they call when attacked. By default, those of `calls` that can be."""
    yields: bool = False
    """Whether they give up the fight once they have held off its injuries for the scene."""
    assists: Name | None = None
    """The id or name of an ally whom they spend their turns assisting, while that ally stands."""
    flees: bool | None = None
    """Whether they try to get away while they bear a series of the fight's injuries and no enemy
    does. By default a player's character does, and nobody else."""
    flees_at: InjuryRating | None = None
    """A number of the fight's injuries at which they flee even with no series. Giving it makes
    `flees` true."""

    @model_validator(mode="after")
    def _flees_if_told_when(self) -> Self:
        if self.flees_at and self.flees is False:
            raise ValueError("flees_at is for a fighter who flees, and flees is false")
        return self


class FightFindings(Findings):
    """How a fight is likely to go."""

    asides = frozenset({"stalemate", "anyone_lost"})

    at_stake: Name | None = None
    """The family of injuries that was at stake. None in older results."""
    party_wins: Estimate
    """The chance that every foe is put out, is bound or leaves while some of the party stand."""
    foes_win: Estimate
    """The chance that the whole party is put out, is bound or leaves while some foes stand."""
    all_fall: Estimate
    """The chance that the last of both sides go out in the same round."""
    undecided: Estimate
    """The chance that both sides still stand, in a stalemate or when the rounds run out."""
    stalemate: Estimate = Field(title="Undecided because nobody can be beaten")
    """The part of `undecided` in which the injuries at stake can beat nobody who stands."""
    anyone_lost: Estimate | None = Field(None, title="Any of the party is lost for ever")
    """The chance that at least one of the party is out for ever. None in older results."""
    rounds: Distribution | None
    """How many rounds the decided fights take. None if none is decided."""
    party: tuple[Risk, ...]
    """The risk to each of the party."""
    foes: tuple[Risk, ...]
    """The risk to each foe."""
    best_play: BestPlay | None = None
    """How the placements were found, if anyone places best."""


class FightSpec(SimulationSpec[FightFindings]):
    """A fight to the finish, with injuries at stake in every exchange."""

    party: tuple[Fighter, ...] = Field(min_length=1, max_length=MAX_A_SIDE)
    """The side that acts first, in the order of their turns."""
    foes: tuple[Fighter, ...] = Field(min_length=1, max_length=MAX_A_SIDE)
    """The other side."""
    injury: InjurySpec | None = None
    """The family of injuries that both sides deal. By default, Wounded."""
    party_targets: Targeting = Targeting.SPREAD
    """Whom the party attack."""
    foes_target: Targeting = Targeting.SPREAD
    """Whom the foes attack."""
    max_rounds: int = Field(30, ge=1, le=MAX_ROUNDS)
    """A fight that outlasts this is undecided."""

    def contenders(self) -> Iterator[Fighter]:
        return (fighter for fighter in (*self.party, *self.foes) for _ in range(fighter.count))

    def length(self) -> int:
        return self.max_rounds

    @property
    def party_size(self) -> int:
        return sum(fighter.count for fighter in self.party)

    def plays(self) -> int:
        choosing = ({each.placing for each in side} for side in (self.party, self.foes))
        return prod(len(WAYS) for placings in choosing if FightPlacing.BEST in placings)

    def chosen(self, tally: Tally) -> Tally:
        return best_of([tally, *tally.alternatives])

    def prepare(self, snapshot: Snapshot, *, under_way: bool = False) -> PreparedFight:
        """In a fight that is `under_way`, a call that no longer suits is dropped, not refused."""
        held = [family for character in snapshot.characters for family in character.injuries]
        harm = at_stake(self.injury or WOUNDED, held)
        roster = Roster(snapshot, harm)
        # A manner of attack is physical, whatever it inflicts (ruling 45).
        sphere = Sphere.PHYSICAL if any(each.manner for each in self.contenders()) else harm.type
        sides = ((self.party, self.foes, "Fighter"), (self.foes, self.party, "Foe"))
        order = [each for side in sides for each in _side(roster, *side, harm, sphere, under_way)]
        targeting = self.party_targets, self.foes_target
        plan = FightPlan(order, self.party_size, harm, targeting, self.max_rounds)
        policies = tuple(
            Policies.of(fighter, name=member.sheet.name, flees=bool(combatant.fleeing))
            for fighter, member, combatant in zip(
                self.contenders(), roster.members, order, strict=True
            )
        )
        return PreparedFight(
            roster, partial(play_rounds, plan.best_as(), None), policies, plan=plan
        )

    def findings(self, heading: Findings, tally: Tally) -> FightFindings:
        risks = [tally.risk(member) for member in range(len(tally.members))]
        return FightFindings.of(
            heading,
            at_stake=at_stake(self.injury or WOUNDED, ()).name,
            party_wins=tally.chance("party"),
            foes_win=tally.chance("foes"),
            all_fall=tally.chance("nobody"),
            undecided=tally.chance("stalemate", "capped"),
            stalemate=tally.chance("stalemate"),
            anyone_lost=tally.chance_of("lost", "True"),
            rounds=tally.distribution("party", "foes", "nobody"),
            party=risks[: self.party_size],
            foes=risks[self.party_size :],
            best_play=tally.best_play,
        )


def _side(
    roster: Roster,
    fighters: tuple[Fighter, ...],
    enemies: tuple[Fighter, ...],
    role: str,
    harm: InjurySpec,
    sphere: Sphere | None,
    under_way: bool,
) -> Iterator[Combatant]:
    if sum(fighter.count for fighter in fighters) > MAX_A_SIDE:
        raise TooLarge(f"A side has at most {MAX_A_SIDE} fighters.")
    first, stakes = len(roster.members), Stakes(outcome=Outcome.INJURE, injury=harm)
    joined: list[tuple[Fighter, Member]] = []
    for number, fighter in enumerate(fighters, start=1):
        member = roster.join(fighter, f"{role} {number}", stakes, sphere, side=role)
        check_in_play(member.sheet)
        joined.append((fighter, member))
        if fighter.count > 1:
            roster.members[-1:] = (_copy(member, n + 1) for n in range(fighter.count))
    allies = dict(enumerate(roster.members[first:], start=first))
    assisted = [_assisted(fighter, allies) for fighter, _ in joined]
    pairs = list(zip(joined, assisted, strict=True))
    helpers = Counter(ally for (f, _), ally in pairs if ally is not None for _ in range(f.count))
    helped = {allies[ally].contender for ally in helpers}
    if max(helpers.values(), default=0) > MAX_ASSISTING:
        raise TooLarge(f"At most {MAX_ASSISTING} fighters can assist one ally.")
    all_distant = all(each.manner in (Manner.BOW, Manner.RANGED) for each in enemies)
    enemy = character_hand(ANYONE).but(stakes=stakes, manner=Manner.RANGED if all_distant else None)
    for (fighter, member), ally in pairs:
        combatant = _combatant(roster, fighter, member, ally, harm)
        main = combatant.attacking if ally is None else combatant.assisting
        foe = Stance(enemy if ally is None else character_hand(ANYONE))
        if not under_way:
            roster.check_first_roll(member, main, foe, helped=fighter in helped)
        yield from [combatant] * fighter.count


def _copy(member: Member, number: int) -> Member:
    return replace(member, sheet=member.sheet.but(name=f"{member.sheet.name[:190]} #{number}"))


def _assisted(fighter: Fighter, allies: dict[int, Member]) -> int | None:
    if fighter.assists is None:
        return None
    names = {ally.sheet.name: number for number, ally in reversed(allies.items())}
    by_id = (number for number, ally in allies.items() if ally.sheet.id == fighter.assists)
    number = next(by_id, None)
    number = pick(fighter.assists, names, "on this side") if number is None else number
    ally = allies[number]
    if isinstance(ally.contender, Fighter) and ally.contender.assists:
        raise InvalidInput(f"{ally.sheet.name} is assisting too. Assist someone who attacks.")
    return number


def _combatant(
    roster: Roster, fighter: Fighter, member: Member, ally: int | None, harm: InjurySpec
) -> Combatant:
    attacking = member.acting.but(manner=fighter.manner)
    responding = attacking if fighter.strikes_back else member.acting.but(stakes=Stakes())
    if fighter.responds_with is not None:
        calls = roster.stance(member.sheet, fighter.responds_with, Stakes()).hand.calls
        responding = responding.but(calls=calls)
    assisting = replace(attacking.but(stakes=Stakes()), assisting=True)
    flees = (fighter.flees_at or member.sheet.player) if fighter.flees is None else fighter.flees
    return Combatant(
        attacking,
        responding,
        assisting,
        fighter.placing,
        fighter.yields,
        ally,
        fleeing=responding.but(stakes=Stakes(), manner=None) if flees else None,
        flees_at=fighter.flees_at,
        was_bound=family_for(harm, member.sheet.injuries).holds,
    )
