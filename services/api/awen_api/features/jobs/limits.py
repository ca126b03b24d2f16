"""How much one token may ask of the workers and of the database, and for how long."""

from sqlalchemy import Connection, func, select

from awen_api.storage.job_tables import jobs
from awen_core.refusals import RateLimited

MAX_UNFINISHED = 100
MAX_MEGABYTES = 500
HOURS_TO_FINISH = 6
DAYS_KEPT = 7

# However small its result, a job counts for this much, which bounds the number of them.
BYTES_A_JOB = 10_000

NO_ROOM = (
    f"A token's jobs may take up {MAX_MEGABYTES} MB, and there is no room for this one. "
    "Delete some old jobs, or ask for less."
)


def check_unfinished(connection: Connection, submitter: str) -> None:
    unfinished = select(func.count()).where(
        jobs.c.submitter == submitter, jobs.c.ended_at.is_(None)
    )
    if connection.execute(unfinished).scalar_one() >= MAX_UNFINISHED:
        raise RateLimited(
            f"A token may have {MAX_UNFINISHED} unfinished jobs at once. "
            "Wait for one to finish, or cancel one."
        )


def has_room(connection: Connection, submitter: str, more: int = 0) -> bool:
    """Whether a token's jobs would be within their limit with `more` bytes."""
    stored = connection.scalar(select(func.sum(jobs.c.size)).where(jobs.c.submitter == submitter))
    return (stored or 0) + more <= MAX_MEGABYTES * 1_000_000


def deadline(accepted: float) -> float:
    return accepted + HOURS_TO_FINISH * 3_600


def expiry(ended: float) -> float:
    return ended + DAYS_KEPT * 86_400
