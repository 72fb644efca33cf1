"""Checks a simulated year, answers as its clerk would, keys in the corrections, checks again."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from pathlib import Path
from random import Random

from tieout.core.questions import Answer, Question
from tieout.core.results import Result
from tieout.intake.sources import find_sources
from tieout.pipeline.options import Options
from tieout.pipeline.run import Run
from tieout.report.csv_file import cell_text
from tieout.report.flat import list_rows
from tools.servicer import bank, payers
from tools.servicer.system import Mistake, System, keep_books

TRADES = tuple(bank.CURRENCIES)
# A correction can bring another to light, as posting a payment does a refund.
_MOST_ROUNDS = 3
_NEAR_DAYS = 10


@dataclass
class Score:
    counts: Counter[str] = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)
    """Each mistake that was missed, each false finding, and what was not clear at the end."""


def simulate(trade: str, seed: int, size: int, folder: Path, share: float = 0.15) -> System:
    rng = Random(f"{trade} {seed}")
    plans = payers.sign_up(trade, size, rng)
    payments = payers.pay(plans, rng)
    system = keep_books(plans, payments, share, rng)
    bank.write_files(trade, payments, folder, rng)
    system.export(folder, bank.CURRENCIES[trade])
    return system


def score(trade: str, seed: int, size: int, folder: Path, share: float = 0.15) -> Score:
    system, found = simulate(trade, seed, size, folder, share), Score()
    results, _ = _check(folder, {})
    _first_sight(system, results, found)
    answers: dict[str, Answer] = {}
    for _ in range(_MOST_ROUNDS):
        asked = {a.question for result in results for a in result.alternatives if a.question}
        answers |= {question.id: _truth(question, system) for question in asked}
        results, corrections = _check(folder, answers)
        if not corrections:
            break
        for correction in corrections:
            correction["account"] = correction["account"] or _from_the_slip(correction, system)
            if correction["account"]:
                system.key_in(correction)
                found.counts["corrections"] += 1
        system.export(folder, bank.CURRENCIES[trade])
        results, _ = _check(folder, answers)
    left = [result for result in results if result.status != "clear"]
    found.counts.update({"books": 1, "books clear afterwards": not left, "questions": len(answers)})
    found.faults += [f"afterwards: {_described(result)}" for result in left]
    return found


def _check(folder: Path, answers: dict[str, Answer]) -> tuple[list[Result], list[dict[str, str]]]:
    options = Options(as_at=payers.END, reader="keyword", jobs=1, answers=answers)
    run = Run(find_sources([str(folder)]), options)
    results = list(run)
    headings, *rows = list_rows(next(section for section in run.summary if section.name))
    return results, [dict(zip(headings, map(cell_text, row), strict=True)) for row in rows]


def _first_sight(system: System, results: list[Result], found: Score) -> None:
    raised = [result for result in results if result.status != "clear"]
    for mistake in system.mistakes:
        shown = [result for result in raised if _is_about(result, mistake)]
        outcome = "missed" if not shown else "asked about"
        if any(result.status == "attention" for result in shown):
            outcome = "found"
        found.counts.update(("mistakes", f"mistakes {outcome}"))
        if not shown:
            found.faults.append(f"missed: {mistake}")
    spoiled = {plan for mistake in system.mistakes for plan in mistake.plans}
    found.counts["sound accounts"] += len(system.plans) - len(spoiled)
    for result in raised:
        if any(_is_about(result, mistake) for mistake in system.mistakes):
            continue
        if result.kind == "account" and all(f.severity == "info" for f in result.findings):
            found.counts["sound accounts asked about"] += 1
        else:
            what = "sound accounts with a finding" if result.kind == "account" else "false results"
            found.counts[what] += 1
            found.faults.append(f"false: {_described(result)}")


def _is_about(result: Result, mistake: Mistake) -> bool:
    fields = result.fields
    if (result.id if result.kind == "account" else fields.get("plan_id")) in mistake.plans:
        return True
    if result.kind == "unposted" and fields["plan_id"] is None:
        return _is_its_money(mistake, fields["amount"], fields["received"])
    return mistake.row in fields.get("receipt_ids", ())


def _is_its_money(mistake: Mistake, amount: Decimal, day: date | None) -> bool:
    if mistake.kind not in ("missed_receipt", "wrong_amount") or day is None:
        return False
    return mistake.amount == amount * 100 and abs((day - mistake.day).days) <= _NEAR_DAYS


def _truth(question: Question, system: System) -> Answer:
    wrong = {mistake.row for mistake in system.mistakes}
    named = (a for a in question.choices if a.target and a.target.split()[0] in wrong)
    return next(named, question.choices[0])


def _from_the_slip(correction: dict[str, str], system: System) -> str:
    """The deposit slip tells a clerk whose money it was, where the bank's line does not."""
    amount, day = Decimal(correction["amount"]), date.fromisoformat(correction["date"])
    for mistake in system.mistakes:
        is_extra = (
            mistake.amount == amount * 100 and abs((day - (mistake.day or day)).days) <= _NEAR_DAYS
        )
        if correction["entry"] == "reverse receipt" and is_extra:
            row = next((row for row in system.rows if row.id == mistake.row), None)
            if row is not None:
                correction |= {"receipt": row.id, "reference": row.reference, "date": str(row.day)}
                return row.plan.id
        elif _is_its_money(mistake, amount, day):
            correction["date"] = str(mistake.day)
            return mistake.plans[0]
    return ""


def _described(result: Result) -> str:
    messages = [finding.message for finding in result.findings if finding.severity == "action"]
    return (
        f"{result.status} {result.kind} {result.id}: {result.error or messages or result.headline}"
    )
