"""Parsing and validating queries, within limits, and keeping the latest ones with their plans."""

from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache
from graphql import (
    DocumentNode,
    GraphQLError,
    GraphQLSchema,
    OperationDefinitionNode,
    OperationType,
    parse,
    specified_rules,
    validate,
)
from graphql.validation.rules import overlapping_fields_can_be_merged
from strawberry import extensions

from awen_api.base.budget import MB, leave_event_loop
from awen_api.base.garbage import count_garbage
from awen_api.graph.cost import CostLimit, QueryCost
from awen_api.graph.planner import Plan
from awen_core.refusals import TooLarge

MAX_CHARACTERS = 200_000
MAX_TOKENS = 10_000
MAX_ALIASES = 100
MAX_DEPTH = 15

_CACHE_BYTES = 8 * MB
_PLAN_BYTES = 3 * MB // 2  # With the largest tree, this still fits in the cache.
_TOKEN_BYTES = 450
_CHEAP_COST = 5_000
_RULES = [
    *specified_rules,
    *extensions.MaxAliasesLimiter(MAX_ALIASES).validation_rules,
    *extensions.QueryDepthLimiter(MAX_DEPTH).validation_rules,
    CostLimit,
]
# Enough for one field to be asked for 300 times over. The default can take 110 MB.
overlapping_fields_can_be_merged.MAX_COMPLEXITY_BUDGET = 100_000


class InvalidQuery(Exception):
    def __init__(self, errors: list[GraphQLError]) -> None:
        self.errors = errors


class Outline(NamedTuple):
    """All that has to be known of an operation before it runs."""

    kind: OperationType
    is_cheap: bool


class Document(NamedTuple):
    """A valid query. Each operation is listed by its name, and a lone one under None as well."""

    tree: DocumentNode
    operations: dict[str | None, OperationDefinitionNode]
    outlines: dict[str | None, Outline]
    tree_size: int
    plan: Plan


class Documents:
    """Any thread may use it."""

    def __init__(self, schema: GraphQLSchema) -> None:
        self.schema, self._lock = schema, Lock()
        self._cache = LRUCache[str, Document](_CACHE_BYTES, lambda d: d.tree_size + d.plan.size)

    def find(self, text: str) -> Document | None:
        with self._lock:
            return self._cache.get(text)

    def load(self, text: str) -> Document:
        """This blocks, unless the query is cached."""
        if document := self.find(text):
            return document
        leave_event_loop()
        document = self._read(text)
        self.store(text, document)
        return document

    def store(self, text: str, document: Document) -> None:
        """Call this again when its plan has grown. A plan that is too large is not kept."""
        with self._lock:
            if document.plan.size > _PLAN_BYTES:
                document = document._replace(plan=Plan(self.schema, document.tree))
            self._cache[text] = document

    def _read(self, text: str) -> Document:
        if len(text) > MAX_CHARACTERS:
            raise TooLarge(f"A query is at most {MAX_CHARACTERS:,} characters.")
        try:
            tree = parse(text, max_tokens=MAX_TOKENS)
        except GraphQLError as error:
            raise InvalidQuery([error]) from None
        size = 8 * len(text) + _TOKEN_BYTES * tree.token_count
        errors = validate(self.schema, tree, _RULES)
        count_garbage(4 * size)  # Validation can leave three times as much again.
        if errors:
            raise InvalidQuery(errors)
        nodes = [node for node in tree.definitions if isinstance(node, OperationDefinitionNode)]
        operations = {node.name.value if node.name else None: node for node in nodes}
        if len(nodes) == 1:
            operations[None] = nodes[0]
        outlines = {name: self._outline(tree, node) for name, node in operations.items()}
        return Document(tree, operations, outlines, size, Plan(self.schema, tree))

    def _outline(self, tree: DocumentNode, operation: OperationDefinitionNode) -> Outline:
        estimate = QueryCost(self.schema, tree)
        is_cheap = estimate.of(operation) <= _CHEAP_COST and estimate.has_only_quick_fields
        return Outline(operation.operation, is_cheap)
