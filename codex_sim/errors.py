"""The errors that users meet, and the wording they share."""

import difflib
import importlib
import sysconfig
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from types import ModuleType

from codex_sim.commands import install_command

MOST_NAMES_LISTED = 20
LONGEST_SHOWN = 60


class InputError(ValueError):
    """Something that the user gave cannot be used. The message names the cause and the place."""


class IllegalMove(InputError):
    """A move that the rules forbid. The game is left as it was."""


class RulebookError(InputError):
    """A rulebook holds something that cannot be run, or met an error in play."""


def plain_text(value: object, convert: Callable[[object], str] = str) -> str:
    """`str(value)`, which Python refuses for a number of thousands of digits."""
    try:
        return convert(value)
    except ValueError:
        return "a number of thousands of digits"


def shown(value: object) -> str:
    """A user's value, short and safe enough to go in a message."""
    text = plain_text(value, repr)
    return text if len(text) <= LONGEST_SHOWN else f"{text[:LONGEST_SHOWN]}..."


def nearest(name: object, valid: Iterable[str]) -> str | None:
    """The valid name that `name` is most likely a slip for."""
    spelled = {each.lower(): each for each in valid}
    matches = difflib.get_close_matches(plain_text(name)[:200].lower(), spelled, n=1, cutoff=0.5)
    return spelled[matches[0]] if matches else None


def unknown(what: str, name: object, valid: Iterable[str]) -> InputError:
    """The error for a name that does not exist, with the nearest one that does."""
    names = list(valid)
    message = f"Unknown {what} {shown(name)}."
    if guess := nearest(name, names):
        message += f" Did you mean {guess!r}?"
    if not names:
        message += " There are none."
    elif len(names) <= MOST_NAMES_LISTED:
        message += f" Choose from: {', '.join(names)}."
    return InputError(message)


def whole_number(what: str, value: object, low: int, high: int) -> int:
    """`value` as an int within its range. Takes `1e6`, `"1e6"` and `"1_000"` too."""
    number: object = value
    try:
        if isinstance(value, str):
            number = int(value) if value.strip().lstrip("+-").isdigit() else float(value)
        whole = int(number)  # type: ignore[call-overload]
    except (TypeError, ValueError, OverflowError):
        whole = None
    if whole is None or whole != number or isinstance(value, bool) or not low <= whole <= high:
        raise InputError(
            f"{what} must be a whole number from {low:,} to {high:,}, not {shown(value)}."
        )
    return int(whole)


def optional(module: str, needs: str, requirement: str) -> ModuleType:
    """A library that only an extra installs."""
    try:
        return importlib.import_module(module)
    except ImportError:
        raise InputError(f"{needs}. Install it with: {install_command(requirement)}") from None


def summary(error: BaseException) -> str:
    """An error in a user's code, with its place, in one line."""
    place = place_in_own_code(error)
    return f"{type(error).__name__}: {error}" + (f" ({place})" if place else "")


def place_in_own_code(error: BaseException) -> str:
    """The last line of a user's code that an error came through, if it came through any."""
    not_theirs = [str(Path(__file__).parent), *map(sysconfig.get_path, ("stdlib", "purelib"))]
    folders = {Path(folder).resolve() for folder in not_theirs}
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if folders.isdisjoint(Path(frame.filename).resolve().parents):
            return f"{Path(frame.filename).name}, line {frame.lineno}"
    return ""
