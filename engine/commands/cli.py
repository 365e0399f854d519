"""The `levelsmith` program: the only part of the engine that prints."""

import argparse
import dataclasses
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

from ..errors import InputError, LevelsmithError
from ..progress import Progress, portion
from ..results import RESULT_FILE, published_files, publishing
from ..words import figure
from . import templates
from .arguments import parse
from .demo import demo_requests
from .job import Request, SeedSettings
from .registry import COMMANDS, run

_INTERRUPTED = 130
_AREAS_PRINTED = 5
_NO_BLENDER = 'needs Blender: run `blender --background --command levelsmith`, or install "levelsmith[blender]"'


class Blender(Protocol):
    """What the program asks of Blender, which the engine cannot import."""

    def write_blend(self, folder: Path) -> None:
        """Write `scene.blend` from the result in this folder."""

    def render(self, folder: Path) -> None:
        """Write `render.png` from the `scene.blend` in this folder."""

    def studio(self) -> tuple[Sequence[str], str]:
        """A request's `renderer` and `fonts`."""


def main(arguments: Sequence[str], blender: Blender | None = None) -> int:
    try:
        options = parse(arguments)
        if options.command != "templates":
            _run_job(options, blender)
        elif options.name:
            _say(f"Wrote {templates.copy_out(options.name, options.out)}")
        else:
            _say("\n".join(templates.listing()))
    except LevelsmithError as error:
        print(f"levelsmith: {error}", file=sys.stderr)
        return error.exit_status
    except KeyboardInterrupt:
        print("levelsmith: Cancelled; nothing was written.", file=sys.stderr)
        return _INTERRUPTED
    except SystemExit:
        pass  # argparse has printed the help, and Blender's process is not ours to end.
    return 0


def _run_job(options: argparse.Namespace, blender: Blender | None) -> None:
    if options.blend and blender is None:
        raise InputError(f"--blend {_NO_BLENDER}.")
    is_demo, seed = options.command == "demo", SeedSettings(seed=options.seed).seed
    if is_demo:
        requests = demo_requests(seed, options.preview, for_scene=blender is not None)
    else:
        if options.blend and not COMMANDS[options.command].has_scene:
            raise InputError(f"{options.command} writes no scene; leave out --blend.")
        names = [name for group in COMMANDS[options.command].settings for name in group.declarations()]
        settings = {name: getattr(options, name) for name in names}
        request = Request(options.command, options.input, settings, seed, options.preview, options.blend)
        requests = {".": dataclasses.replace(request, further_inputs=options.further_inputs)}

    report = []
    renderer, fonts = blender.studio() if blender else ((), "")
    numbered = [f"{name}/{pattern}" for name, one in requests.items() for pattern in COMMANDS[one.command].numbered]
    source = Path(requests["."].input)
    source = source / RESULT_FILE if source.is_dir() and COMMANDS[requests["."].command].reads_results else source
    with publishing(options.out, source, numbered) as staging, _progress_bar() as progress:
        for number, (name, request) in enumerate(requests.items()):
            (staging / name).mkdir(exist_ok=True)
            request = dataclasses.replace(request, earlier=str(options.out / name), renderer=renderer, fonts=fonts)
            stage = portion(progress, number / len(requests), (number + 1) / len(requests))
            result = _run_one(request, staging / name, blender, is_demo and request.preview, stage)
            report += ["; ".join(result["summary"]), *([] if is_demo else _remarks(result))]
        written = sorted({file.parts[0] + "/" * (len(file.parts) > 1) for file in published_files(staging)})
    _say("\n".join(report))
    if is_demo and blender is None:
        _say(f"The demo's scene {_NO_BLENDER}.")
    _say(f"Wrote {', '.join(written)} to {options.out}")


def _run_one(
    request: Request, folder: Path, blender: Blender | None, render: bool, progress: Progress
) -> dict[str, Any]:
    result = run(request, folder, portion(progress, 0, 0.6 if request.for_scene else 1))
    if blender is not None and request.for_scene:
        progress(0.6, "Building the scene")
        blender.write_blend(folder)
        if render and request.command != "story":
            progress(0.75, "Rendering")
            blender.render(folder)
    return result


def _remarks(result: dict[str, Any]) -> Iterator[str]:
    yield from result["notes"]
    yield from result.get("printed", [])
    for area in result.get("other_areas", [])[:_AREAS_PRINTED]:
        yield f"  --pick {area['pick'][0]:.9g},{area['pick'][1]:.9g} keeps {figure(area['area'])} m²"


def _say(text: str) -> None:
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding))


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    """A bar on standard error, when that is a terminal."""
    from tqdm import tqdm

    with tqdm(total=1.0, bar_format="{percentage:3.0f}% {bar:30} {desc}", leave=False, disable=None, miniters=0) as bar:

        def show(share: float, step: str) -> None:
            new_step = not bar.disable and step != bar.desc
            bar.set_description_str(step, refresh=False)
            bar.update(share - bar.n)
            if new_step:
                bar.refresh()

        yield show
