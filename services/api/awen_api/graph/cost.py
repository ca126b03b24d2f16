"""What a query would cost, judged from its text before it runs."""

from graphql import (
    DocumentNode,
    FieldNode,
    FragmentDefinitionNode,
    FragmentSpreadNode,
    GraphQLError,
    GraphQLField,
    GraphQLNamedType,
    GraphQLSchema,
    InlineFragmentNode,
    OperationDefinitionNode,
    SelectionNode,
    SelectionSetNode,
    ValidationRule,
    get_named_type,
    get_nullable_type,
    is_list_type,
)

from awen_api.graph.strawberry_internals import attribute_of

MAX_COST = 100_000

_LIST_LENGTH = 5
_LOOK_UP = 100
_PAGE = 1_000
_INTROSPECTION = 25_000


class QueryCost:
    """A field costs 1, and what is under a list counts five times. Look-ups and pages cost more."""

    def __init__(self, schema: GraphQLSchema, document: DocumentNode) -> None:
        self._schema = schema
        definitions = document.definitions
        self._fragments = {
            d.name.value: d for d in definitions if isinstance(d, FragmentDefinitionNode)
        }
        self._known: dict[str, int] = {}
        self.has_only_quick_fields = True

    def of(self, operation: OperationDefinitionNode) -> int:
        return self._all(operation.selection_set, self._schema.get_root_type(operation.operation))

    def _all(self, selections: SelectionSetNode | None, parent: GraphQLNamedType | None) -> int:
        return sum(self._one(node, parent) for node in selections.selections) if selections else 0

    def _one(self, node: SelectionNode, parent: GraphQLNamedType | None) -> int:
        if isinstance(node, FieldNode):
            return self._field(node, parent)
        if isinstance(node, FragmentSpreadNode):
            name = node.name.value
            if name not in self._known and name in self._fragments:
                self._known[name] = 0  # Another rule refuses fragments that spread themselves.
                self._known[name] = self._fragment(self._fragments[name], parent)
            return self._known.get(name, 0)
        assert isinstance(node, InlineFragmentNode)
        return self._fragment(node, parent)

    def _fragment(
        self, node: FragmentDefinitionNode | InlineFragmentNode, parent: GraphQLNamedType | None
    ) -> int:
        condition = node.type_condition
        on = self._schema.get_type(condition.name.value) if condition else parent
        return self._all(node.selection_set, on)

    def _field(self, node: FieldNode, parent: GraphQLNamedType | None) -> int:
        if node.name.value in ("__schema", "__type"):
            self.has_only_quick_fields = False
            return _INTROSPECTION
        field = getattr(parent, "fields", {}).get(node.name.value)
        if field is None:
            return 1
        named = get_named_type(field.type)
        is_looked_up = attribute_of(field) is None
        self.has_only_quick_fields &= not is_looked_up or _is_quick(field, parent)
        own = _PAGE if named.name.endswith(("Page", "Changes")) else _LOOK_UP if is_looked_up else 1
        times = _LIST_LENGTH if is_list_type(get_nullable_type(field.type)) else 1
        return own + times * self._all(node.selection_set, named)


def _is_quick(field: GraphQLField, parent: GraphQLNamedType | None) -> bool:
    """Whether its resolver reads one thing by id, or only hands on an event or a part of one."""
    return list(field.args) == ["id"] or str(parent).endswith(
        ("Subscription", "Changes", "Changed")
    )


class CostLimit(ValidationRule):
    def enter_operation_definition(self, node: OperationDefinitionNode, *_: object) -> None:
        cost = QueryCost(self.context.schema, self.context.document).of(node)
        if cost > MAX_COST:
            message = f"This query costs {cost:,}, and the limit is {MAX_COST:,}. Ask for less."
            self.report_error(GraphQLError(message, node, extensions={"code": "TOO_COSTLY"}))
