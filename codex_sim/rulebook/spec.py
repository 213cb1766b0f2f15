"""A rulebook as a game of the engine. All rulebooks share one set of compiled kernels."""

import functools
import json
import random
import threading
import warnings
from collections.abc import Callable
from pathlib import Path, PurePath
from typing import Any, ClassVar

import numpy as np
from pydantic import Field, create_model

from codex_sim.engine import named_facts
from codex_sim.engine.cards import CardSet
from codex_sim.engine.game import Game, State
from codex_sim.engine.kernels import Kernels
from codex_sim.engine.network import Features
from codex_sim.engine.parts import (
    Cards,
    Contest,
    Display,
    Encoding,
    Learning,
    Search,
    uniform_bot,
)
from codex_sim.engine.records import Record, blank
from codex_sim.engine.rules import Rules
from codex_sim.engine.spec import GameSpec
from codex_sim.files import as_path
from codex_sim.jit import Compiled
from codex_sim.jit.cache import sources_of
from codex_sim.machine import codes, facts, layout, observations, results, serving
from codex_sim.rulebook import (
    chosen,
    faults,
    linking,
    reading,
    scene,
    secrets,
    sheet,
    tables,
    words,
)
from codex_sim.rulebook.book import Book, RulebookError
from codex_sim.rulebook.position import Position
from codex_sim.rulebook.translation.program import RAN_OUT, Program
from codex_sim.tables.export import table_bytes

_RAN_OUT = "the end of play"
_SAMPLED_GAMES, _MOST_SAMPLED_DECISIONS = 24, 1000
_MICROSECONDS_A_DECISION, _MASTERS_MICROSECONDS = 1.0, 4.0
_ROLLOUT_DECISIONS = 40_000  # that `search` spends on a decision, within its bounds on rollouts
_FULL_TRAINING = 50_000_000  # decisions, which take a few minutes
_FEATURES = Features()
_FEATURES.add(named_facts.ROWS - 1)


def from_file(path: str | Path) -> "RulebookKernels":
    return RulebookKernels(_program(json.dumps(reading.read_book(as_path(path)).stored)), str(path))


def from_stored(stored: dict[str, Any]) -> "RulebookKernels":
    """It runs none of the rulebook's Python."""
    return _of_a_run(json.dumps(stored))


@functools.lru_cache(maxsize=32)
def _of_a_run(stored: str) -> "RulebookKernels":
    return RulebookKernels(_program(stored), None)


@functools.lru_cache(maxsize=32)
def _program(stored: str) -> Program:
    return Program(Book(json.loads(stored)))


@functools.cache
def _rules_class(parameters: str) -> type[Rules]:
    fields: dict[str, Any] = {}
    for name, (default, low, high) in json.loads(parameters).items():
        kind = float if float in map(type, (default, low, high)) else type(default)
        bounds = {} if kind is bool else {"ge": low, "le": high}
        description = name.replace("_", " ").capitalize()
        fields[name] = (kind, Field(default, description=description, **bounds))
    with warnings.catch_warnings(action="ignore"):  # a rule may be called as a method of Rules is
        return create_model("Parameters", __base__=Rules, **fields)


def _cards_part(book: Book) -> Cards:
    if not book.columns:
        return Cards()
    shapes = [sheet.shape_of(tuple(book.columns.items()))]
    return Cards(card_tables=shapes, built_in=CardSet.from_json(shapes, book.stored["cards"]))


def _ends(setup: Record) -> list[Record]:
    """Of a few random games, always the same. It stops at one that meets an error."""
    serve, chance = serving.machine().call, random.Random(0)
    ends, decisions = list[Record](), 0
    while len(ends) < _SAMPLED_GAMES and decisions < _MOST_SAMPLED_DECISIONS:
        record = blank(layout.STATE)
        record["engine_dice"]["key"], head, stream = len(ends), record["head"], record["no_stream"]
        fault = serve(setup, record, codes.START, 0, stream)
        while record["player"] >= 0 and not fault:
            fault = serve(setup, record, codes.ANSWER, chance.randrange(head["options"]), stream)
        if fault:
            break
        ends.append(record)
        decisions += head["decisions"]
    return ends


def _sides(setup: Record) -> tuple[int, ...] | None:
    own = linking.linked(setup)
    if own.sides is None:
        players = int(setup["players"])
        is_plain = (
            "team" not in own.program.assigned and own.program.fields["player"]["team"] is None
        )
        ends = [] if is_plain else _ends(setup)
        own.sides = {tuple(end["head"]["teams"][:players].tolist()) for end in ends}
        own.sides = own.sides or {tuple(range(players))}
    return next(iter(own.sides)) if len(own.sides) == 1 else None


def _is_without_chance(program: Program) -> bool:
    has_hands = any(slot.seen_by == "owner" for slot in linking.piles_of(program, 1))
    return not has_hands and program.names.keys().isdisjoint(["roll", "shuffle", "choose_together"])


def _identity(state: State) -> bytes:
    """Equal for positions that are the same, however they came about."""
    record, setup = state.clone().record, state.setup
    serving.machine().call(setup, record, codes.TIDY, 0, record["no_stream"])
    head, position = record["head"], Position(setup, record)
    parts = (
        record["memory"][setup["roots"] : head["heap_top"]],
        record["memory"][layout.STACK : head["reach"]],
        record["calls"]["pc"][: head["depth"]],
        np.array([record["rounds"], *(-1 - card for card in position.cards["pile"])]),
        np.array([position.kinds[c] for p in range(setup["piles"]) for c in position.pile(p)]),
    )
    return b"".join(part.tobytes() for part in parts)


def _has_secret(state: State) -> bool:
    doubts = state.record["piles"]["doubted"][: state.setup["piles"]]
    return bool((doubts >> state.player & 1).any() or state.record["head"]["is_together"])


@functools.lru_cache(maxsize=32)
def _spec(program: Program) -> GameSpec:
    book = program.book
    rules, cards = _rules_class(json.dumps(book.parameters)), _cards_part(book)

    def build(given: Rules, card_set: CardSet, players: int) -> Record:
        has_other_cards = bool(card_set.tables) and card_set != cards.built_in
        return linking.link(program, given, card_set, players, has_other_cards)

    ends = _ends(build(rules(), cards.built_in or CardSet({}), book.seats[0]))
    decisions = float(np.mean([end["head"]["decisions"] for end in ends] or [0])) + 1
    each = decisions / book.seats[0]
    return GameSpec(
        name=book.name,
        title=book.stored["title"],
        logic_version=1,
        setup=layout.SETUP,
        state=layout.STATE,
        build=build,
        most_actions=layout.MOST_OPTIONS,
        most_decisions=lambda _setup: layout.MOST_DECISIONS,
        usual_decisions=int(decisions),
        end_reasons=[_RAN_OUT if reason == RAN_OUT else reason for reason in program.reasons],
        start=serving.start,
        legal=serving.legal,
        apply=serving.apply,
        resample=serving.resample,
        copy=serving.copy,
        view=words.view,
        describe=words.describe,
        players=book.seats,
        rules=rules,
        bots={
            "random": uniform_bot(
                serving.legal, layout.MOST_OPTIONS, 2 + each * _MICROSECONDS_A_DECISION
            )
        },
        cards=cards,
        output=tables.output_of(program, ends),
        search=Search(rollouts=int(np.clip(_ROLLOUT_DECISIONS / decisions, 200, 1000))),
        learning=Learning(
            features=_FEATURES,
            describe=facts.describe,
            choosable=chosen.choosable,
            microseconds=2 + each * _MASTERS_MICROSECONDS,
            rollouts=100,
            games=int(_FULL_TRAINING / decisions),
            has_secrets=bool(book.columns) or "choose_together" in program.names,
        ),
        display=Display(
            picture=scene.picture,
            how_to_play=lambda _game: [
                " ".join(p.split()) for p in book.stored["about"].split("\n\n")
            ],
            scene=scene.seen_by,
            seen_by=scene.seen_by,
            situation=words.situation,
            describe_all=words.describe_all,
            narrate=words.narrate,
            opening=words.opening,
            tie_break=lambda _game: "the tie break",
            endings={_RAN_OUT: "when play has run its course"},
        ),
        encoding=Encoding(numbers=observations.observe),
        contest=Contest(
            seats=layout.MOST_SEATS,
            aim=book.aim,
            points=results.points,
            win=results.win,
            rank=results.rank,
            lead=results.lead,
            reward=results.reward,
            worth=results.worth,
            sides=_sides,
            may_all_lose=program.may_all_lose,
            is_without_chance=_is_without_chance(program),
            identity=_identity,
            has_secret=_has_secret,
        ),
    )


class RulebookKernels(Kernels):
    _shared: ClassVar[dict[str, Compiled]] = {}
    _sharing = threading.RLock()
    _tried: ClassVar[dict[tuple[str, str], list[secrets.Leak]]] = {}

    def __init__(self, program: Program, file: str | None) -> None:
        super().__init__(_spec(program), program.book.code)
        self.book, self.rulebook, self.file = program.book, program.book.stored, file
        self._compiled, self._compiling, self._leak_to_rivals = self._shared, self._sharing, ""

    def _compile(self, name: str, function: Any, arguments: Any, by_address: bool) -> Compiled:
        version = sources_of(serving.__name__) + self._sources_beyond_the_game(function)
        name = f"rulebook_{name}"
        return Compiled(function, arguments, name=name, version=version, by_address=by_address)

    def step(self, name: str, function: Callable[..., Any], *more: Any) -> Callable[..., Any]:
        call = super().step(name, function, *more)

        def explained(setup: Record, *given: Any) -> Any:
            if name == "resample" and self._leak_to_rivals and given[1] != given[0]["player"]:
                raise RulebookError(self._leak_to_rivals)
            try:
                return call(setup, *given)
            except RuntimeError:
                held = (each for each in given if getattr(each, "dtype", None) == layout.STATE)
                for states in held:
                    for state in [states] if isinstance(states, np.void) else states:
                        if state["head"]["fault"]:
                            position = Position(setup, state)
                            raise faults.fault_of(position, self.file or self.book.file) from None
                raise

        return explained

    def vet(self, game: Game) -> None:
        """Once for each set of words on the cards, since those may call on other rules."""
        kinds = linking.kinds_of(game.cards)
        cards = sorted({repr(v) for kind in kinds for v in kind.values() if isinstance(v, str)})
        key = self.book.source, repr(cards)
        if key not in self._tried:
            self._tried[key] = []
            for leak in secrets.leaks(game, secrets.QUICK):
                self._tried[key].append(leak)
                if leak.is_to_the_chooser:
                    break
        for leak in self._tried[key]:
            if leak.is_to_the_chooser:
                raise leak.error
            self._leak_to_rivals = (
                "This game can be dealt again only for the seat that decides. For another, "
                f"{leak.error}"
            )

    def copies(self) -> dict[PurePath, bytes]:
        files = {PurePath(self.book.file): self.book.source.encode()}
        cards, name = self.spec.cards, PurePath(self.book.stored["sheet"] or "")
        if cards.built_in and not name.is_absolute() and ".." not in name.parts:
            files[name] = table_bytes(cards.card_tables[0], cards.built_in, name.suffix)
        return files
