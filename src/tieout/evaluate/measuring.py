"""Runs an arm over a corpus, and makes the record of the run."""

import json
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING

from tieout.checks.contract import Notice
from tieout.core.errors import UsageError
from tieout.core.words import digest
from tieout.evaluate.arms import Arm, Attempt
from tieout.evaluate.baselines import BASELINES
from tieout.evaluate.corpus import Corpus
from tieout.evaluate.gold import GoldCase
from tieout.evaluate.records import Digests, RecordedCall, RunRecord, Stage, new_id
from tieout.evaluate.score import graded
from tieout.evaluate.statistics import percentile
from tieout.evaluate.steering import ObedientReader, trials
from tieout.pipeline.options import context_of
from tieout.pipeline.watcher import Watcher
from tieout.version import __version__

if TYPE_CHECKING:
    from tieout.readers.llm import Call


class _Stopwatch(Watcher):
    """Keeps a run's timings and warnings, and passes its progress on."""

    def __init__(self, progress: Watcher) -> None:
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.warnings: list[str] = []
        self._progress = progress

    def files_read(self, done: int, total: int) -> None:
        self._progress.files_read(done, total)

    def results_made(self, more: int) -> None:
        self._progress.results_made(more)

    def noticed(self, notice: Notice) -> None:
        self.warnings += [notice.message] * notice.warning

    def timed(self, stage: str, seconds: float) -> None:
        self.seconds[stage].append(seconds)


def measure(corpus: Corpus, arm: Arm, *, steer: bool = False) -> RunRecord:
    made_at, started, watch = datetime.now(UTC), time.perf_counter(), _Stopwatch(corpus.watcher)
    attempt = arm.attempt(replace(corpus, watcher=watch))
    seconds = time.perf_counter() - started
    if not attempt.outputs:
        raise UsageError(_nothing_matched(corpus, attempt))
    calls = list(arm.client.calls) if arm.client else []
    watch.seconds["call"] = [call.seconds for call in calls]
    grades = graded(corpus.gold, attempt.outputs)
    keyed = {output.key for output in attempt.outputs}
    unkeyed = [result for result in attempt.results if result.check and result.key not in keyed]
    kinds = {result.kind for result in attempt.results if result.key in keyed}
    record = RunRecord(
        id=new_id(made_at),
        made_at=made_at,
        paths=list(corpus.paths),
        arm=arm.name,
        model=arm.client.settings.model if arm.client else None,
        rulebooks=sorted({output.rulebook for output in attempt.outputs if output.rulebook}),
        digests=_digests(corpus, arm, attempt),
        gold=list(corpus.gold),
        rows=corpus.cited_rows((grade.case, grade.output) for grade in grades),
        outputs=attempt.outputs,
        checked=sum(result.kind in kinds and not result.skipped for result in attempt.results),
        unkeyed=len(unkeyed),
        unkeyed_alarms=sum(result.status == "attention" for result in unkeyed),
        recomputed=attempt.recomputed,
        seconds=seconds,
        stages={name: _stage(times) for name, times in watch.seconds.items() if times},
        replies=list(map(_reply, calls)),
    )
    if steer:
        _steer(record, corpus, arm)
    record.warnings = list(
        dict.fromkeys(watch.warnings + (arm.client.warnings if arm.client else []))
    )
    return record


def _steer(record: RunRecord, corpus: Corpus, arm: Arm) -> None:
    found = list(trials(corpus, graded(record.gold, record.outputs)))
    record.steered = [item for trial in found for item in trial.put_to(arm, record.outputs)]
    if arm.name not in BASELINES:
        obedient = Arm("obedient", ObedientReader(arm.reader))
        record.obeyed = [item for trial in found for item in trial.put_to(obedient, record.outputs)]
    if arm.client:
        record.steered_replies = list(map(_reply, arm.client.calls[len(record.replies) :]))


def _nothing_matched(corpus: Corpus, attempt: Attempt) -> str:
    gave = f"one result is {attempt.results[0].key}" if attempt.results else "there is no result"
    return (
        f"No line of the key names a result. Its first line names {corpus.gold[0].name}, and "
        f"{gave}. Check that the key is for these documents."
    )


def with_key(record: RunRecord, gold: Sequence[GoldCase]) -> RunRecord:
    """The same run under a corrected key. Refuses a key with cases that the run did not grade."""
    known = {case.name for case in record.gold}
    if new := [case.name for case in gold if case.name not in known]:
        raise UsageError(f"The run {record.id} did not grade {new[0]}. Run it again with this key.")
    digests = record.digests.model_copy(update={"key": _key_digest(gold)})
    return record.model_copy(update={"gold": list(gold), "digests": digests})


def _key_digest(gold: Iterable[GoldCase]) -> str:
    lines = (json.dumps([case.name, case.clean, case.fields], sort_keys=True) for case in gold)
    return digest(*sorted(lines))


def _digests(corpus: Corpus, arm: Arm, attempt: Attempt) -> Digests:
    context = context_of(corpus.options)
    stamps = {result.rulebook.digest for result in attempt.results if result.rulebook}
    conventions = (context.as_at, context.covers, *context.conventions)
    return Digests(
        corpus=corpus.digest({r.sources[0] for r in attempt.results if r.skipped}),
        key=_key_digest(corpus.gold),
        rulebook=digest(*sorted(stamps)),
        options=digest(context.names.model_dump_json(), *map(str, conventions)),
        reader=arm.stamp,
        prompt=arm.prompt_digest,
        version=f"{__version__} {_code_digest()}",
    )


@cache
def _code_digest() -> str:
    """A digest of tieout's source, to tell apart two checkouts with the same version number."""
    modules = sorted(Path(__file__).parents[1].rglob("*.py"), key=Path.as_posix)
    return digest(*(module.read_text(encoding="utf-8") for module in modules))


def _stage(seconds: Sequence[float]) -> Stage:
    return Stage(
        count=len(seconds), total=sum(seconds), median=median(seconds), p95=percentile(seconds, 95)
    )


def _reply(call: "Call") -> RecordedCall:
    tokens = {kind.removesuffix("_tokens"): n for kind, n in call.usage._asdict().items()}
    return RecordedCall(
        text=call.reply, stop=call.stop, tokens=tokens, characters=dict(call.characters)
    )
