"""Running operations: on which thread, within which limits, and how failures are reported."""

import logging
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import strawberry
from graphql import ASTValidationRule, GraphQLError, OperationType, get_operation_ast, parse
from strawberry import extensions
from strawberry.exceptions import MissingQueryError
from strawberry.pydantic import InputValidationError
from strawberry.schema.exceptions import CannotGetOperationTypeError
from strawberry.types import ExecutionResult
from strawberry.types.execution import PreExecutionError

from awen_api.context import RequestContext
from awen_api.graph.cost import CostLimit, QueryCost
from awen_api.graph.error_messages import in_plain_words
from awen_api.graph.mutations import problem_from
from awen_api.graph.strawberry_internals import core_schema
from awen_api.problems import FAILED, UNAVAILABLE
from awen_api.storage.engines import Unavailable
from awen_core.refusals import InvalidInput, Refusal, TooLarge

MAX_CHARACTERS = 200_000
MAX_TOKENS = 10_000
MAX_ALIASES = 100
MAX_DEPTH = 15

_CHEAP_COST = 1_000
_CACHED_QUERIES = 256

logger = logging.getLogger(__name__)

# Made once: a new rule class for each request would defeat the validation cache.
_RULES: list[type[ASTValidationRule]] = [
    *extensions.MaxAliasesLimiter(MAX_ALIASES).validation_rules,
    *extensions.QueryDepthLimiter(MAX_DEPTH).validation_rules,
    CostLimit,
]

EXTENSIONS = [
    lambda: extensions.MaxTokensLimiter(MAX_TOKENS),
    lambda: extensions.AddValidationRules(_RULES),
    lambda: extensions.ParserCache(_CACHED_QUERIES),
    lambda: extensions.ValidationCache(_CACHED_QUERIES),
]


@dataclass(frozen=True)
class _QueryInfo:
    operation: OperationType | None = None
    is_cheap_read: bool = False


class Schema(strawberry.Schema):
    async def execute(self, query: str | None, *_: Any, **options: Any) -> ExecutionResult:
        """Over HTTP, a database that fails part way is a 503 like any other."""
        result = await self._run(query, **options)
        for error in result.errors or ():
            if isinstance(error.original_error, Unavailable):
                raise error.original_error
        return result

    async def _run(self, query: str | None, **options: Any) -> ExecutionResult:
        """Resolvers are synchronous, so a whole operation runs in one go, on one snapshot."""
        context: RequestContext = options["context_value"]
        if query and len(query) > MAX_CHARACTERS:
            refusal = TooLarge(f"A query is at most {MAX_CHARACTERS:,} characters.")
            return self._refuse(context, refusal)
        info = self._inspect(query, options["operation_name"])
        if info.operation is OperationType.SUBSCRIPTION:
            advice = 'A subscription needs a WebSocket, or "Accept: text/event-stream".'
            return self._refuse(context, InvalidInput(advice))
        work = partial(self.execute_sync, query, **options)
        if info.operation is OperationType.MUTATION:
            result = await context.run_write(work)
        else:
            result = await context.run_read(work, cheap=info.is_cheap_read)
        context.uncacheable |= bool(result.errors)
        return result

    async def stream(self, query: str | None, *_: Any, **options: Any) -> Any:
        """An operation over a WebSocket or SSE. Each gets a context of its own."""
        context: RequestContext = options["context_value"].for_operation()
        options["context_value"] = context
        try:
            refusal: Exception | None = (await context.count_request()).refusal()
        except Unavailable as error:
            refusal = error
        if refusal:
            return _single_result(self._refuse(context, refusal))
        if self._inspect(query, options["operation_name"]).operation is OperationType.SUBSCRIPTION:
            return _releasing_snapshots(context, await super().stream(query, **options))
        try:
            result = await self._run(query, **options)
        except (MissingQueryError, CannotGetOperationTypeError):
            result = self._refuse(context, InvalidInput("The query has no such operation."))
        failed_to_start = result.data is None and result.errors
        return _single_result(PreExecutionError(None, result.errors) if failed_to_start else result)

    def _inspect(self, query: str | None, name: object) -> _QueryInfo:
        readable = query and len(query) <= MAX_CHARACTERS and isinstance(name, str | None)
        return self._inspect_cached(query, name) if readable else _QueryInfo()

    @lru_cache(_CACHED_QUERIES)  # noqa: B019  There is one schema, and it lasts.
    def _inspect_cached(self, query: str, name: str | None) -> _QueryInfo:
        try:
            document = parse(query, no_location=True, max_tokens=MAX_TOKENS)
            operation = get_operation_ast(document, name)
            estimate = QueryCost(core_schema(self), document)
            cost = estimate.of(operation) if operation else 0
        except (GraphQLError, RecursionError):  # Running it will say what is wrong.
            return _QueryInfo()
        kind = operation.operation if operation else None
        cheap = kind is OperationType.QUERY and estimate.only_reads_by_id and cost <= _CHEAP_COST
        return _QueryInfo(kind, cheap)

    def _refuse(self, context: RequestContext, refusal: Exception) -> ExecutionResult:
        context.uncacheable = True
        errors = [GraphQLError(str(refusal), original_error=refusal)]
        self.process_errors(errors)
        return PreExecutionError(data=None, errors=errors)

    def process_errors(self, errors: list[GraphQLError], execution_context: Any = None) -> None:
        """Give a refusal its code. Anything unexpected goes to the log, not to the client."""
        for error in errors:
            cause = error.original_error
            if isinstance(cause, Refusal | InputValidationError):
                problem = problem_from(cause)
                error.message = problem.message
                error.extensions = {"code": problem.code.name, "options": problem.options}
            elif isinstance(cause, Unavailable):
                error.message, error.extensions = UNAVAILABLE, {"code": "UNAVAILABLE"}
            elif _is_unexpected(error):
                logger.error("A resolver failed at %s", error.path, exc_info=cause)
                error.message = FAILED
                error.extensions = {"code": "INTERNAL_SERVER_ERROR"}
            else:
                error.message = in_plain_words(error, core_schema(self))
                error.extensions = {"code": "INVALID_INPUT"} | (error.extensions or {})


def _is_unexpected(error: GraphQLError) -> bool:
    """Faults in the query are GraphQL's own errors, or its parser running out of stack."""
    cause = error.original_error
    return cause is not None and not isinstance(cause, GraphQLError | RecursionError)


async def _single_result(result: ExecutionResult) -> AsyncGenerator[ExecutionResult, None]:
    yield result


async def _releasing_snapshots(
    context: RequestContext, results: AsyncGenerator[Any, None]
) -> AsyncGenerator[Any, None]:
    """Release each event's snapshot before it is sent, however long the client takes to read."""
    with context:
        async with aclosing(results):
            async for result in results:
                context.release()
                yield result
