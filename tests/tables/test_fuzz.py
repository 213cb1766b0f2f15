"""Whatever the input, the readers give a result or an InputError."""

import contextlib
import io
import os
import zipfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from codex_sim.errors import InputError
from codex_sim.games.codex.rules.cards import TABLES
from codex_sim.games.codex.rules.parameters import PRESETS, CodexRules
from codex_sim.tables import (
    apply_settings,
    parse_assignments,
    read_cards,
    read_settings,
    write_cards,
)

pytestmark = pytest.mark.filterwarnings("ignore::codex_sim.tables.CardWarning")
fuzz = settings(
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", "80")),
    derandomize=True,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)

SAMPLES = Path(__file__).parents[1] / "samples" / "format-1"
TOKENS = [
    *"\",;\t\n\r=[]{}.'#-\0\x1b²٣",
    "sep=",
    "1e999",
    "9" * 5000,
    "nan",
    "id",
    "Total",
    "1,000",
]
scraps = st.sampled_from(TOKENS).map(str.encode) | st.binary(max_size=4)


@st.composite
def damaged(draw, data):
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.sampled_from(range(len(data) + 1)))
        data = data[:at] + draw(scraps) + data[at + draw(st.integers(0, 6)) :]
    return data


@st.composite
def damaged_inside(draw, workbook):
    out = io.BytesIO()
    with zipfile.ZipFile(workbook) as source, zipfile.ZipFile(out, "w") as target:
        victim = draw(st.sampled_from(source.namelist()))
        for name in source.namelist():
            data = source.read(name)
            target.writestr(name, draw(damaged(data)) if name == victim else data)
    return out.getvalue()


@contextlib.contextmanager
def only_input_errors():
    try:
        yield
    except InputError as error:
        assert "\x1b" not in str(error)


@fuzz
@given(st.one_of(st.binary(), *(damaged(p.read_bytes()) for p in sorted(SAMPLES.glob("*/*.csv")))))
def test_tables(built_in, save, data):
    for argument in ("cards", "add_cards"):
        with only_input_errors():
            read_cards(TABLES, built_in, **{argument: save(data)})


@fuzz
@given(damaged_inside(SAMPLES / "cards.xlsx") | damaged((SAMPLES / "cards.xlsx").read_bytes()))
def test_workbooks(built_in, save, data):
    with only_input_errors():
        read_cards(TABLES, built_in, save(data, "set.xlsx"))


@fuzz
@given(st.binary() | damaged((SAMPLES / "rules.toml").read_bytes()))
def test_rule_files(printed, save, data):
    with only_input_errors():
        apply_settings(TABLES, CodexRules(), printed, read_settings(save(data), PRESETS))


@fuzz
@given(
    st.sampled_from([*CodexRules.model_fields, "objectives.91.needs", "cards.1.name"]) | st.text(),
    st.sampled_from(TOKENS) | st.text(),
)
def test_assignments(printed, key, value):
    with only_input_errors():
        apply_settings(TABLES, CodexRules(), printed, parse_assignments([f"{key}={value}"]))


@settings(fuzz, max_examples=fuzz.max_examples // 4)
@given(st.text("='+-@\",; x_#", max_size=6) | st.text(max_size=20))
def test_any_name_survives_export(built_in, tmp_path_factory, name):
    sample = read_cards(TABLES, built_in, SAMPLES / "cards")
    _, cards = apply_settings(TABLES, CodexRules(), sample, {"cards.1.name": name})
    folder = tmp_path_factory.mktemp("names")
    for path in (folder / "set", folder / "set.xlsx"):
        write_cards(TABLES, cards, path)
        assert read_cards(TABLES, built_in, path) == cards
