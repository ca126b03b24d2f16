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
_LINKS_IN_A_LIST = 10
_LINK = 10
_LOOK_UP = 100
_PAGE = 1_000
_INTROSPECTION = 25_000


class QueryCost:
    """A field costs 1, and what is under a list counts five times. Look-ups and pages cost more.

    A link from one entity to others is cheap, but a list of them counts ten times, so that a query
    cannot go round a cycle for long.
    """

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
        is_link = _is_entity(named) and str(parent) not in ("Query", "Campaign")
        is_looked_up = attribute_of(field) is None and named.name != "ID"
        self.has_only_quick_fields &= not is_looked_up or _is_quick(field, parent)
        if named.name.endswith(("Page", "Changes", "JobOutput")):
            own = _PAGE
        else:
            own = _LINK if is_link and is_looked_up else _LOOK_UP if is_looked_up else 1
        is_list = is_list_type(get_nullable_type(field.type))
        is_fan = is_link and not str(parent).endswith(("Page", "Me"))
        times = 1 if not is_list else _LINKS_IN_A_LIST if is_fan else _LIST_LENGTH
        return own + times * self._all(node.selection_set, named)


def _is_entity(kind: GraphQLNamedType) -> bool:
    names = {kind.name, *(each.name for each in getattr(kind, "interfaces", ()))}
    return not names.isdisjoint({"Node", "Playable", "Entity"})


def _is_quick(field: GraphQLField, parent: GraphQLNamedType | None) -> bool:
    """Whether its resolver only reads entities or one thing by id, or hands on part of an event."""
    named = get_named_type(field.type)
    is_read = _is_entity(named) or named.name == "Me" or list(field.args) == ["id"]
    return is_read or str(parent) in ("Subscription", "Changes")


class CostLimit(ValidationRule):
    def enter_operation_definition(self, node: OperationDefinitionNode, *_: object) -> None:
        cost = QueryCost(self.context.schema, self.context.document).of(node)
        if cost > MAX_COST:
            message = f"This query costs {cost:,}, and the limit is {MAX_COST:,}. Ask for less."
            self.report_error(GraphQLError(message, node, extensions={"code": "TOO_COSTLY"}))
