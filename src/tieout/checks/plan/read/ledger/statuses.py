"""Settles what a ledger's statuses mean, where the words alone do not say."""

from datetime import date

from tieout.checks.plan.read.cells import state_of
from tieout.checks.plan.read.codes import (
    ENDED,
    STILL_STANDING,
    WENT_THROUGH,
    guess_row,
    guess_standing,
)
from tieout.checks.plan.read.settling import number_in
from tieout.checks.plan.records import FAILED, PENDING, SETTLED, UNKNOWN
from tieout.tables import Table
from tieout.tables.doubts import doubt
from tieout.tables.fields import figure
from tieout.tables.matches import AMOUNT
from tieout.tables.offers import says
from tieout.tables.spare import NO
from tieout.tables.words import ALARMS, REMAINDERS, words_of

_OUTCOMES = dict.fromkeys(("y", "yes", "true", "1"), SETTLED) | dict.fromkeys(NO, FAILED)
_NO_OUTCOME = ALARMS.union(
    words_of("not by manager supervisor email sms sync export avs cvv receipt")
)
_LEFT_TO_PAY = REMAINDERS - {"net"}
# A payment that reaches the bank within this many days was not held back.
_CLEARING_DAYS = 14
_LONGEST_HOLD_DAYS = 30
_AUTHORISED = (("authorised",), ("authorized",))


def recast_outcomes(ledger: Table) -> None:
    """Takes a yes or a no in every row, under a heading such as "Successful", for the status."""
    for left in ledger.leftovers if not ledger.has("status") else ():
        field = ledger.grid.fields[left.position]
        is_outcome = says(WENT_THROUGH, [field.words]) and field.words.isdisjoint(_NO_OUTCOME)
        if left.doubted and is_outcome and field.is_flag:
            answers = {cell: _OUTCOMES.get(cell.lower()) for cell in field.values}
            if all(answers.values()):
                ledger.set_aside(left.position, "it says whether each payment went through")
                ledger.supply("status", [answers[c] or "" for c in ledger.spread(field.cells)])
                return


def settle_active(ledger: Table) -> None:
    """Takes "Active" for settled, and asks where the statuses may be the plans' own."""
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


def spell_out_failures(ledger: Table) -> None:
    """Takes an unknown status for a failure, where a column that spells out each says so."""
    if "status" not in ledger.positions or ledger.match.parts:
        return
    statuses = ledger.grid.fields[ledger.positions["status"]]
    unknown = {text for text in statuses.values if state_of(text, ledger.names) == UNKNOWN}
    for _, field in ledger.spare_fields() if unknown else ():
        if not statuses.is_spelt_out_by(field):
            continue
        texts = dict(zip(statuses.cells, field.cells, strict=True))
        said = {text: {*map(guess_row, words_of(texts[text]))} - {None} for text in unknown}
        # Money that went out under such a status may be a return.
        rows = zip(statuses.cells, ledger.texts(AMOUNT), strict=True)
        out = {text for text, amount in rows if text in unknown and number_in(amount) < 0}
        if failed := {text for text in unknown - out if said[text] - {PENDING} == {FAILED}}:
            ledger.supply("status", [FAILED if s in failed else s for s in ledger.texts("status")])
            return


def clear_statuses_of_bills(ledger: Table) -> None:
    """Blanks an unknown status that stands only on bills with something left to pay."""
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


def settle_authorised(ledger: Table) -> None:
    """Takes "Authorised" for settled, if no row is settled and such rows outlast a card's hold."""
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


def recast_banking_day(ledger: Table) -> None:
    """Dates held cheques by a later date that all settled rows have, and no pending one."""
    states = ledger.coded("status").map(lambda text: state_of(text, ledger.names))
    if ledger.match.parts or PENDING not in states.meanings.values():
        return
    for at, field in ledger.spare_fields():
        if field.holds != "date" or field.words & ALARMS:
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
