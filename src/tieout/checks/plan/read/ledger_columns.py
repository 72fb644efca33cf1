"""Settles what a ledger's columns are, by what their cells are to one another."""

from collections import Counter, defaultdict
from collections.abc import Sequence, Set
from datetime import date
from decimal import Decimal
from itertools import compress
from operator import ne

from tieout.checks.plan.read.cells import state_of
from tieout.checks.plan.read.codes import (
    ENDED,
    STILL_STANDING,
    WENT_THROUGH,
    guess_method,
    guess_row,
    guess_standing,
    names_a_credit,
)
from tieout.checks.plan.records import FAILED, PENDING, SETTLED, UNKNOWN
from tieout.intake.formats import id_key
from tieout.tables import Table
from tieout.tables.doubts import doubt
from tieout.tables.fields import SAMPLE, Field, figure
from tieout.tables.matches import AMOUNT, AmountPart, Ground
from tieout.tables.offers import says
from tieout.tables.spare import NO
from tieout.tables.words import ALARMS, REMAINDERS, words_of

_OF_A_CARD = frozenset(("card", "funding", "process", "processed", "run", "tender"))
_KINDS_OF_CARD = frozenset(("debit", "credit", "prepaid", "unknown", "card"))
_OF_SPLITS = frozenset(("split", "allocation", "allocated", "applied", "distribution", "line"))
_OF_A_PAYMENT = frozenset(("pay", "payment", "receipt", "transaction"))
_SPLIT_OVER = frozenset(
    words_of("provider prov doctor procedure invoice patient student child fund item department")
)
_OUTCOMES = dict.fromkeys(("y", "yes", "true", "1"), SETTLED) | dict.fromkeys(NO, FAILED)
_NO_OUTCOME = ALARMS.union(
    words_of("not by manager supervisor email sms sync export avs cvv receipt")
)
_FEWEST_PLANS = 2
_LEFT_TO_PAY = REMAINDERS - {"net"}
# A payment that reaches the bank within this many days was not held back.
_CLEARING_DAYS = 14
_LONGEST_HOLD_DAYS = 30
_AUTHORISED = (("authorised",), ("authorized",))


def set_aside_payers_ids(ledger: Table) -> None:
    """An "ID" that each plan keeps from one day to the next is the payer's, and no receipt's."""
    offer = ledger.match.taken.get("receipt_id")
    if not offer or offer.ground == Ground.MAP or ledger.grid.fields[offer.position].is_unique:
        return
    rows = {cells for _, cells, _ in ledger.scan("plan_id", "receipt_id", "received")}
    days = Counter(row[:2] for row in rows)
    is_one_each = len(days) == len({plan_id for plan_id, _ in days})
    if is_one_each and sum(bool(id) and n > 1 for (_, id), n in days.items()) >= _FEWEST_PLANS:
        ledger.set_aside(offer.position, "it names the payer, and no receipt")


def set_aside_kinds_of_card(ledger: Table) -> None:
    """Debit and credit under a heading such as "Card Funding" are no sides of a ledger."""
    for offer in map(ledger.match.taken.get, ("side", "type")):
        if offer and not offer.is_firm:
            field = ledger.grid.fields[offer.position]
            kinds = {word for text in field.values for word in words_of(text)}
            if field.words & _OF_A_CARD and kinds <= _KINDS_OF_CARD:
                ledger.set_aside(offer.position, "it is the kind of card")
            elif offer.name == "side" and any(map(guess_method, field.values)):
                ledger.set_aside(offer.position, "it is the way of paying")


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


def recast_banking_day(ledger: Table) -> None:
    """A later date that all settled rows have, and no pending one, is when a cheque was money."""
    states = ledger.coded("status").map(lambda text: state_of(text, ledger.names))
    if ledger.match.parts or PENDING not in states.meanings.values():
        return
    for at in (left.position for left in ledger.leftovers if not left.is_ignored):
        if (field := ledger.grid.fields[at]).holds != "date" or field.words & ALARMS:
            continue
        rows = list(zip(states, ledger.printed_days(at), ledger.days("received"), strict=True))
        waits = [
            (banked - received).days if banked and isinstance(received, date) else -1
            for state, banked, received in rows
            if state == SETTLED
        ]
        is_held = bool(waits) and min(waits) >= 0 and max(waits) > _CLEARING_DAYS
        if is_held and not any(banked for state, banked, _ in rows if state == PENDING):
            days = zip(states, field.cells, ledger.texts("received"), strict=True)
            ledger.supply("received", [a if state == SETTLED else b for state, a, b in days])
            ledger.set_aside(at, "it is the day on which each settled receipt became money")
            return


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


def settle_authorised(ledger: Table) -> None:
    """A card's hold lapses. Where rows stay "Authorised" and none is settled, it means posted."""
    statuses = ledger.coded("status")
    own = {text for text in statuses.meanings if words_of(text) in _AUTHORISED}
    if not own or any(state_of(text, ledger.names) == SETTLED for text in statuses.meanings):
        return
    received = ledger.days("received")
    days = [
        d for row in statuses.rows_where(own.__contains__) if isinstance(d := received[row], date)
    ]
    is_mapped = any(ledger.names.code("status", text) for text in own)
    if days and (max(days) - min(days)).days > _LONGEST_HOLD_DAYS and not is_mapped:
        ledger.supply("status", [SETTLED if text in own else text for text in statuses])


def settle_active(ledger: Table) -> None:
    """ "Active" says that a row stands, unless the statuses are the plans' own."""
    statuses = ledger.coded("status")
    own = {text for text in statuses.meanings if text.lower() in STILL_STANDING}
    if not (own := {text for text in own if not ledger.names.code("status", text)}):
        return
    owners = ledger.texts("plan_id")
    standing = {owners[row] for row in statuses.rows_where(own.__contains__)}
    others = statuses.rows_where(lambda text: guess_standing(text) == ENDED)
    if ended := [row for row in others if owners[row] not in standing]:
        note = "The status may be each plan's, and not each receipt's."
        doubt(ledger, "the statuses", note, ended, 'Map the column to "ignore"')
    ledger.supply("status", [SETTLED if text in own else text for text in statuses])


def recast_outcomes(ledger: Table) -> None:
    """A yes or a no in every row, under a heading such as "Successful", is its status."""
    for left in ledger.leftovers if not ledger.has("status") else ():
        field = ledger.grid.fields[left.position]
        is_outcome = says(WENT_THROUGH, [field.words]) and field.words.isdisjoint(_NO_OUTCOME)
        if left.doubted and is_outcome and field.is_flag:
            answers = {cell: _OUTCOMES.get(cell.lower()) for cell in field.values}
            if all(answers.values()):
                ledger.set_aside(left.position, "it says whether each payment went through")
                ledger.supply("status", [answers[c] or "" for c in ledger.spread(field.cells)])
                return


def clear_statuses_of_bills(ledger: Table) -> None:
    """An unknown status that stands just on the bills with something left to pay is the bill's."""
    if not {"status", AMOUNT} <= ledger.positions.keys():
        return
    fields, amount = ledger.grid.fields, ledger.positions[AMOUNT]
    sums = (s.parts for s in ledger.grid.printed.arithmetic.sums if amount in s.parts)
    rests = [fields[at] for parts in sums for at in parts if fields[at].words & _LEFT_TO_PAY]
    if not rests:
        return
    statuses = ledger.texts("status")
    is_open = [bool(figure(cell)) for cell in rests[0].cells]
    closed = {text for text, has_rest in zip(statuses, is_open, strict=True) if not has_rest}
    of_bills = {
        text
        for text in set(statuses) - closed
        if state_of(text, ledger.names) == UNKNOWN and ALARMS.isdisjoint(words_of(text))
    }
    if of_bills and closed:
        ledger.supply("status", ["" if text in of_bills else text for text in statuses])


def recast_adjustments(ledger: Table) -> None:
    """Beside the payments, another column holds credits if each of its rows says so."""
    paid = [part for part in ledger.match.parts if part.values == {"side": "credit"}]
    naming = "type" if ledger.has("type") or ledger.has("method") else "memo"
    if len(paid) != 1 or naming not in ledger.positions:
        return
    fields = ledger.grid.fields
    names = fields[ledger.positions[naming]].cells
    is_below = sum(fields[paid[0].position].figures) < 0
    for left in (left for left in ledger.leftovers if left.is_amount):
        if all(
            names_a_credit(names[row])
            and (fields[left.position].figure(row) < 0) == is_below
            and not any(fields[part.position].figure(row) for part in ledger.match.parts)
            for row in left.doubted or ()
        ):
            ledger.add_part(AmountPart(left.position, paid[0].values))


def recast_shares(ledger: Table) -> None:
    """Where a payment's amount is repeated on several rows, a spare column may share it out."""
    offer = ledger.match.taken.get(AMOUNT)
    amounts = [offer.position] if offer else [part.position for part in ledger.match.parts]
    if (
        len(amounts) != 1
        or (offer and offer.ground == Ground.MAP)
        or (not offer and ledger.has("side"))
    ):
        return
    whole = ledger.grid.fields[amounts[0]]
    if len(ledger) != len(whole.cells):
        return
    for left in ledger.leftovers:
        field = ledger.grid.fields[left.position]
        if left.is_ignored or not field.is_numeric or not _may_be_shares(field, whole, ledger):
            continue
        payments: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        days = ledger.texts("received")
        for row in compress(range(len(days)), map(ne, field.cells, whole.cells)):
            if field.figure(row) != whole.figure(row):
                payments[days[row], whole.cells[row]].append(row)
        unshared = [
            row
            for rows in payments.values()
            if not _make_up(list(map(field.figure, rows)), whole.figure(rows[0]))
            for row in rows
        ]
        if len(unshared) * 2 < sum(map(len, payments.values())):
            ledger.recast(amounts[0], "whole_payment")
            ledger.recast(left.position, AMOUNT)
            _number_shares(ledger, [row for rows in payments.values() for row in rows])
            if unshared:
                note = f'"{field.heading}" shares out each payment, but not all of some.'
                doubt(ledger, "the rest of the payments", note, sorted(unshared), "Apply the rest")
            return


def tell_splits_apart(ledger: Table) -> None:
    """In a table of splits, equal shares of one numbered payment for two providers both count."""
    fields = ledger.grid.fields
    if ledger.match.parts or not any(f.words & _OF_SPLITS and f.holds != "words" for f in fields):
        return
    numbers = [f for f in fields if "id" in f.words and f.words & _OF_A_PAYMENT]
    numbers = [f for f in numbers if f.words <= _OF_A_PAYMENT | {"id"}]
    spare = (fields[left.position] for left in ledger.leftovers if not left.is_ignored)
    targets = [f.cells for f in spare if f.words & _SPLIT_OVER and not f.is_numeric]
    if not (numbers and targets):
        return
    shares: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
    for row, cells, _ in ledger.scan("plan_id", "received", AMOUNT):
        if numbers[0].cells[row]:
            shares[(numbers[0].cells[row], *cells)].append(row)
    later = {
        row: number
        for rows in shares.values()
        if any(len({cells[row] for row in rows}) == len(rows) for cells in targets)
        for number, row in enumerate(rows[1:], 2)
    }
    for column in filter(ledger.has, ("receipt_id", "reference") if later else ()):
        own = enumerate(ledger.texts(column))
        ledger.supply(column, [f"{c}/{later[r]}" if c and r in later else c for r, c in own])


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


def _make_up(sizes: Sequence[Decimal], whole: Decimal) -> bool:
    """One payment, or several of that amount on one day."""
    return bool(whole and all(0 < size / whole < 1 for size in sizes) and not sum(sizes) % whole)
