"""The expert's weights file: JSON with whole numbers, in the scales that `network` gives."""

from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field

from codex_sim.game_parts.files import as_path, data_folder, read_json
from codex_sim.kit import (
    BotOptions,
)

from . import network
from .network import HIDDEN, INPUTS
from .workspace import NETWORKS

BUILT_IN = data_folder("codex") / "expert.json"

_HORIZON = 6  # own decisions, after which `search` trusts the network: three turns


class Options(BotOptions):
    weights: str | None = None


def _numbers(count: int, largest: int) -> Any:
    number = Annotated[int, Field(ge=-largest, le=largest)]
    return Annotated[list[number], Field(min_length=count, max_length=count)]


class _Network(BaseModel):
    weights: _numbers(HIDDEN * INPUTS, network.LARGEST_WEIGHT)  # type: ignore[valid-type]
    biases: _numbers(HIDDEN, network.LARGEST_BIAS)  # type: ignore[valid-type]
    outputs: _numbers(HIDDEN, network.LARGEST_OUTPUT)  # type: ignore[valid-type]


class _File(BaseModel):
    networks: list[_Network] = Field(min_length=NETWORKS, max_length=NETWORKS)


def settings(options: Options) -> dict[str, Any]:
    path = as_path(options.weights) if options.weights else BUILT_IN
    with read_json(path, "a weights file of expert", most_bytes=5_000_000) as stored:
        networks = _File.model_validate(stored).networks
    return {
        "horizon": _HORIZON,
        "weights": [
            network.in_pairs(np.reshape(each.weights, (HIDDEN, INPUTS))).tolist()
            for each in networks
        ],
        "biases": [each.biases for each in networks],
        "outputs": [each.outputs for each in networks],
    }
