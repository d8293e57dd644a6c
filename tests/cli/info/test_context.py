"""Each way to a context, and drivers that go wrong."""

import pytest

from harness import assert_close, faulty

NO_DRIVER = {"__EGL_VENDOR_LIBRARY_FILENAMES": "/nonexistent.json"}
JOB = {
    "background": "blue",
    "layers": [
        {
            "type": "shader",
            "fragment": {"code": "void main() { gl_FragColor = vec4(1.0, 0.0, 0.0, 0.2); }"},
        }
    ],
}


@pytest.mark.parametrize(
    "arguments, env, expected",
    [
        ([], {}, ("egl", "surfaceless", "none", "gles")),
        (["--device", 0], "", ("egl", "device", "none", "gles")),
        ([], {**faulty(""), "GLBAKE_DEVICE": 0}, ("egl", "device", "none", "gles")),
        ([], "EGL_MESA_platform_surfaceless", ("egl", "device", "none", "gles")),
        ([], "EGL_KHR_surfaceless_context", ("egl", "surfaceless", "pbuffer", "gles")),
        ([], "no-gles", ("egl", "surfaceless", "none", "gl")),
        ([], {"GLBAKE_BACKEND": "OSMesa"}, ("osmesa", "osmesa", "none", "gl")),
        (
            ["--backend", "egl"],
            {"GLBAKE_BACKEND": "osmesa"},
            ("egl", "surfaceless", "none", "gles"),
        ),
        ([], NO_DRIVER, ("osmesa", "osmesa", "none", "gl")),
    ],
)
def test_each_route_is_reported_and_draws(work, arguments, env, expected):
    env = faulty(env) if isinstance(env, str) else env
    info = work.run("info", "--json", *arguments, env=env).json
    assert tuple(info[key] for key in ("backend", "platform", "surface", "api")) == expected
    assert (
        info["max_texture_size"] >= 2048
        and info["renderer"] in work.run("info", *arguments, env=env).out
    )
    assert_close(work.render(JOB, *arguments, env=env), [51, 0, 204, 255], 0)


def test_a_named_back_end_never_falls_back_and_says_what_to_install(work):
    for message in (
        work.refuse(JOB, "--backend", "egl", env=NO_DRIVER, status=3),
        work.run("info", "--backend", "egl", env=NO_DRIVER, status=3).err,
    ):
        assert "tried EGL, surfaceless" in message and "tried EGL, device" in message
        assert "libegl-mesa0" in message
    report = work.run("info", "--json", "--backend", "egl", env=NO_DRIVER, status=3).json
    assert not report["ok"] and len(report["tried"]) == 3


def test_falling_back_to_osmesa_is_said_once_with_the_reasons(work):
    for name in "ab":
        work.write(f"jobs/{name}.json", {"size": [4, 4], "layers": [{"type": "icosphere"}]})
    for command in ["render", "jobs/a.json"], ["test", "--update", "-j2"], ["info"]:
        said = work.run(*command, env=NO_DRIVER).err
        assert said.count("warning: OSMesa draws this") == 1 and "tried EGL, surfaceless" in said
        assert work.run(*command, "--backend", "osmesa", env=NO_DRIVER).err == ""


def test_info_lists_what_it_rejected(work):
    env = faulty("no-gles")
    assert work.run("info", "--json").json["tried"] == []
    (tried,) = work.run("info", "--json", env=env).json["tried"]
    assert tried.startswith("EGL, surfaceless platform, GLES 3: eglCreateContext failed")
    assert tried in work.run("info", env=env).out


def test_missing_libraries_are_named(work):
    for name in "libEGL.so.1", "libOSMesa.so.8":
        work.write(f"broken/{name}", "not a library")
    env = {"LD_LIBRARY_PATH": work / "broken"}
    message = work.refuse(JOB, env=env, status=3)
    assert "libEGL.so.1" in message and "libOSMesa.so.8" in message
    assert "libosmesa6" in work.refuse(JOB, "--backend", "osmesa", env=env, status=3)


def test_a_wrong_device_or_back_end_is_refused(work):
    assert "no such device" in work.refuse(JOB, "--device", 63, status=3)
    assert "expected software, gpu or a whole number" in work.refuse(JOB, "--device", "any")
    assert "GLBAKE_BACKEND: expected auto, egl or osmesa" in work.refuse(
        JOB, env={"GLBAKE_BACKEND": "x"}
    )


@pytest.mark.parametrize(
    "fault, words",
    [
        (
            "gl-error",
            "GL_INVALID_ENUM while drawing the frame at 0 s: GL_INVALID_ENUM in glDrawArrays",
        ),
        ("hang", "job.json: error: timed out after 3 s while drawing the frame at 0 s"),
        ("crash", "job.json: error: the GL driver crashed while drawing"),
    ],
)
def test_a_driver_fault_gives_a_message_and_no_picture(work, fault, words):
    timeout = ["--timeout", 3] if fault == "hang" else []
    assert words in work.refuse(JOB, *timeout, env=faulty(fault), status=3)


def test_one_run_may_need_both_kinds_of_context(work):
    work.write("es.frag", "void main() { gl_FragColor = vec4(0.2); }")
    work.write("gl.frag", "#version 330\nout vec4 c; void main() { c = vec4(2) / 5; }")
    job = {
        "size": [1, 1],
        "layers": [{"type": "shader"}],
        "cases": {
            name: {"layers.0.fragment": name[:2] + ".frag"} for name in ["es1", "gl1", "es2", "gl2"]
        },
    }
    drawn = work.run("render", work.write("job.json", job), "-o", "-", "--raw").bytes
    assert list(drawn[::4]) == [51, 102, 51, 102]


def test_a_host_that_prefers_desktop_glsl_does_without(work):
    work.write("a.frag", "uniform float u_time; void main() {"
                         "gl_FragColor = vec4(float(__VERSION__) / 255.0, u_time, 0, 1); }")
    assert_close(work.render("a.frag", "--time", 1), [120, 255, 0, 255], 0)
    picture = work.render("a.frag", "--time", 1, env=faulty("no-desktop"))
    assert_close(picture, [100, 255, 0, 255], 0)
