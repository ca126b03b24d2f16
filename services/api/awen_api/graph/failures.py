"""How failures are reported in a GraphQL reply's `errors`."""

import logging

from graphql import GraphQLError, GraphQLSchema
from strawberry.pydantic import InputValidationError

from awen_api.graph.error_messages import in_plain_words
from awen_api.graph.mutations import problem_from
from awen_api.problems import FAILED, UNAVAILABLE
from awen_api.storage.engines import Unavailable
from awen_core.refusals import Refusal

MAX_ERRORS = 100
_STORED = {"code": "REPLY_INCOMPLETE"}

logger = logging.getLogger(__name__)


class ReplyTooCostly(Exception):
    """Unlike a refusal, this comes after a change has been stored."""

    def __init__(self, refusal: Refusal) -> None:
        done = "A change was stored, but then the reply was given up, with any later mutations."
        super().__init__(f"{done} {refusal.message}")


def report_errors(errors: list[GraphQLError], schema: GraphQLSchema) -> list[GraphQLError]:
    """Give a refusal its code. Anything unexpected goes to the log, not to the client."""
    for error in errors[:MAX_ERRORS]:
        cause = error.original_error
        if isinstance(cause, Refusal | InputValidationError):
            problem = problem_from(cause)
            error.message = problem.message
            error.extensions = {"code": problem.code.name, "options": problem.options}
        elif isinstance(cause, Unavailable):
            error.message, error.extensions = UNAVAILABLE, {"code": "UNAVAILABLE"}
        elif isinstance(cause, ReplyTooCostly):
            error.extensions = _STORED
        elif _is_unexpected(error):
            logger.error("A resolver failed at %s", error.path, exc_info=cause)
            error.message = FAILED
            error.extensions = {"code": "INTERNAL_SERVER_ERROR"}
        else:
            error.message = in_plain_words(error, schema)
            error.extensions = {"code": "INVALID_INPUT"} | (error.extensions or {})
    return errors[:MAX_ERRORS]


def mark_as_stored(errors: list[GraphQLError]) -> None:
    """For a mutation: an error within a result is no refusal, since the change has been made."""
    for error in errors:
        if len(error.path or ()) > 1:
            error.message = f"The change was stored, but its reply is not whole. {error.message}"
            error.extensions = _STORED


def _is_unexpected(error: GraphQLError) -> bool:
    """Faults in the query are GraphQL's own errors, or its parser running out of stack."""
    cause = error.original_error
    return cause is not None and not isinstance(cause, GraphQLError | RecursionError)
