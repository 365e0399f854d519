"""A board, key for key as its file has it. docs/boards.md explains each."""

from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from typing import Literal

from ..pddl.model import Fact

Point = tuple[float, float, float]
Kind = Literal["character", "place", "item", "other"]
Size = Literal["wide", "full", "medium", "close", "low", "high"]


def matches(pattern: str, step: Fact) -> bool:
    """`shoot*` goes by the action's name, and `shoot baron *` by its arguments too."""
    words = pattern.lower().strip("() ").split()
    return fnmatchcase(" ".join(step) if len(words) > 1 else step[0], " ".join(words))


@dataclass(frozen=True, kw_only=True)
class Pictured:
    """What may have the artist's own picture or collection, in place of the bundled model."""

    image: str = ""
    gltf: str = ""
    collection: str = ""
    blend: str = ""
    revision: str = ""
    """Stands for the collection's contents, where its file is written anew each time."""

    @property
    def art(self) -> "Art":
        return Art(
            image=self.image, gltf=self.gltf, collection=self.collection, blend=self.blend, revision=self.revision
        )


class Art(Pictured):
    def __bool__(self) -> bool:
        return bool(self.image or self.is_solid)

    @property
    def is_solid(self) -> bool:
        """Whether it is geometry, which only Blender draws."""
        return bool(self.collection or (self.gltf and not self.image))


@dataclass(frozen=True)
class Member(Pictured):
    label: str = ""
    name: str = ""
    """As it was typed, for name tags."""
    kind: Kind | None = None
    look: str = ""
    colour: str = ""
    poses: dict[str, Art] = field(default_factory=dict)
    clips: dict[str, str] = field(default_factory=dict)
    """For a pose, the rig's clip that shows it."""


@dataclass(frozen=True)
class Slot:
    """One figure or prop of a template."""

    who: str = ""
    prop: str = ""
    at: Literal["far-left", "left", "centre", "right", "far-right"] | Point = "centre"
    pose: str = "stand"
    faces: Literal["left", "right", "camera", "away"] | float = "right"
    holds: str = ""
    size: float = 1.0


@dataclass(frozen=True)
class PanelTemplate:
    actors: tuple[Slot, ...] = ()
    shots: tuple[Size, ...] = ("full",)
    verbs: str = ""
    needs: str = ""
    """For a verb to choose it, the step must have one of these words too, so that no door is made up."""
    actions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Cue:
    """What one action, or all that match a pattern, look and sound like."""

    template: str = ""
    caption: str = ""
    heading: str = ""
    says: str = ""
    actor: str = ""
    other: str = ""
    item: str = ""
    place: str = ""


@dataclass(frozen=True)
class Atmosphere(Pictured):
    when: tuple[str, ...] = ()
    tint: str = ""
    strength: float = 0.3


@dataclass(frozen=True)
class Style:
    description: str = ""
    facts: tuple[str, ...] = ()
    forbid: tuple[str, ...] = ()
    avoid: tuple[str, ...] = ()
    favour: tuple[str, ...] = ()


@dataclass(frozen=True)
class Camera:
    position: Point
    rotation: Point
    """Blender's XYZ Euler angles, in degrees."""
    lens: float = 35.0


@dataclass(frozen=True)
class Direction:
    """The artist's own choices for one panel."""

    caption: str = ""
    camera: Camera | None = None
    seconds: float | None = None
    marks: dict[str, tuple[float, float, float, float]] = field(default_factory=dict)
    """Where someone or something stands, and the degrees that it is turned."""


@dataclass(frozen=True)
class Meanings:
    """Patterns of facts, such as `(at ?thing ?place)`. A kind that is left out is inferred."""

    at: tuple[str, ...] | None = None
    holds: tuple[str, ...] | None = None
    wears: tuple[str, ...] | None = None
    down: tuple[str, ...] | None = None
    hidden: tuple[str, ...] | None = None
    believes: tuple[str, ...] | None = None
    wants: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Board:
    format: int = 1
    title: str = ""
    brief: str = ""
    domain: str = ""
    problem: str = ""
    style: str = ""
    hero: str = ""
    blend: str = ""
    font: str = ""
    set: Art = Art()
    """The artist's own level, with a marker in each room. Its `gltf` is measured, and any collection is shown."""
    site: str = ""
    """A file that says where each room, door and thing is in the sets."""
    facts: Meanings = Meanings()
    words: dict[str, tuple[str, ...]] = field(default_factory=dict)
    styles: dict[str, Style] = field(default_factory=dict)
    cast: dict[str, Member] = field(default_factory=dict)
    actions: dict[str, Cue] = field(default_factory=dict)
    templates: dict[str, PanelTemplate] = field(default_factory=dict)
    atmospheres: dict[str, Atmosphere] = field(default_factory=dict)
    panels: dict[str, Direction] = field(default_factory=dict)

    def member(self, name: str) -> Member:
        """One with no art of its own takes that of the first pattern that it matches, such as `guard*`."""
        own = self.cast.get(name, Member())
        shared = next((one for key, one in self.cast.items() if "*" in key and fnmatchcase(name, key)), None)
        if shared is None or own.art:
            return own
        return replace(own, **vars(shared.art), poses=shared.poses | own.poses, clips=shared.clips | own.clips)

    def cue(self, step: Fact) -> Cue:
        """Each key from the first matching entry that has it."""
        found = [vars(cue) for pattern, cue in self.actions.items() if matches(pattern, step)]
        return Cue(**{key: value for keys in reversed(found) for key, value in keys.items() if value})
