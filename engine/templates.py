"""The bundled samples, which work by name wherever a file is asked for."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent.parent / "templates"


@dataclass(frozen=True)
class Template:
    name: str
    path: Path
    description: str
    settings: dict[str, Any] = field(default_factory=dict)
    """The settings that suit it, such as a plan's true scale."""


@cache
def templates() -> dict[str, Template]:
    """Shared, and so not to be changed. Panels ask on every redraw."""
    index = tomllib.loads((FOLDER / "index.toml").read_text(encoding="utf-8"))
    return {name: Template(name, FOLDER / entry.pop("file"), **entry) for name, entry in index.items()}


def resolve(name: str) -> Path:
    """The file of this name or, if there is none, the template."""
    template = None if Path(name).is_file() else templates().get(name)
    return template.path if template else Path(name)
