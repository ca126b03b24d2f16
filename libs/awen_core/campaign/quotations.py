"""Keeping the words of a hidden tie out of text that the table is about to be shown."""

from collections.abc import Iterable

from awen_core.campaign.table import Table, remembered
from awen_core.campaign.viewers import GUIDE, SPECTATOR
from awen_core.names import identity
from awen_core.references import sentences
from awen_core.refusals import AgainstTheRules

_SHORTEST_QUOTATION = 20  # A sentence of fewer characters could be anyone's, by chance.


def refuse_hidden_sentences(table: Table, text: str, revealed: str) -> None:
    """Refuse text that repeats a sentence which only hidden ties hold."""
    folded, unheard = identity(text), _unheard(table.seen_as(GUIDE))
    if said := next((said for key, said in unheard.items() if key in folded), None):
        raise AgainstTheRules(
            f"Revealing the {revealed} would repeat “{said}”, from a tie that is still hidden "
            "from the table. Reveal the tie first, or reword it."
        )


@remembered()
def _unheard(table: Table) -> dict[str, str]:
    """By how they read without case or full stop."""
    heard = _sentences_of(_notes(table.seen_as(SPECTATOR)))
    return {key: said for key, said in _sentences_of(_notes(table)).items() if key not in heard}


def _notes(table: Table) -> list[str]:
    """Ties are Awen's, so a campaign of another game has none."""
    kind = table.state.kinds.get("tie")
    return [vars(tie)["note"] for tie in table.visible(kind)] if kind else []


def _sentences_of(notes: Iterable[str]) -> dict[str, str]:
    said = (one.rstrip(".") for note in notes for one in sentences(note))
    return {identity(one): one for one in said if len(one) >= _SHORTEST_QUOTATION}
