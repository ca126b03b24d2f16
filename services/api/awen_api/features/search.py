"""Finding things in a campaign by name."""

from collections.abc import Callable, Iterator

from awen_core.campaign.regions import Marker, Region
from awen_core.campaign.table import Table
from awen_core.games import ENTITIES
from awen_core.names import fold, identity, is_latin, unaccented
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
    marker: Marker | None = None
    """For a site: which of its region's it is."""


def search_names(table: Table, text: str) -> list[Found]:
    """Names that hold the text as typed, then without accents or vowel marks, then in Latin.

    Unrelated words sound alike in other scripts, so text in one is matched loosely only when
    nothing holds it as typed, and never against a Latin name.
    """
    text = text.strip()[:200]
    if not identity(text):
        raise InvalidInput("Give some of a name to search for.")
    everything = list(_named(table))
    found = _containing(text, everything, identity)
    found += _containing(text, everything, lambda name: unaccented(identity(name)) or name)
    if is_latin(text):
        found += _containing(text, everything, fold)
    elif not found:
        found = _containing(text, [each for each in everything if not is_latin(each.name)], fold)
    return list(dict.fromkeys(found))[:MAX_FOUND]


def _containing(text: str, among: list[Found], form: Callable[[str], str]) -> list[Found]:
    """The closest come first."""
    wanted = form(text)
    found = [each for each in among if wanted in form(each.name)]
    return sorted(found, key=lambda each: (form(each.name).index(wanted), len(each.name)))


def _named(table: Table) -> Iterator[Found]:
    for kind in ENTITIES.values():
        for entity in table.visible(kind) if "name" in kind.public_fields else ():
            if name := vars(entity)["name"]:
                yield Found(kind=kind.kind, id=entity.id, name=name)
    for region in table.visible(Region):
        for site in region.view(table).sites:
            if site.name:
                yield Found(kind="site", id=region.id, name=site.name, marker=site.marker)
