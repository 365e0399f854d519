"""Settings are declared once, as dataclass fields; flags, properties and tooltips come from them."""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from .errors import InputError

LARGEST_NUMBER = 10**12


@dataclass(frozen=True)
class Setting:
    """One setting. A default of None means automatic, or not in use."""

    default: Any
    label: str
    description: str
    kind: type = float
    minimum: float = -LARGEST_NUMBER
    maximum: float = LARGEST_NUMBER
    choices: Mapping[str, str] | None = None
    """Each allowed value, with its description."""
    parts: tuple[str, ...] = ()
    """The names of the numbers, if the value is several, such as X and Y."""
    optional_parts: int = 0
    """How many of the last may be left out."""
    most: int = 0
    """If the value is a list of such values, how long it may be."""
    unit: str = ""
    """`m`, `px` or nothing."""
    suggestion: Any = None
    """What a form shows once an automatic setting is switched to manual."""
    is_path: bool = False
    """Whether a form offers to browse for it."""

    def checked(self, value: Any) -> Any:
        """The value in its declared type, if it is allowed."""
        if value is None and self.default is None:
            return None
        if self.choices is not None:
            if value not in self.choices:
                raise InputError(f"{self.label} must be one of {', '.join(self.choices)}, not {value!r}.")
            return value
        if self.kind in (bool, str):
            return self.kind(value)
        if not self.parts:
            return self._checked_number(value)
        if not self.most:
            return self._checked_parts(value)
        if isinstance(value, str) or not hasattr(value, "__len__") or len(value) > self.most:
            raise InputError(f"{self.label} must be a list of at most {self.most:,}, each {self.layout}.")
        return tuple(map(self._checked_parts, value))

    @property
    def layout(self) -> str:
        """The parts as they are typed, such as X,Y[,Z]."""
        needed = len(self.parts) - self.optional_parts
        return ",".join(self.parts[:needed]) + "".join(f"[,{part}]" for part in self.parts[needed:])

    def _checked_parts(self, value: Any) -> tuple[float, ...]:
        counts = range(len(self.parts) - self.optional_parts, len(self.parts) + 1)
        if isinstance(value, str) or not hasattr(value, "__len__") or len(value) not in counts:
            raise InputError(f"{self.label} must be {' or '.join(map(str, counts))} numbers, {self.layout}.")
        return tuple(self._checked_number(part) for part in value)

    def _checked_number(self, value: Any) -> float:
        try:
            number = int(value) if self.kind is int and str(value).isdecimal() else float(value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if not self.minimum <= number <= self.maximum or self.kind(number) != number:
            noun = "whole number" if self.kind is int else "number"
            raise InputError(f"{self.label} must be a {noun} from {self.minimum:,} to {self.maximum:,}, not {value}.")
        return self.kind(number)


def setting(default: Any, label: str, description: str, **details: Any) -> Any:
    """A dataclass field that carries its `Setting`."""
    if default is not None and "parts" not in details:
        details.setdefault("kind", type(default))
    declaration = Setting(default, label, description, **details)
    return dataclasses.field(default=default, metadata={"setting": declaration})


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A group of settings, checked when it is made."""

    def __post_init__(self) -> None:
        for name, declaration in self.declarations().items():
            object.__setattr__(self, name, declaration.checked(getattr(self, name)))

    @classmethod
    def declarations(cls) -> dict[str, Setting]:
        return {field.name: field.metadata["setting"] for field in dataclasses.fields(cls)}

    @classmethod
    def among(cls, values: Mapping[str, Any]) -> Self:
        """This group, from the values of a job that has several."""
        return cls(**{name: values[name] for name in cls.declarations() if name in values})

    def values(self) -> dict[str, Any]:
        return dataclasses.asdict(self)
