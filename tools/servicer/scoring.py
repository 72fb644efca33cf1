"""Checks a simulated year, answers as its clerk would, keys in the corrections, checks again."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date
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
    done: list[Mistake] = []
    for _ in range(_MOST_ROUNDS):
        asked = {a.question for result in results for a in result.alternatives if a.question}
        answers |= {question.id: _truth(question, system) for question in asked}
        results, corrections = _check(folder, answers)
        if not corrections and all(result.status == "clear" for result in results):
            break
        for correction in corrections:
            if correction["account"]:
                system.key_in(correction)
                done += [m for m in system.mistakes if m.row and m.row == correction["receipt"]]
        found.counts["corrections"] += len(corrections)
        for result in results:
            if result.kind in ("unposted", "unbanked") and not _is_tied(result):
                for banked in {m.banked for m in system.mistakes if _is_about(result, m)} - {None}:
                    _from_the_slip(banked, system, done)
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
    """A result about a deposit is about each mistake in it: the bank shows only their sum."""
    fields = result.fields
    if (result.id if result.kind == "account" else fields.get("plan_id")) in mistake.plans:
        return True
    if result.kind == "unposted" and fields["plan_id"] is None:
        return fields["received"] == mistake.banked
    names_deposit = any(f"deposit of {mistake.banked}" in f.message for f in result.findings)
    return names_deposit or mistake.row in fields.get("receipt_ids", ())


def _is_tied(result: Result) -> bool:
    """Whether the list of corrections names the account for this money."""
    return bool(result.fields.get("never_arrived", result.fields["plan_id"]))


def _truth(question: Question, system: System) -> Answer:
    wrong = {mistake.row for mistake in system.mistakes}
    named = (a for a in question.choices if a.target and a.target.split()[0] in wrong)
    return next(named, question.choices[0])


def _from_the_slip(banked: date, system: System, done: list[Mistake]) -> None:
    """Where a deposit is out and tieout cannot say by whose money, its slip tells the clerk."""
    for mistake in (m for m in system.mistakes if m.banked == banked and m not in done):
        plan = next(plan for plan in system.plans if plan.id == mistake.plans[0])
        row = next((row for row in system.rows if row.id == mistake.row), None)
        if row is None:
            system.post(plan, mistake.day, mistake.short)
        elif mistake.kind == "wrong_amount":
            row.amount += mistake.short
        else:
            system.rows.remove(row)
        done.append(mistake)


def _described(result: Result) -> str:
    messages = [finding.message for finding in result.findings if finding.severity == "action"]
    return (
        f"{result.status} {result.kind} {result.id}: {result.error or messages or result.headline}"
    )
