"""What a processor should have sent to the bank: its payments, less fees and refunds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from tieout.checks.plan.read.bank.items import BankFile, Flow
from tieout.checks.plan.rules.bank.deposits import Takings
from tieout.core.money import in_currency
from tieout.core.results import Finding
from tieout.core.words import counted


def payout_pieces(files: Sequence[BankFile]) -> Iterator[Takings]:
    """The payouts that the exports state or imply. With neither, each payment by itself."""
    for origin, flows in _flows(files).items():
        stated = [flow for flow in flows if flow.is_payout]
        for flow in stated:
            yield Takings(flow.day, -flow.net, flow.currency, origin, deposit=flow.payout or origin)
        for name, parts in _parts(flows).items():
            if all(flow.payout != name for flow in stated):
                day, net = max(part.day for part in parts), sum(part.net for part in parts)
                yield Takings(day, net, parts[0].currency, channel=origin, deposit=name)
        for flow in flows:
            if not stated and not flow.payout:
                yield Takings(flow.day, flow.net, flow.currency, origin, undone=flow.refunded)


def payout_findings(file: BankFile, files: Sequence[BankFile]) -> Iterator[Finding]:
    """Stated payouts that are not the sum of their parts. The first may have earlier parts."""
    stated = sorted((flow for flow in file.flows if flow.is_payout), key=lambda flow: flow.day)
    parts = _parts(_flows(files)[file.origin]) if stated else {}
    for payout in stated[1:]:
        own = parts.get(payout.payout or "", ())
        if own and (net := sum(part.net for part in own)) != -payout.net:
            paid, made = (in_currency(n, payout.currency) for n in (-payout.net, net))
            message = (
                f"The payout of {payout.day} is {paid}, and its {counted(len(own), 'row')} less "
                f"fees come to {made}, {abs(paid - made)} apart."
            )
            yield Finding("payout_differs", "A-11", "action", message, payout.evidence)


def _flows(files: Sequence[BankFile]) -> dict[str, list[Flow]]:
    """Each processor's flows, once each. Of two copies, the one that names its payout is kept."""
    found: defaultdict[str, dict[object, Flow]] = defaultdict(dict)
    for file in files:
        for flow in file.flows:
            key = flow.own_id or (flow.day, flow.net, flow.evidence[0].quote)
            if flow.payout or key not in found[file.origin]:
                found[file.origin][key] = flow
    return {origin: list(flows.values()) for origin, flows in sorted(found.items())}


def _parts(flows: Sequence[Flow]) -> dict[str, list[Flow]]:
    parts = defaultdict(list)
    for flow in flows:
        if flow.payout and not flow.is_payout:
            parts[flow.payout].append(flow)
    return parts
