"""What `master` reads of a game of kernels that names no facts."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import codex_sim as cs
from codex_sim import kit
from codex_sim.batch.own_files import run_file
from codex_sim.engine import state_facts
from codex_sim.engine.records import from_bytes
from codex_sim.learning import fields
from tests.support import ROOT

run_file(ROOT / "examples" / "game_tricks.py")


@pytest.fixture(scope="module")
def tricks():
    return cs.load("tricks")


def cut_out(state, word):
    return state_facts.cut_out(state, word)


@given(st.data(), st.sampled_from([1, 8, 16, 32]))
def test_a_word_is_cut_out_as_plain_arithmetic_would(tricks, data, bits):
    kind = tricks.spec.state
    raw = data.draw(st.binary(min_size=kind.itemsize, max_size=kind.itemsize))
    part = fields._Part(
        "", start=bits * data.draw(st.integers(0, 8 * len(raw) // bits - 1)), bits=bits
    )
    plain = int.from_bytes(raw, "little") >> part.start & 2**bits - 1
    plain -= plain >> bits - 1 << bits
    call = kit.compiled(cut_out, kind, state_facts.WORD)
    assert call(from_bytes(kind, raw), part.word(len(raw))) == plain
    assert part.values(np.frombuffer(raw, np.uint8)[None]).tolist() == [plain]


def test_a_game_always_gives_the_same_fields_and_its_secrets_are_noticed(tricks):
    one, other = (fields.find_fields(tricks, [2]) for _ in range(2))
    assert one.tobytes() == other.tobytes() and one["has_secrets"]
    one["words"][2]["offset"] = tricks.spec.state.itemsize
    with pytest.raises(ValueError, match="outside"):
        state_facts.check_fields(one, tricks.spec.state.itemsize)
