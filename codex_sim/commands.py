"""Commands for users to copy, written so that their shell passes every word on unchanged.

On Windows we cannot know whether a command goes into cmd.exe or PowerShell, so it suits both.
"""

import json
import os
import re
import sys
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

# After this word PowerShell reads the rest of a line as cmd.exe does. cmd.exe passes the word on
# to us, and `typed_words` drops it.
_AS_CMD_DOES = "--%"

_PLAIN = re.compile(r"[\w./:+-][\w./:=+-]*")
_POWERSHELL_ALTERS = re.compile(r'[`"“”„]')  # however it is quoted for cmd.exe
_BARE_START = re.compile(r"[\w./]*")

plugin_files: dict[str, str | None] = {}  # where each of the user's games was registered
given_plugins: list[str] = []  # by --plugin


def command_line(*words: object) -> str:
    """The whole command, as in `command_line("balance", "codex", "--out", folder)`."""
    texts = [str(word) for word in words]
    arguments = [quoted(text) for text in texts]
    if sys.platform == "win32" and not all(map(_suits_powershell, texts)):
        arguments.insert(0, _AS_CMD_DOES)
    # A checkout's `scripts/run` gives its own words, since it puts no `codex-sim` on the path.
    program, *script = json.loads(os.environ.get("CODEX_SIM_COMMAND", '["codex-sim"]'))
    return " ".join([_quoted_program(program), *map(quoted, script), *arguments])


def plugin_flags(game: str) -> list[str]:
    """What a command on this game starts with: the files that we were given, and the game's own."""
    own = plugin_files.get(game)
    is_given = own and any(Path(own).resolve() == Path(file).resolve() for file in given_plugins)
    files = [*given_plugins, own] if own and not is_given else given_plugins
    return [word for file in files for word in ("--plugin", file)]


def install_command(requirement: str) -> str:
    """Installs a library for the Python that runs us, which a bare `pip` may not belong to."""
    return f"{_quoted_program(sys.executable)} -m pip install {quoted(requirement)}"


def typed_words() -> list[str]:
    """The arguments that this process was given."""
    return [word for word in sys.argv[1:] if word != _AS_CMD_DOES]


def without_flags(typed: Sequence[str], *flags: str) -> list[str]:
    """Each flag goes with its value, whether a space or `=` parts them."""
    kept, words = [], iter(typed)
    for word in words:
        if word in flags:
            next(words, None)
        elif word.partition("=")[0] not in flags:
            kept.append(word)
    return kept


def with_flag(typed: Sequence[str], flag: str, value: object) -> list[str]:
    if (flag, str(value)) in pairwise(typed):
        return list(typed)
    return [*without_flags(typed, flag), flag, str(value)]


def quoted(word: object) -> str:
    """One word of a command. Never in single quotes, which cmd.exe would pass on."""
    text = str(word)
    if _PLAIN.fullmatch(text):
        return text
    if sys.platform != "win32":
        escaped = re.sub(r'(["$`\\])', r"\\\1", text)
        return '"' + escaped.replace("!", r'"\!"') + '"'  # `!` recalls history even in quotes
    if "$" in text or "%" in text:
        return _quoted_in_pieces(text)
    return _in_windows_quotes(text)


def _quoted_program(path: str) -> str:
    """PowerShell does not run a line that starts with a quote."""
    if sys.platform == "win32" and not _PLAIN.fullmatch(path):
        return _quoted_in_pieces(path)
    return quoted(path)


def _quoted_in_pieces(text: str) -> str:
    """As in `a" b"$"c"%"d"%`. Neither shell finds a variable whose name starts with a quote.

    The first letters stay bare, since PowerShell ends a word that starts with a quote at the next
    quote.
    """
    start = _BARE_START.match(text)
    head = start[0] if start else ""
    pieces = re.split(r"([$%])", text.removeprefix(head))
    return head + "".join(
        piece if piece in ("", "$", "%") else _in_windows_quotes(piece) for piece in pieces
    )


def _in_windows_quotes(text: str) -> str:
    """A backslash before a quote would escape it, so those are doubled."""
    return '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", text).replace('"', '""') + '"'


def _suits_powershell(text: str) -> bool:
    if not text or _POWERSHELL_ALTERS.search(text):
        return False
    if "$" in text or "%" in text:
        return bool(re.match(r"[\w./]", text)) and not re.search(r"\$\$|\\[$%]", text)
    return True
