"""Refusing Redis in cluster mode, where rq's transactions over several keys cannot run."""

from redis import Redis
from redis.exceptions import ClusterCrossSlotError, ClusterDownError, ResponseError

from awen_core.refusals import InvalidInput
from awen_queue.messages import LONG_JOBS, SHORT_JOBS


def refuse_cluster(redis: Redis) -> None:
    """Ask about two keys in different slots. Raises `RedisError` if Redis cannot be used at all."""
    try:
        redis.exists(SHORT_JOBS, LONG_JOBS)
    except ResponseError as error:
        # With a database other than 0, a cluster refuses the connection's SELECT instead.
        if isinstance(error, ClusterCrossSlotError | ClusterDownError) or "cluster" in str(error):
            raise InvalidInput(
                "The Redis at AWEN_REDIS_URL is in cluster mode, in which jobs cannot run. "
                "Use one with cluster mode turned off."
            ) from None
        raise
