"""A mutation for each command. Each answers with its result or with a `Problem`."""

from functools import cache
from inspect import getdoc
from typing import Annotated, Any, get_type_hints

import strawberry
from pydantic.alias_generators import to_snake
from strawberry.pydantic import InputValidationError

from awen_api.context import reply_type
from awen_api.features.jobs.submitting import submit
from awen_api.graph.types import Info, Resolver, declare, described, input_argument, type_name
from awen_api.problems import Problem
from awen_api.storage.jobs import JobView
from awen_core.blank_names import refuse_blank_names
from awen_core.campaign.commands import Command
from awen_core.games import JOBS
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


def command_mutation(command: type[Command]) -> Resolver:
    """`CreateFaction` becomes `createFaction(input: CreateFactionInput!): FactionResult!`."""

    def resolve(
        info: Info, input: Command, idempotency_key: Key = None, expected_revision: Expected = None
    ) -> object:
        refuse_blank_names(input)
        return info.context.run(input, idempotency_key, expected_revision)

    return _mutation(command, resolve, reply_type(command))


def service_mutation(request: type[Value]) -> Resolver:
    """A mutation that is not a command of a game: a model with `run(context, key)`."""

    def resolve(info: Info, input: Any, idempotency_key: Key = None) -> object:
        refuse_blank_names(input)
        return input.run(info.context, idempotency_key)

    return _mutation(request, resolve, get_type_hints(vars(request)["run"])["return"])


def job_mutation(request: type[Value], kind: str) -> Resolver:
    """A mutation that submits a job of this kind, with the request's fields as its spec."""

    def resolve(info: Info, input: Value, idempotency_key: Key = None) -> object:
        refuse_blank_names(input)
        spec = JOBS[kind].model_validate(input.model_dump() | {"kind": kind})
        return submit(info.context, spec, idempotency_key)

    return _mutation(request, resolve, JobView)


def _mutation(request: type[Value], resolve: Resolver, reply: type[Value]) -> Resolver:
    name, input = to_snake(request.__name__), input_argument(request, "What to do.")
    return declare(resolve, name, getdoc(request), _or_problem(reply), input=input)


@cache
def _or_problem(reply: type[Value]) -> Any:
    name = type_name(reply)
    union = strawberry.union(f"{name}Result", description=f"The {name}, or why there is none.")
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
