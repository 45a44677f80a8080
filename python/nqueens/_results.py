"""What the functions return."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from . import _native

Start = tuple[int, list[str], list[str]]


@dataclass(frozen=True)
class Count:
    """The result of `count`."""

    n: int
    total: int
    unique: int | None
    """Solutions that differ under turns and reflections. None with placed queens or blocked squares."""
    half_turn: int | None
    """Solutions that a half turn leaves unchanged. None whenever `unique` is."""
    quarter_turn: int | None
    method: str
    published: Literal["match", "none"]
    """Whether a published count confirms it. One that contradicts it raises `MiscountError`."""
    seconds: float
    """Wall time, over all runs of a checkpoint."""


@dataclass(frozen=True)
class Estimate:
    """The result of `estimate`. Each `_low` and `_high` bound a 90% interval."""

    n: int
    method: str
    device: str
    backend: str
    seconds: float
    seconds_low: float
    seconds_high: float
    total: float
    total_low: float
    total_high: float
    from_parts: bool
    """Whether only parts of units were timed, which makes the time too long."""
    longest_unit_seconds: float
    """The most that a killed run loses on one thread or card."""
    memory_bytes: int
    least_memory_bytes: int
    rounds: int
    seed: int


@dataclass(frozen=True)
class Verification:
    """One method that a device has passed."""

    n: int
    method: str
    device: str
    whole: bool
    """Whether the probes cover the board, so that `solutions` is its total."""
    probes: int
    solutions: int


@dataclass(frozen=True)
class Adapter:
    """A GPU, or a driver that stands in for one."""

    index: int
    name: str
    backend: str
    driver: str
    kind: str
    pci_address: str | None


@dataclass(frozen=True)
class Check:
    """The result of `check`. It is true for a solution."""

    flaw: str | None
    """Why it is no solution."""

    def __bool__(self) -> bool:
        return self.flaw is None

    def __str__(self) -> str:
        return self.flaw or "valid"


class Board(tuple[int, ...]):
    """Each row's column, counted from 0. A notebook draws it, up to N = 100."""

    _start: Start | None

    def __new__(cls, columns: Iterable[int], start: Start | None = None) -> "Board":
        board = super().__new__(cls, columns)
        board._start = start
        return board

    def _repr_svg_(self) -> str | None:
        return _native.draw(self, self._start)


class SquareCounts(tuple[tuple[int, ...], ...]):
    """By row and then by column, the solutions with a queen on that square. A notebook draws it as a heat map."""

    _picture: str | None

    def __new__(cls, rows: Iterable[Iterable[int]], picture: str | None = None) -> "SquareCounts":
        counts = super().__new__(cls, map(tuple, rows))
        counts._picture = picture
        return counts

    @property
    def total(self) -> int:
        """All solutions, which each row and each column adds up to."""
        return sum(self[0])

    def _repr_svg_(self) -> str | None:
        return self._picture
