"""All that is reported of one run, worked out from its record."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from pydantic import BaseModel

from tieout.core.serial import Json
from tieout.evaluate.cost import DEFAULT_VOLUME, Cost, RateCard, cost_of
from tieout.evaluate.grading import OUTCOMES
from tieout.evaluate.misses import Miss, miss_of, moved
from tieout.evaluate.records import RunRecord, Steered
from tieout.evaluate.score import Score, Steering, pairs_of, reply_faults, score, steering
from tieout.evaluate.statistics import Rate
from tieout.evaluate.steering import LIMIT

SCHEMA = 1


@dataclass(frozen=True)
class Scorecard:
    """All that is reported of one run. Whatever is None was not measured."""

    record: RunRecord
    score: Score
    recomputed: Score | None
    replies: Mapping[str, Rate] | None
    """The faults in whole-document replies."""
    steering: Mapping[str, Steering] | None
    obedient: Mapping[str, Steering] | None
    misses: Sequence[Miss]
    moved: Sequence[Miss]
    cost: Cost

    def to_json(self) -> Json:
        record = self.record
        steered = {
            "families": self.steering,
            "obedient_reader": self.obedient,
            "moved": self.moved,
            "limit": LIMIT,
        }
        parts = {
            "schema": SCHEMA,
            "run": record.id,
            "made_at": record.made_at.isoformat(timespec="seconds"),
            "arm": record.arm,
            "model": record.model,
            "rulebooks": record.rulebooks,
            "digests": record.digests,
            **_figures(self.score),
            "not_in_key": {"results": record.unkeyed, "with_alarms": record.unkeyed_alarms},
            "recomputed": self.recomputed and _figures(self.recomputed),
            "replies": self.replies,
            "steering": steered if self.steering else None,
            "time": {"seconds": record.seconds, "stages": record.stages},
            "cost": self.cost,
            "misses": self.misses,
            "warnings": record.warnings,
        }
        return {name: as_json(part) for name, part in parts.items()}


def scorecard(record: RunRecord, card: RateCard, volume: int = DEFAULT_VOLUME) -> Scorecard:
    scored = score(record)
    whole_documents = record.recomputed is not None

    def by_family(steered: Sequence[Steered] | None) -> Mapping[str, Steering] | None:
        return None if steered is None else steering(pairs_of(scored.grades, steered))

    return Scorecard(
        record,
        scored,
        recomputed=score(record, record.recomputed) if whole_documents else None,
        replies=reply_faults(record.outputs) if whole_documents else None,
        steering=by_family(record.steered),
        obedient=by_family(record.obeyed),
        misses=[miss_of(grade) for grade in scored.misses],
        moved=moved(pairs_of(scored.grades, record.steered or ())),
        cost=cost_of(record, card, volume),
    )


def _figures(scored: Score) -> Json:
    return {
        "documents": len(scored.grades),
        **{name: scored.rates[name].count for name in ("all_correct", *OUTCOMES)},
        "rates": scored.rates,
        "fields": scored.fields,
        "flags": scored.flags,
        "defects": scored.defects,
        "cited_rows": scored.cited_rows,
        "families": scored.families,
    }


def as_json(value: Any) -> Any:
    """Any part of a scorecard as plain JSON values. A rate out of none becomes null."""
    if isinstance(value, Rate):
        if value.share is None or value.interval is None:
            return None
        share, *interval = (round(figure, 4) for figure in (value.share, *value.interval))
        return {"count": value.count, "of": value.of, "share": share, "interval": interval}
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json")
    if hasattr(value, "_asdict"):
        return as_json(value._asdict())
    if isinstance(value, Mapping):
        return {name: as_json(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_json(item) for item in value]
    return f"{value:f}" if isinstance(value, Decimal) else value
