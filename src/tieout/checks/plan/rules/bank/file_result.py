"""A bank's or processor's file as a result: that it was read, and how its money ties out."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import timedelta
from functools import partial

from tieout.checks.plan.read.bank.items import BankFile, Collected
from tieout.checks.plan.rulebook import PlanRules
from tieout.checks.plan.rules.bank.payouts import payout_findings
from tieout.checks.plan.rules.bank.tie_out import TieOut
from tieout.checks.plan.rules.month import TIED, TIED_COLUMNS
from tieout.core.money import in_currency
from tieout.core.results import Finding, Result, Row, Section, Severity
from tieout.core.words import counted, fold, listed

_MOST_CITED, _MOST_NAMED = 20, 4


def file_result(
    file: BankFile, files: Sequence[BankFile], tie_out: TieOut | None, rules: PlanRules
) -> Result:
    findings = [*file.findings, *_balance_findings(file, "action" if tie_out else "info")]
    sections: list[Section] = []
    holds = list(file.passed_over)
    if file.collected:
        noun = "credit" if file.collected[0].is_banked else "payment"
        holds.insert(0, counted(len(file.collected), noun))
    headline = f"No return, only {listed(holds)}" if holds else "No return"
    if tie_out is not None and (file.collected or file.balances):
        findings += [*payout_findings(file, files), *_payout_gaps(file, files, tie_out, rules)]
        sections = [s for s in (_tied(file, tie_out), _deposits(file, tie_out)) if s.rows]
        unposted = sum(_is_in(item.payment, file) for item in tie_out.lacking)
        returns = [counted(len(file.items), "returned item")] if file.items else []
        headline = listed([*holds[:1], *returns]) or "No credit and no return"
        if file.collected:
            headline += f"; {unposted or 'none'} unposted"
    if any(finding.code == "control_total" for finding in findings):
        headline = "Its items do not add up to its total"
    currencies = [*(p.currency for p in file.collected[:1]), *(b.currency for b in file.balances)]
    return Result(
        check="plan",
        kind="bank_file",
        id=file.source,
        key=f"plan:bank_file:{file.source}",
        sources=(file.source,),
        headline=headline,
        currency=next(iter(currencies), None),
        rulebook=rules.stamp,
        fields={"format": file.origin},
        working={"format": "known by its content"},
        findings=tuple(findings),
        sections=tuple(sections),
    )


def _is_in(payment: Collected, file: BankFile) -> bool:
    """Whether this file reports the payment. One that is in two files goes with the first."""
    return payment.evidence[0].source == file.source


def _balance_findings(file: BankFile, severity: Severity) -> Iterator[Finding]:
    for stated in file.balances:
        if stated.gap:
            money = partial(in_currency, currency=stated.currency)
            message = (
                f"The statement opens at {money(stated.opening)} and closes at "
                f"{money(stated.closing)}. Its lines add {money(stated.credits)} and take "
                f"{money(stated.debits)}, which leaves {money(abs(stated.gap))} unexplained."
            )
            code = "control_total" if severity == "action" else "balances_differ"
            yield Finding(code, None, severity, message, stated.evidence)


def _payout_gaps(
    file: BankFile, files: Sequence[BankFile], tie_out: TieOut, rules: PlanRules
) -> Iterator[Finding]:
    """Findings on payouts that no payments explain, and on those that the statement lacks."""
    currency = next((payment.currency for payment in file.collected), None)
    untied = [credit for credit in tie_out.untied_payouts if _is_in(credit, file)]
    for name in sorted({credit.paid_out_by or "" for credit in untied}):
        exports = [other for other in files if other.flows and fold(name) in fold(other.origin)]
        credits = [credit for credit in untied if credit.paid_out_by == name]
        days = [flow.day for export in exports for flow in export.flows]
        # An export of how payments now stand does not say which payout bore a refund.
        is_dated = not any(
            i.exported and i.kind in ("refund", "dispute") for e in exports for i in e.items
        )
        start = min(days) + timedelta(rules.banking_days) if days else None
        is_news = start is None or (is_dated and any(start < c.day <= max(days) for c in credits))
        remedy = "its export's payments less fees" if exports else "any receipts less a fee"
        worth = in_currency(sum(credit.amount for credit in credits), currency)
        message = (
            f"{counted(len(credits), 'payout')} from {name.title()}, worth {worth}, cannot be made "
            f"up of {remedy}. The processor's itemised report for those days would show why."
        )
        evidence = tuple(cited for credit in credits[:_MOST_CITED] for cited in credit.evidence)
        yield Finding("payout_not_tied", "A-11", "action" if is_news else "info", message, evidence)
    names = {flow.payout or file.origin for flow in file.flows}
    absent = [
        p for p in tie_out.unbanked_payouts if p.channel == file.origin and p.deposit in names
    ]
    if absent and not any(
        fold(c.paid_out_by or "") in fold(file.origin) for c in tie_out.untied_payouts
    ):
        days_text = listed(str(piece.day) for piece in absent[:_MOST_NAMED])
        message = (
            f"The statement covers {counted(len(absent), 'payout')} ({days_text}), worth "
            f"{in_currency(sum(p.amount for p in absent), currency)}, and does not show them."
        )
        yield Finding("payout_not_banked", "A-11", "action", message)


def _tied(file: BankFile, tie_out: TieOut) -> Section:
    """The file's lines in the month-end proof: what it states, beside what was found."""
    rows = []
    if balances := file.balances:
        currency = balances[0].currency
        stated = in_currency(sum(b.closing - b.opening for b in balances), currency)
        found = in_currency(sum(b.credits - b.debits for b in balances), currency)
        cells = (f"{file.origin}: change in balance", stated, found, stated - found)
        rows.append(Row(cells, balances[0].evidence))
    payments = [payment for payment in tie_out.payments if _is_in(payment, file)]
    if payments:
        currency = payments[0].currency
        apart: Counter[int] = Counter()
        for item in tie_out.matches.lacking:
            apart[id(item.payment)] += max(item.amount, 0) * (not item.may_be_surcharge)
        apart.update({id(credit): credit.amount for credit in tie_out.untied_payouts})
        counted_in = {id(item.payment) for item in tie_out.lacking}
        counted_in.update(map(id, tie_out.untied_payouts))
        tied = {id(p) for p in tie_out.matches.taken.values()} | {id(p) for _, p in tie_out.adopted}
        tied |= {id(batch.credit) for batch in tie_out.batches} | counted_in
        total = sum(payment.amount for payment in payments if id(payment) in tied)
        gap = sum(apart[id(payment)] for payment in payments if id(payment) in counted_in)
        figures = (in_currency(units, currency) for units in (total, total - gap, gap))
        rows.append(Row((f"{file.origin}: money in, and found on the ledger", *figures)))
    return Section(TIED, TIED_COLUMNS, tuple(rows))


def _deposits(file: BankFile, tie_out: TieOut) -> Section:
    rows = []
    for batch in tie_out.batches:
        if _is_in(credit := batch.credit, file):
            pieces = [tie_out.pieces[at] for at in batch.pieces]
            days = sorted({str(piece.day) for piece in pieces})
            made_of = "receipts held over from the deposit before"
            if pieces and pieces[0].row is None:
                what = "a payout" if pieces[0].deposit else counted(len(pieces), "row")
                made_of = f"{what} in the {pieces[0].channel}, less fees"
            elif pieces:
                span = " to ".join(dict.fromkeys((days[0], days[-1])))
                made_of = f"{counted(len(pieces), 'receipt')} of {span}"
            amount, fees, gap = (
                in_currency(n, credit.currency) for n in (credit.amount, batch.fees, batch.gap)
            )
            cells = (credit.day, amount, made_of, fees or None, gap or None)
            rows.append(Row(cells, credit.evidence))
    return Section("Deposits", ("Banked", "Amount", "Made up of", "Fees", "Gap"), tuple(rows))
