from decimal import Decimal

from tieout.core.questions import ACCOUNT, BONUS, RECEIPT, Question
from tieout.readers.local.vocabulary import Vocabulary
from tieout.readers.local.wording import wording_of


def text_of(kind, note, **facts):
    return wording_of(Question(kind, "RCP-0001", note, **facts)).text


def test_the_spelling_of_figures_does_not_reach_the_model():
    assert text_of(ACCOUNT, "6 x £1,200.50 from 4 March 2026") == text_of(
        ACCOUNT, "6 X 88.10  FROM 2027-11-30"
    )


def test_each_figure_keeps_its_value_and_points_at_its_stand_in():
    wording = wording_of(Question(ACCOUNT, "PLN-0001", "Now 6x120.50, was 99.00"))
    assert [(wording.text[f.start : f.end], f.amount) for f in wording.figures] == [
        ("6", 6),
        ("$200", Decimal("120.50")),
        ("$300", Decimal("99.00")),
    ]


def test_the_rows_own_amount_is_marked_as_the_whole():
    assert "full" in text_of(RECEIPT, "Refunded 80.00", amount=Decimal(80))
    assert "full" not in text_of(RECEIPT, "Refunded 30.00", amount=Decimal(80))


def test_a_code_of_random_letters_is_an_id_but_clipped_words_are_not():
    assert text_of(RECEIPT, "conf WQZK-HYGM") == text_of(RECEIPT, "conf BVDT-KPLW")
    assert text_of(RECEIPT, "ACCT-CLSD") == "account-closed"


def test_a_bonus_keeps_its_years_and_its_zeros():
    assert text_of(BONUS, "15/12/2024: 0.00") == "15/12/2024: 0.00"


def test_invisible_and_wide_characters_hide_no_word():
    assert text_of(RECEIPT, "boun\u200bced ＡＣＨ") == "bounced ach"


def test_a_word_is_cut_into_its_likeliest_pieces(tmp_path):
    Vocabulary({"▁re": -2, "▁refund": -5, "fund": -4, "ed": -1, "▁": -1}).save(tmp_path)
    tokens = Vocabulary.load(tmp_path).cut("refunded ☃")
    assert tokens.ids == (5, 7, 8, 3)
    assert tokens.ends == (6, 8, 9, 10)


def test_serial_numbers_do_not_reach_the_model():
    assert text_of(RECEIPT, "CK 4471 TRACE#0210033981 9/17") == text_of(
        RECEIPT, "ck 6802 trace#771400 2/3"
    )


def test_abbreviations_are_spelled_out_only_where_they_stand_alone():
    assert text_of(RECEIPT, "ck ret'd, back pd") == "check returned, back paid"


def test_a_cheques_number_is_not_taken_for_the_rows_amount():
    assert text_of(RECEIPT, "ck 450 retd", amount=Decimal(450)) == "check 12345 returned"


def test_return_codes_of_one_scheme_are_one_wording():
    assert text_of(RECEIPT, "RTN R29") == text_of(RECEIPT, "rtn R02")
    assert text_of(RECEIPT, "MD06") == text_of(RECEIPT, "AC01") != text_of(RECEIPT, "R02")
