"""`levelsmith templates`: list the bundled samples, or copy one out to edit."""

import shutil
from pathlib import Path

from ..errors import InputError
from ..publishing import publishing
from ..templates import templates


def listing() -> list[str]:
    return [f"{template.name:<14}{template.description}" for template in templates().values()]


def copy_out(name: str, out: Path) -> Path:
    known = templates()
    if name not in known:
        raise InputError(f"There is no template {name!r}; choose from {', '.join(known)}.")
    path = known[name].path
    # A kit's geometry is in a folder of its name.
    sources = [source for source in (path, path.with_suffix("")) if source.exists()]
    if taken := [out / source.name for source in sources if (out / source.name).exists()]:
        raise InputError(f"{taken[0]} already exists; move it, or choose another --out.")
    with publishing(out) as staging:
        for source in sources:
            (shutil.copytree if source.is_dir() else shutil.copyfile)(source, staging / source.name)
    return out / path.name
