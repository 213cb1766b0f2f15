"""What a field takes, in words, and how a typed value becomes one of those."""

import functools
import math
import numbers
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ValidationError

from codex_sim.errors import nearest, plain_text, shown
from codex_sim.tables.text import clean, listed, squash

_TRUTHS = dict.fromkeys(("true", "yes", "on", "1"), True)
_TRUTHS |= dict.fromkeys(("false", "no", "off", "0"), False)
_NOTHING = ("none", "null")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
_LONGEST_NUMBER = 40
THOUSANDS = re.compile(r"([+-]?[1-9]\d{0,2})[.,](\d{3})")  # or three decimals


class Misfit(ValueError):
    """A value that its field does not take. The message follows the field's name."""


@dataclass(frozen=True)
class Kind:
    """The values of one field, as its JSON schema gives them."""

    type: str | None  # what it takes besides words: integer, number, boolean, string or array
    words: Mapping[str, Any]  # by their squashed spelling
    optional: bool
    low: float
    high: float  # for text, the length
    items: tuple["Kind", ...]
    description: str

    def __str__(self) -> str:
        choices = [self._describe_type()] if self.type else []
        choices += map(str, self.words.values())
        if self.optional and "none" not in self.words:
            choices.append("none")
        return listed(choices, "or", most=len(choices))

    def _describe_type(self) -> str:
        if self.type == "boolean":
            return "true or false"
        if self.type == "string":
            length = f" of at most {self.high} characters" if self.high < math.inf else ""
            return (self.description or "text") + length
        if self.type == "array":
            kinds = list(dict.fromkeys(map(str, self.items)))
            return f"{len(self.items)} values separated by commas, each {listed(kinds, 'or')}"
        number = "a whole number" if self.type == "integer" else "a number"
        if self.high < math.inf and self.low > -math.inf:
            return f"{number} from {self.low} to {self.high}"
        if self.high < math.inf:
            return f"{number} up to {self.high}"
        return f"{number} of at least {self.low}" if self.low > -math.inf else number

    def read(self, value: object) -> Any:
        """`value` as the field stores it, or a Misfit."""
        text = "none" if value is None else clean(plain_text(value))
        word = text if text in self.words else squash(text)
        if word in self.words:
            return self.words[word]
        if self.optional and word in _NOTHING:
            return None
        if self.type == "boolean" and word in _TRUTHS:
            return _TRUTHS[word]
        if self.type == "string" and isinstance(value, str | numbers.Real | None):
            text = "" if value is None else text
            if len(text) <= self.high:
                return text
        if self.type in ("integer", "number"):
            number = self._number(text)
            if number is not None and self.low <= number <= self.high:
                if self.type == "number":
                    return number
                if number.is_integer():
                    return int(number)
        if self.type == "array" and len(parts := _parts(value)) == len(self.items):
            try:
                return tuple(item.read(part) for item, part in zip(self.items, parts, strict=True))
            except Misfit:
                pass
        guess = nearest(word[:_LONGEST_NUMBER], self.words)
        hint = f". Did you mean {self.words[guess]!r}?" if guess else ""
        raise Misfit(f"must be {self}, not {shown(value)}{hint}")

    def _number(self, text: str) -> float | None:
        digits = _digits(text)
        if len(digits) > _LONGEST_NUMBER or not _NUMBER.fullmatch(digits):
            return None
        number = float(digits.replace(",", "."))
        grouped = THOUSANDS.fullmatch(digits)
        if grouped and self.type == "integer" and self.low <= round(number * 1000) <= self.high:
            raise Misfit(
                f"is {text!r}, which could mean {number:g} or {round(number * 1000)}. "
                "Write it without a separator"
            )
        return number if math.isfinite(number) else None


def _digits(text: str) -> str:
    """A number without what spreadsheets and typists put around it: '2, ="2", −2, 1 000."""
    if text.isdecimal():
        return text
    text = re.sub(r"""^(?:'|="(?=.*"$))|(?<=\d)"$""", "", text).replace("−", "-")
    return re.sub(r"(?<=\d)[ _'’](?=\d{3}(?!\d))", "", text)


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(_digits(text[:_LONGEST_NUMBER])))


def _parts(value: object) -> list[Any]:
    if isinstance(value, str):
        return re.split(r" ?[,;] ?| ", clean(value).strip("[]() "))
    return list(value) if isinstance(value, Iterable) and not isinstance(value, Mapping) else []


@functools.cache
def kinds(model: type[BaseModel]) -> dict[str, Kind]:
    """The kind of each field of `model`."""
    schema = model.model_json_schema()
    shared = schema.get("$defs", {})
    return {name: _kind(part, shared) for name, part in schema["properties"].items()}


def _kind(schema: Mapping[str, Any], shared: Mapping[str, Any]) -> Kind:
    words: list[Any] = []
    optional = False
    rest: Mapping[str, Any] = {}
    for choice in schema.get("anyOf", [schema]):
        choice = {**shared.get(choice.get("$ref", "").rpartition("/")[2], {}), **choice}
        if "enum" in choice or "const" in choice:
            words += choice.get("enum") or [choice["const"]]
        elif choice.get("type") == "null":
            optional = True
        else:
            rest = choice
    return Kind(
        type=rest.get("type"),
        words={squash(str(word)): word for word in words if word is not None},
        optional=optional or None in words,
        low=rest.get("minimum", -math.inf),
        high=rest.get("maximum", rest.get("maxLength", math.inf)),
        items=tuple(_kind(item, shared) for item in _item_schemas(rest)),
        description=schema.get("description", ""),
    )


def _item_schemas(schema: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    return schema.get("prefixItems") or [schema.get("items", {})] * schema.get("maxItems", 0)


def allowed(model: type[BaseModel], field: str) -> str:
    """What a field takes, in words: "a whole number from 1 to 1000"."""
    return str(kinds(model)[field])


def complaints(error: ValidationError) -> Iterator[tuple[str | None, str]]:
    """What a model's own validators object to: the field, if one is to blame, and why."""
    for detail in error.errors():
        if detail["type"] != "missing":
            field = str(detail["loc"][0]) if detail["loc"] else None
            message = clean(detail["msg"].removeprefix("Value error, "))
            yield field, message if len(message) <= 300 else f"{message[:300]}..."
