"""The schema: every read, and a line for every command."""

from typing import Any

import strawberry
from strawberry.schema.config import StrawberryConfig
from strawberry.schema.types.scalar import DEFAULT_SCALAR_REGISTRY
from strawberry.tools import create_type

from awen_api.features.admin import IssueBatchToken, ReplaceGuideToken
from awen_api.features.campaigns import CreateCampaign, DeleteCampaign
from awen_api.features.jobs.ending import CancelJob, DeleteJob
from awen_api.features.tokens import ExpireToken, IssueToken, RevokeToken
from awen_api.graph import campaign, creation, play  # noqa: F401  They add fields to the types.
from awen_api.graph.advice import AdviceReads
from awen_api.graph.edge import EdgeReads, EdgeSubmitHarmTable, EdgeSubmitOddsTable
from awen_api.graph.execution import EXTENSIONS, Schema
from awen_api.graph.jobs import JobReads, SubmitOddsTable
from awen_api.graph.mutations import ProblemHandler, mutation, service_mutation
from awen_api.graph.power_plays import POWER_PLAYS
from awen_api.graph.queries import Reads
from awen_api.graph.short_cuts import ShortCuts
from awen_api.graph.simulation import SIMULATIONS
from awen_api.graph.subscriptions import Subscription
from awen_core.games import COMMANDS
from awen_core.values import Document, Identifier

SERVICE_MUTATIONS = (
    service_mutation(CreateCampaign),
    service_mutation(DeleteCampaign),
    service_mutation(IssueToken),
    service_mutation(ExpireToken),
    service_mutation(RevokeToken),
    service_mutation(ReplaceGuideToken),
    service_mutation(IssueBatchToken),
    service_mutation(SubmitOddsTable),
    *SIMULATIONS,
    *POWER_PLAYS,
    service_mutation(EdgeSubmitOddsTable),
    service_mutation(EdgeSubmitHarmTable),
    service_mutation(CancelJob),
    service_mutation(DeleteJob),
)


@strawberry.type(description="Everything that can be read.")
class Query(Reads, JobReads, AdviceReads, EdgeReads):
    pass


_SCALARS: dict[object, Any] = {
    Identifier: DEFAULT_SCALAR_REGISTRY[strawberry.ID],
    Document: DEFAULT_SCALAR_REGISTRY[strawberry.scalars.JSON],
}

schema = Schema(
    Query,
    create_type(
        "Mutation",
        [*SERVICE_MUTATIONS, *map(mutation, COMMANDS)],
        description="Every change. Each acts on the token's campaign, whole or not at all.",
    ),
    Subscription,
    config=StrawberryConfig(scalar_map=_SCALARS),
    exception_handlers=[ProblemHandler()],
    extensions=EXTENSIONS,
    execution_context_class=ShortCuts,
)
