"""The edge-matching Codex, as the engine sees it."""

from codex_sim.game_parts.files import data_folder
from codex_sim.kit import BotSpec, Cards, Display, GameSpec, Learning, Search

from .bots import master, patient, simple, steady, survey
from .output import columns, encoding, explaining, story, view
from .pictures import faces, scene
from .rules import cards, hidden, layout, parameters, turn
from .rules.setup import build

_NOTICE = (
    "These cards are stand-ins: the game's guide lists none, so a script made them. "
    "The results describe this set and no published one."
)

SPEC = GameSpec(
    name="edges",
    title="Edge-matching Codex",
    logic_version=2,
    rules=parameters.EdgesRules,
    presets=parameters.PRESETS,
    cards=Cards(card_tables=cards.TABLES, data=data_folder("edges"), stand_in=_NOTICE),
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
    view=view.view,
    describe=view.describe,
    bots={
        "random": BotSpec(simple.choose_random, microseconds=2),
        "greedy": BotSpec(simple.choose_greedy, microseconds=2),
        "steady": BotSpec(steady.choose_steady, microseconds=5),
    },
    default_bot="steady",
    bot_fields={"aims": survey.AIMS},
    search=Search(
        rollouts=1500,
        largest_lead=12,
        shortlist=patient.shortlist,
        own_policy=patient.choose_patient,
        pair_luck=hidden.pair_luck,
    ),
    learning=Learning(
        features=master.FEATURES,
        consider=master.consider,
        weights=data_folder("edges") / "master.json",
        microseconds=30,
        games=2_000_000,
        restrictions=master.RESTRICTIONS,
    ),
    output=columns.OUTPUT,
    display=Display(
        picture=faces.picture,
        card_width=60,
        explain=explaining.explain,
        key=faces.KEY,
        how_to_play=explaining.how_to_play,
        scene=scene.scene,
        seen_by=scene.seen_by,
        situation=story.situation,
        narrate=story.narrate,
        step_picture=scene.step_picture,
        score_sources=story.score_sources,
        final_scoring=story.final_scoring,
        tie_break=lambda _game: "the hidden symbols",
        endings=view.ENDINGS,
        why_illegal=view.why_illegal,
        describe_with=view.describe,
    ),
    encoding=encoding.ENCODING,
)
