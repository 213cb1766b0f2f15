"""The folder of saved games. A file is only ever replaced by a later state of its own game."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from codex_sim.batch import store
from codex_sim.batch.saved import SavedGame

_NAME = re.compile(r"game-(\d+)\.json", re.IGNORECASE)


class GameFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._file: Path | None = None  # of the game in play
        self._content = b""  # as we last read or wrote it

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """The folder is ours if it is empty, or holds a saved game."""
        games = [file.name for _, file in self._numbered()]
        with store.claimed(self.path, *games):
            yield

    def resume(self) -> SavedGame | None:
        """The game in the file of the highest number, if there is any."""
        if not (numbered := self._numbered()):
            return None
        _, file = max(numbered)
        saved = SavedGame.read(file)
        self._file, self._content = file, file.read_bytes()
        return saved

    @property
    def next_number(self) -> int:
        return max((number + 1 for number, _ in self._numbered()), default=0)

    def save(self, saved: SavedGame, is_new: bool = False) -> None:
        """A new game gets a new file. So does one whose file someone else has written to."""
        file = self._file
        if file is None or is_new or (file.exists() and file.read_bytes() != self._content):
            file = self.path / f"game-{max(self.next_number, saved.number)}.json"
        saved.write(file)
        self._file, self._content = file, file.read_bytes()

    def _numbered(self) -> list[tuple[int, Path]]:
        files = self.path.iterdir() if self.path.is_dir() else ()
        return [(int(match[1]), file) for file in files if (match := _NAME.fullmatch(file.name))]
