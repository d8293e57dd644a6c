"""Limits, shared pipes and caches, stopped processes, and scripts with an empty variable."""

import fcntl
import json
import os
import re
import select
import shutil
import signal
import subprocess
import time

import pytest

from harness import GLBAKE, IS_SANITIZED, environment, faulty

SPHERE = {"size": [8, 8], "layers": [{"type": "icosphere"}]}
SHADER = {"size": [8, 8], "layers": [
    {"type": "shader", "fragment": {"code": "void main() { gl_FragColor = vec4(1); }"}}]}


def start(work, *arguments, env=None, **streams):
    return subprocess.Popen([GLBAKE, *map(str, arguments)], cwd=work.folder,
                            env=environment(**(env or {})), **streams)


@pytest.mark.parametrize("stream, arguments, status", [
    ("stdout", ["render", "job.json", "--size=1024x512", "--raw", "-o", "-"], 0),
    ("stdout", ["schema"], 0),
    ("stderr", ["x" * 100_000], 2),
])
def test_a_full_non_blocking_pipe_is_waited_for(work, stream, arguments, status):
    work.write("job.json", SHADER)
    expected = work.run(*arguments, status=status)
    ours, theirs = os.pipe()
    fcntl.fcntl(theirs, fcntl.F_SETPIPE_SZ, 4096)
    os.set_blocking(theirs, False)
    process = start(work, *arguments, **{stream: theirs})
    while select.select([], [theirs], [], 0)[1] and process.poll() is None:
        time.sleep(0.01)
    os.close(theirs)
    time.sleep(0.1)
    with open(ours, "rb") as pipe:
        assert pipe.read() == (expected.bytes or expected.err.encode())
    assert process.wait() == status


def test_an_empty_non_blocking_pipe_is_waited_for(work):
    theirs, ours = os.pipe()
    os.set_blocking(theirs, False)
    process = start(work, "render", "-", "-o", "a.png", stdin=theirs)
    os.write(ours, b" ")
    while select.select([theirs], [], [], 0)[0] and process.poll() is None:
        time.sleep(0.01)
    time.sleep(0.1)
    os.write(ours, json.dumps(SHADER).encode())
    os.close(ours)
    os.close(theirs)
    assert process.wait() == 0 and (work / "a.png").exists()


@pytest.mark.parametrize("job, fault, cause", [(SHADER, "spin", "a shader may loop for ever"),
                                               (SHADER, "hang gpu", "a shader may loop for ever"),
                                               (SHADER, "hang", "the driver is stuck"),
                                               (SPHERE, "spin", "at 0 s (--timeout")],
                         ids=["busy", "gpu", "idle", "built-in"])
def test_only_a_running_shader_of_the_users_is_blamed(work, job, fault, cause):
    work.render(job)
    said = work.refuse(job, "--timeout=2", env=faulty(fault), status=3)
    assert cause in said and ("shader" in said) == ("shader" in cause)


def test_time_spent_stopped_does_not_count(work):
    log = work / "drawing"
    process = start(work, "render", work.write("job.json", SHADER), "--timeout=2",
                    env={**faulty("hang"), "DRAWING_LOG": log}, stderr=subprocess.PIPE)
    while not log.exists() and process.poll() is None:
        time.sleep(0.005)
    process.send_signal(signal.SIGSTOP)
    time.sleep(2.2)
    process.send_signal(signal.SIGCONT)
    with pytest.raises(subprocess.TimeoutExpired):
        process.wait(0.2)
    assert b"timed out" in process.communicate()[1]


def test_a_driver_that_is_not_there_is_named(work):
    assert "GALLIUM_DRIVER=nosuch" in work.refuse(SPHERE, env={"GALLIUM_DRIVER": "nosuch"},
                                                  status=3)


@pytest.mark.parametrize("command, limit", [("render", 1), ("render", 3), ("test", 4)])
def test_a_limit_on_processes_changes_no_picture(work, command, limit):
    """The limit does not bind root, so root becomes another user. In a namespace of its own,
    anyone else has only these processes counted."""
    work.write("jobs/a.json", {**SPHERE, "frames": 3})
    work.run("test", "--update")
    for folder in work.folder, work / "jobs":
        folder.chmod(0o777)
    shutil.copy(GLBAKE, work / "glbake")
    user = (["setpriv", f"--reuid={50000 + limit}", "--regid=50000", "--clear-groups",
             "--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]
            if os.geteuid() == 0 else ["unshare", "--user"])
    env = environment(MESA_SHADER_CACHE_DISABLE="true")
    if IS_SANITIZED:  # the search for leaks needs a thread
        env["ASAN_OPTIONS"] += ":detect_leaks=0"
    output = ["-o", "limited/"] if command == "render" else ["--out", "limited"]
    subprocess.run([*user, "prlimit", f"--nproc={limit}", "./glbake", command, "jobs/a.json",
                    "--timeout=30", *output], cwd=work.folder, env=env, check=True)
    if command == "render":
        work.run("diff", "golden/a/0002.png", "limited/0002.png", "--tolerance=0")


@pytest.mark.parametrize("variable, folder", [("MESA_SHADER_CACHE_DIR", "new"),
                                              ("XDG_CACHE_HOME", "new"), ("HOME", ".")])
def test_each_build_of_mesa_has_its_own_shader_cache(work, monkeypatch, variable, folder):
    for name in "MESA_SHADER_CACHE_DIR", "XDG_CACHE_HOME":
        monkeypatch.delenv(name, raising=False)
    library = subprocess.check_output(["cc", "-print-file-name=libEGL_mesa.so.0"], text=True)
    other = work.write("other/libEGL_mesa.so.0", open(library.strip(), "rb").read() + b"\0")
    vendor = {"file_format_version": "1.0.0", "ICD": {"library_path": str(work / other)}}
    env = {variable: work / folder}
    work.render(SPHERE, env=env)
    work.render(SPHERE, env=env)
    work.render(SPHERE, env={**env, "__EGL_VENDOR_LIBRARY_FILENAMES":
                             work / work.write("vendor.json", vendor)})
    cache = work / (".cache" if variable == "HOME" else folder)
    folders = list(cache.iterdir())
    assert len(folders) == 2 and all(list(folder.rglob("index")) for folder in folders)
    assert all(re.fullmatch("glbake-mesa-[0-9a-f-]+", folder.name) for folder in folders)


@pytest.mark.parametrize("arguments, name", [
    (["test", "--junit", "--tolerance=0"], "--junit"),
    (["render", "job.json", "-o", "--raw"], "--output"),
    (["render", "job.json", "-o", "-DFAST"], "--output"),
    (["render", "job.json", "-o", "-h"], "--output"),
    (["render", "job.json", "--case", "--", "x"], "--case"),
    (["render", "job.json", "-I", "-o", "a.png"], "-I"),
])
def test_an_option_is_never_taken_for_a_value(work, arguments, name):
    work.write("job.json", SPHERE)
    said = work.run(*arguments, status=2).err
    assert said.count("error") == 1 and f"{name} needs a value, but is followed by -" in said
    assert [path.name for path in work.folder.iterdir()] == ["job.json"]


def test_values_may_still_start_with_a_dash(work):
    work.write("job.json", SPHERE)
    for arguments in (["--output=--raw.png"], ["-o--short.png"], ["-o", "-hi.png"],
                      ["-o", "-out.png"], ["--time", "-1", "--seed", "-3", "-o", "a.png"],
                      ["--time", "-.5", "-o", "-"]):
        work.run("render", "job.json", *arguments)
    assert sorted(path.name for path in work.folder.glob("*.png")) == [
        "--raw.png", "--short.png", "-hi.png", "-out.png", "a.png"]


def test_an_annotation_escapes_only_what_github_decodes(work):
    work.write("jobs/a.frag", "void main() {\n\tgl_FragColor = nothing; // 5%\x01\n}\n")
    out = work.run("test", "jobs/a.frag", env={"GITHUB_ACTIONS": "true"}, status=1).out
    (line,) = [line for line in out.split("\n") if line.startswith("::error")]
    message = line.split("::", 2)[2]
    assert "\tgl_FragColor" in message and set(re.findall("%..", message)) == {"%0A", "%25"}
