"""Codex Naturalis, as the engine sees it."""

from codex_sim.game_parts.files import data_folder
from codex_sim.kit import BotSpec, Cards, Display, GameSpec, Learning, Search

from .bots import own_function, simple, steady
from .bots.expert import bot as expert
from .bots.expert import weights, workspace
from .bots.master import ahead, facts, glances, luck, variety
from .bots.master import bot as master
from .bots.master.workspace import PLAN
from .editor import drawing
from .output import columns, encoding, explaining, pricing, story, view
from .pictures import faces, scene
from .position.reading import read_position
from .rules import cards, hidden, layout, own_scoring, parameters, setup, turn

SPEC = GameSpec(
    name="codex",
    title="Codex Naturalis",
    logic_version=1,
    rules=parameters.CodexRules,
    presets=parameters.PRESETS,
    cards=Cards(
        card_tables=cards.TABLES,
        data=data_folder("codex"),
        code_of=own_scoring.code_of,
        properties=pricing.properties,
        nudge=pricing.nudge,
        remedies=pricing.remedies,
    ),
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
    view=view.view,
    describe=view.describe,
    bots={
        "random": BotSpec(simple.choose_random, microseconds=2),
        "greedy": BotSpec(simple.choose_greedy, microseconds=2),
        "steady": BotSpec(steady.choose_steady, microseconds=2),
        "expert": BotSpec(
            expert.choose, weights.Options, weights.settings, microseconds=55, is_learned=True
        ),
    },
    default_bot="expert",
    bot_fields={**workspace.FIELDS, "move": own_function.MOVE, "plan": PLAN},
    search=Search(rollouts=700, largest_lead=12, shortlist=expert.shortlist),
    learning=Learning(
        features=facts.FEATURES,
        consider=ahead.consider,
        weights=data_folder("codex") / "master.json",
        microseconds=175,
        games=1_000_000,
        variety=variety.varied,
        restrictions=master.RESTRICTIONS,
        rollouts=480,
        luck=luck.luck_of,
        scouts=glances.SCOUTS,
    ),
    scorer=own_function.chooser_for,
    read_position=read_position,
    output=columns.OUTPUT,
    display=Display(
        picture=faces.picture,
        card_width=67,
        explain=explaining.explain,
        explain_change=explaining.explain_change,
        how_to_play=explaining.how_to_play,
        scene=scene.scene,
        seen_by=scene.seen_by,
        situation=story.situation,
        narrate=story.narrate,
        step_picture=scene.step_picture,
        score_sources=story.score_sources,
        final_scoring=story.final_scoring,
        tie_break=story.tie_break,
        editor=drawing.edited,
        endings=view.ENDINGS,
        key=faces.KEY,
        why_illegal=view.why_illegal,
        describe_with=view.describe,
    ),
    encoding=encoding.ENCODING,
)
