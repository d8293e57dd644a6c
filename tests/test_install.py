"""What `meson install` and scripts/build-deb give, used away from the checkout."""

import fcntl
import hashlib
import json
import os
import pty
import re
import select
import shutil
import subprocess

import numpy as np
import pytest

from harness import BUILD, GLBAKE, ROOT, environment, read_png
from suite_support import files_below

BINARY = "bin/glbake"
MAN_PAGE = "share/man/man1/glbake.1"
BASH_COMPLETION = "share/bash-completion/completions/glbake"
ZSH_COMPLETION = "share/zsh/site-functions/_glbake"
SCHEMA = "share/glbake/job.schema.json"

pytestmark = pytest.mark.xdist_group("install")


def run(*command, status=0, env=None, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8",
                            stdin=subprocess.DEVNULL, env=environment(**(env or {})), **options)
    assert result.returncode == status, result.stdout[-2000:] + result.stderr
    return result


def files_under(folder):
    return set(files_below(folder))


def install(build, destination):
    """Gives the prefix, inside `destination`."""
    run("meson", "install", "-C", build, "--no-rebuild", "--destdir", destination)
    (binary,) = destination.rglob(BINARY)
    return binary.parent.parent


def first_steps(glbake, folder):
    """What a new user does in an empty folder. Gives the pictures, by their paths."""
    folder.mkdir()
    for line in ["init shader", "init planet", "init burst", "render jobs/burst.json",
                 "test --update", "test", "sheet jobs/planet.json -o sheet.png"]:
        run(glbake, *line.split(), cwd=folder)
    assert json.loads((folder / "sheet.json").read_text())["frames"]
    pictures = {name: read_png(folder / name) for name in files_under(folder)
                if name.endswith(".png")}
    # The burst is drawn in a few flat colours.
    for name, levels in {"burst.png": 10, "sheet.png": 50, "golden/shader/0000.png": 50}.items():
        assert len(np.unique(pictures[name])) > levels, name
    return pictures


def assert_same_pictures(actual, expected):
    assert actual.keys() == expected.keys()
    assert [name for name in actual if not np.array_equal(actual[name], expected[name])] == []


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    return install(BUILD, tmp_path_factory.mktemp("destdir"))


@pytest.fixture(scope="module")
def usual_pictures(tmp_path_factory):
    return first_steps(GLBAKE, tmp_path_factory.mktemp("usual") / "empty")


@pytest.fixture(scope="module")
def helps():
    commands = re.findall(r"^  (\w+)", run(GLBAKE, "--help").stdout, re.M)
    assert "render" in commands
    return {command: run(GLBAKE, command, "--help").stdout for command in commands}


def option_names(help_text):
    """Found without the generators' parser, so that the two check each other."""
    rows = re.findall(r"^ {2,6}(-\w)?(?:, )?(--[\w-]+)?", help_text, re.M)
    return {name for row in rows for name in row if name}


def template_names():
    return {path.stem for path in ROOT.glob("jobs/*.json")}


def test_the_installed_files_work(prefix, usual_pictures, tmp_path):
    assert files_under(prefix) == {BINARY, MAN_PAGE, BASH_COMPLETION, ZSH_COMPLETION, SCHEMA}
    assert (prefix / SCHEMA).read_text() == run(GLBAKE, "schema").stdout
    alone = shutil.copy(prefix / BINARY, tmp_path)
    assert_same_pictures(first_steps(alone, tmp_path / "empty"), usual_pictures)


@pytest.mark.plain_only
def test_the_man_page_says_all_that_the_help_does(prefix, helps):
    groff = ["groff", "-man", "-k", "-ww", "-Tascii", "-P-cbou"]
    assert run(*groff, prefix / MAN_PAGE).stderr == ""
    page = " ".join(run(*groff, "-rLL=1000n", prefix / MAN_PAGE).stdout.split())
    for command, text in helps.items():
        text = re.sub(r"\[\$(\w+)\]", r"(or set \1)", text.replace("`", ""))
        *lines, help_option = text.removeprefix("Usage: ").splitlines()
        assert "--help" in help_option and "--help" in page
        for line in lines:
            assert " ".join(line.removesuffix(":").split()) in page, command
    assert all(f" {name} " in page for name in template_names())


# In both shells, Tab then puts every match on the line.
SHELLS = {
    "bash": (["bash", "--norc", "-i"], f"""
        source "$PREFIX_/{BASH_COMPLETION}"
        bind '"\\t": insert-completions'
    """),
    "zsh": (["zsh", "-f", "-i"], f"""
        fpath=("$PREFIX_/{os.path.dirname(ZSH_COMPLETION)}" $fpath)
        autoload compinit && compinit -u -D
        zle -C all-matches complete-word _generic
        bindkey -e '^I' all-matches
        zstyle ':completion:all-matches::::' completer _all_matches _complete
        zstyle ':completion:all-matches:*' insert true
    """),
}


class Shell:
    """An interactive shell on a terminal, where `glbake` only prints its arguments."""

    def __init__(self, name, prefix, folder):
        command, setup = SHELLS[name]
        (folder / ".setup").write_text(setup + """
            glbake() { printf '<<%s>>' "$@"; }
            PS1='ready> '
        """)
        self.terminal, inner = pty.openpty()
        self.process = subprocess.Popen(
            command, stdin=inner, stdout=inner, stderr=inner, cwd=folder, start_new_session=True,
            env=environment(PREFIX_=prefix, HOME=folder, TERM="dumb", INPUTRC=os.devnull))
        os.close(inner)
        self.type("source ./.setup\n", until="ready> ")

    def type(self, keys, until):
        os.write(self.terminal, keys.encode())
        screen = ""
        while not re.search(until, screen, re.S):
            assert select.select([self.terminal], [], [], 60)[0], screen
            screen += os.read(self.terminal, 65536).decode(errors="replace")
        return screen

    def offers(self, line):
        """The words that Tab gives for the last one of `line`."""
        screen = self.type(f"glbake {line}\t\n", until=">>.*ready> ")
        assert not re.search(r"_glbake|_arguments|_describe", screen), screen
        words = re.findall("<<(.*?)>>", screen)[line.count(" "):]
        return {word.rstrip("=/") for word in words}

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.terminal)


@pytest.fixture(params=SHELLS)
def shell(request, prefix, tmp_path):
    opened = Shell(request.param, prefix, tmp_path)
    yield opened
    opened.close()


@pytest.mark.plain_only
def test_commands_and_options_are_completed(shell, helps):
    assert shell.offers("") == shell.offers("help ") == set(helps)
    assert shell.offers("--v") == {"--version"}
    for command, text in helps.items():
        assert shell.offers(f"{command} -") == option_names(text)


@pytest.mark.plain_only
def test_values_and_operands_are_completed(shell, work):
    work.write("my job.json", "{}")
    work.write("mine/a.png", "")
    assert shell.offers("init ") == template_names()
    assert shell.offers("init --shaders pix") == {"pixel-explosion"}
    assert shell.offers("render --backend ") == {"auto", "egl", "osmesa"}
    assert shell.offers("render --alpha st") == {"straight", "stored"}
    assert shell.offers("sheet --alpha s") == {"straight", "split"}
    assert shell.offers("sheet --atlas css --atlas go") == {"godot", "godot3"}
    assert shell.offers("test --bit-depth ") == {"8", "16"}
    assert shell.offers("render --compression=sm") == {"--compression=small"}
    assert shell.offers("render m") == shell.offers("render --raw m") == {"my job.json", "mine"}
    assert shell.offers("diff a.png b.png -o mine/") == {"mine/a.png"}
    assert shell.offers("test --golden m") == shell.offers("render -I m") == {"mine"}
    assert shell.offers("render --fps m") == shell.offers("schema m") == {"m"}


def test_the_debian_package(usual_pictures, tmp_path):
    package = run(ROOT / "scripts/build-deb", tmp_path / "out", BUILD).stdout.strip()
    tree = tmp_path / "tree"
    run("dpkg-deb", "--raw-extract", package, tree)
    assert files_under(tree / "usr") == {
        BINARY, MAN_PAGE + ".gz", BASH_COMPLETION, "share/zsh/vendor-completions/_glbake", SCHEMA,
        "share/doc/glbake/copyright"}
    listing = run("dpkg-deb", "--contents", package).stdout.splitlines()
    assert {tuple(line.split()[:2]) for line in listing} == {
        (mode, "root/root") for mode in ["drwxr-xr-x", "-rwxr-xr-x", "-rw-r--r--"]}
    binary = tree / "usr" / BINARY
    assert (f"{hashlib.md5(binary.read_bytes()).hexdigest()}  usr/{BINARY}"
            in (tree / "DEBIAN/md5sums").read_text())
    assert ".symtab" not in run("readelf", "--sections", binary).stdout

    def field(name):
        return run("dpkg-deb", "--field", package, name).stdout.strip()

    assert f"glbake {field('Version')}\n" == run(GLBAKE, "--version").stdout
    assert field("Suggests") == "libosmesa6, git"
    *libraries, program = field("Recommends").split(", ")
    loaded = set(re.findall(rb"lib(?:webp|tinyexr|assimp)\w*\.so[.\w]+", binary.read_bytes()))
    assert program == "ffmpeg" and len(libraries) == len(loaded) >= 4
    assert loaded <= {os.path.basename(path).encode()
                      for path in run("dpkg", "-L", *libraries).stdout.split()}
    depends = [item.split()[0] for item in field("Depends").split(",")]
    assert {"libegl-mesa0", "libgl1-mesa-dri"} <= set(depends)
    provided = {os.path.basename(path) for path in run("dpkg", "-L", *depends).stdout.split()}
    linked = re.findall(r"NEEDED.*\[(.*)\]", run("readelf", "--dynamic", binary).stdout)
    assert linked and {"libEGL.so.1", *linked} <= provided
    assert_same_pictures(first_steps(binary, tmp_path / "empty"), usual_pictures)


def copy_source(destination, scratch):
    """The files that git does not ignore, with their times, so that a rebuild is incremental."""
    git = ["git"]
    if not (ROOT / ".git").exists():
        run("git", "init", scratch)
        git += ["--git-dir", scratch / ".git", "--work-tree", ROOT]
    listed = run(*git, "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listed.stdout.split("\0"):
        if (ROOT / name).is_file():
            (destination / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, destination / name)


@pytest.mark.plain_only
def test_a_build_with_nothing_optional_outlives_its_source(usual_pictures, tmp_path):
    folder = ROOT / "build-minimal"
    source = folder / "source"
    folder.mkdir(exist_ok=True)
    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        shutil.rmtree(source, ignore_errors=True)
        copy_source(source, tmp_path / "git")
        run(source / "scripts/build", folder / "build", "-Doptimization=0",
            *(f"-D{feature}=disabled" for feature in
              ["osmesa", "isal", "man", "tests", "webp", "stb", "tinyexr", "assimp"]))
        prefix = install(folder / "build", tmp_path / "destdir")
        shutil.rmtree(source)

    glbake = prefix / BINARY
    assert files_under(prefix) == {BINARY, BASH_COMPLETION, ZSH_COMPLETION, SCHEMA}
    assert "libisal" not in run("readelf", "--dynamic", glbake).stdout
    assert_same_pictures(first_steps(glbake, tmp_path / "empty"), usual_pictures)
    refused = run(glbake, "render", "jobs/burst.json", "--backend", "osmesa", "-o", "no.png",
                  status=3, cwd=tmp_path / "empty")
    assert "OSMesa: glbake was built without it" in refused.stderr
    assert not (tmp_path / "empty/no.png").exists()
    for name, library in {"a.webp": "libwebp", "a.bmp": "stb_image", "a.exr": "tinyexr"}.items():
        run("ffmpeg", "-i", tmp_path / "empty/burst.png", tmp_path / name)
        refused = run(glbake, "diff", name, name, status=3, cwd=tmp_path)
        assert f"need {library}, and this glbake was built without it" in refused.stderr
