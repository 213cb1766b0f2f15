"""What should one column say on the cards that players choose? Each answer is confirmed."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from codex_sim.analysis.fairness import FAIR, TOO_STRONG, TOO_WEAK, UNFAIR
from codex_sim.batch.plan import Plan
from codex_sim.batch.run import Run
from codex_sim.engine.game import Game
from codex_sim.errors import InputError, unknown
from codex_sim.files import as_path
from codex_sim.learning.course import Stored
from codex_sim.learning.families import Family, families_of
from codex_sim.rulebook import rewriting
from codex_sim.studies import trust
from codex_sim.studies.choices import findings
from codex_sim.studies.choices.bench import STUDENTS, Bench, students_of
from codex_sim.studies.choices.cards import judge
from codex_sim.studies.choices.findings import WORTH, Choices
from codex_sim.studies.choices.search import Column, Values, search
from codex_sim.studies.notes import note_of, noted
from codex_sim.studies.own_cards import write_cards
from codex_sim.studies.played import Played, Study, named
from codex_sim.studies.runner import StudyRunner
from codex_sim.studies.sizing import fresh_seed
from codex_sim.tables.loading import load
from codex_sim.tables.text import squash

COLUMN = "column"  # among a study's settings
AFTER = "worth_after"

_NOTE = "prices"
_GAMES = 2000  # that are stored, by which the bot is tested
_MOST_ROUNDS = 3  # of trials, each with its confirmation
_USUAL_COLUMNS = ("cost", "points")


@dataclass(frozen=True, kw_only=True)
class Prices(Study):
    before: Choices | None  # None if nothing is judged
    after: Choices | None  # with the proposals, if there are any
    priced: Game
    written: Path | None

    @property
    def column(self) -> str:
        return str(self.settings[COLUMN])

    def results(self) -> dict[str, object]:
        return {"cards": self.written, **super().results()}


def column_named(game: Game, given: str | None) -> str:
    """By default `cost`, or else `points`."""
    rows = [row for card in families_of(game)[0] for row in card.rows]
    if not rows:
        raise InputError(
            f"A column can be priced only where players choose cards, and in {game.name} they take "
            "none. To see what another number does, use compare or sweep."
        )
    numbers = [name for row in rows for name, value in vars(row).items() if type(value) is int]
    columns = {squash(name): name for name in numbers if name not in ("id", "count")}
    wanted = given or next((name for name in _USUAL_COLUMNS if name in columns), None)
    if wanted is None:
        listed = ", ".join(columns.values()) or "these cards have none"
        raise InputError(f"Name a column of numbers to price, with --column: {listed}.")
    if squash(str(wanted)) not in columns:
        if squash(str(wanted)) in {squash(name) for name in vars(rows[0])} - {"id", "count"}:
            raise InputError(
                f"The column {wanted} does not hold whole numbers, so it cannot be priced. "
                f"These do: {', '.join(columns.values())}."
            )
        raise unknown("column of numbers", str(wanted), list(columns.values()))
    return columns[squash(str(wanted))]


def price_column(runner: StudyRunner, column: str, bots: Any) -> Prices:
    if runner.size.precision:
        raise InputError("These experiments find their own number of games. Leave out --precision.")
    (base,) = runner.plans(bots)
    if not (start := findings.weights_of(base)):
        raise InputError(
            "Only master can do without a card, so only it can price these. Name no bot."
        )
    with runner.opened(base, {COLUMN: column}):
        games = _GAMES if runner.is_unsized else runner.games({}, pd.DataFrame)
        runs = runner.play_all(named([base], "base"), games)
        (run,) = runs.values()
        if not trust.doubt_of(run):
            before = findings.examine(run, start)
            noted(
                run, _NOTE, lambda: _proposals(runner, run, Column(run.game, column), before, start)
            )
        return prices_of(runner.played(runs), runner.options.cards)


def _verdicts(column: Column, found: Choices) -> dict[Family, str]:
    by_id = found.cards.set_index(["table", "card"])["verdict"]
    return {card: by_id.get((card.table, card.rows[0].id), FAIR) for card in column.values}


def _proposals(
    runner: StudyRunner, run: Run, column: Column, before: Choices, bot: Stored
) -> dict[str, Any]:
    """Mending one card can bring another's fault to light, so it may take several rounds."""
    verdicts, values, note = _verdicts(column, before), column.values, dict[str, Any]()
    if not set(verdicts.values()) & set(UNFAIR):
        return note
    use = before.families.set_index("family")
    ranked = use.sort_values(["is_needed", "taken"], ascending=[True, False]).index
    cards = sorted((c for c in values if c.name in ranked), key=lambda c: ranked.get_loc(c.name))
    if not (stronger := column.strengthening(run, bot, cards)):
        return {"is_idle": True}
    seed = run.seed
    for _ in range(_MOST_ROUNDS):
        new, bot = search(
            run, column, values, verdicts, stronger, bot, lambda s: runner.tell(s, True)
        )
        if new == values:
            break
        runner.tell("confirming on fresh games", always=True)
        values, seed, game = new, fresh_seed(seed), column.with_values(new)
        bot = runner.adapted(game, bot)
        fresh = runner.play(Plan.of(game, run.plan.bots, seed), _GAMES)
        if doubt := trust.doubt_of(fresh, is_thorough=False):
            return note or {"doubt": asdict(doubt)}
        bots = students_of(game, run.players, bot, seed, STUDENTS, run.shows_progress, run.workers)
        bench = Bench(game, run.players, bots, seed, run.workers)
        after = findings.as_note(bench, *judge(bench))
        note = {"settings": _settings(column, values), "stronger": stronger, "after": after}
        verdicts = _verdicts(column, Choices(after))
    return note


def _settings(column: Column, values: Values) -> dict[str, int]:
    changed = {card: value for card, value in values.items() if value != column.values[card]}
    return {f"{c.table}.{row.id}.{column.name}": v for c, v in changed.items() for row in c.rows}


def prices_of(played: Played, given_cards: Any = None) -> Prices:
    """`given_cards` is the file that the user named in place of the rulebook's."""
    run, game, column = played.first_run, played.game, played.settings[COLUMN]
    note, before = note_of(run, _NOTE) or {}, findings.stored_choices(run)
    priced = load(game, note["settings"]) if note.get("settings") else game
    after = Choices(note["after"]) if "after" in note else None
    frame = pd.DataFrame(_rows(game, priced, column, before, after, note))
    return Prices(
        before=before,
        after=after,
        priced=priced,
        written=_write(played, priced, given_cards),
        **played.found(frame, trust.doubt_of(run)),
    )


def _rows(
    game: Game, priced: Game, column: str, before: Choices | None, after: Choices | None,
    note: dict[str, Any],
) -> Iterator[dict[str, Any]]:  # fmt: skip
    def by_id(found: Choices | None) -> dict[tuple[str, int], dict[str, Any]]:
        return {(row["table"], row["card"]): row for row in found.note["cards"]} if found else {}

    old, new, later = by_id(before), by_id(after), []
    for card in Column(game, column).values:
        for row in card.rows:
            if before and (card.table, row.id) not in old:  # nobody was ever offered it
                continue
            key, value = (card.table, row.id), vars(row)[column]
            own = {"table": card.table, "card": row.id, "name": row.in_words, "metric": WORTH}
            own |= {"verdict": FAIR} | old.get(key, {})
            fair, then = vars(priced.cards.by_id(card.table)[row.id])[column], new.get(key)
            is_confirmed = (then or own)["verdict"] == FAIR and bool(then or fair == value)
            remark = _remark(str(own["verdict"]), fair != value, is_confirmed, column, note)
            if own["verdict"] == FAIR and fair != value:
                own["verdict"] = TOO_WEAK if (fair - value) * note["stronger"] > 0 else TOO_STRONG
            fair = fair if before else None
            yield own | {"now": value, "fair": fair, "is_confirmed": is_confirmed, "remark": remark}
            later += [then | {"metric": AFTER, "now": fair, "fair": fair}] if then else []
    yield from later


def _remark(verdict: str, is_changed: bool, is_confirmed: bool, column: str, note: Any) -> str:
    if is_confirmed:
        return "That shows only once the others are changed." * (verdict == FAIR and is_changed)
    if note.get("is_idle"):
        return f"The column {column} makes no difference that we could measure."
    if "doubt" in note:
        return f"No proposal could be confirmed. {note['doubt']['reason']}"
    return f"No {column} that was tried makes it fair, so change something else on it."


def _write(played: Played, priced: Game, given_cards: Any) -> Path | None:
    """A rulebook's spreadsheet as its author keeps it; any other game's cards as a folder."""
    if played.folder is None or priced is played.game:
        return None
    folder, book = played.folder / f"priced-cards-{priced.digest()[:6]}", priced.kernels.rulebook
    if not book:
        write_cards(priced, priced.cards, folder)
        return folder
    if written := next(folder.glob("[!.~]*"), None):
        return written
    own = Path(priced.kernels.file or "").parent / book["sheet"]
    is_a_file = isinstance(given_cards, str | Path) and as_path(given_cards).is_file()
    source = as_path(given_cards) if is_a_file else own
    return rewriting.write_like(source, priced, played.settings[COLUMN], folder)
