"""What a report is made of, and its one self-contained HTML page."""

import functools
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from codex_sim import __version__
from codex_sim.batch.run import Run
from codex_sim.engine.game import Game
from codex_sim.files import AlreadyThere, write_files, writing
from codex_sim.studies.fields import as_text

REPORT = "report.html"

_GENERATOR, _HEAD_BYTES = b'<meta name="generator" content="codex-sim">', 200


@dataclass(frozen=True)
class Finding:
    """One answer, in plain sentences."""

    subject: str
    text: str
    tone: str = "plain"  # or "level", "uneven", "unsettled"
    anchor: str = ""  # the section with the evidence


@dataclass(frozen=True)
class Section:
    anchor: str
    title: str
    blocks: Sequence[Markup]
    note: str = ""


@dataclass(frozen=True)
class Page:
    title: str
    headline: str
    basis: str  # what was played, in one line
    findings: Sequence[Finding]
    sections: Sequence[Section]
    facts: Sequence[tuple[str, str]]  # bots, rules, seed and the like
    command: str  # that repeats it
    notices: Sequence[str] = field(default_factory=list)

    def html(self) -> str:
        return str(render("page.html", page=self, version=__version__))

    def write(self, path: Path) -> Path:
        """A page replaces only another page of ours."""
        with writing(path):
            if path.exists() and _GENERATOR not in path.read_bytes()[:_HEAD_BYTES]:
                raise AlreadyThere(f"{path} holds other data. Remove it, or choose another path.")
        write_files({path: self.html().encode()}, replace=True)
        return path


@functools.cache
def _templates() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.PackageLoader("codex_sim.report"),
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
    """What belongs at the very top: stand-in cards, and runs that are unfinished."""
    notices = (notice for run in runs for notice in (run.game.notice, run.caveat))
    return [notice for notice in dict.fromkeys(notices) if notice]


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


def command_line(*words: object) -> str:
    return " ".join(["codex-sim", *map(quoted, words)])


def quoted(word: object) -> str:
    """As a Unix shell, cmd.exe and PowerShell all take it: so never in single quotes."""
    text = str(word)
    if re.fullmatch(r"[\w./:=+-]+", text):
        return text
    if os.name == "nt":
        return '"' + text.replace('"', '""') + '"'
    return '"' + re.sub(r'(["$`\\])', r"\\\1", text) + '"'
