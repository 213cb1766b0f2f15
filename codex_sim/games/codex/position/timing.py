"""Which decision an account is about, and in which round and seat."""

from itertools import accumulate

from codex_sim.kit import InputError

from ..rules.cards import DECKS
from ..rules.layout import DRAW, KEEP, PLACE, SIDE
from .told import ToldPosition


class Timing:
    def __init__(self, account: ToldPosition) -> None:
        self._account, self._own = account, account.seats[0]
        self.phase = self._phase()
        self.rounds = len(self._own.moves) - (self.phase == DRAW)  # that are finished
        self.seats = self._possible_seats()
        self.last_round = self._last_round()
        self._check_empty_decks()

    def moves_made(self, seat: int, rival: int) -> int:
        """By the rival so many places after a player in `seat`."""
        moves_earlier = seat + rival >= self._account.players
        return self.rounds + (moves_earlier and self.phase >= PLACE)

    def moves_untold(self) -> int:
        """That the rivals may have made, beyond those given."""
        rivals = list(enumerate(self._account.seats[1:], 1))
        return max(sum(self.moves_made(s, i) - len(r.moves) for i, r in rivals) for s in self.seats)

    def cards_untold(self, seat: int) -> int:
        """That the rivals of a player in `seat` have laid or hold, beyond the account."""
        rules = self._account.game.rules
        full = rules.hand_resource + rules.hand_gold
        return sum(
            self.moves_made(seat, index) - len(rival.moves) + full - len(rival.hand)
            for index, rival in enumerate(self._account.seats[1:], 1)
        )

    def _check_empty_decks(self) -> None:
        account, game = self._account, self._account.game
        unnamed = sum(
            card.deck in account.empty and ("cards", card.id) not in account.named
            for card in game.cards["cards"]
        )
        unnamed -= sum(back.deck in account.empty for back, _ in account.backs)
        room = max(map(self.cards_untold, self.seats))
        room += 0 if account.market else len(account.empty) * game.rules.market_size
        with account.at("decks"):
            if unnamed > room:
                raise InputError(
                    f"{unnamed} cards of the {' and '.join(account.empty)} deck are not named, "
                    f"and only {room} can be with the rivals or in the market, so it is not empty"
                )

    def _phase(self) -> int:
        account, own, rules = self._account, self._own, self._account.game.rules
        if not own.moves and account.secret is None:
            if account.offered:
                with account.at("offered"):
                    if len(account.offered) < rules.secret_choices:
                        raise InputError(f"name all {rules.secret_choices} objectives offered")
                return KEEP
            if own.starter is not None and own.side is None and not own.hand:
                return SIDE
        with account.at("hand"):
            if own.starter is None or own.side is None or not own.hand + own.moves:
                raise InputError(
                    "there is nothing to decide. For a move, give your `starter`, its `side` and "
                    "your `hand`. To choose a side, give the `starter` alone. To choose an "
                    "objective, give those that are `offered`"
                )
            full = rules.hand_resource + rules.hand_gold
            # Once every card has been drawn, hands shrink and nobody draws.
            drawable = len(account.game.cards["cards"]) - account.players * (full + len(own.moves))
            all_drawn = drawable < 0 or len(account.empty) == len(DECKS)
            if len(own.hand) == full or (own.hand and all_drawn and not account.market):
                if own.is_blocked:
                    raise InputError("your board has no open position, so you can only pass")
                return PLACE
            if len(own.hand) < full - 1 or not own.moves:
                raise InputError(
                    f"name all {full} cards to place one, or the {full - 1} left to draw"
                )
        slots = len(DECKS) * rules.market_size
        with account.at("market"):
            may_be_short = account.empty or drawable < slots + account.players
            if len(account.market) < slots and not may_be_short:
                raise InputError(
                    f"with a card to draw, name all {slots} cards of the market, "
                    'or say which deck has run out, as in decks = { gold = "empty" }'
                )
        return DRAW

    def _possible_seats(self) -> list[int]:
        account = self._account
        seats = list(range(account.players)) if account.seat is None else [account.seat]
        for index, rival in enumerate(account.seats[1:]):
            most = max(self.moves_made(seat, index + 1) for seat in seats)
            with account.at("rivals", index, "moves"):
                if len(rival.moves) > most:
                    raise InputError(f"this rival can have made at most {most} moves by now")
            seats = [seat for seat in seats if self.moves_made(seat, index + 1) >= len(rival.moves)]
        # A list of moves is more likely whole than one short.
        told = [
            (index, len(rival.moves))
            for index, rival in enumerate(account.seats)
            if index and rival.moves
        ]
        return [
            s for s in seats if all(self.moves_made(s, i) == count for i, count in told)
        ] or seats

    def _end_triggers(self) -> list[tuple[int, int]]:
        """For each player at the final score: the likeliest and latest round of reaching it."""
        end_score, triggers = self._account.game.rules.end_score, []
        for index, seat in enumerate(self._account.seats):
            if (sum(seat.points) if seat.score is None else seat.score) < end_score:
                continue
            latest = self.moves_made(max(self.seats), index) if index else len(seat.moves)
            totals = enumerate(accumulate(seat.points), 1)
            likeliest = next((n for n, total in totals if total >= end_score), latest)
            triggers.append((min(max(likeliest, self._earliest_trigger), latest), latest))
        return triggers

    @property
    def _earliest_trigger(self) -> int:
        """Had the end been triggered before this round, the game would be over."""
        return max(1, int(self.rounds + 1 - self._account.game.rules.extra_rounds))

    @property
    def is_end_open(self) -> bool:
        """Whether the number of turns left depends on the order of the moves."""
        latest = min((latest for _, latest in self._end_triggers()), default=0)
        return self._account.turns_left is None and latest > self._earliest_trigger

    def _last_round(self) -> int | None:
        """Known if the end was triggered in a finished round, or if the account says so."""
        account, rules = self._account, self._account.game.rules
        if account.turns_left is not None:
            return self.rounds + 1 + account.turns_left
        last = min((likeliest for likeliest, _ in self._end_triggers()), default=self.rounds + 1)
        is_guessed = any(seat.is_score_open for seat in account.seats)
        with account.at("moves"):
            is_over = self.rounds >= last + rules.extra_rounds and not is_guessed
            if is_over or self.rounds >= rules.max_rounds:
                raise InputError("the game is over by now")
        return last + rules.extra_rounds if last <= self.rounds else None
