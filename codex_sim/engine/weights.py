"""A trained `master`: its arrays, and their form in a weights file and in `run.json`."""

import base64
import functools
import hashlib
import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from codex_sim.commands import command_line, plugin_flags
from codex_sim.engine import named_facts, network, policy, rated_fields, scout, state_facts
from codex_sim.engine.network import HALF_BITS, HIDDEN, PAIRS, SECOND
from codex_sim.engine.records import Array, Record, from_bytes
from codex_sim.engine.spec import GameSpec
from codex_sim.errors import InputError
from codex_sim.files import read_json

MASTER = "master"  # as a file says whose it is
_LARGEST_FILE = 20_000_000
_STORED_AS = {"first": "<i2", "second": "<i2", "biases": "<i2", "outputs": "<i2", "inputs": "u1"}
_OPTIONAL = {
    "scouts": "<i2",
    "fields": "u1",
    "reach": "<i2",
}  # only a policy has fields, which may be empty
_STORED_AS |= _OPTIONAL
_EARLIER = "earlier-masters"  # beside the weights that ship: those that did, named by their hash


def packed(arrays: Mapping[str, Array]) -> dict[str, str]:
    stored = {
        n: np.asarray(arrays[n], kind).tobytes() for n, kind in _STORED_AS.items() if n in arrays
    }
    return {name: base64.b64encode(zlib.compress(data)).decode() for name, data in stored.items()}


def unpacked(stored: Mapping[str, str]) -> dict[str, Array]:
    """`first` has a row for each fact, and `second` one for each unit of the first layer."""
    try:
        arrays = {
            name: np.frombuffer(
                zlib.decompressobj().decompress(base64.b64decode(stored[name]), _LARGEST_FILE), kind
            )
            for name, kind in _STORED_AS.items()
            if name not in _OPTIONAL or name in stored
        }
    except zlib.error as error:
        raise ValueError(error) from None
    shapes = {
        "first": (-1, HIDDEN),
        "second": (HIDDEN, SECOND),
        "biases": SECOND,
        "outputs": SECOND,
    }
    if "scouts" in arrays:
        shapes["scouts"] = (-1, scout.ROWS, scout.UNITS)
    arrays |= {name: arrays[name].reshape(shape) for name, shape in shapes.items()}
    if any(np.abs(arrays[name].astype(int)).max() > network.LARGEST_WEIGHT for name in shapes):
        raise ValueError("a weight is too large")
    return arrays


def install(mind: Record, arrays: Mapping[str, Array]) -> None:
    first, second = (arrays[name].astype(np.int32) for name in ("first", "second"))
    # Sums of `first` carry from one half into the other, so its pairs are added, not joined.
    mind["first"][: len(first) * PAIRS] = ((first[:, 1::2] << HALF_BITS) + first[:, ::2]).ravel()
    mind["second"] = (second[1::2] << HALF_BITS | second[::2] & network.ROW_MASK).ravel()
    mind["biases"], mind["outputs"] = arrays["biases"], arrays["outputs"]
    if len(arrays["inputs"]):
        mind["inputs"] = from_bytes(rated_fields.INPUTS, arrays["inputs"].tobytes())
    if "policy" in mind.dtype.names:
        mind["policy"]["reach"] = arrays["reach"][0] if "reach" in arrays else policy.REACH
    if len(arrays.get("fields", ())):
        mind["fields"] = from_bytes(state_facts.FIELDS, arrays["fields"].tobytes())


def rows_of(spec: GameSpec) -> int:
    """Of weights that rate their chances."""
    return spec.learning.features.rows if spec.learning.features else rated_fields.ROWS


def is_policy(spec: GameSpec, setting: Any) -> bool:
    """`setting` is as for `arrays_of`, or the arrays themselves."""
    if spec.learning.describe and not spec.learning.consider:
        return True
    return "fields" in (shipped_arrays(spec, setting) if isinstance(setting, str) else setting)


def _checked(spec: GameSpec, stored: Mapping[str, str]) -> dict[str, Array]:
    arrays = unpacked(stored)
    if is_policy(spec, arrays) and not spec.learning.has_policy:
        raise ValueError("it knows none of the game's features")
    if len(arrays["first"]) != (named_facts.ROWS if is_policy(spec, arrays) else rows_of(spec)):
        raise ValueError("its network has another size")
    if "scouts" in arrays and len(arrays["scouts"]) != spec.learning.scouts:
        raise ValueError("it has another number of scouts")
    if not spec.learning.features and is_policy(spec, arrays):
        fields = from_bytes(state_facts.FIELDS, arrays["fields"].tobytes())
        state_facts.check_fields(fields, spec.state.itemsize)
    elif not spec.learning.features:
        inputs = from_bytes(rated_fields.INPUTS, arrays["inputs"].tobytes())
        rated_fields.check_inputs(inputs, spec.state.itemsize)
    return arrays


def layout_of(spec: GameSpec) -> str:
    """A hash of what the rows stand for: the game's own features, or else its records."""
    features = spec.learning.features
    return _hash(features.added if features else str(spec.state.fields))


def read(spec: GameSpec, path: Path) -> dict[str, Any]:
    """A weights file's entries, once it is known to suit the game."""
    with read_json(path, f"a weights file of {MASTER}", _LARGEST_FILE) as stored:
        if stored.get("bot") != MASTER:
            raise InputError(f"{path} is not a weights file of {MASTER}.")
        if stored["game"] != spec.name:
            raise InputError(f"{path} was trained for {stored['game']}, not for {spec.name}.")
        if stored["layout"] != layout_of(spec):
            changed = "features" if spec.learning.features else "state's fields"
            raise InputError(
                f"{path} was trained before the {changed} of {spec.name} changed. Train it again."
            )
        _checked(spec, stored["network"])
        return stored


def arrays_of(spec: GameSpec, setting: Any) -> dict[str, Array]:
    """`setting` is what a run stores: a user's weights whole, and of those that ship a hash."""
    if not isinstance(setting, str):
        return _checked(spec, setting)
    return shipped_arrays(spec, setting)


class Shipped(NamedTuple):
    path: Path
    stored: dict[str, Any]
    digest: str


@functools.cache
def shipped(spec: GameSpec) -> Shipped:
    if not spec.learning.weights:
        words = (
            "train",
            "FILE.py" if spec.contest else spec.name,
            "--minutes",
            5,
            "--out",
            "weights.json",
        )
        command = command_line(*plugin_flags(spec.name), *words)
        raise InputError(
            f"{spec.name} has no trained {MASTER}. Make one with `{command}`, and name it as "
            f"{MASTER}:weights=weights.json."
        )
    stored = read(spec, spec.learning.weights)
    return Shipped(spec.learning.weights, stored, _hash(stored["network"]))


@functools.cache
def shipped_arrays(spec: GameSpec, digest: str) -> dict[str, Array]:
    """Those of this release, or of an earlier one."""
    if digest == shipped(spec).digest:
        return unpacked(shipped(spec).stored["network"])
    if digest not in earlier_files(spec):
        raise InputError(f"The {MASTER} of {spec.name} has other weights than it had in this run.")
    return unpacked(read(spec, earlier_files(spec)[digest])["network"])


def earlier_files(spec: GameSpec) -> dict[str, Path]:
    """The weights that earlier releases shipped, by their hash."""
    files = spec.learning.weights.parent.glob(f"{_EARLIER}/*.json") if spec.learning.weights else ()
    return {file.stem: file for file in files}


def lacks_scouts(spec: GameSpec, setting: Any) -> bool:
    """Whether the game has scouts and these weights have none, as those of earlier releases."""
    if not spec.learning.scouts:
        return False
    return setting != shipped(spec).digest if isinstance(setting, str) else "scouts" not in setting


def _hash(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]
