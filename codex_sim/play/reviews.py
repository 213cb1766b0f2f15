"""Reviews of finished games. Each is made in the background, and kept beside its game."""

import threading
from pathlib import Path

from flask import Flask
from flask.typing import ResponseReturnValue

from codex_sim.batch.saved import SavedGame
from codex_sim.errors import InputError
from codex_sim.play.showing import failure_in_words, framed
from codex_sim.play.table import Table
from codex_sim.reports.review import is_review_of, review_page
from codex_sim.studies.judge import Judge
from codex_sim.studies.review import reviewed

_NEARLY = 0.99  # a review is done only once its page is written


class Reviews:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._under_way: dict[Path, float | InputError] = {}  # by page: the share that is done

    def progress(self, name: str) -> tuple[Path, float]:
        """Its page, and how much of that is done. The first call starts it."""
        with self._table.lock:
            saved = self._table.files.read(name)
            page = self._table.files.file_of(name).with_suffix(".html")
            if not saved.states()[-1].is_over:
                raise InputError("A review shows every card, so it waits for the end of the game.")
            if page not in self._under_way and not is_review_of(saved, page):
                self._under_way[page] = 0
                threading.Thread(target=self._write, args=[saved, page], daemon=True).start()
            done = self._under_way.get(page, 1)
        if isinstance(done, InputError):
            raise done
        return page, done

    def forget_failure(self, name: str) -> None:
        self._under_way.pop(self._table.files.file_of(name).with_suffix(".html"), None)

    def _write(self, saved: SavedGame, page: Path) -> None:
        def note(done: float) -> None:
            self._under_way[page] = min(done, _NEARLY)

        try:
            is_ours = saved.game.digest() == self._table.game.digest()
            judge = self._table.rivals.judge if is_ours else Judge(saved.game)
            review_page(saved, reviewed(saved, judge, progress=note)).write(page)
            del self._under_way[page]
        except Exception as error:
            reason = error if isinstance(error, InputError) else failure_in_words(error)
            self._under_way[page] = _Failed(f"The review failed. {reason}")


class _Failed(InputError):
    """It is shown once, and the next visit tries again."""


def add_reviews(app: Flask, table: Table) -> None:
    reviews = Reviews(table)

    @app.get("/review/<name>")
    def review(name: str) -> ResponseReturnValue:
        try:
            page, done = reviews.progress(name)
        except _Failed:
            reviews.forget_failure(name)
            raise
        if done == 1:
            return page.read_bytes()
        text = "Each move is being played out many times. That takes about a minute, once."
        return framed("message.html", table.game, text=text, is_waiting=True)

    @app.post("/review/<name>")
    def progress(name: str) -> ResponseReturnValue:
        return {"done": reviews.progress(name)[1]}
