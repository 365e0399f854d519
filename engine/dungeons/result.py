"""A dungeon's result: its layout as the keys of result.json, and back."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Floats
from ..documents import Malformed, by_hand, fields_from_json, optional, to_json
from ..exports import LevelExport
from ..formats import Document
from ..model.design import Design, RoomId
from ..model.kit import Kit, Prop
from ..model.layout import Furnishing, Joint, Layout, Placement, Tiling
from ..model.transforms import matrices_of, places_of
from ..notes import Note
from ..results import Result
from ..words import figure, plural
from .graphs.node_link import graph_document, parse_graph
from .kits.kit_file import parse_kit
from .kits.stored import has_own_meshes, kit_of_result, stored_kit, write_kit_location

if TYPE_CHECKING:
    from .dungeon import Dungeon

SAMPLE_FILE = "sample.json"
THUMBNAILS_FILE = "thumbnails.npy"
"""For a scene, of a kit of tiles."""


@dataclass(frozen=True)
class DungeonFigures:
    rooms: int
    passages: int
    corridors: int
    floors: int
    width: float
    depth: float
    height: float
    footprint: float


@dataclass(frozen=True)
class SearchStatistics:
    iterations: int
    fit_failures: int
    collisions: int
    backtracks: int
    restarts: int


@dataclass(frozen=True, kw_only=True)
class DungeonResult(Result):
    COMMANDS = ("dungeon",)

    figures: DungeonFigures
    statistics: SearchStatistics
    graph_seed: int
    export: LevelExport | None = optional()
    layout: Layout = by_hand()
    under_locks: frozenset[int] = by_hand(frozenset())
    """The passages where a level's lock stands. Their plain doors are stored apart from the props."""
    seconds: tuple[tuple[str, float], ...] = by_hand(())
    """Of each phase of the search. They differ from run to run, and so stay out of result.json."""
    kit_notes: tuple[Note, ...] = by_hand(())
    """Once it is read again, what has happened to its kit since it was built."""

    @classmethod
    def of(cls, dungeon: "Dungeon", graph_seed: int = 0) -> "DungeonResult":
        design, effort = dungeon.design, dungeon.effort
        width, depth, height = np.ptp(dungeon.bounds, axis=0).tolist()
        figures = DungeonFigures(
            rooms=len(design.rooms),
            passages=len(design.doors),
            corridors=sum(len(passage) - 1 for passage in dungeon.passages),
            floors=1 + int(np.ptp([placement.floor for placement in dungeon.placements])),
            width=round(width, 3),
            depth=round(depth, 3),
            height=round(height, 3),
            footprint=round(width * depth, 3),
        )
        summary = [
            rooms_and_passages(design),
            f"{plural(figures.corridors, 'corridor')}, {plural(figures.floors, 'floor')}",
            f"{figure(width)} × {figure(depth)} × {figure(height)} m",
        ]
        statistics = SearchStatistics(
            effort.iterations, effort.fit_failures, effort.collisions, effort.backtracks, effort.restarts
        )
        return cls(
            summary=summary,
            notes=dungeon.notes,
            figures=figures,
            statistics=statistics,
            graph_seed=graph_seed,
            layout=dungeon,
            seconds=tuple(effort.seconds.items()),
        )

    def to_json(self) -> Document:
        return super().to_json() | layout_document(self.layout, self.under_locks)

    def write(self, folder: Path, destination: Path | None = None) -> None:
        if has_own_meshes(self.layout.kit):
            write_kit_location(Path(self.layout.kit.folder), folder, destination or folder)
        super().write(folder, destination)

    @classmethod
    def _read_by_hand(cls, document: Document, file: Path) -> dict[str, Any]:
        stored = fields_from_json(_StoredLayout, document)
        design = parse_graph(document.get("graph"), file)
        kit, kit_notes = kit_of_result(document, file)
        under_locks = frozenset(one.door for one in stored.doors_under_locks or () if one.door is not None)
        return {"layout": _layout(stored, design, kit), "under_locks": under_locks, "kit_notes": tuple(kit_notes)}


def layout_document(layout: Layout, under_locks: frozenset[int] = frozenset()) -> Document:
    keys = {
        "bounds": layout.bounds.round(9).tolist(),
        "graph": graph_document(layout.design),
        "kit": stored_kit(layout),
    }
    return dict(to_json(_stored(layout, under_locks)) | keys)


def layout_in(document: Document, file: Path) -> Layout:
    """One that is no result of its own, such as a kit's sample room. Its kit's files are not looked for."""
    kit = parse_kit(document["kit"], file)
    return _layout(fields_from_json(_StoredLayout, document), parse_graph(document["graph"], file), kit)


def rooms_and_passages(design: Design) -> str:
    return f"{plural(len(design.rooms), 'room')}, {plural(len(design.doors), 'passage')}"


# A file names modules, props and rooms where a layout holds them.


@dataclass(frozen=True)
class _StoredPlacement:
    module: str
    node: RoomId | None
    matrix: Floats
    role: str
    floor: int
    label: str | None = optional()


@dataclass(frozen=True)
class _StoredPassage:
    nodes: list[RoomId]
    labels: tuple[str | None, str | None]
    joints: list[int]
    placements: list[int]
    id: str = ""


@dataclass(frozen=True)
class _StoredProp:
    tag: str
    prop: str | None
    placement: int
    matrix: Floats
    door: int | None = optional("edge")


@dataclass(frozen=True)
class _StoredTiling:
    role: str
    prop: str
    placements: list[int]
    places: Floats
    """(N, 4): X, Y, Z and the turn in degrees."""


@dataclass(frozen=True)
class _StoredLayout:
    placements: list[_StoredPlacement]
    joints: list[tuple[int, str, int, str]]
    edges: list[_StoredPassage]
    windows: list[list[RoomId]]
    props: list[_StoredProp]
    doors_under_locks: list[_StoredProp] | None = optional()
    tiles: list[_StoredTiling] | None = optional()


def _stored(layout: Layout, under_locks: frozenset[int]) -> _StoredLayout:
    design, placements = layout.design, []
    for one in layout.placements:
        room = None if one.node is None else design.rooms[one.node]
        id_, label = (room.id, room.label) if room else (None, None)
        placements.append(_StoredPlacement(one.module.name, id_, one.matrix, one.module.role, one.floor, label))
    passages = [
        _StoredPassage(design.ids(door.ends), door.labels, layout.passages[number], layout.corridors(number), door.id)
        for number, door in enumerate(design.doors)
    ]
    props = [
        _StoredProp(one.tag, one.prop.name if one.prop else None, one.placement, one.matrix, one.door)
        for one in layout.props
    ]
    standing = [one for one in props if one.door not in under_locks]
    replaced = [one for one in props if one.door in under_locks]
    windows = list(map(design.ids, design.windows))
    tiles = [
        _StoredTiling(one.role, one.prop.name, one.placements.tolist(), places_of(one.matrices)) for one in layout.tiles
    ]
    return _StoredLayout(placements, list(layout.joints), passages, windows, standing, replaced or None, tiles or None)


def _layout(stored: _StoredLayout, design: Design, kit: Kit) -> Layout:
    modules = {module.name: module for module in kit.modules}
    props = {prop.name: prop for prop in kit.props}
    if missing := [one.module for one in stored.placements if one.module not in modules]:
        raise Malformed(f'the kit {kit.name} has no module "{missing[0]}" now')
    placements = [
        Placement(modules[one.module], None if one.node is None else number, one.matrix.astype(float), one.floor)
        for number, one in enumerate(stored.placements)
    ]
    furnishings = [
        Furnishing(one.tag, props.get(one.prop or ""), one.placement, one.matrix.astype(float), one.door)
        for one in (*stored.props, *(stored.doors_under_locks or ()))
    ]
    joints = [Joint(*joint) for joint in stored.joints]
    tiles = [_tiling(one, props, len(placements)) for one in stored.tiles or ()]
    layout = Layout(design, kit, placements, joints, [one.joints for one in stored.edges], furnishings, tiles=tiles)
    _check_whole(layout, stored)
    return layout


def _tiling(stored: _StoredTiling, props: dict[str, Prop], placement_count: int) -> Tiling:
    is_placed = all(0 <= number < placement_count for number in stored.placements)
    if stored.prop not in props or stored.places.shape != (len(stored.placements), 4) or not is_placed:
        raise Malformed(f'its tiles of "{stored.prop}" are not whole')
    return Tiling(stored.role, props[stored.prop], matrices_of(stored.places), np.array(stored.placements, np.intp))


def _check_whole(layout: Layout, stored: _StoredLayout) -> None:
    """That its parts agree with each other, so that no later stage trips over a file that was edited or cut."""
    design, placements, joints = layout.design, layout.placements, layout.joints
    rooms = [one.node for one in stored.placements]
    if rooms != [room.id for room in design.rooms] + [None] * (len(rooms) - len(design.rooms)):
        raise Malformed("its rooms are not those of its graph")
    if [passage.nodes for passage in stored.edges] != [design.ids(door.ends) for door in design.doors]:
        raise Malformed("its passages are not those of its graph")
    matrices = [one.matrix for one in placements] + [one.matrix for one in layout.props]
    if any(matrix.shape != (4, 4) or np.linalg.det(matrix[:3, :3]) <= 0 for matrix in matrices):
        raise Malformed("a matrix is not four rows of four, or flattens its piece")
    for joint in joints:
        for placement, name in (joint[:2], joint[2:]):
            is_placed = 0 <= placement < len(placements)
            if not is_placed or all(connector.name != name for connector in placements[placement].module.connectors):
                raise Malformed(f'a joint needs a connector "{name}", which the kit {layout.kit.name} lacks there')
    for door, passage in zip(design.doors, layout.passages, strict=True):
        is_known = bool(passage) and all(0 <= joint < len(joints) for joint in passage)
        if not is_known or (joints[passage[0]].first, joints[passage[-1]].second) != door.ends:
            raise Malformed("a passage does not join its two rooms")
    for one in layout.props:
        if not 0 <= one.placement < len(placements) or (one.door is not None and not 0 <= one.door < len(design.doors)):
            raise Malformed("a prop stands in no module")
