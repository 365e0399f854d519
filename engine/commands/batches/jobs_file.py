"""A jobs file, as the runs that it asks for. A fault in one job is that job's alone."""

import dataclasses
import hashlib
import itertools
import math
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...formats import JOBS_FORMAT
from ...json_files import suggestion
from ...toml_files import read_toml
from ..arguments import parse_run
from ..job import Request

MAX_RUNS = 100_000
_JOB_KEYS = ("command", "name", "seeds", "sweep", "timeout")
_LONGEST_NAME = 40


@dataclass(frozen=True)
class Variant:
    """One job, with one value of each setting that it sweeps. Without a request, `fault` says why."""

    job: str
    name: str
    command: str
    swept: dict[str, Any]
    seeds: range
    timeout: float | None = None
    request: Request | None = None
    fault: str = ""

    def run_name(self, seed: int) -> str:
        return f"{self.name}-{seed:04}"


class Jobs:
    def __init__(self, path: Path, common: Request) -> None:
        """Each run has the seed, `preview` and `blend` of `common`, unless its job says otherwise."""
        self._common = common
        document = JOBS_FORMAT.current(read_toml(path), path.name)
        for key in document.keys() - {"format", "job", "timeout"}:
            raise InputError(f'{path.name} has the unknown key "{key[:80]}"; {suggestion(key, ("job", "timeout"))}')
        self._tables, self._timeout = document.get("job", []), _timeout(document.get("timeout"))
        if not self._tables or not isinstance(self._tables, list) or not all(isinstance(t, dict) for t in self._tables):
            raise InputError(f'{path.name} has no jobs; each is [[job]], and under it command = "dungeon stronghold".')
        self.count = sum(map(self._size, self._tables))
        if self.count > MAX_RUNS:
            raise InputError(f"{path.name} asks for {self.count:,} runs, past the limit of {MAX_RUNS:,}.")

    def variants(self) -> Iterator[Variant]:
        taken = set[str]()
        for table in self._tables:
            command = table.get("command")
            words = [Path(word.strip("\"'")).stem for word in str(command).partition(" -")[0].split()]
            title = str(table.get("name") or " ".join(words) or "job")
            stem = _slug(title)[:_LONGEST_NAME] or "job"
            name = next(one for n in itertools.count(1) if (one := stem + f"-job{n}" * (n > 1)) not in taken)
            taken.add(name)
            job = title if table.get("name") else name
            try:
                yield from self._variants(table, job, name)
            except InputError as error:
                yield Variant(job, name, str(command or ""), {}, range(1), fault=str(error))

    def _size(self, table: dict[str, Any]) -> int:
        try:
            seeds, sweep, _ = self._checked(table)
        except InputError:
            return 1
        return (seeds[1] - seeds[0] + 1) * math.prod(map(len, sweep.values()))

    def _checked(self, table: dict[str, Any]) -> tuple[list[int], dict[str, list[Any]], float | None]:
        for key in sorted(table.keys() - set(_JOB_KEYS)):
            raise InputError(f'The job has the unknown key "{key[:80]}"; {suggestion(key, _JOB_KEYS)}')
        if not isinstance(table.get("command"), str) or not table["command"].strip():
            raise InputError('The job needs a command in quotes, such as command = "dungeon stronghold".')
        seeds, sweep = table.get("seeds", self._common.seed), table.get("sweep", {})
        seeds = seeds if isinstance(seeds, list) else [seeds] * 2
        if len(seeds) != 2 or any(type(seed) is not int for seed in seeds) or not 0 <= seeds[0] <= seeds[1]:
            raise InputError("The seeds are the first and the last, from 0 up, such as [1, 100].")
        if not isinstance(sweep, dict) or not all(isinstance(values, list) and values for values in sweep.values()):
            raise InputError("A sweep gives each setting a list of values, such as sweep = { spread = [0, 0.5, 1] }.")
        distinct = {key: list({_typed(value): value for value in values}.values()) for key, values in sweep.items()}
        return seeds, distinct, _timeout(table.get("timeout", self._timeout))

    def _variants(self, table: dict[str, Any], job: str, name: str) -> Iterator[Variant]:
        (first, last), sweep, timeout = self._checked(table)
        for values in itertools.product(*sweep.values()):
            swept = {
                key: value if type(value) in (int, float) else _typed(value)
                for key, value in zip(sweep, values, strict=True)
            }
            variant = Variant(job, name + _suffix(swept), table["command"], swept, range(first, last + 1), timeout)
            try:
                words = _words(table["command"], dict(zip(sweep, values, strict=True)))
                request = parse_run(
                    [*words[: 1 + (words[:1] == ["grid"])], f"--seed={first}", *words[1 + (words[:1] == ["grid"]) :]]
                )
                if "seeds" in table and request.seed != first:
                    raise InputError("The job has both seeds and --seed; leave one out.")
                flags: dict[str, Any] = {"preview": request.preview and self._common.preview}
                flags |= dict.fromkeys(("blend", "for_scene"), request.blend or self._common.blend)
                seeds = variant.seeds if "seeds" in table else range(request.seed, request.seed + 1)
                yield dataclasses.replace(
                    variant, command=shlex.join(words), seeds=seeds, request=dataclasses.replace(request, **flags)
                )
            except InputError as error:
                yield dataclasses.replace(variant, fault=str(error))


def _words(command: str, swept: dict[str, Any]) -> list[str]:
    """A swept value fills `{its key}` where the command has that, and is otherwise an option. No shell is involved."""
    splitter = shlex.shlex(command, posix=True)
    # A backslash is part of a path, as on Windows.
    splitter.whitespace_split, splitter.escape, splitter.commenters = True, "", ""
    try:
        words = list(splitter)
    except ValueError:
        raise InputError("The command has a quotation mark that is never closed.") from None
    words = words[1:] if words[:1] == ["levelsmith"] else words
    words = [re.sub(r"\{([^{}]+)\}", lambda found: _typed(swept.get(found[1], found[0])), word) for word in words]
    for key, value in swept.items():
        if f"{{{key}}}" not in command and value is not False:
            words.append(f"--{key.lstrip('-').replace('_', '-')}" + f"={_typed(value)}" * (value is not True))
    return words


def _typed(value: Any) -> str:
    return (
        ",".join(map(_typed, value))
        if isinstance(value, list)
        else str(value).lower()
        if isinstance(value, bool)
        else str(value)
    )


def _slug(text: str) -> str:
    return re.sub(r"[^a-z0-9.]+", "-", text.lower()).strip("-.")


def _suffix(swept: dict[str, Any]) -> str:
    """Different for different values, also where letter case does not count."""
    text = "".join(f"_{key}-{value}" for key, value in swept.items())
    slug = "".join(f"_{_slug(key)}-{_slug(str(value))}" for key, value in swept.items())[: 2 * _LONGEST_NAME]
    return slug if slug == text else f"{slug}-{hashlib.sha256(repr(swept).encode()).hexdigest()[:6]}"


def _timeout(value: Any) -> float | None:
    if value is not None and (type(value) not in (int, float) or not value > 0):
        raise InputError("A timeout is a number of seconds above 0.")
    return value
