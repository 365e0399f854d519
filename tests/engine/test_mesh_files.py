"""glTF and OBJ, written here by the letter of their specifications, and by other programs."""

import base64
import json
import math

import numpy as np
import pytest
import shapely
import trimesh

from levelsmith.engine.commands.cli import main
from levelsmith.engine.errors import InputError
from levelsmith.engine.meshes.loading import load_meshes, read_triangles
from levelsmith.engine.results import read_result
from support.data import shared
from support.levels import house
from support.shells import SHELLS

SQUARE = np.array([(0, 0, 0), (0, 0, 2), (2, 0, 2), (2, 0, 0)], "<f4")
"""Anticlockwise from above, with Y up."""
CODES = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}


class Gltf:
    """A fan of one square, to be changed."""

    def __init__(self):
        self.data = b""
        self.document = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": [], "nodes": [{"mesh": 0}]}
        self.primitive = {"attributes": {"POSITION": self.accessor(SQUARE)}, "mode": 6}
        self.document["meshes"] = [{"primitives": [self.primitive]}]
        self.node = self.document["nodes"][0]

    def view(self, array, **keys):
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": array.nbytes, **keys}
        self.document["bufferViews"].append(view)
        self.data += array.tobytes() + bytes(-array.nbytes % 4)
        return len(self.document["bufferViews"]) - 1

    def accessor(self, array, **keys):
        kind = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[array[0].size]
        keys = {"componentType": CODES[array.dtype.name], "count": len(array), "type": kind, **keys}
        self.document["accessors"].append({"bufferView": self.view(array)} | keys)
        return len(self.document["accessors"]) - 1

    def saved(self, folder, uri=None):
        uri = uri or f"data:application/octet-stream;base64,{base64.b64encode(self.data).decode()}"
        self.document.setdefault("buffers", [{"byteLength": len(self.data), "uri": uri}])
        (folder / "level.gltf").write_text(json.dumps(self.document))
        return folder / "level.gltf"


def upward_area(triangles):
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])[:, 2] / 2


def assert_covers(triangles, outline, height=0):
    """Once over, and with each triangle facing up."""
    assert shapely.union_all(shapely.polygons(triangles[..., :2])).symmetric_difference(outline).area < 1e-3
    assert upward_area(triangles).min() >= 0 and upward_area(triangles).sum() == pytest.approx(outline.area, rel=1e-3)
    assert triangles[..., 2] == pytest.approx(np.full((len(triangles), 3), height), abs=1e-4)


def as_strip(file):
    file.primitive |= {"mode": 5, "indices": file.accessor(np.array([0, 1, 3, 2], "u1"))}


def interleaved(file):
    view = file.view(np.hstack([np.full((4, 2), 9, "<f4"), SQUARE]), byteStride=20)
    file.document["accessors"][0] |= {"bufferView": view, "byteOffset": 8}


def quantized(file):
    file.primitive["attributes"]["POSITION"] = file.accessor((SQUARE * 32767 / 2).astype("<i2"), normalized=True)
    file.node["scale"] = [2, 2, 2]
    file.document["extensionsRequired"] = ["KHR_mesh_quantization", "KHR_materials_unlit"]


def sparse_over_nothing(file):
    rows = {"bufferView": file.view(np.array([1, 2, 3], "u1")), "componentType": 5121}
    del file.document["accessors"][0]["bufferView"]
    file.document["accessors"][0]["sparse"] = {
        "count": 3,
        "indices": rows,
        "values": {"bufferView": file.view(SQUARE[1:])},
    }


def morphed(file):
    file.primitive["attributes"]["POSITION"] = file.accessor(SQUARE / 2)
    file.primitive["targets"] = [{"POSITION": file.accessor(SQUARE)}]
    file.document["meshes"][0]["weights"] = [0.5]


def morphed_by_its_node(file):
    morphed(file)
    file.document["meshes"][0]["weights"], file.node["weights"] = [1], [0.5]


def instanced(file):
    file.primitive["attributes"]["POSITION"] = file.accessor(SQUARE * np.float32([0.5, 1, 1]))
    places = {
        "TRANSLATION": file.accessor(np.array([(0, 0, 0), (2, 0, 2)], "<f4")),
        "ROTATION": file.accessor(np.array([(0, 0, 0, 127), (0, 127, 0, 0)], "i1"), normalized=True),
    }
    file.node["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": places}}


def mirrored_in_a_parent(file):
    file.node["matrix"] = [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 5, 0, 1]
    quarter_turn = [0, math.sqrt(0.5), 0, math.sqrt(0.5)]
    file.document["nodes"].append({"children": [0], "translation": [0, -5, 0], "rotation": quarter_turn})


def skinned(file):
    """Its own node's place must be ignored."""
    file.primitive["attributes"] |= {
        "JOINTS_0": file.accessor(np.zeros((4, 4), "u1")),
        "WEIGHTS_0": file.accessor(np.tile(np.float32([1, 0, 0, 0]), (4, 1))),
    }
    unbind = np.eye(4, dtype="<f4")
    unbind[3, 1] = -3
    file.document["skins"] = [{"joints": [1], "inverseBindMatrices": file.accessor(unbind.reshape(1, 16))}]
    file.document["nodes"].append({"translation": [0, 3, 0]})
    file.node |= {"skin": 0, "translation": [7, 7, 7]}


def among_what_is_not_drawn(file):
    hidden = {"children": [3], "extensions": {"KHR_node_visibility": {"visible": False}}}
    file.document["nodes"] += [{"mesh": 0, "translation": [9, 0, 0]}, hidden, {"mesh": 0, "translation": [5, 0, 0]}]
    file.document |= {"scenes": [{"nodes": [1]}, {"nodes": [0, 2]}], "scene": 1}
    file.document["meshes"][0]["primitives"].append({"attributes": {"POSITION": 0}, "mode": 1})


def with_a_fallback_for_draco(file):
    file.primitive["extensions"] = {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {}}}


@pytest.mark.parametrize(
    "change",
    [
        as_strip,
        interleaved,
        quantized,
        sparse_over_nothing,
        morphed,
        morphed_by_its_node,
        instanced,
        mirrored_in_a_parent,
        skinned,
        among_what_is_not_drawn,
        with_a_fallback_for_draco,
    ],
)
def test_each_way_of_storing_a_square_gives_that_square(change, tmp_path):
    change(file := Gltf())
    assert_covers(read_triangles(file.saved(tmp_path)), shapely.box(0, -2, 2, 0))


@pytest.mark.parametrize(
    ("name", "uri"),
    [("my é.bin", "my%20%C3%A9.bin"), ("my é.bin", "my é.bin"), ("5%20.bin", "5%20.bin"), ("../b.bin", "..\\b.bin")],
)
def test_a_buffer_is_found_however_its_name_is_written(name, uri, tmp_path):
    (folder := tmp_path / "level").mkdir()
    (folder / name).write_bytes((file := Gltf()).data)
    assert len(read_triangles(file.saved(folder, uri))) == 2


def test_nodes_names_extras_and_materials_are_kept(tmp_path):
    file = Gltf()
    file.node |= {"name": "Tür", "extras": {"kind": "door"}, "translation": [1, 2, 3]}
    file.primitive |= {"material": 0}
    file.primitive["attributes"]["TEXCOORD_0"] = file.accessor(SQUARE[:, ::2] / 2)
    texture = {"index": 0, "extensions": {"KHR_texture_transform": {"offset": [0.5, 0]}}}
    surface = {"baseColorFactor": [1, 0, 0, 1], "baseColorTexture": texture}
    file.document["materials"] = [{"name": "Oak", "pbrMetallicRoughness": surface}]
    file.document |= {"textures": [{"source": 0}], "images": [{"uri": "oak%20wood.png"}]}
    file.document["nodes"].append({"name": "Hall", "children": [0]})
    hall, door = load_meshes(file.saved(tmp_path)).nodes
    (primitive,) = door.mesh.primitives
    assert (hall.name, hall.mesh, door.name, door.parent, door.extras) == ("Hall", None, "Tür", 0, {"kind": "door"})
    assert door.matrix[:3, 3].tolist() == [1, -3, 2] and primitive.uvs[0].tolist() == [0.5, 1]
    material = primitive.material
    assert (material.name, material.colour, material.picture) == ("Oak", (1, 0, 0, 1), tmp_path / "oak wood.png")


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"extensionsRequired": ["EXT_meshopt_compression"]}, "meshopt"),
        ({"extensionsRequired": ["ACME_voxels"]}, "ACME_voxels"),
        ({"asset": {"version": "1.0"}}, "glTF 2.0"),
        ({"nodes": [{"children": [0]}], "scenes": [{"nodes": [0]}]}, "hold each other"),
        ({"nodes": [{"children": [n + 1] * 9} for n in range(30)] + [{}]}, "limit of 500,000"),
        ({"accessors": [{"count": 10**9, "type": "VEC3", "componentType": 5126}]}, "limit of 10,000,000"),
        ({"buffers": [{"byteLength": 48, "uri": "gone.bin"}]}, "gone.bin"),
        ({"nodes": [{"mesh": -1}]}, "no entry -1"),
    ],
)
def test_what_cannot_be_read_is_named(keys, cause, tmp_path):
    (file := Gltf()).document.update(keys)
    with pytest.raises(InputError, match=cause):
        read_triangles(file.saved(tmp_path))


def test_a_file_that_git_has_not_fetched_says_so(tmp_path):
    (tmp_path / "a.glb").write_text(f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 1234\n")
    with pytest.raises(InputError, match="git lfs pull"):
        read_triangles(tmp_path / "a.glb")


@pytest.mark.parametrize("name", ["levels/dive.glb", "levels/lqdm2.glb", "levels/cave.obj", "nature/Inn.glb"])
def test_real_files_are_read_as_trimesh_reads_them(name):
    ours = read_triangles(shared(name))
    theirs = trimesh.load_mesh(shared(name), process=False, skip_materials=True)
    assert len(ours) == len(theirs.faces) and trimesh.triangles.area(ours).sum() == pytest.approx(theirs.area, rel=1e-3)
    assert ours.mean(axis=(0, 1))[[0, 2, 1]] * [1, 1, -1] == pytest.approx(theirs.triangles.mean(axis=(0, 1)), abs=0.01)


COMB = [(0, 0), (5, 0), (5, 3), (4, 3), (4, 1), (3, 1), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)]
KEYHOLE = [(0, 0), (4, 0), (4, 4), (0, 4), (0, 0), (1, 1), (1, 3), (3, 3), (3, 1), (1, 1)]


@pytest.mark.parametrize("corners", [COMB, KEYHOLE, [(0, 0), (4, 0), (1, 1), (0, 4)]], ids=["comb", "keyhole", "dart"])
def test_a_concave_face_keeps_its_outline_from_any_first_corner(corners, tmp_path):
    vertices = "".join(f"v {x} 1 {-y}\n" for x, y in corners)
    for first in range(len(corners)):
        face = " ".join(map(str, np.roll(np.arange(len(corners)) + 1, first)))
        (tmp_path / "a.obj").write_text(f"{vertices}f {face}\n")
        assert_covers(read_triangles(tmp_path / "a.obj"), shapely.make_valid(shapely.Polygon(corners)).buffer(0), 1)


def test_obj_as_its_many_writers_have_it(tmp_path):
    (tmp_path / "my room.mtl").write_text("newmtl Old stone\nKd 0.5\nmap_Kd -s 2 2 1 art\\old stone.png\n")
    text = (
        "# Größe\nmtllib my room.mtl\no Floor 1\nv 0 0 0 1 0 0\nv\t0 0 2\nv 2 0 2 # a corner\nv 2e0 0 0\nvt 0.5 1\n"
        "usemtl Old stone\ns off\nf -4/1/1 -3/1/1 \\\n -2//1\ng Rest\nl 1 2\nf 1 3 4\n"
    )
    (tmp_path / "a.OBJ").write_bytes(text.replace("\n", "\r\n").encode("latin-1"))
    assert_covers(read_triangles(tmp_path / "a.OBJ"), shapely.box(0, -2, 2, 0))
    floor, rest = load_meshes(tmp_path / "a.OBJ").nodes
    material = floor.mesh.primitives[0].material
    assert (floor.name, rest.name, material.colour) == ("Floor 1", "Rest", (0.5, 0.5, 0.5, 1))
    assert material.picture == tmp_path / "art" / "old stone.png"


@pytest.mark.parametrize(
    ("text", "cause"),
    [("v 0,5 0 0", "line 1"), ("v 0 0 0\nf 1 2 3", "vertex 3"), ("v 0 0 0", "no faces"), ("surf 0 1 0 1", "NURBS")],
)
def test_a_bad_obj_names_its_fault(text, cause, tmp_path):
    (tmp_path / "a.obj").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_triangles(tmp_path / "a.obj")


def write_obj(points, path):
    trimesh.Trimesh(points.reshape(-1, 3), np.arange(points.size // 3).reshape(-1, 3), process=False).export(path)
    return str(path)


def test_a_level_with_z_up_is_noticed_and_can_be_set_upright(tmp_path, capsys):
    line = ["grid", "convert", write_obj(house(), tmp_path / "house.obj"), "--no-preview", "--out", str(tmp_path)]
    assert main([*line, "--up", "z"]) == 0
    assert shapely.from_geojson((tmp_path / "map.geojson").read_text()).bounds == pytest.approx((0, 0, 16, 10), abs=0.3)
    main(["tour", *line[2:]])
    assert "--up z" in "".join(capsys.readouterr())


def test_a_folder_of_obj_files_is_a_kit(tmp_path):
    for name, triangles in SHELLS.items():
        write_obj(triangles[..., [0, 2, 1]] * [1, 1, -1], tmp_path / f"{name}.obj")
    line = ["level", "random", "--rooms=4", "--loops=0", "--kit", str(tmp_path), "--no-preview"]
    assert main([*line, "--out", str(tmp_path / "out")]) == 0
    assert read_result(tmp_path / "out")["on_foot"]["verdict"] == "walked"
