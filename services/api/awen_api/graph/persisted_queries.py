"""Apollo's automatic persisted queries: once a query has been sent, its hash can stand for it."""

import sys
from hashlib import sha256
from typing import Any

from cachetools import LRUCache

from awen_api.base.budget import MB
from awen_api.graph.documents import MAX_CHARACTERS
from awen_core.refusals import InvalidInput

MAX_BYTES = 8 * MB
_KEY_BYTES = 600


class UnknownHash(Exception):
    """Clients answer this by sending the query, so it does not matter which process is asked."""


class PersistedQueries:
    """Each caller has their own, since a query's text can name something that is hidden."""

    def __init__(self) -> None:
        self._queries = LRUCache[tuple[str, str], str](
            MAX_BYTES, lambda query: sys.getsizeof(query) + _KEY_BYTES
        )

    def find(self, caller: str, extension: Any) -> str:
        if query := self._queries.get((caller, _hash_in(extension))):
            return query
        raise UnknownHash

    def add(self, caller: str, extension: Any, query: str) -> None:
        digest = sha256(query.encode()).hexdigest()
        if digest != _hash_in(extension):
            raise InvalidInput("`sha256Hash` is not the SHA-256 hash of this query.")
        if len(query) <= MAX_CHARACTERS:
            self._queries[caller, digest] = query


def _hash_in(extension: Any) -> str:
    match extension:
        case {"version": 1, "sha256Hash": str(digest)}:
            return digest.lower()
    raise InvalidInput("`persistedQuery` must have a `sha256Hash`, and a `version` of 1.")
