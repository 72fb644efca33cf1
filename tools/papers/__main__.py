"""Reads invented papers and counts their fields: `python -m tools.papers stubs 1000 1400`."""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import tieout
from tieout.core.words import fold
from tools.papers.page import QUALITIES, scanned
from tools.papers.stubs import invent_stub
from tools.papers.verifications import invent_verification

INVENTORS = {"stubs": ("stub", invent_stub), "verifications": ("verification", invent_verification)}


def flattened(fields: dict) -> dict[str, str | None]:
    """With each year's figures as fields of their own, and names without case or punctuation."""
    flat = {name: value for name, value in fields.items() if name != "years"}
    for at, year in enumerate(fields.get("years") or ()):
        flat |= {f"years[{at}].{name}": value for name, value in year.items()}
    return {
        name: None if value is None else fold(value) if name.endswith("_name") else str(value)
        for name, value in flat.items()
    }


def outcomes(papers: str, seed: int, folder: Path, *, scan: bool) -> Iterator[tuple[str, str]]:
    """For each field of one paper: right, missed or wrong, and what was read."""
    kind, invent = INVENTORS[papers]
    draw = Random(seed)
    data, keys = invent(draw)
    while scan and len(keys) > 1:
        data, keys = invent(draw)
    path = folder / f"{papers}-{seed}.{'jpg' if scan else 'pdf'}"
    path.write_bytes(scanned(data, QUALITIES[seed % len(QUALITIES)], draw) if scan else data)
    results = [result for result in tieout.check(path, jobs=1) if result.kind == kind]
    for at, key in enumerate(keys):
        result = results[at] if len(results) == len(keys) else None
        read = flattened(dict(result.fields)) if result else {}
        for name, stated in flattened(key).items():
            told = f"{path.name} {name}: {read.get(name)} for {stated}"
            if stated is not None:
                yield "stated", told
            if read.get(name) == stated:
                yield "right" if stated else "rightly null", told
            else:
                yield "missed" if read.get(name) is None else "wrong", told
                if result and result.status == "clear" and read.get(name) is not None:
                    yield "wrong and clear", told


def measure(papers: str, seeds: range, folder: Path, *, scan: bool, show: bool) -> Counter[str]:
    counts: Counter[str] = Counter()
    for seed in seeds:
        for outcome, told in outcomes(papers, seed, folder, scan=scan):
            counts[outcome] += 1
            if show and outcome in ("missed", "wrong", "wrong and clear"):
                print(outcome, told)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("papers", choices=INVENTORS)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("stop", type=int, help="the seed after the last")
    parser.add_argument("--scan", action="store_true", help="as scans, faxes and photos")
    parser.add_argument("--keep", type=Path, help="keep the files here, and list each miss")
    given = parser.parse_args()
    with TemporaryDirectory() as temporary:
        folder, seeds = given.keep or Path(temporary), range(given.first, given.stop)
        counts = measure(given.papers, seeds, folder, scan=given.scan, show=bool(given.keep))
    shares = (
        f"{name} {counts[name]} ({counts[name] / counts['stated']:.2%})"
        for name in ("right", "missed", "wrong", "wrong and clear")
    )
    print(f"{len(seeds)} {given.papers}, {counts['stated']} stated fields: {', '.join(shares)}")


if __name__ == "__main__":
    main()
