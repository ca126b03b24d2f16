"""What is missing from a sheet or at odds within it, whoever wrote it."""

from collections import Counter
from collections.abc import Iterator

from awen_core.campaign.groups import spelling
from awen_core.names import listed
from awen_core.power_plays.naming import NameMatcher, mid_sentence
from awen_core.power_plays.prose import capitalised
from awen_core.power_plays.sheet.parts import SENTENCES, Heading, SheetPart
from awen_core.power_plays.sheet.record import Sheet
from awen_core.references import Names, referred_to, sentences, told
from awen_core.values import Id

FEWEST_FACTIONS = 3
FEWEST_VISITORS = 2


class Finding(SheetPart):
    """Something to mend on a power play's sheet."""

    message: str
    """What is wrong."""


def check(sheet: Sheet, names: Names, party: Names) -> tuple[Finding, ...]:
    """`names` are those of every faction and character that the sheet can refer to."""
    return (
        *_blanks(sheet),
        *_factions(sheet, names),
        *_cluster(sheet, names),
        *_connections(sheet, party),
        *_strife(sheet, names),
        *_visitors(sheet),
        *_wording(sheet, names),
    )


def _fault(section: Heading, message: str, key: Id | None = None) -> Finding:
    return Finding(section=section, key=key, message=capitalised(message))


def _blanks(sheet: Sheet) -> Iterator[Finding]:
    for section in map(Heading, ("location", "groups", "instigators", "target", *SENTENCES)):
        if not getattr(sheet, section):
            yield _fault(section, f"Fill in the {section}.")


def _factions(sheet: Sheet, names: Names) -> Iterator[Finding]:
    if len(sheet.factions) < FEWEST_FACTIONS:
        yield _fault(Heading.FACTION, "There are too few factions. Aim for about five.")
    spellings = Counter(spelling(names[faction.key]) for faction in sheet.factions)
    for faction in sheet.factions:
        name, key = mid_sentence(names[faction.key]), faction.key
        if spellings[spelling(name)] > 1:
            yield _fault(Heading.FACTION, f"More than one faction is called {name}.", key)
        if blank := [line for line in ("resources", "agenda") if not getattr(faction, line)]:
            yield _fault(Heading.FACTION, f"Fill in the {listed(blank)} of {name}.", key)
        if not faction.opposed_by:
            yield _fault(Heading.FACTION, f"Nobody opposes {name}.", key)
        for other in (mid_sentence(names[q.key]) for q in faction.opposed_by if not q.over):
            yield _fault(Heading.FACTION, f"Say what sets {other} against {name}.", key)


def _opponents(sheet: Sheet, key: Id) -> list[Id]:
    against = [f.key for f in sheet.factions if any(q.key == key for q in f.opposed_by)]
    return against + [quarrel.key for quarrel in sheet.faction(key).opposed_by]


def _cluster(sheet: Sheet, names: Names) -> Iterator[Finding]:
    reached = [faction.key for faction in sheet.factions[:1]]
    for key in reached:
        reached += set(_opponents(sheet, key)).difference(reached)
    if apart := [mid_sentence(names[f.key]) for f in sheet.factions if f.key not in reached]:
        first = mid_sentence(names[reached[0]])
        yield _fault(Heading.FACTION, f"No chain of quarrels links {listed(apart)} to {first}.")


def _connections(sheet: Sheet, party: Names) -> Iterator[Finding]:
    matcher, connections = NameMatcher(party), [faction.connection for faction in sheet.factions]
    touched = [party.keys() & (*referred_to(line), *matcher.found_in(line)) for line in connections]
    if party and touched and 2 * sum(map(bool, touched)) <= len(touched):
        yield _fault(Heading.FACTION, "Most factions should have a character in their connection.")
    if left_out := [name for id, name in party.items() if not any(id in ids for ids in touched)]:
        yield _fault(Heading.FACTION, f"No connection names {listed(left_out, 'or')}.")


def _strife(sheet: Sheet, names: Names) -> Iterator[Finding]:
    if not (sheet.instigators and sheet.target):
        return
    one, other = mid_sentence(names[sheet.instigators]), mid_sentence(names[sheet.target])
    if sheet.instigators == sheet.target:
        yield _fault(Heading.TARGET, f"{one} cannot be both the instigators and the target.")
    elif sheet.target not in _opponents(sheet, sheet.instigators):
        yield _fault(Heading.TARGET, f"{one} acted against {other}, but the two are not opposed.")


def _visitors(sheet: Sheet) -> Iterator[Finding]:
    sides = [visitor.side for visitor in sheet.visitors]
    if len(sides) < FEWEST_VISITORS:
        yield _fault(Heading.VISITOR, "At least two visitors should come to the characters.")
    elif len(set(sides)) == 1 and sides[0]:
        yield _fault(Heading.VISITOR, "Every visitor comes from the same side.")
    for number, visitor in enumerate(sheet.visitors, start=1):
        if blank := [f'"{x}"' for x in ("who", "want", "know", "offer") if not getattr(visitor, x)]:
            message = f"Fill in {listed(blank)} for visitor {number}."
            yield _fault(Heading.VISITOR, message, visitor.key)


def _wording(sheet: Sheet, names: Names) -> Iterator[Finding]:
    """Two factions may well want or own the same thing, so only the strife may not repeat."""
    said: set[str] = set()
    for part in sheet.parts():
        prose = " ".join(sheet.lines(part))
        if any(id not in names for id in referred_to(prose)):
            message = f"The {part.section} mentions a faction or character that has been removed."
            yield _fault(part.section, message, part.key)
        if part.section in SENTENCES:
            own = [told(sentence, names) for sentence in sentences(prose)]
            for repeat in (sentence for sentence in own if sentence in said):
                yield _fault(part.section, f"This has been said already: {repeat}")
            said.update(own)
