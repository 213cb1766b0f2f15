"""The edge-matching Codex, as the engine sees it."""

from codex_sim.engine.spec import BotSpec, GameSpec
from codex_sim.games import data_folder
from codex_sim.games.edges import (
    cards,
    hidden,
    layout,
    output,
    patient,
    pictures,
    rules,
    steady,
    turn,
    view,
)
from codex_sim.games.edges.encoding import ENCODING
from codex_sim.games.edges.setup import build
from codex_sim.games.edges.simple_bots import choose_greedy, choose_random
from codex_sim.games.edges.topics import TOPICS

SPEC = GameSpec(
    name="edges",
    title="Edge-matching Codex",
    logic_version=2,
    rules=rules.EdgesRules,
    presets=rules.PRESETS,
    card_tables=cards.TABLES,
    data=data_folder("edges"),
    stand_in="These cards are stand-ins: the game's guide lists none, so a script made them. "
    "The results describe this set and no published one.",
    setup=layout.SETUP,
    state=layout.STATE,
    build=build,
    most_actions=layout.MOST_ACTIONS,
    # A side for each player; then each card is drawn and played once at most.
    most_decisions=lambda setup: int(setup.players + 2 * setup.card_count),
    end_reasons=layout.END_REASONS,
    start=turn.start,
    legal=turn.legal,
    apply=turn.apply,
    copy=hidden.copy,
    resample=hidden.resample,
    game_columns=output.GAME_COLUMNS,
    player_columns=output.PLAYER_COLUMNS,
    move_columns=output.MOVE_COLUMNS,
    record_game=output.record_game,
    record_player=output.record_player,
    record_move=output.record_move,
    details={"boards": output.BOARDS},
    bots={
        "random": BotSpec(choose_random, microseconds=2),
        "greedy": BotSpec(choose_greedy, microseconds=2),
        "steady": BotSpec(steady.choose_steady, microseconds=5),
    },
    shortlist=patient.shortlist,
    own_policy=patient.choose_patient,
    pair_luck=hidden.pair_luck,
    rollouts=1500,
    view=view.view,
    describe=view.describe,
    why_illegal=view.why_illegal,
    topics=TOPICS,
    picture=pictures.picture,
    scene=pictures.scene,
    encoding=ENCODING,
)
