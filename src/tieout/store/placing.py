"""Reads the files that a batch brought, and works out which groups must be checked for it."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import msgspec
from sqlalchemy import Connection, delete, select, update

from tieout.checks import all_checks
from tieout.core.errors import UsageError
from tieout.core.words import digest, some_of
from tieout.pipeline.subjects import OUTCOME_TYPES
from tieout.store.batches import UNFINISHED, Batch, latest_batches
from tieout.store.bodies import encode
from tieout.store.database import in_slices
from tieout.store.files import HeldFile, files_in, update_file
from tieout.store.grouping import LinkedFile, Links, PlannedGroup, arrange, links_of
from tieout.store.groups import FileGroup, add_group, groups_in, update_group
from tieout.store.maps import kept_map, merged_map
from tieout.store.opening import Opener
from tieout.store.recipe import Recipe
from tieout.store.schema import batch_files, groups, held_files, results
from tieout.version import __version__

# A file may be understood only under its group's options, and only then show its ties.
_MOST_ROUNDS = 4


def stamp_of(group: PlannedGroup) -> str:
    files = [(file.number, file.as_at, file.named, bool(file.password)) for file in group.files]
    return digest(repr((group.recipe.stamp, files, [file.number for file in group.guests])))


class Placing:
    """A workspace's groups as they will be after one batch, and before any that wait behind it."""

    def __init__(self, connection: Connection, batch: Batch, opener: Opener) -> None:
        self._batch = batch
        self._opener = opener
        workspace = batch.workspace.number
        others = latest_batches(connection, None, workspace)
        batches = {
            other.number: other
            for other in (*reversed(others), batch)
            if other.number <= batch.number or other.state not in UNFINISHED
        }
        self._for_all = [b for b in batches.values() if b.for_all_files and b.state != "failed"]
        self._map = kept_map(connection)
        self.stored = {group.number: group for group in groups_in(connection, workspace)}
        brought: defaultdict[int, list[Batch]] = defaultdict(list)
        links: dict[int, Links] = {}
        query = select(held_files.c.number, held_files.c.links).filter_by(workspace=workspace)
        for number, stored in connection.execute(query.where(held_files.c.links.is_not(None))):
            links[number] = msgspec.json.decode(stored, type=Links)
        listed = select(batch_files).join(held_files).where(held_files.c.workspace == workspace)
        for row in connection.execute(listed.order_by(batch_files.c.batch)):
            brought[row.file] += [batches[row.batch]] if row.batch in batches else []
        files = files_in(connection, workspace)
        self.leaving = [file for file in files if file.removed_by == batch.number]
        self._placed = {
            file.number: LinkedFile(file, tuple(brought[file.number]), links.get(file.number))
            for file in files
            if brought[file.number] and not file.replaced and file.removed_by != batch.number
        }
        self._touched = {
            n for n, placed in self._placed.items() if any(b is batch for b in placed.batches)
        }
        self._read: set[int] = set()
        opener.trust(number for number, found in links.items() if not found.unread)

    def settle(self) -> list[PlannedGroup]:
        """The groups to check. Raises `UsageError` for new files that clash with those held."""
        disturbed: list[PlannedGroup] = []
        for _ in range(_MOST_ROUNDS):
            arranged = self._arranged()
            disturbed = self._disturbed(arranged)
            unseen = (g for g in arranged if any(self._is_unseen(file) for file in g.files))
            if not self._learn([*disturbed, *unseen]):
                break
        for group in () if self.leaving else disturbed:
            self._refuse_clash(group)
        return disturbed

    def keep(self, connection: Connection, disturbed: Sequence[PlannedGroup]) -> list[int]:
        """Stores the groups, marked as unfinished, and returns their numbers."""
        for number in self._read:
            links = self._placed[number].links
            found = {"links": encode(links), "unread": links and links.unread}
            update_file(connection, number, **found)
        numbers: list[int] = []
        heirs: dict[int, int] = {}
        for group in disturbed:
            before = list(dict.fromkeys(f.file_group for f in group.files if f.file_group))
            inherited = next((n for n in before if n not in numbers), None)
            numbers.append(inherited or add_group(connection, self._batch.workspace.number))
            heirs = dict.fromkeys(before, numbers[-1]) | heirs
            values = {"batch": self._batch.number, "release": __version__, "stamp": None}
            values |= {"recipe": group.recipe.model_dump(mode="json"), "sums": None}
            guests = [file.number for file in group.guests]
            update_group(connection, numbers[-1], guests=guests, **values)
            for some in in_slices([f.number for f in group.files if f.file_group != numbers[-1]]):
                moved = update(held_files).where(held_files.c.number.in_(some))
                connection.execute(moved.values(file_group=numbers[-1]))
        emptied = {file.file_group for file in self.leaving if file.file_group}
        emptied -= {placed.file.file_group for placed in self._placed.values()}
        for number in (heirs.keys() | emptied) - set(numbers):
            if number in heirs:
                own = update(results).filter_by(file_group=number)
                connection.execute(own.values(file_group=heirs[number]))
            connection.execute(delete(groups).filter_by(number=number))
        return numbers

    def before(self, group: PlannedGroup) -> list[FileGroup]:
        """The stored groups that this group's files were in."""
        numbers = dict.fromkeys(file.file_group for file in group.files)
        return [self.stored[number] for number in numbers if number in self.stored]

    def added(self, group: PlannedGroup) -> list[HeldFile]:
        """The group's files that first came with this batch."""
        return [f for f in (*group.files, *group.guests) if f.came_with == self._batch.number]

    def causes(self, group: PlannedGroup) -> list[str]:
        """What the batch changed for a group, in words, apart from bringing files."""
        causes = ["a file was removed"] if self.leaving else []
        now = group.recipe
        for earlier in self.before(group)[:1]:
            if earlier.recipe.as_at != now.as_at:
                causes.append(f"the as-at date is now {now.as_at}")
            if earlier.recipe.model_copy(update={"as_at": now.as_at}).stamp != now.stamp:
                causes.append("its options changed")
            if earlier.release != __version__:
                causes.append("tieout was upgraded")
        return causes

    def _arranged(self) -> list[PlannedGroup]:
        unrelated = self._batch.workspace.is_default
        arranged = arrange(list(self._placed.values()), self._for_all, unrelated=unrelated)
        return [
            group._replace(
                recipe=self._completed(group.recipe),
                guests=[file for file in group.guests if not self._is_left_alone(file)],
            )
            for group in arranged
        ]

    def _completed(self, recipe: Recipe) -> Recipe:
        """The recipe with the desk's name map, and without settings that its rulebooks lack."""
        return recipe.model_copy(update={"names": merged_map(self._map, recipe.names)}).fitted()

    def _is_unseen(self, file: HeldFile) -> bool:
        return self._placed[file.number].links is None

    def _is_left_alone(self, file: HeldFile) -> bool:
        """Whether the file is in a migrated group that this batch does not touch."""
        group = self.stored.get(file.file_group or 0)
        untouched = file.number not in self._touched and not self._batch.for_all_files
        return group is not None and group.is_migrated and untouched

    def _disturbed(self, arranged: Sequence[PlannedGroup]) -> list[PlannedGroup]:
        """The groups that have changed, and all that take a file from the same stored group."""
        chosen = [self._has_moved(group) for group in arranged]
        broken = {file.file_group for file in self.leaving}
        # A stored group's results are ended only once all its files have been checked again.
        while True:
            pairs = list(zip(arranged, chosen, strict=True))
            broken |= {file.file_group for group, moved in pairs if moved for file in group.files}
            broken.discard(None)
            wider = [moved or any(f.file_group in broken for f in g.files) for g, moved in pairs]
            if wider == chosen:
                return [group for group, moved in pairs if moved]
            chosen = wider

    def _has_moved(self, group: PlannedGroup) -> bool:
        if all(map(self._is_left_alone, group.files)):
            return False
        before = self.before(group)
        if len(before) != 1 or before[0].stamp != stamp_of(group):
            return True
        if not (self._batch.for_all_files or any(f.number in self._touched for f in group.files)):
            return False
        # Files that are given again are checked again only if the day, the release or a second
        # try at an unread file could change a result.
        same_day = group.recipe.as_at or group.recipe.today == before[0].recipe.today
        links = (self._placed[file.number].links for file in group.files)
        all_read = not any(found is None or found.unread for found in links)
        return not (same_day and all_read and before[0].release == __version__)

    def _learn(self, wanted: Sequence[PlannedGroup]) -> bool:
        """Reads these groups' files. Returns whether any file's links changed."""
        alike: defaultdict[tuple[str, object], list[PlannedGroup]] = defaultdict(list)
        for group in wanted:
            alike[group.recipe.stamp, group.recipe.today].append(group)
        news = False
        for some in alike.values():
            files = {file.number: file for group in some for file in (*group.files, *group.guests)}
            read = self._opener.read(some[0].recipe, list(files.values()))
            own = {file.number for group in some for file in group.files}
            for number, file in files.items():
                parsed, placed = read.parsed[file.name], self._placed[number]
                if self._is_known(placed):
                    continue
                links = links_of(parsed)
                if links.own or (number in own and not (number in self._read and placed.checks)):
                    news |= links != placed.links
                    self._placed[number] = placed._replace(links=links)
                    self._read.add(number)
                self._opener.trust([] if links.unread else [number])
        return news

    def _is_known(self, placed: LinkedFile) -> bool:
        """Whether a file's stored links can be reused. A large table's take a while to find."""
        given_again = placed.file.number in self._touched or self._batch.for_all_files
        return (
            placed.links is not None
            and bool(placed.checks)
            and not (placed.links.unread or given_again)
        )

    def _refuse_clash(self, group: PlannedGroup) -> None:
        added = [file.name for file in self.added(group)]
        # The first release let two books with the same ids into one store.
        if migrated := [stored for stored in self.before(group) if stored.is_migrated][1:]:
            added += [f.name for f in group.files if f.file_group == migrated[-1].number]
        held = [file.name for file in group.files if file.name not in added]
        if not (added and held):
            return
        parsed = self._opener.read(group.recipe, [*group.files, *group.guests]).parsed

        def papers(check: str, names: Collection[str]) -> list[object]:
            items = (item for name in names for item in parsed[name].items)
            return [p for owner, p in items if owner == check and not isinstance(p, OUTCOME_TYPES)]

        for name, check in all_checks().items():
            old, new = papers(name, held), papers(name, added)
            if old and new and (why := check.clash(old, new)):
                raise UsageError(
                    f'{some_of(added, 3)} cannot join the workspace "{self._batch.workspace.name}"'
                    f": {why}. Nothing was added. Give another book a workspace of its own, with "
                    "--workspace NAME. If the earlier export was wrong, remove that file first."
                )
