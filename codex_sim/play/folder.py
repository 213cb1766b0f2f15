"""The folder of saved games. A file is only ever replaced by a later state of its own game."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from codex_sim.batch import store
from codex_sim.batch.saved import SavedGame
from codex_sim.errors import InputError, shown

_NAME = re.compile(r"game-(\d+)\.json", re.IGNORECASE)


class GameFolder:
    """A game's name is that of its file, without the ending."""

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

    @property
    def names(self) -> list[str]:
        """The highest number first."""
        return [file.stem for _, file in sorted(self._numbered(), reverse=True)]

    @property
    def name_in_play(self) -> str:
        assert self._file
        return self._file.stem

    @property
    def next_number(self) -> int:
        return max((number + 1 for number, _ in self._numbered()), default=0)

    def file_of(self, name: object) -> Path:
        for _, file in self._numbered():
            if file.stem == name:
                return file
        raise InputError(f"The folder {self.path} has no game named {shown(name)}.")

    def read(self, name: object) -> SavedGame:
        return SavedGame.read(self.file_of(name))

    def resume(self, name: object) -> None:
        """Saves go to that game's file from now on."""
        self._file = self.file_of(name)
        self._content = self._file.read_bytes()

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
