"""Every kind of job. A new kind is a `JobSpec` added to this union."""

from typing import Annotated

from pydantic import Field, TypeAdapter

from awen_core.jobs.edge_tables import EdgeHarmTable, EdgeOddsTable
from awen_core.jobs.odds_table import OddsTable
from awen_core.jobs.power_play import PowerPlayJob
from awen_core.jobs.simulations import FightJob, HealingJob, ProjectJob, RuneDuelJob
from awen_core.jobs.spec import JobSpec

AnySpec = Annotated[
    OddsTable
    | FightJob
    | ProjectJob
    | HealingJob
    | RuneDuelJob
    | EdgeOddsTable
    | EdgeHarmTable
    | PowerPlayJob,
    Field(discriminator="kind"),
]

_SPECS: TypeAdapter[JobSpec] = TypeAdapter(AnySpec)


def read_spec(json: str) -> JobSpec:
    return _SPECS.validate_json(json)
