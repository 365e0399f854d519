"""Small levels with markers, as an artist would make them."""

import numpy as np

from levelsmith.engine.meshes.gltf.writing import GltfWriter
from levelsmith.engine.meshes.model import FileMesh, FileNode
from levelsmith.engine.model.transforms import yawed

from .levels import block, slab, walls


def solid(name, *triangles, at=(0, 0, 0), parent=None, **extras):
    mesh = FileMesh.of_triangles(name, np.concatenate(triangles))
    return FileNode.at(name, yawed(0, at), parent, mesh, extras=extras)


def marker(name, kind, x, y, z=0, heading=0, **extras):
    return FileNode.at(name, yawed(heading, (x, y, z)), extras={"kind": kind, **extras})


def door(name, kind, x, **extras):
    """A shut leaf in one of the hall's doorways."""
    return solid(name, block(-0.05, -0.6, 0, 0.05, 0.6, 2.2), at=(x, 3, 0), kind=kind, **extras)


def hall(*things):
    """Three rooms of 6 by 6 m in a row, with doorways at x = 6 and 12, a start in the first and a goal in the last."""
    sides = [
        block(x - 0.1, y0, z0, x + 0.1, y1, 3)
        for x in (6, 12)
        for y0, y1, z0 in ((0, 2.4, 0), (3.6, 6, 0), (2.4, 3.6, 2.2))
    ]
    shell = [solid("Floor", slab(0, 0, 18, 6, 0)), solid("Walls", walls(0, 0, 18, 6), *sides)]
    return [*shell, marker("Start", "start", 1, 3), marker("Goal", "goal", 17, 3), *things]


def written(nodes, path):
    """The nodes have no parents."""
    file = GltfWriter()
    for node in nodes:
        file.node(node.name, node.matrix, node.mesh, extras=dict(node.extras))
    file.write(path, path.stem)
    return path
