"""A power play as Markdown, for the Guide's notes."""

import re
from collections.abc import Iterator

from awen_core.names import listed
from awen_core.power_plays.naming import mid_sentence
from awen_core.power_plays.prose import capitalised
from awen_core.power_plays.sheet.reading import PowerPlayDraft, PowerPlayFaction

_MARKUP = re.compile(r"[\\`*_\[\]<>|~#&$]")


def as_markdown(draft: PowerPlayDraft) -> str:
    """Whatever is blank or unrevealed is left out."""
    blocks = [f"# {_text(draft.title or 'A power play')}"]
    blocks += _list({"Location": draft.location, "Groups": "; ".join(draft.groups)})
    blocks += _section("Factions", [block for f in draft.factions for block in _faction(f)])
    strife = draft.strife
    sentences = {
        "Instigators": strife.instigators and capitalised(strife.instigators),
        "Target": strife.target and capitalised(strife.target),
        "Why now": strife.timing,
        "The deed": strife.deed,
        "The reaction": strife.reaction,
        "What follows": strife.escalation,
        "The truth": draft.truth,
    }
    blocks += _section("Strife", _list(sentences))
    for number, visitor in enumerate(draft.visitors, start=1):
        lines = {"Who": visitor.who, "Why": visitor.why, "They want": visitor.want}
        lines |= {"They know": visitor.know, "They offer": visitor.offer}
        blocks += _section(f"Visitor {number}", _list(dict(lines)))
    return "\n\n".join(blocks) + "\n"


def _faction(faction: PowerPlayFaction) -> Iterator[str]:
    yield f"### {_text(capitalised(faction.name))}"
    quarrels: dict[str, list[str]] = {}
    for collision in faction.collisions:
        quarrels.setdefault(collision.over, []).append(mid_sentence(collision.name))
    opposed = "; ".join(
        f"{listed(names)}, over {over}" if over else listed(names)
        for over, names in quarrels.items()
    )
    yield from _list(
        {
            "Connection": faction.connection,
            "Resources": faction.resources,
            "Agenda": faction.agenda,
            "Opposed by": opposed and f"{capitalised(opposed)}.",
            "They believe": faction.believes,
        }
    )


def _section(heading: str, blocks: list[str]) -> list[str]:
    return [f"## {heading}", *blocks] if blocks else []


def _list(lines: dict[str, str | None]) -> list[str]:
    items = [f"- **{label}:** {_text(text)}" for label, text in lines.items() if text]
    return ["\n".join(items)] if items else []


def _text(text: str) -> str:
    """On one line, and with nothing in it that Markdown would act on."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
