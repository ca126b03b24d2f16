"""Finding things in a campaign by name."""

from collections.abc import Iterator

from awen_core.campaign.entities import Entity
from awen_core.campaign.regions import Region
from awen_core.campaign.table import Table
from awen_core.names import fold
from awen_core.refusals import InvalidInput
from awen_core.values import Id, Value

MAX_FOUND = 200


class Found(Value):
    """Something whose name matches."""

    kind: str
    """What it is, such as "character"."""
    id: Id
    """Its id. For a site, its region's."""
    name: str
    """Its name."""


def search(table: Table, text: str) -> list[Found]:
    """Names that hold the text, whatever their case and accents. Closest matches come first."""
    wanted = fold(text.strip()[:200])
    if not wanted:
        raise InvalidInput("Give some of a name to search for.")
    found = [each for each in _named(table) if wanted in fold(each.name)]
    return sorted(found, key=lambda f: (fold(f.name).index(wanted), len(f.name)))[:MAX_FOUND]


def _named(table: Table) -> Iterator[Found]:
    for kind in Entity.kinds.values():
        for entity in table.visible(kind) if "name" in kind.model_fields else ():
            if name := getattr(entity.view(table), "name", None):
                yield Found(kind=kind.kind, id=entity.id, name=name)
    for region in table.visible(Region):
        for site in region.view(table).sites:
            if site.name:
                yield Found(kind="site", id=region.id, name=site.name)
