"""What is wrong with a card set, or worth saying about it, gathered so as to be told at once."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field

from codex_sim.errors import InputError

MOST_PROBLEMS_PRINTED = 50


@dataclass(frozen=True)
class Problem:
    """One fault and its place."""

    file: str  # for a workbook, with the sheet: "set.xlsx [cards]"
    message: str
    row: int | None = None  # as a spreadsheet numbers it
    column: str | None = None
    value: str | None = None
    allowed: str | None = None

    def __str__(self) -> str:
        row = f", row {self.row}" if self.row else ""
        column = f", column {self.column}" if self.column else ""
        stop = "" if self.message.endswith((".", "?")) else "."
        return f"{self.file}{row}{column}: {self.message}{stop}"


class CardError(InputError):
    """A card set that cannot be used. `problems` holds every fault, the message the first ones."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        self.problems = list(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        if len(self.problems) == 1:
            return str(self.problems[0])
        lines = [str(problem) for problem in self.problems[:MOST_PROBLEMS_PRINTED]]
        if more := len(self.problems) - len(lines):
            lines.append(f"... and {more:,} more.")
        return "\n  ".join([f"The cards have {len(self.problems):,} problems:", *lines])


class CardWarning(UserWarning):
    """The cards can be used, but perhaps not as their author meant."""


@dataclass
class Findings:
    """The errors and warnings of one reading."""

    errors: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    assumed: list[Problem] = field(default_factory=list)  # the warnings that reports repeat

    def assume(self, problem: Problem) -> None:
        """Warns of something that the file left open, and that results depend on."""
        self.warnings.append(problem)
        self.assumed.append(problem)

    def tell(self) -> None:
        """Issues the warnings, then raises the errors, file by file and in the order of rows."""
        for warning in self.warnings:
            warnings.warn(str(warning), CardWarning, stacklevel=3)
        if self.errors:
            raise CardError(sorted(self.errors, key=lambda error: (error.file, error.row or 0)))
