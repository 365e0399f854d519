"""A player that shares no code with ours: a capsule under gravity, stepped with Blender's own collision queries."""

import math
from itertools import pairwise

import bpy  # noqa: F401 (mathutils comes with it)
import numpy as np
from mathutils import Vector
from mathutils.bvhtree import BVHTree

GRAVITY = 10.0
TICK = 1 / 240
SKIN = 0.012
"""Metres by which the capsule may be in a face: heights are rounded to 5 mm, and routes to 1 mm."""
UP = Vector((0, 0, 1))


class Stuck(AssertionError):
    pass


class Capsule:
    """It is told only where each move ends. How fast it flies, and how far it rises, come from the player."""

    def __init__(self, triangles, player):
        corners = np.reshape(triangles, (-1, 3))
        self.tree = BVHTree.FromPolygons(corners.tolist(), np.arange(len(corners)).reshape(-1, 3).tolist())
        self.radius, self.step, self.drop = player["radius"], player["step_height"], player["drop"]
        self.least_up = math.cos(math.radians(player["slope"] + 1))
        length = player["height"] - 2 * self.radius
        self.balls = [UP * (self.radius + one) for one in np.linspace(0, length, 2 + int(3 * length / self.radius))]
        self.take_off = math.sqrt(2 * GRAVITY * player["jump_height"])
        self.running = player["jump_distance"] * GRAVITY / (2 * self.take_off) if self.take_off else 0
        self.feet = None

    def replay(self, route, moves):
        """Raises `Stuck` where a player could not follow it."""
        route = [Vector(point) for point in route]
        self.feet = self._grounded(route[0] + UP * self.step)
        for move in moves:
            points = route[move["first"] : move["last"] + 1]
            if move["move"] == "link":
                self.feet = self._grounded(points[-1] + UP * self.step)
            elif move["move"] == "walk":
                for start, end in pairwise(points):
                    self._walk(start, end)
            else:
                self._fly(points, move["move"] == "jump", move["style"])
            if self.feet is None or abs(self.feet.z - points[-1].z) > self.step + self.radius:
                raise Stuck(f"After {move} the feet are at {self.feet}, not {points[-1]}")

    def _pushes(self, feet):
        for ball in self.balls:
            place, _, _, distance = self.tree.find_nearest(feet + ball, self.radius - SKIN)
            if place is not None:
                yield (feet + ball - place).normalized(), self.radius - SKIN - distance

    def _is_free(self, feet):
        return next(self._pushes(feet), None) is None

    def _grounded(self, feet):
        """Sunk from there, or from as little below as is free, until the foot touches."""
        feet = next((one for drop in np.linspace(0, 2 * self.step, 24) if self._is_free(one := feet - UP * drop)), None)
        if feet is None:
            return None
        bottom = feet.z - 3 * self.step - self.radius
        while (gap := self.tree.find_nearest(feet + self.balls[0])[3] - self.radius + SKIN) > 0.002 and feet.z > bottom:
            feet = feet - UP * gap
        return feet if feet.z > bottom else None

    def _walk(self, start, end):
        for share in np.linspace(0, 1, 2 + int((end - start).xy.length / (self.radius / 3))):
            aim = start.lerp(end, share)
            feet = self._grounded(Vector((aim.x, aim.y, self.feet.z + self.step + 0.03)))
            if feet is None or self.feet.z - feet.z > self.step + 0.4 * self.radius:
                raise Stuck(f"No walking from {self.feet} to {aim}")
            self.feet = feet

    def _fly(self, points, jumps, style):
        start, end, top = points[0], points[-1], max(point.z for point in points)
        if start.z - end.z > max(self.drop, self.step) + SKIN:
            raise Stuck(f"The fall from {start} to {end} kills")
        rising = self.take_off if jumps else 0.0
        speed = self.running or 8 * self.radius
        if style == "arc":
            square = rising**2 - 2 * GRAVITY * (end.z - self.feet.z)
            speed = min((end - start).xy.length * GRAVITY / (rising + math.sqrt(max(square, 1e-9))), self.running)
        elif style == "step-off":
            speed = 3 * self.radius
        feet = self.feet.copy()
        for _ in range(int(30 / TICK)):
            # No tick carries it through a face, however fast it falls.
            tick = min(TICK, self.radius / 3 / max(abs(rising), speed))
            way = (end - feet).xy
            if style != "up-and-on" or feet.z > top - SKIN or rising <= 0:
                feet += way.normalized().to_3d() * min(speed * tick, way.length)
            feet.z += rising * tick - GRAVITY * tick**2 / 2
            rising -= GRAVITY * tick
            is_standing = False
            for normal, depth in list(self._pushes(feet)):
                feet += normal * depth
                is_standing |= normal.z > self.least_up and rising <= 0
                rising = 0.0 if is_standing or (normal.z < -self.least_up and rising > 0) else rising
            if is_standing and (end - feet).xy.length < self.radius * 0.7 and abs(feet.z - end.z) < self.step:
                self.feet = feet
                return
            if rising < 0 and feet.z < end.z - self.step - self.radius:
                break
        raise Stuck(f"The {style} from {start} to {end} ends at {feet}")


def routes_of(result):
    """Each route of an audit's result.json, with its moves."""
    for entry in (*result["markers"], *result["findings"]):
        for suffix in ("", "_back"):
            if f"route{suffix}" in entry:
                yield entry[f"route{suffix}"], entry[f"moves{suffix}"]
