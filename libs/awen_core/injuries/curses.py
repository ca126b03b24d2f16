"""A Cursemaker's familiar, sent to plague someone (section 3; ruling 29)."""

from awen_core.campaign.commands import AT_THE_TABLE, Command
from awen_core.campaign.entities import Entity, Identified
from awen_core.campaign.table import Table, remembered
from awen_core.campaign.visibility import Public
from awen_core.characters.character import Character, played
from awen_core.characters.timers import Timer
from awen_core.refusals import AgainstTheRules
from awen_core.values import Id, Name, Value


class CurseFields(Value):
    caster: Public[Id]
    """Who sent it."""
    target: Public[Id]
    """Whom it was sent against."""
    familiar: Public[Name]
    """The boon whose spirit was sent."""
    dice: Public[int]
    """The dice with which it helps anyone who tries to harm the target."""
    lasts: Public[Timer | None]
    """How long the familiar stays. None once it is home, or if the curse failed."""


class CurseView(CurseFields, Identified):
    """One caster's only try at cursing one target."""


class Curse(CurseFields, Entity):
    kind = "curse"

    def seen_by(self, table: Table) -> bool:
        return len(table.known(Character, (self.caster, self.target))) == 2

    def view(self, table: Table) -> CurseView:
        return self.show(CurseView, table.viewer)


@remembered(Curse, Character)
def lasting_curses(table: Table) -> list[Curse]:
    """A familiar comes home if its master or its target is deleted."""
    lasting = (curse for curse in table.all(Curse) if curse.lasts)
    return [c for c in lasting if all(table.find(Character, id) for id in (c.caster, c.target))]


def is_away(table: Table, owner: Character, familiar: str) -> bool:
    return any((c.caster, c.familiar) == (owner.id, familiar) for c in lasting_curses(table))


def check_can_curse(table: Table, caster: Character | None, target: Character | None) -> None:
    """A curse needs a familiar that is free to go, and each target can be tried only once."""
    praxes = [trait for trait in caster.traits if trait.rules.curses] if caster else []
    familiar = caster.familiar(praxes[0]) if caster and praxes else None
    if not (caster and familiar):
        raise AgainstTheRules("Only a Cursemaker with a familiar can send a curse.")
    if is_away(table, caster, familiar.name):
        raise AgainstTheRules(f"{familiar.name} is away on a curse. Use recallFamiliar first.")
    if body := caster.embodiment(familiar):
        raise AgainstTheRules(f"{familiar.name} is in a body. Turn {body.name} off with setForm.")
    if target and any((c.caster, c.target) == (caster.id, target.id) for c in table.all(Curse)):
        raise AgainstTheRules(f"{caster.name} has had their one try at cursing this target.")


class RecallFamiliar(Command):
    """End a curse early, and bring the familiar home."""

    roles = AT_THE_TABLE

    character: Id
    """The Cursemaker."""

    def apply(self, table: Table) -> Character:
        caster = played(table, self.character)
        curses = [curse for curse in lasting_curses(table) if curse.caster == caster.id]
        if not curses:
            raise AgainstTheRules(f"{caster.name} has no familiar away on a curse.")
        for curse in curses:
            table.put(curse.but(lasts=None))
        return caster
