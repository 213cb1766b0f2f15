"""The errors that users meet, and the wording they share."""

import difflib
from collections.abc import Iterable

MOST_NAMES_LISTED = 20


class InputError(ValueError):
    """Something that the user gave cannot be used. The message names the cause and the place."""


class IllegalMove(InputError):
    """A move that the rules forbid. The game is left as it was."""


def nearest(name: object, valid: Iterable[str]) -> str | None:
    """The valid name that `name` is most likely a slip for."""
    spelled = {each.lower(): each for each in valid}
    matches = difflib.get_close_matches(str(name).lower(), spelled, n=1, cutoff=0.5)
    return spelled[matches[0]] if matches else None


def unknown(what: str, name: object, valid: Iterable[str]) -> InputError:
    """The error for a name that does not exist, with the nearest one that does."""
    names = list(valid)
    message = f"Unknown {what} {name!r}."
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
        raise InputError(f"{what} must be a whole number from {low:,} to {high:,}, not {value!r}.")
    return int(whole)
