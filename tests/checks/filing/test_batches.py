"""FinCEN batches: on their face, and beside the log."""

import re

import pytest

from tests.checks.filing.builders import (
    DAY,
    NEXT,
    activity,
    batch,
    codes,
    message,
    patron,
    person,
    row,
)

LOG = [row("A", "10:00", 7000), row("B", "20:00", 5000, "front_money_deposit")]
DETAILS = [(18, 7000), (55, 5000)]
SOUND = batch(activity(DETAILS))
AGENT = {"name": "Ravi Stroud", "born": "19800517", "tin": "601448273", "document": "K7730145"}
AGENT_RECORD = patron("P2", "1980-05-17", "K7730145", "601448273")


@pytest.fixture
def filed(casino):
    def run(text, log=LOG, patrons=None, files=None, **options):
        files = {"batch.xml": text, **(files or {})}
        return casino(log, [patron()] if patrons is None else patrons, files=files, **options)

    return run


def with_value(name, value, text=SOUND):
    """The batch with another value in the last element of that name."""
    start = text.rindex(f"<fc2:{name}>") + len(f"<fc2:{name}>")
    return text[:start] + value + text[text.index("<", start) :]


def without(name, text=SOUND):
    *_, last = re.finditer(rf"<fc2:{name}>[^<]*</fc2:{name}>", text)
    return text[: last.start()] + text[last.end() :]


def test_a_sound_batch_has_no_finding(filed):
    [result] = filed(SOUND, [*LOG, row("Z", f"{NEXT} 05:00", 1, who="P9")]).results
    assert result.findings == ()
    assert result.fields.keys() == result.evidence.keys() | result.working.keys()
    assert "matched by TIN" in result.working["patron_record_id"]


def test_without_a_log_the_total_is_not_passed(filed):
    assert codes(filed(SOUND, log=(), patrons=()).draft) == ["insufficient_information"]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (SOUND.partition("\n")[2], ["A0"]),
        (SOUND.replace("UTF-8", "ISO-8859-1"), ["A0"]),
        (SOUND.replace("fc2:", ""), ["F60"]),
        (SOUND.replace("fc2:FormTypeCode", "fc:FormTypeCode"), ["F60"]),
        (SOUND.replace('ActivityCount="1"', 'ActivityCount="2"'), ["A8"]),
        (SOUND.replace('TotalAmount="12000"', 'TotalAmount="12001"'), ["A9"]),
        (SOUND.replace('TotalAmount="12000"', 'TotalAmount="12000.00"'), []),
        (SOUND.replace('PartyCount="6"', 'PartyCount="1"'), ["A10"]),
        (SOUND.replace(' PartyCount="6"', ""), ["A7"]),
        (SOUND.replace('SeqNum="3"', 'SeqNum="2"'), ["A6"]),
        (SOUND.replace(' SeqNum="3"', ""), ["A5"]),
        (SOUND.replace("UnknownGenderIndicator", "FemaleGenderIndicator"), ["A14"]),
        (SOUND.replace("UnknownGenderIndicator", "Gender"), ["A14"]),
        (SOUND.replace("<fc2:ATMIndicator></fc2:ATMIndicator>", "<fc2:ATMIndicator/>"), []),
        (without("ATMIndicator"), ["A3"]),
        (with_value("ATMIndicator", "N"), ["D6"]),
        (with_value("RawCityText", "Sparks "), ["A22"]),
        (with_value("InitialReportIndicator", ""), ["B1"]),
        (with_value("FinCENDirectBackFileIndicator", "Y"), ["B2"]),
        (without("EFilingPriorDocumentNumber", batch(activity(DETAILS, corrects=True))), ["B5"]),
        (with_value("FilingDateText", "20260510"), ["D3"]),
        (with_value("FilingDateText", "20260527"), ["filed_late"]),
        (with_value("TransactionDateText", DAY), ["D2"]),
        (with_value("AggregateTransactionIndicator", "Y"), ["D10"]),
        (with_value("TotalCashInReceiveAmountText", "12,000"), ["D14"]),
        (batch(activity([(18, 7000), (55, 4000)], totals=(12000, ""))), ["D15"]),
        (batch(activity([(18, 3000), (18, 4000), (55, 5000)])), ["D40"]),
        (batch(activity([*DETAILS, (53, 900), (53, 800)])), []),
        (with_value("ActivityPartyTypeCode", "17"), ["C1"]),
        (with_value("ActivityPartyTypeCode", "23"), ["C2"]),
        (with_value("IndividualBirthDateText", "19710000"), []),
        (with_value("IndividualBirthDateText", "18990101"), ["C39"]),
        (with_value("IndividualBirthDateText", "19711341"), ["C40"]),
        (with_value("IndividualBirthDateText", "19710325"), ["identification_differs"]),
        (with_value("RawZIPCode", "894310000"), ["C26"]),
        (with_value("RawZIPCode", "894311207"), []),
        (SOUND.replace("529317046", "529-31-7046"), ["C33"]),
        (SOUND.replace("529317046", "123456789"), ["C33"]),
        (SOUND.replace("D4410927", "D441 0927"), ["C57"]),
        (without("OtherIssuerStateText"), ["C50"]),
        (without("RawCityText"), ["identification_gap", "C18"]),
        (
            with_value("RawStreetAddress1Text", "Same as above"),
            ["identification_gap", "filler_word"],
        ),
        (with_value("RawStreetAddress1Text", "4 Other Street"), []),
        (with_value("RawEntityIndividualLastName", "Na"), []),
        (with_value("IndividualEntityCashInAmountText", "9000"), ["person_amount_short"]),
        (with_value("IndividualEntityCashInAmountText", "13000"), ["person_amount_above_total"]),
        (SOUND.replace("InAmountText>12000", "InAmountText>9000", 1), ["location_amount_mismatch"]),
        (batch(activity(DETAILS, [person(50, 12000, 500, multiple=True)])), ["A24"]),
    ],
    ids=lambda value: "+".join(value) or "quiet" if isinstance(value, list) else "",
)
def test_each_fault_of_the_xml_and_its_near_miss(filed, text, found):
    assert codes(filed(text).draft) == found


def test_a_fault_gives_its_code_level_and_line(filed):
    text = SOUND.replace('PartyCount="6"', 'PartyCount="5"')
    [fault] = [finding for finding in filed(text).draft.findings if finding.severity == "action"]
    assert (fault.code, fault.rule) == ("A10", "FinCEN error A10, fatal")
    assert (fault.evidence[0].line, 'PartyCount="5"' in fault.evidence[0].quote) == (2, True)


def test_unknown_is_valid_xml_and_still_a_gap(filed):
    def tin(number, flag):
        block = re.search(
            r"<fc2:PartyIdentificationNumberText>529317046.*?TypeCode>1<.*?>", SOUND, re.S
        )[0]
        marked = f"<fc2:TINUnknownIndicator>{flag}</fc2:TINUnknownIndicator>"
        return SOUND.replace(block, block * number + marked)

    result = filed(tin(False, "Y")).draft
    assert codes(result) == ["identification_gap"]
    assert result.fields["missing_identification_elements"] == ["tax identification number"]
    assert "identification_unknown" in codes(filed(tin(False, "Y"), log=()).draft)
    assert codes(filed(tin(True, "Y")).draft) == ["A19"]
    assert codes(filed(tin(True, "")).draft) == []


def test_one_result_for_each_report_and_direction(filed):
    log = [
        *LOG,
        row("C", "21:00", 11000, "chip_redemption_cash"),
        row("D", "12:00", 10500, who="P2"),
    ]
    text = batch(
        activity([*DETAILS, (28, 11000)]), activity([(18, 10500)], [person(50, 10500, **AGENT)])
    )
    results = filed(text, log, [patron(), AGENT_RECORD]).results
    assert [(r.id, r.fields["draft_direction"], r.status) for r in results] == [
        ("batch#1", "cash_in", "clear"),
        ("batch#1", "cash_out", "clear"),
        ("batch#2", "cash_in", "clear"),
    ]


@pytest.mark.parametrize(
    ("drafted", "listed", "how"),
    [
        ({"account": "P1"}, [], "account"),
        ({}, [patron(document="X1902", born="")], "TIN"),
        ({}, [patron(tin="", born="")], "ID number"),
        ({}, [patron(tin="", document="")], "name and birth date"),
    ],
)
def test_the_patron_is_found_by_any_key(filed, drafted, listed, how):
    persons = [person(50, 12000, multiple=True, **drafted)]
    result = filed(batch(activity(DETAILS, persons)), patrons=listed).draft
    assert (result.fields["patron_record_id"], result.status) == ("P1", "clear")
    assert f"matched by {how}" in result.working["patron_record_id"]


def test_a_person_who_matches_nobody_or_two_is_not_guessed(filed):
    nobody = filed(SOUND, patrons=[AGENT_RECORD.replace("P2", "P1")])
    assert (codes(nobody.draft), len(nobody.missing)) == (["insufficient_information"], 1)
    twins = [patron(record, tin="", document="") for record in ("P1", "P2")]
    assert "P1 and P2" in message(filed(SOUND, patrons=twins).draft, "insufficient_information")


def test_subtotals_are_compared_by_code(filed):
    result = filed(batch(activity([(18, 12000)]))).draft
    assert result.fields["defects_found"] == ["type_miscode"]
    assert (result.fields["miscoded_transaction_ids"], result.fields["needs_recompute"]) == (
        ["B"],
        False,
    )
    plain = [LOG[0], row("B", "20:00", 5000, "Cash In")]
    assert codes(filed(SOUND, plain).draft) == []


@pytest.mark.parametrize("details", [[(18, 7001), (55, 5001)], [(18, 7001), (55, 5000)]])
def test_cents_are_rounded_up_at_either_level(filed, details):
    log = [row("A", "10:00", "7000.25"), row("B", "20:00", "5000.25", "front_money_deposit")]
    assert codes(filed(batch(activity(details)), log).draft) == []


def test_a_wrong_window_is_not_also_a_miscode(filed):
    log = [*LOG, row("C", "02:00", 3100, "marker payment"), row("D", f"{NEXT} 02:00", 3000)]
    assert codes(filed(batch(activity([*DETAILS, (46, 3100)])), log).draft) == ["window_misapplied"]


def test_a_split_identity_whichever_record_was_drafted(filed):
    log = [row("C", "15:00", 3000), *(line.replace("P1", "P2") for line in LOG)]
    assert codes(filed(SOUND, log, [patron(), patron("P2")]).draft) == ["identity_split"]


def test_an_agent_and_the_patron_show_the_same_cash(filed):
    log = [row("A", "10:00", 12000, who="P2", to="P1")]
    people = [patron(), AGENT_RECORD]
    both = batch(activity([(18, 12000)], [person(17, 12000, **AGENT), person(23, 12000)]))
    [result] = filed(both, log, people).results
    assert (result.status, result.fields["log_qualifying_total"]) == ("clear", 12000)
    alone = filed(batch(activity([(18, 12000)])), log, people)
    assert [codes(day) for day in alone.of("patron_day")] == [["no_report_supplied"]]


def test_a_correction_may_be_under_the_threshold(filed):
    def found(corrects):
        return codes(filed(batch(activity([(18, 7000)], corrects=corrects)), LOG[:1]).draft)

    assert (found(True), found(False)) == ([], ["threshold_not_crossed", "D13"])


def test_no_number_of_a_person_reaches_a_result(filed):
    text = batch(activity(DETAILS, [person(50, 12000, tin="529-31-7047", document="D441 0927")]))
    shown = repr(filed(text).draft)
    assert "7047" in shown
    assert not any(secret in shown for secret in ("529-31", "52931", "D441 0"))


SCHEMA = """<schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="www.fincen.gov/base"
  elementFormDefault="qualified">
  <element name="EFilingBatchXML"><complexType><sequence>
    <element name="FormTypeCode" fixed="CTRX"/><any processContents="lax" maxOccurs="unbounded"/>
  </sequence><anyAttribute processContents="skip"/></complexType></element>
  <element name="PartyIdentificationNumberText"><simpleType><restriction base="string">
    <pattern value="[A-Z0-9]+"/></restriction></simpleType></element>
</schema>"""


def test_the_schema_is_applied_to_the_report_that_breaks_it(filed):
    text = batch(activity(DETAILS), activity(DETAILS, [person(50, 12000, tin="529.317.046")]))
    first, second = filed(text, files={"ctr.xsd": SCHEMA}).results
    assert "schema_invalid" not in codes(first)
    assert "529" not in message(second, "schema_invalid")


def test_a_schema_that_would_fetch_another_is_refused(filed):
    including = SCHEMA.replace("<element", '<include schemaLocation="other.xsd"/><element', 1)
    [error] = filed(SOUND, files={"ctr.xsd": including}).errors
    assert "fetches none" in error


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (SOUND.replace(">CTRX<", ">SARX<"), "Suspicious Activity Report"),
        (SOUND.replace(">CTRX<", ">8300X<"), "Form 8300"),
        ("<EFilingBatchXML ><EFilingSubmissionXML/></EFilingBatchXML>", "acknowledgement"),
        (batch(), "no Activity"),
        (SOUND[:3000], "cut off"),
    ],
    ids=lambda value: value[-12:],
)
def test_what_is_no_whole_ctr_batch_is_refused(filed, text, says):
    [error] = filed(text).errors
    assert says in error


@pytest.mark.parametrize(("own", "found"), [(3000, []), (5001, ["missed_aggregation"])])
def test_other_cash_of_someone_acted_for_is_owed_only_above_the_threshold(filed, own, found):
    log = [LOG[0], row("B", "11:00", 5000, to="P2"), row("C", "12:00", own, who="P2")]
    persons = [person(50, 7000), person(17, 5000), person(23, 5000, **AGENT)]
    [result] = filed(batch(activity([(18, 12000)], persons)), log, [patron(), AGENT_RECORD]).results
    assert codes(result) == found


@pytest.mark.parametrize(("rows", "ticked"), [(2, False), (1, True)])
def test_the_multiple_transactions_box_follows_the_log(casino, rows, ticked):
    def found(multiple):
        log = [row(f"T{n}", f"1{n}:00", 12000 // rows) for n in range(rows)]
        text = batch(activity([(18, 12000)], [person(50, 12000, multiple=multiple)]))
        return codes(casino(log, [patron()], files={"sent.xml": text}).draft)

    assert (found(ticked), found(not ticked)) == (["multiple_transactions_box"], [])
