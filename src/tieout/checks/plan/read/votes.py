"""Settles what a heading leaves open by setting the receipts beside their plans' instalments."""

from collections import Counter, defaultdict
from collections.abc import Sequence, Set
from datetime import date
from decimal import Decimal
from itertools import compress, islice
from operator import ne

from tieout.checks.plan.read.cells import state_of
from tieout.checks.plan.read.codes import guess_row, names_a_credit
from tieout.checks.plan.records import FAILED, PENDING, UNKNOWN
from tieout.intake.formats import id_key
from tieout.tables import Table
from tieout.tables.doubts import doubt
from tieout.tables.fields import SAMPLE, Field, figure
from tieout.tables.matches import AMOUNT, Ground
from tieout.tables.words import ALARMS, DERIVED, HARMLESS, words_of

_TOTAL, _EACH = "contract_total", "instalment_amount"
_ENDS, _OF_NOTICE = ("ended_on", "term_ends"), ("notice", "notified", "request", "requested")
# What was last paid follows the receipts, whatever was agreed.
_NO_INSTALMENT = ALARMS | {"last", "paid", "received", "average", "avg", "next"}
_PAYING = "plans with receipts"
# A heading with one of these says for itself which it is.
_PLAIN = frozenset(("total", "contract", "instalment", "monthly", "weekly", "per", "each"))
_ROWS_COMPARED = 3000
_LARGEST_COUNT = 60
_FEWEST_ALIKE = 2
# Instalments are rounded, at the most to a whole unit.
_ROUNDING = 1


def recast_lone_amount(plans: Table, ledgers: Sequence[Table]) -> None:
    """A "Plan Amount" beside a count is the total or the instalment, as the receipts show."""
    stated = [name for name in (_TOTAL, _EACH, "principal", "apr") if name in plans.positions]
    if stated not in ([_TOTAL], [_EACH]) or not plans.has("instalments"):
        return
    offer = plans.match.taken[stated[0]]
    field = plans.grid.fields[offer.position]
    is_guess = stated == [_TOTAL] and offer.ground == Ground.ARITHMETIC
    if offer.ground == Ground.MAP or (field.words & _PLAIN and not is_guess):
        return
    received = _received(ledgers)
    votes: Counter[str] = Counter()
    for _, (plan_id, *cells), _ in plans.scan("plan_id", stated[0], "instalments", "down_payment"):
        own = received.get(id_key(plan_id), [])
        size, count, down = (figure(cell) or Decimal(0) for cell in cells) if own else (0, 0, 0)
        if count > 1:
            votes[_PAYING] += 1
            # One receipt of that size may be payment in full.
            votes[_EACH] += own.count(Decimal(size)) > 1
            votes[_TOTAL] += any(
                abs(paid * count - size + down) < _ROUNDING * count for paid in own
            )
    other = _EACH if stated == [_TOTAL] else _TOTAL
    if votes[other] > votes[stated[0]]:
        plans.recast(offer.position, other)
    elif is_guess and votes[_TOTAL] * 2 <= votes[_PAYING]:
        note = (
            f'The column "{field.heading}" was taken for the total, and may be what is left of it.'
        )
        doubt(plans, f'the column "{field.heading}"', note, range(len(plans)), "Name it in a map")


def recast_instalment(plans: Table, ledgers: Sequence[Table]) -> None:
    """Under any heading, the sum that payers pay again and again is their instalment."""
    fields, held = plans.grid.fields, plans.match.taken.get(_EACH)
    spare = [left.position for left in plans.leftovers if not left.is_ignored]
    spare += (
        o.position for n, o in plans.match.taken.items() if n == "apr" and o.ground > Ground.MAP
    )
    spare = [
        at for at in spare if fields[at].is_numeric and fields[at].words.isdisjoint(_NO_INSTALMENT)
    ]
    spare = [at for at in spare if not names_a_credit(fields[at].heading)]
    if not spare or (held and held.ground <= Ground.HEADING):
        return
    received = _received(ledgers)
    steady = [(row, received.get(id_key(id), [])) for row, id in enumerate(plans.texts("plan_id"))]
    steady = [(row, own) for row, own in steady if own[1:]]

    def paying(at: int) -> set[int]:
        sizes = ((row, own, figure(fields[at].cells[row])) for row, own in steady)
        return {row for row, own, size in sizes if size and own.count(size) > 1}

    best = max(spare, key=lambda at: len(paying(at)))
    if len(paying(best)) * 2 > len(steady) and (not held or paying(held.position) < paying(best)):
        if held:
            plans.recast(held.position, "rate_not_charged")
        plans.recast(best, _EACH)


def recast_sum_of_payments(plans: Table, ledgers: Sequence[Table]) -> None:
    """A "Total" that adds up the payments on its own row is what is paid, and no price."""
    offer, fields = plans.match.taken.get(_TOTAL), plans.grid.fields
    parts = [
        fields[p.position].figures for t in ledgers if t.grid is plans.grid for p in t.match.parts
    ]
    if not (offer and parts) or offer.ground == Ground.MAP:
        return
    if list(map(sum, zip(*parts, strict=True))) != fields[offer.position].figures:
        return
    if plans.has(_EACH):
        plans.recast(offer.position, "system_paid_to_date")
    else:
        column = f'column "{fields[offer.position].heading}"'
        note = f"The {column} was taken for the price, and is the sum of each row's payments."
        doubt(plans, f"the {column}", note, range(len(plans)), "Add each plan's price")


def _received(ledgers: Sequence[Table]) -> dict[str, list[Decimal]]:
    received: defaultdict[str, list[Decimal]] = defaultdict(list)
    for ledger in ledgers:
        for _, (plan_id, amount), _ in islice(ledger.scan("plan_id", AMOUNT), _ROWS_COMPARED):
            received[id_key(plan_id)].append(abs(figure(amount) or Decimal(0)))
    return received


def recast_references(ledger: Table, quoted: Set[str]) -> None:
    """Under any heading, a spare column that holds the bank's references is the rows' own."""
    if ledger.has("reference") or not quoted:
        return
    for left in ledger.leftovers:
        field = ledger.grid.fields[left.position]
        is_candidate = field.holds in ("id", "whole") and not left.is_ignored
        if is_candidate and not quoted.isdisjoint(map(id_key, field.values)):
            ledger.recast(left.position, "reference")
            return


def recast_system_figures(plans: Table, ledgers: Sequence[Table]) -> None:
    """A spare amount that is what half the plans have left to pay is the system's balance."""
    fields = plans.grid.fields
    spare = [
        left.position
        for left in plans.leftovers
        if (field := fields[left.position]).is_numeric and not left.is_ignored
        if field.words.isdisjoint(HARMLESS | DERIVED) and max(field.figures) > _LARGEST_COUNT
    ]
    if not spare or plans.has("system_balance") or not plans.has(_TOTAL):
        return
    keys = list(map(id_key, plans.texts("plan_id")[:SAMPLE]))
    paid = dict.fromkeys(keys, Decimal(0))
    for ledger in ledgers:
        for _, (plan_id, amount), _ in ledger.scan("plan_id", AMOUNT):
            if (key := id_key(plan_id)) in paid:
                paid[key] += figure(amount) or 0
    totals = fields[plans.positions[_TOTAL]].figures
    for at in spare:
        rows = zip(keys, totals, fields[at].figures, strict=False)
        fits = [left == total - paid[key] for key, total, left in rows if 0 < paid[key] < total]
        if any(fits) and sum(fits) * 2 >= len(fits):
            plans.recast(at, "system_balance")
            return


def recast_notice(plans: Table) -> None:
    """A spare date that stands only beside a plan's end, and is headed as notice, adds nothing."""
    # A term's end that every plan has is no answer to its notice.
    ends = [plans.grid.fields[at].cells for name, at in plans.positions.items() if name in _ENDS]
    ends = [cells for cells in ends if not all(cells)]
    for left in plans.leftovers:
        field = plans.grid.fields[left.position]
        is_notice = field.holds == "date" and not field.words.isdisjoint(_OF_NOTICE)
        if is_notice and left.doubted and all(any(e[r] for e in ends) for r in left.doubted):
            plans.recast(left.position, "notice_date")


def recast_closing(plans: Table) -> None:
    """An end that every plan has, and none after its first instalment, is the day of the sale."""
    offer = plans.match.taken.get("ended_on")
    if not offer or offer.ground == Ground.MAP or len(plans) < _FEWEST_ALIKE:
        return
    if plans.grid.fields[offer.position].words.isdisjoint(ALARMS - {"closed"}):
        rows = zip(plans.days("ended_on"), plans.days("first_due"), strict=True)
        if all(isinstance(a, date) and isinstance(b, date) and a <= b for a, b in rows):
            plans.recast(offer.position, "signed_on")


def recast_links(ledger: Table) -> None:
    """A spare column in which only rows of money out name other rows says what they undo."""
    if ledger.has("reference") or ledger.match.parts:
        return
    for left in (left for left in ledger.leftovers if left.doubted):
        rows = zip(ledger.grid.fields[left.position].cells, ledger.texts(AMOUNT), strict=True)
        named = [(cell, figure(amount) or 0) for cell, amount in rows if cell]
        is_out = all(amount < 0 for _, amount in named)
        if is_out and {cell for cell, _ in named} <= set(ledger.texts("receipt_id")):
            ledger.recast(left.position, "reference")
            return


def spell_out_failures(ledger: Table) -> None:
    """An unknown status is a failure where the column that spells out each status says so."""
    if "status" not in ledger.positions or ledger.match.parts:
        return
    statuses = ledger.grid.fields[ledger.positions["status"]]
    unknown = {text for text in statuses.values if state_of(text, ledger.names) == UNKNOWN}
    for left in ledger.leftovers if unknown else ():
        field = ledger.grid.fields[left.position]
        if left.is_ignored or not statuses.is_spelt_out_by(field):
            continue
        texts = dict(zip(statuses.cells, field.cells, strict=True))
        said = {text: {*map(guess_row, words_of(texts[text]))} - {None} for text in unknown}
        # Money that went out under such a status may be a return.
        rows = zip(statuses.cells, ledger.texts(AMOUNT), strict=True)
        out = {text for text, amount in rows if text in unknown and (figure(amount) or 0) < 0}
        if failed := {text for text in unknown - out if said[text] - {PENDING} == {FAILED}}:
            ledger.supply("status", [FAILED if s in failed else s for s in ledger.texts("status")])
            return


def recast_shares(ledger: Table) -> None:
    """Where a payment's amount is repeated on several rows, a spare column may share it out."""
    offer = ledger.match.taken.get(AMOUNT)
    if not offer or offer.ground == Ground.MAP or ledger.match.parts:
        return
    whole = ledger.grid.fields[offer.position]
    for left in ledger.leftovers:
        field = ledger.grid.fields[left.position]
        if left.is_ignored or not field.is_numeric or not _may_be_shares(field, whole, ledger):
            continue
        payments: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        days = ledger.texts("received")
        for row in compress(range(len(days)), map(ne, field.cells, whole.cells)):
            if figure(field.cells[row]) != figure(whole.cells[row]):
                payments[days[row], whole.cells[row]].append(row)
        unshared = [
            row
            for (_, amount), rows in payments.items()
            if not _make_up([field.cells[row] for row in rows], amount)
            for row in rows
        ]
        if len(unshared) * 2 < sum(map(len, payments.values())):
            ledger.recast(offer.position, "whole_payment")
            ledger.recast(left.position, AMOUNT)
            _number_shares(ledger, [row for rows in payments.values() for row in rows])
            if unshared:
                note = f'"{field.heading}" shares out each payment, but not all of some.'
                doubt(ledger, "the rest of the payments", note, sorted(unshared), "Apply the rest")
            return


def _number_shares(ledger: Table, rows: Sequence[int]) -> None:
    """Two shares on one plan are no repeats of each other, unless the whole payment is repeated."""
    ids = list(ledger.texts("receipt_id"))
    shared: Counter[str] = Counter()
    on_plan: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for row, (plan_id, share) in zip(rows, ledger.fetch(rows, "plan_id", AMOUNT), strict=True):
        if ids[row]:
            shared[ids[row]] += abs(int((figure(share) or 0) * 100))
            on_plan[ids[row], plan_id].append(row)
    for (id, _), own in on_plan.items():
        whole = abs(int((figure(ledger.texts("whole_payment")[own[0]]) or 0) * 100))
        shares = len(own) // max(shared[id] // (whole or 1), 1)
        for number, row in enumerate(own if shares > 1 else ()):
            ids[row] = f"{id}/{number % shares + 1}"
    if on_plan:
        ledger.supply("receipt_id", ids)


def _may_be_shares(field: Field, whole: Field, ledger: Table) -> bool:
    """It is all of the amount on some rows, unless every payment has several."""
    pairs = zip(field.figures, whole.figures, strict=True)
    ids = [id for id in ledger.texts("receipt_id")[:SAMPLE] if id]
    return any(own == of != 0 for own, of in pairs) or len(set(ids)) * 2 <= len(ids) > 0


def _make_up(shares: Sequence[str], amount: str) -> bool:
    """One payment, or several of that amount on one day."""
    sizes, whole = [figure(share) or Decimal(0) for share in shares], figure(amount)
    return bool(whole and all(0 < size / whole < 1 for size in sizes) and not sum(sizes) % whole)
