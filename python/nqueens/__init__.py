"""An exact N-Queens counter for any GPU or CPU.

>>> import nqueens
>>> nqueens.count(8).total
92

A square is `(row, column)` counted from 0, or its name in chess, such as `"b4"`. A `device` is what the command's
`--device` takes, such as `"cpu"`, `"gpus"` or an adapter's index, or a list of those.
"""

import json
import operator
import os
import sys
from collections.abc import Iterable, Iterator
from typing import Any, SupportsIndex

from . import _native
from ._errors import DeviceError, Error, FileError, InputError, MiscountError
from ._results import Adapter, Board, Check, Count, Estimate, SquareCounts, Start, Verification
from ._view import View

__all__ = [
    "Adapter",
    "Board",
    "Check",
    "Count",
    "DeviceError",
    "Error",
    "Estimate",
    "FileError",
    "InputError",
    "MiscountError",
    "SquareCounts",
    "Verification",
    "bench",
    "by_square",
    "check",
    "count",
    "devices",
    "estimate",
    "solutions",
    "solve",
    "verify",
]
__version__ = _native.VERSION

_Squares = Iterable[str | Iterable[SupportsIndex]]
_Devices = str | SupportsIndex | Iterable[str | SupportsIndex]

# Mesa's device-select layer looks for a display, and complains on stderr when there is none.
if sys.platform == "linux" and "MESA_VK_DEVICE_SELECT" not in os.environ:
    os.environ.setdefault("NODEVICE_SELECT", "1")


def count(
    n: SupportsIndex,
    *,
    place: _Squares = (),
    blocked: _Squares = (),
    method: str | None = None,
    device: _Devices = "auto",
    threads: SupportsIndex | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    progress: bool = True,
) -> Count:
    """Counts the solutions of the N x N board that have a queen on each of `place`, and none on `blocked`.

    `method` is `"carry-chain"`, `"color-split"` or `"necklace"`, and by default the fastest. A `checkpoint` is saved
    as the count goes, also on Ctrl-C, and the same call resumes it.
    """
    with View(f"N = {n}", progress) as view:
        return Count(**_native.count(_start(n, place, blocked), method, _names(device), threads, checkpoint, view))


def by_square(
    n: SupportsIndex,
    *,
    place: _Squares = (),
    blocked: _Squares = (),
    device: _Devices = "auto",
    threads: SupportsIndex | None = None,
    progress: bool = True,
) -> SquareCounts:
    """Counts for each square the solutions with a queen on it, as `by_square(n)[row][column]`."""
    with View(f"N = {n}", progress) as view:
        return SquareCounts(*_native.by_square(_start(n, place, blocked), _names(device), threads, view))


def estimate(
    n: SupportsIndex,
    *,
    place: _Squares = (),
    blocked: _Squares = (),
    method: str | None = None,
    device: _Devices = "auto",
    threads: SupportsIndex | None = None,
    seconds: float = 10,
    seed: SupportsIndex | None = None,
) -> Estimate:
    """Predicts the time and the total of a count on one device, by sampling its work for `seconds`."""
    start = _start(n, place, blocked)
    found = json.loads(_native.estimate(start, method, _names(device), threads, seconds, seed, View(f"N = {n}")))
    return Estimate(**found | {"seed": int(found["seed"])})


def solutions(
    n: SupportsIndex, *, unique: bool = False, place: _Squares = (), blocked: _Squares = ()
) -> Iterator[Board]:
    """Yields the boards in lexicographic order. With `unique`, only the smallest of each symmetry class."""
    start = _start(n, place, blocked)
    return (Board(columns, start) for columns in _native.Solutions(start, bool(unique)))


def solve(n: SupportsIndex, *, seed: SupportsIndex | None = None) -> Board | None:
    """Finds one solution at once, for N up to ten million, and with a `seed` a random one. N = 2 and 3 have none."""
    columns = _native.solve(n, seed)
    return None if columns is None else Board(columns)


def check(board: Iterable[SupportsIndex]) -> Check:
    """Checks a board that is given as each row's column, counted from 0. The result is true, or says why not."""
    return Check(_native.flaw(list(board)))


def devices() -> list[Adapter]:
    """Lists the GPU adapters, best first."""
    return [Adapter(**json.loads(adapter)) for adapter in _native.devices()]


def verify(
    n: SupportsIndex,
    *,
    method: str | None = None,
    device: _Devices = "gpu",
    sample: SupportsIndex = 64,
    seed: SupportsIndex = 0,
) -> list[Verification]:
    """Checks a device against the reference solver, by default by every method. A wrong one raises `MiscountError`.

    A small board is checked whole, and a larger one by `sample` probes.
    """
    passed = _native.verify(n, method, _names(device), sample, seed, View(f"N = {n}"))
    return [Verification(**verification) for verification in passed]


def bench(
    *,
    method: str | None = None,
    device: _Devices = "auto",
    threads: SupportsIndex | None = None,
    seconds: float | None = None,
    progress: bool = True,
) -> list[dict[str, Any]]:
    """Scores each device on every workload, which share its `seconds`. A result has the command's JSON keys."""
    with View("Benchmark", progress) as view:
        results: list[dict[str, Any]] = json.loads(_native.bench(method, _names(device), threads, seconds, view))
    return results


def _start(n: SupportsIndex, place: _Squares, blocked: _Squares) -> Start:
    return operator.index(n), _square_names(place), _square_names(blocked)


def _square_names(squares: _Squares) -> list[str]:
    if isinstance(squares, str):
        return squares.split(",")
    names = []
    for square in squares:
        if not isinstance(square, Iterable):
            raise InputError(f"{square} is not a square: give a list of squares, such as [(3, 1), 'd5']")
        names.append(square if isinstance(square, str) else ":".join(str(operator.index(line)) for line in square))
    return names


def _names(device: _Devices) -> str:
    return ",".join(map(str, device)) if isinstance(device, Iterable) and not isinstance(device, str) else str(device)
