"""Simple solids, gathered into a glTF file."""

import math
import random
from contextlib import contextmanager

import bpy
import numpy as np
import shapely
from shapely.geometry.polygon import orient


class Model:
    """Each of `parts` becomes one object. `palette` has each material's sRGB colour and how much it glows."""

    def __init__(self, name, palette):
        self.name, self.chance, self.sockets = name, random.Random(name), []
        self._palette, self._parts, self._part, self._matrix = palette, {}, name, np.eye(4)

    @contextmanager
    def at(self, x=0.0, y=0.0, z=0.0, degrees=0.0, slope=0.0, part=None):
        """Build in a frame that is moved, turned about Z, and sheared to rise along its X."""
        before = self._matrix, self._part
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        self._matrix = self._matrix @ [[cos, -sin, 0, x], [sin, cos, 0, y], [slope, 0, 1, z], [0, 0, 0, 1]]
        self._part = part or self._part
        yield
        self._matrix, self._part = before

    def socket(self, tag, x, y, z=0.0, degrees=0.0, chance=1.0):
        turn = math.degrees(math.atan2(self._matrix[1, 0], self._matrix[0, 0]))
        position = (self._matrix @ [x, y, z, 1])[:3].round(3) + 0.0
        self.sockets.append(
            {"tag": tag, "position": position.tolist(), "angle": round(turn + degrees, 2) % 360, "chance": chance}
        )

    def loft(self, material, *rings):
        """A solid through rings of equally many points, each anticlockwise when seen from the next."""
        count = len(rings[0])
        faces = [list(range(count))[::-1], [count * (len(rings) - 1) + corner for corner in range(count)]]
        for start in range(0, count * (len(rings) - 1), count):
            pairs = ((start + corner, start + (corner + 1) % count) for corner in range(count))
            faces += [[a, b, b + count, a + count] for a, b in pairs]
        points, all_faces, materials = self._parts.setdefault(self._part, ([], [], []))
        all_faces += [[len(points) + corner for corner in face] for face in faces]
        materials += [material if isinstance(material, str) else self.chance.choice(material)] * len(faces)
        points += (np.concatenate(rings) @ self._matrix[:3, :3].T + self._matrix[:3, 3]).round(4).tolist()

    def prism(self, material, shape, low, high):
        for polygon in shapely.get_parts(shape):
            if polygon.area < 1e-4:
                continue
            solids = shapely.constrained_delaunay_triangles(polygon).geoms if polygon.interiors else [polygon]
            for solid in solids:
                ring = orient(solid.simplify(1e-6)).exterior.coords[:-1]
                self.loft(material, *([(x, y, z) for x, y in ring] for z in (low, high)))

    def box(self, material, x, y, z):
        """Each of x, y and z is a range, or half of a width about zero."""
        x, y, z = ((-part, part) if np.isscalar(part) else sorted(part) for part in (x, y, z))
        self.prism(material, shapely.box(x[0], y[0], x[1], y[1]), *z)

    def upright(self, material, outline, y):
        """An anticlockwise outline of (x, z), as thick as the range y."""
        self.loft(material, *([(x, side, z) for x, z in outline] for side in sorted(y, reverse=True)))

    def lathe(self, material, profile, sides=8, x=0.0, y=0.0):
        """`profile` has (radius, z), from the bottom up."""
        angles = (np.arange(sides) + 0.5) * math.tau / sides
        self.loft(material, *([(x + r * math.cos(a), y + r * math.sin(a), z) for a in angles] for r, z in profile))

    def save(self, path):
        bpy.data.batch_remove([*bpy.data.objects, *bpy.data.meshes])
        for name, (points, faces, materials) in self._parts.items():
            mesh, used = bpy.data.meshes.new(name), sorted(set(materials))
            mesh.from_pydata(points, [], faces)
            mesh.polygons.foreach_set("material_index", [used.index(material) for material in materials])
            for material in used:
                mesh.materials.append(bpy.data.materials.get(material) or _material(material, *self._palette[material]))
            bpy.context.scene.collection.objects.link(bpy.data.objects.new(name, mesh))
        bpy.ops.export_scene.gltf(filepath=str(path), export_normals=False, export_texcoords=False)


def _material(name, colour, glow):
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    linear = [*((byte / 255) ** 2.2 for byte in bytes.fromhex(colour)), 1]
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value, inputs["Roughness"].default_value = linear, 0.85
    if glow:
        inputs["Emission Color"].default_value, inputs["Emission Strength"].default_value = linear, glow
    return material


def regular(sides, apothem):
    """Its first side faces +X."""
    radius = apothem / math.cos(math.pi / sides)
    angles = (np.arange(sides) - 0.5) * math.tau / sides
    return shapely.Polygon(np.column_stack([np.cos(angles), np.sin(angles)]) * radius)
