"""A kit from bare meshes: each piece's role, connectors and convex parts, trued to the grid that they share."""

import dataclasses
import math
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import shapely

from ...arrays import Floats
from ...errors import InputError
from ...meshes.cutting import between
from ...meshes.limits import checked_triangles
from ...meshes.loading import load_meshes
from ...meshes.model import FileNode, MeshFile
from ...meshes.raster import rasterised, signed_areas
from ...model.kit import MAX_CONNECTORS, MAX_MODULES, Component, Connector, Kit, Module, Prop
from ...notes import Note, Subject
from ...progress import Progress, portion, silent
from ..tiles.purposes import words_in
from .checking import is_straight_along_x
from .footprints import convex_plans
from .leaves import door_and_cap, doors_in, leaves_of
from .meshes import MAX_TRIANGLES, piece_files
from .openings import Opening, openings_of

_ROOM_WORDS = {"room", "chamber"}
_CORRIDOR_WORDS = {"corridor", "hallway", "passage", "tunnel", "tube", "stairs", "stair", "ramp", "bend"}
_DOOR_WORDS = {"door", "gate"}
_COMPASS = ("east", "north", "west", "south")
_STRETCH = (0.5, 2.0)
_STEP = 0.12
"""As a share of a piece's height."""
_PIXELS = 48
_LEAST_FLOOR = 0.3
"""As a share of a piece's plan."""


@dataclass
class _Piece:
    name: str
    box: Floats
    plans: list[shapely.Polygon]
    openings: list[Opening]

    @property
    def words(self) -> set[str]:
        return set(words_in(self.name))


def kit_from_folder(folder: Path, progress: Progress = silent) -> tuple[Kit, list[Note]]:
    files = {name: file.resolve() for name, file in piece_files(folder).items()}
    if len(files) > MAX_MODULES:
        raise InputError(f"{folder} has {len(files):,} pieces, past the limit of {MAX_MODULES} for a kit of rooms.")
    nodes = {}
    for done, (name, path) in enumerate(files.items()):
        progress(0.3 * done / len(files), f"Reading {path.name}")
        nodes[name] = load_meshes(path, MAX_TRIANGLES).nodes
    leaves = {name: {} if _is_door_name(name) else leaves_of(own) for name, own in nodes.items()}
    meshes = {name: _triangles(files[name], own, leaves[name]) for name, own in nodes.items()}
    kit, notes = propose_kit(meshes, portion(progress, 0.3, 1))

    modules, made = [], dict[tuple[type, str], Module | Prop]()
    for module in kit.modules:
        file = str(files[module.name])
        doors = {one: doors_in(leaves[module.name], one) for one in module.connectors}
        parted = {number for numbers in doors.values() for number in numbers}
        kept = tuple(number for number in range(len(nodes[module.name])) if number not in parted)
        components = (Component(file, np.eye(4), kept),) if parted else ()
        modules.append(dataclasses.replace(module, geometry=None if parted else file, components=components))
        for connector, numbers in doors.items():
            for item in door_and_cap(file, numbers, connector) if numbers else ():
                made.setdefault((type(item), item.name), item)
    modules += [item for item in made.values() if isinstance(item, Module)]
    props = [dataclasses.replace(prop, geometry=str(files[prop.name])) for prop in kit.props]
    props += [item for item in made.values() if isinstance(item, Prop)]
    if made:
        text = "Doors that stand shut in the rooms' doorways open where a passage leads, and close the other doorways."
        notes.append(Note("doors-parted", text))
    return Kit(tuple(modules), tuple(props), folder.resolve().name, str(folder.resolve())), notes


def _triangles(file: Path, nodes: tuple[FileNode, ...], left_out: Collection[int]) -> Floats:
    kept = tuple(node for number, node in enumerate(nodes) if number not in left_out)
    return checked_triangles(file.name, MeshFile(kept).geometry().triangles(), MAX_TRIANGLES)


def propose_kit(meshes: Mapping[str, Floats], progress: Progress = silent) -> tuple[Kit, list[Note]]:
    """From each piece's (N, 3, 3) triangles: the kit, and notes on what was guessed."""
    boxes = {name: np.array([m.min(axis=(0, 1)), m.max(axis=(0, 1))]) for name, m in meshes.items() if len(m)}
    sizes = np.array([np.ptp(box, axis=0) for box in boxes.values()]).reshape(-1, 3)
    sizes = sizes[sizes.min(axis=1) > 0]
    if not len(sizes):
        raise InputError("None of the pieces has walls to find openings in.")
    # The larger pieces set the scale, since the small ones may be furniture.
    storey = float(np.median(sizes[np.argsort(-sizes[:, :2].prod(axis=1))[: len(sizes) // 2 + 1], 2]))
    pieces = []
    for done, (name, box) in enumerate(boxes.items()):
        progress(done / len(boxes), f"Finding openings in {name}")
        is_small = np.ptp(box, axis=0).min() < 0.25 * storey
        plans = [] if is_small else convex_plans(meshes[name])
        piece = _Piece(name, box, plans, openings_of(meshes[name], plans, storey)[:MAX_CONNECTORS])
        if _is_door(piece) or _is_solid(meshes[name], piece, storey):
            piece.openings = []
        pieces.append(piece)
    _drop_open_edges(pieces, storey)
    fitted = [piece for piece in pieces if piece.openings]
    if not fitted:
        raise InputError(
            "No piece has an opening; a doorway needs a floor that reaches its side, and walls beside it. "
            "A door in it must be an object of its own. If the pieces are tiles, set Pieces to Tiles "
            "(levelsmith kit --pieces tiles)."
        )

    cell = _cell_of(fitted)
    floor = float(np.median([min(opening.position[2] for opening in piece.openings) for piece in fitted]))
    floor = 0 if abs(floor) < 0.01 * storey else floor
    for piece in fitted:
        _level(piece, cell, floor, storey)
    on_grid = [_put_on_grid(piece, cell) for piece in fitted]
    plugs = _plugs([opening.width for piece in fitted for opening in piece.openings])
    modules = [_module(piece, plugs) for piece in fitted]
    notes = []
    if not all(on_grid):
        modules = [dataclasses.replace(m, stretch=_STRETCH) if _may_stretch(m) else m for m in modules]
        stretches = any(module.stretch for module in modules)
        advice = "so straight corridors may stretch" if stretches else "so loops need a straight corridor along X"
        notes.append(Note("no-grid", f"The pieces share no grid, {advice}."))
    props = [_prop(piece) for piece in pieces if not piece.openings]
    if furniture := [prop.name for prop in props if not prop.plug]:
        text = f"These have no opening, and became props: {', '.join(furniture[:8])}."
        notes.append(Note("became-props", text, [Subject("prop", name) for name in furniture]))
    if empty := [name for name in meshes if name not in boxes]:
        text = f"These have no faces, and are left out: {', '.join(empty[:8])}."
        notes.append(Note("no-faces", text, [Subject("file", name) for name in empty]))
    return Kit(tuple(modules), tuple(props)), notes


def _drop_open_edges(pieces: list[_Piece], storey: float) -> None:
    """An opening that lacks a jamb, as at a corner with no post, counts if it is low and of a usual width."""
    widths = [opening.width for piece in pieces for opening in piece.openings if opening.has_jambs]
    for piece in pieces:
        piece.openings = [
            opening
            for opening in piece.openings
            if opening.has_jambs or opening.position[2] < piece.box[0, 2] + 0.3 * storey
            if opening.has_jambs or any(0.9 < opening.width / width < 1.3 for width in widths)
        ]
        if len(piece.openings) == 1 and not piece.openings[0].has_jambs:
            piece.openings = []


def _may_stretch(module: Module) -> bool:
    return is_straight_along_x(module) and module.connectors[0].position[2] == module.connectors[1].position[2]


def _is_solid(triangles: Floats, piece: _Piece, storey: float) -> bool:
    """A pillar or a table has gaps in its outline too, but no floor that a person could stand on within it."""
    if not piece.openings:
        return False
    sills = [opening.position[2] for opening in piece.openings]
    size = np.ptp(piece.box, axis=0)
    # A module's way in is near its foot, and it is wide enough for its height.
    if (
        min(sills) > piece.box[0, 2] + 0.35 * size[2]
        or size[:2].min() < 0.45 * storey
        or size[:2].max() < 0.55 * size[2]
    ):
        return True
    # Seen from above without its upper part, it shows its floor.
    highest = max(sills) + _STEP * size[2]
    lower = between(triangles, 2, piece.box[0, 2] - size[2], highest + 0.3 * (piece.box[1, 2] - highest))
    corners = (lower - piece.box[0]) / size * [_PIXELS, _PIXELS, -size[2]]
    faces, depths = rasterised(corners, _PIXELS, _PIXELS)
    is_floor = np.append(signed_areas(corners) > 0, False)[faces] & (piece.box[0, 2] - depths < highest)
    return bool(is_floor.mean() * size[0] * size[1] < _LEAST_FLOOR * sum(plan.area for plan in piece.plans))


def _is_door_name(name: str) -> bool:
    words = set(words_in(name))
    return bool(words & _DOOR_WORDS and not words & (_ROOM_WORDS | _CORRIDOR_WORDS))


def _is_door(piece: _Piece) -> bool:
    thin, wide = np.sort(np.ptp(piece.box, axis=0)[:2])
    return _is_door_name(piece.name) and bool(thin < 0.6 * wide)


def _prop(piece: _Piece) -> Prop:
    x, y, _ = np.ptp(piece.box, axis=0)
    return Prop(piece.name, plug="door", angle=90.0 * (x > y)) if _is_door(piece) else Prop(piece.name)


def _cell_of(pieces: list[_Piece]) -> float:
    """The shortest way straight through a piece, as most pieces have it."""
    lengths = [
        float((one.position - other.position) @ one.forward)
        for piece in pieces
        for one in piece.openings
        for other in piece.openings
        if one.forward @ other.forward < -0.999
    ]
    least = min((length for length in lengths if length > 0), default=float(np.ptp(pieces[0].box, axis=0)[0]))
    near = Counter(f"{length:.5g}" for length in [*lengths, least] if least <= length < 1.03 * least)
    return float(near.most_common(1)[0][0])


def _level(piece: _Piece, cell: float, floor: float, storey: float) -> None:
    """Rubble or a first step in a doorway is not another height of floor."""
    lowest = min(opening.position[2] for opening in piece.openings)
    base = floor if abs(lowest - floor) < 0.08 * storey else lowest
    for position, *_ in piece.openings:
        is_level = position[2] - lowest < 0.05 * storey
        position[2] = base if is_level else _snapped(position[2], base, cell, 0.03 * storey)


def _snapped(value: float, anchor: float, cell: float, within: float) -> float:
    nearest = anchor + round((value - anchor) / (cell / 4)) * cell / 4
    return float(nearest if abs(nearest - value) <= within else value)


def _put_on_grid(piece: _Piece, cell: float) -> bool:
    """Move its openings and boxes onto quarters of the cell, if all the openings nearly are there."""
    anchors = []
    for axis in (0, 1):
        planes = [opening.position[axis] for opening in piece.openings if abs(opening.forward[axis]) > 0.9999]
        anchors.append(_snapped(min(planes, default=piece.box[:, axis].mean()), 0, cell, 0.01 * cell))
    places = []
    for position, forward, *_ in piece.openings:
        places.append([_snapped(position[axis], anchors[axis], cell, math.inf) for axis in (0, 1)])
        allowed = np.where(np.abs(forward[:2]) > 0.5, 0.01, 0.05) * cell
        if np.abs(forward).max() < 0.9999 or (np.abs(position[:2] - places[-1]) > allowed).any():
            return False
    for opening, place in zip(piece.openings, places, strict=True):
        opening.position[:2] = place
    for number, plan in enumerate(piece.plans):
        if plan.area > 0.85 * plan.envelope.area:
            sides = (_snapped(side, anchors[at % 2], cell, 0.03 * cell) for at, side in enumerate(plan.bounds))
            piece.plans[number] = shapely.box(*sides)
    return True


def _trimmed(plan: shapely.Polygon, openings: list[Opening]) -> shapely.Polygon:
    """Without what pokes past its connectors, which would collide with every neighbour."""
    for position, forward, width, *_ in openings:
        if plan.distance(shapely.Point(position[:2])) < 0.1 * width:
            far = 2 * plan.length
            plan -= shapely.LineString([position[:2], (position + far * forward)[:2]]).buffer(far, cap_style="flat")
    return plan.convex_hull.simplify(1e-6 * plan.length)


def _plugs(widths: list[float]) -> dict[float, str]:
    """Openings of about one width share a plug. The commonest is `door`."""
    groups: list[list[float]] = []
    for width in sorted(widths):
        if not groups or width > 1.35 * groups[-1][-1] or width > 1.7 * groups[-1][0]:
            groups.append([])
        groups[-1].append(width)
    usual, plugs = groups.index(max(groups, key=len)), dict[float, str]()
    for number, group in enumerate(groups):
        name = "door" if number == usual else "wide" if number > usual else "narrow"
        plugs |= dict.fromkeys(group, name + f" {abs(number - usual)}" * (abs(number - usual) > 1))
    return plugs


def _module(piece: _Piece, plugs: dict[float, str]) -> Module:
    connectors, names = [], Counter[str]()
    for position, forward, width, *_ in piece.openings:
        side = _COMPASS[round(math.atan2(forward[1], forward[0]) / (math.pi / 2)) % 4]
        names[side] += 1
        name = side + f" {names[side]}" * (names[side] > 1)
        at, ahead = (tuple((vector.round(7) + 0.0).tolist()) for vector in (position, forward))
        connectors.append(Connector(name, at, ahead, (0.0, 0.0, 1.0), plugs[width]))
    hulls = tuple(
        np.array([(x, y, z) for z in piece.box[:, 2] for x, y in plan.exterior.coords[:-1]]).round(7)
        for plan in (_trimmed(plan, piece.openings) for plan in piece.plans)
        if plan.area
    )
    is_narrow = np.ptp(piece.box, axis=0)[:2].min() < 2.2 * max(opening.width for opening in piece.openings)
    is_way = not piece.words & _ROOM_WORDS and (is_narrow or piece.words & _CORRIDOR_WORDS)
    role = "room" if not is_way else "cap" if len(connectors) == 1 else "corridor"
    return Module(piece.name, role, hulls, tuple(connectors))
