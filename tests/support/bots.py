"""A player who follows an export's solution, with the controls that a person has."""

import math

import numpy as np

from levelsmith.engine.games.play.game import Controls


def walks_of(level):
    """From the level.json of a glTF export: each step's target and the places to pass, with Z up."""
    markers = {marker["name"]: marker for marker in level["markers"]}
    for step in level["solution"]["steps"]:
        yield markers[step["target"]], np.array(step["path"])[:, [0, 2, 1]] * [1, -1, 1]


def bearing(game, place):
    """How far it is in plan, and by how many degrees to turn left to face it."""
    x, y = np.subtract(place[:2], game.body.feet[:2])
    return math.hypot(x, y), (math.degrees(math.atan2(y, x)) - game.heading + 180) % 360 - 180


def walk_to(game, place, seconds=30):
    """Returns all that was said on the way. It stops short if something is in the way."""
    said = []
    for _ in range(60 * seconds):
        distance, turn = bearing(game, place)
        if distance < 0.06 or game.recording.is_finished:
            break
        before = game.body.feet.copy()
        game.turn(turn, 0)
        said += [happening.text for happening in game.step(Controls(forward=1), 1 / 60) if happening.text]
        if math.dist(before, game.body.feet) > 1:  # A link or a hazard has moved the player.
            break
        if math.dist(before, game.body.feet) < 1e-3:
            break
    return list(dict.fromkeys(said))


def play_through(game, level):
    said = []
    for _, path in walks_of(level):
        arrival = game.body.feet.copy()
        for place in path:
            said += walk_to(game, place)
            if math.dist(game.body.feet[:2], place[:2]) > 1 and math.dist(arrival, game.body.feet) > 1:
                break
    return said
