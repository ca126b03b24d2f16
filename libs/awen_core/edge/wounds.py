"""What unresisted harm does: wounds, criticals and Trauma, or losses to Resources."""

from awen_core.campaign.table import Table
from awen_core.edge.bands import WOUND_EDGE_A_TRAUMA, EdgeBand, EdgeSeverity, band_of
from awen_core.edge.character import EdgeCharacter, EdgeFate
from awen_core.edge.commands import EdgeCommand
from awen_core.edge.harm import EdgeHarm, EdgeHarmStage, require_pending
from awen_core.edge.lines import (
    EdgeAsset,
    EdgeAssetState,
    EdgeAttribute,
    EdgeEntry,
    EdgeEntryKind,
    EdgePoolKind,
    Names,
    without,
    written,
)
from awen_core.refusals import AgainstTheRules, InvalidInput
from awen_core.values import Id, Name


class EdgeSettleHarm(EdgeCommand):
    """End the resisting, and let what is left of the harm take effect."""

    harm: Id
    """The harm."""
    name: Name | None = None
    """What to call the wound, or the shortage."""
    critical: Name = "Critical"
    """What to call the critical, if there is one."""
    trauma: Name = "Trauma"
    """What to call the Trauma, if the wound makes one."""
    assets: Names = ()
    """For Resources: the asset that suffers. At 13 or more, all those that are lost."""
    lose_wealth: bool = False
    """For 10 to 12 harm to Resources: lose a tier of Wealth instead of an asset."""
    misfire: Name | None = None
    """For Resources: a misfire or malfunction, with the loss of an asset or instead of it."""

    def apply(self, table: Table) -> EdgeHarm:
        harm, victim = require_pending(table, self.harm)
        band = band_of(harm.unresisted)
        if harm.attribute is EdgeAttribute.RESOURCES:
            victim = self._impoverished(victim, band.severity)
        elif self.assets or self.lose_wealth or self.misfire:
            raise AgainstTheRules("Only harm to Resources costs assets or Wealth, or misfires.")
        else:
            victim = self._wounded(victim, band, harm.attribute)
        table.put(victim.but(pending_harm=[id for id in victim.pending_harm if id != harm.id]))
        return table.put(harm.but(stage=EdgeHarmStage.SETTLED, misfire=self.misfire))

    def _wounded(
        self, victim: EdgeCharacter, band: EdgeBand, attribute: EdgeAttribute
    ) -> EdgeCharacter:
        """Rulings 5 and 6: a wound is a negative pool, and every five edge of them is a Trauma."""
        if band.severity is EdgeSeverity.FATAL:
            dies = attribute is EdgeAttribute.ENDURANCE or victim.fate is EdgeFate.DEAD
            return victim.but(fate=EdgeFate.DEAD if dies else EdgeFate.BROKEN)
        if not band.wound_edge:
            return victim
        name = self.name or f"{attribute.title()} wound"
        hurt = victim.with_pool(name, EdgePoolKind.WOUND, band.wound_edge, attribute)
        if band.severity is EdgeSeverity.CRITICAL:
            hurt = hurt.with_entries(EdgeEntry(name=self.critical, kind=EdgeEntryKind.CRITICAL))
        if hurt.wound_edge // WOUND_EDGE_A_TRAUMA > victim.wound_edge // WOUND_EDGE_A_TRAUMA:
            hurt = hurt.with_entries(EdgeEntry(name=self.trauma, kind=EdgeEntryKind.TRAUMA))
        return hurt

    def _impoverished(self, victim: EdgeCharacter, severity: EdgeSeverity) -> EdgeCharacter:
        """Ruling 7: Resources take no wounds, and harm that costs nothing else is a shortage."""
        poorer = self._after_loss(victim, severity)
        only_misfires = self.misfire and not self.name
        if poorer != victim or only_misfires or severity is EdgeSeverity.UNHARMED:
            return poorer
        shortage = EdgeEntry(name=self.name or "Shortage", kind=EdgeEntryKind.SHORTAGE)
        return victim.with_entries(shortage)

    def _after_loss(self, victim: EdgeCharacter, severity: EdgeSeverity) -> EdgeCharacter:
        assets = [victim.asset(name) for name in self.assets]
        self._check_loss(victim, severity)
        if severity is EdgeSeverity.FATAL:
            return victim.but(wealth=victim.wealth // 2, assets=without(victim.assets, *assets))
        if self.lose_wealth:
            return victim.but(wealth=victim.wealth - 1)
        if assets:
            return victim.but(assets=_struck(victim.assets, assets[0], severity))
        return victim

    def _check_loss(self, victim: EdgeCharacter, severity: EdgeSeverity) -> None:
        if self.lose_wealth and severity is not EdgeSeverity.CRITICAL:
            raise AgainstTheRules("Losing a tier of Wealth is a choice only at 10 to 12 harm.")
        if self.lose_wealth and not victim.wealth:
            raise AgainstTheRules(f"{victim.name} has no Wealth to lose.")
        losses = len(self.assets) + self.lose_wealth
        if losses and severity is EdgeSeverity.UNHARMED:
            raise AgainstTheRules("The harm was all resisted, so nothing is lost.")
        if losses > 1 and severity is not EdgeSeverity.FATAL:
            raise AgainstTheRules("Below 13 harm there is only one loss. Choose which.")
        if losses or severity in (EdgeSeverity.UNHARMED, EdgeSeverity.LIGHT):
            return
        if self.misfire and severity is not EdgeSeverity.FATAL:
            return
        if victim.assets:
            names = [asset.name for asset in victim.assets]
            raise InvalidInput(f"Say which of {victim.name}'s assets the harm falls on.", names)
        if severity is EdgeSeverity.CRITICAL and victim.wealth:
            raise InvalidInput(f"{victim.name} has no asset to lose, so choose to lose Wealth.")


def _struck(
    assets: tuple[EdgeAsset, ...], asset: EdgeAsset, severity: EdgeSeverity
) -> tuple[EdgeAsset, ...]:
    if severity not in (EdgeSeverity.LIGHT, EdgeSeverity.MODERATE):
        return without(assets, asset)
    damaged = severity is EdgeSeverity.MODERATE or asset.state is EdgeAssetState.DAMAGED
    state = EdgeAssetState.DAMAGED if damaged else EdgeAssetState.DISABLED
    return written(assets, asset.but(state=state))
