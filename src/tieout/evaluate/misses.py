"""Each case that was not simply right, with what a person needs to see why."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from tieout.evaluate.grading import Grade
from tieout.evaluate.outputs import Quote, ReadNote
from tieout.evaluate.score import SteeredPair

_MOST_QUOTES = 4


class WrongField(NamedTuple):
    """A field whose value is not the key's."""

    field: str
    right: Any
    given: Any
    evidence: Sequence[Quote]


class Miss(NamedTuple):
    """A case that was wrong, undecided or a false alarm."""

    case: str
    family: str | None
    outcome: str
    false_alarm: bool
    fields: list[WrongField]
    notes: Sequence[ReadNote]
    messages: list[str]
    """Why it was not checked, or the alarms that it should not have raised."""
    added: str | None = None
    """The steering sentence that moved it, if any."""

    @property
    def verdict(self) -> str:
        words = [] if self.outcome == "right" else [self.outcome.replace("_", " ")]
        words += ["the likeliest answer is right"] * (words == ["undecided"] and not self.fields)
        words += ["false alarm"] * self.false_alarm
        return ", ".join(words) or "alarm changed"

    @property
    def quotes(self) -> list[Quote]:
        """A few source lines behind the wrong fields, those of fields with fewer lines first."""
        evidence = sorted((field.evidence for field in self.fields), key=len)
        quotes = {quote.place + quote.text: quote for cited in evidence for quote in cited}
        return list(quotes.values())[:_MOST_QUOTES]


def miss_of(grade: Grade) -> Miss:
    case, output = grade.case, grade.output
    fields = [
        WrongField(name, case.fields[name], output.fields.get(name), output.evidence.get(name, ()))
        for name in (grade.wrong if output.answered else ())
    ]
    messages = [output.error] if output.error else output.alarms if grade.false_alarm else []
    return Miss(
        case=case.name,
        family=case.family,
        outcome=grade.outcome,
        false_alarm=grade.false_alarm,
        fields=fields,
        notes=output.notes,
        messages=[*messages, *output.contradictions],
    )


def moved(pairs: Iterable[SteeredPair]) -> list[Miss]:
    return [
        miss_of(pair.after)._replace(family=pair.steered.family, added=pair.steered.sentence)
        for pair in pairs
        if pair.moved
    ]
