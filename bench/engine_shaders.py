"""Finds the shaders in a checkout of an engine's examples, and picks values for their uniforms."""

import json
import re
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

Value = float | list[float]
DECLARATION = re.compile(r"^\s*(?:uniform|extern)\s+(?:\w+p\s+)?(\w+)\s+(\w+)\s*;", re.MULTILINE)
SAMPLES: dict[str, Value] = {"float": 0.6, "number": 0.6, "vec2": [0.3, 0.7],
                             "vec3": [0.9, 0.5, 0.2], "vec4": [0.2, 0.4, 0.8, 0.9]}
# A size of under a pixel would multiply a filter's rounding errors by hundreds.
SAMPLES_BY_NAME: dict[str, Value] = {"uDimensions": [256, 256]}


@dataclass
class Shader:
    path: Path
    vertex: Path | None = None
    uniforms: dict[str, Value] = field(default_factory=dict)
    samplers: list[str] = field(default_factory=list)
    defines: dict[str, object] = field(default_factory=dict)


def with_samples(path: Path, of_host: str = "") -> Shader:
    """With a value for each uniform whose name does not match `of_host`."""
    declared = [(kind, name) for kind, name in DECLARATION.findall(path.read_text())
                if not re.fullmatch(of_host, name)]
    return Shader(path,
                  uniforms={name: SAMPLES_BY_NAME.get(name, SAMPLES[kind])
                            for kind, name in declared if kind in SAMPLES},
                  samplers=[name for kind, name in declared if kind in ("sampler2D", "Image")])


def save(path: Path, text: str) -> Path:
    path.write_text(text)
    return path


def files(pattern: str) -> Callable[[Path, Path], Iterator[Shader]]:
    return lambda folder, _: map(Shader, sorted(folder.rglob(pattern)))


def pixi(folder: Path, _: Path) -> Iterator[Shader]:
    for path in sorted(folder.rglob("*.frag")):
        # The others are templates, or parts of a shader.
        if "main" in (text := path.read_text()) and not re.search(r"\$\{|__[A-Z_]+__", text):
            yield with_samples(path, r"uTexture|uInput(Size|Pixel|Clamp)|uOutputFrame")


def three(folder: Path, scratch: Path) -> Iterator[Shader]:
    exported = subprocess.check_output(
        ["node", Path(__file__).parent / "peers/three_examples.mjs", *sorted(folder.glob("*.js"))])
    for name, given in json.loads(exported).items():
        shader = with_samples(save(scratch / f"{name}.frag", given["fragment"]))
        shader.vertex = save(scratch / f"{name}.vert", given["vertex"])
        code = given["vertex"] + given["fragment"]
        shader.uniforms |= {key: value for key, value in given["uniforms"].items()
                            if re.search(rf"uniform \w+ {key}\b", code)}
        shader.defines = given["defines"]
        yield shader


def love(folder: Path, scratch: Path) -> Iterator[Shader]:
    for path in sorted(folder.rglob("*.lua")):
        for index, text in enumerate(re.findall(r"newShader\s*\(?\[\[(.*?)]]", path.read_text(),
                                                re.DOTALL)):
            yield with_samples(save(scratch / f"{path.stem}{index or ''}.glsl", text))


def unquote(literal: str) -> str:
    """Java allows a tab in a string, and strict JSON does not."""
    return str(json.loads(literal, strict=False))


def android(folder: Path, scratch: Path) -> Iterator[Shader]:
    literal = r'"(?:[^"\\]|\\.)*"'
    for path in sorted(folder.rglob("*.java")):
        source = re.sub(r"(?m)(^|(?<=\+))\s*//.*", "", path.read_text())
        found = re.findall(rf"(FRAG|VERT)\w+_SHADER(\w*)\s*=((?:\s*(?:{literal}|\+))+)\s*;", source)
        saved = [save(scratch / f"{path.stem}{suffix}.{stage.lower()}",
                      "".join(map(unquote, re.findall(literal, text))))
                 for stage, suffix, text in found]
        yield from (Shader(file) for file in saved if file.suffix == ".frag")


FINDERS = {"raylib": files("*.fs"), "android": android, "three": three, "pixi": pixi, "love": love,
           "libretro": files("*.glsl"), "presets": files("*.glslp")}
