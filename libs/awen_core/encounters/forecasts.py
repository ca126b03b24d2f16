"""What a forecast of the scene is asked, what it supposes, and what it finds."""

from collections.abc import Iterator
from enum import auto

from pydantic import Field

from awen_core.characters.character import Threat
from awen_core.characters.injury_families import InjurySpec
from awen_core.encounters.simulated_fight import SimulatedFight
from awen_core.exchange.record.state import Manner
from awen_core.names import counted, listed, percent
from awen_core.simulation.estimates import Entrant, Estimate, Risk
from awen_core.simulation.fight import MAX_A_SIDE, MAX_ROUNDS, Fighter, FightFindings
from awen_core.simulation.fight_plan import Targeting
from awen_core.simulation.specs import Sampling
from awen_core.values import Name, Value, Word

_WORTH_NAMING = 0.01
_MOST_NAMED = 3
_CLEAR_LEAD = 0.1


class ForecastSpec(Sampling):
    """The scene as a fight. Whatever is left out is worked out from the scene and its rolls."""

    party: tuple[Fighter, ...] | None = Field(None, min_length=1, max_length=MAX_A_SIDE)
    """By default, the players' characters who are present, and those who fight for them. A
    character with no `calls` gets the usual default."""
    foes: tuple[Fighter, ...] | None = Field(None, min_length=1, max_length=MAX_A_SIDE)
    """By default, everyone else who is present."""
    injury: InjurySpec | None = None
    """By default, the family that was last at stake between these fighters, or else Wounded."""
    unknown_threat: Threat = 3
    """The dice to suppose for an opponent whose threat is hidden from the viewer."""
    party_targets: Targeting = Targeting.SPREAD
    """Whom the party attack."""
    foes_target: Targeting = Targeting.SPREAD
    """Whom the foes attack."""
    max_rounds: int = Field(30, ge=1, le=MAX_ROUNDS)
    """A fight that outlasts this is undecided."""


class Basis(Word):
    """Where a fighter's hand comes from: the request, tactics, a last blow, a threat or a guess."""

    GIVEN = auto()
    TACTICS = auto()
    LAST_BLOW = auto()
    THREAT = auto()
    GUESSED = auto()


class ForecastFighter(Entrant):
    """How a forecast has someone fight."""

    basis: Basis
    """Where that comes from."""
    count: int
    """How many there are, all alike."""
    dice: int | None
    """Their threat or, if that is hidden, `unknown_threat`. None if they roll traits."""
    calls: tuple[Name, ...]
    """What they call."""
    holds_with: tuple[Name, ...] | None
    """What they call against a series, if it is not those of `calls` that can be."""
    gear: tuple[Name, ...]
    """The gear that they use."""
    manner: Manner | None
    """How they attack."""

    @property
    def label(self) -> str:
        return self.name if self.count == 1 else f"{self.count} x {self.name}"

    @property
    def words(self) -> str:
        does = [f"rolls {counted(self.dice, 'die', 'dice')}"] if self.dice is not None else []
        does += [f"calls {listed(self.calls) or 'nothing'}"] if self.calls or not does else []
        does += [f"uses {listed(self.gear)}"] if self.gear else []
        does += [f"holds off a series with {listed(self.holds_with)}"] if self.holds_with else []
        why = {Basis.LAST_BLOW: ", as in their last blow", Basis.GUESSED: ", at a guess"}
        why[Basis.TACTICS] = ", by their tactics"
        return f"{self.name} {', and '.join(does)}{why.get(self.basis, '')}."


class Supposed(Value):
    """What a forecast takes the fight to be."""

    party: tuple[ForecastFighter, ...]
    """The side that acts first."""
    foes: tuple[ForecastFighter, ...]
    """The other side."""
    injury: InjurySpec
    """The family of injuries at stake."""
    left_out: tuple[Name, ...]
    """Those in the scene who take no part, such as anyone who is out of play."""

    def sentences(self) -> Iterator[str]:
        party, foes = (listed(each.label for each in side) for side in (self.party, self.foes))
        yield f"The fight is {party} against {foes}, with {self.injury.name} at stake."
        yield "A new round starts, with the party first and everyone's injuries as they are."
        yield from (fighter.words for fighter in (*self.party, *self.foes))
        if self.left_out:
            yield f"No part is taken by {listed(self.left_out)}."


class Favourite(Word):
    """The side that is more likely to win, by 10 fights in 100 or more."""

    PARTY = auto()
    FOES = auto()
    NEITHER = auto()


class ForecastFindings(Supposed):
    """How the scene is likely to go if it is fought out."""

    kind: str
    """The kind of job."""
    rules_version: str
    """The version of the rules that it followed."""
    verdict: str
    """Who is likely to win and who is at risk, in words."""
    favourite: Favourite
    """Who is likely to win."""
    party_wins: Estimate
    """The chance that the party wins."""
    foes_win: Estimate
    """The chance that the foes win."""
    at_risk: tuple[Risk, ...]
    """Those of the party with a chance of 1% or more of being put out of play. Those most likely
    to be lost for ever come first."""
    assumptions: tuple[str, ...]
    """The sides, the hands and the injury that it supposed, in words."""
    fight: SimulatedFight
    """The whole simulation, with the risk to every fighter."""


def forecast_of(supposed: Supposed, fight: FightFindings, kind: str) -> ForecastFindings:
    lead = fight.party_wins.value - fight.foes_win.value
    ahead = Favourite.PARTY if lead > 0 else Favourite.FOES
    favourite = ahead if abs(lead) >= _CLEAR_LEAD else Favourite.NEITHER
    at_risk = [risk for risk in fight.party if risk.out.value >= _WORTH_NAMING]
    at_risk.sort(key=lambda risk: (risk.ever.value, risk.out.value), reverse=True)
    return ForecastFindings.of(
        supposed,
        kind=kind,
        rules_version=fight.rules_version,
        verdict=" ".join(_verdict(fight, favourite, at_risk)),
        favourite=favourite,
        party_wins=fight.party_wins,
        foes_win=fight.foes_win,
        at_risk=at_risk,
        assumptions=tuple(supposed.sentences()),
        fight=SimulatedFight.of(fight),
    )


def _verdict(fight: FightFindings, favourite: Favourite, at_risk: list[Risk]) -> Iterator[str]:
    ours, theirs = percent(fight.party_wins.value), percent(fight.foes_win.value)
    yield {
        Favourite.PARTY: f"The party is likely to win: {ours}, against {theirs} for the foes.",
        Favourite.FOES: f"The foes are likely to win: {theirs}, against {ours} for the party.",
        Favourite.NEITHER: f"Neither side is ahead: {ours} for the party, {theirs} for the foes.",
    }[favourite]
    if fight.stalemate.value == 1:
        yield f"{fight.at_stake} can beat none of them."
    named = [
        f"{risk.name} ({percent(risk.out.value)} out of play, {percent(risk.ever.value)} for ever)"
        for risk in at_risk[:_MOST_NAMED]
    ]
    yield f"Most at risk: {listed(named)}." if named else "None of the party is at much risk."
