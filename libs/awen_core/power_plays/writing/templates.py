"""Filling the material's lines with the names and details of one plot."""

from collections.abc import Sequence
from copy import copy
from random import Random
from typing import Self

from awen_core.names import identity, listed
from awen_core.power_plays.generator.groups import Connection, ListedGroup
from awen_core.power_plays.generator.search import Plot
from awen_core.power_plays.generator.setting import Setting
from awen_core.power_plays.material import Resource, material
from awen_core.power_plays.naming import mid_sentence
from awen_core.power_plays.prose import capitalised, joined, with_full_stop
from awen_core.references import Prose, reference, sentences
from awen_core.values import Id, Identifier


class _Slots(dict[str, Prose]):
    def __missing__(self, slot: str) -> Prose:
        if slot.islower():
            raise KeyError(slot)
        return capitalised(self[slot.lower()])


class TemplateFiller:
    """It remembers what it has written, so that no line or name is used twice in a draft."""

    def __init__(self, rng: Random, plot: Plot, setting: Setting) -> None:
        self.rng, self.plot, self.matter = rng, plot, material().matters[plot.cluster.matter]
        self._used: set[str] = set()
        self._proper_nouns = {word for member in setting.heroes for word in member.name.split()}
        self._proper_nouns |= {setting.location, *setting.names}
        names = list(dict.fromkeys((*setting.names, *material().spare_names)))
        self.unused_names = rng.sample(names[: max(len(setting.names), 8)], 6)
        self.keys = {f: f.known.key or self.new_key() for f in plot.cluster.factions}
        self._slots = _Slots(town=mid_sentence(setting.location), witness=self.unused_names.pop())
        self._slots |= {role: self.group(party) for role, party in plot.strife.parties.items()}
        of_deed = {"wrong": plot.strife.deed.wrong, "proof": plot.strife.deed.proof}
        for slot, line in (self.matter.slots | of_deed).items():
            self._slots[slot] = self.fill(line)

    def with_slots(self, **slots: Prose) -> Self:
        """A filler that has more slots, and shares this one's memory of what is used."""
        filler = copy(self)
        filler._slots = _Slots(self._slots | slots)
        return filler

    def fill(self, line: str, **slots: Prose) -> Prose:
        return line.format_map(_Slots(self._slots | slots))

    def one_of(self, lines: Sequence[str], **slots: Prose) -> Prose:
        line = self.rng.choice([line for line in lines if line not in self._used] or lines)
        self._used.add(line)
        return self.fill(line, **slots)

    def line(self, kind: str, **slots: Prose) -> Prose:
        return self.one_of(material().lines[kind], **slots)

    def unused_sentences(self, text: str) -> str:
        """A user's words, less any sentence that this draft has used already."""
        new = [one for one in sentences(with_full_stop(text)) if identity(one) not in self._used]
        self._used.update(map(identity, new))
        return joined(new)

    def new_key(self) -> Id:
        """Keys are not numbered, since a number would tell players how much is hidden."""
        return Identifier(f"{self.rng.getrandbits(48):012x}")

    def group(self, group: ListedGroup) -> Prose:
        """A reference to a faction or to any other group on the list, or else its plain name."""
        id = self.keys.get(group) or group.known.id
        return reference(id, group.name) if id else group.name

    def characters(self, connections: Sequence[Connection]) -> Prose:
        names = {c.character.id: c.character.name for c in connections}
        return listed(reference(id, name) for id, name in names.items()) or "the characters"

    def resource(self, resource: Resource) -> Prose:
        """An item in mid-sentence. It loses its capital unless it looks like a name."""
        first, _, rest = resource.text.partition(" ")
        looks_proper = "'" in first or not first.istitle() or rest[:1].isupper()
        keeps = (looks_proper or first in self._proper_nouns) and first not in ("A", "An", "The")
        return resource.text if keeps else resource.text[0].lower() + resource.text[1:]
