"""Two readers, where the second sees only what the first is unsure of."""

from collections.abc import Sequence
from dataclasses import replace

from tieout.core.questions import Question, Reader, Reading


class SecondOpinion:
    """Two readers as one. The second may choose among the first's answers, but not overrule it."""

    def __init__(self, first: Reader, second: Reader) -> None:
        self._first = first
        self._second = second

    @property
    def name(self) -> str:
        return f"{self._first.name}+{self._second.name}"

    @property
    def version(self) -> str:
        return f"{self._first.version}+{self._second.version}"

    @property
    def warnings(self) -> list[str]:
        readers = (self._first, self._second)
        return [warning for reader in readers for warning in getattr(reader, "warnings", ())]

    def read(self, questions: Sequence[Question]) -> list[Reading]:
        readings = self._first.read(questions)
        unsure = [at for at, reading in enumerate(readings) if not reading.sure]
        opinions = self._second.read([questions[at] for at in unsure]) if unsure else []
        for at, opinion in zip(unsure, opinions, strict=True):
            readings[at] = _weigh(readings[at], opinion)
        return readings


def _weigh(first: Reading, second: Reading) -> Reading:
    if second.confidence == 0:
        return first
    possible = (first.answer, *first.others)
    if second.sure and second.answer.label in {answer.label for answer in possible}:
        return second
    _, *others = dict.fromkeys((*possible, second.answer, *second.others))
    return replace(first, others=tuple(others))
