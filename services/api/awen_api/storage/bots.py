"""The token check for a request that names a seat. Other requests never come here."""

import json
import time
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import unquote

from sqlalchemy import bindparam

from awen_api.base.callers import NOT_A_BOT, Caller
from awen_api.storage.database import Database
from awen_api.storage.statements import Statement, as_list, is_one_of
from awen_api.storage.tables import entities, tokens
from awen_api.storage.tokens import WORKING, Identity, hash_of, identity_in
from awen_core.campaign.players import Player
from awen_core.campaign.viewers import Role, Viewer
from awen_core.names import same
from awen_core.refusals import Forbidden, InvalidInput, NotFound, Refusal, shortened

_seats = entities.alias("seats")
_of_a_bot = (
    tokens.c.acts_for.is_not(None)
    & (_seats.c.campaign == tokens.c.campaign)
    & (_seats.c.kind == bindparam("of_kind"))
)
# One statement, so that the seats are those of the revision that it reads.
_WITH_SEATS = Statement(
    WORKING.add_columns(tokens.c.acts_for, tokens.c.acts_for_all, _seats.c.body)
    .outerjoin_from(tokens, _seats, _of_a_bot)
    .where(is_one_of(tokens.c.hash, "secrets"))
)


class Claim(NamedTuple):
    """A token's secret, and the id or name of the seat that it asks to act for."""

    secret: str
    seat: str


class _Seat(NamedTuple):
    id: str
    name: str


def check_claims(database: Database, claims: Collection[Claim]) -> dict[Claim, Identity | Refusal]:
    """The answer to each claim whose token works, with one query."""
    hashes = {claim: hash_of(claim.secret) for claim in claims}
    wanted = {"secrets": as_list(hashes.values()), "now": time.time(), "of_kind": Player.kind}
    found, seats = {}, defaultdict[str, list[_Seat]](list)
    for row in database.look_up(_WITH_SEATS, wanted):
        found[row[0]] = row
        if body := row[-1]:
            seat = json.loads(body)
            seats[row[0]].append(_Seat(seat["id"], seat["name"]))
    answers: dict[Claim, Identity | Refusal] = {}
    for claim, hash in hashes.items():
        if hash in found:
            *columns, listed, is_for_all, _ = found[hash]
            bot, revision = identity_in(columns)
            if listed is None:
                answers[claim] = Forbidden(NOT_A_BOT)
                continue
            allowed = {seat.id for seat in seats[hash]} if is_for_all else set(json.loads(listed))
            seat = _choose(claim.seat, seats[hash], allowed)
            answers[claim] = seat if isinstance(seat, Refusal) else (_acting(bot, seat), revision)
    return answers


def _choose(named: str, seats: list[_Seat], allowed: set[str]) -> _Seat | Refusal:
    """A name is looked for among all the seats, so it never means another for a different bot."""
    found = (
        [seat for seat in seats if seat.id == named]
        or [seat for seat in seats if same(seat.name, named)]
        or [seat for seat in seats if same(seat.name, unquote(named))]
    )
    offered = sorted(seat.name for seat in seats if seat.id in allowed)
    if not found:
        return NotFound(f'No seat has the id or name "{shortened(named)}".', offered)
    if len(found) > 1:
        ids = sorted(seat.id for seat in found)
        return InvalidInput(f'Several seats are called "{found[0].name}". Send an id.', ids)
    if found[0].id not in allowed:
        return Forbidden(f"The Guide has not let this bot act for {found[0].name}.", offered)
    return found[0]


def _acting(bot: Caller, seat: _Seat) -> Caller:
    viewer = Viewer(Role.PLAYER, seat.id)
    return replace(bot, id=f"{bot.id}/{seat.id}", viewer=viewer, acting_for=seat.name)
