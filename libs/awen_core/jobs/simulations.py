"""The `fight`, `project`, `healing` and `rune_duel` jobs."""

from collections.abc import Callable, Iterable, Iterator
from typing import Literal, Self

from pydantic.json_schema import SkipJsonSchema

from awen_core.campaign.table import Table
from awen_core.jobs.spec import RULES_VERSION, JobSpec, Part
from awen_core.refusals import TooCostly
from awen_core.simulation.estimates import Method, Tally
from awen_core.simulation.fight import FightFindings, FightSpec
from awen_core.simulation.healing import HealingFindings, HealingSpec
from awen_core.simulation.project import ProjectFindings, ProjectSpec
from awen_core.simulation.rune_duel import RuneDuelFindings, RuneDuelSpec
from awen_core.simulation.snapshot import Snapshot
from awen_core.simulation.specs import F, Findings, SimulationSpec
from awen_core.simulation.summary import summary

MAX_TURNS = 500_000_000
"""Trials, times contenders, times the most rounds or days, times the ways that are compared."""

_FEW_CONTENDERS = 3
_PART_TRIALS = 25_000
_PART_SHEETS = 800_000
_SECONDS_A_TURN = 1e-6
_SECONDS_A_KIND = 0.3


class Simulation(SimulationSpec[F], JobSpec):
    """A simulation as a job. Each part has its own seed, so the parts can run in any order."""

    seen: SkipJsonSchema[Snapshot] = Snapshot()
    """What the submitter could see. Whatever a client sends here is replaced."""

    def snapshot(self, table: Callable[[], Table]) -> Self:
        ids = [id for contender in self.contenders() for id in contender.ids]
        under_way = self.under_way()
        seen = Snapshot.take(table(), ids, *under_way) if any([*ids, *under_way]) else Snapshot()
        return self.but(seen=seen)

    def parts(self) -> list[Part]:
        """A few contenders make one part: they have few states, so more trials cost little."""
        kinds = len({member.acting for member in self.prepare(self.seen).roster.members})
        sampled = self.method is not Method.EXACT
        turns = self.trials * self._size * self.length() * self.plays()
        if sampled and turns > MAX_TURNS:
            raise TooCostly(
                f"This could take {turns:,} turns, and the limit is {MAX_TURNS:,}. "
                "Ask for fewer trials, or a lower cap on their length."
            )
        whole = self._size <= _FEW_CONTENDERS or not sampled
        step = self.trials if whole else min(_PART_TRIALS, _PART_SHEETS // self._size)
        rows = min(step, _PART_TRIALS)
        seconds = kinds * _SECONDS_A_KIND + rows * self._size * self.length() * _SECONDS_A_TURN
        starts = range(0, self.trials, step)
        return [
            Part(start, min(start + step, self.trials), seconds * self.plays()) for start in starts
        ]

    def work(self, part: Part) -> str:
        method = self.method or (None if self._size <= _FEW_CONTENDERS else Method.SAMPLED)
        prepared = self.prepare(self.seen)
        tally = prepared.run(method, part.stop - part.start, (self.seed, part.start))
        return tally.model_dump_json()

    def as_json(self, outputs: Iterable[str], rules_version: str) -> Iterator[str]:
        yield self.result(outputs, rules_version).model_dump_json()

    def as_markdown(self, outputs: Iterable[str]) -> Iterator[str]:
        return summary(self.result(outputs, RULES_VERSION))

    def result(self, outputs: Iterable[str], rules_version: str) -> F:
        tally = self.chosen(Tally.total(map(Tally.model_validate_json, outputs)))
        heading = Findings(
            kind=self.kind,
            rules_version=rules_version,
            method=Method.SAMPLED if tally.trials else Method.EXACT,
            trials=tally.trials,
            seed=self.seed if tally.trials else None,
            policies=tally.policies,
        )
        return self.findings(heading, tally)

    def simulate(self, table: Table | None = None) -> F:
        """The result, worked out here and now. Real sheets are read from `table`."""
        spec = self.drawing_on(table)
        return spec.result(spec.outputs(), RULES_VERSION)

    @property
    def _size(self) -> int:
        return sum(1 for _ in self.contenders())


class FightJob(FightSpec, Simulation[FightFindings]):
    """Simulate a fight, with injuries at stake in every exchange."""

    yields = FightFindings

    kind: Literal["fight"] = "fight"
    """The kind of job."""


class ProjectJob(ProjectSpec, Simulation[ProjectFindings]):
    """Simulate work on a project, at one roll a day."""

    yields = ProjectFindings

    kind: Literal["project"] = "project"
    """The kind of job."""


class HealingJob(HealingSpec, Simulation[HealingFindings]):
    """Simulate a course of healing, at one try a day."""

    yields = HealingFindings

    kind: Literal["healing"] = "healing"
    """The kind of job."""


class RuneDuelJob(RuneDuelSpec, Simulation[RuneDuelFindings]):
    """Simulate a duel at the game of runes."""

    yields = RuneDuelFindings

    kind: Literal["rune_duel"] = "rune_duel"
    """The kind of job."""
