"""A robot's map, as ROS saves one: a picture, and a YAML file that gives its scale."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import InputError
from ..files import check_file, read_text
from .formats import PICTURES, ROBOT_MAPS
from .settings import MapSettings

_LARGEST = 2**20


@dataclass(frozen=True)
class RobotMap:
    file: Path
    image: Path
    resolution: float
    """Metres a pixel."""
    is_negative: bool
    """Whether free space is black."""


def read_robot_map(path: Path) -> RobotMap:
    import yaml

    check_file(path, _LARGEST)
    try:
        # All values stay text, so that `5e-2` is a number to us as it is to ROS.
        keys = yaml.load(read_text(path), yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise InputError(f"{path.name} is not valid YAML{f' at line {mark.line + 1}' if mark else ''}.") from None
    try:
        image = keys["image"].replace("\\", "/")
        resolution = MapSettings(scale=float(keys["resolution"])).scale
        is_negative = keys.get("negate", "0").lower() in ("1", "true")
    except (KeyError, TypeError, ValueError, AttributeError, InputError):
        raise InputError(
            f"{path.name} is not a robot's map; it needs an `image`, and a `resolution` above 0."
        ) from None
    # The robot often wrote the whole path that the picture had there.
    for file in (path.parent / image, path.parent / image.rpartition("/")[2]):
        with suppress(OSError, ValueError):
            if file.is_file():
                return RobotMap(path, file, resolution, is_negative)
    raise InputError(f"{path.name} needs the picture {image[-200:]!r} beside it.")


def robot_map_of(path: Path) -> RobotMap | None:
    """From its YAML file; or from its picture, if a YAML file of the same name goes with that."""
    if path.suffix.lower() in ROBOT_MAPS:
        return read_robot_map(path)
    for suffix in ROBOT_MAPS if path.suffix.lower() in PICTURES else ():
        with suppress(InputError, OSError):
            found = read_robot_map(path.with_suffix(suffix))
            if found.image.samefile(path):
                return found
    return None


def with_own_scale(settings: MapSettings, path: Path) -> MapSettings:
    """A robot's map has its own scale, unless the artist has set one."""
    with suppress(InputError, OSError):
        if settings.scale == 1 and (found := robot_map_of(path)):
            return replace(settings, scale=found.resolution)
    return settings
