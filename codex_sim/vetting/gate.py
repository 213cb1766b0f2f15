"""When the quick check runs, and how a pass is remembered."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from codex_sim.engine.game import Game
from codex_sim.errors import InputError, summary
from codex_sim.jit import cache
from codex_sim.jit.own_code import fingerprint
from codex_sim.jit.remedies import CompileError
from codex_sim.vetting import contract, secrets
from codex_sim.vetting.samples import sample_games

_is_waived = ContextVar("is_waived", default=False)
_passed: set[tuple[object, str]] = set()


@contextmanager
def waived() -> Iterator[None]:
    """For `codex-sim check`, which lists every fault and so must be able to load a faulty game."""
    token = _is_waived.set(True)
    try:
        yield
    finally:
        _is_waived.reset(token)


def vetted(game: Game) -> Game:
    """The game, if it is built in or passes the quick check. Otherwise an InputError."""
    if not game.kernels.code or _is_waived.get():
        return game
    if game.kernels.rulebook:
        game.kernels.vet(game)
        return game
    version = game.kernels, _switches(game)
    if version in _passed:
        return game
    note = _note_of_a_pass(game)
    if not note.exists():
        if not _check(game):
            return game
        with suppress(OSError):  # without a cache, each process checks
            note.parent.mkdir(parents=True, exist_ok=True)
            note.touch()
    _passed.add(version)
    return game


def _switches(game: Game) -> str:
    """The rules that may turn on other code. Studies try too many numbers to check them all."""
    rules = game.rules.model_dump(mode="json").items()
    return repr(
        [(name, bool(value) if type(value) in (int, float) else value) for name, value in rules]
    )


def _note_of_a_pass(game: Game) -> Path:
    spec = game.spec
    python = [spec.build, spec.view, spec.describe, spec.most_decisions, spec.players]
    version = fingerprint([game.kernels.version, python, _switches(game)])
    return cache.cache_folder() / "checked" / cache.digest(version, cache.sources_of(__name__))


def _check(game: Game) -> bool:
    """False if these rules and cards can deal no game, which whoever plays them will be told."""
    try:
        games = sample_games(game)
        contract.check_repeats(games)
        contract.check_copies(contract.spread_over(games, 2))
        contract.check_resampled_views(games)
        secrets.check_secrets(games)
        contract.check_bots(games)
    except CompileError:
        raise
    except Exception as error:
        fault = str(error) if isinstance(error, InputError) else summary(error)
        raise InputError(f"The game {game.name} has a fault, so it is not used: {fault}") from error
    return bool(games)
