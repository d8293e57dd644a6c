"""Small gases, and the project's gas templates made cheap enough to run many times."""

import json

import numpy as np

from harness import ROOT

TEMPLATES = ["fireball", "mushroom", "plume"]
SIDE = 64


def gas(*sources, **keys):
    return {"type": "gas", "quality": 32, **({"sources": list(sources)} if sources else {}), **keys}


def cloud(smoke=1, radius=0.8, **keys):
    """A source that leaves a ball of cold smoke at time 0, and no motion."""
    return {"radius": radius, "speed": 0, "fuel": 0, "smoke": smoke, "lobes": 0, "duration": 0.01,
            **keys}


def job(*layers, **keys):
    """The default box fills the frame, at 16 pixels to a unit."""
    return {"size": [SIDE, SIDE], "camera": {"ortho": 4}, "layers": list(layers), **keys}


def floats(work, scene, *arguments, **options):
    """Every frame, premultiplied and unclamped."""
    raw = work.run("render", work.write("job.json", scene), "-o", "-", "--raw", "--bit-depth=32",
                   "--alpha=premultiplied", *arguments, **options).bytes
    return np.frombuffer(raw, "<f4").reshape(-1, SIDE, SIDE, 4)


def copy_jobs(work):
    """jobs/ and golden/, with the gas templates cut to two frames. A loop still has to warm up,
    so it becomes a draft, which its probe of the fire does not fit."""
    work.copy_from_project("jobs", "golden")
    for name in TEMPLATES:
        template = json.loads((ROOT / f"jobs/{name}.json").read_text())
        template["frames"] = 2
        if "loop" in template["layers"][-1]:
            template["layers"][-1]["quality"] = 16
            del template["test"]["probes"][0]
        work.write(f"jobs/{name}.json", template)
