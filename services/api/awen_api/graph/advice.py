"""Advice that is worked out at once, within the request's allowance of odds."""

from collections.abc import Callable
from inspect import getdoc
from typing import Annotated, Any, get_type_hints
from weakref import WeakKeyDictionary

import strawberry

from awen_api.graph.types import Info, described, input_for, output
from awen_api.context import Visit
from awen_core.advice.placements import placements
from awen_core.advice.purchases import best_purchases
from awen_core.advice.threats import nearest_threat
from awen_core.refusals import TooCostly

MAX_QUESTIONS = 10

_asked: WeakKeyDictionary[Visit, int] = WeakKeyDictionary()


def _advice(advise: Callable[..., object]) -> Any:
    """A field for a function of a table, a question and a way to reckon odds."""
    hints = get_type_hints(advise)

    def resolve(info: Info, input: Any) -> object:
        visit = info.context
        _asked[visit] = _asked.get(visit, 0) + 1
        if _asked[visit] > MAX_QUESTIONS:
            raise TooCostly(f"One request can ask for {MAX_QUESTIONS} pieces of advice at most.")
        return advise(visit.table, input, visit.odds.reckon)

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
