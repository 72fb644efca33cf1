"""A book of two plans, to which each test adds its own exports."""

import io
import json

import openpyxl

import tieout

PLANS = """\
Plan ID,Payer,Contract Total,Instalments,Frequency,First Due
A-1,Ida Brook,1200.00,12,monthly,2026-01-15
A-2,Omar Teal,600.00,12,monthly,2026-01-15
"""
RECEIPTS = """\
Receipt,Plan,Date,Amount
1,A-1,2026-01-15,100.00
2,A-2,2026-01-15,50.00
3,A-1,2026-02-15,100.00
4,A-2,2026-02-15,50.00
"""
PAID_UP = {"A-1": "200.00 clear", "A-2": "100.00 clear"}
AS_AT = "2026-02-28"


def write(folder, *exports, plans=PLANS):
    for number, content in enumerate(filter(None, (plans, *exports))):
        data = content if isinstance(content, bytes) else content.encode()
        (folder / f"export {number}").write_bytes(data)
    return folder


def results(folder, *exports, plans=PLANS, **options):
    write(folder, *exports, plans=plans)
    return list(tieout.check(folder, as_at=AS_AT, reader="keyword", jobs=1, **options))


def paid(folder, *exports, **options):
    """Each account's paid to date and status, and the status of any other result by its kind."""
    outcomes = {}
    for result in results(folder, *exports, **options):
        name = result.id if result.kind == "account" else result.kind
        outcomes[name] = f"{result.fields.get('paid_to_date', '')} {result.status}".strip()
    return outcomes


def with_column(heading, *cells, table=RECEIPTS):
    lines = table.splitlines()
    return "".join(f"{line},{cell}\n" for line, cell in zip(lines, (heading, *cells), strict=True))


def workbook(hidden="Old", **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == hidden else "visible"
        for row in rows:
            sheet.append(row)
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def inspected(tieout_cli, folder, *options):
    ran = tieout_cli("inspect", folder, "--as-at", AS_AT, "--format", "jsonl", *options)
    assert ran.status == 0, ran.err
    return [json.loads(line) for line in ran.out.splitlines()]
