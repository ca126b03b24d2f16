"""Reading a simulation's typed result from its job."""

from awen_api.features.jobs.results import job_result
from awen_api.graph.loading import in_reply
from awen_api.graph.types import Fields, Info, Resolver, declare
from awen_api.storage.jobs import JobView
from awen_core.encounters.forecasts import ForecastFindings
from awen_core.encounters.tuning import EncounterFindings
from awen_core.simulation.fight import FightFindings
from awen_core.simulation.healing import HealingFindings
from awen_core.simulation.project import ProjectFindings
from awen_core.simulation.rune_duel import RuneDuelFindings
from awen_core.values import Value


def _result(kind: str, findings: type[Value], what: str) -> Resolver:
    def resolve(root: JobView, info: Info) -> object:
        return in_reply(info, job_result(info.context, root)) if root.kind == kind else None

    return declare(resolve, kind, f"{what}'s result, once the job is done.", findings | None)


FIELDS: Fields = {
    JobView: (
        _result("fight", FightFindings, "A fight"),
        _result("project", ProjectFindings, "A project"),
        _result("healing", HealingFindings, "A course of healing"),
        _result("rune_duel", RuneDuelFindings, "A rune duel"),
        _result("encounter", EncounterFindings, "An encounter"),
        _result("forecast", ForecastFindings, "A forecast"),
    ),
}
