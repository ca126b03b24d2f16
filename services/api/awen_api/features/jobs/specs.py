"""Reading a job's spec as a person writes it."""

from awen_core.games import JOBS
from awen_core.jobs.spec import JobSpec
from awen_core.names import listed, pick
from awen_core.refusals import InvalidInput
from awen_core.validation import MISSING, OBJECT


def parse_spec(document: object) -> JobSpec:
    """The spec of the kind that a document names, however that is capitalised or spaced."""
    if not isinstance(document, dict):
        raise InvalidInput(f"A job's spec {OBJECT}.")
    if document.get("kind") is None:
        raise InvalidInput(f"kind {MISSING}. Give {listed(JOBS, 'or')}.")
    kind = pick(str(document["kind"]), {kind: kind for kind in JOBS}, "a kind of job")
    return JOBS[kind].model_validate(document | {"kind": kind})
