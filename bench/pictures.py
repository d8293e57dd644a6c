"""Reads what the contenders made, with Pillow, and checks that it agrees."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import numpy.typing as npt
from harness import read_png
from race import require

Picture = npt.NDArray[np.int_]


def in_folder(folder: Path) -> Iterator[Picture]:
    return map(read_png, sorted(folder.glob("*.png")))


def in_bytes(data: bytes, width: int, height: int) -> Iterator[Picture]:
    frames = np.frombuffer(data, np.uint8).reshape(-1, height, width, 4)
    return (frame.astype(int) for frame in frames)


def folder_size(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.iterdir())


def require_alike(what: str, ours: Iterable[Picture], theirs: Iterable[Picture], levels: int = 1,
                  share: float = 0) -> None:
    """In each frame, at most `share` of the pixels are over `levels` apart."""
    shows_something = False
    for number, (a, b) in enumerate(zip(ours, theirs, strict=True)):
        apart = (np.abs(a - b) > levels).any(axis=-1).mean()
        require(apart <= share, f"{what} agree ({apart:.3%} of frame {number} differs)")
        shows_something = shows_something or bool((a != a[0, 0]).any())
    require(shows_something, f"{what} show something")
