"""Chooses the arm that a command names."""

from tieout.core.errors import UsageError
from tieout.core.words import listed
from tieout.evaluate.arms import (
    Arm,
    DecidedReader,
    IgnoringReader,
    RememberingReader,
    Shortcut,
    by_system,
    by_tone,
)
from tieout.readers import DEFAULT_READER, open_reader

BASELINES = ("keywords", "tone", "system", "tables", "whole-document")


def open_arm(
    reader: str | None = None, baseline: str | None = None, *, only_unsure: bool = False
) -> Arm:
    """A new arm, which remembers no earlier run. An LLM's cache is neither read nor written."""
    if reader and baseline:
        raise UsageError("Give --reader or --baseline, and not both.")
    if only_unsure and reader != "llm":
        raise UsageError("--only-unsure goes with --reader llm.")
    match baseline:
        case None:
            return _with_reader(reader or DEFAULT_READER, only_unsure)
        case "keywords":
            return Arm(baseline, DecidedReader(open_reader("keyword"), baseline))
        case "tone":
            return Shortcut(baseline, IgnoringReader(), check="filing", conclude=by_tone)
        case "system":
            return Shortcut(baseline, IgnoringReader(), check="plan", conclude=by_system)
        case "tables":
            return Arm(baseline, IgnoringReader())
        case "whole-document":
            from tieout.evaluate.whole_document import open_whole_document

            return open_whole_document(baseline)
    raise UsageError(f'--baseline is {listed(BASELINES, "or")}, not "{baseline}".')


def _with_reader(name: str, only_unsure: bool) -> Arm:
    if name != "llm":
        return Arm(name, RememberingReader(open_reader(name)))
    from tieout.readers.llm import PROMPT_DIGEST, open_llm_reader
    from tieout.readers.second_opinion import SecondOpinion

    llm = open_llm_reader(use_cache=False)
    reader = SecondOpinion(open_reader("local"), llm) if only_unsure else llm
    return Arm(reader.name, RememberingReader(reader), llm.client, PROMPT_DIGEST)
