"""`levelsmith templates`: list the bundled samples, or copy one out to edit."""

import shutil
from pathlib import Path

from ..errors import InputError
from ..results import publishing
from ..templates import templates


def listing() -> list[str]:
    return [f"{template.name:<14}{template.description}" for template in templates().values()]


def copy_out(name: str, out: Path) -> Path:
    known = templates()
    if name not in known:
        raise InputError(f"There is no template {name!r}; choose from {', '.join(known)}.")
    copy = out / known[name].path.name
    if copy.exists():
        raise InputError(f"{copy} already exists; move it, or choose another --out.")
    with publishing(out) as staging:
        shutil.copyfile(known[name].path, staging / copy.name)
    return copy
