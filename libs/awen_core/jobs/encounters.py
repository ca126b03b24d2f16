"""The `encounter` job, which tunes foes to a party. Each shape of line-up is one part."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from random import Random
from typing import Literal, Self

from pydantic.json_schema import SkipJsonSchema

from awen_core.campaign.table import Table
from awen_core.characters.injury_families import family_for
from awen_core.encounters.line_ups import Foe, LineUp, LineUpShape, line_ups, strength
from awen_core.encounters.search import MAX_PROBES, LineUpSearch
from awen_core.encounters.simulated_fight import SimulatedFight
from awen_core.encounters.summaries import encounter_summary
from awen_core.encounters.tuning import EncounterFindings, EncounterOption, EncounterSpec
from awen_core.exchange.record.calls import best_order
from awen_core.jobs.simulations import MAX_TURNS, FightJob
from awen_core.jobs.spec import RULES_VERSION, JobSpec, Part
from awen_core.refusals import InvalidInput, TooCostly
from awen_core.simulation.estimates import Method
from awen_core.simulation.roster import Member
from awen_core.simulation.snapshot import Snapshot

_ANY_FOE = (Foe(dice=1),)
_USUAL_SIMULATIONS = 2


class EncounterJob(EncounterSpec, JobSpec):
    """Find line-ups of foes that a party beats about as often as the Guide wants."""

    yields = EncounterFindings

    kind: Literal["encounter"] = "encounter"
    """The kind of job."""
    seen: SkipJsonSchema[Snapshot] = Snapshot()
    """What the submitter could see. Whatever a client sends here is replaced."""

    def snapshot(self, table: Callable[[], Table]) -> Self:
        return self.but(seen=self._fight(_ANY_FOE).snapshot(table).seen)

    def parts(self) -> list[Part]:
        """One for each shape, and a last for the hardest line-up that is within the risk."""
        shapes, fight = self._shapes(), self._fight(_ANY_FOE)
        harm = fight.prepare(self.seen).roster.at_stake
        if harm and not ((family := family_for(harm, ())).takes_turns or family.binds):
            raise InvalidInput(f"{harm.name} never beats anyone. Choose another `injury`.")
        count = len(shapes) + (self.risk < 1)
        trials = count * (self.trials + MAX_PROBES * self._probe_trials)
        fighters = fight.party_size + min(2 * fight.party_size + 2, self.max_foes)
        if (turns := trials * fighters * self.max_rounds * fight.plays()) > MAX_TURNS:
            raise TooCostly(
                f"This search could take {turns:,} turns, and the limit is {MAX_TURNS:,}. "
                "Ask for fewer trials, rounds or shapes."
            )
        seconds = _USUAL_SIMULATIONS * sum(part.seconds for part in fight.parts())
        return [Part(number, number + 1, seconds) for number in range(count)]

    def work(self, part: Part) -> str:
        shapes, fight = self._shapes(), self._fight(_ANY_FOE)
        shape = shapes[part.start % len(shapes)]
        party = fight.prepare(self.seen).roster.members[: fight.party_size]
        searching, confirming = Random(f"{self.seed} {part.start}").sample(range(2**31), 2)
        search = LineUpSearch(
            line_ups(shape, len(party), self.max_foes),
            [strength(_dice(member)) for member in party],
            partial(self._try, shape, self._probe_trials, searching),
        )
        find = search.nearest if part.start < len(shapes) else search.hardest_within_risk
        return self._try(shape, self.trials, confirming, find(self)).model_dump_json()

    def as_json(self, outputs: Iterable[str], rules_version: str) -> Iterator[str]:
        yield self.result(outputs, rules_version).model_dump_json()

    def as_markdown(self, outputs: Iterable[str]) -> Iterator[str]:
        return encounter_summary(self.result(outputs, RULES_VERSION))

    def result(self, outputs: Iterable[str], rules_version: str) -> EncounterFindings:
        found, count = [*map(EncounterOption.model_validate_json, outputs)], len(self._shapes())
        safer = next(iter(found[count:]), None)
        return self.findings(found[:count], safer, kind=self.kind, rules_version=rules_version)

    def tune(self, table: Table | None = None) -> EncounterFindings:
        """The result, worked out here and now. Real sheets are read from `table`."""
        spec = self.drawing_on(table)
        return spec.result(spec.outputs(), RULES_VERSION)

    @property
    def _probe_trials(self) -> int:
        """Enough for a standard error of about a quarter of the tolerance, and no more."""
        enough = 3 / max(self.tolerance, 0.005) ** 2
        return min(self.trials // 4, max(round(enough), 400))

    def _shapes(self) -> list[LineUpShape]:
        if fitting := [s for s in LineUpShape if s in self.shapes and s.fewest <= self.max_foes]:
            return fitting
        least = min(self.shapes, key=lambda shape: shape.fewest)
        raise InvalidInput(
            f"A {least} line-up has {least.fewest} foes or more, and max_foes is {self.max_foes}."
        )

    def _fight(self, foes: LineUp, **more: object) -> FightJob:
        fighters = [foe.model_dump() for foe in foes]
        return FightJob.of(self, kind="fight", foes=fighters, method=Method.SAMPLED, **more)

    def _try(self, shape: LineUpShape, trials: int, seed: int, foes: LineUp) -> EncounterOption:
        fight = self._fight(foes, trials=trials, seed=seed)
        findings = fight.result(fight.outputs(), RULES_VERSION)
        lost = findings.anyone_lost
        assert lost
        return EncounterOption(
            shape=shape,
            foes=foes,
            party_wins=findings.party_wins,
            anyone_lost=lost,
            on_target=abs(findings.party_wins.value - self.win) <= self.tolerance,
            within_risk=lost.value <= self.risk,
            fight=SimulatedFight.of(findings),
        )


def _dice(member: Member) -> float:
    """About how many dice a fighter is worth, with their gear."""
    threat = member.sheet.threat or 0
    calls = best_order(member.acting.hand.calls, threat)
    return threat + len(calls) + sum(min(gear.rating / 3, 1.5) for gear in member.sheet.gear[:3])
