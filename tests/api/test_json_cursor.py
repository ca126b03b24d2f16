import json
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from awen_api.base.documents import read_json
from awen_api.features.export import outline
from awen_api.features.export.cursor import Cursor
from awen_core.refusals import InvalidInput

TEXTS = st.text('\\"[]{},: aé😀\n', max_size=6)
VALUES = st.recursive(
    st.none() | st.integers() | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=10,
)


def read(text, chunk):
    """The items of the list "a", which is deferred, and the value "b"."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(outline, "CHUNK", chunk)
        fields = Cursor(BytesIO(text)).fields({"a": Cursor.defer, "b": Cursor.word})
        items = fields["a"]
        return {"a": [items.record().parse() for _ in items.items()], "b": fields["b"]}


@given(st.lists(VALUES, max_size=3), VALUES, st.sampled_from([None, 1]), st.integers(1, 9))
def test_a_file_reads_the_same_wherever_its_chunks_end(items, value, indent, chunk):
    document = {"a": items, "b": value}
    assert read(json.dumps(document, indent=indent, ensure_ascii=False).encode(), chunk) == document


def test_a_missing_mark_is_placed_on_the_line_that_a_parser_of_the_whole_file_names():
    text = json.dumps({"a": [{"x": ["y", 1]}, {"z\\": {}}], "b": 2}, indent=1).encode()
    for at in (at for at, code in enumerate(text) if code in b'"[]{},:'):
        spoilt = text[:at] + text[at + 1 :]
        with pytest.raises(InvalidInput) as expected:
            read_json(spoilt, "The export")
        with pytest.raises(InvalidInput) as found:
            read(spoilt, 7)
        assert found.value.message.split(",")[0] == expected.value.message.split(",")[0], spoilt
