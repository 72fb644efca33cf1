"""Invented documents with a key. The same check, layout, count and seed give the same bytes.

A key comes from the structure that its document was rendered from. Nothing here calls a check.
"""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from tieout.core.errors import UsageError
from tieout.core.files import whole_file
from tieout.core.words import listed
from tieout.evaluate.samples import accounts, filings, stubs
from tieout.evaluate.samples.casino import casino_tables
from tieout.evaluate.samples.dice import Dice
from tieout.evaluate.samples.filing_files import filing_texts
from tieout.evaluate.samples.parts import Sample, text_file
from tieout.evaluate.samples.plan_files import plan_tables, plan_texts
from tieout.evaluate.samples.stub_pdfs import stub_pdfs
from tieout.evaluate.samples.stubs import stub_texts

DOCUMENTS = "documents"
GOLD = "gold.jsonl"
MOST = 5000


class _Maker(NamedTuple):
    mix: Mapping[str, int]
    layouts: Mapping[str, Callable[[Dice, int], Sample]]


_MAKERS = {
    "income": _Maker(stubs.MIX, {"sample": stub_texts, "real": stub_pdfs}),
    "filing": _Maker(filings.MIX, {"sample": filing_texts, "real": casino_tables}),
    "plan": _Maker(accounts.MIX, {"sample": plan_texts, "real": plan_tables}),
}


def make_sample(
    check: str, layout: str = "sample", count: int | None = None, seed: int = 1
) -> Sample:
    """Invents documents and their key. Without a count, it is the size of the default mix."""
    if check not in _MAKERS:
        raise UsageError(f'There are samples for {listed(_MAKERS)}, and none for "{check}".')
    mix, layouts = _MAKERS[check]
    if layout not in layouts:
        raise UsageError(f'--layout is {listed(layouts, "or")}, not "{layout}".')
    if count is not None and not 1 <= count <= MOST:
        raise UsageError(f"--count is from 1 to {MOST:,}.")
    return layouts[layout](Dice(f"{check} {seed}"), count or sum(mix.values()))


def files_of(sample: Sample) -> dict[str, bytes]:
    """A sample's files, by their paths inside its folder."""
    key = text_file(json.dumps(line, ensure_ascii=False) for line in sample.key)
    return {f"{DOCUMENTS}/{name}": data for name, data in sample.documents.items()} | {GOLD: key}


def write_sample(sample: Sample, folder: Path) -> None:
    """Writes a sample. Refuses a folder that holds other documents or another key."""
    files = files_of(sample)
    if foreign := [name for name, data in _held(folder).items() if files.get(name) != data]:
        raise UsageError(
            f"{folder} already holds other files, such as {foreign[0]}. "
            "Name another folder with --output, or empty this one."
        )
    try:
        (folder / DOCUMENTS).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"The folder {folder} cannot be made: {error.strerror}.") from error
    for name, data in files.items():
        with whole_file(folder / name, private=False) as stream:
            stream.write(data)


def differences(sample: Sample, folder: Path) -> list[str]:
    """Each way in which the folder is not, byte for byte, this sample."""
    files, held = files_of(sample), _held(folder)
    return [
        f"{name} is {'missing' if name not in held else 'changed' if name in files else 'extra'}"
        for name in sorted(files.keys() | held.keys())
        if files.get(name) != held.get(name)
    ]


def _held(folder: Path) -> dict[str, bytes]:
    paths = [folder / GOLD, *sorted((folder / DOCUMENTS).rglob("[!.]*"))]
    try:
        return {p.relative_to(folder).as_posix(): p.read_bytes() for p in paths if p.is_file()}
    except OSError as error:
        raise UsageError(f"{error.filename} cannot be opened: {error.strerror}.") from error
