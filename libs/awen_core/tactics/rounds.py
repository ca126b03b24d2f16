"""A round that runs to its end: the opponents' turns, every series, and then the next round."""

from functools import cached_property

from pydantic import Field

from awen_core.campaign.commands import Command
from awen_core.campaign.table import Change, Table
from awen_core.campaign.viewers import GUIDE
from awen_core.catalog.costs import Span
from awen_core.characters.character import Character
from awen_core.characters.tactics import Decision
from awen_core.exchange.commands.opening import DeclareExchange, TriggerSeries
from awen_core.exchange.exchanges import Exchange, current_exchange, open_exchanges
from awen_core.exchange.next_steps import standstill
from awen_core.injuries.series import series_due_from
from awen_core.names import listed
from awen_core.passing_time import EndTime
from awen_core.refusals import AgainstTheRules, Conflict
from awen_core.scenes.scene import RoundStage, Scene, SetScene
from awen_core.tactics import choices
from awen_core.tactics.exchanges import has_marked_side
from awen_core.values import Id


class RoundCommand(Command):
    round: int | None = Field(None, ge=1, le=1_000_000_000)
    """The round that you mean. It is refused in any other, since a round can end by itself."""

    def scene(self, table: Table) -> Scene:
        scene = Scene.at(table)
        if not scene.present:
            raise AgainstTheRules("Turns are kept only for those present. Name them with setScene.")
        if self.round not in (None, scene.round):
            raise Conflict(f"It is round {scene.round} now, not round {self.round}.")
        return scene


class PlayRound(RoundCommand):
    """Have the opponents that play themselves attack, and let the round run to its end.

    Once everyone present has acted, each series that is due takes its turn, and the round ends.
    Sending this again within the round repeats nobody's turn.
    """

    def apply(self, table: Table) -> Scene:
        scene = self.scene(table)
        return table.put(scene.but(playing=scene.playing or RoundStage.TURNS))


class FinishRound(RoundCommand):
    """Give each series that is due its turn, without waiting for those who have not acted.

    The round ends once those series have been rolled. A player rolls for their own character.
    """

    def apply(self, table: Table) -> Scene:
        scene, round = self.scene(table), Round(table)
        if not (scene.playing or scene.acted):
            raise AgainstTheRules("This round has not begun. To pass over it, use endTime.")
        if round.unfinished:
            ids = (exchange.id for exchange in round.unfinished)
            sides = (hand.who for e in round.unfinished for hand in (e.actor, e.opposition))
            names = listed(dict.fromkeys(who.name for who in sides if who))
            raise AgainstTheRules(f"First finish or cancel the open exchanges of {names}.", ids)
        for due in series_due_from(table, round.present):
            TriggerSeries.of(due).apply(table)
        return table.put(Scene.at(table).but(playing=RoundStage.SERIES))


class Round:
    """Where the round stands, as the Guide sees it. Make a new one after any change.

    Whoever the Guide hides neither holds the round up nor changes whom the others attack, since
    either would tell the table that they are there.
    """

    def __init__(self, table: Table) -> None:
        self.table = table.seen_as(GUIDE)

    @cached_property
    def scene(self) -> Scene:
        return Scene.at(self.table)

    @cached_property
    def present(self) -> list[Character]:
        return self.table.several(Character, self.scene.present)

    @cached_property
    def unfinished(self) -> list[Exchange]:
        """The open exchanges that the round waits for."""
        ids = {each.id for each in self.present if _is_waited_for(each)}
        return [
            each
            for each in open_exchanges(self.table)
            if not each.hidden
            and any(who and who.id in ids for who in (each.actor.who, each.opposition.who))
            and not standstill(self.table, current_exchange(self.table, each.id))
        ]

    @cached_property
    def attacks(self) -> list[DeclareExchange]:
        """Those that opponents have yet to declare."""
        if self.scene.playing is RoundStage.SERIES:
            return []
        attackers = sorted(filter(_attacks, self.present), key=lambda each: each.hidden)
        return [
            DeclareExchange.of(
                choices.attack(each.tactics),
                character=each.id,
                target=choices.target(each.tactics, turn, self._targets).id,
            )
            for turn, each in enumerate(attackers if self._targets else ())
            if each.tactics and each.id not in self._turns_begun
        ]

    @cached_property
    def yet_to_act(self) -> list[Character]:
        """Those whose turns the round waits for. An opponent with nobody to attack passes."""
        standing = (each for each in self.present if _is_waited_for(each) and not each.out_of_play)
        able = (each for each in standing if self._targets or not _attacks(each))
        return [each for each in able if each.id not in self._turns_begun]

    def exits(self) -> Command | None:
        """Takes the beaten opponents out of the scene."""
        staying = [each.id for each in self.present if not choices.is_beaten(each)]
        return SetScene(present=staying) if len(staying) < len(self.present) else None

    def next_stage(self) -> Command | None:
        """Moves the round on, if it is being played and nobody is holding it up."""
        playing = self.scene.playing
        if not playing or (playing is RoundStage.TURNS and self.yet_to_act) or self.unfinished:
            return None
        return FinishRound() if playing is RoundStage.TURNS else EndTime(span=Span.ROUND)

    @cached_property
    def _targets(self) -> list[Character]:
        heroes = (each for each in self.present if each.player and not each.hidden)
        return [each for each in heroes if not (each.out_of_play or each.is_bound)]

    @cached_property
    def _turns_begun(self) -> set[Id]:
        actors = (each.actor.who for each in open_exchanges(self.table) if each.takes_turn)
        return {*self.scene.acted, *(who.id for who in actors if who)}


def bears_on_the_round(table: Table, change: Change) -> bool:
    """Whether a change can make a difference to a marked opponent, or to a round being played.

    This reads nothing new for an ordinary roll, so that only marked opponents cost time.
    """
    copies = change.before, change.after
    if isinstance(change.entity, Exchange):
        return has_marked_side(table, change.entity)
    if isinstance(change.entity, Character):
        was, now = (_standing(each) for each in copies)
        is_marked = any(isinstance(each, Character) and each.tactics for each in copies)
        has_changed = change.before is not None and was != now
        return is_marked or (has_changed and _is_under_way(Scene.at(table)))
    return any(isinstance(each, Scene) and each.playing for each in copies)


def _is_under_way(scene: Scene) -> bool:
    return bool(scene.playing or scene.open_exchanges)


def _standing(sheet: object) -> object:
    """What decides whether a round waits for someone, and whose word it waits for."""
    if not isinstance(sheet, Character):
        return None
    return (sheet.out_of_play, sheet.hidden, sheet.player, sheet.is_bound)


def _is_waited_for(character: Character) -> bool:
    return bool(character.player) or not character.hidden


def _attacks(character: Character) -> bool:
    tactics = character.tactics_in_force
    fights_on = not choices.is_beaten(character)
    return bool(tactics and fights_on and Decision.ATTACK not in tactics.left_to_guide)
