"""The `forecast` job: a `fight` that is read from the scene when the job is accepted."""

from collections.abc import Callable, Iterable, Iterator
from typing import Literal

from pydantic.json_schema import SkipJsonSchema

from awen_core.campaign.campaigns import require_ruleset
from awen_core.campaign.rulesets import Ruleset
from awen_core.campaign.table import Table
from awen_core.encounters.forecasts import ForecastFindings, ForecastSpec, Supposed, forecast_of
from awen_core.encounters.scene_fight import SceneFight
from awen_core.encounters.summaries import forecast_summary
from awen_core.jobs.simulations import FightJob
from awen_core.jobs.spec import RULES_VERSION, JobSpec, Part
from awen_core.refusals import InvalidInput
from awen_core.values import Value


class _Scene(Value):
    fight: FightJob
    supposed: Supposed


class ForecastJob(ForecastSpec, JobSpec):
    """Forecast the scene as it stands: who is likely to win, and who is at risk."""

    yields = ForecastFindings

    kind: Literal["forecast"] = "forecast"
    """The kind of job."""
    seen: SkipJsonSchema[_Scene | None] = None
    """What the submitter could see. Whatever a client sends here is replaced."""

    def snapshot(self, table: Callable[[], Table]) -> "ForecastJob":
        require_ruleset(table(), Ruleset.AWEN, "A forecast")
        scene = SceneFight(table(), self)
        sides = {"party": scene.party, "foes": scene.foes, "injury": scene.supposed.injury}
        fight = FightJob.of(self, kind="fight", seen={}, **sides).snapshot(lambda: scene.table)
        return ForecastJob.of(self, seen=_Scene(fight=fight, supposed=scene.supposed))

    def parts(self) -> list[Part]:
        return self._scene.fight.parts()

    def work(self, part: Part) -> str:
        return self._scene.fight.work(part)

    def as_json(self, outputs: Iterable[str], rules_version: str) -> Iterator[str]:
        yield self.result(outputs, rules_version).model_dump_json()

    def as_markdown(self, outputs: Iterable[str]) -> Iterator[str]:
        return forecast_summary(self.result(outputs, RULES_VERSION))

    def result(self, outputs: Iterable[str], rules_version: str) -> ForecastFindings:
        fight = self._scene.fight.result(outputs, rules_version)
        return forecast_of(self._scene.supposed, fight, self.kind)

    def forecast(self, table: Table) -> ForecastFindings:
        """The result, worked out here and now, for the viewer of `table`."""
        spec = self.drawing_on(table)
        return spec.result(spec.outputs(), RULES_VERSION)

    @property
    def _scene(self) -> _Scene:
        if self.seen is None:
            raise InvalidInput("A forecast needs a snapshot of its campaign.")
        return self.seen
