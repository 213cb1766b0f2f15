"""The Gnomes of Zavandor, as the engine sees it."""

from codex_sim.engine.spec import BotSpec, GameSpec
from codex_sim.games import data_folder
from codex_sim.games.gnomes import (
    cards,
    deal,
    layout,
    options,
    output,
    rules,
    setup,
    styles,
    turn,
    view,
    words,
)
from codex_sim.games.gnomes.details import DETAILS
from codex_sim.games.gnomes.encoding import ENCODING
from codex_sim.games.gnomes.pictures import picture
from codex_sim.games.gnomes.scene import scene
from codex_sim.games.gnomes.simple_bots import choose_greedy, choose_random
from codex_sim.games.gnomes.steady import choose_steady, shortlist
from codex_sim.games.gnomes.topics import TOPICS

SPEC = GameSpec(
    name="gnomes",
    title="The Gnomes of Zavandor",
    logic_version=1,
    rules=rules.GnomesRules,
    card_tables=cards.TABLES,
    data=data_folder("gnomes"),
    stand_in="The numbers on the spaces, tiles and items are stand-ins, not the printed ones, "
    "and some rules are our own readings. These results say nothing certain about the box.",
    setup=layout.SETUP,
    state=layout.STATE,
    build=setup.build,
    most_actions=layout.MOST_ACTIONS,
    most_decisions=setup.most_decisions,
    end_reasons=layout.END_REASONS,
    start=deal.start,
    legal=options.legal,
    apply=turn.apply,
    resample=deal.resample,
    game_columns=output.GAME_COLUMNS,
    player_columns=output.PLAYER_COLUMNS,
    move_columns=output.MOVE_COLUMNS,
    record_game=output.record_game,
    record_player=output.record_player,
    record_move=output.record_move,
    details=DETAILS,
    bots={
        "random": BotSpec(choose_random, microseconds=18),
        "greedy": BotSpec(choose_greedy, microseconds=6),
        "steady": BotSpec(choose_steady, styles.SteadyOptions, styles.weights, microseconds=10),
    },
    bot_fields=styles.BOT_FIELDS,
    shortlist=shortlist,
    rollouts=600,
    view=view.view,
    describe=words.describe,
    why_illegal=words.why_illegal,
    topics=TOPICS,
    balance_records=("prices", "finds"),
    picture=picture,
    scene=scene,
    encoding=ENCODING,
)
