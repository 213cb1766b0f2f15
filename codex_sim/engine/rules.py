"""The base of every game's rule parameters."""

from typing import Any

from pydantic import BaseModel, ConfigDict


class Rules(BaseModel):
    """Give every field a default, a description and, if it is a number, both bounds."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    def changes(self) -> dict[str, Any]:
        """The parameters that differ from their defaults."""
        return self.model_dump(mode="json", exclude_defaults=True)
