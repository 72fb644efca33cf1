"""The base of the immutable records that are made for every row or subject."""

from typing import Any, Self, dataclass_transform

import msgspec


@dataclass_transform(frozen_default=True)
class Record(msgspec.Struct, frozen=True):
    """Named fields, as in a `NamedTuple`, but several times as quick to make, read and pickle.

    Type checkers take it for a dataclass, but `dataclasses.replace` refuses it: use `_replace`.
    """

    def _replace(self, **changes: Any) -> Self:
        return msgspec.structs.replace(self, **changes)

    def _asdict(self) -> dict[str, Any]:
        return msgspec.structs.asdict(self)
