"""Experiments on the cards that players choose: what each is worth, and what it should cost."""
