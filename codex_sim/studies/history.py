"""What `balance` found in the version of a user's game that it saw before this one."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from codex_sim.batch.run import Run
from codex_sim.engine.game import Game
from codex_sim.errors import InputError
from codex_sim.files import read_json, write_json
from codex_sim.learning.keeping import note_on_the_file
from codex_sim.studies.fields import as_text
from codex_sim.studies.notes import note_of, noted

_NOTE = "since"


@dataclass(frozen=True)
class Since:
    """Each is a list of clauses, as in "Smuggler is too strong"."""

    edits: list[str]
    gone: list[str]
    new: list[str]
    left: list[str]


def stored_since(run: Run) -> Since | None:
    return Since(**note) if (note := note_of(run, _NOTE)) else None


def remember(run: Run, asked: object, problems: Sequence[str]) -> None:
    """Only studies that were `asked` alike are compared. The cache has the last two versions."""
    game, seen = run.game, list[Any]()
    path = note_on_the_file(game, ".json", "balance", asked)
    with suppress(InputError), read_json(path, "a note") as stored:
        seen = [each for each in stored["versions"] if each["version"] != game.version][-1:]
    now: dict[str, Any] = {
        "version": game.version,
        "code": game.kernels.code,
        "problems": list(problems),
    }
    now |= {"rules": game.rules.model_dump(mode="json"), "cards": _cards(game)}
    for then in seen:
        old = then["problems"]
        since = Since(
            edits=list(_edits(then, now)),
            gone=[each for each in old if each not in problems],
            new=[each for each in problems if each not in old],
            left=[each for each in problems if each in old],
        )
        noted(run, _NOTE, partial(asdict, since), is_new=True)
    with suppress(InputError):  # the cache may not be writable
        write_json(path, {"versions": [*seen, now]})


def _cards(game: Game) -> dict[str, dict[str, Any]]:
    """By name, since ids move when a row is put in."""
    rows = (row for table in game.cards.tables.values() for row in table)
    return {row.label: row.model_dump(mode="json", exclude={"id", "name"}) for row in rows}


def _edits(then: Mapping[str, Any], now: Mapping[str, Any]) -> Iterator[str]:
    def changed(old: Mapping[str, Any], new: Mapping[str, Any], whose: str = "") -> Iterator[str]:
        for name in (name for name in new if name in old and old[name] != new[name]):
            before, after = (as_text(each[name]) or "nothing" for each in (old, new))
            yield f"{name}{whose} went from {before} to {after}"

    old, new = then["cards"], now["cards"]
    for name in new:
        yield from (
            changed(old[name], new[name], f" of {name}") if name in old else [f"{name} is new"]
        )
    yield from (f"{name} is gone" for name in old if name not in new)
    yield from changed(then["rules"], now["rules"])
    if then["code"] != now["code"]:
        yield "the rules or the columns changed"
