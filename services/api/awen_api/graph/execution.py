"""Running operations, each in its caller's turn. strawberry only defines the schema."""

from collections.abc import AsyncGenerator, Collection
from contextlib import aclosing
from functools import cached_property, partial
from inspect import isawaitable
from typing import Any

import strawberry
from graphql import ExecutionResult as CoreResult
from graphql import GraphQLError, OperationType
from pydantic_core import PydanticSerializationError, to_json
from strawberry.exceptions import MissingQueryError
from strawberry.schema.exceptions import CannotGetOperationTypeError, InvalidOperationTypeError
from strawberry.types import ExecutionResult
from strawberry.types import graphql as kinds
from strawberry.types.execution import PreExecutionError

from awen_api.base.budget import parsed_size
from awen_api.context import RequestContext
from awen_api.graph.documents import Documents, InvalidQuery
from awen_api.graph.failures import ReplyTooCostly, report_errors
from awen_api.graph.operations import Operation, Reply
from awen_api.graph.strawberry_internals import core_schema
from awen_api.storage.engines import Unavailable
from awen_core.refusals import InvalidInput, RateLimited, Refusal

_NEEDS_A_STREAM = 'A subscription needs a WebSocket, or "Accept: text/event-stream".'
_TOO_MANY_SUBSCRIPTIONS = "There are too many open subscriptions. Close some, or try again later."


class Schema(strawberry.Schema):
    async def execute(self, query: str | None, *_: Any, **options: Any) -> ExecutionResult:
        """Over HTTP, a database that fails is a 503 and a share that is used up is a 429."""
        context: RequestContext = options["context_value"]
        try:
            operation = await self._prepare(context, query, options)
            if operation.outline.kind is OperationType.SUBSCRIPTION:
                raise InvalidInput(_NEEDS_A_STREAM)
            _require_allowed(operation, options.get("allowed_operation_types"))
            data, errors, _size = await _run(operation, context)
            result = ExecutionResult(data, errors)
        except RateLimited:
            raise
        except (InvalidQuery, Refusal, ReplyTooCostly) as error:
            result = ExecutionResult(None, self._errors(error))
        context.uncacheable |= bool(result.errors)
        for reported in result.errors or ():
            if isinstance(reported.original_error, Unavailable):
                raise reported.original_error
        return result

    async def stream(self, query: str | None, *_: Any, **options: Any) -> Any:
        """An operation over a WebSocket or SSE. Each gets a context of its own."""
        return self._results(options["context_value"].for_operation(), query, options)

    async def _results(
        self, context: RequestContext, query: str | None, options: dict[str, Any]
    ) -> AsyncGenerator[ExecutionResult, None]:
        try:
            async with aclosing(self._replies(context, query, options)) as replies:
                async for data, errors, size in replies:
                    result = _streamed(context, data, errors)
                    with context.scheduler.holding(size):
                        yield result
                    # It has been sent, but the transport keeps it while it waits for the next.
                    result.data = result.errors = data = errors = None
        except Exception as error:
            yield _streamed(context, None, self._errors(error))

    async def _replies(
        self, context: RequestContext, query: str | None, options: dict[str, Any]
    ) -> AsyncGenerator[Reply, None]:
        if refusal := (await context.count_request()).refusal():
            raise refusal
        scheduler, subscriptions = context.scheduler, context.service.shares.subscriptions
        with scheduler.holding(len(query or "") + parsed_size(_variables_json(query, options))):
            await scheduler.pace()
            operation = await self._prepare(context, query, options)
            _require_allowed(operation, options.get("allowed_operation_types"))
            if operation.outline.kind is not OperationType.SUBSCRIPTION:
                yield await _run(operation, context)
                return
            if subscriptions.is_used_up(scheduler.account):
                raise RateLimited(_TOO_MANY_SUBSCRIPTIONS)
            with subscriptions.holding(scheduler.account, 1):
                async with aclosing(await _subscribe(operation, context)) as replies:
                    async for reply in replies:
                        yield reply
                        del reply

    async def _prepare(
        self, context: RequestContext, query: str | None, options: dict[str, Any]
    ) -> Operation:
        if not query:
            raise MissingQueryError
        name, variables = options["operation_name"], options["variable_values"]
        documents, json = self._documents, _variables_json(query, options)
        document = documents.find(query) or await context.run_read(partial(documents.load, query))
        if not (isinstance(name, str | None) and name in document.operations):
            raise CannotGetOperationTypeError(name)
        outline = document.operations[name]
        return Operation(query, name, json, outline, variables, core_schema(self), documents)

    @cached_property
    def _documents(self) -> Documents:
        return Documents(core_schema(self))

    def _errors(self, error: Exception) -> list[GraphQLError]:
        match error:
            case InvalidQuery():
                return report_errors(error.errors, core_schema(self))
            case MissingQueryError() | CannotGetOperationTypeError():
                error = InvalidInput("The query has no such operation.")
            case InvalidOperationTypeError():
                error = InvalidInput("A mutation has to be sent with POST.")
        return report_errors([GraphQLError(str(error), original_error=error)], core_schema(self))


def _streamed(context: RequestContext, data: Any, errors: Any) -> ExecutionResult:
    """A WebSocket has its own kind of message for an operation that could not even start."""
    has_started = context.scheduler.is_patient or data is not None
    return (ExecutionResult if has_started else PreExecutionError)(data, errors)


async def _run(operation: Operation, context: RequestContext) -> Reply:
    work = partial(operation.reply_to, None, context)
    if operation.outline.kind is OperationType.QUERY:
        return await context.run_read(work, cheap=operation.is_cheap)
    try:
        return await context.run_write(work)
    except Refusal as refusal:
        raise ReplyTooCostly(refusal) if context.has_written else refusal from None


async def _subscribe(operation: Operation, context: RequestContext) -> AsyncGenerator[Reply, None]:
    """From here on, the subscriber waits for their share rather than being refused."""
    context.scheduler.is_patient = True
    replies = await context.run_read(partial(operation.subscribe, context), cheap=True)
    replies = await replies if isawaitable(replies) else replies
    if isinstance(replies, CoreResult):
        raise InvalidQuery(replies.errors or [])
    stream: AsyncGenerator[Reply, None] = replies
    return stream


def _require_allowed(operation: Operation, allowed: Collection[object] | None) -> None:
    kind = kinds.OperationType(operation.outline.kind.value)
    if allowed is not None and kind not in allowed:
        raise InvalidOperationTypeError(kind)


def _variables_json(query: str | None, options: dict[str, Any]) -> bytes:
    """A WebSocket's messages have not been checked for text that cannot be written out again."""
    try:
        to_json([query, options["operation_name"]])
        return to_json(options["variable_values"])
    except PydanticSerializationError:
        raise InvalidInput(
            "The request has half of a character (a lone surrogate), or is nested too deeply."
        ) from None
