"""glslViewer's version, defines and passes, against values worked out from its source."""

import numpy as np
import pytest

from harness import assert_close
from shader_support import BACKENDS, CORNERS, shader_job

GUARD = "#ifdef GL_ES\nprecision mediump float;\n#endif\n"


@BACKENDS
def test_a_thin_edge_is_sharp(work, backend):
    code = GUARD + """uniform vec2 u_resolution;
        void main() {
            vec2 s = smoothstep(vec2(.3, .45), vec2(.3001, .4501), gl_FragCoord.xy / u_resolution);
            gl_FragColor = vec4(s.x * s.y);
        }"""
    wanted = np.zeros((100, 100, 4))
    wanted[:55, 30:] = 255
    picture = work.render(shader_job(work, code, size=[100, 100]), "--backend", backend)
    assert_close(picture, wanted, 0)


@BACKENDS
@pytest.mark.parametrize(
    "code",
    [
        "precision highp float; uniform lowp float u_time; float t = u_time * .2;\n#define V t",
        GUARD + "#extension GL_OES_standard_derivatives : require\n"
                "#define V fwidth(gl_FragCoord.x * .2)",
        GUARD + "#if defined(GLSLVIEWER) && defined(PLATFORM_LINUX)\n#define V 1 / 5.\n#endif",
        # Only GLSL ES takes these.
        GUARD + "const float centroid = .2;\n#define V centroid",
        GUARD + "float mod(float a, int b) { return mod(a, float(b)); }\n#define V mod(1.2, 1)",
        GUARD + '#ifndef GL_ES\n#include "no such file"\n#endif\n#define V .2',
    ],
)
def test_what_glslviewer_or_webgl_accepts(work, code, backend):
    job = shader_job(work, code + "\nvoid main() { gl_FragColor = vec4(V); }", time=1)
    assert_close(work.render(job, "--backend", backend), 51, 0)


def test_what_only_the_second_version_includes_is_an_input(work):
    work.write("jobs/es.glsl", "const float centroid = .2;")
    work.write("jobs/a.frag", '#ifdef GL_ES\n#include "es.glsl"\n#endif\n'
                              "void main() { gl_FragColor = vec4(centroid); }")
    work.write("jobs/a.json", {"extends": "a.frag"})
    work.run("test", "--update")
    work.write("jobs/es.glsl", "const float centroid = .8;")
    assert "es.glsl" in work.run("test", "--skip-unchanged", status=1).out


@pytest.mark.parametrize("host", ["auto", "webgl"])
def test_an_explicit_mip_level(work, host):
    code = """#extension GL_EXT_shader_texture_lod : require
        precision highp float; uniform sampler2D t;
        void main() { gl_FragColor = texture2DLodEXT(t, vec2(.2), 3.); }"""
    keys = {"uniforms": {"t": {"texture": work.write("t.png", CORNERS), "mipmaps": True}}}
    assert_close(work.render(shader_job(work, code, keys), "--dialect", host), CORNERS.mean((0, 1)))


BUFFERS = """uniform vec2 u_resolution; uniform float gain;
    uniform sampler2D u_buffer0; // 0.25
    uniform sampler2D u_buffer1; // 5x3
    uniform sampler2D u_doubleBuffer0;
    #define READ(name) texture2D(name, vec2(.5))
    void main() {
    #ifdef BUFFER_0
        gl_FragColor = vec4(u_resolution, 0, 0) * gain;
    #elif defined( BUFFER_1 )
        gl_FragColor = vec4(READ(u_buffer0).xy, u_resolution);
    #elif defined(DOUBLE_BUFFER_0)
        gl_FragColor = READ(u_doubleBuffer0) + READ(u_buffer1);
    #else
        gl_FragColor = READ(u_doubleBuffer0) / 255.;
    #endif
    }"""


def test_buffers_run_in_order_at_their_sizes_and_a_double_one_remembers(work):
    job = shader_job(work, BUFFERS, {"uniforms": {"gain": 2}}, frames=4)
    frames = work.frames(job)
    assert [frame[0, 0].tolist() for frame in frames] == [
        [8 * n, 4 * n, 5 * n, 3 * n] for n in (1, 2, 3, 4)]
    assert (work.render(job, "--frame", 3) == frames[3]).all()
    buffer = "--set=layers.0.output.pass=BUFFER_0"
    assert_close(work.render(job, "--frame", 0, "-u", "gain=0.05", buffer), [51, 26, 0, 0], 1)


def test_buffers_that_only_feed_forward_are_not_replayed(work):
    code = BUFFERS.replace("READ(u_doubleBuffer0) + ", "")
    assert_close(work.render(shader_job(work, code, {"uniforms": {"gain": 1}}, time=1e6)),
                 [4, 2, 5, 3], 0)


def test_a_job_that_takes_a_pass_in_hand_keeps_it(work):
    job = shader_job(work, BUFFERS, {"uniforms": {"gain": 0.1, "u_buffer1": {"solid": "white"}}})
    assert_close(work.render(job), 1, 0)
    assert_close(work.render(job, "-D", "BUFFER_0"), [255, 204, 0, 0], 0)


SCENE = """uniform sampler2D u_scene, u_sceneDepth; uniform vec2 u_resolution;
    #ifdef MODEL_VERTEX_NORMAL
    varying vec3 v_normal;
    #endif
    void main() {
        vec2 st = gl_FragCoord.xy / u_resolution;
    #if defined(BACKGROUND)
        gl_FragColor = vec4(0, 0, step(.5, st.y), 1);
    #elif defined(POSTPROCESSING)
        gl_FragColor = texture2D(u_scene, st);
        gl_FragColor.g = float(texture2D(u_sceneDepth, st).r < 1.);
    #elif defined(MODEL_VERTEX_NORMAL)
        gl_FragColor = vec4(step(0., v_normal.y), 0, 0, 1);
    #else
        gl_FragColor = vec4(st.y, 0, 0, .5);
    #endif
    }"""


@pytest.mark.parametrize("has_post", [True, False])
def test_a_model_is_drawn_over_its_background_and_then_processed(work, has_post):
    code = SCENE if has_post else SCENE.replace("defined(POSTPROCESSING)", "0")
    picture = work.render({"size": [32, 32],
                           "layers": [{"type": "icosphere", "fragment": {"code": code}}]})
    green = 255 * has_post
    assert picture[[0, 13, 18, 31], 16].tolist() == [
        [0, 0, 255, 255], [255, green, 0, 255], [0, green, 0, 255], [0, 0, 0, 255]]


def test_a_canvas_has_no_background_but_is_processed(work):
    column = work.render(shader_job(work, SCENE))[:, 0]
    assert_close(column[:, 0], (np.arange(8)[::-1] + 0.5) / 8 * 0.5 * 255)
    assert_close(column[:, 1:3], 0, 0)


def test_a_macro_that_the_shader_defines_is_its_own(work):
    code = GUARD + "#ifndef POSTPROCESSING\n#define POSTPROCESSING .2\n#endif\n" \
        "void main() { gl_FragColor = vec4(POSTPROCESSING); }"
    assert_close(work.render(shader_job(work, code)), 51, 0)
