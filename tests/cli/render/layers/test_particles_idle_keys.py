"""Each key of a particles layer changes the picture, or else is refused or warned of."""

import re

import numpy as np
import pytest
from particle_scene import curve, job, still

RAMP = curve(0, [-20, 0, 0], 1, [20, 9, 0])
SAMPLES = {
    "count": 9, "azimuth": 40, "elevation": 10, "spread": 120, "direction": [1, 1, 1], "even": True,
    "speed": 9, "gravity": [30, 0, 0], "position": [3, 0, 0], "period": 0.3, "point_size": 5,
    "color": "green", "emitter": "ring", "radius": 9, "arc": [0, 40], "extent": [9, 9, 9],
    "outward": True, "delay": 0.2, "emit_duration": 0.9, "lifetime": 0.4, "loop": True,
    "leave_behind": True, "drag": 3, "turbulence": 20, "turbulence_rate": 9, "wind": 20,
    "center": [9, 0, 0], "wind_size": 9, "wind_rate": 3, "born": "birth", "bounces": 1,
    "inherit": {"velocity": 1}, "trail_time": 0.4, "drain": False, "other_color": "blue",
    "color_over_life": "#888", "opacity_over_life": 0.5, "intensity": 0.5, "flicker": 1,
    "flicker_rate": 3, "filter": "nearest", "flipbook": [2, 2], "flipbook_over_life": 1,
    "size_over_life": 0.5, "aspect": 2, "stretch": 0.3, "rotation": 40, "spin": 70,
    "rotation_over_life": 40, "facing": "direction", "additive": 0.5, "softness": 0.1,
    "thickness": 0.6, "erosion": 0.6, "heat": 0.6, "heat_colors": "blue", "detail": 3, "roll": 3,
    "shading": 0.3, "light": [1, -1, 0]}

# These depend on what else is drawn, or have tests of their own.
NOT_SAMPLED = {"seed", "order", "size", "shape", "texture", "trail", "ribbon", "parent", "ground",
               "radial", "attraction", "vortex"}

BASES = {
    "points": {},
    "still": {"count": 1, "speed": 0, "gravity": [0, 0, 0], "size": 20},
    "outward": {"size": 9, "emitter": "sphere", "radius": 5, "outward": True, "stretch": 0.1},
    "trailing": {"size": 9, "ribbon": {}},
    "beam": {"size": 9, "ribbon": {"path": RAMP}},
    **{shape: {"size": 50, "shape": shape}
       for shape in ["disc", "ring", "spark", "star", "chip", "puff"]}}


def test_every_key_has_a_sample(work):
    keys = work.run("schema").json["$defs"]["particles"]["properties"]
    assert {key for key in keys if "x-shared" not in keys[key]} == SAMPLES.keys() | NOT_SAMPLED


@pytest.mark.parametrize("base", BASES)
def test_no_key_is_silently_idle_and_no_warning_is_false(work, base):
    plain = {"type": "particles", "count": 4, "speed": [20, 30], "seed": 1, "lifetime": 9,
             "color": "#c84c", "opacity_over_life": curve(0, 0.5, 0.1, 1), **BASES[base]}
    tried = {key: value for key, value in SAMPLES.items() if plain.get(key) != value}

    def render():
        """Layer i shows in frame i, which is at the same point of every period."""
        layers = [{**plain, "visible": curve(5 * i - 1, False, 5 * i, True, 5 * i + 1, False),
                   **change}
                  for i, change in enumerate([{}, *({key: tried[key]} for key in tried)])]
        scene = job(*layers, time=[5 * i + 0.55 for i in range(len(layers))])
        result = work.run("render", work.write("job.json", scene), "-o", "-", "--raw",
                          "--alpha", "premultiplied", status=None)
        kind = "error" if result.status else "warning"
        numbers = re.findall(rf"{kind}: layers\.(\d+)", result.err)
        return result, {list(tried)[int(number) - 1] for number in numbers}

    result, named = render()
    while result.status:
        assert named, result.err
        tried = {key: value for key, value in tried.items() if key not in named}
        result, named = render()
    first, *frames = np.frombuffer(result.bytes, np.uint8).reshape(len(tried) + 1, -1).astype(int)
    idle = {key for key, frame in zip(tried, frames) if np.abs(frame - first).max() <= 1}
    assert idle == named


def family(mother, **child):
    return [still(name="mother", visible=False, **mother), still(parent="mother", **child)]


@pytest.mark.parametrize("layers, is_born", [
    ([still(delay=5)], False),
    ([still(delay=4.4)], True),
    ([still(delay=6, loop=True)], True),
    ([still(delay=6, period=0)], True),
    (family({}), False),
    (family({"lifetime": 3, "delay": 1}, delay=1), False),
    (family({"lifetime": 3, "delay": 1}), True),
    (family({"gravity": [0, -9, 0], "ground": {"height": -1, "kill": True}}), True),
    (family({}, born="birth"), True),
])
def test_a_layer_that_is_never_born_is_warned_of(work, layers, is_born):
    scene = work.write("job.json", job(*layers, frames=20, fps=2))
    result = work.run("render", scene, "-o", "-", "--raw")
    assert any(result.bytes) == is_born == ("none is ever born" not in result.err)


@pytest.mark.parametrize("keys", [{}, {"lifetime": 2}])
def test_a_curve_over_an_endless_life_is_warned_of(work, keys):
    layer = still(period=0, opacity_over_life=curve(0, 1, 1, 0), **keys)
    result = work.run("render", work.write("job.json", job(layer, time=1)), "-o", "-", "--raw")
    is_idle = max(result.bytes[3::4]) == 255
    assert is_idle == (not keys) == ("opacity_over_life: has no effect" in result.err)
