# mypy: ignore-errors
# ruff: noqa
"""Python's built-in functions and methods, written in the language of rulebooks.

This file is never run by Python. It is translated with each rulebook, as far as that uses it.
A name in capitals is a tag of `machine/values.py`. The functions whose body is `...` are natives.
"""

NOTHING = ["no argument"]


def _ask(player, question, options, may_pass, at_random): ...
def _end(reason, winners): ...
def _hold(player, answer): ...
def _held(player): ...
def _announce(player, question, answer): ...
def _span(start, stop=None, step=None, /): ...
def _recast(items, tag): ...
def _tag_of(value): ...
def _whole(number): ...
def _place(within, wanted): ...
def _entry(within, index): ...
def _drop(within, index, count): ...
def _append(within, item): ...
def _sort(keys, items): ...
def _fail(error, message): ...


def _main(game):
    game.play()
    _end("", None)


class Game:
    def roll(self, sides): ...
    def next_round(self): ...

    @property
    def rounds(self): ...

    def end(self, reason, winners=None):
        if _tag_of(winners) == PLAYER:
            raise TypeError("winners is a list, even of one. Write winners=[player]")
        _end(reason, None if winners is None else _listed(winners))

    def choose_together(self, question, options_of):
        _hold(self, None)
        for player in self.players:
            _hold(player, player.choose(question, options_of(player)))
        for player in self.players:
            if _held(player) is self:  # in an imagined world, where nobody knows what it was
                _hold(player, _ask(player, question, _listed(options_of(player)), False, True))
        answers = [_held(player) for player in self.players]
        for player in self.players:
            _announce(player, question, answers[player.seat])
        return answers


class Player:
    def choose(self, question, options, may_pass=False):
        return _ask(self, question, _listed(options), may_pass, False)


class Card:
    def move_to(self, pile): ...
    def show_to(self, player): ...


class Pile:
    @property
    def top(self): ...

    @property
    def kinds(self): ...

    def find(self, name): ...
    def count(self, name): ...
    def shuffle(self): ...
    def deal(self, to, count=1): ...
    def move_all(self, to): ...


class Pile_Word_Range_Dict_Set_View_Generator:
    def __listed__(self, _):
        return [item for item in self]


class Word_Tuple_List:
    def __add__(self, other):
        if _tag_of(other) != _tag_of(self):
            raise TypeError("+ joins two words, two lists or two tuples, and nothing else")
        joined = _recast(self, LIST)
        for item in _recast(other, LIST):
            _append(joined, item)
        return _recast(joined, _tag_of(self))

    def __mul__(self, times):
        once = _recast(self, LIST)
        return _recast([item for _ in range(times) for item in once], _tag_of(self))


class Word_Tuple:
    def __iadd__(self, other):
        return self + other

    def __imul__(self, times):
        return self * times


class Int_Bool:
    def __mul__(self, other):
        if not WORD <= _tag_of(other) <= LIST:
            raise TypeError("a number can be multiplied by a number, a word, a list or a tuple")
        return other * self

    def __imul__(self, other):
        return self * other


class Tuple_List_Range:
    def index(self, wanted):
        place = _place(_listed(self), wanted)
        if place < 0:
            raise ValueError("index was given something that is not in the list")
        return place

    def count(self, wanted):
        return sum(item == wanted for item in self)


class Range:
    def __contains__(self, wanted):
        if _tag_of(wanted) > BOOL:
            return wanted in _listed(self)
        steps, rest = divmod(wanted - _entry(self, 0), _entry(self, 2))
        return rest == 0 and 0 <= steps < len(self)


class View_Generator:
    def __contains__(self, wanted):
        return any(item == wanted for item in self)


class List:
    def append(self, item): ...

    def __iadd__(self, other):
        self.extend(other)
        return self

    def __imul__(self, times):
        _refill(self, self * times)
        return self

    def extend(self, items):
        for item in _recast(items, LIST) if items is self else items:
            _append(self, item)

    def insert(self, index, item):
        index = _bound(index, len(self), 0, len(self))
        _append(self, item)
        for place in range(len(self) - 1, index, -1):
            self[place] = self[place - 1]
        self[index] = item

    def pop(self, index=-1):
        item = self[index]
        _drop(self, index % len(self), 1)
        return item

    def remove(self, item):
        place = _place(self, item)
        if place < 0:
            raise ValueError("remove was given something that is not in the list")
        _drop(self, place, 1)

    def clear(self):
        _drop(self, 0, len(self))

    def copy(self):
        return _recast(self, LIST)

    def reverse(self):
        _refill(self, self[::-1])

    def sort(self, *, key=None, reverse=False):
        _refill(self, sorted(self, key=key, reverse=reverse))


def _refill(target, items):
    _drop(target, 0, len(target))
    for item in items:
        _append(target, item)


def _bound(index, size, lowest, highest):
    if _tag_of(index) > BOOL:
        raise TypeError("an index must be a whole number")
    if index < 0:
        index += size
    return lowest if index < lowest else highest if index > highest else index + 0


def _places(items, start, stop, step):
    if not WORD <= _tag_of(items) <= RANGE:
        raise TypeError("only a list, a tuple, a word or a range can be sliced. Try list(...)")
    size = len(items)
    if step is None:
        step = 1
    if step == 0:
        raise ValueError("a slice's step cannot be zero")
    first, last = (0, size) if step > 0 else (size - 1, -1)
    lowest, highest = (first, last) if step > 0 else (last, first)
    start = first if start is None else _bound(start, size, lowest, highest)
    return range(start, last if stop is None else _bound(stop, size, lowest, highest), step)


def _slice(items, start, stop, step):
    places = _places(items, start, stop, step)
    if _tag_of(items) == RANGE:
        first, stride = _entry(items, 0), _entry(items, 2)
        start, stop, step = _recast(places, TUPLE)
        return range(first + start * stride, first + stop * stride, step * stride)
    return _recast([_entry(items, place) for place in places], _tag_of(items))


def _set_slice(items, start, stop, step, new):
    if _tag_of(items) != LIST:
        raise TypeError("only a list's slice can be changed")
    places = _places(items, start, stop, step)
    if new is NOTHING:
        _refill(items, [item for place, item in enumerate(items) if place not in places])
    elif _entry(places, 2) == 1:
        start = _entry(places, 0)
        _refill(items, items[:start] + list(new) + items[start + len(places) :])
    else:
        for place, item in list(zip(places, list(new), strict=True)):
            items[place] = item


def _delete_slice(items, start, stop, step):
    _set_slice(items, start, stop, step, NOTHING)


def _delete(within, key):
    if _tag_of(within) != LIST and _tag_of(within) != DICT:
        raise TypeError("del takes something out of a list or a dict")
    within.pop(key)


def _around_star(items, before, after):
    items = list(items)
    end = len(items) - after
    if end < before:
        raise ValueError("there are too few values to unpack")
    return [*items[:before], items[before:end], *items[end:]]


class Dict_Set:
    def clear(self):
        _drop(self, 0, 2 * len(self))

    def copy(self):
        return _recast(self, _tag_of(self))

    def __eq__(self, other):
        if len(self) != len(other):
            return False
        for key, value in _pairs(self):
            place = _place(other, key)
            if place < 0 or _entry(other, place + 1) != value:
                return False
        return True

    def __ior__(self, other):
        self.update(other)
        return self

    def __or__(self, other):
        joined = self.copy()
        joined.update(_alike(self, other))
        return joined


def _alike(one, other):
    if _tag_of(one) != _tag_of(other):
        raise TypeError("this operator takes two sets, or two dicts")
    return other


def _pairs(within):
    return [(_entry(within, at), _entry(within, at + 1)) for at in range(0, 2 * len(within), 2)]


def _walk(within, part):
    size = len(within)
    for place in range(0, 2 * size, 2):
        key, value = _entry(within, place), _entry(within, place + 1)
        yield key if part == 0 else value if part == 1 else (key, value)
        if len(within) != size:
            raise RuntimeError("a dict changed its size during a loop over it. Loop over list(...)")


class Dict:
    def __iter__(self, _):
        return _walk(self, 0)

    def keys(self):
        return _recast((self, 0), VIEW)

    def values(self):
        return _recast((self, 1), VIEW)

    def items(self):
        return _recast((self, 2), VIEW)

    def get(self, key, default=None):
        place = _place(self, key)
        return default if place < 0 else _entry(self, place + 1)

    def setdefault(self, key, default=None):
        if key not in self:
            self[key] = default
        return self[key]

    def pop(self, key, default=NOTHING):
        if key not in self and default is not NOTHING:
            return default
        value = self[key]
        _drop(self, _place(self, key), 2)
        return value

    def popitem(self):
        if not self:
            raise KeyError("the dict is empty")
        key = _entry(self, 2 * len(self) - 2)
        return key, self.pop(key)

    def update(self, other=()):
        for key, value in _pairs(other) if _tag_of(other) == DICT else other:
            self[key] = value


class View:
    def __iter__(self, _):
        return _walk(_entry(self, 0), _entry(self, 1))

    def __len__(self, _):
        return len(_entry(self, 0))


def _in_any_order(items):
    return [key for key, _ in _pairs(items)] if _tag_of(items) == SET else items


class Set:
    def __iter__(self, _):
        raise TypeError("a set has no order, so a seed could not repeat the game. Use sorted(...)")

    def add(self, item):
        self[item] = None  # a set is a dict whose values are None

    def discard(self, item):
        if item in self:
            _drop(self, _place(self, item), 2)

    def remove(self, item):
        if item not in self:
            raise KeyError("remove was given something that is not in the set")
        self.discard(item)

    def update(self, items):
        for item in _in_any_order(items):
            self.add(item)

    def __and__(self, other):
        return set([item for item in _in_any_order(self) if item in _alike(self, other)])

    def __sub__(self, other):
        return set([item for item in _in_any_order(self) if item not in _alike(self, other)])

    def __xor__(self, other):
        return (self - other) | (other - self)

    def __isub__(self, other):
        for item in _in_any_order(_alike(self, other)):
            self.discard(item)
        return self

    def __iand__(self, other):
        self -= self - other
        return self

    def __le__(self, other):
        return not self - other

    def __lt__(self, other):
        return self <= other and len(self) < len(other)

    def issubset(self, other):
        return self <= set(other)


class Word:
    def __iter__(self, _):
        return iter([_recast((letter,), WORD) for letter in _recast(self, TUPLE)])

    def __getitem__(self, index):
        return _recast((_recast(self, TUPLE)[index],), WORD)

    def __contains__(self, part):
        return _search(self, part, 0) >= 0

    def startswith(self, start):
        if _tag_of(start) == TUPLE:
            return any(self.startswith(each) for each in start)
        return self[: len(start)] == start

    def endswith(self, end):
        if _tag_of(end) == TUPLE:
            return any(self.endswith(each) for each in end)
        return len(end) <= len(self) and self[len(self) - len(end) :] == end

    def count(self, part):
        return len(self.split(part)) - 1 if part else len(self) + 1

    def index(self, part):
        if part not in self:
            raise ValueError("index was given letters that are not in the word")
        return _search(self, part, 0)

    def split(self, separator=None):
        if separator is None:
            return [part for part in self.split(" ") if part]
        if not separator:
            raise ValueError("split was given an empty separator")
        parts, start = [], 0
        while (found := _search(self, separator, start)) >= 0:
            parts.append(self[start:found])
            start = found + len(separator)
        return [*parts, self[start:]]

    def strip(self):
        places = [place for place in range(len(self)) if _entry(self, place) > 32]
        return self[places[0] : places[-1] + 1] if places else ""

    def replace(self, old, new):
        return new.join(self.split(old))

    def isdigit(self):
        return self != "" and all(48 <= letter <= 57 for letter in _recast(self, TUPLE))

    def lower(self):
        return _recased(self, 65, 32)

    def upper(self):
        return _recased(self, 97, -32)

    def join(self, parts):
        letters = []
        for place, part in enumerate(parts):
            if _tag_of(part) != WORD:
                raise TypeError("join takes words. Use str(...) on anything else")
            letters += _recast(self + part if place else part, TUPLE)
        return _recast(letters, WORD)


def _recased(word, first, by):
    letters = _recast(word, TUPLE)
    if any(letter > 127 for letter in letters):
        raise ValueError("in a rulebook, lower and upper know only the letters from a to z")
    return _recast([each + by * (first <= each < first + 26) for each in letters], WORD)


def _search(word, part, start):
    if _tag_of(part) != WORD:
        raise TypeError("only a word can be looked for in a word")
    for place in range(start, len(word) - len(part) + 1):
        if all(_entry(word, place + at) == _entry(part, at) for at in range(len(part))):
            return place
    return -1


def _text(*parts):
    letters = []
    for part in parts:
        letters += _recast(str(part), TUPLE)
    return _recast(letters, WORD)


def str(value=""):
    tag = _tag_of(value)
    if tag == WORD:
        return value
    if tag == INT:
        digits = _recast((48 + abs(value) % 10,), WORD)
        return (
            "-" + str(-value) if value < 0 else str(value // 10) + digits if value > 9 else digits
        )
    if tag == BOOL or tag == NONE:
        return "None" if value is None else "True" if value else "False"
    if tag == CARD:
        return value.name
    if tag == PLAYER:
        return "Seat " + str(value.seat)
    raise TypeError("in a rulebook, only whole numbers, cards and players turn into words")


def int(value=0):
    if _tag_of(value) <= BOOL or _tag_of(value) == FRACTION:
        return _whole(value)
    if _tag_of(value) != WORD:
        raise TypeError("int takes a number or a word")
    digits, number = value.strip(), 0
    sign = -1 if digits.startswith("-") else 1
    digits = digits[1:] if digits.startswith(("-", "+")) else digits
    if not digits.isdigit():
        raise ValueError("int was given a word that is no whole number")
    for letter in _recast(digits, TUPLE):
        number = 10 * number + letter - 48
    return sign * number


def float(value=0):
    return value / 1


def bool(value=False):
    return not not value


def len(items):
    return len(items)


def abs(number):
    return -number if number < 0 else number + 0


def divmod(number, divisor):
    return number // divisor, number % divisor


def pow(number, exponent):
    return number**exponent


def floor(number):
    return _whole(number // 1)


def ceil(number):
    return -floor(-number)


def round(number):
    below = floor(number)
    return below + (number - below > 0.5 or (number - below == 0.5 and below % 2 == 1))


def list(items=()):
    return _recast(_listed(items), LIST)


def tuple(items=()):
    return _recast(_listed(items), TUPLE)


def set(items=()):
    made = _recast((), SET)
    for item in _in_any_order(items):
        made[item] = None
    return made


def dict(pairs=()):
    made = {}
    made.update(pairs)
    return made


def fromkeys(keys, value=None):
    return {key: value for key in keys}


def sum(items, start=0):
    for item in _in_any_order(items):
        start = start + item
    return start


def prod(items):
    product = 1
    for item in _in_any_order(items):
        product = product * item
    return product


def any(items):
    return any(item for item in _in_any_order(items))


def all(items):
    return all(item for item in _in_any_order(items))


def _extreme(items, key, default, is_max):
    best = best_key = NOTHING
    for item in _in_any_order(items):
        its_key = item if key is None else key(item)
        if best is NOTHING or (best_key < its_key if is_max else its_key < best_key):
            best, best_key = item, its_key
    if best is NOTHING and default is NOTHING:
        raise ValueError("min and max need something to choose from, or a default=")
    return default if best is NOTHING else best


def max(first, *more, key=None, default=NOTHING):
    return _extreme((first, *more) if more else first, key, default, True)


def min(first, *more, key=None, default=NOTHING):
    return _extreme((first, *more) if more else first, key, default, False)


def sorted(items, *, key=None, reverse=False):
    items = list(_in_any_order(items))
    keys = list(items) if key is None else [key(item) for item in items]
    if reverse:
        keys, items = keys[::-1], items[::-1]
    _sort(keys, items)
    return items[::-1] if reverse else items


def iter(items):
    return items if _tag_of(items) == GENERATOR else (item for item in items)


def next(items, default=NOTHING):
    if _tag_of(items) != GENERATOR:
        raise TypeError("next takes a generator, such as iter(...)")
    for item in items:
        return item
    return _none_left(default)


def _none_left(default=NOTHING):
    if default is NOTHING:
        raise StopIteration("next found nothing, and was given no default")
    return default


def reversed(items):
    if not WORD <= _tag_of(items) <= VIEW or _tag_of(items) == SET:
        raise TypeError("reversed takes a list, a tuple, a word or a range. Try list(...)")
    return _backwards(_listed(items), len(items))


def _backwards(items, place):
    while 0 < place <= len(items):
        place -= 1
        yield items[place]


def enumerate(items, start=0):
    return _numbered(_started(items), start + 0)


def _started(items):
    """A pile is taken as it is now, and not when the loop over the result begins."""
    return list(items) if _tag_of(items) == PILE else items


def _numbered(items, number):
    for item in items:
        yield number, item
        number += 1


def zip(*columns, strict=False):
    return _zipped([iter(column) for column in columns], strict)


def _zipped(columns, strict):
    while columns:
        row = []
        for column in columns:
            for item in column:
                _append(row, item)
                break
            else:
                if strict and (row or any(True for other in columns for _ in other)):
                    raise ValueError("zip was given lists of different lengths")
                return
        yield _recast(row, TUPLE)


def map(function, first, *more):
    return (function(*row) for row in zip(first, *more))


def filter(holds, items):
    return (item for item in items if (item if holds is None else holds(item)))


def chain(*parts):
    return (item for part in parts for item in part)


def pairwise(items):
    items = list(items)
    return zip(items, items[1:])


def product(*columns, repeat=1):
    rows = [()]
    for column in [list(column) for column in columns] * repeat:
        rows = [(*row, item) for row in rows for item in column]
    return iter(rows)


def combinations(items, r):
    return _combined(list(items), 0, r)


def _combined(items, start, count):
    if count == 0:
        yield ()
    for place in range(start, len(items) - count + 1) if count > 0 else ():
        for rest in _combined(items, place + 1, count - 1):
            yield (items[place], *rest)


def permutations(items, r=None):
    items = list(items)
    return _permuted(items, len(items) if r is None else r)


def _permuted(items, count):
    if count == 0:
        yield ()
    for place in range(len(items)) if count > 0 else ():
        for rest in _permuted(items[:place] + items[place + 1 :], count - 1):
            yield (items[place], *rest)
