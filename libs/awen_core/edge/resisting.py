"""The three ways to resist harm, which combine in any order (ruling 4)."""

from awen_core.campaign.table import Table
from awen_core.edge.bands import BONUS_DICE, RESISTANCE_DICE, RESISTANCE_WILLPOWER
from awen_core.edge.character import EdgeCharacter, require_able
from awen_core.edge.commands import EdgeMove
from awen_core.edge.harm import EdgeHarm, EdgeResistance, require_pending
from awen_core.edge.throws import Amount, Positive
from awen_core.refusals import AgainstTheRules
from awen_core.values import Id


def _resistible(table: Table, id: str) -> tuple[EdgeHarm, EdgeCharacter]:
    harm, victim = require_pending(table, id)
    table.require_seat(victim.player, victim.name)
    if not harm.unresisted:
        raise AgainstTheRules("None of that harm is left to resist.")
    return harm, require_able(victim)


class EdgeResistWithEdge(EdgeMove):
    """Spend the harmed attribute's edge. Each point takes one off the harm."""

    harm: Id
    """The harm."""
    edge: Positive
    """How much to spend."""

    def apply(self, table: Table) -> EdgeHarm:
        harm, victim = _resistible(table, self.harm)
        if self.edge > harm.unresisted:
            raise AgainstTheRules(f"Only {harm.unresisted} harm is left. Spend no more than that.")
        table.put(victim.spending_edge(harm.attribute, self.edge))
        return table.put(harm.but(edge_spent=harm.edge_spent + self.edge))


class EdgeRollResistance(EdgeMove):
    """Pay 1 willpower to take 2d6 off harm, or make the bonus roll of 1d6. Each once a hit."""

    harm: Id
    """The harm."""
    bonus: bool = False
    """Make the free bonus roll. It takes a special feature on the sheet, or the GM."""
    entered: Amount | None = None
    """The total of the table's own dice. Otherwise the service rolls."""

    def apply(self, table: Table) -> EdgeHarm:
        harm, victim = _resistible(table, self.harm)
        if any(made.bonus == self.bonus for made in harm.standing):
            which = "bonus" if self.bonus else "resistance"
            raise AgainstTheRules(f"{victim.name} has already made the {which} roll for this hit.")
        if not self.bonus:
            table.put(victim.spending_willpower(RESISTANCE_WILLPOWER))
        elif harm.attribute not in victim.bonus_resistance and not table.viewer.is_guide:
            raise AgainstTheRules(
                f"Nothing on {victim.name}'s sheet gives a bonus roll for "
                f"{harm.attribute.title()}. The GM can make it for them."
            )
        throw = (BONUS_DICE if self.bonus else RESISTANCE_DICE).thrown(table.dice, self.entered)
        resistance = EdgeResistance.of(throw, bonus=self.bonus)
        return table.put(harm.but(resistances=(*harm.resistances, resistance)))
