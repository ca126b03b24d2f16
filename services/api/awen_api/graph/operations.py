"""One operation that a client has asked for."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import graphql
from graphql import GraphQLError, GraphQLSchema
from graphql.execution import create_source_event_stream

from awen_api.base.budget import reply_bytes
from awen_api.context import RequestContext
from awen_api.graph.documents import Documents, InvalidQuery, Outline
from awen_api.graph.failures import report_errors
from awen_api.graph.fast_executor import FastExecutor
from awen_core.values import Value


class Reply(NamedTuple):
    data: dict[str, Any] | None
    errors: list[GraphQLError] | None
    size: int = 0
    """About how much memory it takes."""


@dataclass(frozen=True)
class Operation:
    """It keeps only its text, so that an operation that waits takes little memory.

    Resolvers are synchronous, so an operation, or one event of it, runs on one snapshot.
    """

    text: str
    name: str | None
    variables_json: bytes
    outline: Outline = field(compare=False)
    variables: dict[str, Any] | None = field(compare=False)
    schema: GraphQLSchema = field(compare=False)
    documents: Documents = field(compare=False)

    @property
    def is_cheap(self) -> bool:
        return self.outline.is_cheap

    def reply_to(self, event: Value | None, context: RequestContext) -> Reply:
        """Run it, or for a subscription select from one event. This blocks."""
        tree = self.documents.load(self.text).tree
        data, errors = graphql.execute_sync(
            self.schema,
            tree,
            event,
            context,
            self.variables,
            self.name,
            executor_class=FastExecutor,
        )
        return Reply(data, errors and report_errors(errors, self.schema), reply_bytes())

    def subscribe(self, context: RequestContext) -> Any:
        """Call a subscription's resolver, with this operation as its root. This blocks."""
        tree = self.documents.load(self.text).tree
        executor = FastExecutor.build(self.schema, tree, self, context, self.variables, self.name)
        if isinstance(executor, list):
            raise InvalidQuery(executor)
        return create_source_event_stream(executor)
