"""Panels and sheets, without Blender."""

import dataclasses
import sys
from pathlib import Path

import numpy as np
import pytest
import trimesh
from PIL import Image
from pypdf import PdfReader

from levelsmith.engine.commands.cli import main
from levelsmith.engine.commands.job import Request
from levelsmith.engine.commands.registry import run
from levelsmith.engine.stories.boards.casting import bundled_templates
from levelsmith.engine.stories.boards.lexicon import art_file
from levelsmith.engine.stories.boards.loading import load_story
from levelsmith.engine.stories.boards.tableau import Tableau
from levelsmith.engine.stories.pictures.figures import figure, outfits, poses
from levelsmith.engine.stories.pictures.flat import draw_flat
from levelsmith.engine.stories.pictures.framing import project
from levelsmith.engine.stories.pictures.models import prop, recipes, scenery
from levelsmith.engine.stories.pictures.solids import faces_of
from levelsmith.engine.stories.pictures.staging import Staging
from levelsmith.engine.stories.telling.inquiry import inquire
from support.stories import DOMAIN, PROBLEM, ROOMS, told, written


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pixels(number):
    return np.asarray(Image.open(f"out/panels/{number:03}.png")).astype(int)


def sheet_text():
    return "".join("".join(page.extract_text() for page in PdfReader("out/storyboard.pdf").pages).split())


def shots_of(style):
    inquiry = inquire(*load_story("casino"), style=style)
    staging, scenes = Staging(inquiry.casting), inquiry.scenes(inquiry.story)
    beats = zip(inquiry.story.beats, scenes, strict=True)
    return scenes, [staging.shot(beat.key, scene, Tableau(inquiry.casting.roles, beat.after)) for beat, scene in beats]


def test_all_the_art_builds_with_its_faces_outward():
    words, slots = art_file("words"), [slot for template in bundled_templates().values() for slot in template.actors]
    assert {slot.pose for slot in slots} <= set(poses()) and {slot.prop for slot in slots} <= {"", *recipes()}
    assert set(words["sets"]) == set(art_file("sets")) and set(words["outfits"]) == set(outfits())
    assert {*words["props"], *words["creatures"]} <= set(recipes())
    models = [*map(prop, recipes()), *(scenery(name, "oak") for name in words["sets"])]
    models += [figure(look, "", "", "stand", None) for look in outfits()] + [
        figure("courier", "", "", pose, None) for pose in poses()
    ]
    for model in models:
        for solid in model[:40]:
            quads, ends = faces_of(*solid.rings.shape[:2])
            fans = [[face[0], face[n], face[n + 1]] for face in (*quads, *ends) for n in range(1, len(face) - 1)]
            assert trimesh.Trimesh(solid.points, fans, process=False).volume > 0


def test_the_casinos_shots_are_varied_and_hide_no_one():
    templates = set()
    for style in ("violent", "normal", "stealth"):
        scenes, shots = shots_of(style)
        templates |= {scene.template for scene in scenes}
    assert len(templates) >= 20 and len({shot.digest() for shot in shots}) >= 25
    assert len({shot.camera.lens for shot in shots}) >= 5
    assert {piece.disguise for shot in shots for piece in shot.pieces if piece.name == "wren"} == {
        "",
        "waiter",
        "courier",
    }
    for shot in shots[::3]:
        whole = np.asarray(draw_flat(shot, (160, 90))).astype(int)
        for piece in (piece for piece in shot.pieces if piece.is_subject and piece.kind == "figure"):
            empty = dataclasses.replace(shot.environment, art=dataclasses.replace(shot.environment.art, image="none"))
            alone = np.asarray(
                draw_flat(dataclasses.replace(shot, environment=empty, pieces=(piece,)), (160, 90))
            ).astype(int)
            own = alone[..., 3] == 255
            assert (np.abs(whole - alone).max(axis=-1)[own] < 40).mean() > 0.6
            assert 0 < project(shot.camera, piece.box.mean(axis=0))[0] < 1


def test_any_pddl_gives_panels_and_a_sheet_and_a_shorter_story_leaves_none_behind():
    files = written("d.pddl", DOMAIN), written("p.pddl", PROBLEM)
    result = told(*files, pictures=True)
    assert {path.name for path in Path("out").iterdir()} == {
        "casting.toml",
        "plan.txt",
        "result.json",
        "storyboard.pdf",
        "preview.png",
        "panels",
    }
    assert [panel["caption"] for panel in result["panels"][:2]] == [
        "The player goes from the yard to the hall.",
        "The player takes the key.",
    ]
    assert len({pixels(number).tobytes() for number in range(1, 5)}) == result["drawn"] == 4
    assert all(
        "".join(text.split()) in sheet_text()
        for text in [result["subplans"][0]["heading"], *(one["caption"] for one in result["panels"])]
    )
    assert told(*files, "--what-if", "1: unset (locked vault)", pictures=True)["drawn"] == 0
    assert sorted(path.name for path in Path("out/panels").iterdir()) == ["001.png", "002.png"]


def test_only_a_changed_panel_is_drawn_again():
    level = written("level.toml", ROOMS)
    told(level, pictures=True)
    before = [pixels(number) for number in range(1, 5)]
    board = '[panels."(go hero gate hall)"]\ncamera = { position = [0, -5, 1], rotation = [88, 0, 0] }'
    assert told(level, "--board", written("b.toml", board), pictures=True)["drawn"] == 1
    assert [np.array_equal(old, pixels(number)) for number, old in enumerate(before, 1)] == [True, True, False, True]


def test_long_and_foreign_captions_are_whole():
    caption = "Ключ {0} <b>**κλειδί**</b> \\\\ " + "and on " * 250 + "The end."
    result = told(written("level.toml", ROOMS + f'[actions.take]\ncaption = "{caption}"'), pictures=True)
    assert "".join(result["panels"][0]["caption"].split()) in sheet_text() and "**κλειδί**" in sheet_text()
    assert pixels(1).shape[0] > 400 and (pixels(1)[-2:] == 255).all() and (pixels(1)[-20:] < 128).any()


def test_each_layer_takes_an_image():
    for name, colour, size in (
        ("sky", (0, 0, 255, 255), 64),
        ("wall", (0, 255, 0, 128), 64),
        ("hero", (255, 0, 0, 255), 32),
    ):
        Image.new("RGBA", (size, 64), colour).save(f"{name}.png")
    art = '[cast]\ngate.image = "wall.png"\nhero.poses.reach.image = "hero.png"\n[atmospheres.day]\nimage = "sky.png"'
    told(written("level.toml", ROOMS + art), pictures=True)

    def share(number, colour):
        return (np.abs(pixels(number)[:180] - colour).max(axis=-1) < 3).mean()

    assert share(1, (0, 128, 127)) > 0.4 and share(1, (255, 0, 0)) > 0.05
    assert share(2, (255, 0, 0)) == share(3, (0, 128, 127)) == 0


def test_panels_are_flat_when_blender_cannot_render(tmp_path):
    request = Request(
        "story", written("level.toml", ROOMS), {"width": 320}, renderer=[sys.executable, "-c", "raise SystemExit(9)"]
    )
    (tmp_path / "out").mkdir()
    result = run(request, tmp_path / "out")
    assert result["look"] == "flat" and "graphics driver" in result["notes"][0] and pixels(4).std() > 20


@pytest.mark.parametrize(
    ("board", "words"),
    [
        ('[cast]\nhero.image = "gone.png"', "gone.png, which is not there"),
        ('[cast]\nhero.image = "level.toml"', "not a picture"),
        ('[cast]\nhero.colour = "reddish"', "no colour"),
        ('[actions.go]\ntemplate = "wlak"', 'did you mean "walk"'),
        ('[templates.a]\nactors = [{ who = "actor", pose = "rnu" }]', 'did you mean "run"'),
        ("format = 2", "board format 2"),
    ],
)
def test_a_fault_in_a_board(board, words, capsys):
    assert main(["story", written("level.toml", ROOMS), "--board", written("b.toml", board), "--width", "320"]) == 2
    assert words in capsys.readouterr().err
