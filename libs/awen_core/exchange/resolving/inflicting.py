"""Writing the injuries that a win has earned on the loser's sheet (rulings 17 and 22)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from awen_core.catalog.entries import BoonEffect, Sphere
from awen_core.catalog.mechanics import Preparation
from awen_core.characters.character import Character, GrantedBoon
from awen_core.characters.injury_families import (
    InjuryFamily,
    InjuryRating,
    InjurySpec,
    at_stake,
    family_for,
)
from awen_core.exchange.record.sides import ExchangeSide
from awen_core.exchange.record.state import CharacterRef, Effect, RollResult
from awen_core.injuries.placing import Placing, is_spread, ratings_for
from awen_core.injuries.series import hostile_ratings, is_series
from awen_core.names import counted, listed
from awen_core.refusals import AgainstTheRules
from awen_core.values import Id, Name, Value


class Placement(Value):
    """One injury to place."""

    rating: InjuryRating
    """Its rating."""
    family: InjurySpec | None = None
    """Its family. By default, the one in the stakes."""
    name: Name | None = None
    """A name of its own within the family, such as "Bleeding"."""


@dataclass(frozen=True)
class Blow:
    """Injuries that have been won, and the family in the stakes as it now stands."""

    winner: ExchangeSide
    result: RollResult
    victim: Character
    family: InjuryFamily

    @property
    def overflow(self) -> int:
        return max(0, self.result.successes - len(self.family.free))

    @property
    def elsewhere(self) -> int:
        """How many may go to another family: a poison's, or those that there is no room for."""
        boost = self.winner.hand.pool and self.winner.hand.pool.boost
        poison = boost.amount if boost and boost.preparation is Preparation.POISON else 0
        return min(self.result.successes, max(self.overflow, poison))

    @property
    def hostile(self) -> list[int]:
        return hostile_ratings(self.winner.table, self.victim, self.family)

    def placed(self, placing: Placing) -> list[Placement]:
        count, spread = self.result.successes, self.result.spread
        ratings = ratings_for(placing, count, self.family.free, spread=spread, hostile=self.hostile)
        return [Placement(rating=rating) for rating in ratings]

    def inflict(self, placements: Sequence[Placement]) -> Iterator[Effect]:
        count = self.result.successes
        if not count - self.overflow <= len(placements) <= count:
            due = counted(count, "injury", "injuries")
            raise AgainstTheRules(f"This win places {due}.", map(str, self.family.free))
        families = self._families(placements)
        landing = list(zip(placements, families, strict=True))
        for boon in self.victim.boons:
            open_to = [pair for pair in landing if self._meets_block(pair[0], boon)]
            for placement, family in open_to[::-1][: boon.amount]:
                landing.remove((placement, family))
                text = f"is spared {family.name} {placement.rating} by {boon.name}"
                yield Effect(who=CharacterRef.of(self.victim), text=text)
        if self.result.spread and not is_spread([p.rating for p, _ in landing], self.family.free):
            raise AgainstTheRules(
                "Against Steel Defence, one injury must be rated 4 or less and another 5 or more."
            )
        for family in dict.fromkeys([self.family, *families]):
            own = [placement for placement, its in landing if its == family]
            if own or family == self.family:
                yield from inflict(self.winner, self.victim.id, family, own)
        if lost := count - len(placements):
            text = f"has no room in {self.family.name} for {lost} of the injuries"
            yield Effect(who=CharacterRef.of(self.victim), text=text, tells_margin=True)

    def _meets_block(self, placement: Placement, boon: GrantedBoon) -> bool:
        """Whether an injury in another family sets off a block that the stakes did not."""
        winner, spec = self.winner, placement.family
        if not spec or boon.effect is not BoonEffect.BLOCK or winner.facing.holds(boon.trigger):
            return False
        harm = at_stake(spec, self.victim.injuries, self.family.type)
        record = winner.record.with_hand(winner.party, stakes=winner.hand.stakes.but(injury=harm))
        return ExchangeSide(winner.table, record, winner.party.other).holds(boon.trigger)

    def _families(self, placements: Sequence[Placement]) -> list[InjuryFamily]:
        staked, families = self.family, list[InjuryFamily]()
        for placement in placements:
            held = [staked, *self.victim.injuries, *families]
            spec = placement.family
            families.append(family_for(spec, held, staked.type) if spec else staked)
        others = [family for family in families if family != staked]
        if len(others) > self.elsewhere:
            raise AgainstTheRules(
                f"The stakes were {staked.name}. Only a poison's successes, or those that "
                f"{staked.name} has no room for, can go to another family."
            )
        for family in others:
            if family.type is not staked.type:
                raise AgainstTheRules(f"Every injury from this win is {staked.type}.")
            _check_unstaked(self.winner, family)
        return families


def blow_of(winner: ExchangeSide, result: RollResult) -> Blow | None:
    victim, spec = winner.facing.character, winner.hand.stakes.harm
    if not (victim and spec):
        return None
    return Blow(winner, result, victim, family_for(spec, victim.injuries))


def inflict_by_runes(
    winner: ExchangeSide, rival: Character, placement: Placement, spec: InjurySpec
) -> Iterator[Effect]:
    """The one injury that a move in a rune duel can deal (ruling 28)."""
    family = family_for(spec, rival.injuries, Sphere.MENTAL)
    if family.type is Sphere.PHYSICAL:
        raise AgainstTheRules("The game of runes deals no physical injuries.")
    _check_unstaked(winner, family)
    return inflict(winner, rival.id, family, [placement])


def _check_unstaked(winner: ExchangeSide, family: InjuryFamily) -> None:
    """The loser never had the chance to answer this family (ruling 49)."""
    family.check_inflictable()
    if family.special or family.binds:
        winner.table.require_guide(f"place {family.name} where it was not in the stakes")


def inflict(
    winner: ExchangeSide, id: Id, before: InjuryFamily, placements: Sequence[Placement]
) -> Iterator[Effect]:
    """Land a blow on one family. It lands even if the family is full, with nothing to place."""
    table, harm, after = winner.table, winner.hand.stakes.harm, before
    for placement in placements:
        after = after.taking(placement.rating, placement.name)
    after = after.struck(
        winner.character.id if winner.character else None,
        harm.depth if harm else None,
        one_task=any(trait.rules.binds_for_one_task for trait in winner.called),
    )
    victim = table.find(Character, id)
    assert victim
    victim = table.put(victim.bearing(after))
    who, hostile = CharacterRef.of(victim), hostile_ratings(table, victim, after)
    if placements:
        labels = listed(f"{after.name_of(p.rating)} {p.rating}" for p in placements)
        completed = is_series(after.ratings, hostile) and not is_series(before.ratings, hostile)
        warning = ", which completes a series" if completed and after.takes_turns else ""
        yield Effect(who=who, text=f"takes {labels}{warning}")
    if before.held_off:
        yield Effect(who=who, text=f"no longer holds off {after.name}")
    if after.holds and not before.holds:
        yield Effect(who=who, text="is bound, and must serve")
