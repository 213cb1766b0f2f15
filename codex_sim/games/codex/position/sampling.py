"""Filling the gaps in a player's account at random, to make one whole state."""

import random
from collections.abc import Iterable
from typing import Any

from codex_sim.kit import NOTHING, STREAM, blank, restart, unpack

from ..rules import layout, supply
from ..rules.cards import DECKS, SIDES, Card
from ..rules.layout import CENTRE, DRAW, EVERYONE, KEEP, PLACE, SIDE
from ..rules.setup import index_of
from ..rules.turn import NOT_ENDING
from .board import lay
from .timing import Timing
from .told import Back, ToldPosition, ToldSeat

_STAND_IN = "expert"  # plays the moves that the account leaves out


class Sampler:
    def __init__(self, account: ToldPosition, timing: Timing, chance: random.Random) -> None:
        self._account, self._timing, self._chance = account, timing, chance
        self.state = account.game.new(account.players)
        self._setup, self._record = self.state.setup, self.state.record
        self._stream = blank(STREAM)
        restart(self._stream, chance.getrandbits(63))
        self._own = chance.choice(timing.seats)
        self._told = {(self._own + i) % account.players: s for i, s in enumerate(account.seats)}
        self._index = {
            card: i
            for i, card in enumerate(self._setup.card_ids[: self._setup.deck_starts[-1]].tolist())
        }
        self._unseen = self._shuffled("cards", account.game.cards["cards"])

        # The cards that the account places come out first, so that nothing else can take them.
        laid = {
            seat: [self._take(move[0]) for move in told.moves] for seat, told in self._told.items()
        }
        hands = {seat: list(map(self._take, told.hand)) for seat, told in self._told.items()}
        tops = {deck: self._take(back) for deck, back in account.tops.items()}
        still_in_decks = self._take_the_other_deck()
        self._record.seen_by[:] = 0
        self._deal_objectives()
        starters = self._shuffled("starters", account.game.cards.by_id("starters").values())
        for seat, told in self._told.items():
            self._record.seats[seat].starter = index_of(
                self._setup, "starter", starters.pop().id if told.starter is None else told.starter
            )
        self._lay_out([], {})
        for seat, told in self._told.items():
            if timing.phase != SIDE or seat < self._own:
                self._build_board(seat, told, laid[seat])
        for seat, told in self._told.items():
            if seat != self._own and timing.phase >= PLACE:
                self._play_on(seat, told)
        for seat in self._told if timing.phase != SIDE else ():
            self._fill_hand(seat, hands[seat])
        self._unseen += still_in_decks
        self._lay_out(account.market, tops)
        named = [self._index[number] for table, number in account.named if table == "cards"]
        self._record.seen_by[named] |= 1 << self._own
        self._set_the_turn()

    def _shuffled(self, table: str, rows: Iterable[Any]) -> list[Any]:
        """The rows that the account does not name."""
        free = [row for row in rows if (table, row.id) not in self._account.named]
        self._chance.shuffle(free)
        return free

    def _take(self, card: Card | Back) -> int:
        if isinstance(card, Back):
            alike = [row for row in self._unseen if Back(row.deck, row.kingdom) == card]
            card = self._chance.choice(alike)
            self._unseen.remove(card)
        return self._index[card.id]

    def _take_the_other_deck(self) -> list[Card]:
        """Beside an empty deck, leave unseen only as many cards as the rivals must have."""
        empty = self._account.empty
        left = len(self._unseen) - self._timing.cards_untold(self._own) if empty else 0
        deck = [card for card in self._unseen if card.deck not in empty][: max(left, 0)]
        self._unseen = [card for card in self._unseen if card not in deck]
        return deck

    def _deal_objectives(self) -> None:
        account, setup = self._account, self._setup
        free = [row.id for row in self._shuffled("objectives", account.game.cards["objectives"])]

        def filled(known: list[int], count: int) -> list[int]:
            ids = known + [free.pop() for _ in range(count - len(known))]
            return [index_of(setup, "objective", each) for each in ids]

        common = filled(account.common, setup.commons)
        for seat in self._told:
            player, is_own = self._record.seats[seat], seat == self._own
            offered = filled(account.offered if is_own else [], setup.secret_choices)
            secret = self._chance.choice(offered)
            if is_own and account.secret is not None:
                secret = index_of(setup, "objective", account.secret)
            player.choices, player.offered[: len(offered)] = len(offered), offered
            player.goals[: len(common) + 1] = *common, secret

    def _lay_out(self, market: list[Card], tops: dict[str, int]) -> None:
        """Make the market and the decks out of these cards and the unseen ones."""
        setup, record, size = self._setup, self._record, int(self._setup.market_size)
        strays = [card for deck in DECKS for card in [c for c in market if c.deck == deck][size:]]
        is_whole = market and (self._timing.phase == DRAW or self._account.empty)
        for number, deck in enumerate(DECKS):
            shown = [card for card in market if card.deck == deck][:size]
            while strays and len(shown) < size:  # refilled from the other deck
                shown.append(strays.pop())
            pile = [self._index[card.id] for card in self._unseen if card.deck == deck]
            slots = [self._index[card.id] for card in shown]
            while pile and len(slots) < size and not is_whole:
                slots.append(pile.pop())
            pile = [tops[deck], *pile] if deck in tops else pile
            end = setup.deck_starts[number + 1]
            record.tops[number], record.pile[end - len(pile) : end] = end - len(pile), pile
            record.seen_by[pile], record.seen_by[slots] = 0, EVERYONE
            record.sources[number * size : (number + 1) * size] = slots + [NOTHING] * (
                size - len(slots)
            )
            record.sources[supply.market_slots(setup) + number] = pile[0] if pile else NOTHING
        sources = record.sources[: supply.market_slots(setup) + len(DECKS)].tolist()
        record.available = sum(
            1 << source for source, card in enumerate(sources) if card != NOTHING
        )

    def _choose(self, seat: int, phase: int) -> int:
        record = self._record
        record.player, record.phase, record.rounds, record.last_round = seat, phase, 0, NOT_ENDING
        return self.state.choice_of(_STAND_IN, self._stream)

    def _build_board(self, seat: int, told: ToldSeat, cards: list[int]) -> None:
        player = self._record.seats[seat]
        side = SIDES.index(told.side) if told.side else unpack(self._choose(seat, SIDE))[1]
        self._record.player = seat
        lay(self._setup, self._record, layout.starter_face(player.starter, side), CENTRE)
        for card, (_, face_up, x, y) in zip(cards, told.moves, strict=True):
            lay(
                self._setup,
                self._record,
                layout.back_of(card) + face_up,
                CENTRE + layout.cell_step(x, y),
            )
            self._record.seen_by[card] = EVERYONE if face_up else 1 << seat
        self._record.scores[seat] = min(sum(told.points), self._setup.score_cap)

    def _play_on(self, seat: int, told: ToldSeat) -> None:
        """Have a bot make the moves of this rival that the account leaves out."""
        record, player = self._record, self._record.seats[seat]
        missing = self._timing.moves_made(self._own, (seat - self._own) % len(self._told)) - len(
            told.moves
        )
        if missing <= 0:
            return
        hand = self._fill_hand(seat, [])
        self._lay_out([], {})
        for _ in range(missing):
            if not player.held or not player.board.open_count:
                break
            _, face, cell = unpack(self._choose(seat, PLACE))
            points = lay(self._setup, self._record, face, cell)
            record.scores[seat] = min(record.scores[seat] + points, self._setup.end_score - 1)
            hand.remove(layout.card_of(face))
            player.held, player.hand[: len(hand)] = len(hand), hand
            if record.available:
                source = unpack(self._choose(seat, DRAW))[1]
                hand.append(int(supply.take(self._setup, record, source, seat)))
                self._unseen = [card for card in self._unseen if self._index[card.id] != hand[-1]]
                player.held, player.hand[: len(hand)] = len(hand), hand
        rows = self._account.game.cards.by_id("cards")
        self._unseen += [rows[self._setup.card_ids[card]] for card in hand]
        self._chance.shuffle(self._unseen)
        player.held = 0

    def _fill_hand(self, seat: int, known: list[int]) -> list[int]:
        """Unknown cards follow the opening deal if they can. The own hand in play is as told."""
        setup, hand = self._setup, list(known)
        is_told = seat == self._own and self._timing.phase >= PLACE
        while not is_told and len(hand) < setup.hand_size and self._unseen:
            held = [supply.deck_of(setup, card) for card in hand]
            short = [deck for n, deck in enumerate(DECKS) if held.count(n) < setup.dealt[n]]
            card = next((c for c in self._unseen if c.deck in short), self._unseen[0])
            self._unseen.remove(card)
            hand.append(self._index[card.id])
        player = self._record.seats[seat]
        player.held, player.hand[: len(hand)] = len(hand), hand
        self._record.seen_by[hand] = 1 << seat
        return hand

    def _set_the_turn(self) -> None:
        record, timing = self._record, self._timing
        for seat, told in self._told.items():
            if told.score is not None:
                record.scores[seat] = told.score
            if timing.phase == SIDE or (timing.phase == KEEP and seat >= self._own):
                record.seats[seat].goals[self._setup.commons] = NOTHING
        record.player, record.phase, record.rounds = self._own, timing.phase, timing.rounds
        record.anyone_moved = timing.phase == DRAW
        record.last_round = timing.last_round or NOT_ENDING
        record.end_reason = layout.BY_SCORE
