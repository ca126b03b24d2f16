"""A forecast of a campaign in the data folder, as its Guide sees it, with no server."""

from collections.abc import Callable
from pathlib import Path

from awen_api.cli.opening import operator_context
from awen_core.campaign.table import Table
from awen_core.jobs.forecasts import ForecastJob
from awen_core.jobs.spec import JobSpec


class _AlreadyRead(ForecastJob):
    """A forecast that has its snapshot."""

    def snapshot(self, table: Callable[[], Table]) -> ForecastJob:
        return ForecastJob.of(self)


def read_scene(spec: JobSpec, data_dir: Path | None, campaign: str) -> JobSpec:
    with operator_context(data_dir, campaign) as context:
        return _AlreadyRead.of(spec.snapshot(lambda: context.table))
