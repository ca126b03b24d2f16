"""What one side can call, and finding its calls by name."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache

from awen_core.campaign.table import Table, remembered
from awen_core.catalog.costs import GearEffect
from awen_core.catalog.mechanics import Limit
from awen_core.characters.injury_families import OATHBOUND, InjuryFamily
from awen_core.characters.traits import spellings
from awen_core.exchange.hands.limits import objection, requirements
from awen_core.exchange.record.calls import Call, Source, best_order, check_order
from awen_core.exchange.record.sides import ExchangeSide
from awen_core.exchange.record.stakes import Outcome
from awen_core.names import Spellings, identity, listed, unknown
from awen_core.refusals import AgainstTheRules, InvalidInput
from awen_core.scenes.conditions import Condition, conditions_around, hostile_to
from awen_core.values import Id


def possible_calls(side: ExchangeSide, *, as_seen: bool = False) -> list[Call]:
    """Everything that this side could name, limits aside. `as_seen` leaves out what is hidden."""
    table, character, foe = side.table, side.character, side.facing.character
    calls: list[Call] = []
    if character:
        calls += [_trait(trait.name, trait.rating) for trait in character.traits]
        for family in character.injuries:
            calls += _injuries(family, Source.OATH) if family.name == OATHBOUND else ()
    if foe and (foe.seen_by(table) or not as_seen):
        own = side.family if side.sheet == foe else None
        others = (family for family in foe.injuries if family != own)
        calls += [call for family in others for call in _injuries(family, Source.INJURY)]
    around, of_condition = (
        conditions_around(table, side.sheet, side.facing.sheet),
        _conditions(table),
    )
    calls += [of_condition[each.id] for each in around if not as_seen or each.seen_by(table)]
    flasks = [g for g in character.gear if g.effect is GearEffect.TRAIT] if character else []
    return calls + [Call.of(flask, source=Source.GEAR) for flask in flasks]


@remembered(Condition)
def _conditions(table: Table) -> dict[Id, Call]:
    return {each.id: Call.of(each, source=Source.CONDITION) for each in table.all(Condition)}


@lru_cache(maxsize=512)  # Under 4 kB each, with the longest of names.
def _trait(name: str, rating: int) -> Call:
    return Call(name=name, rating=rating, source=Source.TRAIT)


def _injuries(family: InjuryFamily, source: Source) -> Iterator[Call]:
    for rating in family.ratings:
        yield Call(name=family.name_of(rating), rating=rating, source=source, family=family.name)


def validate_calls(side: ExchangeSide) -> list[Call]:
    """The side's calls, checked against how things now stand.

    Injuries call their own ratings (ruling 19), and in a series hostile conditions too. The
    Guide can add other conditions, and the other side's injuries.
    """
    side.check_whole()
    calls = list(side.hand.calls)
    by_name = defaultdict(list)
    for call in possible_calls(side) if calls else ():
        by_name[call.name].append(call)
    for call in calls:
        if call not in by_name[call.name]:
            raise AgainstTheRules("A call has changed or gone since it was made. Call again.")
        if why := objection(side, call):
            raise AgainstTheRules(why)
    if (family := side.family) and side.sheet:
        if side.hand.stakes.outcome is Outcome.OUT_OF_PLAY:
            hostile = hostile_to(side.table, side.sheet, family.type)
            calls += [Call.of(condition, source=Source.CONDITION) for condition in hostile]
        own = dict.fromkeys([*side.hand.calls, *_injuries(family, Source.INJURY), *calls])
        return best_order(call for call in own if not any(map(call.is_on, side.hand.struck)))
    check_order(calls, side.threat)
    return calls


def available(side: ExchangeSide) -> list[Call]:
    """What the side can call, given the right company, lowest rating first."""
    reach = [call for call in possible_calls(side, as_seen=True) if call.rating > side.threat]
    traits = [call for call in reach if call.source is Source.TRAIT]
    calling = cache(lambda *company: side.calling([*company]))

    def is_allowed(call: Call) -> bool:
        """Of a side's calls, only its traits bear on the others."""
        own = [call] if call.source is Source.TRAIT else []
        return not objection(calling(*own, *_enablers(side, call, traits)), call)

    return sorted(filter(is_allowed, reach), key=lambda call: call.rating)


def best_calls_among(side: ExchangeSide, calls: Sequence[Call]) -> list[Call]:
    """The legal order that gives most dice. It keeps the praxes that the stakes need.

    Among equals it keeps boons and spares flasks.
    """
    reach = set(possible_calls(side))
    calls = [call for call in dict.fromkeys(calls) if call in reach]
    traits = [call for call in calls if call.source is Source.TRAIT]
    enablers = {enabler for call in calls for enabler in _enablers(side, call, traits)}
    boons = side.character.boons if side.character else ()
    fires = {name for boon in boons for name in boon.trigger.traits} | {
        trait.name for trait in (side.character.traits if side.character else ()) if trait.affinity
    }
    calls.sort(key=lambda c: (c not in enablers, c.source is Source.GEAR, c.name not in fires))
    if (required := list(requirements(side))) and side.character:
        meets = [t.name for t in side.character.traits if any(r.is_met_by(t) for r in required)]
        calls.sort(key=lambda call: call.name not in meets)
    while True:
        chosen = best_order(calls, side.threat)
        calling = side.calling(chosen)
        refused = [call for call in chosen if objection(calling, call)]
        if not refused:
            return chosen
        calls.remove(refused[-1])


def _enablers(side: ExchangeSide, call: Call, traits: Sequence[Call]) -> list[Call]:
    """The calls that this one leans on: an apprentice's trade, an oath's praxis, and the like."""
    character, foe = side.character, side.facing.character
    names: Sequence[str | None] = ()
    if character and call.source is Source.TRAIT:
        names = [character.trait(call.name).toward]
    elif character and call.source is Source.OATH:
        names = [trait.name for trait in character.traits if trait.rules.limit is Limit.OATH]
    elif foe and call.family:
        names = foe.family(call.family).caller.traits
    return [trait for trait in traits if trait.name in names]


def calls_named(side: ExchangeSide, names: Sequence[str], *, in_order: bool = False) -> list[Call]:
    """The calls that these names mean. Of several alike, one that is new and allowed is taken."""
    if not names:
        return []
    finder = CallFinder(side, possible_calls(side, as_seen=True))
    meaning = {name: finder.matching(name) for name in dict.fromkeys(names)}
    meanings = [list(meaning[name]) for name in names]
    if all(len(possible) == 1 for possible in meanings):
        return [call for (call,) in meanings]
    with_the_rest = side.calling([each[0] for each in meanings])
    is_refused = cache(lambda call: bool(objection(with_the_rest, call)))
    calls: list[Call] = []
    for possible in meanings:
        if len(possible) > 1:
            held = side.threat + len(calls) * in_order
            possible.sort(key=lambda call: call.rating <= held)
            made = set(calls)
            possible.sort(key=lambda call: (call in made, is_refused(call)))
        calls.append(possible[0])
    return calls


class CallFinder:
    """Finds some of a side's calls by name."""

    def __init__(self, side: ExchangeSide, among: Sequence[Call]) -> None:
        self._side, self._among = side, among

    @cached_property
    def _spellings(self) -> Spellings[Call]:
        return Spellings(_spelt(self._side, self._among))

    def matching(self, name: str) -> list[Call]:
        """What a name could mean, traits first. It is refused if it fits several ratings."""
        exact = [call for call in self._among if call.name == name]
        if exact and exact[0].source is Source.TRAIT:
            return exact
        found = self._spellings.matching(name)
        if not found:
            labels = (call.label if call.family else call.name for call in self._among)
            whom = self._side.character.name if self._side.character else "this side"
            raise unknown(name, labels, f"something that {whom} can call")
        rivals = [call for call in found if call.source is Source.TRAIT] or found
        if len({(identity(call.name), call.rating) for call in rivals}) > 1:
            either = dict.fromkeys(call.label for call in found)
            raise InvalidInput(
                f'"{name}" could be {listed(either, "or")}. Give its rating.', either
            )
        return found


def _spelt(side: ExchangeSide, calls: Sequence[Call]) -> Iterator[tuple[str, Call]]:
    """Each call under every name that finds it."""
    traits = spellings(side.character.traits) if side.character else {}
    for call in calls:
        names = [call.name, call.label, *([call.id] if call.id else [])]
        if call.family:
            names += [call.family, f"{call.family} {call.rating}"]
        if call.source is Source.TRAIT:
            names += [spelling for spelling, trait in traits.items() if trait.name == call.name]
        yield from ((name, call) for name in names)
