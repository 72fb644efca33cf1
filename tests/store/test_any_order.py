"""A workspace's results are one run over its files, however they came and went."""

import random
from datetime import date, timedelta

import pytest

from tests.desk.builders import sources_of
from tests.store.builders import papers_in, remove
from tieout.pipeline.options import Options
from tieout.pipeline.run import Run
from tieout.store.saving import SavedRun

OPTIONS = Options(as_at="2026-09-30", today=date(2026, 9, 30), reader="keyword", jobs=1)
NOTES = ("", "", "", "Paid at the desk.", "Returned by the bank, insufficient funds.")
STRANGERS = {"letter.txt": "Dear Sir,\nThank you for your call.\n", "cut.zip": b"PK\x03\x04 cut"}


def table(heading, rows):
    return "\n".join([heading, *rows, ""])


def exports(dice, name, heading, rows):
    """Three that overlap, each ending on a later row than the last."""
    ends = [*sorted(dice.sample(range(3, len(rows) - 1), 2)), len(rows)]
    return {
        f"{name}-{number}.csv": table(heading, rows[dice.randint(0, start) : end])
        for number, (start, end) in enumerate(zip([0, *ends], ends, strict=False))
    }


def book(dice):
    plans = [f"L-{n},{dice.choice((600, 1200))}.00,6,monthly,2026-0{n}-15" for n in range(3, 9)]
    receipts = [
        f"R{n},L-{dice.randint(3, 9)},{date(2026, 6, 1) + timedelta(7 * n)},"
        f"{dice.choice((100, 200))}.00,{dice.choice(('POSTED',) * 5 + ('RETURNED', 'ZQ'))},"
        f"{dice.choice(NOTES)}"
        for n in range(17)
    ]
    heading = "plan_id,contract_total,instalments,cadence,first_due"
    own = {"plans.csv": table(heading, plans[:4]), "plans-later.csv": table(heading, plans)}
    own |= exports(dice, "receipts", "receipt_id,plan_id,received,amount,status,note", receipts)
    return own | papers_in("plan/book", "other/")


def casino(dice):
    def rows(prefix, kinds):
        return [
            f"{prefix}{n},2026-09-{16 + n // 5} {10 + 2 * (n % 5)}:00,"
            f"{dice.choice(('P-1042', 'P-1388', 'P-77'))},{dice.choice(kinds)},"
            f"{dice.choice((2500, 4000, 7000, 11000))}.00"
            for n in range(14)
        ]

    heading = "transaction_id,timestamp,patron_id,type,amount"
    cage = rows("C", ("chip_purchase_cash", "chip_redemption_cash"))
    drafts = [f"D{n},P-1042,2026-09-{16 + n},{dice.choice((11000, 15000))}," for n in range(3)]
    listing = "filing_id,patron_id,gaming_day,cash_in,cash_out"
    kept = papers_in("filing")
    return {
        **exports(dice, "cage", heading, cage),
        **{name: kept[name] for name in ("patrons.csv", "table-games.csv", "ctr-batch.xml")},
        "drafts.csv": table(listing, drafts[:1]),
        "drafts-later.csv": table(listing, drafts),
    }


def loans(dice):
    pdfs = dice.sample(sorted(papers_in("income/loan-1042").items()), 5)
    own = {f"{dice.choice(('loan', 'loan', 'late'))}/{name}": data for name, data in pdfs}
    return own | papers_in("twice")


def by_key(results):
    found = list(results)
    assert len({result.key for result in found}) == len(found)
    return {result.key: result for result in found}


def one_run(files):
    return by_key(Run(sources_of(files), OPTIONS))


@pytest.mark.parametrize("seed", [0, 21])
@pytest.mark.parametrize("invent", [book, casino, loans])
def test_any_arrivals_and_removals_give_one_run_over_the_files_that_remain(invent, seed):
    dice = random.Random(seed)
    files = invent(dice) | dict(dice.sample(sorted(STRANGERS.items()), dice.choice((0, 0, 1))))
    coming, held = dice.sample(sorted(files), len(files)), {}
    while coming:
        some = {name: files[name] for name in coming[: dice.randint(1, 3)]}
        coming, held = coming[len(some) :], held | some
        assert by_key(SavedRun(sources_of(some), OPTIONS, "w")) == one_run(held), list(held)
        if not coming or dice.random() < 0.3:
            del held[gone := dice.choice(sorted(held))]
            remove("w", gone)
            left = SavedRun(None, Options(reader="keyword"), "w")
            assert by_key(left) == one_run(held), (gone, list(held))
