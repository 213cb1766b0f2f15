"""A CSV row that lacks a cell never gives another card than the whole row would."""

import warnings

import pytest

import codex_sim as cs
from codex_sim.tables import CardError, read_cards

HEADER = "id,deck,kingdom,nw,ne,sw,se,points,points_per,"
HEADER += "needs_fungi,needs_plant,needs_animal,needs_insect"
START = "1,gold,fungi,blank,none,blank,blank,3,card"


@pytest.mark.parametrize("game", ["codex", "gnomes", "edges"])
@pytest.mark.parametrize("note", [[], [""]], ids=["plain", "empty notes"])
def test_a_row_that_lost_any_inner_cell_is_refused_or_has_not_shifted(game, note, save):
    loaded = cs.load(game)
    given = loaded.spec.cards
    for shape in given.card_tables:
        header, *rows = (given.data / f"{shape.name}.csv").read_text().splitlines()
        header += ",notes" * len(note)

        def reading(cells, header=header, shape=shape):
            alone = type(shape)(shape.name, shape.row, shape.most_rows)
            path = save(f"{header}\n{','.join(cells)}\n")
            try:
                with warnings.catch_warnings(action="ignore"):
                    return read_cards([alone], given.data, path)[shape.name]
            except CardError:
                return None

        for row in rows[:: len(rows) // 4]:
            cells = row.split(",") + note
            assert reading(cells)
            for lost in range(1, len(cells)):
                short = reading(cells[:lost] + cells[lost + 1 :])
                emptied = reading([*cells[:lost], "", *cells[lost + 1 :]])
                assert short in (None, emptied), (row, lost)


def test_the_refusal_names_both_columns(refusal, save):
    (problem,) = refusal(save(f"{HEADER}\n{START},0,0,3\n")).problems
    assert problem.row == 2
    assert "'3' may belong under 'needs_animal' or under 'needs_insect'" in problem.message


def test_a_last_number_may_be_the_number_of_copies(refusal, save):
    assert "or under 'Qty'" in str(refusal(save(f"{HEADER},Qty\n{START},0,0,0,3\n")))


@pytest.mark.parametrize("rest", ["", ",0", ",0,,0"])
def test_a_row_with_one_reading_is_taken_and_that_is_said(rest, read, save):
    cards = read(save(f"{HEADER}\n{START}{rest}\n"), warns="fewer cells")
    assert (cards["cards"][0].points, cards["cards"][0].needs) == (3, (0, 0, 0, 0))
    assert len(cards.assumptions) == 1


@pytest.mark.parametrize("more", [",notes", ",name,notes", ",,,"])
def test_a_row_may_stop_before_a_name_or_notes(more, read, save):
    assert read(save(f"{HEADER}{more}\n{START},0,0,0,3\n"))["cards"][0].needs == (0, 0, 0, 3)
