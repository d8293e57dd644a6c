"""The cases of `test` and `diff`."""

import json
import platform
import re
from pathlib import Path

import numpy as np
from harness import Workspace, npm_packages, read_png
from PIL import Image
from portability import PACKAGE, write_job, write_pictures
from race import HERE, Bench, Contender, glbake, memory_ratio, peer, require, time_ratio

PROGRESS = [0.1, 0.3, 0.5, 0.7, 0.9]
DIFF_SIDE, PATCH_SIDE = 2880, 200


def transitions(bench: Bench) -> None:
    """Both judge by goldens that glbake wrote, so the peer's passing shows that they agree."""
    index = npm_packages("gl-transitions", PACKAGE) / "gl-transitions" / "gl-transitions.json"
    entries = json.loads(index.read_text())
    jobs = Workspace(bench.folder / "jobs")
    write_pictures(jobs)
    for entry in entries:
        write_job(jobs, entry, PROGRESS)
    no_cache = {"MESA_SHADER_CACHE_DISABLE": "true"}
    bench.run(Contender("glbake test --update", glbake("test", "--update"), env=no_cache))
    script = Contender("one moderngl process", peer("moderngl_suite.py", index, *PROGRESS),
                       env=no_cache)
    ours = Contender("glbake test", glbake("test"), env=no_cache)
    skipping = Contender("glbake test --skip-unchanged", glbake("test", "--skip-unchanged"),
                         env=no_cache)
    bench.race(f"{len(entries)} gl-transitions, {len(PROGRESS)} frames each, shader cache off",
               script, ours, skipping)
    for each in script, ours, skipping:
        require(f"{len(entries)} passed, 0 failed" in each.printed, f"{each.name} passes them all")
    bench.at_least("speed over moderngl's", time_ratio(script, ours), 1.7)
    bench.at_least("--skip-unchanged: speed over a full run's", time_ratio(ours, skipping), 20)


def write_pair(bench: Bench) -> None:
    """Pillow writes both, so that neither is in a form that suits glbake."""
    bench.run(Contender("glbake render", glbake(
        "render", HERE / "scenes" / "plasma.json", "--time", 0, "-o", "a.png",
        "--size", f"{DIFF_SIDE}x{DIFF_SIDE}")))
    picture = read_png(bench.folder / "a.png").astype(np.uint8)
    Image.fromarray(picture).save(bench.folder / "a.png")
    picture[1000:1000 + PATCH_SIDE, 1500:1500 + PATCH_SIDE, :3] ^= 128
    Image.fromarray(picture).save(bench.folder / "b.png")


def odiff_binary(modules: Path) -> Path:
    processor = {"x86_64": "x64", "aarch64": "arm64"}.get(platform.machine(), platform.machine())
    return modules / "@odiff" / f"linux-{processor}" / "odiff"


def diff(bench: Bench) -> None:
    modules = npm_packages("bench", "odiff-bin@4.5.0", "pixelmatch@8.0.0")
    write_pair(bench)
    pair = ["a.png", "b.png"]
    ours = Contender("glbake diff", glbake("diff", *pair), status=1)
    odiff = Contender("odiff", [odiff_binary(modules), *pair, "--parsable-stdout"], status=22)
    # No diff picture, its usual threshold, and antialiased pixels counted as the others count them.
    pixelmatch = Contender("pixelmatch", ["node", modules / ".bin" / "pixelmatch", *pair,
                                          "", 0.1, "true"], status=66)
    magick = Contender("ImageMagick", ["compare", "-metric", "AE", *pair, "null:"], status=1)
    bench.race(f"Two pictures of {DIFF_SIDE} x {DIFF_SIDE} that differ in a patch",
               ours, odiff, pixelmatch, magick)
    for each in ours, odiff, pixelmatch, magick:
        require(re.search(rf"\b{PATCH_SIDE ** 2}\b", each.printed),
                f"{each.name} counts the patch's pixels\n{each.printed}")
    bench.at_most("time over odiff's", time_ratio(ours, odiff), 1)
    bench.at_most("memory over odiff's", memory_ratio(ours, odiff), 0.25)
