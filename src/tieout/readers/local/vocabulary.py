"""Cutting text into the model's pieces, by SentencePiece's unigram rule."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, Self

from tieout.readers.figures import Figure

# The first four tokens are markers, which no text can spell.
_OPENING, _CLOSING, _UNKNOWN = 1, 2, 3
MARKERS = 4

_WORD = re.compile(r"\S+")
_WORD_START = "▁"
_UNKNOWN_SCORE = -30.0


class Tokens(NamedTuple):
    ids: tuple[int, ...]
    ends: tuple[int, ...]
    """Where in the text each token ends. A marker has 0."""

    def part(self, start: int = 0, stop: int | None = None) -> "Tokens":
        """Some of the tokens, between the markers that the model expects."""
        ids, ends = self.ids[start:stop], self.ends[start:stop]
        return Tokens((_OPENING, *ids, _CLOSING), (0, *ends, 0))

    @property
    def unknown_share(self) -> float:
        """How much of the text is in characters that the vocabulary lacks."""
        return self.ids.count(_UNKNOWN) / max(len(self.ids), 1)

    def place_of(self, figure: Figure) -> int | None:
        """The figure's last token, where it is among these."""
        inside = [at for at, end in enumerate(self.ends) if figure.start < end <= figure.end]
        return inside[-1] if inside else None


class Vocabulary:
    """Pieces of words in the order of their ids, each with the log of its frequency."""

    def __init__(self, scores: Mapping[str, float]) -> None:
        self._pieces = {piece: (scores[piece], at) for at, piece in enumerate(scores, MARKERS)}
        self._longest = max(map(len, scores))

    def __len__(self) -> int:
        return MARKERS + len(self._pieces)

    @classmethod
    def load(cls, folder: Path) -> Self:
        lines = (folder / "vocabulary.tsv").read_text(encoding="utf-8").rstrip("\n").split("\n")
        return cls({piece: float(score) for piece, score in (line.split("\t") for line in lines)})

    def save(self, folder: Path) -> None:
        lines = (f"{piece}\t{score}\n" for piece, (score, _) in self._pieces.items())
        (folder / "vocabulary.tsv").write_text("".join(lines), encoding="utf-8")

    def cut(self, text: str) -> Tokens:
        pieces = [
            (token, word.start() + end - len(_WORD_START))
            for word in _WORD.finditer(text)
            for token, end in self._likeliest(_WORD_START + word[0])
        ]
        return Tokens(tuple(token for token, _ in pieces), tuple(end for _, end in pieces))

    def _likeliest(self, word: str) -> list[tuple[int, int]]:
        """The pieces that spell a word with the best total score, each with its end."""
        # For each length of prefix: its best score, its last piece, and where that piece starts.
        best = [(0.0, _UNKNOWN, 0)]
        for end in range(1, len(word) + 1):
            choice = (best[-1][0] + _UNKNOWN_SCORE, _UNKNOWN, end - 1)
            for start in range(max(0, end - self._longest), end):
                piece = self._pieces.get(word[start:end])
                if piece and best[start][0] + piece[0] > choice[0]:
                    choice = (best[start][0] + piece[0], piece[1], start)
            best.append(choice)
        pieces = []
        end = len(word)
        while end:
            _, token, start = best[end]
            pieces.append((token, end))
            end = start
        return pieces[::-1]
