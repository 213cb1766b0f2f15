"""However the kernels are compiled, or not, the games are the same. The cache is a shortcut."""

import hashlib
import inspect
import json

import numba
import numpy as np
import pytest
from numba.core import event

import codex_sim as cs
from codex_sim.engine import registry
from codex_sim.jit import compiling
from tests.support import ROOT, python

TINY_KERNEL = """
import numpy as np
from codex_sim.jit import Compiled
from codex_sim.jit.own_code import fingerprint
import helper
def scale(number):
    return helper.FACTOR * number
print(Compiled(scale, (np.int64,), name="scale", version=fingerprint(scale)).call(21))
"""


def digests(names, count):
    """A hash of the tables of a few games, for each game and each of its bots."""
    found = {}
    for name in names:
        game = cs.load(name)
        for bot in game.spec.bots:
            run = cs.simulate(game, count, bot, seed=7, workers=1)
            text = "".join(str(run.read(run.shards[0], table).to_pydict()) for table in run.tables)
            found[f"{name} {bot}"] = hashlib.sha256(text.encode()).hexdigest()
    return found


@pytest.mark.parametrize(
    ("environment", "names", "count"),
    [
        ({"NUMBA_DISABLE_JIT": "1"}, registry.BUILT_IN, 2),
        (
            {"NUMBA_CPU_NAME": "generic", "CODEX_SIM_PLAIN_NUMBA": "1", "NUMBA_BOUNDSCHECK": "0"},
            ["codex"],
            300,
        ),
    ],
    ids=["no JIT", "plain Numba on a generic processor, with no bounds checks"],
)
def test_the_games_are_the_same(environment, names, count):
    code = (
        "import json; from tests.jit.test_compiling import digests; "
        f"print(json.dumps(digests({names}, {count})))"
    )
    assert json.loads(python("-c", code, cwd=ROOT, **environment).stdout) == digests(names, count)


def test_other_cards_and_rules_compile_nothing():
    cs.simulate("codex", 10, "steady", record="moves")
    with event.install_recorder("numba:compiler_lock") as compilations:
        rules = {"market_size": 3, "hand_gold": 2, "objectives.91.points": 7, "cards.1.nw": "none"}
        cs.simulate("codex", 10, "steady", players=4, rules=rules, record="moves")
    assert compilations.buffer == []


@pytest.fixture
def compiles(tmp_path):
    """Runs a tiny kernel in a new process, and says whether it had to compile."""
    (tmp_path / "tiny.py").write_text(TINY_KERNEL)
    (tmp_path / "helper.py").write_text("FACTOR = 2")

    def run(cache=tmp_path / "cache", answer=42):
        result = python(tmp_path / "tiny.py", NUMBA_CACHE_DIR=str(cache), NUMBA_DISABLE_JIT="0")
        assert int(result.stdout) == answer
        return "Compiling the kernels" in result.stderr

    return run


def test_the_cache_notices_damage_and_edits_to_other_files(compiles, tmp_path):
    assert compiles()
    (file,) = (tmp_path / "cache").rglob("*.nbc")
    data = bytearray(file.read_bytes())
    at = len(data) // 3
    data[at : at + 64] = bytes(byte ^ 0xFF for byte in data[at : at + 64])
    file.write_bytes(data)
    assert compiles()
    assert not compiles()
    (tmp_path / "helper.py").write_text("FACTOR = 10")
    assert compiles(answer=210)


def test_a_cache_that_cannot_be_written_is_done_without(compiles, tmp_path):
    assert compiles(cache=tmp_path / "tiny.py" / "cache")


@pytest.mark.skipif(not compiling.IS_PATCHED, reason="This Numba is used as it is.")
def test_numba_still_calls_each_hook_that_we_override(monkeypatch):
    from codex_sim.jit import patches

    waiting = set()
    for kind in [
        v for v in vars(patches).values() if getattr(v, "__module__", "") == patches.__name__
    ]:
        for name, member in vars(kind).items() if isinstance(kind, type) else ():
            function = member.fget if isinstance(member, property) else member
            if inspect.isfunction(function):
                waiting.add(function)

                def watched(*arguments, function=function):
                    waiting.discard(function)
                    return function(*arguments)

                monkeypatch.setattr(
                    kind, name, watched if function is member else property(watched)
                )
    assert len(waiting) > 5

    @compiling.kernel
    def total(numbers):
        found = 0
        for index in range(len(numbers)):
            found += numbers[index]
        return found

    assert numba.njit(**patches.OPTIONS)(lambda numbers: total(numbers))(np.arange(5)) == 10
    assert waiting == set()
