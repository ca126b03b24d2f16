"""Discord's addresses, and messages in which all text stays text."""

import json
import re
from collections.abc import Iterable

from awen_api.base.markdown import escaped
from awen_api.features.webhooks.addresses import Address
from awen_core.refusals import InvalidInput

MAX_CONTENT = 2000
_SUPPRESS_EMBEDS = 1 << 2

_HOST = re.compile(r"((www|ptb|canary)\.)?discord(app)?\.com\.?")
_PATH = re.compile(r"/api(/v\d+)?/webhooks/\d+/[\w-]+/?")
_CUT_ESCAPE = re.compile(r"(?<!\\)((\\\\)*)\\$")


def is_discord(host: str) -> bool:
    return bool(_HOST.fullmatch(host))


def check_address(address: Address) -> None:
    """Refuse a link to Discord that is not a webhook's, such as a channel's."""
    if not (address.scheme == "https" and _PATH.fullmatch(address.path)):
        raise InvalidInput(
            "A Discord webhook's address looks like https://discord.com/api/webhooks/ID/TOKEN. "
            "Copy it from the channel's settings, under Integrations."
        )


def confirming(address: Address) -> Address:
    """Without `wait=true`, Discord reports success for a message that it then drops."""
    kept = (each for each in address.query.split("&") if each.partition("=")[0] not in ("", "wait"))
    return address._replace(query="&".join([*kept, "wait=true"]))


def message(text: str, details: Iterable[str]) -> bytes:
    """The text, with each detail quoted beneath it."""
    quoted = (f"> {line}" for line in map(escaped, details) if line)
    content = _fitted("\n".join([escaped(text), *quoted]))
    body = {"content": content, "allowed_mentions": {"parse": []}, "flags": _SUPPRESS_EMBEDS}
    return json.dumps(body, ensure_ascii=False).encode()


def _fitted(content: str) -> str:
    """Length is counted in UTF-16, which is never less than in characters."""
    units = content.encode("utf-16-le")
    if len(units) <= 2 * MAX_CONTENT:
        return content
    kept = units[: 2 * (MAX_CONTENT - 1)].decode("utf-16-le", errors="ignore")
    return _CUT_ESCAPE.sub(r"\1", kept) + "…"
