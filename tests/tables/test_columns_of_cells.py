import csv
import io
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from tieout.intake import text
from tieout.tables import splitting

CELLS = st.sampled_from(["", "a", " a ", "12.50", "b, c", 'say "no"', "two\nlines", "é"])


@given(st.lists(st.tuples(CELLS, CELLS, CELLS), min_size=1, max_size=30), st.integers(1, 7))
def test_any_way_of_sharing_gives_the_cells_that_were_written(rows, most_shared):
    written = io.StringIO()
    csv.writer(written, lineterminator="\n").writerows(rows)
    sizes = {"_LINES_AT_ONCE": 3, "_MOST_SHARED_AT_ONCE": 2, "_MOST_SHARED": most_shared}
    with patch.object(text, "_PACKED_FROM", 0), patch.multiple(splitting, **sizes):
        body = splitting.split_body(text.text_document("t.csv", written.getvalue()), ",", 1, 3)
    assert body.columns == [[cell.strip() for cell in cells] for cells in zip(*rows, strict=True)]
    assert not body.misfits
    for cells, distinct in zip(body.columns, body.distinct, strict=True):
        assert distinct in (None, set(cells))
