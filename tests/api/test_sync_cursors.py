"""A cursor of sync may name something hidden, so a client can neither read nor alter it."""

from base64 import urlsafe_b64decode, urlsafe_b64encode

import pytest

from awen_api.features.sync.cursors import Cursor
from awen_api.storage.log import Position
from awen_api.storage.mentions import Mention
from awen_core.refusals import InvalidInput

SPY = "0123456789abcdef0123"
SHORT = Cursor(Position(7))
LONG = Cursor(Position(7, "edge character", SPY), Mention(SPY, "edge roll", 5, SPY))


@pytest.mark.parametrize("cursor", [SHORT, LONG])
def test_a_cursor_is_always_sealed_alike_and_opens_only_with_its_key(cursor):
    sealed = cursor.seal("key")
    assert (cursor.seal("key"), Cursor.unseal(sealed, "key")) == (sealed, cursor)
    with pytest.raises(InvalidInput):
        Cursor.unseal(sealed, "another key")


def test_a_sealed_cursor_shows_neither_what_it_names_nor_how_much():
    assert SPY.encode() not in urlsafe_b64decode(LONG.seal("key"))
    assert len(LONG.seal("key")) == len(SHORT.seal("key"))


def test_a_cursor_that_is_altered_or_cut_short_anywhere_is_refused():
    data = urlsafe_b64decode(LONG.seal("key"))
    for at, byte in enumerate(data):
        for spoilt in (data[:at], data[:at] + bytes([byte ^ 1]) + data[at + 1 :]):
            with pytest.raises(InvalidInput, match="not the cursor of an earlier page"):
                Cursor.unseal(urlsafe_b64encode(spoilt).decode(), "key")
