"""A duel at the game of runes: one roll a round, until someone has the target (ruling 28)."""

from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING, Self

from pydantic import Field, model_validator

from awen_core.catalog.costs import Span
from awen_core.catalog.entries import Sphere
from awen_core.characters.character import check_in_play
from awen_core.characters.injury_families import InjurySpec, at_stake, family_for
from awen_core.exchange.record.stakes import Outcome, Stakes
from awen_core.injuries.placing import Placing
from awen_core.projects.rune_duels import RuneDuel
from awen_core.refusals import AgainstTheRules, InvalidInput
from awen_core.simulation.contenders import Contender
from awen_core.simulation.estimates import Distribution, Estimate, Risk, Tally
from awen_core.simulation.hands import Injuries
from awen_core.simulation.policies import Policies
from awen_core.simulation.roster import Roster
from awen_core.simulation.rule_queries import Score
from awen_core.simulation.snapshot import Snapshot, add
from awen_core.simulation.specs import Findings, PreparedSimulation, SimulationSpec
from awen_core.values import Id, Identifier

if TYPE_CHECKING:
    from awen_core.simulation.trials import Trials

MAX_TARGET = 100
MAX_ROLLS = 500

_DESPERATE = InjurySpec(name="Desperate")
_WINNER = attrgetter("winner")
_ONE_INJURY = Score(won=True, successes=1, spread=False)


class RunePlayer(Contender):
    """Someone at the game of runes. Give one of `character`, `dice` and `ratings`."""

    goads: Placing | None = None
    """If given, one success of each win becomes an injury, and this is how it is placed."""


class RuneDuelFindings(Findings):
    """How a rune duel is likely to go."""

    challenger_wins: Estimate
    """The chance that the challenger reaches the target first, or that the rival is put out."""
    rival_wins: Estimate
    """The chance that the rival reaches it first, or that the challenger is put out."""
    undecided: Estimate
    """The chance that the rolls run out, or that both are put out together."""
    rolls: Distribution | None
    """How many rolls the decided duels take."""
    challenger: Risk
    """The risk to the challenger."""
    rival: Risk
    """The risk to the rival."""


class RuneDuelSpec(SimulationSpec[RuneDuelFindings]):
    """A rune duel: a new one to a `target`, or a `duel` in the campaign."""

    challenger: RunePlayer
    """One player."""
    rival: RunePlayer
    """The other one."""
    target: int | None = Field(None, ge=1, le=MAX_TARGET)
    """For a new duel: the successes that win it."""
    duel: Id | None = None
    """A duel between these two in the campaign, taken up where it stands."""
    injury: InjurySpec | None = None
    """The family that goading inflicts. By default, Desperate."""
    max_rolls: int = Field(200, ge=1, le=MAX_ROLLS)
    """A duel that outlasts this is undecided."""

    @model_validator(mode="after")
    def _is_one_duel(self) -> Self:
        if (self.target is None) == (self.duel is None):
            raise ValueError("give exactly one of target and duel")
        return self

    def contenders(self) -> list[Contender]:
        return [self.challenger, self.rival]

    def under_way(self) -> tuple[None, Id | None]:
        return None, self.duel

    def length(self) -> int:
        return self.max_rolls

    def prepare(self, snapshot: Snapshot) -> PreparedSimulation:
        harm = at_stake(self.injury or _DESPERATE, (), Sphere.MENTAL)
        if harm.type is Sphere.PHYSICAL:
            raise AgainstTheRules(f"{harm.name} is physical, which no move of runes can deal.")
        roster = Roster(snapshot, harm)
        stakes = Stakes(outcome=Outcome.DUEL, duel=self.duel or Identifier("a new duel"))
        players = (
            roster.join(self.challenger, "Challenger", stakes),
            roster.join(self.rival, "Rival", stakes),
        )
        duel = self._duel(roster, stakes, snapshot.duel)
        add(roster.game, duel)
        for player, other in (players, players[::-1]):
            check_in_play(player.sheet)
            roster.check_first_roll(player, player.acting, other.acting)
        policies = tuple(
            Policies.of(p.contender, name=p.sheet.name, gives_up=False) for p in players
        )
        return PreparedSimulation(roster, partial(self._play, duel, harm), policies)

    def _duel(self, roster: Roster, stakes: Stakes, duel: RuneDuel | None) -> RuneDuel:
        challenger, rival = (member.sheet.id for member in roster.members)
        if duel is None:
            return RuneDuel.of(self, id=stakes.duel, challenger=challenger, rival=rival)
        if {challenger, rival} != {duel.challenger, duel.rival}:
            raise InvalidInput("That rune duel is between other characters. Name its two players.")
        if duel.winner or duel.target > MAX_TARGET:
            raise InvalidInput(f"Name a duel that is not yet won, to {MAX_TARGET} at the most.")
        return duel

    def _play(self, duel: RuneDuel, harm: InjurySpec, trials: "Trials") -> None:
        from awen_core.simulation.trials import TrialSide

        corners = [TrialSide(number, member.acting) for number, member in enumerate(trials.members)]
        ids = [member.sheet.id for member in trials.members]
        trials.start(duel=duel)
        for roll in range(1, self.max_rolls + 1):
            rolled, _, scores = trials.exchange(trials.rows, corners[0], corners[1])
            won = trials.won(scores)
            for number, (player, wins) in enumerate(((self.challenger, won), (self.rival, ~won))):
                rows, loser = rolled[wins], 1 - number
                move = trials["duel"][rows], ids[number], scores[wins]
                goads = trials.each(
                    _goads, *move, player.goads, trials["injuries"][rows, loser], harm
                )
                trials["duel"][rows] = trials.each(_moved, *move, goads)
                trials.injure(
                    rows[trials.where(bool, goads)], loser, harm, player.goads, _ONE_INJURY
                )
            for ending, id in zip(("challenger", "rival"), ids, strict=True):
                trials.finish(trials.each(_WINNER, trials["duel"]) == trials.all(id), ending, roll)
            trials.merge_if_useful()
            trials.series_turns()
            trials.finish(trials.have_fallen(), "neither", roll)
            trials.finish(~trials.in_play[:, 1], "challenger", roll)
            trials.finish(~trials.in_play[:, 0], "rival", roll)
            trials.end(Span.ROUND)
            if trials.is_gone:
                break
        trials.finish_all("neither", self.max_rolls)

    def findings(self, heading: Findings, tally: Tally) -> RuneDuelFindings:
        return RuneDuelFindings.of(
            heading,
            challenger_wins=tally.chance("challenger"),
            rival_wins=tally.chance("rival"),
            undecided=tally.chance("neither"),
            rolls=tally.distribution("challenger", "rival"),
            challenger=tally.risk(0),
            rival=tally.risk(1),
        )


def _goads(
    duel: RuneDuel,
    player: Id,
    score: Score,
    placing: Placing | None,
    injuries: Injuries,
    harm: InjurySpec,
) -> bool:
    """Nobody gives up a winning move for it, and a full family has no room."""
    decisive = duel.scoring(player, score.successes).winner
    return bool(placing and not decisive and family_for(harm, injuries).free)


def _moved(duel: RuneDuel, player: Id, score: Score, goads: bool) -> RuneDuel:
    return duel.scoring(player, score.successes - goads)
