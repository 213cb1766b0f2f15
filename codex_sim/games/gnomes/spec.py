"""The Gnomes of Zavandor, as the engine sees it."""

from codex_sim.game_parts.files import data_folder
from codex_sim.kit import BotSpec, Cards, Display, GameSpec, Learning, Search

from .bots import facts, goals, policy, rating, simple, steady, styles
from .output import columns, encoding, explaining, story, view, words
from .pictures import faces, scene
from .rules import cards, deal, layout, options, parameters, setup, turn

_NOTICE = (
    "The numbers on the spaces, tiles and items are stand-ins, not the printed ones, "
    "and some rules are our own readings. These results say nothing certain about the box."
)

SPEC = GameSpec(
    name="gnomes",
    title="The Gnomes of Zavandor",
    logic_version=1,
    rules=parameters.GnomesRules,
    presets=parameters.PRESETS,
    cards=Cards(card_tables=cards.TABLES, data=data_folder("gnomes"), stand_in=_NOTICE),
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
    view=view.view,
    describe=words.describe,
    bots={
        "random": BotSpec(simple.choose_random, microseconds=18),
        "greedy": BotSpec(simple.choose_greedy, microseconds=6),
        "steady": BotSpec(steady.choose_steady, styles.SteadyOptions, styles.weights, 10),
    },
    default_bot="steady",
    bot_fields=styles.BOT_FIELDS | {"goals": goals.GOALS},
    search=Search(rollouts=600, largest_lead=12, shortlist=steady.shortlist),
    learning=Learning(
        features=facts.FEATURES,
        consider=rating.consider,
        describe=policy.describe,
        choosable=policy.choosable,
        has_secrets=False,  # none that a rival could read from its play
        settings=styles.weights(styles.SteadyOptions()),
        weights=data_folder("gnomes") / "master.json",
        microseconds=80,
        games=3_000_000,
        restrictions=facts.RESTRICTIONS,
    ),
    output=columns.OUTPUT,
    display=Display(
        picture=faces.picture,
        card_width=67,
        explain=explaining.explain,
        key=faces.KEY,
        how_to_play=explaining.how_to_play,
        scene=scene.scene,
        seen_by=scene.scene,
        situation=story.situation,
        narrate=story.narrate,
        step_picture=scene.step_picture,
        score_sources=story.score_sources,
        tie_break=lambda _game: "gold, with all gems sold",
        endings=words.ENDINGS,
        why_illegal=words.why_illegal,
        describe_with=words.describe,
    ),
    encoding=encoding.ENCODING,
)
