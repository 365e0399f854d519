"""The bundled models of each slot, for green land and for dry."""

from collections.abc import Callable, Iterator
from functools import cache

from ....arrays import Floats
from . import buildings, plants, props
from .buildings import HouseStyle
from .modelling import PaintedMesh, rgb

_OAK = ("2f5c26", "8fbd40")
_LIME = ("46722a", "b8d04e")
_BIRCH = ("5c7a28", "d4cf52")
_FIR = ("1c4430", "4f8c45")
_SAGE = ("4f6238", "a3b068")
_MEADOW = ("5c8a30", "a9cc55")
_STRAW = ("74883a", "cfc672")
_TIMBER_HOUSES = (
    HouseStyle(7.5, 5.5, 1, "f0e4c8", "b5533a", "3f7a8c"),
    HouseStyle(6.0, 7.5, 2, "f4ecd8", "a8452f", "4f8248", shows_gable=True, is_stone_below=True),
    HouseStyle(8.5, 6.0, 2, "ecd09a", "56708c", "a8402f"),
    HouseStyle(5.5, 6.5, 1, "f2e6d0", "c9a55a", "a8402f", shows_gable=True),
    HouseStyle(10.5, 6.5, 2, "f4ecd8", "c2683a", "35608f", is_stone_below=True),
    HouseStyle(5.6, 7.0, 2, "e9c6b0", "5d6f7d", "3f7a8c", shows_gable=True),
    HouseStyle(8.0, 5.2, 1, "e6dcc0", "94503a", "d09a34", is_stone_below=True),
    HouseStyle(6.2, 7.0, 3, "dbe2d8", "b5533a", "8c3a34", shows_gable=True, is_stone_below=True),
)
_MUD_HOUSES = (
    HouseStyle(7.0, 6.0, 1, "e2bf8e", "c8452f", "2f7f8f"),
    HouseStyle(8.5, 7.0, 2, "ecd6ae", "2f7f9f", "9c4a2c"),
    HouseStyle(6.0, 6.0, 1, "f2e8d4", "d9962e", "2c62a0", shows_gable=True),
    HouseStyle(7.0, 6.5, 2, "d9a778", "3f8f6a", "2f7f8f"),
    HouseStyle(9.0, 6.0, 1, "e8cb9c", "8f3f6a", "2c62a0"),
)


def castle_colours(is_dry: bool) -> tuple[Floats, Floats]:
    """Of its stone, which bridges share, and of its roofs."""
    return (rgb("dcbd8c"), rgb("3aa0a8")) if is_dry else (rgb("b5ae9f"), rgb("4a6a94"))


@cache
def bundled(slot: str, is_dry: bool) -> tuple[PaintedMesh, ...]:
    return tuple(_MAKERS[slot](is_dry))


def _trees(is_dry: bool) -> Iterator[PaintedMesh]:
    yield plants.broadleaf("Maple", 8, 7.5, 3.2, ("8a4a1c", "eeb03c"))
    yield plants.broadleaf("Lime", 1, 8.0, 3.3, _SAGE if is_dry else _LIME)
    yield plants.broadleaf("Oak", 2, 9.5, 3.8, _OAK)
    yield plants.broadleaf("Beech", 4, 11.0, 3.6, ("35642a", "7fb44a"))
    yield plants.broadleaf("Birch", 3, 9.0, 2.5, _BIRCH, "ddd8c8")
    yield plants.conifer("Pine", 5, 12.0, 3.4, ("245030", "6a9c42"))
    yield plants.conifer("Spruce", 6, 15.0, 3.6, _FIR)
    yield plants.conifer("Fir", 7, 10.0, 2.8, _FIR)


def _palms(is_dry: bool) -> Iterator[PaintedMesh]:
    for seed, (height, lean) in enumerate(((5.0, 0.5), (7.5, 1.2), (9.5, 0.8))):
        yield plants.palm(f"Palm {seed + 1}", seed, height, lean)


def _bushes(is_dry: bool) -> Iterator[PaintedMesh]:
    yield plants.bush("Bush", 1, 1.3, _SAGE if is_dry else _OAK)
    yield plants.bush("Rose", 2, 1.0, _OAK, "e8608a")
    yield plants.bush("Hazel", 3, 1.5, _STRAW if is_dry else _LIME)
    yield plants.bush("Broom", 4, 0.8, _SAGE, "f4d040")


def _grass(is_dry: bool) -> Iterator[PaintedMesh]:
    greens = _STRAW if is_dry else _MEADOW
    for seed, (height, flowers) in enumerate(
        ((0.3, ""), (0.36, "fbf7ea"), (0.42, ""), (0.28, ""), (0.38, "f7d23e"), (0.5, ""), (0.34, ""), (0.44, "9a7be0"))
    ):
        yield plants.grass(f"Grass {seed + 1}", seed, height, greens, "" if is_dry else flowers)


def _rocks(is_dry: bool) -> Iterator[PaintedMesh]:
    stone, moss = ("b98058", "") if is_dry else ("96958f", "7f9c48")
    for seed, size in enumerate(((0.6, 0.5, 0.4), (1.1, 0.8, 0.6), (1.7, 1.4, 1.5), (0.8, 0.7, 0.7), (1.8, 1.3, 0.9))):
        yield plants.rock(f"Rock {seed + 1}", seed, size, stone, moss)


def _houses(is_dry: bool) -> Iterator[PaintedMesh]:
    build = buildings.mud_house if is_dry else buildings.timber_house
    for seed, style in enumerate(_MUD_HOUSES if is_dry else _TIMBER_HOUSES):
        yield build(f"House {seed + 1}", seed, style)


def _landmarks(is_dry: bool) -> Iterator[PaintedMesh]:
    yield buildings.domed_hall("Hall") if is_dry else buildings.chapel("Chapel")


def _keeps(is_dry: bool) -> Iterator[PaintedMesh]:
    yield buildings.keep("Keep", *castle_colours(is_dry))


def _props(is_dry: bool) -> Iterator[PaintedMesh]:
    yield props.well("Well", "c9a55a" if is_dry else "b5533a")
    yield props.stall("Red stall", "cf4434")
    yield props.stall("Blue stall", "3578b0")
    yield props.cart("Cart")
    yield props.barrels("Barrels")
    yield props.lantern("Lantern")


_MAKERS: dict[str, Callable[[bool], Iterator[PaintedMesh]]] = {
    "trees": _trees,
    "palms": _palms,
    "bushes": _bushes,
    "grass": _grass,
    "rocks": _rocks,
    "houses": _houses,
    "landmarks": _landmarks,
    "keeps": _keeps,
    "props": _props,
}
