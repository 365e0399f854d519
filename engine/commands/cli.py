"""The `levelsmith` program: the only part of the engine that prints."""

import argparse
import dataclasses
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from ..disk import file_error
from ..edits import RECORD_FILE, spare_edits
from ..errors import InputError, LevelsmithError, NoSolutionError
from ..progress import Progress, portion
from ..publishing import published_files, publishing
from ..results import Result
from ..studio import NO_BLENDER
from ..templates import resolve
from . import templates
from .arguments import parse, request_of
from .demo import demo_requests
from .job import Blender, Request, SeedSettings
from .registry import COMMANDS, execute

_INTERRUPTED = 130


def main(arguments: Sequence[str], blender: Blender | None = None) -> int:
    try:
        options = parse(arguments)
        if options.command == "batch":
            _run_batch(request_of(options), options.out, blender)
        elif options.command != "templates":
            _run_job(options, blender)
        elif options.name:
            _say(f"Wrote {templates.copy_out(options.name, options.out)}")
        else:
            _say("\n".join(templates.listing()))
    except LevelsmithError as error:
        _complain(str(error))
        return error.exit_status
    except OSError as error:
        _complain(str(file_error(error)))
        return InputError.exit_status
    except KeyboardInterrupt:
        left = "the same command goes on from here" if "batch" in arguments[:1] else "nothing was written"
        _complain(f"Cancelled; {left}.")
        return _INTERRUPTED
    except SystemExit:
        # argparse has printed the help, and Blender's process is not ours to end.
        _write(sys.stdout, "")
    return 0


def _run_batch(request: Request, out: Path, blender: Blender | None) -> None:
    from .batches.ledger import GALLERY_FILE, SUMMARY_FILE
    from .batches.running import run_batch

    with _progress_bar() as progress:
        result = run_batch(dataclasses.replace(request, input=str(resolve(request.input))), out, blender, progress)
    _say("\n".join([": ".join(result.summary), *_remarks(result), f"Wrote {SUMMARY_FILE} and {GALLERY_FILE} to {out}"]))


def _run_job(options: argparse.Namespace, blender: Blender | None) -> None:
    if options.blend and blender is None:
        raise InputError(f"--blend {NO_BLENDER}.")
    is_demo, seed = options.command == "demo", SeedSettings(seed=options.seed).seed
    requests = demo_requests(seed, options.preview, blender is not None) if is_demo else {".": request_of(options)}
    report = []
    failure = None
    renderer, fonts = blender.studio() if blender else ((), "")
    numbered = [f"{name}/{pattern}" for name, one in requests.items() for pattern in COMMANDS[one.command].numbered]
    source = COMMANDS[requests["."].command].own_input(requests["."])
    with publishing(options.out, source, numbered) as staging, _progress_bar() as progress:
        for number, (name, request) in enumerate(requests.items()):
            (staging / name).mkdir(exist_ok=True)
            request = dataclasses.replace(request, earlier=str(options.out / name), renderer=renderer, fonts=fonts)
            stage = portion(progress, number / len(requests), (number + 1) / len(requests))
            result = _run_one(request, staging / name, blender, is_demo and request.preview, stage)
            report += ["; ".join(result.summary), *([] if is_demo else _remarks(result))]
            failure = result.failure()
        report += spare_edits(staging, options.out)
        files = [file for file in published_files(staging) if file.name != RECORD_FILE]
        written = sorted({file.parts[0] + "/" * (len(file.parts) > 1) for file in files})
    _say("\n".join(report))
    if is_demo and blender is None:
        _say(f"The demo's scene {NO_BLENDER}.")
    _say(f"Wrote {', '.join(written)} to {options.out}")
    if failure:
        raise NoSolutionError(failure)


def _run_one(request: Request, folder: Path, blender: Blender | None, render: bool, progress: Progress) -> Result:
    result = execute(request, folder, portion(progress, 0, 0.75 if render else 1))
    if blender is not None and render and request.command not in ("story", "level"):
        progress(0.75, "Rendering")
        blender.render(folder)
    return result


def _remarks(result: Result) -> list[str]:
    return [*result.notes, *result.printed_lines()]


def _say(text: str) -> None:
    _write(sys.stdout, f"{text}\n")


def _complain(text: str) -> None:
    _write(sys.stderr, f"levelsmith: {text}\n")


def _write(stream: TextIO | None, text: str) -> None:
    """Whoever reads it may have gone, as `head` does. The result is in its files, so that is no failure."""
    if stream is None:
        return
    encoding = stream.encoding or "utf-8"
    try:
        stream.write(text.encode(encoding, "replace").decode(encoding))
        stream.flush()
    except OSError:
        # Python would otherwise try the same text again as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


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
