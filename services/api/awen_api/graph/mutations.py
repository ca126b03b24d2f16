"""A mutation for each command. Each answers with its result or with a `Problem`."""

from functools import cache
from inspect import getdoc
from typing import Annotated, Any

import strawberry
from pydantic.alias_generators import to_snake
from strawberry.pydantic import InputValidationError

from awen_api.features.mutations import Mutation, mutate
from awen_api.graph.types import Info, Resolver, declare, described, input_argument, type_name
from awen_api.problems import Problem
from awen_core.refusals import Refusal
from awen_core.validation import invalid_input
from awen_core.values import Value

Key = Annotated[
    str | None, described("Send the same key again to get the first result, not a second one.")
]
Expected = Annotated[
    int | None,
    described("The revision last read. Refused if anything it would change has changed since."),
]


def mutation_resolver(mutation: Mutation) -> Resolver:
    """`CreateFaction` becomes `createFaction(input: CreateFactionInput!): FactionResult!`."""

    def command(
        info: Info, input: Any, idempotency_key: Key = None, expected_revision: Expected = None
    ) -> object:
        return mutate(info.context, input, idempotency_key, expected_revision)

    def other(info: Info, input: Any, idempotency_key: Key = None) -> object:
        return mutate(info.context, input, idempotency_key)

    request, resolve = mutation.request, command if mutation.is_command else other
    name, input = to_snake(request.__name__), input_argument(request, "What to do.")
    return declare(resolve, name, getdoc(request), _or_problem(mutation.reply), input=input)


@cache
def _or_problem(reply: type[Value]) -> Any:
    name = type_name(reply)
    union = strawberry.union(
        f"{name}Result",
        description=f"A `{name}` if the mutation succeeded, and otherwise a `Problem`.",
    )
    return Annotated[reply | Problem, union]


def problem_from(error: Refusal | InputValidationError) -> Problem:
    if isinstance(error, Refusal):
        return Problem.from_refusal(error)
    faults = ({"loc": _within_input(e.location), "msg": e.message} for e in error.errors)
    return Problem.from_refusal(invalid_input(faults))


def _within_input(location: list[str]) -> list[str]:
    return location[1:] if location[:1] == ["input"] else location


class ProblemHandler(strawberry.ExceptionHandler[Refusal | InputValidationError, Problem]):
    """Where a field's union includes `Problem`, a refusal is a result rather than an error."""

    def handle(self, exception: Refusal | InputValidationError, **_: Any) -> Problem:
        return problem_from(exception)
