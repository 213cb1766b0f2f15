"""The expert's weights file: JSON with whole numbers, in the scales that `network` gives."""

import json
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from codex_sim.engine.records import Array
from codex_sim.engine.spec import BotOptions
from codex_sim.errors import InputError
from codex_sim.files import as_path
from codex_sim.games import data_folder
from codex_sim.games.codex.expert import network
from codex_sim.games.codex.expert.network import HIDDEN, INPUTS
from codex_sim.games.codex.expert.workspace import NETWORKS
from codex_sim.tables.files import MEGABYTE, UnusableFile, check_format, read_bytes

FORMAT = 1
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
    try:
        stored = json.loads(read_bytes(path, 5 * MEGABYTE))
        check_format(stored["format"])
        networks = _File.model_validate(stored).networks
    except UnusableFile as error:
        raise InputError(f"{path}: {error}.") from None
    except ValidationError as error:
        flaw = error.errors()[0]
        raise InputError(f"{path}: {'.'.join(map(str, flaw['loc']))}: {flaw['msg']}.") from None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(f"{path} is not a weights file from `codex-sim train`.") from None
    return as_settings(
        [(np.reshape(n.weights, (HIDDEN, INPUTS)), n.biases, n.outputs) for n in networks]
    )


def as_settings(networks: list[tuple[Array, Array, Array]]) -> dict[str, Any]:
    weights, biases, outputs = zip(*networks, strict=True)
    return {
        "horizon": _HORIZON,
        "weights": [network.in_pairs(matrix).tolist() for matrix in weights],
        "biases": np.array(biases).tolist(),
        "outputs": np.array(outputs).tolist(),
    }


def as_json(networks: list[tuple[Array, Array, Array]]) -> dict[str, Any]:
    listed = [
        {
            "weights": weights.ravel().tolist(),
            "biases": biases.tolist(),
            "outputs": outputs.tolist(),
        }
        for weights, biases, outputs in networks
    ]
    return {"format": FORMAT, "networks": listed}
