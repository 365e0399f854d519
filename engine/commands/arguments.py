"""The command line's grammar, made from the settings' declarations."""

import argparse
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NoReturn

from ..errors import InputError
from ..json_files import suggestion
from ..settings import Settings
from .batches.settings import BatchSettings
from .job import Request, SeedSettings
from .registry import COMMANDS


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[:1].upper()}{message[1:]}; see `{self.prog} --help`.")


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    return _grammar().parse_args(_with_negatives_attached(arguments))


def parse_run(arguments: Sequence[str]) -> Request:
    """One run of a batch, which has no folder of its own to choose."""
    if not (known := {name.partition(" ")[0] for name in COMMANDS}).intersection(arguments[:1]):
        name = next(iter(arguments), "")
        raise InputError(f'A batch cannot run "{name[:40]}"; {suggestion(name, known)}')
    for word in arguments:
        if word == "-h" or (
            len(flag := word.partition("=")[0]) > 2 and ("--help".startswith(flag) or "--out".startswith(flag))
        ):
            raise InputError(f"A job takes no {word.partition('=')[0]}; each run gets a folder in the batch's own.")
    return request_of(parse(arguments))


def request_of(options: argparse.Namespace) -> Request:
    groups = (BatchSettings,) if options.command == "batch" else COMMANDS[options.command].settings
    settings = {name: getattr(options, name) for group in groups for name in group.declarations()}
    seed, more = SeedSettings(seed=options.seed).seed, options.further_inputs
    return Request(
        options.command,
        options.input,
        settings,
        seed,
        options.preview,
        options.blend,
        further_inputs=more,
        blend=options.blend,
    )


@cache
def _grammar() -> argparse.ArgumentParser:
    parser = _Parser(prog="levelsmith", description="Level design tools. Each command has its own --help.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    about = "Run each tool on a bundled sample, and write a .blend and a rendered picture of each"
    _add_run_options(commands.add_parser("demo", help=about, description=about), "demo")
    about = "Read, make, solve and measure MovingAI grid maps"
    grid = commands.add_parser("grid", help=about, description=about).add_subparsers(required=True, metavar="ACTION")
    for command in COMMANDS.values():
        family, _, name = command.name.rpartition(" ")
        options = (grid if family else commands).add_parser(
            name, help=command.description, description=command.description
        )
        options.set_defaults(command=command.name, further_inputs=[])
        options.add_argument("input", metavar="INPUT", help=command.input_description)
        if command.takes_many:
            options.add_argument("further_inputs", nargs="*", default=[], metavar="MORE", help="further inputs")
        _add_run_options(options, command.name.replace(" ", "-"))
        _add_settings(options, *command.settings, positional=command.second_input)
    about = "Run any commands over ranges of seeds and sweeps of settings. Run again, it goes on where it stopped"
    options = commands.add_parser("batch", help=about, description=about)
    options.set_defaults(further_inputs=[])
    options.add_argument("input", metavar="JOBS", help="a TOML file of jobs, or the name of a template")
    _add_run_options(options, "batch")
    _add_settings(options, BatchSettings)
    about = "List the bundled templates, or copy one out for editing"
    options = commands.add_parser("templates", help=about, description=about)
    options.add_argument("name", nargs="?", metavar="NAME", help="the template to copy")
    options.add_argument("--out", type=Path, default=Path(), metavar="DIR", help="where to copy it (default: here)")
    return parser


def _add_run_options(parser: argparse.ArgumentParser, name: str) -> None:
    default = Path(f"levelsmith-{name}")
    parser.add_argument(
        "--out", type=Path, default=default, metavar="DIR", help=f"where results go (default: {default})"
    )
    parser.add_argument("--blend", action="store_true", help="also write scene.blend")
    parser.add_argument("--no-preview", dest="preview", action="store_false", help="skip the pictures")
    _add_settings(parser, SeedSettings)


def _add_settings(parser: argparse.ArgumentParser, *groups: type[Settings], positional: str = "") -> None:
    """A setting that two groups have is one option, as the later describes it."""
    for name, declared in {name: one for group in groups for name, one in group.declarations().items()}.items():
        flag, about = "--" + name.replace("_", "-"), declared.description.replace("%", "%%")
        if name == positional:
            parser.add_argument(name, nargs="?", default=declared.default, metavar=name.upper(), help=about)
        elif declared.kind is bool:
            parser.add_argument(flag, action="store_true", help=about)
        elif declared.parts:
            repeats: dict[str, Any] = {"action": "append", "default": []} if declared.most else {}
            parser.add_argument(flag, type=lambda text: text.split(","), metavar=declared.layout, help=about, **repeats)
        else:
            about += "" if declared.default in (None, "") else f" (default: {declared.default})"
            metavar = "|".join(declared.choices) if declared.choices else name.upper() if declared.kind is str else "N"
            parser.add_argument(flag, default=declared.default, metavar=metavar, help=about)


def _with_negatives_attached(arguments: Sequence[str]) -> list[str]:
    """argparse takes the value in `--start -3,4` for an option, but not in `--start=-3,4`."""
    result: list[str] = []
    for argument in arguments:
        if result and re.fullmatch(r"--[a-z-]+", result[-1]) and re.match(r"-\.?\d", argument):
            result[-1] += f"={argument}"
        else:
            result.append(argument)
    return result
