"""Every mutation, at `POST /commands/{mutation}`."""

from functools import partial
from inspect import getdoc
from typing import Any

from pydantic import Field
from pydantic.alias_generators import to_snake

from awen_api.context import RequestContext
from awen_api.features.joining.redeeming import RedeemInvitation
from awen_api.features.mutations import MUTATIONS, Mutation, mutate
from awen_api.rest.operations import Operations, Work
from awen_core.names import unknown
from awen_core.refusals import NotFound
from awen_core.values import Value

operations = Operations("Commands")


class Guard(Value):
    expected_revision: int | None = Field(None, ge=0, lt=2**31)
    """The revision last read. Refused if anything it would change has changed since."""


def no_such_command(name: str) -> NotFound:
    refusal = unknown(name[:100], MUTATIONS, "a command")
    return NotFound(refusal.message, refusal.options)


def _run(
    context: RequestContext, body: Value, idempotency_key: str | None, query: Guard | None = None
) -> object:
    return mutate(context, body, idempotency_key, query.expected_revision if query else None)


def _types(mutation: Mutation) -> dict[str, Any]:
    return {
        "context": RequestContext,
        "body": mutation.request,
        **({"query": Guard} if mutation.is_command else {}),
        "idempotency_key": str | None,
        "return": mutation.reply,
    }


for _name, _mutation in MUTATIONS.items():
    operations.add(
        "POST",
        f"/commands/{_name}",
        _run,
        name=f"run_{to_snake(_name)}",
        description=getdoc(_mutation.request),
        types=partial(_types, _mutation),
        work=Work.WRITE,
        needs_token=_mutation.request is not RedeemInvitation,
    )
