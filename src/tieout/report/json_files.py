"""JSON and JSON Lines. Both are plain ASCII, so they survive any console or pipe."""

import json
from collections.abc import Iterable
from typing import BinaryIO

import msgspec

from tieout.core.results import Result
from tieout.core.serial import published, to_json
from tieout.report.about import RunInfo
from tieout.report.spool import Rank, by_rank, rank_of

_ENCODER = msgspec.json.Encoder()


def json_line(result: Result) -> bytes:
    """A result as one line of ASCII JSON."""
    try:
        line = _ENCODER.encode(published(result))
    except (TypeError, UnicodeEncodeError):
        line = b"\x7f"
    # msgspec is many times as quick, but escapes no accent, and writes an amount as str() does.
    if line.isascii() and b"\x7f" not in line and b"E+" not in line:
        return line
    return json.dumps(to_json(result), separators=(",", ":")).replace("\x7f", "\\u007f").encode()


def ranked_json(result: Result) -> tuple[Rank, bytes]:
    return rank_of(result), json_line(result)


def write_json_lines(lines: Iterable[bytes], stream: BinaryIO, _: RunInfo) -> None:
    for line in lines:
        stream.write(line + b"\n")
        stream.flush()


def write_json(ranked: Iterable[tuple[Rank, bytes]], stream: BinaryIO, _: RunInfo) -> None:
    with by_rank(ranked) as items:
        stream.write(b"[")
        for number, item in enumerate(items):
            stream.write((b",\n" if number else b"\n") + item)
        stream.write(b"\n]\n")
