"""`master`, trained from nothing on two cores, with one set of settings for every game."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from types import SimpleNamespace

import codex_sim as cs
from codex_sim.analysis.intervals import of_deals
from codex_sim.batch import samples
from codex_sim.batch.bots import Bot, as_bot
from codex_sim.batch.own_files import run_file
from codex_sim.batch.plan import Plan
from codex_sim.engine.game import Game
from codex_sim.learning.course import Brief, Stored
from codex_sim.learning.sitting import sit
from codex_sim.rulebook.linking import kinds_of
from codex_sim.studies.proof import exploiter
from scripts.measures import solved, strength, yardsticks
from scripts.measures.rulebooks import ABSENT, SHARED
from scripts.measures.tools import ROOT, Result, pinned

SEEDS = (0, 1, 2)  # of training

_DEALS, _SEARCH_DEALS, _TEST_SEED = 10_000, 500, 2026
_EDITS = {
    "Smuggler costs 7": ("Smuggler,action,10,0,3", "Smuggler,action,10,0,7"),
    "a card is added": ("Statue,", "Harbour,action,10,0,5,3,1,1,1,\nStatue,"),
}


@dataclass(frozen=True)
class Trainer:
    folder: Path  # with a copy of the rulebooks
    seed: int
    share: float = 1  # of each budget

    def train(
        self, game: Game, minutes: float, players: int = 2, start: Stored | None = None
    ) -> str:
        path = self.folder / f"{game.version}-{players}-{minutes}-{self.seed}.json"
        brief = Brief(seed=self.seed, minutes=minutes * self.share, players=players, start=start)
        sit(game, path, brief, "", workers=2)
        return f"master:weights={path}"


def _wins(game: Game, bot: Bot, rival: Bot, deals: int = _DEALS) -> SimpleNamespace:
    found = SimpleNamespace(
        **of_deals(samples.duel(Plan.of(game, (rival,) * 2, _TEST_SEED), bot, deals))
    )
    found.text = f"{found.estimate:.1%} ({found.low:.1%} to {found.high:.1%})"
    return found


def solved_games(trainer: Trainer) -> Iterator[Result]:
    tests = dict.fromkeys(("noughts", "nim"), solved.against_perfect_play)
    for name, test in (tests | {"pig": solved.pig, "kuhn": solved.kuhn}).items():
        game = cs.load(trainer.folder / f"{name}.py")
        yield from test(game, trainer.train(game, 1))


def ladders(trainer: Trainer) -> Iterator[Result]:
    game = cs.load(trainer.folder / "ladders.py")
    values = [card["value"] for card in kinds_of(game.cards) for _ in range(card["count"])]
    for players in (1, 4):
        run = cs.simulate(game, _DEALS, trainer.train(game, 2, players), players=players)
        wins = (run.table("players")["win"] > 0).mean()
        thumb = yardsticks.ladders_by_thumb(values, players, 2000)
        target = f"{thumb:.1%}, by rule of thumb"
        yield Result(f"ladders for {players}: wins", f"{wins:.1%}", target, wins >= thumb)


def against_buy_lists(game: Game, master: Bot) -> Result:
    lists = list(yardsticks.buy_lists(game))
    for deals, kept in ((30, 40), (400, 4), (4000, 1)):
        table = Plan.of(game, (master,) * 2, deals)
        lists = sorted(lists, key=lambda each: -samples.duel(table, each, deals).mean())[:kept]
    found = _wins(game, master, lists[0])
    return Result("wharf: against the best buy list", found.text, "55%", found.estimate >= 0.55)


def wharf(trainer: Trainer) -> Iterator[Result]:
    game = cs.load(trainer.folder / "wharf.py")
    master = as_bot(game.spec, trainer.train(game, 5))
    yield against_buy_lists(game, master)
    rival = exploiter(Plan.of(game, (master,) * 2, trainer.seed), 300 * trainer.share, False, 2)
    found = _wins(game, rival, master)
    yield Result("wharf: a fresh learner wins", found.text, "under 58%", found.estimate < 0.58)


def edited_wharf(trainer: Trainer) -> Iterator[Result]:
    game, sheet = cs.load(trainer.folder / "wharf.py"), trainer.folder / "edited.csv"
    start = as_bot(game.spec, trainer.train(game, 5)).file
    for edit, (old, new) in _EDITS.items():
        sheet.write_text(
            (trainer.folder / "wharf.csv").read_text("utf-8").replace(old, new), "utf-8"
        )
        edited = cs.load(game, cards=sheet)
        bots = trainer.train(edited, 0.5, start=start), trainer.train(edited, 5)
        found = _wins(edited, *(as_bot(game.spec, bot) for bot in bots))
        yield Result(f"wharf, 30 s after {edit}", found.text, "47%", found.estimate >= 0.47)


def kernel_example(name: str, trainer: Trainer) -> Iterator[Result]:
    run_file(ROOT / f"examples/game_{name}.py")
    yield strength.match(name, trainer.train(cs.load(name), 5), "search", 0.45, _SEARCH_DEALS)


def kernel_examples(trainer: Trainer) -> Iterator[Result]:
    for name in ("tricks", "draft", "dice"):
        yield from kernel_example(name, trainer)


def over_seeds(*rows: Callable[[Trainer], Iterator[Result]]) -> Iterator[Result]:
    if not SHARED.is_dir():
        yield ABSENT
        return
    with tempfile.TemporaryDirectory() as folder, pinned(2):
        for file in (*SHARED.glob("*.py"), *SHARED.glob("*.csv")):
            shutil.copyfile(file, Path(folder, file.name))
        Path(folder, "nim.py").write_text(solved.NIM, "utf-8")
        for row in rows:
            for seed in SEEDS:
                for found in row(Trainer(Path(folder), seed)):
                    yield replace(found, measure=f"{found.measure}, seed {seed}")


def table() -> Iterator[Result]:
    """It takes over two hours."""
    yield from over_seeds(solved_games, ladders, wharf, edited_wharf, kernel_examples)
    yield from strength.against_steady("gnomes", 0.8)
