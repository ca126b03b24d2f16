"""Filling the material's lines with one plot's names and props."""

from collections.abc import Sequence
from random import Random

from awen_core.names import identity, listed
from awen_core.power_plays.groups import Contender
from awen_core.power_plays.material import Resource, material
from awen_core.power_plays.plots import Plot
from awen_core.power_plays.prose import closed, inside, joined, opening, sentences
from awen_core.power_plays.setting import Hero, Setting
from awen_core.references import Prose, reference
from awen_core.values import Id, Identifier


class _Slots(dict[str, Prose]):
    def __missing__(self, slot: str) -> Prose:
        if slot.islower():
            raise KeyError(slot)
        return opening(self[slot.lower()])


class Pen:
    """It remembers what it has written, so that no line or name is used twice in a draft."""

    def __init__(self, chance: Random, plot: Plot, setting: Setting) -> None:
        self.chance = chance
        self._used: set[str] = set()
        self._proper = {word for hero in setting.heroes for word in hero.name.split()}
        self._proper |= {setting.location, *setting.names}
        names = list(dict.fromkeys((*setting.names, *material().spare_names)))
        self._names = chance.sample(names[: max(len(setting.names), 8)], 6)
        self.keys = {faction: faction.known.key or self.key() for faction in plot.web.factions}
        self._slots = _Slots(town=inside(setting.location), witness=self.name())
        self._slots |= {role: self.faction(party) for role, party in plot.feud.parties.items()}
        deed = plot.feud.deed
        props = material().matters[plot.web.matter].props
        for slot, line in (*props.items(), ("wrong", deed.wrong), ("proof", deed.proof)):
            self._slots[slot] = self.fill(line)

    def fill(self, line: str, **slots: Prose) -> Prose:
        return line.format_map(_Slots(self._slots | slots))

    def one_of(self, lines: Sequence[str], **slots: Prose) -> Prose:
        line = self.chance.choice([line for line in lines if line not in self._used] or lines)
        self._used.add(line)
        return self.fill(line, **slots)

    def say(self, kind: str, **slots: Prose) -> Prose:
        return self.one_of(material().lines[kind], **slots)

    def fresh(self, text: str) -> str:
        """A user's words, less any sentence that this draft has used already."""
        new = [one for one in sentences(closed(text)) if identity(one) not in self._used]
        self._used.update(map(identity, new))
        return joined(new)

    def key(self) -> Id:
        """Keys are not numbered, since a number would tell players how much is hidden."""
        return Identifier(f"{self.chance.getrandbits(48):012x}")

    def name(self) -> str:
        return self._names.pop()

    def faction(self, faction: Contender) -> Prose:
        return reference(self.keys[faction], faction.name)

    def group(self, group: Contender) -> Prose:
        """Any group on the list, whether or not it is one of this plot's factions."""
        id = self.keys.get(group) or group.known.id
        return reference(id, group.name) if id else group.name

    def heroes(self, heroes: Sequence[Hero]) -> Prose:
        return listed(reference(hero.id, hero.name) for hero in heroes) or "the characters"

    def resource(self, resource: Resource) -> Prose:
        """An item in mid-sentence. It loses its capital unless it looks like a name."""
        first, _, rest = resource.text.partition(" ")
        is_name = first in self._proper or "'" in first or not first.istitle() or rest[:1].isupper()
        keeps = is_name and first not in ("A", "An", "The")
        return resource.text if keeps else resource.text[0].lower() + resource.text[1:]
