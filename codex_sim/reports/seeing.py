"""What a seat's `view` shows of the scores, the round and a rival's action. In doubt, nothing."""

from collections.abc import Callable, Iterator, Mapping

from codex_sim.engine.game import State
from codex_sim.engine.records import Record
from codex_sim.vetting.samples import is_same

_MOST_TRIALS = 8000  # of a rival's actions: about a second's worth
# So many trials must look like the true game, and all follow the same action. Fewer will do
# where the trials run out, as they do for a card that the rival was unlikely to hold.
_PROOF, _LEAST_PROOF = 60, 15
_STEPS = (0, 1, 3)  # by which a number is raised, to see whether the view follows

Place = tuple[object, ...]  # the keys and indices that lead to a part of a view
_ABSENT = object()


def shows_score(state: State, seat: int, viewer: int) -> bool:
    def put(record: Record, score: int) -> None:
        record["scores"][seat] = score

    return _shows_number(state, viewer, state.scores[seat], put)


def shows_rounds(state: State, viewer: int) -> bool:
    def put(record: Record, rounds: int) -> None:
        record["rounds"] = rounds

    return _shows_number(state, viewer, state.rounds, put)


def _shows_number(
    state: State, viewer: int, number: int, put: Callable[[Record, int], None]
) -> bool:
    """Whether one place in the view holds this number, whatever it is set to."""
    places = []
    for step in _STEPS:
        changed = state.clone()
        put(changed.record, number + step)
        try:
            view = changed.view(viewer)
        except Exception:  # a game need not be able to show a position that cannot arise
            return False
        places.append({place for place, part in _parts(view) if is_same(part, number + step)})
    return bool(set.intersection(*places))


def shows_action(before: State, action: int, after: State, viewer: int) -> bool:
    """Whether some part of the view, as it is afterwards, can only follow from this action.

    Every action is tried in games that the viewer might have been in, never in the true one.
    """
    spec, kernels = before.game.spec, before.game.kernels
    text, seen = spec.describe(before, action), dict(_parts(after.view(viewer)))
    witnesses = dict.fromkeys(seen, 0)  # for each part that may yet prove it, the trials that did
    worlds = trials = 0
    while trials < _MOST_TRIALS or worlds < _LEAST_PROOF:
        world, worlds = before.resampled(worlds, viewer), worlds + 1
        for other in world.legal_actions():
            trial = world.clone()
            kernels.apply(trial.setup, trial.record, other)
            view, trials = trial.view(viewer), trials + 1
            for place in [at for at in witnesses if is_same(_part_at(view, at), seen[at])]:
                if str(other) == text:
                    witnesses[place] += 1
                else:
                    del witnesses[place]
        if not witnesses or max(witnesses.values()) >= _PROOF:
            break
    return max(witnesses.values(), default=0) >= _LEAST_PROOF


def _parts(view: object, place: Place = ()) -> Iterator[tuple[Place, object]]:
    """The view itself, and all that is nested in it."""
    yield place, view
    if isinstance(view, Mapping):
        for key, part in view.items():
            yield from _parts(part, (*place, key))
    elif isinstance(view, list | tuple):
        for index, part in enumerate(view):
            yield from _parts(part, (*place, index))


def _part_at(view: object, place: Place) -> object:
    try:
        for key in place:
            view = view[key]  # type: ignore[index]
    except (LookupError, TypeError):
        return _ABSENT
    return view
