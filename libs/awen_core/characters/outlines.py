"""The little that some rules need to know of every character."""

from pydantic import BaseModel

from awen_core.campaign.entities import Outline
from awen_core.campaign.visibility import Private
from awen_core.characters.character import Character
from awen_core.values import Id


class _Unread(BaseModel):
    """Something of which it matters only that it is there."""


class CharacterOutline(Outline):
    kind = Character.kind
    whole = Character

    name: Private[str]
    hidden: Private[bool] = False
    player: Private[Id | None] = None
    gear: Private[tuple[_Unread, ...]] = ()
    injuries: Private[tuple[_Unread, ...]] = ()
    out_of_play: Private[_Unread | None] = None
    set_aside: Private[_Unread | None] = None
