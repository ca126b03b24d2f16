"""One operation that a client has asked for."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from graphql import Executor, GraphQLError, OperationType, get_variable_values
from graphql.execution import create_source_event_stream
from pydantic_core import to_json

from awen_api.base.budget import reply_bytes
from awen_api.context import RequestContext
from awen_api.features.events.event import Event
from awen_api.features.sync.changes import Changes
from awen_api.graph.documents import Documents, InvalidQuery, Outline
from awen_api.graph.failures import mark_as_stored, report_errors
from awen_core.refusals import InvalidInput
from awen_core.values import Value

_MAX_VARIABLE_ERRORS = 50
_EVENT_ID = re.compile(r"([0-9]{1,18})(?::(.+))?")


class Request(NamedTuple):
    """What a client sent, by any transport."""

    query: str
    name: str | None
    variables: dict[str, Any] | None
    last_event_id: str | None = None


class Reply(NamedTuple):
    data: dict[str, Any] | None
    errors: list[GraphQLError] | None
    size: int = 0
    """About how much memory it takes."""
    event_id: str | None = None
    """Where a subscription would resume after this reply."""
    has_run: bool = True
    """False if the request was refused before any of it ran."""


@dataclass(eq=False)
class Operation:
    """It keeps only its text, so that an operation that waits takes little memory.

    Resolvers are synchronous, so an operation, or one event of it, runs on one snapshot.
    Operations are equal if they select the same things, so that subscribers can share replies.
    """

    request: Request
    outline: Outline
    documents: Documents = field(repr=False)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Operation) and self._selection == other._selection

    def __hash__(self) -> int:
        return hash(self._selection)

    @cached_property
    def _selection(self) -> object:
        return self.request.query, self.request.name, to_json(self.request.variables)

    @property
    def is_cheap(self) -> bool:
        return self.outline.is_cheap

    def reply_to(self, event: Value | None, context: RequestContext) -> Reply:
        """Run it, or for a subscription select from one event. This blocks."""
        query, name, sent, _ = self.request
        document, schema = self.documents.load(query), self.documents.schema
        operation, planned = document.operations[name], document.plan.size
        declared = operation.variable_definitions or ()
        variables = get_variable_values(schema, declared, sent or {}, _MAX_VARIABLE_ERRORS)
        if isinstance(variables, list):
            raise InvalidQuery(variables)
        try:
            data, errors = document.plan.run(operation, variables, event, context)
        finally:
            if document.plan.size != planned:
                self.documents.store(query, document)
        reported = report_errors(errors, schema) if errors else None
        if reported and self.outline.kind is OperationType.MUTATION:
            mark_as_stored(reported)
        return Reply(data, reported, reply_bytes(), _event_id(event))

    def subscribe(self, context: RequestContext) -> Any:
        """Call a subscription's resolver, with this operation as its root. This blocks."""
        query, name, variables, _ = self.request
        tree = self.documents.load(query).tree
        executor = Executor.build(self.documents.schema, tree, self, context, variables, name)
        if isinstance(executor, list):
            raise InvalidQuery(executor)
        return create_source_event_stream(executor)

    def resumes_from(self) -> tuple[int, str | None] | None:
        """The revision and the cursor of the last page of changes that the client received."""
        if not self.request.last_event_id:
            return None
        if not (found := _EVENT_ID.fullmatch(self.request.last_event_id)):
            raise InvalidInput("`Last-Event-ID` must be the `id` of an event that was received.")
        return int(found[1]), found[2]


def _event_id(event: Value | None) -> str | None:
    if isinstance(event, Event):
        return event.id
    if event is None or not isinstance(event, Changes):
        return None
    return f"{event.revision}:{event.cursor}" if event.cursor else str(event.revision)
