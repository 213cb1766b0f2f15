"""What a report is made of, and its one self-contained HTML page."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from codex_sim import __version__
from codex_sim.batch.older_files import has_earlier_weights
from codex_sim.batch.run import Run
from codex_sim.batch.store import RULEBOOK
from codex_sim.commands import command_line, plugin_flags
from codex_sim.engine.bots import MASTER
from codex_sim.engine.game import Game
from codex_sim.files import AlreadyThere, write_files, writing
from codex_sim.reports import words
from codex_sim.studies.fields import as_text
from codex_sim.studies.openings import opening_of
from codex_sim.studies.own_cards import own_cards
from codex_sim.studies.trust import MORE_TRAINING, Doubt, proofs_of

REPORT = "report.html"

_GENERATOR, _HEAD_BYTES = b'<meta name="generator" content="codex-sim">', 200


@dataclass(frozen=True)
class Finding:
    """One answer: a heading that says it, and a sentence or two with its figures."""

    subject: str
    text: str
    tone: str = ""  # one of `words.TONES`, or "uneven" for a fault in both directions
    anchor: str = ""  # the section with the evidence
    cards: Sequence[Any] = ()  # the labels of those that it is about
    changes: Sequence[tuple[Markup | None, Markup | None]] = ()  # cards before and after
    in_words: str = ""  # for the terminal: what the page shows in pictures


@dataclass(frozen=True)
class Step:
    """What to do next."""

    text: str
    command: str = ""
    file: str = ""  # to open, beside the report


@dataclass(frozen=True)
class Section:
    anchor: str
    title: str
    blocks: Sequence[Markup]
    note: str = ""


@dataclass(frozen=True, kw_only=True)
class Page:
    """Its first screen has the headline, the first step, the leading findings and the glances."""

    title: str
    headline: str
    basis: str  # what was played, in one line
    strength: str = ""  # how far its bot can be beaten
    notices: Sequence[str] = ()
    steps: Sequence[Step] = ()
    findings: Sequence[Finding] = ()  # the gravest first
    leading: int = 3
    glances: Sequence[Markup] = ()
    table: Markup = field(default_factory=Markup)  # a game to step through, in their place
    sections: Sequence[Section] = ()
    legend: Sequence[tuple[str, str]] = ()  # each verdict, and what it means
    facts: Sequence[tuple[str, str]] = ()  # bots, rules, seed and the like
    command: str = ""  # that repeats it
    beside: Mapping[str, str] = field(default_factory=dict)  # further pages, by file name

    def html(self) -> str:
        return str(render("page.html", page=self, version=__version__))

    def write(self, path: Path) -> Path:
        """A page replaces only another page of ours."""
        pages = {path: self.html()} | {path.with_name(n): html for n, html in self.beside.items()}
        for each in pages:
            with writing(each):
                if each.exists() and _GENERATOR not in each.read_bytes()[:_HEAD_BYTES]:
                    raise AlreadyThere(
                        f"{each} holds other data. Remove it, or choose another path."
                    )
        write_files({each: html.encode() for each, html in pages.items()}, replace=True)
        return path


@functools.cache
def _templates() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.PackageLoader("codex_sim.reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def render(template: str, **values: Any) -> Markup:
    """Every value is escaped, unless it is Markup."""
    return Markup(_templates().get_template(template).render(**values))


def folded(title: str, *blocks: Markup) -> Markup:
    """Blocks that open on a click."""
    return Markup("<details><summary>{}</summary>{}</details>").format(title, Markup().join(blocks))


def notices_of(runs: Sequence[Run]) -> list[str]:
    """What belongs at the very top: stand-in or assumed cards, unfinished runs and earlier bots."""
    notices = (
        notice
        for run in runs
        for notice in (run.game.notice, *run.game.cards.assumptions, run.caveat, _on_master(run))
    )
    return [notice for notice in dict.fromkeys(notices) if notice]


def strength_of(runs: Sequence[Run]) -> str:
    """The worst that was found in any of these runs. Empty for bots that are not tested."""
    proofs = [proof for run in runs for proof in proofs_of(run)]
    worst = max(proofs, key=lambda proof: proof.worst.at_least, default=None)
    opening = max(opening_of(run.plan) for run in runs)
    varied = f"To vary the games, each player first made {words.counted(opening, 'random move')}."
    said = "" if worst is None or worst.worst.is_far else str(worst)  # else the headline has it
    return " ".join(filter(None, [said, varied * bool(opening)]))


def _on_master(run: Run) -> str:
    if not any(has_earlier_weights(run.game.spec, bot.settings) for bot in run.plan.bots):
        return ""
    return (
        "The master of an earlier release played these games, and goes on with them. For today's, "
        "which is stronger and faster, choose a new folder with --out."
    )


def facts_of(runs: Sequence[Run], game: Game | None = None) -> list[tuple[str, str]]:
    """The settings of runs that share a game, its rules and a seed, or that vary `game`."""
    game = game or runs[0].game
    changes, rules = game.rules.changes(), game.rules.model_dump(mode="json")
    facts = [
        ("Games", "; ".join(f"{run.games:,} of {' v '.join(run.bots)}" for run in runs)),
        ("Seed", str(runs[0].seed)),
        ("Cards", game.cards.describe()),
        ("Changed rules", ", ".join(assignments(changes)) or "none"),
        ("All rules", ", ".join(assignments(rules))),
    ]
    return [(name, text) for name, text in facts if text]


def assignments(settings: dict[str, Any]) -> list[str]:
    """As `--set` takes them."""
    return [f"{name}={as_text(value)}" for name, value in settings.items()]


def game_command(command: str, game: Game, folder: Path | None, *flags: object) -> str:
    """A command on these rules and cards. The study has put the user's own into the folder."""
    name: object = game.kernels.file or game.name
    if game.kernels.rulebook and not game.kernels.file:  # it comes from a run, which has a copy
        name = game.kernels.rulebook["file"]
        name = min(folder.glob(f"**/{RULEBOOK}/*.py"), default=name) if folder else name
    words = [*plugin_flags(game.name), command, name, *flags]
    for setting in assignments(game.rules.changes()):
        words += ["--set", setting]
    for name in own_cards(game):
        words += [f"--{name}", folder / name if folder else "YOUR-CARDS"]
    return command_line(*words)


def training_step(game: Game, folder: Path | None, doubt: Doubt) -> Step | None:
    """If a longer training is what the game's own `master` lacks."""
    is_own = f"The bot {MASTER.name} " in doubt.reason and not game.spec.learning.weights
    if not is_own or MORE_TRAINING not in doubt.reason:
        return None
    flags = "--minutes", 10, "--out", (folder or Path()) / "trained-longer.json"
    text = "Train master for longer, and then ask again:"
    return Step(text, game_command("train", game, folder, *flags))


def legend_of(threshold: float) -> list[tuple[str, str]]:
    matters = words.points(threshold)
    return [
        ("too strong, too weak", f"Surely {matters} or more above, or below, what is fair."),
        ("level", f"Surely within {matters} of it, which is the green band of the charts."),
        ("borderline", words.BORDERLINE),
        (
            "too few games",
            "Not yet measured closely enough. That too takes a little more room than the ± shows.",
        ),
        ("not judged", "These bots cannot give a verdict, however many games they play."),
        ("depends on skill", "A bot of another strength got another verdict."),
        ("holds at both skill levels", "The bots of other strengths got the same verdict."),
        ("unconfirmed", "A bot of another strength played too few games to agree or disagree."),
    ]
