"""Advice that is worked out at once, within the request's allowance of odds."""

from collections.abc import Callable
from inspect import getdoc
from typing import Annotated, Any, get_type_hints
from weakref import WeakKeyDictionary

import strawberry

from awen_api.context import RequestContext
from awen_api.graph.types import Info, described, input_for, output
from awen_core.advice.placements import placements
from awen_core.advice.purchases import best_purchases
from awen_core.advice.threats import nearest_threat
from awen_core.refusals import TooCostly

MAX_QUESTIONS = 10

_asked: WeakKeyDictionary[RequestContext, int] = WeakKeyDictionary()


def _advice(advise: Callable[..., object]) -> Any:
    """A field for a function of a table, a question and a way to reckon odds."""
    hints = get_type_hints(advise)

    def resolve(info: Info, input: Any) -> object:
        context = info.context
        _asked[context] = _asked.get(context, 0) + 1
        if _asked[context] > MAX_QUESTIONS:
            raise TooCostly(f"One request can ask for {MAX_QUESTIONS} pieces of advice at most.")
        return advise(context.table, input, context.odds_budget.odds)

    resolve.__annotations__ |= {
        "input": Annotated[input_for(hints["question"]), described("The question.")],
        "return": output(hints["return"]) | None,
    }
    return strawberry.field(resolve, description=getdoc(hints["return"]))


@strawberry.type
class AdviceReads:
    threat_advice = _advice(nearest_threat)
    purchase_advice = _advice(best_purchases)
    placement_advice = _advice(placements)
