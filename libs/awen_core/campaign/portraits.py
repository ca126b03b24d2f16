"""The address of a character's picture. The service keeps it, and never fetches it."""

import re
from typing import Annotated
from urllib.parse import quote

from pydantic import AfterValidator, StringConstraints, ValidationError
from pydantic_core import Url

LONGEST_ADDRESS = 2000

_WEB = re.compile(r"https?://[^/\\\x00-\x1f\x7f-\x9f][^\x00-\x1f\x7f-\x9f]*", re.IGNORECASE)
_NEVER_IN_AN_ADDRESS = re.compile(r'[\s"<>]')
_ADVICE = "Give an http or https address, such as https://example.com/face.png, or null for none."


def _web_address(typed: str) -> str:
    """It stays as it was typed, except for the few characters that no address may hold."""
    try:
        url = Url(typed)
    except ValidationError:
        raise ValueError(_ADVICE) from None
    if not _WEB.fullmatch(typed):
        raise ValueError(_ADVICE)
    if url.username or url.password:
        raise ValueError("must not have a user name or a password in it, since others can read it")
    address = _NEVER_IN_AN_ADDRESS.sub(lambda found: quote(found[0]), typed)
    if len(address) > LONGEST_ADDRESS:
        raise ValueError(f"must not have more than {LONGEST_ADDRESS} characters once it is escaped")
    return address


Portrait = Annotated[
    str,
    StringConstraints(strip_whitespace=True, max_length=LONGEST_ADDRESS),
    AfterValidator(_web_address),
]
