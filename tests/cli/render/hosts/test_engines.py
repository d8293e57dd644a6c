"""The hosts of raylib, Android, three.js, PixiJS, LÖVE and libretro, held to known values."""

import base64

import numpy as np
import pytest

from harness import assert_close, read_png
from shader_support import BACKENDS, CORNERS

RETRO = """#pragma parameter LEVEL "Level // of 1" 0.4 0.0 1.0 0.1
#if defined(VERTEX)
attribute vec4 VertexCoord, TexCoord; uniform mat4 MVPMatrix; varying vec2 at, corner;
void main() { at = TexCoord.xy; corner = VertexCoord.xy; gl_Position = MVPMatrix * VertexCoord; }
#elif defined(FRAGMENT)
uniform sampler2D Texture, decal; uniform vec2 InputSize, TextureSize, OutputSize;
uniform int FrameCount; varying vec2 at, corner;
#ifdef PARAMETER_UNIFORM
uniform float LEVEL;
#endif
#define time (float(FrameCount) / 30.)
#define READ(p) texture2D(Texture, p)
void main() { gl_FragColor = V; }
#endif
"""
# In each, V may use `at`, `time` and READ().
SHADERS = {
    "raylib": """#version 330
        in vec2 fragTexCoord; in vec4 fragColor; uniform sampler2D texture0;
        uniform vec4 colDiffuse; uniform float time; out vec4 finalColor;
        #define READ(p) texture(texture0, p)
        void main() { vec2 at = fragTexCoord; finalColor = V * colDiffuse * fragColor; }""",
    "android": """#extension GL_OES_EGL_image_external : require
        precision highp float; varying vec2 vTextureCoord; uniform samplerExternalOES sTexture;
        uniform mat4 uTexMatrix; uniform float time;
        #define READ(p) texture2D(sTexture, p)
        void main() { vec2 at = (uTexMatrix * vec4(vTextureCoord, 0, 1)).xy; gl_FragColor = V; }""",
    "three": """uniform sampler2D tDiffuse; uniform float time; varying vec2 vUv;
        #define READ(p) texture2D(tDiffuse, p)
        void main() { vec2 at = vUv * float(textureSize(tDiffuse, 0).x > 0); gl_FragColor = V; }""",
    "pixi": """in vec2 vTextureCoord; out vec4 finalColor; uniform sampler2D uTexture;
        uniform float time;
        #define READ(p) texture(uTexture, p)
        void main() { vec2 at = vTextureCoord; finalColor = V; }""",
    "love": """extern number time;
        #define READ(p) Texel(texture, p)
        vec4 effect(vec4 color, Image texture, vec2 at, vec2 pixel) { return V * color; }""",
    "libretro": RETRO,
}
HOSTS = pytest.mark.parametrize("host", SHADERS)


def draw(work, host, value, *arguments, picture=CORNERS):
    work.write("a.glsl", SHADERS[host])
    return work.render("a.glsl", f"-DV=({value} + 0. * READ(at))", "-i",
                       work.write("t.png", picture), *arguments)


@HOSTS
@BACKENDS
def test_the_host_is_known_and_shows_a_picture_upright(work, host, backend):
    assert_close(draw(work, host, "READ(at)", "--backend", backend), CORNERS, 0)
    report = work.run("check", "--json", "a.glsl", "-DV=READ(at)", "-i", "t.png").json
    assert report["jobs"][0]["shaders"][0]["dialect"] == host


@HOSTS
def test_origin_and_time(work, host):
    picture = draw(work, host, "vec4(at, time / 5., 1)", "--time", 2)
    rows = [191, 64] if host == "three" else [64, 191]
    assert_close(picture, [[[x, y, 102, 255] for x in (64, 191)] for y in rows], 0.5)


@HOSTS
def test_alpha(work, host):
    picture = draw(work, host, "vec4(.4, 0, 0, .5)", "--set", "background=blue")
    wanted = {"pixi": [102, 0, 127.5], "libretro": [102, 0, 0]}.get(host, [51, 0, 127.5])
    assert_close(picture, [*wanted, 255])
    glass = np.full((1, 1, 4), [200, 0, 0, 51])
    read = draw(work, host, "vec4(READ(at).rgb, 1)", picture=glass)
    assert_close(read, [40 if host == "pixi" else 200, 0, 0, 255], 0.5)


@HOSTS
def test_filtering_and_edges(work, host):
    is_nearest = host in ("raylib", "libretro")
    assert_close(draw(work, host, "READ(vec2(.45, .5))", picture=CORNERS[:1]),
                 [255, 0, 0, 255] if is_nearest else [153, 102, 0, 255])
    outside = {"raylib": [255, 0, 0], "libretro": [0, 0, 0]}.get(host, [0, 255, 0])
    assert_close(draw(work, host, "READ(vec2(1.25, .5))", picture=CORNERS[:1]), [*outside, 255], 0)


@HOSTS
def test_an_error_is_at_the_users_line(work, host):
    lines = SHADERS[host].splitlines()
    line = next(n for n, text in enumerate(lines) if " V" in text and "(" in text and "{" in text
                and "VertexCoord" not in text)
    work.write("a.glsl", "\n".join([*lines[:line], "float f() { return slip; }", *lines[line:]]))
    assert work.refuse("a.glsl", "-DV=READ(at)", "-i", "glbake:test-card").startswith(
        f"a.glsl:{line + 1}:20: error: `slip' undeclared")


@pytest.mark.parametrize("code", [
    "void main() { mat4 viewMatrix = mat4(1); gl_FragColor = viewMatrix[0]; }",
    "#version 300 es\nin vec2 vTextureCoord; out vec4 c; void main() { c = vTextureCoord.xyxy; }",
    "vec4 effect(vec4 c) { return c; } void main() { gl_FragColor = effect(vec4(1)); }",
    "#ifdef VERTEX\n#endif\nvoid main() { gl_FragColor = vec4(1); }",
])
def test_a_plain_shader_with_a_like_name_stays_plain(work, code):
    assert "the host is glsl," in work.run("check", work.write("a.frag", code)).out


def test_gpuimage_has_two_pictures_and_its_own_vertex_names(work):
    work.write("a.vert", """attribute vec4 position, inputTextureCoordinate;
        uniform float texelWidth; varying vec2 next;
        void main() {
            gl_Position = position; next = inputTextureCoordinate.xy; next.x += texelWidth;
        }""")
    work.write("a.frag", """uniform sampler2D inputImageTexture2, inputImageTexture;
        varying vec2 next;
        void main() { gl_FragColor = texture2D(inputImageTexture, next) *
                                     texture2D(inputImageTexture2, next).r; }""")
    picture = work.render("a.frag", "-i", work.write("t.png", CORNERS),
                          "-i", work.write("w.png", CORNERS[:1, :1]))
    assert_close(picture, CORNERS[:, [1, 1]], 0)


def test_love_moves_vertices_in_pixels_from_the_top_left(work):
    work.write("a.glsl", """varying float width;
        #ifdef VERTEX
        vec4 position(mat4 transform, vec4 place) {
            width = love_ScreenSize.x;
            return transform * (place + vec4(3, 2, 0, 0));
        }
        #else
        vec4 effect(vec4 color, Image image, vec2 at, vec2 pixel) {
            return vec4(floor(pixel), width, 255) / 255.;
        }
        #endif""")
    wanted = [[[x, y, 6, 255] if x >= 3 and y >= 2 else [0] * 4 for x in range(6)]
              for y in range(4)]
    assert_close(work.render("a.glsl", "--size", "6x4"), wanted, 0)


def test_libretro_sizes_corners_and_other_samplers(work):
    sizes = "vec4(InputSize.y, TextureSize.x, OutputSize.x, 1) / 255."
    assert_close(draw(work, "libretro", sizes, "--size", "7x3", picture=CORNERS[:1]),
                 [1, 2, 7, 255], 0)
    assert_close(draw(work, "libretro", "corner.yyyy")[:, 0, 0], [191, 64], 0.5)
    picture = work.render("a.glsl", "-DV=texture2D(decal, at) * InputSize.x / 2.", "-i", "t.png")
    assert_close(picture, CORNERS, 0)


@pytest.mark.parametrize("name", ["decal", "PrevTexture", "OrigTexture"])
@pytest.mark.parametrize("others", ["Texture, ", ""])
def test_a_libretro_shader_asks_for_its_picture_under_any_name(work, name, others):
    work.write("a.glsl", RETRO.replace("Texture, decal", others + name))
    value = f"-DV=texture2D({name}, at)"
    error = work.refuse("a.glsl", value)
    assert f'nothing feeds the sampler2D "{name}"' in error and "-i FILE" in error
    assert_close(work.render("a.glsl", value, "-i", work.write("t.png", CORNERS)), CORNERS, 0)


def test_a_libretro_parameter_has_a_default_and_a_range(work):
    assert_close(draw(work, "libretro", "vec4(LEVEL)")[..., 0], 102, 0)
    assert_close(draw(work, "libretro", "vec4(LEVEL)", "-u", "LEVEL=0.8")[..., 0], 204, 0)
    error = work.refuse("a.glsl", "-DV=vec4(LEVEL)", "-u", "LEVEL=1.5")
    assert "-u LEVEL: error" in error and "from 0 to 1" in error


def from_browser(work, script, shader, **task):
    work.write("shaders.json", [{"uniforms": {}, "samplers": [], **shader}])
    [url] = work.in_browser(script, picture="t.png", **task)
    return read_png(base64.b64decode(url.split(",")[1]))


def write_gradient(work):
    y, x = np.mgrid[:32, :32]
    work.write("t.png", np.dstack([8 * x, 8 * y, 255 - 4 * x, 255 - 4 * y]))


def test_a_pixi_filter_gives_what_pixi_gives(work):
    write_gradient(work)
    code = """in vec2 vTextureCoord; uniform sampler2D uTexture;
        uniform highp vec4 uInputSize, uOutputFrame; uniform vec4 uInputClamp, uInputPixel;
        void main() {
            vec2 at = clamp(vTextureCoord + vec2(3, -5) * uInputSize.zw,
                            uInputClamp.xy, uInputClamp.zw);
            finalColor = texture(uTexture, at) * uOutputFrame.z / (uInputPixel.y + 8.);
            finalColor.b *= gl_FragCoord.y / 32.;
        }"""
    ours = work.render(work.write("a.frag", code), "-i", "t.png", "--set", "background=black")
    assert_close(ours, from_browser(work, "pixi_filter", {"fragment": code}), 2)
    assert ours[..., :3].std((0, 1)).min() > 20


def test_a_three_material_gives_what_three_gives(work):
    write_gradient(work)
    vertex = """varying vec3 shade;
        void main() {
            shade = vec3((normalMatrix * normal).x, uv.x,
                         distance(cameraPosition, (modelMatrix * vec4(position, 1)).xyz));
            #include <begin_vertex>
            #include <project_vertex>
        }"""
    code = """#include <common>
        #include <packing>
        varying vec3 shade;
        void main() {
            float z = perspectiveDepthToViewZ(gl_FragCoord.z, 0.5, 4.);
            float depth = unpackRGBAToDepth(packDepthToRGBA(viewZToOrthographicDepth(z, 0.5, 4.)));
            gl_FragColor = vec4(saturate(shade.x) * pow2(shade.y), shade.z / PI2 * viewMatrix[1][1],
                                depth + luminance(shade) / 9., isOrthographic ? 0. : 0.8);
            #include <colorspace_fragment>
        }"""
    camera = {"position": [0.1, 0.2, 1.5], "fov": 30, "near": 0.5, "far": 4}
    layout = [{"name": "position", "count": 2}, {"name": "uv", "count": 2}]
    buffers = [{"layout": layout, "data": [-1, -1, 0, 0, 1, -1, 1, 0, -1, 1, 0, 1, 1, 1, 1, 1]},
               {"layout": [{"name": "normal", "count": 3}], "data": [0, 0, 1], "per": "mesh"}]
    ours = work.render({"size": [32, 32], "background": "black", "camera": camera, "layers": [
        {"type": "mesh", "buffers": buffers, "primitive": "triangle_strip", "rotation": [0, 35, 0],
         "vertex": {"code": vertex}, "fragment": {"code": code}}]})
    real = from_browser(work, "three_material", {"vertex": vertex, "fragment": code},
                        camera=camera, rotation=35)
    assert_close(ours, real, 2)
    assert ours[..., :3].std((0, 1)).min() > 2


def test_a_chunk_that_three_has_and_glbake_lacks_is_named_and_can_be_given(work):
    work.write("a.frag", "#include <common>\n#include <lights_pars_begin>\n"
                         "void main() { gl_FragColor = vec4(LIGHT / PI); }")
    error = work.refuse("a.frag")
    assert error.startswith("a.frag:2:") and "three.js's chunks for lighting" in error
    work.write("chunks/lights_pars_begin", "#define LIGHT (PI * .2)")
    assert_close(work.render("a.frag", "-I", "chunks"), 51, 0)


@pytest.mark.parametrize("name, code, words", [
    ("a.shader", "shader_type canvas_item;\nvoid fragment() { COLOR = vec4(1); }", "Godot's own"),
    ("a.gdshader", "shader_type spatial;", "Godot's own"),
    ("a.glsl", "#version 430\nlayout (local_size_x = 8) in; void main() {}", "a compute shader"),
    ("a.comp", "#version 430\nvoid main() {}", "a compute shader"),
    ("a.glsl", "#version 330\nvoid main() { EmitVertex(); }", "a geometry shader"),
    ("a.geom", "#version 330\nvoid main() {}", "a geometry shader"),
    ("a.glsl", "vec2 mainSound(int n, float t) { return vec2(t); }", "a Sound shader"),
])
def test_what_cannot_run_is_named(work, name, code, words):
    error = work.refuse(work.write(name, code))
    assert error.startswith(f"{name}: error:") and words in error


def test_a_pixi_filter_that_divides_by_alpha_keeps_glass_as_it_is(work):
    glass = np.full((1, 1, 4), [200, 100, 0, 51])
    inverse = "vec4(1. - READ(at).rgb / READ(at).a, 1) * READ(at).a"
    assert_close(draw(work, "pixi", inverse, picture=glass), [55, 155, 255, 51], 0)


def test_a_libretro_varying_that_is_declared_and_never_set_is_zero(work):
    work.write("a.glsl", RETRO.replace("corner = VertexCoord.xy;", ""))
    result = work.run("render", "a.glsl", "-DV=corner.xyxy+.2", "--size", "400x400", "-o", "-")
    assert 'nothing writes the varying "corner", so it is 0' in result.err
    assert_close(read_png(result.bytes)[..., :3], 51, 0)
