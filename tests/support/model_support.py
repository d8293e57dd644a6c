"""Writes models in each format, and casts rays at their triangles in NumPy."""

import base64
import io
import json
import struct

import numpy as np
from PIL import Image

SQUARE = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)], float)
SQUARE_INDICES = [0, 1, 2, 0, 2, 3]
SQUARE_TEXCOORDS = [(0, 1), (1, 1), (1, 0), (0, 0)]

# With no symmetry, and wound to face outwards.
CORNERS = np.array([(-0.75, -0.5, 0.25), (0.875, -0.625, -0.25), (0, 0.875, -0.5),
                    (0.125, 0.125, 0.75)])
FACES = np.array([(0, 1, 3), (1, 2, 3), (2, 0, 3), (0, 2, 1)])
TETRAHEDRON = CORNERS[FACES]

COMPONENT_TYPES = {"i1": 5120, "u1": 5121, "<i2": 5122, "<u2": 5123, "<u4": 5125, "<f4": 5126}


def png(pixels):
    out = io.BytesIO()
    Image.fromarray(np.array(pixels, np.uint8)).save(out, "PNG")
    return out.getvalue()


class Gltf:
    """`json` may be edited before it is written."""

    def __init__(self):
        self.data = b""
        self.json = {"asset": {"version": "2.0"}, "scenes": [{"nodes": []}]}

    def add(self, kind, **item):
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def view(self, data):
        self.data += bytes(-len(self.data) % 4) + data
        return self.add("bufferViews", buffer=0, byteOffset=len(self.data) - len(data),
                        byteLength=len(data))

    def accessor(self, values, kind="<f4", **keys):
        values = np.array(values).astype(kind)
        return self.add("accessors", bufferView=self.view(values.tobytes()), count=len(values),
                        type=f"VEC{values.shape[1]}" if values.ndim > 1 else "SCALAR",
                        componentType=COMPONENT_TYPES[kind], **keys)

    def texture(self, picture, **sampler):
        """Of pixels, or of a file's name. It is not smoothed unless `sampler` says so."""
        image = ({"uri": picture} if isinstance(picture, str) else
                 {"bufferView": self.view(png(picture)), "mimeType": "image/png"})
        sampler = self.add("samplers", **{"magFilter": 9728, "minFilter": 9728, **sampler})
        return {"index": self.add("textures", source=self.add("images", **image), sampler=sampler)}

    def mesh(self, positions=SQUARE, indices=SQUARE_INDICES, material=None, mode=4, **attributes):
        """An attribute is its values, or the index of an accessor."""
        primitive = {"mode": mode, "attributes": {
            name: values if isinstance(values, int) else self.accessor(values)
            for name, values in {"POSITION": positions, **attributes}.items()}}
        if indices is not None:
            primitive["indices"] = self.accessor(np.ravel(indices), "<u2")
        if material is not None:
            primitive["material"] = self.add("materials", **material)
        return self.add("meshes", primitives=[primitive])

    def root(self, **node):
        self.json["scenes"][0]["nodes"].append(self.add("nodes", **node))
        return self

    def text(self, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        return json.dumps({**self.json, "buffers": [{"uri": uri, "byteLength": len(self.data)}]})

    def binary(self):
        text = json.dumps({**self.json, "buffers": [{"byteLength": len(self.data)}]}).encode()
        chunks = b"".join(struct.pack("<I4s", len(data), kind) + data for kind, data in [
            (b"JSON", text + b" " * (-len(text) % 4)),
            (b"BIN", self.data + bytes(-len(self.data) % 4))])
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def one_mesh(*arguments, **keys):
    gltf = Gltf()
    return gltf.root(mesh=gltf.mesh(*arguments, **keys))


def base(color=(1, 1, 1, 1), texture=None, **keys):
    """A glTF material."""
    return {"pbrMetallicRoughness": {"baseColorFactor": list(color),
                                     **({"baseColorTexture": texture} if texture else {})}, **keys}


def rows(prefix, values):
    return "".join(f"{prefix}{' '.join(map(str, row))}\n" for row in np.array(values).tolist())


def ply_rows(form, lines):
    """Each line is a layout, as for struct, and its values."""
    return b"".join((" ".join(map(str, values)) + "\n").encode() if form == "ascii"
                    else struct.pack((">" if "big" in form else "<") + layout, *values)
                    for layout, values in lines)


def ply(form, corners=CORNERS, faces=FACES, colors=None, comment=""):
    channels = [] if colors is None else ["red", "green", "blue"]
    header = (f"ply\nformat {form} 1.0\n{comment}element vertex {len(corners)}\n"
              + "".join(f"property float {axis}\n" for axis in "xyz")
              + "".join(f"property uchar {channel}\n" for channel in channels)
              + f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n")
    lines = [("3f" + "B" * len(channels), [*corner, *(colors[i] if channels else [])])
             for i, corner in enumerate(corners)]
    lines += [(f"B{len(face)}i", [len(face), *face]) for face in faces]
    return header.encode() + ply_rows(form, lines)


def binary_stl(triangles, title=b"", attribute=0):
    return struct.pack("<80sI", title, len(triangles)) + b"".join(
        struct.pack("<12x9fH", *triangle.ravel(), attribute) for triangle in triangles)


# The one shape, in every form.
TETRAHEDRA = {
    "a.obj": (rows("v ", CORNERS) + rows("f ", FACES + 1)).encode(),
    "a.glb": one_mesh(CORNERS, FACES).binary(),
    "a.gltf": one_mesh(TETRAHEDRON.reshape(-1, 3), None).text().encode(),
    "text.ply": ply("ascii"),
    "little.ply": ply("binary_little_endian"),
    "big.ply": ply("binary_big_endian"),
    "text.stl": ("solid a\n" + "".join(
        f"facet normal 0 0 0\nouter loop\n{rows('vertex ', triangle)}endloop\nendfacet\n"
        for triangle in TETRAHEDRON) + "endsolid a\n").encode(),
    "binary.STL": binary_stl(TETRAHEDRON, b"solid, as a text file starts"),
}


def to_display(linear):
    linear = np.asarray(linear, float)
    return np.where(linear <= 0.0031308, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055)


def from_display(display):
    display = np.asarray(display, float)
    return np.where(display <= 0.04045, display / 12.92, ((display + 0.055) / 1.055) ** 2.4)


def turn(axis, degrees):
    """The matrix that turns anticlockwise about x, y or z."""
    a, b = (axis + 1) % 3, (axis + 2) % 3
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    matrix = np.eye(3)
    matrix[[a, a, b, b], [a, b, a, b]] = cosine, -sine, sine, cosine
    return matrix


def cast(triangles, size):
    """Rays down z through a view from -1 to 1. For each pixel: whether it is clear of every edge,
    whether it hits, and the point and the normal, turned to the viewer, of the nearest hit."""
    y, x = (np.mgrid[size - 1:-1:-1, :size] + 0.5) / size * 2 - 1
    is_clear = np.ones(x.shape, bool)
    depth = np.full(x.shape, -np.inf)
    normals = np.zeros((size, size, 3))
    for triangle in triangles:
        normal = np.cross(triangle[1] - triangle[0], triangle[2] - triangle[0])
        weights = np.dstack([x, y, x * 0 + 1]) @ np.linalg.inv(np.c_[triangle[:, :2], np.ones(3)])
        is_clear &= np.abs(weights.min(2)) > 0.005
        nearer = (weights.min(2) > 0) & (weights @ triangle[:, 2] > depth)
        depth[nearer] = (weights @ triangle[:, 2])[nearer]
        normals[nearer] = normal / np.linalg.norm(normal) * np.sign(normal[2])
    hits = depth > -np.inf
    return is_clear, hits, np.dstack([x, y, np.where(hits, depth, 0)]), normals


def phong(color, points, normals):
    """The default light, as the manual gives it, seen down z."""
    to_light = [-4, 5, 8] - points
    to_light /= np.linalg.norm(to_light, axis=-1, keepdims=True)
    facing = (normals * to_light).sum(-1, keepdims=True).clip(0)
    mirrored = (2 * facing * normals - to_light)[..., 2:].clip(0)
    return (np.multiply(color, 0.2 + 0.8 * facing) + 0.25 * mirrored**24).clip(0, 1) * 255
