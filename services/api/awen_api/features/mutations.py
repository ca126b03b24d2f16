"""Every mutation, by name. GraphQL's fields and REST's commands are both made from this list."""

from dataclasses import dataclass
from inspect import getattr_static
from typing import Any, get_type_hints

from awen_api.context import RequestContext, reply_type
from awen_api.features import admin, campaigns, joining, tokens
from awen_api.features.jobs import ending, requests
from awen_api.features.webhooks import managing
from awen_core.blank_names import refuse_blank_names
from awen_core.campaign.commands import Command
from awen_core.games import COMMANDS
from awen_core.values import Value

_SERVICES_OWN: tuple[type[Value], ...] = (
    campaigns.CreateCampaign,
    campaigns.DeleteCampaign,
    tokens.IssueToken,
    tokens.ExpireToken,
    tokens.RevokeToken,
    *joining.REQUESTS,
    *managing.REQUESTS,
    admin.ReplaceGuideToken,
    admin.IssueBatchToken,
    requests.SubmitOddsTable,
    ending.CancelJob,
    ending.DeleteJob,
    requests.SubmitPowerPlay,
    requests.KeepPowerPlayDraft,
    requests.SimulateFight,
    requests.SubmitFightTable,
    requests.SimulateProject,
    requests.SimulateHealing,
    requests.SimulateRuneDuel,
    requests.TuneEncounter,
    requests.ForecastScene,
    requests.EdgeSubmitOddsTable,
    requests.EdgeSubmitHarmTable,
)
"""Each has a method `run(context, key)`."""


@dataclass(frozen=True)
class Mutation:
    """A command of a game, or a request to the service itself."""

    request: type[Value]

    @property
    def name(self) -> str:
        return self.request.__name__[0].lower() + self.request.__name__[1:]

    @property
    def is_command(self) -> bool:
        """Only a command can be given an expected revision."""
        return issubclass(self.request, Command)

    @property
    def reply(self) -> type[Value]:
        if issubclass(self.request, Command):
            return reply_type(self.request)
        reply: type[Value] = get_type_hints(getattr_static(self.request, "run"))["return"]
        return reply


MUTATIONS = {each.name: each for each in map(Mutation, (*_SERVICES_OWN, *COMMANDS))}


def mutate(
    context: RequestContext, request: Any, key: str | None = None, expected: int | None = None
) -> Any:
    """Carry out any mutation's request, and give its reply. This blocks."""
    refuse_blank_names(request)
    if isinstance(request, Command):
        return context.run(request, key, expected)
    return request.run(context, key)
