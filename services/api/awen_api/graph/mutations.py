"""A mutation for each command. Each answers with its result or with a `Problem`."""

from collections.abc import Callable
from functools import cache
from inspect import getdoc
from typing import Annotated, Any, get_type_hints

import strawberry
from pydantic.alias_generators import to_snake
from strawberry.pydantic import InputValidationError
from strawberry.types.field import StrawberryField

from awen_api.context import reply_type
from awen_api.graph.types import Info, described, input_for, output
from awen_api.problems import Problem
from awen_core.blank_names import refuse_blank_names
from awen_core.campaign.commands import Command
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

output(Problem)


def mutation(command: type[Command]) -> StrawberryField:
    """`CreateFaction` becomes `createFaction(input: CreateFactionInput!): FactionResult!`."""

    def resolve(
        info: Info, input: Command, idempotency_key: Key = None, expected_revision: Expected = None
    ) -> object:
        refuse_blank_names(input)
        return info.context.run(input, idempotency_key, expected_revision)

    return _field(command, resolve, reply_type(command))


def service_mutation(request: type[Value]) -> StrawberryField:
    """A mutation that is not a move in a campaign: a model with `run(visit, key)`."""

    def resolve(info: Info, input: Any, idempotency_key: Key = None) -> object:
        refuse_blank_names(input)
        return input.run(info.context, idempotency_key)

    return _field(request, resolve, get_type_hints(vars(request)["run"])["return"])


def _field(
    request: type[Value], resolve: Callable[..., object], reply: type[Value]
) -> StrawberryField:
    resolve.__name__ = to_snake(request.__name__)
    resolve.__annotations__ |= {
        "input": Annotated[input_for(request), described("What to do.")],
        "return": _or_problem(reply),
    }
    field: StrawberryField = strawberry.mutation(resolve, description=getdoc(request))
    return field


@cache
def _or_problem(reply: type[Value]) -> Any:
    name = reply.__name__.removesuffix("View")
    union = strawberry.union(f"{name}Result", description=f"The {name}, or why there is none.")
    return Annotated[output(reply) | Problem, union]


def problem_from(error: Refusal | InputValidationError) -> Problem:
    if isinstance(error, Refusal):
        return Problem.from_refusal(error)
    faults = ({"loc": _within_input(e.location), "msg": e.message} for e in error.errors)
    return Problem.from_refusal(invalid_input(faults))


def _within_input(location: list[str]) -> list[str]:
    return location[1:] if location[:1] == ["input"] else location


class ProblemHandler(strawberry.ExceptionHandler[Refusal | InputValidationError, Problem]):
    """Where a field's union has room for it, a refusal is a result rather than an error."""

    def handle(self, exception: Refusal | InputValidationError, **_: Any) -> Problem:
        return problem_from(exception)
