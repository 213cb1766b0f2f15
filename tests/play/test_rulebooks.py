"""A rulebook at the table: its cards take clicks, and its names stay text."""

from tests.play.hands import HOSTILE, offered, out_of_reach, take
from tests.rulebook.writing import rulebook

BODY = """
    self.box.shuffle()
    for player in self.players:
        self.box.deal(player.hand, 2)
    for player in self.players:
        player.choose("<b>Lay</b> one", player.hand).move_to(player.down)
        places = [(card, pile) for card in player.hand for pile in (self.table, player.up)]
        card, pile = player.choose("And", places)
        card.move_to(pile)
        free = [(r, c) for r in range(2) for c in range(3) if self.board[r][c] is None]
        row, column = player.choose("Mark", free)
        self.board[row][column] = player
        player.score += player.choose("How many?", [1, 2], may_pass=True) or 0
    """


def test_each_kind_of_option_is_clicked_where_it_lies(tmp_path, serve, visit, serious_faults):
    quoted = HOSTILE.replace('"', '""')
    cards = f'name,rank\n"{quoted}",1\nTwo,2\nSix,6\nTen,10\n'
    more = "board = [[None] * 3 for _ in range(2)]"
    table, address = serve(rulebook(tmp_path, BODY, cards=cards, more=more), "random")
    page = visit(address)
    assert page.inner_text("#prompt") == "<b>Lay</b> one"
    assert serious_faults(page) == []
    for is_drawn in (True, True, True, False):
        codes = table.saved.states()[-1].legal_codes()
        assert offered(page) == codes and out_of_reach(page) == []
        assert page.locator("svg [data-action]").count() == len(codes) * is_drawn
        take(page, codes[0])
    assert table.saved.states()[-1].is_over
    hidden = table.saved.states()[-1].view(1)["players"][1]["down"]["cards"][0]
    assert "a hidden card" in page.inner_text("#notes") and hidden not in page.inner_text("#notes")
