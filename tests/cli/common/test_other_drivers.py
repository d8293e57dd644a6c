"""What only Mesa promises: wide lines, large points, float extensions and a keen optimiser."""

import numpy as np
import pytest

from harness import assert_close, faulty, read_png

ES3 = "#version 300 es\nprecision highp float;\nout vec4 color;\n"


def mesh(primitive, points, **keys):
    layout = [{"name": "a_position", "count": len(points[0])}]
    return {"size": [40, 20], "camera": {"ortho": 20}, "layers": [
        {"type": "mesh", "primitive": primitive, **keys,
         "buffers": [{"layout": layout, "data": np.ravel(points).tolist()}]}]}


@pytest.mark.parametrize("width", [2, 3, 6])
@pytest.mark.parametrize("line, axis, span", [
    ([[-15, -4.2], [15, 3.1]], 0, slice(7, 33)),
    ([[3.3, 8], [-2.1, -8]], 1, slice(4, 16)),
    ([[-6.2, -6], [5.8, 6]], 0, slice(16, 24)),
    ([[-6.2, -5], [4.8, 6.5]], 1, slice(6, 13)),
])
def test_wide_lines_are_built_from_thin_ones(work, line, axis, span, width):
    """GL covers `width` pixels of each column of a level line, or row of a steep one, once."""
    alpha = work.render(mesh("lines", line, line_width=width, opacity=0.4),
                        env=faulty("phone"))[..., 3]
    assert set(alpha.flat) == {0, 102}
    assert_close((alpha > 0).sum(axis)[span], width, 0)
    rows, columns = np.indices(alpha.shape) + 0.5
    across = (10 - rows, columns - 20)[axis]
    along = (np.arange(40) + 0.5 - 20, 10 - np.arange(20) - 0.5)[axis][span]
    start, end = np.array(line)[:, [axis, 1 - axis]]
    expected = start[1] + (along - start[0]) * (end[1] - start[1]) / (end[0] - start[0])
    assert_close((across * (alpha > 0)).sum(axis)[span] / width, expected, 0.51)


def test_a_wireframe_is_as_on_mesa_and_its_faces_are_drawn_once(work):
    job = {"size": [64, 64], "frames": 2, "fps": 1, "layers": [
        {"type": "icosphere", "subdivisions": 1, "line_width": 3, "opacity": 0.5,
         "shading": "unlit", "wireframe": {"keys": [[0, True], [1, False]]}}]}
    (own_lines, own_faces), (lines, faces) = (work.frames(job, env=faulty(fault))
                                              for fault in ("", "phone"))
    assert ((lines[..., 3] > 0) != (own_lines[..., 3] > 0)).sum() < (lines[..., 3] > 0).sum() / 20
    assert_close(faces, own_faces, 0)


def test_what_a_driver_cannot_draw_is_refused_and_not_drawn_smaller(work):
    phone = faulty("phone")
    line = [[-15, 0.2], [15, 0.2]]
    new, old = ({"code": code} for code in (ES3 + "void main() { color = vec4(1); }",
                                            "void main() { gl_FragColor = vec4(1); }"))
    assert work.render(mesh("lines", line, line_width=4, fragment=new), env=phone)[:, 20, 3].sum() \
        == 4 * 255
    assert work.render(mesh("lines", line, fragment=old), env=phone)[:, 20, 3].sum() == 255
    assert "lines at most 1 wide, and with scale and antialias these are 4" in work.refuse(
        mesh("lines", line, line_width=4, fragment=old), env=phone, status=3)
    assert work.render(mesh("points", [[0, 0]], point_size=8), env=phone)[..., 3].sum() == 64 * 255
    assert "points of at most 8 samples a side" in work.refuse(
        mesh("points", [[0, 0]], point_size=5), "--set=antialias=2", env=phone, status=3)


FLAT = {"type": "shader", "fragment": {"code": ES3 + "void main() { color = vec4(0.2); }"}}
COPY = {"type": "shader", "uniforms": {"picture": {"texture": "glbake:test-card"}},
        "fragment": {"code": ES3 + "uniform sampler2D picture;\n"
                                   "void main() { color = texture(picture, vec2(0.3)); }"}}
SPRITE = {"type": "sprite", "image": "glbake:test-card", "rotation": 10}


@pytest.mark.parametrize("extension, spared, needy", [
    ("GL_EXT_color_buffer_float", COPY, {"type": "icosphere"}),
    ("GL_EXT_float_blend", FLAT, {"type": "icosphere"}),
    ("GL_OES_texture_float_linear", {"type": "icosphere"}, SPRITE),
])
def test_an_extension_is_asked_only_of_the_jobs_that_use_it(work, extension, spared, needy):
    env = faulty(f"no-desktop {extension}")
    spared, needy = ({"size": [16, 16], "layers": [layer]} for layer in (spared, needy))
    info = work.run("info", "--json", "--backend=egl", env=env).json
    assert extension in info["missing_extensions"] and info["api"] == "gles"
    assert_close(work.render(spared, "--backend=egl", env=env), work.render(spared), 0)
    assert f"which the job needs: it has no {extension}" in work.refuse(
        needy, "--backend=egl", env=env, status=3)


def test_a_driver_with_every_extension_is_preferred(work):
    info = work.run("info", "--json", env=faulty("GL_EXT_float_blend")).json
    assert (info["backend"], info["api"], info["missing_extensions"]) == ("egl", "gl", [])
    assert "has no GL_EXT_float_blend" in info["tried"][0]


# `precise` stops Mesa from dropping a factor of zero, which ANGLE never drops.
KEEPING = "#version 320 es\nprecision highp float;\nprecise out vec4 color;\n"
INPUTS = "uniform sampler2D picture;\nuniform mat2 turn;\nuniform float gain;\n"
READ = "texture(picture, turn * vec2(gain))"


@pytest.mark.parametrize("head", [ES3, KEEPING], ids=["dropped", "kept"])
@pytest.mark.parametrize("body", [
    f"color = vec4(0.2) + 0.0 * {READ};",
    f"vec4 texel = {READ}; color = vec4(0.2) + texel.rrrr * 0.0;",
    f"vec4 unread = {READ}; unread.x += 1.0; color = vec4(0.2);",
    f"color = vec4(0.2); if (false) {{ color = {READ}; }}",
    f"color = vec4(0.2); if (0.0 > 0.5) color = {READ};",
])
def test_what_cannot_change_the_picture_need_not_be_fed(work, head, body):
    work.write("a.frag", f"{head}{INPUTS}void main() {{ {body} }}")
    for arguments in [], ["-u", "gain=[1, 2, 3]"]:
        result = work.run("render", "a.frag", "--size=1x1", "--raw", "-o", "-", *arguments)
        assert (list(result.bytes), result.err) == ([51] * 4, "")


@pytest.mark.parametrize("body", [
    f"color = {READ};",
    f"vec4 a = {READ}, b; b.x = a.y; color = b;",
    f"color = vec4(1); if ({READ}.x > 0.5) discard;",
    f"color = vec4(1); if (false) color.x = 0.0; else color = {READ};",
    f"color = vec4(1); vec4 unread = (color = {READ});",
    f"color = vec4(1); float unread = modf({READ}.x, color.x);",
    f"color = vec4(1); if (0.5 > 0.0) color = {READ};",
    f"color = vec4(1); if (010 == 8) color = {READ};",
    f"color = vec4(1); for (bool OFF = true; OFF; OFF = false) {{ if (OFF) color = {READ}; }}",
    f"fill(color, {READ});",
    f"color = 0.0 * vec4(gain) + {READ};",
    f"color = vec4(1); const bool OFF = true; if (OFF) color = {READ};",
    f"color = vec4(0); for (float x = 0.0; x < {READ}.x; x += 0.3) color += 0.1;",
])
def test_what_can_must_be(work, body):
    work.write("a.frag", f"{ES3}{INPUTS}const bool OFF = false;\n"
                         f"void fill(out vec4 to, vec4 from) {{ to = from; }}\n"
                         f"void main() {{ {body} }}")
    assert 'error: nothing feeds the sampler2D "picture"' in work.refuse("a.frag")


def test_what_only_this_driver_drops_is_warned_of(work):
    work.write("a.frag", f"{ES3}{INPUTS}float first(vec2 v) {{ return v.x; }}\n"
                         f"void main() {{ color = vec4(first(vec2(0.2, {READ}.x))); }}")
    result = work.run("render", "a.frag", "--size=1x1", "--raw", "-o", "-")
    assert list(result.bytes) == [51] * 4
    assert ("a.frag:4:19: warning: this driver optimises it away, but another will refuse the job: "
            'nothing feeds the sampler2D "picture"') in result.err
    assert work.run("check", "a.frag", "-i", "glbake:test-card", "-u", "turn=[1,0,0,1]").err == ""


@pytest.mark.parametrize("value, said", [("vec4(1)", ""),
                                         ("vec4(shade)", 'error: nothing feeds the attribute')])
def test_an_attribute_is_needed_only_if_its_varying_is_read(work, value, said):
    vertex = ("#version 300 es\nin vec4 a_position; in float a_shade; out float shade;\n"
              "void main() { shade = a_shade; gl_Position = a_position; }")
    job = mesh("triangles", [[0, 0], [1, 0], [0, 1]], vertex={"code": vertex},
               fragment={"code": f"{ES3}in float shade; void main() {{ color = {value}; }}"})
    result = work.run("check", work.write("job.json", job), status=2 if said else 0)
    assert said in result.err and bool(result.err) == bool(said)


def test_an_arrays_unread_tail_need_not_be_fed(work):
    work.write("a.frag", f"{ES3}uniform float gains[4];\n"
                         "void main() { color = vec4(gains[1]); float unread = gains[3]; }")
    assert work.run("check", "a.frag", "-u", "gains=[1, 2]").err == ""
    assert '"gains[1]" is not set' in work.run("check", "a.frag", "-u", "gains[0]=1").err


@pytest.mark.parametrize("body", ["for (int i = 0; i < 2; i++) color.x += turns[i][0].x;",
                                  "const float NONE = 0.0; color.x += NONE * turns[2][0].x;"])
def test_a_tail_that_only_this_driver_drops_is_warned_of(work, body):
    work.write("a.frag", f"{ES3}uniform mat2 turns[4]; void main() {{ color = vec4(0); {body} }}")
    said = work.run("check", "a.frag", "-u", f"turns={[1] * 8}").err
    assert 'another will refuse the job: nothing feeds the mat2 "turns[2]"' in said
    assert work.run("check", "a.frag", "-u", f"turns={[1] * 16}").err == ""


def test_lines_are_widened_in_a_pass_that_is_larger_than_the_picture(work):
    job = mesh("lines", [[-15, 0.5], [15, 0.5]], output={"pass": "large"},
               passes=[{"name": "large", "geometry": True, "size": [160, 80]}])
    assert_close(work.render(job, env=faulty("phone"))[:, 20, 3], [0] * 9 + [255] + [0] * 10, 0)


def test_a_job_that_needs_osmesa_does_not_move_later_jobs_to_it(work):
    viewer = "uniform float u_time; void main() { gl_FragColor = vec4(__VERSION__) / 255.0; }"
    names = [work.write("a.frag", "#version 330\nout vec4 c; void main() { c = vec4(1); }"),
             work.write("b.frag", viewer)]
    work.run("test", "--update", "-j1", "--size=1x1", *names, env=faulty("no-desktop"))
    assert read_png(work / "golden/b.png")[0, 0, 0] == 100
