"""A seat's view as HTML, for a game that draws no pictures."""

from collections.abc import Mapping
from html import escape

import numpy as np


def view_as_html(part: object) -> str:
    """Named values go in a list of terms, and the entries of a list side by side."""
    if isinstance(part, np.ndarray | np.generic):
        part = part.tolist()
    if isinstance(part, Mapping) and part:
        terms = (
            f"<div><dt>{escape(str(name).replace('_', ' '))}</dt>"
            f"<dd>{view_as_html(value)}</dd></div>"
            for name, value in part.items()
        )
        return f'<dl class="view">{"".join(terms)}</dl>'
    if isinstance(part, list | tuple | Mapping):
        entries = "".join(f"<li>{view_as_html(entry)}</li>" for entry in part)
        return f'<ul class="view">{entries}</ul>' if entries else "none"
    if isinstance(part, bool):
        return "yes" if part else "no"
    return "–" if part is None else escape(str(part))
