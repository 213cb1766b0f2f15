import warnings
from pathlib import Path

import pytest

from codex_sim.games.codex.rules.cards import TABLES
from codex_sim.tables import CardError, CardWarning, read_cards


@pytest.fixture(scope="session")
def built_in():
    return Path(__file__).parents[2] / "data" / "codex"


@pytest.fixture(scope="session")
def printed(built_in):
    return read_cards(TABLES, built_in)


@pytest.fixture
def save(tmp_path):
    def save(content, name="table.csv"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read(built_in):
    """Reads a Codex set, and fails on any warning that the test does not expect."""

    def read(cards=None, add_cards=None, warns=None):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", CardWarning)
            result = read_cards(TABLES, built_in, cards, add_cards)
        said = "\n".join(str(warning.message) for warning in caught)
        assert warns in said if warns else not said
        return result

    return read


@pytest.fixture
def refusal(read):
    def refusal(cards=None, add_cards=None):
        with pytest.raises(CardError) as caught:
            read(cards, add_cards)
        return caught.value

    return refusal
