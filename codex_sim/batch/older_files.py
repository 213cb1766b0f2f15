"""What earlier releases stored, brought to today's form as it is opened.

Nothing else goes by a file's age. The files themselves stay as they are.
"""

import itertools
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from codex_sim.engine import weights
from codex_sim.engine.bots import USERS_FUNCTION, USERS_OBJECT, BotKind, kinds_of
from codex_sim.engine.cards import CardSet
from codex_sim.engine.game import Game
from codex_sim.engine.registry import BUILT_IN
from codex_sim.engine.spec import GameSpec
from codex_sim.errors import InputError
from codex_sim.files import read_json
from codex_sim.tables.loading import load

# In place of the hash of a user's code, in a run from before there were any. It equals no hash.
UNHASHED = "unhashed"


def plan_entries(stored: Mapping[str, Any]) -> dict[str, Any]:
    """Those of a `run.json`."""
    entries = {"stores_actions": False, **stored}
    if entries.get("code") is None:
        own = (USERS_FUNCTION.name, USERS_OBJECT.name)
        entries["code"] = "" if stored["game"] in BUILT_IN else UNHASHED
        entries["bots"] = [
            bot | {"fingerprint": UNHASHED} if bot["kind"] in own else bot for bot in stored["bots"]
        ]
    return entries


def with_hashes(stored: Any, today: Any, plays_alike: Callable[[], bool]) -> Any:
    """A stored plan that has no hashes takes those of today's plan, if that repeats its games."""
    if UNHASHED not in (stored.code, *(bot.fingerprint for bot in stored.bots)):
        return stored
    pairs = zip(stored.bots, today.bots, strict=False)
    bots = tuple(replace(old, fingerprint=new.fingerprint) for old, new in pairs)
    hashed = replace(stored, code=today.code, bots=(*bots, *stored.bots[len(bots) :]))
    return hashed if any(today.differences(hashed)) or plays_alike() else stored


Masters = Mapping[str, tuple[BotKind, Any]]  # the kind and settings of each, by its label


def has_earlier_weights(spec: GameSpec, settings: Mapping[str, Any]) -> bool:
    """Whether a bot has weights that an earlier release shipped."""
    network = settings.get("network")
    return isinstance(network, str) and network in weights.earlier_files(spec)


def earlier_masters(folder: Path | None, spec: GameSpec) -> Masters:
    """The bots in the folder's runs whose weights no longer ship. It reads every run's manifest."""
    found = {}
    for path in folder.rglob("run.json") if folder and weights.earlier_files(spec) else ():
        with suppress(InputError), read_json(path, "a run's") as stored:  # else it is told later
            for bot in stored["bots"]:
                if has_earlier_weights(spec, bot["settings"]):
                    found[bot["label"]] = kinds_of(spec)[bot["kind"]], bot["settings"]
    return found


def with_earlier_weights(text: str, spec: GameSpec) -> list[str]:
    """A text that may hold the hash of the shipped weights, as each earlier release had it."""
    return [text.replace(weights.shipped(spec).digest, old) for old in weights.earlier_files(spec)]


def study_entries(folder: Path, stored: Mapping[str, Any]) -> dict[str, Any]:
    """Those of a `study.json`."""
    entries = {"game": stored["base"], "typed": [], "finished": True, **stored}
    if "runs" not in stored:
        names = [p.parent.relative_to(folder).as_posix() for p in folder.glob("*/**/run.json")]
        entries["runs"] = sorted(names, key=lambda name: (len(name), name))  # 9 before 10
    return entries


def further_runs(folder: Path) -> list[str]:
    """Of a `balance` that has no `study.json`: their folders, within its own."""
    listing = folder / "also" / "runs.json"
    if listing.exists():
        with read_json(listing, "a study's") as stored:
            return [f"also/{name}" for name in stored["runs"] if name]
    return [f"also/{path.parent.name}" for path in sorted(folder.glob("also/*/run.json"))]


def weaker_folder(folder: Path | None, name: str, labels: list[str]) -> str:
    """A `balance` with one weaker bot did not name that run's folder after it."""
    older = f"{name.rpartition('-players-')[0]}-players-weaker"
    if folder is None or not (folder / older / "run.json").exists():
        return name
    with read_json(folder / older / "run.json", "a run's") as stored:
        return older if {bot["label"] for bot in stored["bots"]} == set(labels) else name


def cards_trained_on(game: Game, digest: str) -> CardSet | None:
    """For weights that list no rows: the cards behind their digest, if we can tell."""
    printed = load(game, cards=game.spec.cards.data).cards
    for rules, cards in itertools.product((game.rules, game.spec.rules()), (game.cards, printed)):
        if replace(game, rules=rules, cards=cards).digest() == digest:
            return cards
    return None
