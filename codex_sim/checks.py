"""What every game owes the engine. `codex-sim check GAME` runs these, and so do our own tests."""

import json
import random
import traceback
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from io import StringIO
from typing import Any

from codex_sim.batch.bots import as_bot
from codex_sim.engine.bots import ladder
from codex_sim.engine.game import Game, State
from codex_sim.engine.kernels import MOVES
from codex_sim.engine.random import STREAM, restart
from codex_sim.engine.records import blank
from codex_sim.errors import IllegalMove, InputError, RulebookError, summary, whole_number
from codex_sim.jit.remedies import CompileError
from codex_sim.reports.balance import balance_page
from codex_sim.reports.story import step_in_words
from codex_sim.rulebook import secrets as rulebook_secrets
from codex_sim.rulebook.twin import Twin
from codex_sim.studies.balance import balance_study
from codex_sim.studies.simulate import simulate
from codex_sim.vetting import contract, secrets
from codex_sim.vetting.gate import waived
from codex_sim.vetting.samples import is_same, played_on, require, sample_games

_GAMES_PLAYED, _DECISIONS_COMPARED, _MOST_COMPARED = 1000, 1500, 100  # for each player count

CHECKS: list[Callable[[Game], None]] = []


def run_checks(game: Game) -> Iterator[tuple[str, str]]:
    """What each check is about, and the fault that it found, if any. The rest need the first."""
    checks = _OF_A_RULEBOOK if game.kernels.rulebook else CHECKS
    for check in checks:
        try:
            with waived():
                check(game)
            fault = ""
        except CompileError as error:
            yield "The kernels compile", str(error)
            return
        except Exception as error:
            fault = str(error) if isinstance(error, InputError) else summary(error)[:2000]
        yield str(check.__doc__), fault
        if fault and check is checks[0]:
            return


def _check(check: Callable[[Game], None]) -> Callable[[Game], None]:
    CHECKS.append(check)
    return check


def mixed_bots(game: Game, players: int) -> list[str]:
    return (list(game.spec.bots)[::-1] * players)[:players]


def own_tables(game: Game) -> list[str]:
    return [MOVES, *game.spec.output.details]


def positions(game: Game, count: int = 40) -> list[State]:
    """A spread of positions from games of every size, their first decisions included."""
    found = []
    for players in game.spec.players:
        states = simulate(game, 1, mixed_bots(game, players), seed=players).replay(0)[:-1]
        found += states[: 2 * players] + random.Random(players).choices(states, k=count // 3)
    return found


def decision(state: State, name: str) -> int:
    bot, stream = as_bot(state.game.spec, name), blank(STREAM)
    record = state.game.kernels.new_bots([bot.settings], state.players)[0]
    restart(stream, 7)
    return int(bot.chooser(state.game).call(state.setup, state.record, record, stream))


def peeks(choose: Callable[[State], Any], states: list[State]) -> State | None:
    """A position in which dealing again what the player cannot see changes the decision."""
    return next((s for i, s in enumerate(states) if choose(s) != choose(s.resampled(i))), None)


@_check
def games_end(game: Game) -> None:
    """Random play reaches an end"""
    contract.check_repeats(sample_games(game))
    for players in game.spec.players:
        for seed in range(5):
            played_on(game.new(players, seed), seed)


@_check
def actions_and_views_read_well(game: Game) -> None:
    """Actions differ in number and in words, and a view is plain data"""
    for state in positions(game, 15):
        actions = state.legal_actions()
        require(len({*actions}) == len(actions), "legal lists an action twice", state)
        require(len({*map(str, actions)}) == len(actions), "Two actions read alike", state)
        json.dumps(state.view())


@_check
def illegal_actions_are_refused(game: Game) -> None:
    """An illegal action is refused, with a reason"""
    states = positions(game, 20)
    seen = sorted({code for state in states for code in state.legal_codes()})
    for state in states:
        wrong = {*random.Random(0).choices(seen, k=20), *range(-2, 40), 2**31 - 1, 2**70}
        for action in wrong - {*state.legal_codes()}:
            try:
                state.checked(action)
            except IllegalMove as error:
                require(not str(error).endswith(": ."), "why_illegal gives no reason", state)


@_check
def games_repeat(game: Game) -> None:
    """A game follows from its seed and its number alone, and replays"""
    for players in game.spec.players:
        same = {"bots": mixed_bots(game, players), "seed": 3, "record": own_tables(game)}
        one, other = (simulate(game, 60, workers=workers, **same) for workers in (1, 7))  # type: ignore[arg-type]
        for table in one.tables:
            fault = f"The table {table} depends on earlier games. A bot must keep no memory"
            require(one.table(table).equals(other.table(table)), fault)
        for number in (0, 17, 59):
            one.replay(number)


@_check
def clones_play_alike(game: Game) -> None:
    """A copy of a position plays on as the position does"""
    contract.check_copies(contract.spread_over(sample_games(game), 2) + positions(game, 6)[::3])


@_check
def resampling_keeps_the_view(game: Game) -> None:
    """Dealing again keeps all that the seat sees"""
    contract.check_resampled_views(sample_games(game))
    for number, state in enumerate(positions(game)):
        for seat in range(state.players):
            is_kept = state.resampled(number, seat).view(seat) == state.view(seat)
            require(is_kept, "resample changes what view shows, or view shows too much", state)
        is_kept = state.resampled(number).legal_codes() == state.legal_codes()
        require(is_kept, "resample changes the legal actions", state)


@_check
def resampling_forgets_the_deal(game: Game) -> None:
    """What is dealt again owes nothing to the true deal"""
    for number, state in enumerate(positions(game, 12)):
        one, other = state.resampled(99), state.resampled(number).resampled(99)
        is_alike = is_same(contract.ending(one), contract.ending(other))
        require(is_alike, "resample depends on the hidden cards: list them in a fixed order", state)


@_check
def secrets_are_dealt_again(game: Game) -> None:
    """All that a seat has not seen is dealt again"""
    secrets.check_secrets(sample_games(game))


@_check
def bots_play_fair(game: Game) -> None:
    """Every bot takes legal actions, and none reads hidden cards"""
    contract.check_bots(sample_games(game))
    states = positions(game)
    ready = [k.name for k in ladder(game.spec) if game.spec.learning.weights or not k.has_network]
    for bot in [*ready, "search:rollouts=30"]:
        for state in states:
            require(decision(state, bot) in state.legal_codes(), f"{bot} plays illegally", state)
        peeked = peeks(lambda state, bot=bot: decision(state, bot), states)  # type: ignore[misc]
        require(not peeked, f"{bot} reads what its seat cannot see", peeked)


@_check
def the_report_is_written(game: Game) -> None:
    """The balance report can be written"""
    weakest = next(iter(game.spec.bots))
    balance_page(balance_study(game, 200, weakest, record=own_tables(game))).html()


def rulebook_ends(game: Game) -> None:
    """Random play reaches an end, with every number of players"""
    for players in game.spec.players:
        simulate(game, _GAMES_PLAYED, "random", players=players)


def python_plays_alike(game: Game) -> None:
    """Plain Python plays the same games as the fast form, move for move"""
    for players in game.spec.players:
        decisions = 0
        for deal in range(_MOST_COMPARED):
            if decisions < _DECISIONS_COMPARED:
                twin = Twin(game, players, deal, file=game.kernels.file or "")
                with redirect_stdout(StringIO()):
                    twin.play_beside_the_machine()
                decisions += len(twin.moves)


def no_variable_keeps_a_secret(game: Game) -> None:
    """No variable carries a hidden card past a player who cannot know it"""
    for leak in rulebook_secrets.leaks(game, rulebook_secrets.THOROUGH):
        if leak.is_to_the_chooser:
            raise leak.error


def pages_are_drawn(game: Game) -> None:
    """Positions can be drawn and told, and the balance report can be written"""
    run = simulate(game, 1, "random")
    states = run.replay(0)
    for before, action, after in list(zip(states, run.actions(0), states[1:], strict=False))[:40]:
        json.dumps(before.view())
        before.seen_by(before.player)
        step_in_words(before, action, after, before.player)
    balance_page(balance_study(game, 200, "random")).html()


_OF_A_RULEBOOK = [rulebook_ends, python_plays_alike, no_variable_keeps_a_secret, pages_are_drawn]


def one_deal(game: Game, players: int | None, deal: int, moves: str) -> str:
    """Play it in plain Python, where `print` and a debugger work, and say how it ended."""
    if not game.kernels.file:
        raise InputError("--deal, --moves and --players are for rulebooks.")
    listed = [part for part in moves.split(",") if part.strip()]
    given = [whole_number("A move", part, 0, game.spec.most_actions) for part in listed]
    twin = Twin(game, players or game.usual_players, deal, given, game.kernels.file)
    try:
        ended = twin.play_alone()
    except RulebookError:
        raise
    except Exception as error:
        own = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == twin.file]
        lines = [*traceback.format_list(own), *traceback.format_exception_only(error)]
        raise RulebookError(
            f"Python met an error after {len(twin.moves):,} moves.\n"
            f"Traceback (most recent call last):\n{''.join(lines).rstrip()}"
        ) from None
    scores = ", ".join(str(player.score) for player in twin.game.players)
    reason = f" by “{ended.reason}”" if ended.reason else ""
    return f"The game ended{reason} after {len(twin.moves):,} moves. The scores are {scores}."
