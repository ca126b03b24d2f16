"""The server that misbehaving callers meet, and the campaigns that several of them use."""

import asyncio
import secrets
from contextlib import closing
from functools import cached_property

from harness.large_campaigns import awen_campaign
from harness.misbehaving.plans import SUCCESSES
from harness.raw_clients import Connection
from harness.seats import Seat, seat_of

_LONGEST_TEXT = 20_000
_IMPORT_SECONDS = 300


def long_text():
    """Random, so that it does not compress to nothing."""
    return secrets.token_urlsafe(_LONGEST_TEXT)[:_LONGEST_TEXT]


def aliases(selection, count):
    return " ".join(f"a{number}: {selection}" for number in range(count))


class Target:
    """`admin` is a client with the admin key. `share` scales what is slow to prepare."""

    def __init__(self, url, admin, share=1.0):
        self.url, self.admin, self._share = url, admin, share

    def new_seat(self):
        return seat_of(self.admin.found())

    def client(self, seat):
        return self.admin.using(seat.token)

    def revision(self, seat):
        return self.client(seat).campaign("revision")["revision"]

    @cached_property
    def large(self):
        """The Guide of a campaign at the stated limits, which has just been imported."""
        export = awen_campaign(self._share).export()
        reply = self.admin.post("/v1/campaigns/import", content=export, timeout=_IMPORT_SECONDS)
        assert reply.is_success, reply.text
        guide = self.admin.using(reply.json()["tokens"]["guide"])
        first = guide.campaign("characters { id }")["characters"][0]
        return Seat(guide.token, guide.campaign_id, first["id"])

    @cached_property
    def wordy(self):
        """A spectator of a campaign with 8 MB of notes."""
        guide = self.admin.found()
        for number in range(400):
            guide.do("createNote", name=f"Note {number}", text=long_text(), hidden=False)
        return seat_of(guide)._replace(token=guide.invite("SPECTATOR").token)

    def heavy_sheet(self):
        """A player who has bought 35 items with the longest descriptions, or all that fit."""
        guide = self.admin.found()
        seat, player = seat_of(guide), guide.invite("PLAYER")
        me = player.query("{ me { player } }")["me"]
        guide.do("assignCharacter", id=seat.character, player=me["player"])
        guide.do("adjustWealth", character=seat.character, by=1000)
        gear = {"effect": "PLACE_DIE", "durability": "DEGRADING", "rating": 1}
        for number in range(35):
            item = gear | {"name": f"Charm {number}", "description": long_text()}
            bought = player.attempt("buyGear", character=seat.character, **item)
            assert bought.get("code") in (None, "TOO_LARGE"), bought
        return seat._replace(token=player.token)

    def veteran(self):
        """The Guide of a character with 1,000 past exchanges."""
        seat = self.new_seat()

        async def roll():
            with closing(Connection(self.url)) as connection:
                for _ in range(round(1000 * self._share)):
                    assert await connection.ask(seat.roll()) in SUCCESSES

        asyncio.run(roll())
        return seat
