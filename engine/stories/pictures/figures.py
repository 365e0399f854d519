"""People, built in a pose and an outfit. A figure faces +X, and its right hand is toward -Y."""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from ...arrays import Floats
from ..boards.lexicon import art_file
from .models import built, colour_of, prop
from .solids import Solid, ball, bounds, lathe, limb, placed, rotation

_THIGH, _SHIN, _UPPER_ARM, _FOREARM = 0.45, 0.43, 0.29, 0.28
_BODY = "skin", "hair", "head", "height", "girth"
"""What a disguise does not change."""


def poses() -> dict[str, Any]:
    return art_file("figures")["poses"]


def outfits() -> dict[str, Any]:
    return art_file("figures")["outfits"]


@lru_cache(256)
def figure(
    look: str, disguise: str, colour: str, pose_name: str, held: tuple[str, str] | None, phase: float | None = None
) -> tuple[Solid, ...]:
    """`colour` replaces that of the coat. `held` is a prop and its colour. With a `phase`, it is in mid-stride."""
    own, pose = outfits()["man"] | outfits()[look], poses()["stand"] | poses()[pose_name]
    pose = pose if phase is None else _striding(pose, phase)
    outfit = outfits()["man"] | outfits()[disguise] | {key: own[key] for key in _BODY} if disguise else own
    outfit = outfit | {"coat": colour or outfit["coat"]}
    hips, chest = np.array([pose["hips"][0], 0, pose["hips"][1]]), rotation(pose["twist"], pose["lean"])
    solids = placed(_torso(outfit), hips, chest)
    solids += placed(
        _head(outfit, pose["face"]), hips + chest @ [0.015, 0, 0.71], chest @ rotation(pose["look"], pose["nod"]) * 1.12
    )
    hands, knees = [], []
    for side, hand, foot in zip((-1, 1), pose["hands"], pose["feet"], strict=True):
        arm = _bent(
            hips + chest @ [0, side * 0.19 * outfit["girth"], 0.47],
            hand,
            _UPPER_ARM,
            _FOREARM,
            [-0.6, side * 0.6, -0.6],
        )
        leg = _bent(hips + np.array([0, side * 0.085, 0]), foot, _THIGH, _SHIN, [1, side * 0.1, 0.4])
        solids += _arm(outfit, arm) + _leg(outfit, leg)
        hands.append(arm[-1])
        knees.append(leg[1])
    if outfit["hem"]:
        solids.append(_skirts(outfit, hips, chest, knees))
    if held:
        solids += in_hand(held, hands[0], pose["wrist"])
    solids = placed(solids, matrix=rotation(tilt=pose["fall"]) * outfit["height"])
    return tuple(placed(solids, (0, 0, -bounds(solids)[0, 2] if pose["fall"] else 0)))


def _striding(pose: dict[str, Any], phase: float) -> dict[str, Any]:
    """The pose is the start of the cycle. Limbs swing from there, and the foot that comes forward is lifted."""
    swing, lift = math.cos(math.tau * phase), 0.14 * math.sin(math.tau * phase)
    hands = [[x * swing, y, z] for x, y, z in pose["hands"]]
    feet = [[x * swing, y, z + max(side * lift, 0)] for side, (x, y, z) in zip((-1, 1), pose["feet"], strict=True)]
    return pose | {"hands": hands, "feet": feet, "twist": pose["twist"] * swing}


def _torso(outfit: dict[str, Any]) -> list[Solid]:
    girth = outfit["girth"]
    belly = max(girth - 1, 0) * 0.08
    trunk = [
        (0.125, 0.17, -0.06),
        (0.112 + belly, 0.15 + belly, 0.14),
        (0.132, 0.185, 0.37),
        (0.11, 0.2, 0.49),
        (0.055, 0.07, 0.55),
    ]
    solids = [
        lathe(colour_of(outfit["coat"]), trunk, 14),
        *placed([ball(colour_of(outfit["trousers"]), 0.1, 0.145, 0.11)], (0, 0, -0.05)),
    ]
    solids += [solid for part in outfit["wears"].split() for solid in prop(part, outfit["coat"], outfit["accent"])]
    neck = limb(colour_of(outfit["skin"]), [(0, 0, 0.52), (0.01, 0, 0.64)], [0.048, 0.044])
    return [*placed(solids, matrix=np.diag([girth, girth, 1.0])), neck]


def _skirts(outfit: dict[str, Any], hips: Floats, chest: Floats, knees: list[Floats]) -> Solid:
    """The coat below the waist, which follows the thighs and opens as they part."""
    girth, length, down = outfit["girth"], outfit["hem"], (knees[0] + knees[1]) / 2 - hips
    length = length if hips[2] > 0.75 else min(length, _THIGH)
    frame = rotation(tilt=-math.degrees(math.atan2(down[0], -down[2])) * (1 if length <= _THIGH else 0.5))
    stride = abs((frame.T @ (knees[0] - knees[1]))[0]) / 2 * length / _THIGH
    hem = (max(0.15 * girth + 0.14 * length, stride + 0.115 * girth), 0.2 * girth + 0.12 * length, -length)
    seat = (0.14 * girth + 0.12 * stride, 0.19 * girth, -0.03)
    rings = lathe((0, 0, 0), [hem, seat, (0.118 * girth, 0.158 * girth, 0.11)], 14).rings
    return Solid(hips + np.concatenate([rings[:2] @ frame.T, rings[2:] @ chest.T]), colour_of(outfit["coat"]), True)


def _head(outfit: dict[str, Any], face: str) -> list[Solid]:
    own = [
        solid
        for part in ("skull", face, *outfit["head"].split())
        for solid in prop(part, outfit["skin"], outfit["hair"])
    ]
    return own + [solid for part in outfit["hat"].split() for solid in prop(part, outfit["coat"], outfit["accent"])]


def _bent(root: Floats, target: list[float], first: float, second: float, toward: list[float]) -> Floats:
    """The root, middle and end of a limb of two bones that reaches for the target, and bends `toward`."""
    offset = np.array(target) - root
    along = offset / np.linalg.norm(offset)
    reach = min(float(np.linalg.norm(offset)), 0.995 * (first + second))
    part = (first**2 - second**2 + reach**2) / (2 * reach)
    out = np.array(toward) - along * (along @ toward)
    middle = root + part * along + math.sqrt(max(first**2 - part**2, 0)) * out / np.linalg.norm(out)
    return np.array([root, middle, root + reach * along])


def _rounded(joints: Floats, end: float) -> Floats:
    root, middle, tip = joints
    near = [middle + (root - middle) * 0.16, middle + (tip - middle) * 0.16]
    return np.array(
        [
            root + (root - middle) * 0.14,
            root,
            near[0],
            (2 * middle + sum(near)) / 4,
            near[1],
            middle + (tip - middle) * end,
        ]
    )


def _arm(outfit: dict[str, Any], joints: Floats) -> list[Solid]:
    radii = np.array([0.035, 0.064, 0.052, 0.05, 0.048, 0.04]) * outfit["girth"]
    sleeve = limb(colour_of(outfit["sleeves"] or outfit["coat"]), _rounded(joints, 0.86), radii.tolist())
    return [sleeve, *placed([ball(colour_of(outfit["skin"]), 0.052, 0.044, 0.054, 10)], joints[-1])]


def _leg(outfit: dict[str, Any], joints: Floats) -> list[Solid]:
    radii = np.array([0.04, 0.078, 0.066, 0.064, 0.063, 0.048]) * outfit["girth"]
    shin = joints[2] - joints[1]
    tilt = 0 if joints[2, 2] < 0.09 and shin[2] < -0.2 else -math.degrees(math.atan2(shin[0], -shin[2]))
    shoe = placed(built("ball main .05 0 -.025 .13 .056 .05", outfit["shoes"], ""), joints[2], rotation(tilt=tilt))
    return [limb(colour_of(outfit["trousers"]), _rounded(joints, 1), radii.tolist()), *shoe]


def in_hand(held: tuple[str, str], hand: Floats, wrist: float) -> list[Solid]:
    """A prop with no grip of its own rests on the hand, no larger than can be carried."""
    solids, grip = prop(*held), art_file("props")["grips"].get(held[0])
    if grip:
        return placed(placed(solids, -np.array(grip[:3])), hand, rotation(tilt=grip[3] + wrist * bool(grip[3])))
    box = bounds(solids)
    size = min(1, 0.42 / np.ptp(box, axis=0).max())
    return placed(solids, hand + np.array([0.04, -0.01, 0.03]), np.eye(3) * size)
