"""Sorts the files of the first format's batches into those of one workspace."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from datetime import date
from typing import Any, TypeAlias

from tieout.store.files import free_name, password_for

Row: TypeAlias = dict[str, Any]


class FirstFiles:
    """The files of a format 1 store, as rows for the second format's tables.

    `standing` are the batches behind some current result, and `settled` the keys of results that a
    later batch no longer reported.
    """

    def __init__(
        self,
        batches: Sequence[Row],
        listed: Sequence[Row],
        standing: Collection[int],
        settled: Sequence[str],
    ) -> None:
        in_order = sorted(batches, key=lambda batch: (batch["saved_at"], batch["number"]))
        self._batches = {batch["number"]: batch for batch in in_order}
        self._turn = {number: turn for turn, number in enumerate(self._batches)}
        self._standing = standing
        self._mended = [key.removeprefix("file:") for key in settled if key.startswith("file:")]
        self._listings: defaultdict[object, list[Row]] = defaultdict(list)
        self._last_with: dict[str, int] = {}
        for row in sorted(listed, key=lambda row: (self._turn[row["batch"]], row["position"])):
            self._listings[row["digest"] or (row["name"], *row["fault"])].append(row)
            parts = row["name"].split("/")
            # A sound archive is stored as its members, so its own name only starts theirs.
            for length in range(1, len(parts) + 1):
                self._last_with["/".join(parts[:length])] = self._turn[row["batch"]]
        self._numbers = {identity: number for number, identity in enumerate(self._listings, 1)}
        self.groups = self._together()
        """The batches that share files, oldest first."""

    def number_of(self, digest: str) -> int | None:
        return self._numbers.get(digest)

    def held(self, read: Callable[[str], bytes]) -> list[Row]:
        """The rows of `held_files`, one for each file. Of two with one name, the later keeps it."""
        group_of = {b["number"]: n for n, some in enumerate(self.groups, 1) for b in some}
        names: dict[object, str] = {}
        taken: set[str] = set()
        for identity in sorted(self._listings, key=self._last_turn, reverse=True):
            names[identity] = free_name(self._listings[identity][-1]["name"], taken)
            taken.add(names[identity])
        files = []
        for identity, rows in self._listings.items():
            last, replaced = rows[-1], self._is_replaced(rows)
            given = [p for r in rows for p in self._batches[r["batch"]]["recipe"]["passwords"]]
            groups = [group_of[row["batch"]] for row in rows if row["batch"] in group_of]
            opens = password_for(read(last["digest"]), given) if given and last["digest"] else None
            days = [self._batches[row["batch"]]["recipe"]["as_at"] for row in rows]
            as_at = min(map(date.fromisoformat, filter(None, days)), default=None)
            files.append(
                {name: last[name] for name in ("named", "digest", "fault")}
                | {"name": names[identity], "password": opens, "replaced": replaced}
                | {"came_with": rows[0]["batch"], "as_at": as_at}
                | {"file_group": groups[-1] if groups and not replaced else None}
            )
        return files

    def listed(self) -> list[Row]:
        """The rows of `batch_files`."""
        return [
            {name: row[name] for name in ("batch", "position", "name")} | {"file": number}
            for number, rows in enumerate(self._listings.values(), 1)
            for row in rows
        ]

    def _last_turn(self, identity: object) -> int:
        return self._turn[self._listings[identity][-1]["batch"]]

    def _is_replaced(self, rows: Sequence[Row]) -> bool:
        """Whether a later file of its name took its place, or it never gave a result."""
        name, batches = rows[-1]["name"], [row["batch"] for row in rows]
        stands = any(batch in self._standing for batch in batches)
        if self._last_with[name] > self._turn[batches[-1]]:
            return not stands or any(place.split(", ")[0] == name for place in self._mended)
        return not stands and all(self._batches[b]["state"] == "failed" for b in batches)

    def _together(self) -> list[list[Row]]:
        checked = {n for n, b in self._batches.items() if b["state"] == "done"} | {*self._standing}
        sets: dict[int, set[int]] = {number: {number} for number in self._standing}
        for rows in self._listings.values():
            numbers = {row["batch"] for row in rows} & checked
            if numbers and not self._is_replaced(rows):
                known = sets.get(min(numbers), set())
                if not numbers <= known:
                    joined = numbers.union(*(sets.get(number, ()) for number in numbers))
                    sets |= dict.fromkeys(joined, joined)
        distinct = {min(numbers): numbers for numbers in sets.values()}
        return [
            [self._batches[number] for number in sorted(numbers, key=self._turn.__getitem__)]
            for _, numbers in sorted(distinct.items())
        ]
