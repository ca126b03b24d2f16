"""A place among the things that one revision affects."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import Annotated, NamedTuple

from pydantic import Field, TypeAdapter

from awen_core.refusals import InvalidInput
from awen_core.values import Id

_Revision = Annotated[int, Field(ge=0, lt=2**31)]
_Word = Annotated[str, Field(pattern=r"^[^\x00]*$")]


class Cursor(NamedTuple):
    """It names the last thing that was sent, so it tells nothing of what is hidden."""

    revision: _Revision
    kind: _Word
    id: Id
    target: _Word = ""
    """For a roll that is sent because of something that it mentions: that thing."""
    mentioned_at: _Revision = 0

    def encode(self) -> str:
        return urlsafe_b64encode(_JSON.dump_json(self)).decode()

    @staticmethod
    def decode(text: str) -> "Cursor":
        try:
            return _JSON.validate_json(urlsafe_b64decode(text))
        except ValueError:
            raise InvalidInput("`after` is not the cursor of an earlier page.") from None


_JSON = TypeAdapter(Cursor)
