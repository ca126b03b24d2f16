"""The choices that rolls and harm have left to a viewer."""

from collections.abc import Iterable, Iterator, Sequence

from awen_core.campaign.table import Change, Table
from awen_core.campaign.waiting import WaitingItem, falls_to
from awen_core.edge.actions import EdgeAnswerSearch
from awen_core.edge.bands import RESISTANCE_WILLPOWER
from awen_core.edge.character import EdgeCharacter, EdgeFate
from awen_core.edge.harm import EdgeHarm
from awen_core.edge.resisting import EdgeResistWithEdge, EdgeRollResistance
from awen_core.edge.rolls import EdgeChoice, EdgeRoll
from awen_core.edge.taking import EdgeTakeBonus, EdgeTakeConsequence
from awen_core.edge.wounds import EdgeSettleHarm

_ANSWERS = {
    EdgeChoice.BONUS: (EdgeTakeBonus.mutation(), "Take the bonus of {}'s roll."),
    EdgeChoice.CONSEQUENCE: (EdgeTakeConsequence.mutation(), "Say what goes wrong for {}."),
    EdgeChoice.ANSWERS: (EdgeAnswerSearch.mutation(), "Answer {}'s search."),
}


def waiting_in_edge(table: Table) -> Iterator[WaitingItem]:
    """Harm that has yet to be settled. Rolls are any number, so each is asked by itself."""
    return _for_victims(table, table.visible(EdgeCharacter))


def waiting_after(table: Table, changes: Sequence[Change]) -> Iterator[WaitingItem]:
    """The part of what is waiting that some changes can have affected."""
    changed = [change.entity for change in changes]
    ids = [each.id for each in changed if isinstance(each, EdgeCharacter)]
    ids += [each.character for each in changed if isinstance(each, EdgeHarm) and each.character]
    victims = (table.seen(EdgeCharacter, id) for id in dict.fromkeys(ids))
    yield from _for_victims(table, filter(None, victims))
    for each in changed:
        if isinstance(each, EdgeRoll) and (roll := table.seen(EdgeRoll, each.id)):
            yield from waiting_on_roll(table, roll)


def _for_victims(table: Table, victims: Iterable[EdgeCharacter]) -> Iterator[WaitingItem]:
    for victim in victims:
        if victim.pending_harm and table.viewer.speaks_for(victim.player):
            for harm in table.several(EdgeHarm, victim.pending_harm):
                yield from _for_harm(table, victim, harm)


def waiting_on_roll(table: Table, roll: EdgeRoll) -> Iterator[WaitingItem]:
    roller = table.seen(EdgeCharacter, roll.character)
    if roller is None or not table.viewer.speaks_for(roller.player):
        return
    for choice in roll.awaits:
        player = roller.player if choice is EdgeChoice.BONUS else None
        if falls_to(table.viewer, player, hidden=roll.hidden):
            command, prompt = _ANSWERS[choice]
            text = prompt.format(roller.name)
            yield WaitingItem(text=text, command=command, character=roller.id, roll=roll.id)


def _for_harm(table: Table, victim: EdgeCharacter, harm: EdgeHarm) -> Iterator[WaitingItem]:
    """A player may resist for as long as they have the means. Only the GM can end that."""
    commands, verb = _resistances(victim, harm), "Resist"
    if table.viewer.is_guide:
        commands, verb = [EdgeSettleHarm.mutation(), *commands], "Settle"
    if commands:
        yield WaitingItem(
            text=f"{verb} {harm.unresisted} harm to {victim.name}'s {harm.attribute.title()}.",
            command=commands[0],
            alternatives=tuple(commands[1:]),
            character=victim.id,
            harm=harm.id,
        )


def _resistances(victim: EdgeCharacter, harm: EdgeHarm) -> list[str]:
    if not harm.unresisted or victim.fate is not EdgeFate.LIVING:
        return []
    can_roll = {
        False: victim.willpower.current + victim.temporary_willpower >= RESISTANCE_WILLPOWER,
        True: harm.attribute in victim.bonus_resistance,
    } | {made.bonus: False for made in harm.standing}
    means = {
        EdgeRollResistance.mutation(): any(can_roll.values()),
        EdgeResistWithEdge.mutation(): victim.track(harm.attribute).current > 0,
    }
    return [command for command in means if means[command]]
