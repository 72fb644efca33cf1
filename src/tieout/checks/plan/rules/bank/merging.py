"""Merges the bank's files, so that each returned item and each payment is listed once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from typing import TypeVar

from tieout.checks.plan.read.bank.items import BankFile, Collected, Restoration, Returned
from tieout.checks.plan.records import Movement
from tieout.intake.formats import id_key

# A notification, the statement and a status report may date one return this far apart.
_SAME_RETURN_DAYS = 5
_FROM_BANKS = ("return", "batch")
_Item = TypeVar("_Item", Collected, Returned)


def distinct_items(files: Sequence[BankFile]) -> list[Returned]:
    """Every returned item once, in order of date and then of the files."""
    items = _without_totals(_with_refusals(_with_reversals(_bank_returns(files)), files))
    items += _processor_items(files)
    return sorted(items, key=lambda item: item.day or item.collected or date.max)


def distinct_debits(files: Sequence[BankFile]) -> list[Returned]:
    by_file = (file.debits for file in files)
    debits = _across_files(by_file, lambda item: (item.day, item.amount), _same_return, _merged)
    return sorted(debits, key=lambda item: (not item.removes, item.day, item.amount, item.text))


def distinct_payments(files: Sequence[BankFile]) -> list[Collected]:
    """Every payment once, by date. Equal lines are one payment only if in different files."""
    booked_sums = {(item.day, item.whole, n) for n, f in enumerate(files) for item in f.collected}

    def is_itemised_elsewhere(item: Collected, own: int) -> bool:
        sums = ((item.day, item.amount, other) for other in range(len(files)) if other != own)
        return item.is_banked and item.whole is None and not booked_sums.isdisjoint(sums)

    def key(item: Collected) -> object:
        name = item.day if item.is_banked or not item.exact else item.exact[0]
        return item.is_banked, name, item.amount

    by_file = (
        [item for item in file.collected if not is_itemised_elsewhere(item, number)]
        for number, file in enumerate(files)
    )
    payments = _across_files(by_file, key, _same_payment, _fuller)
    return sorted(payments, key=lambda item: (item.day, item.amount, item.name, item.text))


def _across_files(
    by_file: Iterable[Sequence[_Item]],
    key: Callable[[_Item], object],
    is_same: Callable[[_Item, _Item], bool],
    merge: Callable[[_Item, _Item], _Item],
) -> list[_Item]:
    """Merge each item with its like in other files, but never with one of its own file."""
    groups: defaultdict[object, list[tuple[_Item, set[int]]]] = defaultdict(list)
    for number, items in enumerate(by_file):
        for item in items:
            group = groups[key(item)]
            for at, (known, files) in enumerate(group):
                if number not in files and is_same(known, item):
                    files.add(number)
                    group[at] = (merge(known, item), files)
                    break
            else:
                group.append((item, {number}))
    return [item for group in groups.values() for item, _ in group]


def _same_payment(a: Collected, b: Collected) -> bool:
    """Whether two files' lines are one payment. Accounts and ids compare only within a format."""
    pairs = [(a.currency, b.currency)]
    if a.origin == b.origin and a.is_banked:
        pairs += [(a.account, b.account), (a.own_id, b.own_id), (a.text, b.text)]
    elif a.exact and b.exact and {*a.exact}.isdisjoint(b.exact):
        return not (a.standing and b.standing)
    return all(one == other for one, other in pairs if one and other)


def _fuller(a: Collected, b: Collected) -> Collected:
    """Two files' records of one payment, merged."""
    return a._replace(
        evidence=(*a.evidence, *b.evidence),
        exact=tuple(dict.fromkeys((*a.exact, *b.exact))),
        standing=tuple(dict.fromkeys((*a.standing, *b.standing))),
        text=a.text if b.text in a.text else f"{a.text} {b.text}",
        plan_id=a.plan_id or b.plan_id,
    )


def _bank_returns(files: Sequence[BankFile]) -> list[Returned]:
    """The banks' returns, once each. Two in one file stay two, since trace numbers repeat."""

    def key(item: Returned) -> object:
        return id_key(next(iter((*item.exact, *item.standing)), "")), item.amount, item.currency

    by_file = ([item for item in file.items if item.kind in _FROM_BANKS] for file in files)
    return _across_files(by_file, key, _same_return, _merged)


def _same_return(a: Returned, b: Returned) -> bool:
    def agree(*values: object) -> bool:
        return None in values or values[0] == values[1]

    apart = abs((a.day - b.day).days) if a.day and b.day else 0
    if not (a.exact or a.standing):
        same_id = a.origin != b.origin or agree(a.own_id, b.own_id)
        return not apart and same_id and a.removes == b.removes
    # A retry can come back within days, under a new id of the bank's.
    is_retry = a.origin == b.origin and apart and not agree(a.own_id, b.own_id)
    return (
        apart <= _SAME_RETURN_DAYS
        and not is_retry
        and agree(a.reason_code, b.reason_code)
        and agree(a.removes, b.removes)
        and agree(a.collected, b.collected)
        and agree(a.standing[:1] or None, b.standing[:1] or None)
    )


def _merged(a: Returned, b: Returned) -> Returned:
    best, other = (b, a) if a.removes is None and b.removes is not None else (a, b)
    explained = best if best.reason_code else other
    return best._replace(
        reason_code=explained.reason_code,
        reason=explained.reason,
        evidence=(*best.evidence, *other.evidence),
        exact=tuple(dict.fromkeys((*best.exact, *other.exact))),
        standing=best.standing or other.standing,
        day=best.day or other.day,
        collected=best.collected or other.collected,
        text=best.text or other.text,
    )


def _with_reversals(items: list[Returned]) -> list[Returned]:
    """Fold each credit that cancels a return into that return, as money that came back."""
    for reversal in [item for item in items if item.is_reversal]:
        names = {*reversal.exact, *reversal.standing}
        undone = [
            item
            for item in items
            if item.removes
            and item.back is None
            and reversal.amount in (item.amount, item.payment)
            and (item.day or date.min) <= (reversal.day or date.max)
            and not (names and names.isdisjoint((*item.exact, *item.standing)))
        ]
        if len(undone) == 1 or (undone and names):
            latest = max(
                undone, key=lambda item: (item.exact == reversal.exact, item.day or date.min)
            )
            why = "the bank reversed the return"
            back = Movement(reversal.day, reversal.amount or 0, why, reversal.evidence)
            items[items.index(latest)] = latest._replace(back=back)
            items.remove(reversal)
    return items


def _with_refusals(items: list[Returned], files: Sequence[BankFile]) -> list[Returned]:
    """Mark as doubtful each return that was refused, unless the refusal was contested."""
    answers = [item for file in files for item in file.items if item.kind in ("refusal", "contest")]
    contested = {(item.exact, item.amount) for item in answers if item.kind == "contest"}
    refused = {(i.exact, i.amount): i for i in answers if (i.exact, i.amount) not in contested}

    def answered(item: Returned) -> Returned:
        refusal = refused.get((item.exact, item.amount))
        if refusal is None or not item.removes:
            return item
        reason = f"{item.reason}; the return was then refused ({refusal.reason_code})"
        evidence = (*item.evidence, *refusal.evidence)
        return item._replace(removes=None, reason=reason, evidence=evidence)

    return list(map(answered, items))


def _without_totals(items: list[Returned]) -> list[Returned]:
    """The items, less any lump sum whose parts a notification lists."""
    detailed: defaultdict[object, int] = defaultdict(int)
    for item in items:
        if item.kind == "return":
            detailed[item.day, item.currency, item.removes] += item.amount or 0
    return [
        item
        for item in items
        if item.kind != "batch" or detailed[item.day, item.currency, item.removes] != item.amount
    ]


def _processor_items(files: Sequence[BankFile]) -> Iterator[Returned]:
    """The processors' refunds, disputes, failures and pending payments, once each."""
    payments: dict[tuple[str, str], int] = {}
    groups: defaultdict[int, tuple[list[Returned], list[Restoration]]] = defaultdict(
        lambda: ([], [])
    )

    def group_of(item: Returned) -> tuple[list[Returned], list[Restoration]]:
        """The items and restorations of one kind on one payment. Each attempt fails separately."""
        ids = item.exact[:1] if item.kind in ("failure", "pending") else item.exact
        keys = [(item.kind, name) for name in ids]
        number = next((payments[key] for key in keys if key in payments), len(groups))
        payments.update(dict.fromkeys(keys, number))
        return groups[number]

    for file in files:
        for item in file.items:
            is_processors = item.kind not in (*_FROM_BANKS, "refusal", "contest")
            if is_processors and not _is_overtaken(item, file, files):
                group_of(item)[0].append(item)
        for restoration in file.restorations:
            group_of(restoration.item)[1].append(restoration)
    settled = {name for kind, name in payments if kind != "pending"}
    for items, restorations in groups.values():
        for item in _restored(_once(items), restorations):
            if item.kind != "pending" or settled.isdisjoint(item.exact[:1]):
                yield item


def _is_overtaken(item: Returned, own: BankFile, files: Sequence[BankFile]) -> bool:
    """Whether a later export shows that a failed or pending payment was collected after all."""
    if item.exported is None or item.kind not in ("failure", "pending"):
        return False
    return any(
        file is not own
        and item.reference in file.paid
        and (item.kind == "pending" or (file.exported or date.min) > item.exported)
        for file in files
    )


def _once(items: Sequence[Returned]) -> list[Returned]:
    """One payment's events, each once. A snapshot export adds only what dated reports lack."""
    dated = list({i.own_id or i.evidence: i for i in items if i.exported is None}.values())
    state = max(
        (i for i in items if i.exported), key=lambda i: i.exported or date.min, default=None
    )
    if state is None or not dated:
        return dated or ([state] if state else [])
    dated = [
        item._replace(
            amount=state.amount if item.amount is None else item.amount,
            currency=item.currency or state.currency,
            evidence=(*item.evidence, *state.evidence),
            exact=tuple(dict.fromkeys((*item.exact, *state.exact))),
            standing=state.standing,
            collected=state.collected,
            payment=state.payment,
            back=state.back,
        )
        for item in dated
    ]
    rest = (state.amount or 0) - sum(item.amount or 0 for item in dated)
    return [*dated, state._replace(amount=rest)] if state.kind == "refund" and rest > 0 else dated


def _restored(items: list[Returned], restorations: Sequence[Restoration]) -> list[Returned]:
    """Tie the money that came back to the latest item of that size before it."""
    for event, why in {r.item.own_id or r.item.evidence: r for r in restorations}.values():
        # Every payment is confirmed once. That undoes only a failure known to be earlier.
        undated = date.max if event.kind == "failure" else date.min
        undone = [
            at
            for at, item in enumerate(items)
            if event.amount in (None, item.amount)
            and (item.back is None or item.back.day is None)
            and (item.day or undated) <= (event.day or date.max)
        ]
        if undone:
            at = max(undone, key=lambda at: items[at].day or date.min)
            back = Movement(event.day, items[at].amount or 0, why, event.evidence)
            items[at] = items[at]._replace(back=back)
        elif event.kind != "failure" and not any(item.own_id == event.own_id for item in items):
            # The loss itself came before this report began.
            back = Movement(event.day, event.amount or 0, why, event.evidence)
            items.append(event._replace(reason=f"an earlier {event.kind}", day=None, back=back))
    return items
