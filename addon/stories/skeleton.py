"""A rig's limbs, found by the names that riggers give to bones: `hand.r`, `arm-right`, `mixamorig:RightUpLeg`."""

from collections.abc import Sequence
from typing import Any

from mathutils import Matrix, Vector

from ...engine.stories.boards.clips import name_words

_SIDES = {"right": {"r", "right"}, "left": {"l", "left"}}
_PARTS = {"arm": ("arm",), "leg": ("thigh", "leg"), "hand": ("hand", "wrist", "palm")}
_HOLDERS = ("hand", "wrist", "weapon", "grip")
_CONTROLS = {"ik", "fk", "pole", "target", "control", "ctrl", "mch"}


def is_hand(bone: str) -> bool:
    return any(word.startswith(_HOLDERS) for word in name_words(bone))


class Skeleton:
    """Points and directions are the world's."""

    def __init__(self, scene: Any, armature: Any, meshes: Sequence[Any]) -> None:
        self._scene = scene
        self._original = armature
        self._meshes = meshes

    @property
    def _armature(self) -> Any:
        """Only its evaluated copy has the pose, since its scene is not the one that is shown."""
        return self._original.evaluated_get(self._scene.view_layers[0].depsgraph)

    def place_of(self, member: Any) -> Matrix:
        return member.evaluated_get(self._scene.view_layers[0].depsgraph).matrix_world

    def forward(self) -> Vector:
        """By its left and right; or else the way that glTF and Blender have figures face."""
        for part in ("leg", "arm", "hand"):
            left, right = self._bone(part, "left"), self._bone(part, "right")
            if left and right and (across := self._world(left.head) - self._world(right.head)).xy.length > 1e-6:
                return Vector((across.y, -across.x, 0))
        return self._armature.matrix_world.to_3x3() @ Vector((0, -1, 0))

    def right_hand(self) -> Vector:
        if hand := self._bone("hand", "right"):
            hand = next((one for one in hand.children_recursive if "slot" in one.name.lower()), hand)
            return self._world(hand.head)
        if arm := self._bone("arm", "right"):
            return self._world(arm.matrix @ self._end_of(arm))
        corners = [self.place_of(mesh) @ Vector(corner) for mesh in self._meshes for corner in mesh.bound_box]
        tall = max(corner.z for corner in corners) - min(corner.z for corner in corners)
        return sum(corners, Vector()) / len(corners) + 0.25 * tall * self.forward().normalized()

    def stride(self) -> float:
        """How far apart its feet have moved from where they rest."""
        legs = [self._bone("leg", side) for side in _SIDES]
        if None in legs:
            return 0
        moves = []
        for leg in legs:
            foot = max((leg, *leg.children_recursive), key=lambda bone: len(bone.parent_recursive))
            rest = foot.bone.head_local if foot != leg else leg.bone.matrix_local @ self._end_of(leg)
            moves.append(foot.matrix @ foot.bone.matrix_local.inverted() @ rest - rest)
        return float((self._armature.matrix_world.to_3x3() @ (moves[0] - moves[1])).xy.length)

    def aim(self, part: str, side: str, direction: Vector) -> None:
        """Turn a limb at rest, as a whole."""
        if bone := self._bone(part, side):
            wanted = (self._armature.matrix_world @ bone.matrix).to_3x3().inverted() @ direction
            turn = self._end_of(bone).rotation_difference(wanted)
            self._original.pose.bones[bone.name].matrix_basis = turn.to_matrix().to_4x4()

    def _world(self, point: Vector) -> Vector:
        return self._armature.matrix_world @ point

    def _bone(self, part: str, side: str) -> Any:
        """Of several, the nearest to the trunk."""
        found = [
            bone
            for bone in self._armature.pose.bones
            if (words := name_words(bone.name))
            and _SIDES[side].intersection(words)
            and _CONTROLS.isdisjoint(words)
            and any(word.endswith(_PARTS[part]) for word in words)
        ]
        return min(found, key=lambda bone: len(bone.parent_recursive), default=None)

    def _end_of(self, limb: Any) -> Vector:
        """In its bone's space, the middle of the farthest skin that it moves. An imported bone's tail is a guess."""
        names = {bone.name for bone in (limb, *limb.children_recursive)}
        to_bone: Matrix = (self._armature.matrix_world @ limb.bone.matrix_local).inverted()
        points = []
        for mesh in self._meshes:
            groups = {group.index for group in mesh.vertex_groups if group.name in names}
            matrix = to_bone @ self.place_of(mesh)
            for vertex in mesh.data.vertices if groups else ():
                if any(one.group in groups and one.weight > 0.5 for one in vertex.groups):
                    points.append(matrix @ vertex.co)
        reach = max((point.length for point in points), default=0)
        tips = [point for point in points if point.length > 0.85 * reach]
        return sum(tips, Vector()) / len(tips) if tips else Vector((0, limb.length, 0))
