"""The `Campaign` type, from which everything in a campaign is read."""

from typing import Annotated, Any, ClassVar

import strawberry
import strawberry.pydantic

from awen_api.access.issuing import list_tokens
from awen_api.graph.types import Info, described, output, part
from awen_api.paging import ExchangePage, latest_exchanges
from awen_api.storage.tokens import Token
from awen_core.campaign.campaigns import CampaignView
from awen_core.campaign.entities import Entity
from awen_core.campaign.factions import Faction, FactionView
from awen_core.campaign.players import Player, PlayerView
from awen_core.campaign.regions import Region, RegionView
from awen_core.characters.character import Character, CharacterView
from awen_core.values import Value


def _every(kind: type[Entity], view: type[Value]) -> Any:
    def resolve(info: Info) -> object:
        table = info.context.table
        return [entity.view(table) for entity in table.visible(kind)]

    resolve.__annotations__["return"] = list[output(view)]  # type: ignore[misc]
    description = f"Every {kind.kind} that the viewer may see, in order of creation."
    return strawberry.pydantic.field(resolve, description=description)


output(ExchangePage)
output(Token)


@output
class Campaign(CampaignView):
    """One table's game and everything in it. Its revision rises with every change."""

    players: ClassVar[Any] = _every(Player, PlayerView)
    characters: ClassVar[Any] = _every(Character, CharacterView)
    regions: ClassVar[Any] = _every(Region, RegionView)
    factions: ClassVar[Any] = _every(Faction, FactionView)

    @part
    def exchanges(
        self,
        info: Info,
        last: Annotated[int, described("How many, up to 200.")] = 20,
        before: Annotated[str | None, described("A page's `cursor`, for the one before.")] = None,
    ) -> ExchangePage:
        """The latest exchanges, oldest first."""
        return latest_exchanges(info.context, last, before)

    @part
    def tokens(self, info: Info) -> list[Token] | None:
        """The campaign's tokens. For the Guide."""
        return list_tokens(info.context)
