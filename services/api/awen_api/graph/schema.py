"""The schema: every read, and a line for every command."""

import logging
from typing import Any

import strawberry
from graphql import ASTValidationRule, GraphQLError
from starlette.concurrency import run_in_threadpool
from strawberry.extensions import AddValidationRules, MaxTokensLimiter, ParserCache, ValidationCache
from strawberry.extensions.max_aliases import create_validator as alias_rule
from strawberry.pydantic import InputValidationError
from strawberry.schema.config import StrawberryConfig
from strawberry.schema.types.scalar import DEFAULT_SCALAR_REGISTRY
from strawberry.tools import create_type
from strawberry.types import ExecutionResult

from awen_api.access.founding import CreateCampaign, DeleteCampaign
from awen_api.access.issuing import IssueToken, RevokeToken
from awen_api.graph import campaign, creation, play  # noqa: F401  They add fields to the types.
from awen_api.graph.jobs import JobReads, SubmitOddsTable
from awen_api.graph.mutations import ProblemHandler, errand, mutation, problem_from
from awen_api.graph.queries import Reads
from awen_core.commands import COMMANDS
from awen_core.refusals import Refusal
from awen_core.values import Document, Identifier

MAX_TOKENS = 10_000
MAX_ALIASES = 100

logger = logging.getLogger(__name__)

ERRANDS = (
    errand(CreateCampaign),
    errand(DeleteCampaign),
    errand(IssueToken),
    errand(RevokeToken),
    errand(SubmitOddsTable),
)


@strawberry.type(description="Everything that can be read.")
class Query(Reads, JobReads):
    pass


class Schema(strawberry.Schema):
    async def execute(self, query: str | None, *_: Any, **options: Any) -> ExecutionResult:
        """Resolvers block on the database, so a whole operation runs in one worker thread."""

        def run() -> ExecutionResult:
            with options["context_value"]:
                return self.execute_sync(query, **options)

        return await run_in_threadpool(run)

    def process_errors(self, errors: list[GraphQLError], execution_context: Any = None) -> None:
        """Give a refusal its code. Anything unexpected goes to the log, not to the client."""
        for error in errors:
            cause = error.original_error
            if isinstance(cause, Refusal | InputValidationError):
                problem = problem_from(cause)
                error.extensions = {"code": problem.code.name, "options": problem.options}
            elif error.path and not isinstance(cause, GraphQLError):
                logger.error("A resolver failed at %s", error.path, exc_info=cause)
                error.message = "The server failed. Its log has the details."
                error.extensions = {"code": "INTERNAL_SERVER_ERROR"}
            else:
                error.extensions = {"code": "INVALID_INPUT"}


_SCALARS: dict[object, Any] = {
    Identifier: DEFAULT_SCALAR_REGISTRY[strawberry.ID],
    Document: DEFAULT_SCALAR_REGISTRY[strawberry.scalars.JSON],
}
# Made once: a new rule class for each request would defeat the validation cache.
_RULES: list[type[ASTValidationRule]] = [alias_rule(MAX_ALIASES)]

schema = Schema(
    Query,
    create_type(
        "Mutation",
        [*ERRANDS, *map(mutation, COMMANDS)],
        description="Every change. Each acts on the token's campaign, whole or not at all.",
    ),
    config=StrawberryConfig(scalar_map=_SCALARS),
    exception_handlers=[ProblemHandler()],
    extensions=[
        lambda: MaxTokensLimiter(MAX_TOKENS),
        lambda: AddValidationRules(_RULES),
        ParserCache,
        ValidationCache,
    ],
)
