"""What a change adds to the database, and what a rename sends to clients."""

from uuid import uuid4

from sqlalchemy import NullPool, create_engine, make_url, text

_REPEATS = 200
_LATER_ROUNDS = 4
_SIZES = {
    "postgresql": "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables",
    "sqlite": "SELECT (page_count - freelist_count) * page_size"
    " FROM pragma_page_count, pragma_freelist_count, pragma_page_size",
}


def stored_bytes(database_url):
    """Tables, indexes and dead rows, but not the write-ahead log."""
    url = make_url(database_url)
    with create_engine(url, poolclass=NullPool).connect() as connection:
        return int(connection.scalar(text(_SIZES[url.get_backend_name()])))


def change_wealth(guide, hero, _rival):
    guide.do("adjustWealth", key=_key(), character=hero["id"], by=1)


def roll_in_one_step(guide, hero, _rival):
    guide.do("rollExchange", key=_key(), character=hero["id"], calls=_call(hero), threat=3)


def stage_exchange(guide, hero, rival):
    terms = {"character": hero["id"], "target": rival["id"], "takesTurn": False}
    id = guide.do("declareExchange", "Exchange { id }", key=_key(), **terms)["id"]
    guide.do("respondToExchange", key=_key(), exchange=id, calls=_call(rival))
    guide.do("callTraits", key=_key(), exchange=id, side="ACTOR", calls=_call(hero))
    for side in ("ACTOR", "OPPOSITION"):
        guide.do("readyHand", key=_key(), exchange=id, side=side)
    guide.do("rollDice", key=_key(), exchange=id)


CHANGES = {
    "A change of wealth": change_wealth,
    "An exchange in one step": roll_in_one_step,
    "A staged exchange: declare, respond, call, ready twice and roll": stage_exchange,
}


def bytes_stored(admin, database_url):
    """For each kind of change, with an idempotency key on every request.

    The first figure is the growth at once. PostgreSQL reuses the space of old rows only after a
    vacuum, so the second is the growth over later rounds with a plain vacuum before each.
    """
    guide = admin.found()
    guide.do("createRandomWorld", seed=1)
    hero, rival, *_ = guide.campaign("characters { id traits { name } }")["characters"]
    for name, change in CHANGES.items():
        sizes = [stored_bytes(database_url)]
        for _ in range(1 + _LATER_ROUNDS):
            for _ in range(_REPEATS):
                change(guide, hero, rival)
            sizes.append(stored_bytes(database_url))
            _vacuum(database_url)
        at_once, later = sizes[1] - sizes[0], (sizes[-1] - sizes[1]) / _LATER_ROUNDS
        yield name, at_once / _REPEATS, later / _REPEATS


def _vacuum(database_url):
    """What autovacuum does about once a minute. SQLite needs none to reuse space."""
    engine = create_engine(database_url, poolclass=NullPool, isolation_level="AUTOCOMMIT")
    if engine.name == "postgresql":
        with engine.connect() as connection:
            connection.execute(text("VACUUM (TRUNCATE false)"))


def sent_for_rename(target):
    """The changes, and their bytes before compression, in a sync after a veteran is renamed."""
    seat = target.veteran()
    guide, page = target.client(seat), {"revision": target.revision(seat), "more": True}
    guide.do("updateCharacter", id=seat.character, name="Heidrun the Old")
    changes = size = 0
    while page["more"]:
        reply = guide.get(f"/v1/campaigns/{seat.campaign}/changes?since={page['revision']}")
        page = reply.raise_for_status().json()
        changes, size = changes + len(page["changes"]), size + len(reply.content)
    return changes, size


def _key():
    return str(uuid4())


def _call(character):
    return [character["traits"][0]["name"]]
