"""Packs of homebrew entries: reading one, finding its faults and laying it over a catalog."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import auto
from functools import partial
from itertools import product
from typing import Any

from pydantic import Field, ValidationError

from awen_core.catalog.catalog import Catalog, index, named, no_one_entry, spellings_of
from awen_core.catalog.entries import (
    Affinity,
    Boon,
    CatalogEntry,
    Culture,
    Kith,
    Praxis,
    Vocation,
    VocationCategory,
)
from awen_core.names import Spellings, identity, overwritten, unknown
from awen_core.refusals import InvalidInput
from awen_core.validation import describe_error, root_causes, validated
from awen_core.values import Value, Word

MAX_ENTRIES = 500
_MOST_FAULTS_READ = 20_000


class Section(Word):
    """A part of the catalog that a campaign can add to."""

    KITHS = auto()
    CULTURES = auto()
    AFFINITIES = auto()
    PRAXES = auto()
    BOONS = auto()
    VOCATION_CATEGORIES = auto()
    VOCATIONS = auto()


TRAIT_SECTIONS = (Section.KITHS, Section.CULTURES, Section.PRAXES, Section.VOCATIONS)

# The field in which each section's entries name an entry of another section.
REFERENCES = {
    Section.KITHS: ("boon", Section.BOONS),
    Section.CULTURES: ("kith", Section.KITHS),
    Section.AFFINITIES: ("boon", Section.BOONS),
    Section.PRAXES: ("affinity", Section.AFFINITIES),
    Section.VOCATIONS: ("category", Section.VOCATION_CATEGORIES),
}


class Pack(Value):
    """Entries in the catalog's format. One with the name of an existing entry replaces it."""

    kiths: tuple[Kith, ...] = Field((), max_length=MAX_ENTRIES)
    """Peoples."""
    cultures: tuple[Culture, ...] = Field((), max_length=MAX_ENTRIES)
    """Ways of life."""
    affinities: tuple[Affinity, ...] = Field((), max_length=MAX_ENTRIES)
    """Kinds of power."""
    praxes: tuple[Praxis, ...] = Field((), max_length=MAX_ENTRIES)
    """Traditions of power."""
    boons: tuple[Boon, ...] = Field((), max_length=MAX_ENTRIES)
    """Special abilities."""
    vocation_categories: tuple[VocationCategory, ...] = Field((), max_length=MAX_ENTRIES)
    """Groups of vocations."""
    vocations: tuple[Vocation, ...] = Field((), max_length=MAX_ENTRIES)
    """Lines of work."""


Fault = str | Callable[[], str]
"""A fault or, where that takes work, the means to put it into words if it comes to be read."""


class FaultyPack(InvalidInput):
    """Each fault names its entry and field."""

    def __init__(self, faults: Sequence[Fault]) -> None:
        more = f"\nThere are {len(faults) - 20} more." if len(faults) > 20 else ""
        super().__init__("\n".join(map(_worded, faults[:20])) + more)
        self._faults = faults

    @property
    def faults(self) -> tuple[str, ...]:
        return tuple(map(_worded, self._faults))


def _worded(fault: Fault) -> str:
    return fault if isinstance(fault, str) else fault()


def entries(holder: Pack | Catalog, section: Section) -> tuple[CatalogEntry, ...]:
    found: tuple[CatalogEntry, ...] = getattr(holder, section)
    return found


def overlaid(base: Pack | Catalog, pack: Pack) -> dict[str, list[CatalogEntry]]:
    """Each section of `base`, with the pack's entries replacing or following its own."""
    return {s: list(overwritten(entries(base, s), entries(pack, s))) for s in Section}


def needed_for(wanted: Iterable[tuple[Section, str]], pack: Pack, base: Catalog) -> Pack:
    """Those of a pack's entries that are wanted and not in `base`, with whatever they refer to."""
    needed: dict[str, list[CatalogEntry]] = {section: [] for section in Section}
    waiting = list(wanted)
    for section, name in waiting:
        entry = named(name, entries(pack, section))
        if entry and entry not in needed[section] and not named(name, entries(base, section)):
            needed[section].append(entry)
            waiting += _referred_to(section, entry, base)
    return Pack.model_validate(needed)


def _referred_to(
    section: Section, entry: CatalogEntry, base: Catalog
) -> Iterator[tuple[Section, str]]:
    if section in REFERENCES:
        field, target = REFERENCES[section]
        yield target, getattr(entry, field)
    if isinstance(entry, Boon):
        lacking = [trait for trait in entry.trigger.traits if not named(trait, base.traits)]
        yield from product(TRAIT_SECTIONS, lacking)
        if entry.trigger.affinity:
            yield Section.AFFINITIES, entry.trigger.affinity


def read_pack(document: object, base: Catalog) -> Pack:
    """A checked pack, with every reference spelt as the entry that it names."""
    try:
        pack = validated(Pack.model_validate, document)
    except ValidationError as error:
        if (count := error.error_count()) > _MOST_FAULTS_READ:
            fault = f"The pack has {count:,} faults. Compare its format with GET /v1/catalog."
            raise FaultyPack([fault]) from error
        causes = root_causes(error.errors(include_url=False))
        raise FaultyPack([partial(_malformed, document, cause) for cause in causes]) from error
    pack = pack.but(**{s: _as_spelt_in(entries(base, s), entries(pack, s)) for s in Section})
    references = _References(base.but(**overlaid(base, pack)))
    spelt = {s: [references.spell(s, entry) for entry in entries(pack, s)] for s in Section}
    if faults := [*_clashes(pack, base), *_repeated_questions(pack, base), *references.faults]:
        raise FaultyPack(faults)
    return Pack.model_validate(spelt)


def _as_spelt_in(old: Sequence[CatalogEntry], new: Sequence[CatalogEntry]) -> list[CatalogEntry]:
    """An entry that replaces another takes its spelling, which sheets and other entries use."""
    names = {identity(entry.name): entry.name for entry in old}
    return [entry.but(name=names.get(identity(entry.name), entry.name)) for entry in new]


def _repeated_questions(pack: Pack, base: Catalog) -> Iterator[str]:
    general = [*base.praxis_questions, *base.vocation_questions]
    for section in Section:
        for entry in entries(pack, section):
            keys = Counter(identity(q.key) for q in (*general, *getattr(entry, "questions", ())))
            for key in (key for key, times in keys.items() if times > 1):
                yield f'{section}, "{entry.name}", questions: the key "{key}" is already used.'


def _malformed(document: Any, error: Mapping[str, Any]) -> str:
    match error["loc"]:
        case (section,) if error["type"] == "extra_forbidden":
            return unknown(section, Section, "a section of a pack").message
        case (section, int(position), *field):
            entry = document[section][position]
            name = entry.get("name") if isinstance(entry, dict) else None
            label = f'"{name}"' if name and isinstance(name, str) else f"entry {position + 1}"
            return f"{section}, {label}, {describe_error({**error, 'loc': field})}"
    return describe_error(error)


def _clashes(pack: Pack, base: Catalog) -> Iterator[str]:
    """Traits of every kind share one set of names, and each other section has its own."""
    for rivals in (TRAIT_SECTIONS, *((s,) for s in Section if s not in TRAIT_SECTIONS)):
        taken: dict[str, str] = {}
        for section in rivals:
            replaced = {identity(entry.name) for entry in entries(pack, section)}
            kept = [e for e in entries(base, section) if identity(e.name) not in replaced]
            taken |= {key: f'"{e.name}" in {section}' for key, e in index(kept).items()}
        for section in rivals:
            for entry in entries(pack, section):
                for key in index([entry]):
                    if key in taken:
                        field = "name" if key == identity(entry.name) else "aliases"
                        yield f'{section}, "{entry.name}", {field}: already means {taken[key]}.'
                    taken[key] = f'"{entry.name}" in {section}'


class _References:
    """Looks up the names that entries mention, and notes those that lead nowhere."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.faults: list[Fault] = []
        self._spellings: dict[str, Spellings[CatalogEntry]] = {}

    def spell(self, section: Section, entry: CatalogEntry) -> CatalogEntry:
        def spelt(field: str, name: str, what: str) -> str:
            return self._spelt(name, what, f'{section}, "{entry.name}", {field}')

        if section in REFERENCES:
            field, target = REFERENCES[section]
            name = spelt(field, getattr(entry, field), target)
            return entry.but(**{field: name})
        if isinstance(entry, Boon):
            trigger = entry.trigger
            traits = [spelt("trigger.traits", t, "traits") for t in trigger.traits]
            affinity = trigger.affinity and spelt(
                "trigger.affinity", trigger.affinity, "affinities"
            )
            return entry.but(trigger=trigger.but(traits=traits, affinity=affinity))
        return entry

    def _spelt(self, name: str, what: str, where: str) -> str:
        """`what` is the part of the catalog to look in."""
        if what not in self._spellings:
            self._spellings[what] = Spellings(spellings_of(getattr(self.catalog, what)))
        found = self._spellings[what].matching(name)
        if len(found) == 1:
            return found[0].name

        def fault() -> str:
            refusal = no_one_entry(name, found, getattr(self.catalog, what), f"among the {what}")
            return f"{where}: {refusal.message}"

        self.faults.append(fault)
        return name
