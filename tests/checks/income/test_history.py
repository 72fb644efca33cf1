import zipfile

import pytest

import tieout
from tests.checks.income.builders import monthly, sample_text

STUB = sample_text("$600.00")
TABLE = (
    "employee_name,employer_name,year,base,overtime\n"
    "Ada Example,Invented Works,2025,58000.00,1200.00\n"
    "Ada Example,Invented Works,2024,56000.00,1200.00\n"
)


@pytest.fixture
def check_files(tmp_path):
    def run(files):
        with zipfile.ZipFile(tmp_path / "loans.zip", "w") as archive:
            for name, text in files.items():
                archive.writestr(name, text)
        return list(tieout.check(tmp_path / "loans.zip", rulebook="fha", reader="keyword"))

    return run


def overtime(results):
    return [monthly(result, "overtime") for result in results if result.kind == "borrower"]


@pytest.mark.parametrize(
    "table",
    [
        TABLE,
        "Earnings\n\nBorrower;Company;Tax Year;Base Pay;OT\n"
        "EXAMPLE, ADA;Invented Works, Inc.;2025;58.000,00;1.200,00\n",
        "Employee,Employer,Pay type,2025,2024\n"
        "Ada Example,Invented Works,Base pay,58000.00,56000.00\n"
        "Ada Example,Invented Works,Overtime,1000.00,1200.00\n"
        "Ada Example,Invented Works,Double time,200.00,0\n"
        "Ada Example,Invented Works,Total,59200.00,57200.00\n",
        "Borrower,Company,Base 2025,OT 2025,Base 2024,OT 2024\n"
        "Ada Example,Invented Works,58000,1200,56000,1200\n",
        "Name,Employer,Year,Category,Amount\n"
        "Ada Example,Invented Works,2025,Regular,58000.00\n"
        + "Ada Example,Invented Works,2025,Overtime,1200.00\n"
        * 2,
    ],
)
def test_a_table_gives_earlier_years(check_files, table):
    assert overtime(check_files({"a/stub.txt": STUB, "a/history.csv": table})) == ["100.00"]


def test_a_row_goes_to_its_person_and_employer_wherever_the_table_lies(check_files):
    loans = {"a/stub.txt": STUB, "b/stub.txt": STUB.replace("Ada Example", "Bo Sample")}
    table = TABLE + "Bo Sample,Invented Works,2025,58000.00,1200.00\n"
    assert overtime(check_files({**loans, "a/history.csv": table})) == ["100.00", "100.00"]
    assert overtime(check_files({**loans, "history.csv": table})) == ["100.00", "100.00"]
    elsewhere = table.replace("Bo Sample,Invented Works", "Bo Sample,Other Firm")
    assert overtime(check_files({**loans, "a/history.csv": elsewhere})) == ["100.00", "0.00"]


def test_a_blank_cell_is_unknown_and_a_zero_is_none(check_files):
    def missing(cell):
        table = TABLE.replace("58000.00,1200.00", f"58000.00,{cell}")
        result, _ = check_files({"a/stub.txt": STUB, "a/history.csv": table})
        assert monthly(result, "overtime") == "0.00"
        return " ".join(result.fields["missing_documents"])

    assert "2025 year-end stub" in missing("")
    assert "2025 year-end stub" not in missing("0")


def test_a_bad_row_spoils_only_its_own_borrower(check_files):
    files = {
        "a/ada.txt": STUB,
        "a/bo.txt": sample_text(name="Bo Sample"),
        "a/history.csv": TABLE + "Bo Sample,Invented Works,2025,lots,0\n",
    }
    bad, ada, bo, *_ = check_files(files)
    assert (bad.status, bad.id) == ("unreadable", "Bo Sample")
    assert "line 4" in bad.error
    assert (bo.status, ada.alternatives) == ("undecided", ())


@pytest.mark.parametrize(
    ("column", "is_asked"), [("Other Pay,350.00,0.00", True), ("Dept,Sales,Sales", False)]
)
def test_an_unknown_column_is_asked_about_if_it_may_be_pay(check_files, column, is_asked):
    rows = zip(TABLE.splitlines(), column.split(","), strict=True)
    table = "".join(f"{row},{cell}\n" for row, cell in rows)
    found = check_files({"a/stub.txt": STUB, "a/history.csv": table})
    undecided = {result.kind for result in found if result.status == "undecided"}
    assert undecided == ({"borrower", "table"} if is_asked else set())


def test_a_row_with_no_name_may_be_anyones(check_files):
    table = TABLE + ",Other Firm,2025,9000.00,0\n"
    found = check_files({"a/stub.txt": STUB, "history.csv": table})
    assert [result.status for result in found if result.kind == "borrower"] == ["undecided"]
