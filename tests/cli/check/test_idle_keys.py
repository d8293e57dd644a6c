"""A key that does nothing gets a warning, and the same key where it does something gets none."""

import json

import numpy as np
import pytest


def code(body, declared=""):
    return {"code": f"{declared}\nvoid main() {{ gl_FragColor = vec4({body}); }}"}


def shader(body="1.0", declared="", **keys):
    return {"type": "shader", "fragment": code(body, declared), **keys}


def sampling(**source):
    return shader("texture2D(t, gl_FragCoord.xy / 16.0)", "uniform sampler2D t;",
                  uniforms={"t": source})


def mesh(**keys):
    return {"type": "mesh", **keys, "buffers": [
        {"layout": [{"name": "a_position", "count": 2}], "data": [-1, -1, 1, -1, 0, 1]}]}


def model(kind):
    return {"type": "model", "file": f"{kind}.obj"}


SPHERE = {"type": "icosphere"}
SPRITE = {"type": "sprite", "image": "p.png", "scale": 3}
TAP = [{"time": 0, "at": [8, 8]}]
PASS = {**sampling(**{"pass": "a"}),
        "passes": [{"name": "a", "width": 4, "fragment": code("gl_FragCoord.yyy / 16.0, 1.0")}]}

# The key, its value, a layer with which it does nothing, and one with which it does something.
KEYS = [
    ("camera", {"fov": 20}, SPRITE, SPHERE),
    ("camera", {"far": 20}, shader(),
     shader("far / 99.0", "uniform float far;", uniforms={"far": {"builtin": "camera_far"}})),
    ("seed", 2, SPHERE, sampling(noise="rgba")),
    ("seed", 2, shader(), shader("glbake_random", "uniform vec4 glbake_random;")),
    ("touches", TAP, SPRITE, shader("u_mouse, 0.0, 1.0", "uniform vec2 u_mouse;")),
    ("date", [2001, 1, 1, 0], shader("1.0", "uniform vec4 glbake_date;"),
     shader("glbake_date - 2000.0", "uniform vec4 glbake_date;")),
    ("keyboard", [{"key": 8, "time": 0}], SPHERE, sampling(builtin="keyboard")),
    ("include_dirs", ["."], SPHERE, None),
    ("start", 1, SPHERE, None),
    ("layers.0.light", {"ambient": 1}, {**SPHERE, "shading": "unlit"}, SPHERE),
    ("layers.0.light", {"ambient": 1}, {**SPHERE, "fragment": code("1.0")},
     {**SPHERE, "fragment": code("glbake_ambient, 1.0", "uniform vec3 glbake_ambient;")}),
    ("layers.0.mapping", "equirect", SPHERE, {**SPHERE, "texture": "p.png"}),
    ("layers.0.filter", "nearest", SPHERE, {**SPHERE, "texture": "p.png"}),
    ("layers.0.line_width", 3, SPHERE, {**SPHERE, "wireframe": True}),
    ("layers.0.cull", "front", {**SPHERE, "wireframe": True}, SPHERE),
    ("layers.0.common", {"code": "float f;"}, SPHERE, None),
    ("layers.0.dialect", "three", SPHERE, None),
    ("layers.0.defines", {"A": 1}, SPHERE, None),
    ("layers.0.premultiplied", False, {**SPHERE, "opacity": 0.5}, None),
    ("layers.0.radius.ease", "step", {**SPHERE, "radius": {"keys": [[0, 1]]}},
     {**SPHERE, "radius": {"keys": [[0, 1], [1, 2]]}}),
    ("layers.0.visible.ease", "ease_in", {**SPHERE, "visible": {"keys": [[0, True], [1, False]]}},
     None),
    ("layers.0.point_size", 4, mesh(), mesh(primitive="points")),
    ("layers.0.line_width", 4, mesh(), mesh(primitive="line_strip")),
    ("layers.0.point_size", 4, model("f"), model("p")),
    ("layers.0.line_width", 4, model("f"), model("l")),
    ("layers.0.cull", "front", mesh(primitive="points"), mesh()),
    ("layers.0.wrap", "repeat", mesh(), None),
    ("layers.0.buffers.0.offset", 4, mesh(), None),
    ("layers.0.buffers.0.stride", 16, mesh(), None),
    ("layers.0.buffers.0.layout.0.normalized", True, mesh(), None),
    ("layers.0.fill_color", "blue", SPRITE, {**SPRITE, "fill": True}),
    ("layers.0.blend_color", "blue", SPRITE, {**SPRITE, "blend_percent": 50}),
    ("layers.0.keep_alpha", True, SPRITE, {**SPRITE, "fill": True}),
    ("layers.0.fill_on_touch", True, SPRITE, None),
    ("layers.0.fill", True, {**SPRITE, "fragment": code("1.0")}, SPRITE),
    ("layers.0.uniforms.t.size", 4, sampling(texture="p.png"), sampling(noise="gray")),
    ("layers.0.uniforms.t.flip_y", True, sampling(solid="red"), sampling(texture="p.png")),
    ("layers.0.passes.0.scale", 0.5, {**PASS, "passes": [{**PASS["passes"][0], "height": 4}]},
     PASS),
]


@pytest.mark.parametrize("key, value, idle, active", KEYS, ids=[row[0] for row in KEYS])
def test_the_warning_comes_just_when_the_picture_is_the_same(work, key, value, idle, active):
    work.write("p.png", np.random.default_rng(1).integers(50, 250, (4, 4, 4)))
    for kind in "plf":
        work.write(f"{kind}.obj", f"v -1 -1 0\nv 1 -1 0\nv 0 1 0\n{kind} 1 2 3\n")
    for layer in filter(None, (idle, active)):
        work.write("a.json", {"size": [256 if key == "keyboard" else 16, 16], "time": 0.5,
                              "layers": [layer]})
        before = work.run("render", "a.json", "-o", "-")
        after = work.run("render", "a.json", "-o", "-", f"--set={key}={json.dumps(value)}")
        assert before.err == ""
        assert (before.bytes == after.bytes) == (layer is idle)
        assert f"{key}: has no effect" in after.err if layer is idle else after.err == ""


def test_an_option_may_set_a_jobs_own_keys_aside(work):
    work.write("a.json", {"size": [8, 8], "start": 1, "frames": 2, "layers": [SPHERE],
                          "test": {"max_pixels": 3}})
    assert work.run("check", "a.json", "--time=0", "--set=test.max_flip=0.1").err == ""
    work.write("b.json", {"extends": "a.json", "test": {"max_flip": 0.1}})
    assert 'test.max_pixels: has no effect with "max_flip"' in work.run("check", "b.json").err
