"""Groups, held to places worked out with NumPy, and to jobs that say the same with no group."""

import json

import numpy as np
import pytest

from harness import assert_close, read_png
from watch_support import Watcher

SIDE = 64
FLAT = {"size": [SIDE, SIDE], "camera": {"ortho": 8}}
DEEP = {"size": [SIDE, SIDE], "camera": {"position": [1, 2, 9], "target": [0, 0.5, 0], "fov": 50}}
POSE = {"position": [0.5, -1, 0.75], "rotation": [20, -35, 50], "scale": [1.5, 0.75, 1.25]}
WHITE = np.full((4, 4, 4), 255)


def group(*layers, **keys):
    return {"type": "group", "layers": list(layers), **keys}


def group_of(path, **keys):
    return {"type": "group", "job": path, **keys}


def job(*layers, **keys):
    return {**FLAT, **keys, "layers": list(layers)}


def shader(expression, **keys):
    return {"type": "shader", **keys, "fragment": {
        "code": "uniform float u_time;\nvoid main() { gl_FragColor = %s; }" % expression}}


def dot(at, **keys):
    return {"type": "particles", "count": 1, "speed": 0, "gravity": [0, 0, 0], "period": 0,
            "position": at, **keys}


def matrix(position=(0, 0, 0), rotation=(0, 0, 0), scale=1):
    result = np.diag([*np.broadcast_to(scale, 3), 1.0])
    for axis, angle in enumerate(np.radians(rotation)):
        a, b = (axis + 1) % 3, (axis + 2) % 3
        turn = np.eye(4)
        sine, cosine = np.sin(angle), np.cos(angle)
        turn[[a, a, b, b], [a, b, a, b]] = cosine, -sine, sine, cosine
        result = turn @ result
    result[:3, 3] = position
    return result


def on_screen(camera, point):
    if "ortho" in camera:
        return SIDE * (0.5 + np.array([point[0], -point[1]]) / camera["ortho"])
    back = np.subtract(camera["position"], camera["target"])
    back /= np.linalg.norm(back)
    right = np.cross([0, 1, 0], back)
    right /= np.linalg.norm(right)
    x, y, z = np.array([right, np.cross(back, right), back]) @ (point[:3] - camera["position"])
    return SIDE / 2 * (1 + np.array([x, -y]) / (-z * np.tan(np.radians(camera["fov"] / 2))))


def centre(picture):
    weights = picture[..., 3]
    assert weights.any()
    rows, columns = np.indices(weights.shape) + 0.5
    return np.array([(columns * weights).sum(), (rows * weights).sum()]) / weights.sum()


def box(picture):
    """Left, top, right and bottom of what is drawn."""
    rows, columns = np.nonzero(picture[..., 3] > 127)
    return [columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]


def assert_same(actual, expected):
    assert np.asarray(expected)[..., 3].any()
    assert_close(actual, expected, 0)


AT = [1, 0.5, -0.5]
MARKS = {
    "icosphere": {"type": "icosphere", "position": AT, "radius": 0.2},
    "mesh": {"type": "mesh", "primitive": "points", "point_size": 4, "buffers": [
        {"layout": [{"name": "a_position", "count": 3}], "data": AT}]},
    "burst": dot(AT, point_size=4),
    "effect": dot(AT, size=0.5, shape="disc"),
}


@pytest.mark.parametrize("stage", [FLAT, DEEP], ids=["flat", "deep"])
@pytest.mark.parametrize("mark", MARKS)
def test_nested_groups_put_each_kind_of_layer_where_their_matrices_do(work, stage, mark):
    outer = {"position": [-1, 1, 0], "rotation": [0, 10, -100], "scale": [-1, 1, 0.5]}
    picture = work.render(job(group(group(MARKS[mark], **POSE), **outer), antialias=4, **stage))
    expected = on_screen(stage["camera"], matrix(**outer) @ matrix(**POSE) @ [*AT, 1])
    assert_close(centre(picture), expected, 0.2)


@pytest.mark.parametrize("template", ["planet", "impact", "burst", "mesh", "blend", "feedback"])
def test_a_plain_group_changes_no_pixel(work, template):
    work.run("init", template)
    alone = json.loads((work / f"jobs/{template}.json").read_text())
    alone = {**alone, "size": [48, 48], "alpha": "straight", "seed": 5}
    work.write("jobs/alone.json", alone)
    work.write("jobs/inline.json", {**alone, "layers": [group(*alone["layers"])]})
    work.write("outer.json", {**alone, "seed": 1, "layers": [group_of("jobs/alone.json")]})
    expected = work.render("jobs/alone.json", "--time", 0.2)
    assert_same(work.render("jobs/inline.json", "--time", 0.2), expected)
    assert_same(work.render("outer.json", "--time", 0.2), expected)


def test_gravity_turns_and_grows_with_the_group(work):
    falling = dot([0, 0, 0], gravity=[0, -2, 0], size=0.5)
    picture = work.render(job(group(falling, rotation=[0, 0, 90], scale=2), time=1))
    # It has fallen 1 unit, which is now 2 to the right; a unit is 8 pixels.
    assert box(picture) == [44, 28, 52, 36]


@pytest.mark.parametrize("keys, expected", [
    ({"scale": 2}, [16, 28, 48, 36]), ({"rotation": [0, 0, 90]}, [30, 24, 34, 40]),
    ({"rotation": [0, 70, 0]}, [24, 30, 40, 34]), ({"scale": [0.5, 2, 1]}, [28, 28, 36, 36])])
def test_a_quad_is_scaled_and_rolled_but_still_faces_the_camera(work, keys, expected):
    assert box(work.render(job(group(dot([0, 0, 0], size=0.5, aspect=4), **keys)))) == expected


@pytest.mark.parametrize("keys, change", [
    ({"position": [1, 0.5, 0]}, lambda picture: np.roll(picture, (-4, 8), (0, 1))),
    ({"rotation": [0, 0, 90]}, np.rot90), ({"scale": [-1, 1, 1]}, np.fliplr),
    ({"rotation": [180, 0, 0]}, np.flipud),
    ({"scale": 2}, lambda picture: picture[16:48, 16:48].repeat(2, 0).repeat(2, 1))])
def test_a_sprite_is_a_card(work, keys, change):
    texels = np.random.default_rng(1).integers(0, 256, (6, 10, 3))
    sprite = {"type": "sprite", "image": work.write("s.png", texels), "position": [25, 28],
              "filter": "nearest"}
    assert_same(work.render(job(group(sprite, **keys))), change(work.render(job(sprite))))


def test_a_sprite_shrinks_with_distance(work):
    sprite = {"type": "sprite", "image": work.write("s.png", WHITE), "scale": 8}
    far = job(group(sprite, position=[0, 0, -5]), camera={"position": [0, 0, 5]})
    assert box(work.render(far)) == [24, 24, 40, 40]


def test_a_mirrored_solid_shows_its_front_and_takes_its_own_light_along(work):
    ball = {"type": "icosphere", "position": [1, 0, 0], "radius": 2, "subdivisions": 3,
            "light": {"position": [-4, 5, 8]}}
    assert_close(work.render(job(group(ball, scale=[-1, 1, 1]))), np.fliplr(work.render(job(ball))))


@pytest.mark.parametrize("stage", [FLAT, DEEP], ids=["flat", "deep"])
def test_the_default_light_stays_in_the_world(work, stage):
    ball, pose = {"type": "icosphere", "shading": "flat"}, {**POSE, "scale": 2}
    error = np.abs(work.render(job(group(ball, **pose), **stage)) -
                   work.render(job({**ball, **pose}, **stage)))
    assert np.count_nonzero(error.max(axis=2) > 1) <= 2  # centres of pixels that lie on an edge


def test_members_share_the_depth_buffer(work):
    def ball(color):
        return {"type": "icosphere", "color": color,
                "light": {"ambient": 1, "diffuse": 0, "specular": 0}}

    for z, seen in (-1, [255, 0, 0, 255]), (1, [0, 0, 255, 255]):
        picture = work.render(job(ball("red"), group(ball("blue"), position=[0, 0, z]), **DEEP))
        assert picture[36, 32].tolist() == seen


def test_a_geometry_pass_is_placed_once(work):
    ball = {**MARKS["icosphere"], "radius": 1}
    shown = {**ball, "passes": [{"name": "ball", "geometry": True}], "output": {"pass": "ball"}}
    assert_close(work.render(job(group(shown, opacity=0.5, **POSE))),
                 work.render(job(group(ball, opacity=0.5, **POSE))))


def test_a_shader_that_reads_the_camera_sees_it_from_the_group(work):
    marcher = {"type": "shader", "fragment": {"code": """uniform vec3 glbake_camera_position;
        void main() { gl_FragColor = vec4(glbake_camera_position / 32.0 + 0.5, 1.0); }"""}}
    eye = np.linalg.inv(matrix(**POSE)) @ [*DEEP["camera"]["position"], 1]
    assert_close(work.render(job(group(marcher, **POSE), **DEEP))[0, 0, :3],
                 (eye[:3] / 32 + 0.5) * 255)


def test_what_cannot_be_placed_is_refused_by_name(work):
    fixed = {**MARKS["mesh"], "primitive": "points",
             "vertex": {"code": """attribute vec4 a_position;
        void main() { gl_Position = a_position; gl_PointSize = 1.0; }"""}}
    touched = {"type": "sprite", "image": work.write("s.png", WHITE), "fill_on_touch": True}
    for layer, words in ((shader("vec4(1)"), "cannot move, turn or scale this shader layer"),
                         (fixed, "cannot move, turn or scale this mesh layer"),
                         (touched, "a touch cannot find a sprite")):
        message = work.refuse(job(group(group(layer), scale=2)))
        assert "layers.0.layers.0.layers.0" in message and words in message
        work.render(job(group(layer, delay=-1, opacity=0.5)))


def test_opacity_visibility_and_no_size(work):
    white = shader("vec4(1)", opacity=0.8)
    assert work.render(job(group(group(white, opacity=0.5), opacity=0.5)))[0, 0, 3] == 51
    assert not work.render(job(group(group(white), visible=False))).any()
    growing = job(group(MARKS["burst"], scale={"keys": [[0, 0], [1, 1]]}), time=[0, 1])
    assert [frame.any() for frame in work.frames(growing)] == [False, True]


CLOCK = shader("vec4(u_time / 255.0 * 10.0, 0, 0, 1)")


@pytest.mark.parametrize("layer, expected", [
    (group(CLOCK, delay=1, speed=3), [None, 0, 3, 6, 9]),
    (group(CLOCK, delay=-2), [2, 3, 4, 5, 6]),
    (group(group(CLOCK, delay=2, speed=0.5), delay=1, speed=2), [None, None, 0, 1, 2]),
    (group(CLOCK, delay=1, time={"keys": [[0, 5], [2, 1]]}), [None, 5, 3, 1, 1]),
    (group(CLOCK, time=7), [7] * 5),
    (group(CLOCK, speed=2, visible={"keys": [[0, True], [3, False]]}), [0, 2, 4, None, None])])
def test_the_members_clock(work, layer, expected):
    frames = work.frames(job(layer, size=[1, 1], frames=5, fps=1))
    assert [frame[0, 0, 0] / 10 if frame.any() else None for frame in frames] == expected


def test_the_camera_keeps_the_jobs_clock(work):
    sliding = {key: {"keys": [[0, [0, 0, z]], [2, [2, 0, z]]]}
               for key, z in (("position", 5), ("target", 0))}
    picture = work.render(job(group(dot([0, 0, 0], size=1), time=0), time=1,
                              camera={"ortho": 8, **sliding}))
    assert box(picture) == [20, 28, 28, 36]


def test_motion_blur_follows_the_group(work):
    moving = group(dot([0, 0, 0], size=1), position={"keys": [[0, [0, 0, 0]], [1, [2, 0, 0]]]})
    picture = work.render(job(moving, fps=1, finish={"motion_blur": {"samples": 4, "shutter": 1}}))
    assert_close(centre(picture), [32 + 16 * np.mean([0, 0.25, 0.5, 0.75]), 32], 0.05)


def summing(**uniforms):
    """Red counts its steps, and green adds up their times in tenths of a second."""
    uniforms = {"before": {"pass": "sum"}, **uniforms}
    code = """uniform sampler2D %s; uniform float u_time;
        void main() {
            vec4 sum = %s;
            gl_FragColor = vec4(sum.rg + vec2(1.0, u_time * 10.0) / 255.0, 0, 1);
        }""" % (", ".join(uniforms), " + ".join(f"texture2D({u}, vec2(0.5))" for u in uniforms))
    return shader("vec4(0)", output={"pass": "sum"},
                  passes=[{"name": "sum", "uniforms": uniforms, "fragment": {"code": code}}])


@pytest.mark.parametrize("keys, last_steps", [
    ({}, [0, 1, 2, 3, 4]), ({"speed": 3}, [0, 3, 6, 9, 12]), ({"speed": 0.4}, [0, 0, 1, 1, 2]),
    ({"delay": 0.2}, [None, None, 0, 1, 2]), ({"delay": -0.5}, [5, 6, 7, 8, 9]),
    ({"time": {"keys": [[0, 0.8], [0.4, 0]]}}, [8, 6, 4, 2, 0])])
def test_feedback_steps_by_the_members_clock_and_a_frame_alone_is_the_same(work, keys, last_steps):
    grouped = job(group(summing(), **keys), size=[1, 1], frames=5, fps=10)
    expected = [[0] * 4 if n is None else [n + 1, n * (n + 1) // 2, 0, 255] for n in last_steps]
    assert [frame[0, 0].tolist() for frame in work.frames(grouped)] == expected
    assert work.render(grouped, "--time", 0.3)[0, 0].tolist() == expected[3]


def test_another_jobs_feedback_keeps_its_rate(work):
    work.write("other.json", {"fps": 10, "layers": [summing()]})
    picture = work.render(job(group_of("other.json"), fps=60, time=0.5))
    assert picture[0, 0].tolist() == [6, 15, 0, 255]


def test_feedback_may_read_a_retimed_group_but_not_be_retimed_itself(work):
    reader = summing(under={"builtin": "under"})
    assert "reads the layers under it" in work.refuse(job(group(reader, speed=2)))
    both = job(group(summing(), speed=2), reader, size=[1, 1], frames=3, fps=10)
    # Under it are 1, 3 and 5 steps, and it adds 1 each time.
    assert [frame[0, 0, 0] for frame in work.frames(both)] == [2, 6, 12]
    assert work.render(both, "--time", 0.2)[0, 0, 0] == 12


def colored(color, z, **keys):
    return dot([0, 0, z], size=2, color=color, **keys)


@pytest.mark.parametrize("stage", [FLAT, DEEP], ids=["flat", "deep"])
def test_particles_are_sorted_by_their_depth_in_the_world(work, stage):
    # Half-clear quads over one spot, each layer's in a row along z. The pixel tells their order.
    rows = [([1, 0, 0], {}), ([0, 1, 0], {"scale": 4, "position": [0, 0, 0.1]}),
            ([0, 0, 1], {"scale": [1, 1, 0.5], "rotation": [0, 180, 0], "position": [0, 0, 0.33]})]
    layers, quads = [], []
    for color, pose in rows:
        places = [-0.9, -0.2, 0.45, 0.8] if pose.get("scale") != 4 else [-0.3, 0.05, 0.13]
        layers.append(group(*[dot([0, 0, z], size=6, color=[*color, 0.3]) for z in places], **pose))
        quads += [((matrix(**pose) @ [0, 0, z, 1])[2], color) for z in places]

    def over(listed):
        pixel = np.zeros(3)
        for _, color in listed:
            pixel = 0.3 * np.array(color) + 0.7 * pixel
        return pixel * 255

    for order, listed in ("index", quads), ("depth", sorted(quads)):
        picture = work.render(job(group(*layers, order=order), background="black", **stage))
        assert_close(picture[32, 32, :3], over(listed))


def test_two_clouds_interleave(work):
    def cloud(color, **keys):
        return dot([0, 0, 0], count=400, emitter="box", extent=[6, 6, 2], size=1, color=color,
                   **keys)

    def red_share(**keys):
        picture = work.render(job(group(cloud("red"), cloud("blue"), **keys)))[16:48, 16:48]
        return np.mean(picture[..., 0] == 255)

    assert red_share() < 0.02 and 0.3 < red_share(order="depth") < 0.7


@pytest.mark.parametrize("keys", [{}, {"size": 0.4, "trail": 2}, {"size": 0.4, "vortex": 3}])
def test_sorting_one_layer_is_its_own_depth_order(work, keys):
    layer = {"type": "particles", "count": 200, "lifetime": 2, "emit_duration": 0.4,
             "color_over_life": {"keys": [[0, "red"], [0.25, "blue"]]}, **keys}
    assert_same(work.render(job(group(layer, order="depth"), time=0.5)),
                work.render(job({**layer, "order": "depth"}, time=0.5)))


def test_a_plain_burst_is_sorted_too(work):
    pair = [dot([0, 0, z], point_size=4, color=color) for z, color in ((1, "red"), (0, "blue"))]
    assert_same(work.render(job(group(*pair, order="depth"))), work.render(job(pair[0])))


def test_equal_depths_keep_the_order_of_the_layers_while_groups_move(work):
    turning = {"scale": {"keys": [[0, 0.7], [1, 3]]},
               "rotation": {"keys": [[0, [0, 0, 0]], [1, [0, 0, 99]]]}}
    for pair in ([colored("red", 0), group(colored("blue", 0), **turning)],
                 [group(colored("red", 0), **turning), colored("blue", 0)]):
        frames = work.frames(job(group(*pair, order="depth"), frames=30, fps=30))
        assert [frame[32, 32].tolist() for frame in frames] == [[0, 0, 255, 255]] * 30


def test_sorted_particles_stand_where_the_last_of_them_does(work):
    veil = shader("vec4(0, 1, 0, 1)", opacity=0.2)
    layers = colored("red", 1), veil, colored("blue", 0, visible=False), veil
    assert work.render(job(group(*layers, order="depth")))[32, 32].tolist() == [204, 51, 0, 255]


def test_an_order_with_nothing_to_sort_is_named(work):
    for mark, warns in ("icosphere", True), ("effect", False):
        work.write("a.json", job(MARKS["burst"], group(group(MARKS[mark]), order="depth")))
        assert ("layers.1.order: has no effect" in work.run("render", "a.json").err) == warns


def test_what_cannot_be_sorted_is_refused_by_name(work):
    own = {"type": "particles",
           "vertex": {"code": "void main() { gl_Position = vec4(0, 0, 0, 1); }"}}
    shown = colored("red", 0, passes=[{"name": "a", "geometry": True}], output={"pass": "a"})
    for layer, words in (own, "your own vertex shader"), (shown, "is a pass"):
        message = work.refuse(job(group(layer, order="depth")))
        assert "layers.0.order cannot sort" in message and words in message


@pytest.mark.parametrize("keys, times", [
    ({"delay": 0.25, "speed": 0.5}, [None, 0, 0.125, 0.25, 0.375]),
    ({"time": {"keys": [[0, 1], [1, 0]]}}, [1, 0.75, 0.5, 0.25, 0])])
def test_stepped_particles_and_their_children_go_by_the_members_clock(work, keys, times):
    layers = [{"type": "particles", "name": "rocks", "count": 20, "size": 0.3, "lifetime": 1.5,
               "gravity": [0, -20, 0], "vortex": 2, "ground": {"height": -1}},
              {"type": "particles", "parent": "rocks", "born": "bounce", "count": 3, "size": 0.2,
               "lifetime": 0.5, "color": "red"}]
    grouped = job(group(*layers, **keys), frames=5, fps=4)
    run = work.frames(grouped)
    for frame, time in zip(run, times):
        assert_close(frame, 0 if time is None else work.render(job(*layers, time=time)), 0)
    assert_same(work.render(grouped, "--time", 0.75), run[3])
    assert "beside this one" in work.refuse(job(layers[0], group(layers[1])))


NOISY = {"type": "shader", "uniforms": {"grain": {"noise": "rgba"}}, "fragment": {"code": """
    uniform sampler2D grain;
    void main() { gl_FragColor = vec4(texture2D(grain, gl_FragCoord.xy / 256.0).rgb, 1); }"""}}


@pytest.mark.parametrize("layer", [{"type": "particles", "count": 50},
                                   {"type": "particles", "count": 50, "size": 0.3}, NOISY])
def test_seeds_add_up(work, layer):
    def alone(seed):
        return work.render(job(layer, seed=seed, time=0.5))

    work.write("other.json", {"seed": 10, "layers": [layer]})
    copies = job(group_of("other.json", visible=False), group_of("other.json", seed=3), seed=2,
                 time=0.5)
    assert_same(work.render(copies), alone(14))
    assert (alone(14) != alone(11)).any()


def write_lamp(work, color="1, 0, 0"):
    work.write("parts/lib/color.glsl", f"#define COLOR vec4({color}, 1)\n")
    work.write("parts/lamp.frag", "#include <color.glsl>\nvoid main() { gl_FragColor = COLOR; }\n")
    work.write("parts/base.json", {"include_dirs": ["lib"], "layers": [
        {"type": "shader", "name": "lamp", "fragment": "lamp.frag"}]})
    work.write("parts/lamp.json", {"extends": "base.json"})
    return work.write("jobs/a.json", job(group_of("../parts/lamp.json", name="g"), size=[2, 2]))


def test_paths_are_relative_to_the_other_job_and_a_shader_is_a_job(work):
    assert work.render(write_lamp(work))[0, 0].tolist() == [255, 0, 0, 255]
    work.write("bare.frag", "void main() { gl_FragColor = vec4(0, 1, 0, 1); }")
    assert work.render(job(group_of("bare.frag")))[0, 0].tolist() == [0, 255, 0, 255]


def test_set_and_cases_reach_one_copy(work):
    work.write("dot.json", {"layers": [dot([0, 0, 0], name="dot", size=1, color="red")]})
    work.write("mid.json", {"layers": [group_of("dot.json", name="in")]})
    both = job(group_of("mid.json", name="left", position=[-2, 0, 0]),
               group(group_of("dot.json"), name="right", position=[2, 0, 0]))

    def colors(tree, *arguments):
        return work.render(tree, *arguments)[32, [16, 48], :3].tolist()

    red, blue = [255, 0, 0], [0, 0, 255]
    assert colors(both, "--set", "layers.left.layers.in.layers.dot.color=blue") == [blue, red]
    assert colors(both, "--set", "layers.1.layers.0.job.layers.0.color=blue") == [red, blue]
    cases = {"a": {"layers.left.layers.0.layers.0.color": "blue"}}
    assert colors({**both, "cases": cases}) == [blue, red]
    work.write("blue.json", {"layers": [dot([0, 0, 0], size=1, color="blue")]})
    assert colors(both, "--set", "layers.left.job=blue.json") == [blue, red]
    assert 'did you mean "dot"' in work.refuse(both, "--set",
                                               "layers.right.layers.0.layers.dott.size=1")


def test_records_name_the_other_jobs_file_that_changed(work):
    write_lamp(work)
    work.run("test", "--update")
    work.run("test")
    write_lamp(work, "0, 1, 0")
    result = work.run("test", status=1)
    assert "color.glsl" in result.out and "lamp.frag" not in result.out
    record = (work / "golden/a.record").read_text()
    assert all(name in record for name in ("lamp.json", "base.json", "lamp.frag"))


def test_watch_covers_the_other_jobs_files(work):
    path = write_lamp(work)
    (work / "parts/lamp.json").unlink()
    with Watcher(work, "render", path, "-o", "a.png") as watcher:
        assert "lamp.json" in watcher.round("failed")
        work.write("parts/lamp.json", {"extends": "base.json"})
        watcher.round()
        work.write("parts/lib/color.glsl", "#define COLOR vec4(0, 0, 1, 1)\n")
        assert "color.glsl changed" in watcher.round()
        assert read_png(work / "a.png")[0, 0].tolist() == [0, 0, 255, 255]


def test_an_output_never_replaces_the_other_jobs_picture(work):
    work.write("other.json", {"layers": [{"type": "sprite", "image": work.write("s.png", WHITE)}]})
    work.run("render", work.write("a.json", job(group_of("other.json"))), "-o", "s.png", status=2)
    assert_same(read_png(work / "s.png"), WHITE)


def test_a_probe_finds_a_members_output(work):
    two = {"type": "shader", "fragment": {"code": """#version 300 es
        precision highp float;
        layout(location = 0) out vec4 first;
        layout(location = 1) out vec4 second;
        void main() { first = vec4(1); second = vec4(7); }"""}, "output": "first"}
    work.write("other.json", {"layers": [group(two)]})
    for value, status in (7, 0), (8, 1):
        probe = {"at": [0, 0], "output": "second", "value": [value] * 4}
        work.write("jobs/a.json", job(group(), group_of("../other.json"),
                                      test={"golden": False, "probes": [probe]}))
        work.run("test", status=status)


def test_keys_that_stay_behind_are_named(work):
    work.write("other.json", job(MARKS["burst"], background="red", cases={"a": {}}))
    result = work.run("render", work.write("a.json", job(group_of("other.json"))))
    warnings = [line for line in result.err.splitlines() if "warning" in line]
    assert len(warnings) == 2 and "has cases" in result.err
    assert any(line.startswith("other.json:") and '"background"' in line for line in warnings)


def test_a_fault_is_reported_in_its_own_file(work):
    work.write("other.json", '{"layers": [\n{"type": "particles", "cuont": 1}]}')
    message = work.refuse(job(group_of("other.json")))
    assert message.startswith("other.json:2:") and 'did you mean "count"' in message


@pytest.mark.parametrize("layer, words", [
    ({"type": "group"}, 'either "layers" or "job"'),
    (group(job="empty.json"), 'either "layers" or "job"'),
    (group_of("none.json"), "No such file"), (group_of("settings.json"), 'has no "layers"'),
    (group_of({"extends": "empty.json"}), "expected a job's file"), (group_of(3), "expected"),
    (group(speed=2, time=1), 'only one of "speed" and "time"'), (group(speed=0), "speed"),
    (group(blend_mode="add"), "blend_mode"),
    (group(group(name="a"), group(name="a")), 'also named "a"'),
    (group_of("job.json"), "cycle"), (group(group_of("back.json")), "cycle"),
    (group_of("heir.json"), "cycle")])
def test_faults(work, layer, words):
    work.write("empty.json", {"layers": []})
    work.write("settings.json", {"fps": 1})
    work.write("back.json", {"layers": [group_of("./job.json")]})
    work.write("heir.json", {"extends": "job.json"})
    assert words in work.refuse(job(layer))


def test_limits_count_every_copy(work):
    nested = MARKS["burst"]
    for _ in range(16):
        nested = group(nested)
    assert work.render(job(nested)).any()
    assert "nested past the limit of 16" in work.refuse(job(group(nested)))

    # These would make 100 to the power of 10 layers.
    work.write("0.json", {"layers": []})
    for level in range(1, 11):
        work.write(f"{level}.json", {"layers": [group_of(f"{level - 1}.json")] * 100})
    assert "limit of 256 layers" in work.refuse("10.json")

    work.write("many.json", {"layers": [{"type": "particles", "count": 6000000}]})
    assert "12000000 particles" in work.refuse(job(*[group_of("many.json")] * 2))
    assert "1000001 steps" in work.refuse(job(group(summing(), speed=1e5), time=1, fps=10))
