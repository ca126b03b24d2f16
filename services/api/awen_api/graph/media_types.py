"""Choosing the form of a GraphQL reply from the request's `Accept` header."""

import re
from functools import lru_cache
from typing import NamedTuple

JSON = b"application/json"
GRAPHQL_RESPONSE = b"application/graphql-response+json"
_EVENT_STREAM = b"text/event-stream"

_OFFERED = {
    JSON: JSON,
    GRAPHQL_RESPONSE: GRAPHQL_RESPONSE,
    _EVENT_STREAM: _EVENT_STREAM,
    b"application/*": JSON,
    b"*/*": JSON,
}
_QUALITY = re.compile(rb";\s*q=([01](?:\.\d{0,3})?|\.\d{1,3})")
_READ_BYTES = 1024


class Accepted(NamedTuple):
    json: bytes
    """The media type for a single reply. It is plain JSON if the client asks for neither."""
    allows_stream: bool
    prefers_stream: bool


def accepted(header: bytes) -> Accepted:
    """The highest `q` wins, then a type that is named over a wildcard, and then the first."""
    return _accepted(header[:_READ_BYTES])


@lru_cache(maxsize=64)
def _accepted(header: bytes) -> Accepted:
    ranked = []
    for position, item in enumerate(header.lower().split(b",")):
        name, given = item.partition(b";")[0].strip(), _QUALITY.search(item)
        if name in _OFFERED and (quality := float(given[1]) if given else 1):
            ranked.append((-quality, b"*" in name, position, _OFFERED[name]))
    order = [offered for *_, offered in sorted(ranked)]
    json = next((offered for offered in order if offered != _EVENT_STREAM), JSON)
    return Accepted(json, _EVENT_STREAM in order, order[:1] == [_EVENT_STREAM])
