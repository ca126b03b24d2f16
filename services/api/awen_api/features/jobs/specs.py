"""Reading a job's spec as a person writes it."""

from typing import get_args

from awen_core.games import AnySpec
from awen_core.jobs.spec import JobSpec
from awen_core.names import listed, pick
from awen_core.refusals import InvalidInput
from awen_core.validation import MISSING, OBJECT

_KINDS: dict[str, type[JobSpec]] = {
    get_args(spec.model_fields["kind"].annotation)[0]: spec
    for spec in get_args(get_args(AnySpec)[0])
}


def written_spec(document: object) -> JobSpec:
    """The spec of the kind that a document names, however that is capitalised or spaced."""
    if not isinstance(document, dict):
        raise InvalidInput(f"A job's spec {OBJECT}.")
    if document.get("kind") is None:
        raise InvalidInput(f"kind {MISSING}. Give {listed(_KINDS, 'or')}.")
    kind = pick(str(document["kind"]), {kind: kind for kind in _KINDS}, "a kind of job")
    return _KINDS[kind].model_validate(document | {"kind": kind})
