"""What the generator has to work with, from the data files that ship with this package.

In a line, `{target}` is a slot, and `{Target}` is the same slot at the start of a sentence.
"""

import re
import tomllib
from enum import StrEnum, auto
from functools import cache, cached_property
from importlib.resources import files

from awen_core.catalog.relations import Relation
from awen_core.power_plays.sheet.record import Openness
from awen_core.values import Value

Lines = tuple[str, ...]


class HasKeywords(Value):
    """`keywords` match the starts of words in users' text. `|` parts them, and `$` ends a word."""

    keywords: str = ""

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        stems = self.keywords.replace("$", r"\b")
        return re.compile(rf"\b(?:{stems or '(?!)'})", re.IGNORECASE)

    def hits(self, text: str) -> int:
        return len(self._pattern.findall(text))


class Resource(Value):
    """Something that a faction has, and the means of acting that it gives."""

    means: str
    text: str


class Means(HasKeywords):
    """A way of exerting force: lines for using it in a deed, offering it, and joining in."""

    using: Lines
    offers: Lines
    moves: Lines


class GroupType(HasKeywords):
    """Such as soldiers or merchants. `resources` are keyed by means, and `envoys` are visitors."""

    resources: dict[str, Lines]
    envoys: Lines


class ImpliedGroup(Value):
    """A group that a trait implies, with what it was to a character and why it would ask them."""

    name: str
    group_type: str
    means: str
    resource: str
    past: str = ""
    because: str = ""


class Intent(StrEnum):
    """What an aim would do with the thing contested."""

    SEIZE = auto()
    KEEP = auto()
    END = auto()


class FactionAim(HasKeywords):
    """One thing to want in a matter, and the group_types that would want it."""

    text: str
    intent: Intent
    group_types: str

    def collides_with(self, other: "FactionAim") -> bool:
        return self.intent is not other.intent or self.intent is Intent.SEIZE


class Matter(Value):
    """Something to fight over, with what `causes` the fight and the `dooms` that it may end in."""

    slots: dict[str, str]
    causes: Lines
    dooms: Lines
    aims: tuple[FactionAim, ...]


class Incident(Value):
    """Something that happens in the strife. The roles in `many` cannot be a single person."""

    kind: str
    text: str
    many: Lines = ()


class Deed(Incident):
    """A first move. It can be hidden if it has a `frame`, and open if it has a `boast`."""

    means: str
    suits: str
    title: str
    wrong: str
    boast: str = ""
    frame: str = ""
    secret: str
    proof: str
    clue: str
    mend: str
    bury: str

    @property
    def manners(self) -> list[Openness]:
        covert = [Openness.HIDDEN, Openness.FRAMED, Openness.FRAMED] if self.frame else []
        return [Openness.OPEN, *covert] if self.boast else covert


class Reaction(Incident):
    """A blow in return. `relief` is what those caught in it ask for."""

    means: str
    relief: str


class Twist(Incident):
    """A part of the truth that neither side knows, and a `hint` of it."""

    hint: str


class Phrasing(Value):
    """Lines for one kind of connection: the shared `past`, and a visitor's reason to come."""

    past: Lines
    because: Lines


class Material(Value):
    default_location: str
    spare_names: Lines
    useless: HasKeywords
    means: dict[str, Means]
    group_types: dict[str, GroupType]
    lone_resources: dict[str, Lines]
    implied: dict[str, ImpliedGroup]
    locals: tuple[ImpliedGroup, ...]
    matters: dict[str, Matter]
    moments: tuple[Incident, ...]
    deeds: tuple[Deed, ...]
    reactions: tuple[Reaction, ...]
    twists: tuple[Twist, ...]
    pinned_deed: Deed
    pinned_reaction: Reaction
    relations: dict[Relation, Phrasing]
    chance_meetings: tuple[Phrasing, ...]
    lines: dict[str, Lines]


@cache
def material() -> Material:
    sections: dict[str, object] = {}
    for file in (files(__package__) / "data").iterdir():
        sections |= tomllib.loads(file.read_text(encoding="utf-8"))
    return Material.model_validate(sections)
