"""Running operations, each in its caller's turn. strawberry only defines the schema."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import cached_property, partial
from inspect import isawaitable
from typing import Any

import strawberry
from graphql import ExecutionResult as CoreResult
from graphql import GraphQLError, OperationType
from pydantic_core import PydanticSerializationError, to_json
from strawberry.types import ExecutionResult
from strawberry.types.execution import PreExecutionError

from awen_api.base.budget import parsed_size
from awen_api.context import RequestContext
from awen_api.features.following import subscription
from awen_api.graph.documents import Documents, InvalidQuery
from awen_api.graph.failures import ReplyTooCostly, report_errors
from awen_api.graph.operations import Operation, Reply, Request
from awen_api.graph.strawberry_internals import core_schema
from awen_core.refusals import InvalidInput, Refusal


class NoSuchOperation(InvalidInput):
    def __init__(self) -> None:
        super().__init__(
            "The query has no such operation. If it has several, `operationName` picks one."
        )


class NeedsPost(InvalidInput):
    def __init__(self) -> None:
        super().__init__("A mutation has to be sent with POST.")


class Schema(strawberry.Schema):
    async def prepare(
        self, context: RequestContext, request: Request, *, may_write: bool = True
    ) -> Operation:
        """Parse and validate the query, unless that has been done lately."""
        query, documents = request.query, self._documents
        if not query:
            raise NoSuchOperation
        document = documents.find(query) or await context.run_read(partial(documents.load, query))
        if not (outline := document.outlines.get(request.name)):
            raise NoSuchOperation
        if outline.kind is OperationType.MUTATION and not may_write:
            raise NeedsPost
        return Operation(request, outline, documents)

    async def reply(self, context: RequestContext, operation: Operation) -> Reply:
        """Run a query or a mutation."""
        work = partial(operation.reply_to, None, context)
        if operation.outline.kind is OperationType.QUERY:
            return await context.run_read(work, cheap=operation.is_cheap)
        context.uncacheable = True
        try:
            return await context.run_write(work)
        except Refusal as refusal:
            raise ReplyTooCostly(refusal) if context.has_written else refusal from None

    async def replies(
        self, context: RequestContext, request: Request, *, may_write: bool = True
    ) -> AsyncGenerator[Reply, None]:
        """Any operation, over a WebSocket or SSE. It gets a context of its own."""
        context = context.for_operation()
        try:
            async with aclosing(self._replies(context, request, may_write)) as replies:
                async for reply in replies:
                    with context.scheduler.holding(reply.size):
                        yield reply
                    del reply
        except Exception as error:
            yield self.failure(error, has_run=context.scheduler.is_patient)

    def failure(self, error: Exception, *, has_run: bool) -> Reply:
        if isinstance(error, InvalidQuery):
            errors = error.errors
        else:
            errors = [GraphQLError(str(error), original_error=error)]
        return Reply(None, report_errors(errors, core_schema(self)), has_run=has_run)

    async def stream(self, query: str | None, *_: Any, **options: Any) -> Any:
        """What strawberry's WebSocket handler calls for each operation."""
        request = Request(query or "", options["operation_name"], options["variable_values"])
        return _as_results(self.replies(options["context_value"], request))

    async def _replies(
        self, context: RequestContext, request: Request, may_write: bool
    ) -> AsyncGenerator[Reply, None]:
        if refusal := (await context.count_request()).refusal():
            raise refusal
        scheduler = context.scheduler
        with scheduler.holding(_size_of(request)):
            await scheduler.pace()
            operation = await self.prepare(context, request, may_write=may_write)
            if operation.outline.kind is not OperationType.SUBSCRIPTION:
                yield await self.reply(context, operation)
                return
            with subscription(context):
                async with aclosing(await _subscribe(operation, context)) as replies:
                    async for reply in replies:
                        yield reply
                        del reply

    @cached_property
    def _documents(self) -> Documents:
        return Documents(core_schema(self))


async def _subscribe(operation: Operation, context: RequestContext) -> AsyncGenerator[Reply, None]:
    replies = await context.run_read(partial(operation.subscribe, context), cheap=True)
    replies = await replies if isawaitable(replies) else replies
    if isinstance(replies, CoreResult):
        raise InvalidQuery(replies.errors or [])
    stream: AsyncGenerator[Reply, None] = replies
    return stream


async def _as_results(
    replies: AsyncGenerator[Reply, None],
) -> AsyncGenerator[ExecutionResult, None]:
    """A WebSocket has its own kind of message for an operation that could not even start."""
    async with aclosing(replies):
        async for reply in replies:
            kind = ExecutionResult if reply.has_run else PreExecutionError
            yield (result := kind(reply.data, reply.errors))
            # It has been sent, but strawberry keeps it while it waits for the next.
            result.data = result.errors = None
            del reply


def _size_of(request: Request) -> int:
    """A WebSocket's messages have not been checked for text that cannot be written out again."""
    try:
        to_json([request.query, request.name])
        return len(request.query) + parsed_size(to_json(request.variables))
    except PydanticSerializationError:
        raise InvalidInput(
            "The request has half of a character (a lone surrogate), or is nested too deeply."
        ) from None
