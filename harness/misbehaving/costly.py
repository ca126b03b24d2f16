"""Callers whose short requests take much work."""

from itertools import chain, count, cycle, product

from harness.misbehaving.plans import Plan, asking, subscribing
from harness.misbehaving.target import aliases
from harness.raw_clients import by_websocket, graphql, request

_TIES = aliases("ties { id }", 90)


def costly_odds(_target):
    """48 costly odds at once, with no token"""
    hands = cycle(product(range(1, 7), range(1, 7), range(56, 61), range(51, 56)))
    path = "/v1/odds?place={}&against_place={}&dice={}&against={}"
    return Plan([asking(request(None, path.format(*hand)) for hand in hands)] * 48)


def costly_subscription(target):
    """A costly selection in a subscription"""
    seat = target.large
    entity = f"entity {{ ... on Character {{ {_TIES} }} }}"
    query = f"subscription {{ changes {{ changes {{ {entity} }} }} }}"
    edits = (seat.update(notes=f"Day {n}") for n in count())
    return Plan([subscribing(by_websocket, seat.token, query), asking(edits)])


def costly_mutation(target):
    """A costly selection in a mutation's reply"""
    seat = target.large
    return Plan([asking(seat.update(_TIES, notes=f"Night {n}") for n in count())])


def everyones_ties(target):
    """`characters { ties }` at the stated limits"""
    return Plan([_reading(target.large.token, "characters { ties { id } }")], enough=1)


def open_exchanges(target):
    """`openExchanges { turns odds }` at the stated limits"""
    fields = "openExchanges { turns { available { name } best { name } } odds { win } }"
    return Plan([_reading(target.large.token, fields)], enough=1)


def imported_history(target):
    """`history(last: 2)` after a large import"""
    entries = "nodes { touched { entityId after } }"
    return Plan([_reading(target.large.token, f"history(last: 2) {{ {entries} }}")], enough=1)


def renaming(target):
    """Renaming a character with 1,000 past exchanges, and syncing"""
    seat = target.veteran()
    turns = ((seat.update(name=f"Heidrun {n}"), seat.sync(n)) for n in count(target.revision(seat)))
    return Plan([asking(chain.from_iterable(turns))])


def slow_validation(_target):
    """Queries that are slow to validate, with no token"""
    repeated = "kiths { name } " * 2400
    queries = (graphql(None, f"query Q{n} {{ catalog {{ {repeated} }} }}") for n in count())
    return Plan([asking(queries)] * 4, also=["INVALID_INPUT"])


def many_tokens(target):
    """A Guide who spreads costly reads over 50 tokens"""
    guide = target.client(target.large)
    tokens = [guide.invite("GUIDE").token for _ in range(50)]
    return Plan([_reading(token, "characters { name traits { name } }") for token in tokens])


def _reading(token, fields):
    return asking(graphql(token, f"{{ campaign {{ {fields} }} }}", n=n) for n in count())


CALLERS = [
    costly_odds,
    imported_history,  # Before those that add to the large campaign's history.
    everyones_ties,
    open_exchanges,
    costly_subscription,
    costly_mutation,
    renaming,
    slow_validation,
    many_tokens,
]
