"""A template, filled in from the action and the state: the paper's instantiation."""

import dataclasses
import zlib
from collections.abc import Collection
from typing import Any

import numpy as np

from ..boards.casting import Casting, Scene
from ..boards.guessing import NEUTRAL
from ..boards.lexicon import art_file, lexicon, look_for, words_in
from ..boards.model import Direction, Member, Slot
from ..boards.roles import NOBODY, fact_from
from ..boards.tableau import Tableau
from ..pddl.model import doors_among, written
from ..pddl.syntax import folded
from ..timing.facts import deadline_in
from .blocking import DOOR_LOOKS, Blocking, beside
from .checking import check_art
from .figures import outfits, poses
from .framing import frame
from .models import colour_of, recipes
from .motion import with_straight_path
from .shot import Mood, Shot, StagePiece, as_document
from .sidelines import on_sidelines
from .site import StorySite

_POSITIONS = {"far-left": -2.0, "left": -0.8, "centre": 0.0, "right": 0.8, "far-right": 2.0}
_FACINGS = {"right": -20, "left": 200, "camera": -90, "away": 90}
_MOST_EXTRAS, _MOST_LOOSE, _MOST_IN_WINGS = 3, 3, 80
_SIGNS = ("arrow", "clock", "mirror")
"""These props only stand for an idea. In a real level they would pass for its furniture."""
_COATS = ("#3f6fb0", "#b5533c", "#4d8a55", "#8a5aa6", "#c79a35", "#2f8f94", "#b04a78", "#6d7686")
_WALLS = ("#c9b79a", "#a9bcc4", "#c7a9a0", "#aebda2", "#b9aec9", "#d1c48f", "#9fb0c9", "#c2b1a8")


def _number(text: str) -> int:
    return zlib.crc32(text.encode())


class Staging:
    def __init__(self, casting: Casting, site: StorySite | None = None) -> None:
        self._casting, self._board, self._roles = casting, casting.board, casting.roles
        self._site = site
        check_art(casting)

    def shot(self, key: str, scene: Scene, now: Tableau, stamp: str = "", changed: Collection[str] = ()) -> Shot:
        """`now` is the moment after the action. A key always gets the same angle, so pictures can be kept.

        Of those who only happen to be there, the `changed` are shown first.
        """
        place = scene.names["place"]
        own, environment = self._board.panels.get(key, Direction()), self.environment(place)
        site = self._site if self._site and environment.art == self._site.sets.get(place) else None
        template = self._casting.templates["enter" if site and scene.template == "walk" else scene.template]
        cast = [(slot, piece) for slot in template.actors if (piece := self._cast(slot, scene, now))]
        size, variant = template.shots[_number(key) % len(template.shots)], _number(key) // 7
        if any(piece.is_animate for _, piece in cast):
            # A close shot would cut a short figure off at the neck, and a broad one needs more room.
            size = "full" if size in ("medium", "close") else size
            cast = [(slot, _further_out(piece) if piece.is_animate else piece) for slot, piece in cast]
        blocked = None
        if site:
            cast = [(slot, piece) for slot, piece in cast if slot.prop not in _SIGNS]
            doors = (n for n, (slot, _) in enumerate(cast) if slot.prop in DOOR_LOOKS or slot.who == "?door")
            blocking = Blocking(site, scene, environment, [piece for _, piece in cast], next(doors, None))
            blocked = blocking.blocked(size, variant)
            environment, camera = blocked.environment, own.camera or blocked.camera
            subjects = [piece.marked(own.marks) for piece in blocked.subjects]
        else:
            environment = environment.marked(own.marks) if environment.art.is_solid else environment
            subjects = [with_straight_path(piece.marked(own.marks)) for _, piece in cast]
            camera = own.camera or frame(environment, subjects, size, variant)
        shown = {piece.name for piece in subjects} | {self._named(slot.holds, scene) for slot in template.actors}
        others = [name for name in now.contents(place) if name not in shown and name not in now.hidden]
        others = others if place else []
        dropped = [self.piece(name, now) for name in others if name in own.marks and self._roles.kind(name) == "item"]
        subjects += [dataclasses.replace(piece, size=_fit(piece, 0.6)).marked(own.marks) for piece in dropped]
        others = sorted(set(others) - {piece.name for piece in dropped}, key=lambda name: (name not in changed, name))
        extras: list[StagePiece] = []
        if blocked:
            for group in self._bystanders(others, now):
                extras += beside(blocked._replace(camera=camera), [*subjects, *extras], group)
        else:
            extras = on_sidelines(self._bystanders(others, now), camera, environment, subjects)
        pieces = subjects + [piece.marked(own.marks) for piece in extras]
        speaker = scene.names.get("other") or scene.names["actor"]
        return Shot(environment, tuple(pieces), camera, self._moods(now), scene.says, speaker * bool(scene.says), stamp)

    def environment(self, place: str) -> StagePiece:
        member, sets = self._board.member(place), art_file("sets")
        # Of a level of rooms we know that it is indoors. Of another, a wrong set would be worse than none.
        unknown = (
            ("room", "library", "landing", "room")[_number(place) % 4] if self._roles.level.is_generated else "stage"
        )
        look = self._look(place, member, "sets") or unknown
        # Places that share a set differ in the colour of their walls.
        own, other = colour_of(sets[look]["main"]), colour_of(_WALLS[_number(place) % len(_WALLS)])
        share = 0 if look in (place, member.look) else 0.9 if look in ("room", "landing", "stage") else 0.3
        colour = member.colour or "#" + bytes(round(a + share * (b - a)) for a, b in zip(own, other, strict=True)).hex()
        tag = self._casting.wording.tag(place) if place else ""
        art = member.art or (self._site.sets.get(place) if self._site else None) or member.art
        return StagePiece("set", look, colour, place, tag, art=art)

    def piece(self, name: str, now: Tableau, pose: str = "stand") -> StagePiece:
        """Someone or something of the level, at the origin, as they look now."""
        member, tag = self._board.member(name), self._casting.wording.tag(name)
        if self._roles.kind(name) != "character":
            look = self._look(name, member, "props") or ("parcel" if self._roles.kind(name) == "item" else "scroll")
            return StagePiece(
                "prop", look, member.colour or _COATS[_number(name) % len(_COATS)], name, tag, art=member.art
            )
        worn = now.disguise.get(name, "")
        dressed = self._board.cast.get(worn, Member())
        choices = [f"{worn}/{pose}", worn, pose] if worn else [pose]
        chosen = next((key for key in choices if member.poses.get(key)), "")
        art = member.poses.get(chosen) or member.art
        rig: dict[str, Any] = {"art": art}
        if art.is_solid and chosen in ("", worn):
            rig |= {"is_animate": True, "clip": member.clips.get(pose, "")}
        if member.look not in outfits() and (creature := self._look(name, member, "creatures")):
            return StagePiece(
                "prop",
                creature,
                member.colour or "slate",
                name,
                tag,
                pose="lie" if poses()[pose].get("fall") else pose,
                **rig,
            )
        look, disguise = self._outfit(name, member), self._outfit(worn, dressed) if worn else ""
        wearer, of_wearer = (worn, dressed) if worn else (name, member)
        colour = of_wearer.colour or _COATS[_number(wearer) % len(_COATS)] * (
            (disguise or look) in ("man", "woman", "someone")
        )
        if not colour and not of_wearer.look and not look_for("outfits", wearer) and wearer != self._roles.hero:
            # Those who are dressed by their type must still be told apart.
            colour = _COATS[_number(wearer) % len(_COATS)]
        is_garment = self._roles.level.is_generated
        tag += f", {'in' if is_garment else 'as'} {self._casting.wording.label(worn)}" if worn else ""
        return StagePiece("figure", look, colour, name, tag, pose=pose, disguise=disguise, **rig)

    def wings(self, moments: list[Tableau]) -> dict[str, Any]:
        """The places, and everyone and everything that could be moved between them, for a stage to be changed on."""
        names, changing = list(moments[-1].world.level.objects), self._roles.level.changing
        places = [name for name in names if self._roles.kind(name) == "place"][:_MOST_IN_WINGS]
        things = [name for name in names if self._roles.kind(name) in ("character", "item")][:_MOST_IN_WINGS]
        level = self._roles.level
        clock, ways = (
            level.clock,
            doors_among(level.facts) if level.is_generated else (),
        )
        doors = sorted({tuple(sorted(ends)) for ends in ways})
        return {
            "places": {name: self._casting.wording.tag(name) for name in places},
            "things": {name: as_document(self.piece(name, moments[0])) for name in things},
            "people": [name for name in things if self._roles.kind(name) == "character"],
            "atmospheres": list(self._board.atmospheres),
            "facts": sorted({written(fact) for now in moments for fact in now.world.facts if fact[0] in changing})[
                :2000
            ],
            "doors": [" and ".join(map(self._casting.wording.tag, ends)) for ends in doors[:2000]],
            "guards": [self._casting.wording.typed(guard.name) for guard in clock.guards] if clock else [],
            "has_deadline": bool(clock) and deadline_in(moments[-1].world.facts) is not None,
            "types": sorted(self._roles.level.supertypes),
            "within": [{name: now.within.get(name, "") for name in things} for now in moments],
        }

    def _outfit(self, name: str, member: Member) -> str:
        is_hero = name in (self._roles.hero, NOBODY) and not member.look and not self._look(name, member, "outfits")
        # A name does not say what someone looks like.
        unknown = "man" if self._roles.level.is_generated else "someone"
        return "ranger" if is_hero else self._look(name, member, "outfits") or unknown

    def _look(self, name: str, member: Member, kind: str) -> str:
        known = {
            "sets": art_file("sets"),
            "outfits": outfits(),
            "props": recipes(),
            "creatures": art_file("words")["creatures"],
        }[kind]
        names = [name, *self._roles.classes(name)]
        if kind == "sets" and not self._roles.level.is_generated:
            names = [" ".join(word for word in words_in(one) if word not in lexicon("vague")) for one in names]
        return member.look if member.look in known else look_for(kind, folded(member.look), *names)

    def _named(self, who: str, scene: Scene) -> str:
        who = folded(who).lstrip("?")
        return scene.names.get(who, who if who in self._roles.level.objects else "")

    def _cast(self, slot: Slot, scene: Scene, now: Tableau) -> StagePiece | None:
        name, held = self._named(slot.who, scene), self._named(slot.holds, scene)
        if not name and not slot.prop:
            return None
        pose = "lie" if scene.template == NEUTRAL and name in now.down else slot.pose
        piece = self.piece(name, now, pose) if name else StagePiece("prop", slot.prop)
        is_living = bool(name) and self._roles.kind(name) == "character"
        turn = (
            slot.faces
            if not isinstance(slot.faces, str)
            else _FACINGS[slot.faces]
            if is_living
            else 180 * (slot.faces == "left")
        )
        at = (_POSITIONS[slot.at], 0, 0) if isinstance(slot.at, str) else slot.at
        size = slot.size * (_fit(piece, 0.6) if name and not is_living and at[2] > 0.5 else 1)
        if name and not is_living and not at[2]:
            size *= max(1, 0.9 / np.ptp(piece.box, axis=0).max().round(2))
        if piece.kind == "prop" and is_living:
            at = (at[0] * 1.9, at[1], at[2])
        if held and piece.kind == "figure":
            item = self.piece(held, now)
            piece = (
                dataclasses.replace(piece, held=(item.look, item.colour), held_tag=item.tag)
                if item.kind == "prop"
                else piece
            )
        return dataclasses.replace(piece, at=at, turn=turn, size=float(size))

    def _bystanders(self, names: list[str], now: Tableau) -> list[list[StagePiece]]:
        """Whoever else is there, each alone, and the loose things together on a table."""
        people = [name for name in names if self._roles.kind(name) == "character"][:_MOST_EXTRAS]
        loose = [self.piece(name, now) for name in names if self._roles.kind(name) == "item"][:_MOST_LOOSE]
        groups = [
            [self.piece(name, now, "lie" if name in now.down else "fold" if _number(name) % 2 else "stand")]
            for name in people
        ]
        groups = [[dataclasses.replace(one, turn=180 if one.pose == "lie" else -90)] for (one,) in groups]
        if loose:
            places = np.linspace(-0.42, 0.42, len(loose)) * (len(loose) > 1)
            groups.append(
                [
                    dataclasses.replace(one, at=(round(float(x), 2), 0, 0.8), size=_fit(one, 0.38))
                    for one, x in zip(loose, places, strict=True)
                ]
            )
            groups[-1].append(StagePiece("prop", "sideboard"))
        return groups

    def _moods(self, now: Tableau) -> tuple[Mood, ...]:
        def holds(text: str) -> bool:
            fact = fact_from(text)
            return (fact[1:] not in now.world.known) if fact[:1] == ("not",) else fact in now.world.known

        active = (one for one in self._board.atmospheres.values() if all(map(holds, one.when)))
        return tuple(Mood(one.tint, min(max(one.strength, 0), 1), one.art) for one in active)


def _further_out(piece: StagePiece) -> StagePiece:
    x, y, z = piece.at
    return dataclasses.replace(piece, at=(round(x + 0.2 * float(np.sign(x)), 2), y, z))


def _fit(piece: StagePiece, largest: float) -> float:
    return round(min(1, largest / float(np.ptp(piece.box, axis=0).max())), 2)
