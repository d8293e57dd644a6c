"""Jobs for the sheet tests, and a reader for each atlas format that shares no code with glbake."""

import json
import plistlib
import re
from dataclasses import dataclass
from urllib.parse import unquote

import numpy as np

from harness import read_png


def burst(**keys):
    """Covering and added points that spread off centre, so each frame is trimmed differently."""
    points = {"type": "particles", "count": 40, "point_size": 3, "period": 0,
              "visible": {"keys": [[0, False], [0.05, True]]}}
    return {"size": [61, 48], "frames": 6, "fps": 8, "layers": [
        {**points, "color": [0.2, 0.5, 0.9, 0.6], "position": [-0.5, -0.6, 0]},
        {**points, "color": [0.5, 0.25, 0.05], "blend_mode": "add"}], **keys}


def over(picture, background):
    """A straight picture on an opaque colour, in levels."""
    alpha = picture[..., 3:] / 255
    return picture[..., :3] * alpha + np.asarray(background) * (1 - alpha)


def visible(picture):
    return picture * (picture[..., 3:] > 0)


@dataclass
class Cel:
    page: object
    rect: tuple
    offset: tuple
    size: tuple
    pivot: tuple = None

    def rebuild(self):
        (x, y, w, h), (left, top) = self.rect, self.offset
        page = read_png(self.page)
        assert w > 0 and h > 0 and min(x, y, left, top) >= 0
        assert x + w <= page.shape[1] and y + h <= page.shape[0]
        frame = np.zeros((self.size[1], self.size[0], 4), int)
        frame[top:top + h, left:left + w] = page[y:y + h, x:x + w]
        return frame


@dataclass
class Clip:
    cels: list
    fps: float = None
    loop: bool = None

    def rebuild(self):
        return [cel.rebuild() for cel in self.cels]


def beside(stem, ending):
    return stem.with_name(stem.name + ending)


def load(path):
    return json.loads(path.read_bytes())


def numbers(text):
    return [float(part) for part in re.findall(r"-?[\d.]+(?:e[-+]?\d+)?", text)]


def whole(values):
    assert all(value == round(value) for value in values)
    return tuple(map(round, values))


def page_beside(stem, name, size):
    page = stem.parent / name
    assert "/" not in name and read_png(page).shape[1::-1] == tuple(size)
    return page


def texture_packer_cels(stem, about, entries):
    page = page_beside(stem, about["image"], (about["size"]["w"], about["size"]["h"]))
    for name, entry in entries:
        rect, trim, size = (tuple(entry[key][part] for part in parts) for key, parts in (
            ("frame", "xywh"), ("spriteSourceSize", "xywh"), ("sourceSize", "wh")))
        assert not entry["rotated"] and trim[2:] == rect[2:]
        assert entry["trimmed"] == (rect[2:] != size)
        yield name, Cel(page, rect, trim[:2], size, (entry["anchor"]["x"], entry["anchor"]["y"]))


def read_json(stem):
    first = load(beside(stem, ".json"))
    cels = {}
    for data in [first, *(load(stem.parent / name)
                          for name in first["meta"].get("related_multi_packs", []))]:
        cels.update(texture_packer_cels(stem, data["meta"], data["frames"].items()))
    for name, frames in first["animations"].items():
        assert frames == [f"{name}_{i:04}" for i in range(len(frames))]
    return {name: Clip([cels[frame] for frame in frames], **first["meta"]["playback"][name])
            for name, frames in first["animations"].items()}


def read_phaser(stem):
    cels = {}
    for texture in load(beside(stem, ".phaser.json"))["textures"]:
        cels.update(texture_packer_cels(
            stem, texture, ((entry["filename"], entry) for entry in texture["frames"])))
    return {clip["key"]: Clip([cels[frame["frame"]] for frame in clip["frames"]],
                              clip["frameRate"], {-1: True, 0: False}[clip["repeat"]])
            for clip in load(beside(stem, ".anims.json"))["anims"]}


def read_aseprite(stem):
    data = load(beside(stem, ".aseprite.json"))
    cels = dict(texture_packer_cels(stem, data["meta"], data["frames"].items()))
    return {tag["name"]: Clip([cels[str(i)] for i in range(tag["from"], tag["to"] + 1)],
                              1000 / data["frames"][str(tag["to"])]["duration"],
                              "repeat" not in tag) for tag in data["meta"]["frameTags"]}


def read_godot(stem):
    text = beside(stem, ".tres").read_text(encoding="utf-8")
    assert re.match(r'\[gd_resource type="SpriteFrames" load_steps=\d+ format=3\]\n', text)
    pages = {key: stem.parent / json.loads(path) for path, key in re.findall(
        r'^\[ext_resource type="Texture2D" path=("(?:[^"\\]|\\.)*") id="(\w+)"\]$', text, re.M)}
    for key, page in re.findall(
            r'id="(CanvasTexture_\w+)"\]\ndiffuse_texture = ExtResource\("(\w+)"', text):
        pages[key] = pages[page]
    cels = {}
    for key, body in re.findall(r'^\[sub_resource type="AtlasTexture" id="(\w+)"\]\n(.*?)\n\n',
                                text, re.M | re.S):
        values = {name: value.partition("(")[2]
                  for name, value in (line.split(" = ") for line in body.split("\n"))}
        rect, margin = whole(numbers(values["region"])), whole(numbers(values["margin"]))
        cels[key] = Cel(pages[values["atlas"].strip('")')], rect, margin[:2],
                        (rect[2] + margin[2], rect[3] + margin[3]),
                        tuple(numbers(values["metadata/pivot"])))
    listed = text.partition("\n[resource]\nanimations = ")[2].replace('\n"name": &', '\n"name": ')
    return {clip["name"]: Clip([cels[frame["texture"]] for frame in clip["frames"]],
                               clip["speed"], clip["loop"])
            for clip in json.loads(re.sub(r'SubResource\(("\w+")\)$', r"\1", listed, flags=re.M))}


def clips_by_frame_name(cels):
    clips = {}
    for name in sorted(cels):
        clip, _, number = name.rpartition("_")
        assert int(number) == len(clips.setdefault(clip, Clip([])).cels)
        clips[clip].cels.append(cels[name])
    return clips


def read_cocos(stem):
    paths = [beside(stem, ".plist")]
    while beside(stem, f"-{len(paths)}.plist").exists():
        paths.append(beside(stem, f"-{len(paths)}.plist"))
    cels = {}
    for data in (plistlib.loads(path.read_bytes()) for path in paths):
        about = data["metadata"]
        assert about["format"] == 3
        page = page_beside(stem, about["textureFileName"], numbers(about["size"]))
        for name, entry in data["frames"].items():
            rect, size, (right, up), (x, y) = (numbers(entry[key]) for key in (
                "textureRect", "spriteSourceSize", "spriteOffset", "anchor"))
            assert numbers(entry["spriteSize"]) == rect[2:] and not entry["textureRotated"]
            offset = ((size[0] - rect[2]) / 2 + right, (size[1] - rect[3]) / 2 - up)
            cels[name] = Cel(page, whole(rect), whole(offset), whole(size), (x, 1 - y))
    return clips_by_frame_name(cels)


def read_libgdx(stem):
    cels = {}
    for block in beside(stem, ".atlas").read_text(encoding="utf-8").split("\n\n"):
        records = []
        for line in block.splitlines():
            key, colon, value = line.strip().partition(":")
            if colon:
                records[-1][1][key] = value
            else:
                records.append((key, {}))
        page = page_beside(stem, records[0][0], numbers(records[0][1]["size"]))
        for name, fields in records[1:]:
            rect = whole(numbers(fields["bounds"]))
            left, bottom, width, height = whole(numbers(fields["offsets"]))
            cels[f"{name}_{int(fields['index']):04}"] = Cel(
                page, rect, (left, height - bottom - rect[3]), (width, height))
    return clips_by_frame_name(cels)


def read_css(stem):
    cels, timings = {}, {}
    for selector, body in re.findall(r"^\.((?:\\[0-9a-f]+ |[-\w]|[^\0-\x7f])+) \{ (.*); \}$",
                                     beside(stem, ".css").read_text(encoding="utf-8"), re.M):
        name = re.sub(r"\\([0-9a-f]+) ", lambda match: chr(int(match[1], 16)), selector)
        rules = dict(rule.split(": ") for rule in body.split("; "))
        if "animation" in rules:
            timings[name] = rules["animation"].split()[-3:]
            continue
        width, height, top, right, bottom, left, x, y = whole(numbers(" ".join(
            rules[key] for key in ("width", "height", "padding", "background-position"))))
        page = stem.parent / unquote(rules["background-image"][5:-2])
        pivot = tuple(percent / 100 for percent in numbers(rules["transform-origin"]))
        cels[name] = Cel(page, (-x, -y, width - left - right, height - top - bottom), (left, top),
                         (width, height), pivot)
    return {name: Clip(clip.cels, len(clip.cels) / numbers(timings[name][0])[0],
                       timings[name][2] == "infinite")
            for name, clip in clips_by_frame_name(cels).items()}


READERS = {"json": read_json, "phaser": read_phaser, "aseprite": read_aseprite,
           "godot": read_godot, "cocos": read_cocos, "libgdx": read_libgdx, "css": read_css}
