"""A world from its file, with what its painted map and its own ground add to it."""

import dataclasses
from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import numpy as np
import shapely

from ...arrays import Floats
from ...errors import InputError
from ...files import file_digest
from ...notes import Note
from ...words import figure
from ..grid import SampleGrid
from ..layout.drawn import nesting_of
from ..settings import NO_EDGE, PICTURE_SUFFIXES, Climate, GroundSource
from ..world import MAX_REGIONS, Outline, World
from ..world_file import parse_world, world_text
from .painted import painted_kinds, read_colours, world_for
from .patches import PATCH_SIZE, Patch, patches_of, roughened
from .surveys import SurveyedGround, read_survey

_UNPAINTED = 0.01
"""With more of a map in colours that no type has, a note says so."""


def open_world(path: Path) -> tuple[World, str]:
    """And its text. A picture is taken as a painted map, and gets a world of its own."""
    text = world_for(path) if path.suffix.lower() in PICTURE_SUFFIXES else world_text(path)
    return world_in(path.parent, text, path.name), text


def world_in(folder: Path, text: str, source: str = "the world") -> World:
    """The files that the text names are found from this folder."""
    world = _found_from(folder, parse_world(text, source))
    if world.ground:
        survey = _survey(world)
        if world.is_cropped and survey.spans:
            extent = float(np.clip(round(min(survey.spans), 3), *_limits_of_extent()))
            world = _found_from(folder, parse_world(text, source, extent))
        world = _noted(world, [*survey.notes, *_fit_notes(world)])
    if world.climate.map:
        return _with_painted_map(world)
    return _with_surveyed_shores(world) if world.ground and not world.outlines else world


def survey_of(world: World) -> Callable[[SampleGrid], Floats] | None:
    return _survey(world).on if world.ground else None


def _limits_of_extent() -> tuple[float, float]:
    declared = Climate.declarations()["extent"]
    return declared.minimum, declared.maximum


def _found_from(folder: Path, world: World) -> World:
    def found(name: str) -> str:
        return str(folder / name.replace("\\", "/")) if name else ""

    ground = dataclasses.replace(world.ground, file=found(world.ground.file)) if world.ground else None
    return dataclasses.replace(
        world, ground=ground, climate=dataclasses.replace(world.climate, map=found(world.climate.map))
    )


def _survey(world: World, is_whole: bool = False) -> SurveyedGround:
    assert world.ground
    path = Path(world.ground.file)
    survey = _read_survey(path, world.ground, file_digest(path) if path.is_file() else "")
    return survey.cropped() if world.is_cropped and survey.spans and not is_whole else survey


@lru_cache(1)
def _read_survey(path: Path, source: GroundSource, digest: str) -> SurveyedGround:
    return read_survey(path, source)


def _noted(world: World, notes: list[Note]) -> World:
    return dataclasses.replace(world, notes=(*world.notes, *notes))


def _fit_notes(world: World) -> list[Note]:
    assert world.ground
    spans, extent, name = _survey(world, is_whole=True).spans, world.climate.extent, Path(world.ground.file).name
    if not spans or np.allclose(spans, extent, rtol=0.02):
        return []
    size = f"{name} is {figure(spans[1])} × {figure(spans[0])} m"
    if world.is_cropped:
        return [
            Note(
                "ground-cropped",
                f"{size}; the map is the square in its middle. Set the extent to stretch all of it over the map.",
            )
        ]
    return [
        Note(
            "ground-stretched",
            f"{size}, and is stretched over a map of {figure(extent)} m. Leave out the extent for its true scale.",
        )
    ]


def _with_painted_map(world: World) -> World:
    path = Path(world.climate.map)
    painted = [kind for kind in world.types.values() if kind.placing.paint]
    if not painted:
        raise InputError(f'No type has a `paint` to find in {path.name}; give each its colour there, as "#rrggbb".')
    if world.types[world.root] not in painted:
        raise InputError(f"The root, {world.root}, needs a `paint`: the colour that it has in {path.name}.")
    if repeated := [
        paint for paint, count in Counter(kind.placing.paint.lower() for kind in painted).items() if count > 1
    ]:
        raise InputError(f"Two types have the paint {repeated[0]}; give each a colour of its own.")
    names = [kind.name for kind in painted]
    kinds, unknown = painted_kinds(read_colours(path), [kind.placing.paint for kind in painted])
    kinds = roughened(kinds, world.types[world.root].relief.ragged)
    patches = patches_of(kinds, [kind.relief.water for kind in painted], names.index(world.root), world.climate.extent)
    if len(patches) >= MAX_REGIONS:
        raise InputError(f"{path.name} has {len(patches):,} patches of paint, past the limit of {MAX_REGIONS:,}.")
    found = {patch.kind for patch in patches} | {names.index(world.root)}
    notes = [
        Note("paint-not-found", f"{path.name} has no patch of {kind.placing.paint}, the paint of {kind.name}.")
        for number, kind in enumerate(painted)
        if number not in found
    ]
    # Seas and lakes are often painted in one blue.
    if lake := next((kind for kind in world.types.values() if kind.landform == "lake" and kind not in painted), None):
        is_lake = [painted[one.kind].landform == "sea" and one.is_inland(world.climate.extent) for one in patches]
        patches = [
            dataclasses.replace(one, kind=len(names)) if is_one else one
            for one, is_one in zip(patches, is_lake, strict=True)
        ]
        names += [lake.name] * any(is_lake)
    if unknown > _UNPAINTED:
        notes.append(
            Note(
                "paint-unknown", f"{unknown:.0%} of {path.name} has no type's paint, and goes to the regions around it."
            )
        )
    return _noted(_with_patches(world, patches, names, names, is_surveyed=False), notes)


def _with_surveyed_shores(world: World) -> World:
    """A world with a sea takes its coast from the ground, where that goes below sea level."""
    assert world.ground
    root = world.types[world.root]
    inner = [world.types[name] for name in root.contains]
    if root.relief.water:
        others = sorted((kind for kind in inner if not kind.relief.water), key=lambda kind: -kind.traits.share)
    else:
        others = [kind for kind in inner if kind.relief.water and kind.landform == "sea"]
    if not others:
        return world
    other = others[0]
    is_low = _survey(world).on(SampleGrid(PATCH_SIZE, world.climate.extent)) <= world.ground.sea_level
    kinds = (is_low != root.relief.water).astype(np.intp)
    patches = [
        one
        for one in patches_of(kinds, [root.relief.water, other.relief.water], 0, world.climate.extent)
        if one.kind == 1
    ]
    if not 0.005 < is_low.mean() < 0.995 or not patches:
        if root.relief.water or other.placing.edge != NO_EDGE:
            side = "above" if is_low.mean() > 0.5 else "below"
            raise InputError(
                f"Hardly any of the ground is {side} the sea level of {world.ground.sea_level:g} m, "
                "so it has no coast; change the ground's `sea_level`, or take the sea out of the world."
            )
        return world
    largest = max(patches, key=lambda patch: patch.area)
    outermost = [one for one in patches if one is largest or not _lies_in(one, patches)]
    kept = sorted(outermost, key=lambda patch: -patch.area)[: other.count[1] if other.count else None]
    notes = []
    if len(kept) < len(outermost):
        text = (
            f"The ground has {len(outermost)} of {other.name}, and its count allows {len(kept)}; the largest are kept."
        )
        notes.append(Note("ground-shores", text))
    return _noted(_with_patches(world, kept, [root.name, other.name], [other.name], is_surveyed=True), notes)


def _lies_in(patch: Patch, others: list[Patch]) -> bool:
    return any(
        one.area > patch.area and shapely.contains_xy(shapely.Polygon(one.points), *patch.points[0]) for one in others
    )


def _with_patches(world: World, patches: list[Patch], names: list[str], counted: list[str], is_surveyed: bool) -> World:
    """A `counted` type has as many regions as patches, unless it has a count. Each may hold what it holds there."""
    outlines = [Outline(names[patch.kind], patch.points, exact=True, is_surveyed=is_surveyed) for patch in patches]
    holders = [
        world.root if outer is None else outlines[outer].type
        for outer in nesting_of(dataclasses.replace(world, outlines=tuple(outlines))).values()
    ]
    counts = Counter([world.root, *(outline.type for outline in (*world.outlines, *outlines))])
    types = {}
    for name, kind in world.types.items():
        held = [outlines[inner].type for inner, outer in enumerate(holders) if outer == name]
        count = kind.count or ((counts[name], counts[name]) if name in counted else None)
        types[name] = dataclasses.replace(kind, count=count, contains=tuple(dict.fromkeys([*kind.contains, *held])))
    return dataclasses.replace(world, types=types, outlines=(*world.outlines, *outlines))
