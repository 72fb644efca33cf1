from tieout.tables.fields import Field
from tieout.tables.remarks import remarks_in


def test_a_grouped_code_that_is_all_letters_by_chance_is_no_remark():
    cheques = [str(number) for number in range(3101, 3121)]
    cells = [*cheques, "K7QD-2MXA", "9WPE-4TLB", "WQZK-HYGM", "ACCT-CLSD", "PYMT-RJCT"]
    assert remarks_in(Field(("Reference",), cells)) == {"ACCT-CLSD", "PYMT-RJCT"}
