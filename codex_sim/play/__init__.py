"""The page on which a person plays against the bots."""
