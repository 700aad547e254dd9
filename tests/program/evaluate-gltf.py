"""Prints a glTF file's vertices in world space at a time of one animation, as JSON.

It follows the glTF 2.0 specification, and shares nothing with Shapelight's reader.
Usage: evaluate-gltf.py FILE ANIMATION SECONDS
"""

import base64
import bisect
import json
import math
import pathlib
import struct
import sys

path, clip, time = pathlib.Path(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3])
data = path.read_bytes()
if data[:4] == b"glTF":
    length = struct.unpack_from("<I", data, 12)[0]
    gltf, chunk = json.loads(data[20 : 20 + length]), data[28 + length :]
else:
    gltf, chunk = json.loads(data), None


def load(uri):
    if uri is None:
        return chunk
    if uri.startswith("data:"):
        return base64.b64decode(uri.split(",")[1])
    return (path.parent / uri).read_bytes()


buffers = [load(buffer.get("uri")) for buffer in gltf["buffers"]]
CODES = {5120: "b", 5121: "B", 5122: "h", 5123: "H", 5125: "I", 5126: "f"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def unpack(source, component, width, count):
    view, layout = gltf["bufferViews"][source["bufferView"]], f"<{width}{CODES[component]}"
    start = view.get("byteOffset", 0) + source.get("byteOffset", 0)
    stride = view.get("byteStride", struct.calcsize(layout))
    return [struct.unpack_from(layout, buffers[view["buffer"]], start + at * stride) for at in range(count)]


def read(index):
    accessor = gltf["accessors"][index]
    component, width, count = accessor["componentType"], WIDTHS[accessor["type"]], accessor["count"]
    rows = unpack(accessor, component, width, count) if "bufferView" in accessor else [(0,) * width] * count
    if sparse := accessor.get("sparse"):
        places = unpack(sparse["indices"], sparse["indices"]["componentType"], 1, sparse["count"])
        for (place,), row in zip(places, unpack(sparse["values"], component, width, sparse["count"])):
            rows[place] = row
    if accessor.get("normalized"):
        most = {5120: 127, 5121: 255, 5122: 32767, 5123: 65535}[component]
        rows = [[max(number / most, -1) for number in row] for row in rows]
    return rows


def combine(*terms):
    return [sum(weight * vector[at] for weight, vector in terms) for at in range(len(terms[0][1]))]


def sample(sampler, is_rotation):
    times = [row[0] for row in read(sampler["input"])]
    numbers = [number for row in read(sampler["output"]) for number in row]
    mode = sampler.get("interpolation", "LINEAR")
    per_key = 3 if mode == "CUBICSPLINE" else 1
    width = len(numbers) // len(times) // per_key
    rows = [numbers[at : at + width] for at in range(0, len(numbers), width)]
    values = rows[1::3] if per_key == 3 else rows
    key = bisect.bisect_right(times, time) - 1
    if key < 0 or key == len(times) - 1 or mode == "STEP":
        return values[max(key, 0)]
    span = times[key + 1] - times[key]
    t, a, b = (time - times[key]) / span, values[key], values[key + 1]
    if per_key == 3:
        return combine(
            (2 * t**3 - 3 * t**2 + 1, a),
            (span * (t**3 - 2 * t**2 + t), rows[3 * key + 2]),
            (3 * t**2 - 2 * t**3, b),
            (span * (t**3 - t**2), rows[3 * key + 3]),
        )
    if not is_rotation:
        return combine((1 - t, a), (t, b))
    a, b = (combine((1 / math.hypot(*ends), ends)) for ends in (a, b))
    dot = sum(x * y for x, y in zip(a, b))
    angle = max(math.acos(min(abs(dot), 1)), 1e-9)
    return combine((math.sin(angle * (1 - t)), a), (math.copysign(math.sin(angle * t), dot), b))


nodes = gltf["nodes"]
animation = gltf["animations"][clip]
duration = max(read(sampler["input"])[-1][0] for sampler in animation["samplers"])
time %= duration
for channel in animation["channels"]:
    target = channel["target"]
    if "node" in target:
        value = sample(animation["samplers"][channel["sampler"]], target["path"] == "rotation")
        nodes[target["node"]][target["path"]] = value


def apply(matrix, vector):
    """A column-major matrix times a vector of four numbers."""
    return combine(*((vector[column], matrix[4 * column : 4 * column + 4]) for column in range(4)))


def multiply(a, b):
    return [number for column in range(4) for number in apply(a, b[4 * column : 4 * column + 4])]


def local(node):
    rotation = node.get("rotation", [0, 0, 0, 1])
    x, y, z, w = (number / math.hypot(*rotation) for number in rotation)
    axes = [
        [1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w), 0],
        [2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w), 0],
        [2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y), 0],
    ]
    scaled = [factor * number for factor, axis in zip(node.get("scale", [1, 1, 1]), axes) for number in axis]
    return node.get("matrix", [*scaled, *node.get("translation", [0, 0, 0]), 1])


IDENTITY = local({})
world = {}
waiting = [(root, IDENTITY) for root in gltf["scenes"][gltf.get("scene", 0)]["nodes"]]
while waiting:
    index, parent = waiting.pop()
    world[index] = multiply(parent, local(nodes[index]))
    waiting += [(child, world[index]) for child in nodes[index].get("children", [])]

vertices = []
for index, matrix in world.items():
    node = nodes[index]
    mesh = gltf["meshes"][node["mesh"]] if "mesh" in node else {"primitives": []}
    for primitive in mesh["primitives"]:
        attributes = primitive["attributes"]
        points = read(attributes["POSITION"])
        for weight, target in zip(node.get("weights", mesh.get("weights", [])), primitive.get("targets", [])):
            if "POSITION" in target:
                points = [combine((1, point), (weight, step)) for point, step in zip(points, read(target["POSITION"]))]
        matrices = [matrix] * len(points)
        if "skin" in node:
            skin = gltf["skins"][node["skin"]]
            binds = read(skin["inverseBindMatrices"]) if "inverseBindMatrices" in skin else [IDENTITY] * len(skin["joints"])
            joints = [multiply(world[joint], bind) for joint, bind in zip(skin["joints"], binds)]
            influences = zip(read(attributes["WEIGHTS_0"]), read(attributes["JOINTS_0"]))
            matrices = [combine(*((weight, joints[joint]) for weight, joint in zip(*pair))) for pair in influences]
        used = {row[0] for row in read(primitive["indices"])} if "indices" in primitive else range(len(points))
        vertices += [apply(matrices[at], [*points[at], 1])[:3] for at in used]
print(json.dumps(vertices))
