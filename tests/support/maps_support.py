"""Bakes a sheet with maps, and reads each frame of them back as an engine would."""

import numpy as np

from harness import read_png
from sheet_support import load

ALL = "normal,motion,emissive,six-way"


class Frame:
    """`levels` has each page's pixels, put back in the whole frame; `is_kept` says where."""

    def __init__(self, entry, meta, pages):
        x, y, w, h = (entry["frame"][key] for key in "xywh")
        left, top = (entry["spriteSourceSize"][key] for key in "xy")
        height, width = (entry["sourceSize"][key] for key in "hw")
        margins = ((top, height - top - h), (left, width - left - w))
        self.meta = meta
        self.is_kept = np.pad(np.ones((h, w), bool), margins)
        self.levels = {name: np.pad(page[y:y + h, x:x + w], (*margins, (0, 0)),
                                    "edge" if name in ("normal", "motion") else "constant")
                       for name, page in pages.items()}
        self.color = self.levels["color"]

    @property
    def normal(self):
        return self.levels["normal"][..., :3] / 255 * 2 - 1

    @property
    def motion(self):
        """In pixels, with y up."""
        return (self.levels["motion"][..., :2] / 255 * 2 - 1) * self.meta["motionScale"]

    @property
    def emissive(self):
        return self.levels["emissive"][..., :3] / 255 * self.meta["emissiveScale"]

    @property
    def light(self):
        """Its colour, premultiplied."""
        is_straight = self.meta["alpha"] == "straight"
        return premultiplied(self.color) if is_straight else self.color.astype(float)


def premultiplied(straight):
    return np.dstack([straight[..., :3] * straight[..., 3:] / 255, straight[..., 3]])


def read_clips(atlas):
    """Each animation's Frames, by name."""
    first = load(atlas)
    frames = {}
    for data in [first, *(load(atlas.parent / name)
                          for name in first["meta"].get("related_multi_packs", []))]:
        meta = data["meta"]
        pages = {name: read_png(atlas.parent / file)
                 for name, file in {"color": meta["image"], **meta.get("maps", {})}.items()}
        assert len({page.shape for page in pages.values()}) == 1
        frames.update({name: Frame(entry, meta, pages) for name, entry in data["frames"].items()})
    return {name: [frames[frame] for frame in names] for name, names in first["animations"].items()}


def bake(work, job, *arguments, maps=ALL, **options):
    """The Frames of a job, which is a file's name or a dict."""
    path = job if isinstance(job, str) else work.write("job.json", job)
    work.run("sheet", path, "-o", "out/s.png", *([f"--maps={maps}"] if maps else []), *arguments,
             **options)
    return sum(read_clips(work / "out/s.json").values(), [])


def sample(picture, x, y):
    """Bilinear, with nothing outside."""
    padded = np.pad(picture, ((1, 2), (1, 2), (0, 0)))
    x, y = np.clip(x + 1, 0, picture.shape[1] + 1), np.clip(y + 1, 0, picture.shape[0] + 1)
    left, top = x.astype(int), y.astype(int)
    across, down = (x - left)[..., None], (y - top)[..., None]
    upper, lower = (padded[row, left] * (1 - across) + padded[row, left + 1] * across
                    for row in (top, top + 1))
    return upper * (1 - down) + lower * down


def moved(frame, share):
    """Its light, that share of the way to the next frame."""
    y, x = np.indices(frame.is_kept.shape)
    return sample(frame.light, x - frame.motion[..., 0] * share, y + frame.motion[..., 1] * share)


def between(first, second, blend):
    """As Unity's Visual Effect Graph blends two frames of a flipbook."""
    return moved(first, blend) * (1 - blend) + moved(second, blend - 1) * blend


def prediction_errors(frames, halfway):
    """Mean squared errors, where `halfway[i]` is the true Frame between i and i + 1: of the next
    frame by motion and by standing still, then of the one halfway by motion and by a cross-fade."""
    return np.mean([[np.mean((guess - truth.light) ** 2) for guess, truth in [
        (moved(first, 1), second), (first.light, second),
        (between(first, second, 0.5), middle), ((first.light + second.light) / 2, middle)]]
        for first, second, middle in zip(frames, frames[1:], halfway)], axis=0)
