"""Codex Naturalis, as the engine sees it."""

from codex_sim.engine.spec import BotSpec, GameSpec
from codex_sim.games import data_folder
from codex_sim.games.codex import (
    cards,
    hidden,
    layout,
    output,
    rules,
    scoring,
    setup,
    topics,
    turn,
    view,
)
from codex_sim.games.codex.encoding import ENCODING
from codex_sim.games.codex.expert import bot as expert
from codex_sim.games.codex.expert import training, weights, workspace
from codex_sim.games.codex.pictures import picture
from codex_sim.games.codex.position import read_position
from codex_sim.games.codex.scene import scene
from codex_sim.games.codex.simple_bots import choose_greedy, choose_random
from codex_sim.games.codex.steady import choose_steady

SPEC = GameSpec(
    name="codex",
    title="Codex Naturalis",
    logic_version=1,
    rules=rules.CodexRules,
    presets=rules.PRESETS,
    card_tables=cards.TABLES,
    data=data_folder("codex"),
    setup=layout.SETUP,
    state=layout.STATE,
    build=setup.build,
    most_actions=layout.MOST_ACTIONS,
    most_decisions=lambda setup: 2 * int(setup.players * (setup.max_rounds + 1)),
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
        "steady": BotSpec(choose_steady, microseconds=2),
        "expert": BotSpec(expert.choose, weights.Options, weights.settings, microseconds=55),
    },
    bot_fields={**workspace.FIELDS, "move": scoring.MOVE},
    scorer=scoring.chooser_for,
    read_position=read_position,
    rollouts=700,
    shortlist=expert.shortlist,
    train=training.train,
    view=view.view,
    describe=view.describe,
    why_illegal=view.why_illegal,
    topics=topics.TOPICS,
    picture=picture,
    scene=scene,
    encoding=ENCODING,
)
