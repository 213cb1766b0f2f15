"""Is the game balanced, and which cards are strong? Millions of games, with error bars.

`__init__.pyi` lists the public names. Each is imported when first used, so `import codex_sim`
loads nothing heavy.
"""

import lazy_loader

__version__ = "0.1.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
