"""An audit's floors as narrow rectangles, which a scene colours."""

from typing import Any

import numpy as np

from ..games.moving.stances import EAST
from .audit import Audit


def strips_of(audit: Audit) -> dict[str, Any]:
    """`corners` is (N, 4, 3). Each strip has its `findings` number or -1, and its `exposures` or NaN."""
    mobility = audit.mobility
    stances, waypoints = mobility.stances, mobility.waypoints
    own = waypoints.members(np.flatnonzero(audit.is_drawn))
    own = own[np.lexsort((own, waypoints.of[own]))]
    # A strip is a row of one waypoint, as far as it is level.
    goes_on = (stances.links[EAST, own[:-1]] == own[1:]) & (np.diff(waypoints.of[own]) == 0)
    goes_on &= np.abs(np.diff(stances.floors[own])) < mobility.space.step / 4
    firsts, lasts = own[np.append(True, ~goes_on)], own[np.append(~goes_on, True)]
    half = mobility.space.cell / 2
    wests, easts = stances.points(firsts), stances.points(lasts)
    corners = np.stack([wests, easts, easts, wests], axis=1) + half * np.array(
        [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]
    )
    owners = waypoints.of[firsts]
    exposures = np.where(audit.is_reached, audit.exposures, np.nan)[owners]
    return {"corners": corners.astype(np.float32), "findings": audit.finding_of[owners], "exposures": exposures}
