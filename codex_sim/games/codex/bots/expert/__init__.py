"""The `expert` bot: a small integer network, trained by self-play, rates every legal action.

Its inputs are sums over the hand, the goals and the kingdoms, so it can favour no card, kingdom
or direction, and it plays on when the cards or the rules change.
"""
