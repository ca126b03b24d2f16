"""One choice in creation: what it may be, and the rule that says so."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from awen_core.catalog.catalog import look_up, named
from awen_core.catalog.entries import CatalogEntry
from awen_core.refusals import AgainstTheRules, InvalidInput

E = TypeVar("E", bound=CatalogEntry)


@dataclass(frozen=True)
class Choice(Generic[E]):
    """Both the commands and the guidance ask this, so they cannot disagree."""

    what: str
    among: Sequence[E]
    legal: Sequence[E]
    rule: str = ""

    @property
    def options(self) -> list[str]:
        return [entry.name for entry in self.legal]

    def take(self, name: str) -> E:
        try:
            entry = look_up(name, self.among, f"{self.what} in this campaign")
        except InvalidInput as refusal:
            legal = set(self.options)
            options = [option for option in refusal.options if option in legal]
            raise InvalidInput(refusal.message, options) from refusal
        if entry not in self.legal:
            raise AgainstTheRules(f"{entry.name} cannot be chosen. {self.rule}", self.options)
        return entry

    def forbids(self, name: str | None) -> bool:
        """Whether an earlier choice has become illegal. One gone from the catalog stands."""
        entry = named(name, self.among) if name else None
        return entry is not None and entry not in self.legal
