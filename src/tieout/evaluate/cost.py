"""Works out the tokens and cost of a run, and what it would cost at another volume."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from pydantic import Field

from tieout.core.money import round_half_up
from tieout.core.rulebooks import Rules, read_toml, validate
from tieout.evaluate.records import RecordedCall, RunRecord

SHIPPED_RATES = Path(__file__).with_name("rates.toml")
DEFAULT_VOLUME = 10_000

_MILLION = 1_000_000


class Price(Rules):
    """What a model charges for a million tokens."""

    input: Decimal = Field(ge=0)
    cached_input: Decimal | None = Field(None, ge=0)
    output: Decimal = Field(ge=0)
    dated: date | str
    source: str | None = None

    def of(self, tokens: Mapping[str, int]) -> Decimal:
        cached = self.input if self.cached_input is None else self.cached_input
        fresh = tokens["input"] - tokens["cached"]
        total = fresh * self.input + tokens["cached"] * cached + tokens["output"] * self.output
        return total / _MILLION


class RateCard(Rules):
    """The prices of models, in one currency."""

    currency: str
    models: dict[str, Price] = Field(default_factory=dict)


class Cost(NamedTuple):
    """What a run cost. Whatever is None is unknown, and `basis` says why."""

    calls: int
    tokens: Mapping[str, int] | None
    input_by_part: Mapping[str, int] | None
    """The input tokens, shared out by the length of each part of the prompt."""
    currency: str | None
    amount: Decimal | None
    volume: int
    """The number of cases that the projection is for."""
    amount_at_volume: Decimal | None
    seconds_at_volume: float
    basis: str


def load_rates(path: Path | None = None) -> RateCard:
    path = path or SHIPPED_RATES
    return validate(RateCard, read_toml(path, "rate card"), f"The rate card {path}")


def cost_of(record: RunRecord, card: RateCard, volume: int = DEFAULT_VOLUME) -> Cost:
    """The cost of the clean run, without the sentences that steering adds."""
    scale = Decimal(volume) / max(1, record.checked)
    tokens = _tokens(record.replies)
    price = card.models.get(record.model or "")
    amount = price.of(tokens) if price and tokens else None
    return Cost(
        calls=len(record.replies),
        tokens=tokens,
        input_by_part=_by_part(record.replies) if tokens else None,
        currency=None if amount is None else card.currency,
        amount=None if amount is None else round_half_up(amount, 4),
        volume=volume,
        amount_at_volume=None if amount is None else round_half_up(amount * scale),
        seconds_at_volume=round(record.seconds * float(scale), 1),
        basis=_basis(record, tokens, price),
    )


def _tokens(replies: Sequence[RecordedCall]) -> dict[str, int] | None:
    """The tokens used, by kind. None unless the server counted them for every reply."""
    counted = [reply for reply in replies if reply.tokens["input"]]
    if not counted or any(reply.text and not reply.tokens["input"] for reply in replies):
        return None
    return {kind: sum(reply.tokens[kind] for reply in counted) for kind in counted[0].tokens}


def _by_part(replies: Sequence[RecordedCall]) -> dict[str, int]:
    shares: dict[str, float] = defaultdict(float)
    for reply in replies:
        for part, length in reply.characters.items():
            shares[part] += reply.tokens["input"] * length / sum(reply.characters.values())
    return {part: round(share) for part, share in shares.items()}


def _basis(record: RunRecord, tokens: Mapping[str, int] | None, price: Price | None) -> str:
    if not record.replies:
        return "No LLM was called. This machine's own time is not priced."
    if tokens is None:
        return "The server did not count its tokens, so the cost is unknown."
    if price is None:
        return f"The rate card has no rate for {record.model}, so the cost is unknown."
    return f"At the rate for {record.model} dated {price.dated}."
