"""What the generator has to work with, from the data files that ship with this package.

In a line, `{target}` is a slot, and `{Target}` is the same slot at the start of a sentence.
"""

import re
import tomllib
from enum import StrEnum, auto
from functools import cache, cached_property
from importlib.resources import files

from awen_core.catalog.relations import Relation
from awen_core.power_plays.sheet import Openness
from awen_core.values import Value

Lines = tuple[str, ...]


class Cued(Value):
    """Something that users' own words can point to. `cues` are the beginnings of such words."""

    cues: str = ""

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        stems = self.cues.replace("$", r"\b")
        return re.compile(rf"\b(?:{stems or '(?!)'})", re.IGNORECASE)

    def hits(self, text: str) -> int:
        return len(self._pattern.findall(text))


class Resource(Value):
    """Something that a faction has, and the means of acting that it gives."""

    means: str
    text: str


class Means(Cued):
    """A way of exerting force: how it is brought to bear, offered, and used to join a feud."""

    using: Lines
    offers: Lines
    moves: Lines


class Calling(Cued):
    """A sort of group. `resources` are by means, and `envoys` are whom it sends."""

    resources: dict[str, Lines]
    envoys: Lines


class Implied(Value):
    """A group that a trait implies, with what it was to a character and why it would ask them."""

    name: str
    calling: str
    means: str
    resource: str
    past: str = ""
    because: str = ""


class Stance(StrEnum):
    """What an aim would do with the thing contested."""

    SEIZE = auto()
    KEEP = auto()
    END = auto()


class Aim(Cued):
    """One thing to want in a matter, and the callings that would want it."""

    text: str
    stance: Stance
    callings: str

    def collides_with(self, other: "Aim") -> bool:
        return self.stance is not other.stance or self.stance is Stance.SEIZE


class Matter(Value):
    """Something to fight over. `props` fill the slots of any deed or reaction."""

    props: dict[str, str]
    stirs: Lines
    dooms: Lines
    aims: tuple[Aim, ...]


class Scene(Value):
    """`many` lists the parties in it that have to be more than one person."""

    kind: str
    text: str
    many: Lines = ()


class Deed(Scene):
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


class Reaction(Scene):
    """A blow in return. `relief` is what those caught in it ask for."""

    means: str
    relief: str


class Twist(Scene):
    """A part of the truth that neither side knows, and a `hint` of it."""

    hint: str


class Tone(Value):
    """How one sort of tie reads in a connection, and as a reason to visit."""

    past: Lines
    because: Lines


class Material(Value):
    nowhere: str
    spare_names: Lines
    useless: Cued
    means: dict[str, Means]
    callings: dict[str, Calling]
    lone_resources: dict[str, Lines]
    implied: dict[str, Implied]
    locals: tuple[Implied, ...]
    matters: dict[str, Matter]
    moments: tuple[Scene, ...]
    deeds: tuple[Deed, ...]
    reactions: tuple[Reaction, ...]
    twists: tuple[Twist, ...]
    pinned_deed: Deed
    pinned_reaction: Reaction
    relations: dict[Relation, Tone]
    brushes: tuple[Tone, ...]
    lines: dict[str, Lines]


@cache
def material() -> Material:
    sections: dict[str, object] = {}
    for file in (files(__package__) / "data").iterdir():
        sections |= tomllib.loads(file.read_text(encoding="utf-8"))
    return Material.model_validate(sections)
