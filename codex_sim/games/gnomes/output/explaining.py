"""The rules and the cards, in a player's words."""

from codex_sim.game_parts.card_games import counted
from codex_sim.kit import Game

from ..rules.cards import Item, Space, Tile, gems_in_words
from ..rules.parameters import END_POINTS, GLUT, MOST_SWAPPED

_EFFECTS = {
    "none": "",
    "extra_actions": "From the next round on, your actions rise by {amount}.",
    "gold_income": "You get {amount} gold each round.",
    "gem_income": "You get {amount} {gem} each round.",
    "right_discount": "Each mine costs you {amount} {gem} less.",
    "item_discount": "Each item costs you {amount} {gem} less.",
    "toll": "A rival pays you {amount} gold for each {gem} that they mine.",
}


def how_to_play(game: Game) -> list[str]:
    rules = game.rules
    by_players = ", ".join(f"{points} with {n} players" for n, points in END_POINTS.items())
    when = "at once" if rules.ending == "immediately" else "after that round's actions"
    stacked = " Several symbols of one gem give twice their number, less one."
    return [
        "Gold buys gems, and gems buy mines, jewelry and artifacts, which give points. The game "
        f"ends {when} when someone has enough: {rules.end_points or by_players}. The most points "
        "win.",
        "In a round, the players take turns until each has taken "
        f"{counted(rules.actions, 'action')}. An action is one of these: buy or sell up to "
        f"{rules.trade_limit} gems of a kind; take {rules.gold_action} gold; buy a mine; buy an "
        "item that lies face up or in your hand; draw two items and keep one in hand; take a "
        f"trader; or swap up to {MOST_SWAPPED} gems with your trader.",
        "Mines lie face down, and are on sale in Diamantina and in the gnome's district. A soil "
        f"sample shows you one for {rules.sample_cost} gold, and takes no action. After a round in "
        "which a mine was bought, the gnome moves on.",
        "After each round, your mines and artifacts produce."
        + (stacked if rules.mining_yield == "stacked" else ""),
        "Prices stay as they are through a round. The next price of a gem rises by 1 for each "
        "purchase of it and for each such gem that is paid. It falls by 1 for each sale, and for "
        "each such gem that is mined.",
        "After the first round only, everyone gets the price of the dearest gem in gold, and that "
        f"price falls by 1 for every {GLUT} such gems that the players hold.",
    ]


def explain(row: Space | Tile | Item) -> str:
    if isinstance(row, Space):
        return f"A mine here costs {gems_in_words(row.cost)}."
    return f"{what_it_gives(row)}" + (
        f" It costs {gems_in_words(row.cost)}." if isinstance(row, Item) else ""
    )


def what_it_gives(row: Tile | Item) -> str:
    points = f"It gives {counted(row.points, 'point')}"
    if isinstance(row, Tile):
        return f"{points}, and {gems_in_words([*row.yields, row.yields_wild])} each round."
    return f"{points}. {_EFFECTS[row.effect].format(amount=row.amount, gem=row.gem)}".strip()


def name_of(item: Item) -> str:
    return item.name or ("a piece of jewelry" if item.deck == "jewelry" else "an artifact")
