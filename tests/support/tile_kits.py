"""Kits of tiles and of rooms in other makers' habits, written by trimesh. Pieces are given with Z up."""

import numpy as np
import trimesh

_TO_Y_UP = trimesh.transformations.rotation_matrix(-np.pi / 2, [1, 0, 0])


def block(x, y, z):
    return trimesh.creation.box(bounds=np.transpose([x, y, z]))


def joined(*meshes):
    return trimesh.util.concatenate(meshes)


def sheet(*corners):
    return trimesh.Trimesh(corners, [[0, 1, 2], [0, 2, 3]], process=False)


def pierced(length, height, thickness, across, up):
    """A wall from the origin along X, with a hole over these two ranges."""
    y = -thickness / 2, thickness / 2
    parts = [((0, across[0]), (0, height)), ((across[1], length), (0, height)), (across, (up[1], height))]
    return joined(*(block(x, y, z) for x, z in parts + ([(across, (0, up[0]))] if up[0] else [])))


def steps(width, run, rise, count):
    tread = run / count
    return joined(*(block((0, width), (n * tread, (n + 1) * tread), (0, (n + 1) * rise / count)) for n in range(count)))


def write_pieces(folder, pieces, scale=1.0, turn=0, is_named=True):
    """A piece is a mesh, or its nodes' meshes by their names."""
    folder.mkdir(parents=True, exist_ok=True)
    matrix = (
        _TO_Y_UP @ trimesh.transformations.rotation_matrix(np.radians(turn), [0, 0, 1]) @ np.diag([scale] * 3 + [1])
    )
    for number, (name, piece) in enumerate(pieces.items()):
        scene = trimesh.Scene()
        for part, (node, mesh) in enumerate((piece if isinstance(piece, dict) else {name: piece}).items()):
            own = node if is_named else f"node {part}"
            scene.add_geometry(mesh.copy().apply_transform(matrix), node_name=own, geom_name=own)
        (folder / f"{name if is_named else f'SM_{number:03}'}.glb").write_bytes(scene.export(file_type="glb"))
    return folder


def house_pieces():
    """Thin walls with their pivot at one end, and a door that is as narrow as a real one."""
    return {
        "Wall": block((0, 3), (-0.1, 0.1), (0, 3)),
        "Floor": block((0, 3), (0, 3), (-0.1, 0)),
        "Wall_Door": {
            "frame": pierced(3, 3, 0.2, (0.9, 2.1), (0, 2.2)),
            "leaf": block((0.9, 2.1), (-0.03, 0.03), (0, 2.2)),
        },
        "Wall_Window": pierced(3, 3, 0.2, (1, 2), (1, 2.2)),
        "Stairs": steps(2, 4.5, 3, 15),
        "Column": block((-0.2, 0.2), (-0.2, 0.2), (0, 3)),
        "Crate": block((0, 0.8), (0, 0.8), (0, 0.8)),
        "Painting": block((-0.5, 0.5), (-0.05, 0), (1.3, 2)),
    }


def sheet_pieces():
    """Walls and floors with no thickness and one side, and nothing else."""
    return {
        "wall": sheet((0, 0, 0), (4, 0, 0), (4, 0, 3.5), (0, 0, 3.5)),
        "floor": sheet((0, 0, 0), (2, 0, 0), (2, 2, 0), (0, 2, 0)),
    }


def block_pieces():
    """Blocks of a metre, which are stacked, and a door with no doorway."""
    return {
        "wall_block": block((-0.5, 0.5), (-0.2, 0.2), (-0.5, 0.5)),
        "floor_tile": block((-0.5, 0.5), (-0.5, 0.5), (0, 0.1)),
        "door": block((-0.6, 0.6), (-0.04, 0.04), (0, 2.3)),
        "barrel": trimesh.creation.cylinder(0.35, segment=[[0, 0, 0], [0, 0, 1]], sections=10),
    }


def miniature_pieces():
    """A metre a wall, with a doorway that is half as wide as that and stairs that are too steep."""
    return {
        "wall": block((-0.5, 0.5), (-0.05, 0.05), (0, 1)),
        "floor": block((-0.5, 0.5), (-0.5, 0.5), (0, 0.05)),
        "doorway": pierced(0.6, 1, 0.1, (0.1, 0.5), (0, 0.7)),
        "stairs": steps(1, 1, 1, 4),
    }


def cube_pieces():
    """Walls as thick as they are long, with a doorway that runs along X, and a floor of thick oblongs."""
    quarter_turn = trimesh.transformations.rotation_matrix(np.pi / 2, [0, 0, 1])
    return {
        "wall": block((-0.5, 0.5), (-0.5, 0.5), (0, 1)),
        "wall-opening": pierced(1, 1, 1, (0.2, 0.8), (0, 0.8)).apply_transform(quarter_turn),
        "floor": block((0, 1), (0, 0.5), (-0.5, 0)),
        "dirt": block((-0.5, 0.5), (-0.5, 0.5), (0, 1)),
        "barrel": block((0, 0.3), (0, 0.3), (0, 0.4)),
    }


TILE_KITS = {
    "house": (house_pieces, {}),
    "house in centimetres, along Y and unnamed": (house_pieces, {"scale": 100, "turn": 90, "is_named": False}),
    "sheets": (sheet_pieces, {}),
    "blocks": (block_pieces, {}),
    "cubes": (cube_pieces, {}),
    "miniature": (miniature_pieces, {}),
}


def room_piece(side, doors, thickness=0.4, straddles=False, has_doors=False, height=4):
    """A square room with doorways in the middle of these sides, by their quarter turns from the south."""
    half = side / 2
    middle = half if straddles else half - thickness / 2
    nodes = {"floor": block((-half, half), (-half, half), (-0.2, 0))}
    for quarter in range(4):
        reach = middle + thickness / 2
        wall = block((-reach, reach), (-thickness / 2, thickness / 2), (0, height))
        parts = {f"wall {quarter}": wall}
        if quarter in doors:
            opening = pierced(2 * reach, height, thickness, (reach - 1, reach + 1), (0, 2.8))
            parts = {f"wall {quarter}": opening.apply_translation([-reach, 0, 0])}
            parts |= {f"panel {quarter}": block((-1, 1), (-0.05, 0.05), (0, 2.8))} if has_doors else {}
        turn = trimesh.transformations.rotation_matrix(quarter * np.pi / 2, [0, 0, 1])
        nodes |= {name: mesh.apply_translation([0, -middle, 0]).apply_transform(turn) for name, mesh in parts.items()}
    return nodes
