"""Keeping users' text as text in Markdown, both CommonMark and Discord's."""

import re

# Both show any punctuation as itself after a backslash.
_MARKUP = re.compile(
    r"""
    [\\*_~|`\[\]<]      # Styles, spoilers, code, links, HTML, mentions and timestamps.
    | ^[-+#>=]          # Lists, headings, small print and quotations.
    | \#$               # The end of a heading.
    | &(?=\#?\w+;)      # A character's code.
    | :(?=\S)           # The scheme of a link, and an emoji's name.
    | \.(?=[^\W\d])     # A link with no scheme, such as an invitation.
    """,
    re.VERBOSE,
)
_NUMBERED_LIST = re.compile(r"^(\d+)([.)])(?= |$)")


def escaped(text: str) -> str:
    """One line. A zero-width space keeps "@everyone" from even looking like a mention."""
    line = _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
    return _NUMBERED_LIST.sub(r"\1\\\2", line).replace("@", "@\u200b")
