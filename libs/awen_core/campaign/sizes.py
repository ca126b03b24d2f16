"""The limit on the size of one stored thing."""

from pydantic_core import to_json

from awen_core.campaign.table import Change
from awen_core.refusals import TooLarge

MAX_RECORD_BYTES = 1024**2


def check_size(change: Change) -> None:
    """Past the limit, a record can still be played with and cut down, but takes no more writing."""
    before, after = change.before, change.after
    if after is None or (size := len(to_json(after))) <= MAX_RECORD_BYTES:
        return
    if before is None or _length(after.writing()) > _length(before.writing()):
        name = vars(after).get("name")
        what = f'The {after.kind} "{name}"' if name else f"The {after.kind}"
        raise TooLarge(
            f"{what} would take {size:,} bytes, and one record holds {MAX_RECORD_BYTES:,} (1 MiB). "
            "Shorten or remove some of what is written there, or keep long text in notes."
        )


def _length(value: object) -> int:
    """The bytes of text in a value. A number, a flag or a fixed word counts as one."""
    if isinstance(value, dict):
        return sum(map(_length, value.values()))
    if isinstance(value, list | tuple):
        return sum(map(_length, value))
    return len(value.encode()) if type(value) is str else 1
