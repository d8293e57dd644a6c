"""What the maps of a sheet hold, against values worked out on paper."""

import numpy as np
import pytest

from harness import ROOT, assert_close
from maps_support import bake, prediction_errors
from model_support import TETRAHEDRON, base, binary_stl, cast, one_mesh, to_display, turn
from particle_scene import SIDE, centre, curve, job, rightward, still, world_grid

X, Y = world_grid()
RADIUS = np.hypot(X, Y)


def ball(**keys):
    return {"type": "icosphere", "radius": 20, "subdivisions": 24, **keys}


def ball_normals(x=X, y=Y, radius=20):
    x, y = x / radius, y / radius
    return np.dstack([x, y, np.sqrt((1 - x * x - y * y).clip(0))])


def group(*layers, **keys):
    return {"type": "group", "layers": list(layers), **keys}


def assert_moves(frame, expected, where=None, slack=0.05):
    """To within the map's own rounding."""
    where = frame.color[..., 3] > 0 if where is None else where
    assert_close(frame.motion[where], np.broadcast_to(expected, frame.motion.shape)[where],
                 frame.meta["motionScale"] / 255 + slack)


@pytest.mark.parametrize("layer, keys", [
    (ball(), {}),
    (ball(rotation=[20, 50, 70], color=[1, 0, 0, 0.1]), {"antialias": 3, "background": "blue"}),
    (ball(), {"camera": {"ortho": SIDE, "position": [300, 200, -100]}}),
    (group(ball(radius=10), rotation=[30, 40, 50], scale=[-2, 2, 2]), {}),
    (still(shape="disc", size=40, rotation=37), {}),
    (still(shape="disc", point_size=40), {}),
    (group(still(shape="disc", size=20, additive=1), rotation=[0, 0, 70], scale=[2, -2, 2]), {}),
])
def test_normals_are_x_right_y_up_and_z_to_the_viewer(work, layer, keys):
    frame, = bake(work, job(layer, **keys))
    assert_close(frame.normal[RADIUS < 17], ball_normals()[RADIUS < 17], 0.02)
    assert (frame.levels["normal"][..., 3] == 255).all()


def test_a_stretched_group_turns_normals_the_other_way(work):
    frame, = bake(work, job(group(ball(radius=10), scale=[3, 1, 1])))
    expected = ball_normals(X / 3, Y, 10) / [3, 1, 1]
    expected /= np.linalg.norm(expected, axis=2, keepdims=True)
    inside = np.hypot(X / 3, Y) < 8
    assert_close(frame.normal[inside], expected[inside], 0.02)


def test_a_tilted_quad_and_a_ribbon(work):
    frame, = bake(work, job(still(size=30, facing="direction", direction=[3, 0, 4])))
    assert_close(frame.normal[RADIUS < 8], [0.6, 0, 0.8], 0.01)
    beam = still(size=20, lifetime=9,
                 ribbon={"width": 1, "path": curve(0, [0, -30, 0], 1, [0, 30, 0])})
    frame, = bake(work, job(beam))
    inside = (abs(X) < 8) & (abs(Y) < 25)
    assert_close(frame.normal[inside], ball_normals(X, Y * 0, 10)[inside], 0.02)


def test_a_puffs_normals_are_those_that_light_it(work):
    puff = still(shape="puff", size=60, color=[0.5, 0.5, 0.5], rotation=110)
    right, left, top, bottom = (bake(work, job({**puff, "light": light}))[0] for light in [
        [1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0]])
    for axis, (one, other) in enumerate([(right, left), (top, bottom)]):
        brighter = (one.color - other.color)[RADIUS < 14, 0]
        assert np.corrcoef(brighter, right.normal[RADIUS < 14, axis])[0, 1] > 0.98


@pytest.mark.parametrize("kind", ["model", "mesh"])
def test_flat_faces_that_turn(work, kind):
    layer = ({"type": "model", "file": work.write("t.stl", binary_stl(TETRAHEDRON)), "fit": False}
             if kind == "model" else
             {"type": "mesh", "buffers": [{"layout": [{"name": "a_position", "count": 3}],
                                           "data": TETRAHEDRON.ravel().tolist()}]})
    layer["rotation"] = curve(0, [0, 0, 0], 1, [0, 20, 0])
    frame, _ = bake(work, job(layer, camera={"ortho": 2}, fps=1, frames=2))
    is_clear, hits, points, normals = cast(TETRAHEDRON, SIDE)
    assert_close(frame.normal[is_clear & hits], normals[is_clear & hits], 0.01)
    assert_moves(frame, (points @ turn(1, 20).T - points)[..., :2] * SIDE / 2, is_clear & hits)


def test_points_face_the_viewer_and_a_back_face_is_turned_round(work):
    for mode, normal in [(0, [0, 0, 1]), (4, [0.6, 0, 0.8])]:
        gltf = one_mesh(mode=mode, material=base(doubleSided=True))
        model = {"type": "model", "file": work.write("m.gltf", gltf.text()), "point_size": 5,
                 "rotation": [0, 216.87, 0]}
        frame, = bake(work, job(model))
        assert_close(frame.normal[frame.color[..., 3] > 0], normal, 0.01)


def test_softpipe_draws_the_same_maps(work):
    scene = job(ball(position=SLIDE), smoke(heat=0.6, position=[0, 0, 60]), time=[0.5, 0.6])
    on_softpipe = bake(work, scene, env={"GALLIUM_DRIVER": "softpipe"})
    for usual, soft in zip(bake(work, scene), on_softpipe):
        shows = usual.color[..., 3] > 8
        for name, levels in usual.levels.items():
            assert np.percentile(abs(levels - soft.levels[name])[shows], 99) <= 2, name


def test_six_way_maps_are_right_top_back_cover_and_left_bottom_front_glow(work):
    frame, = bake(work, job(ball(color=[0.2, 0.6, 0.4, 0.8], shading="unlit")), maps="six-way")
    x, y, z = np.moveaxis(ball_normals(), 2, 0)
    for name, sides in [("six-a", [x, y, -z, x * 0 + 0.8]), ("six-b", [-x, -y, z, x * 0 + 0.6])]:
        expected = np.dstack(sides).clip(0) * 255
        assert_close(frame.levels[name][RADIUS < 17], expected[RADIUS < 17], 3)
    assert (frame.levels["six-a"][RADIUS > 21, 3] == 0).all()
    assert sorted(frame.meta["maps"]) == ["six-a", "six-b"]


SLIDE = curve(0, [-10, 5, 0], 1, [14, -7, 0])


@pytest.mark.parametrize("layer, keys", [
    (ball(position=SLIDE), {}),
    (still(position=SLIDE, point_size=5), {}),
    (still(position=SLIDE, size=9, shape="chip"), {"antialias": 2}),
    (still(position=SLIDE, size=4, lifetime=9,
           ribbon={"path": curve(0, [-9, 0, 0], 1, [9, 9, 0])}), {}),
    (group(ball(), position=SLIDE), {}),
    (group(ball(radius=5, position=curve(0, [0, 0, 0], 2, [-6, -12, 0])), rotation=[0, 0, 90],
           scale=2, speed=2), {}),
    (group(still(size=9), still(size=5), order="depth", position=SLIDE), {}),
    (ball(), {"camera": {"ortho": SIDE, "position": curve(0, [0, 0, 99], 1, [-24, 12, 99]),
                         "target": curve(0, [0, 0, 0], 1, [-24, 12, 0])}}),
    (ball(position=SLIDE), {"size": [96, SIDE]}),
])
def test_motion_is_pixels_to_the_next_frame_x_right_and_y_up(work, layer, keys):
    frames = bake(work, job(layer, fps=4, frames=4, **keys))
    assert frames[0].meta["motionScale"] == 6
    for frame in frames:
        assert_moves(frame, [6, -3])
        assert (frame.levels["motion"][..., 2:] == [0, 255]).all()


@pytest.mark.parametrize("keys, arguments, steps", [
    ({"fps": 4, "frames": 4}, ["--resample=2"], [2, 2]),
    ({"fps": 4, "frames": 4}, ["--resample=8"], [0.5] * 8),
    ({"fps": 4, "frames": 4}, ["--scale=2"], [2] * 4),
    ({"time": [0.5, 0.25, 0.25, 0.5]}, [], [-1, 0, 1, 1]),
    ({"fps": 4, "frames": 3, "finish": {"motion_blur": {"samples": 4}}}, [], [1] * 3),
])
def test_the_next_frame_is_the_sheets(work, keys, arguments, steps):
    frames = bake(work, job(ball(position=SLIDE), **keys), *arguments)
    for frame, step in zip(frames, steps, strict=True):
        assert_moves(frame, np.multiply([6, -3], step))


def test_motion_in_perspective_and_after_fitting(work):
    camera = {"position": [0, 0, 10], "fov": 90}
    square = still(size=4, position=curve(0, [0, 0, 0], 1, [0, 0, 2]))
    frame, _ = bake(work, job(square, camera=camera, fps=1, frames=2))
    assert_moves(frame, np.dstack([X, Y]) * (10 / 8 - 1))
    frames = bake(work, job(ball(radius=4, position=SLIDE), fps=4, frames=3, antialias=3), "--fit")
    step = centre(frames[1].color) - centre(frames[0].color)
    assert step[0] > 12
    assert_moves(frames[0], step, slack=0.2)


def test_a_particle_that_spins_and_grows(work):
    frame, _ = bake(work, job(still(size=20, lifetime=2, size_over_life=curve(0, 1, 1, 2), spin=30),
                              fps=1, frames=2))
    points = np.dstack([X, Y])
    assert_moves(frame, points @ turn(2, -30)[:2, :2].T * 1.5 - points)


def test_a_slowing_particle_is_followed_all_the_way(work):
    frames = bake(work, job(rightward(90, drag=3, size=6), fps=5, frames=4, side=96))
    for i, frame in enumerate(frames):
        assert_moves(frame, [30 * (np.exp(-0.6 * i) - np.exp(-0.6 * (i + 1))), 0])


def test_a_dying_particle_goes_as_far_as_it_lives(work):
    frames = bake(work, job(rightward(20, size=6, lifetime=0.75), fps=2, frames=2))
    assert_moves(frames[0], [10, 0])
    assert_moves(frames[1], [5, 0])


def test_a_loop_keeps_each_particle_across_its_seam(work):
    stream = rightward(16, count=3, size=3, lifetime=1.9, period=1, loop=True)
    for stepped in [{}, {"ground": {"height": -99}}]:
        for frame in bake(work, job({**stream, **stepped}, fps=4, frames=4), "--loop"):
            assert_moves(frame, [4, 0], (frame.color[..., 3] > 0) & (X < 24))


def test_a_ribbon_goes_with_its_particle(work):
    trail = rightward(16, size=6, lifetime=9, trail_time=1, ribbon={}, position=[-20, 0, 0])
    assert_moves(bake(work, job(trail, time=[1.5, 2]))[0], [8, 0], slack=0.1)


def test_a_nearer_layer_hides_or_is_averaged_with_a_further_one(work):
    behind, front = ball(position=SLIDE), still(size=8, position=[0, 0, 40], color=[0, 0, 0, 0.25])
    frame, _ = bake(work, job(behind, front, fps=4, frames=2))
    assert_moves(frame, [4.5, -2.25], RADIUS < 4)
    frame, _ = bake(work, job(behind, {**front, "position": [0, 0, -40]}, fps=4, frames=2))
    assert_moves(frame, [6, -3])


def smoke(**keys):
    return {"type": "particles", "shape": "puff", "count": 12, "size": 26, "speed": 25,
            "lifetime": 9, "gravity": [0, 12, 0], "color": [0.6, 0.6, 0.6], **keys}


def errors_of(work, layer):
    times = np.arange(5, 11) / 12
    return prediction_errors(*(
        bake(work, job(layer, antialias=2, time=list(times + late)), maps="motion")
        for late in (0, 1 / 24)))


@pytest.mark.parametrize("layer", [
    smoke(),
    smoke(shape="spark", size=7, stretch=0.1, additive=1, speed=45, gravity=[0, -30, 0], count=6),
    rightward(30, size=6, lifetime=9, trail_time=0.3, ribbon={}, gravity=[0, 30, 0],
              position=[-20, -20, 0]),
    ball(texture="checks.png", mapping="equirect", shading="unlit",
         rotation=curve(0, [0, 0, 0], 2, [0, 200, 0])),
], ids=["puffs", "sparks", "ribbon", "planet"])
def test_motion_predicts_frames_far_better_than_a_cross_fade(work, layer):
    work.write("checks.png", np.indices((64, 128)).__floordiv__(8).sum(0) % 2 * 255)
    ahead, standing, warped, faded = errors_of(work, layer)
    assert ahead < standing / 8 and warped < faded / 4


def test_motion_follows_the_lumps_that_roll_over_a_puff(work):
    *_, warped, faded = errors_of(work, smoke(count=1, size=60, speed=0, gravity=[0, 0, 0], roll=1))
    assert warped < faded / 4


def test_a_ribbon_on_a_tight_bend_is_not_torn(work):
    whirl = still(size=5, lifetime=9, trail_time=0.4, ribbon={}, position=[24, 0, 0], vortex=540,
                  center=[0, 0, 0], direction=[0, 0, 1])
    *_, warped, faded = errors_of(work, whirl)
    assert warped < faded * 1.1


def test_motion_follows_a_bounce(work):
    falling = still(size=6, lifetime=9, gravity=[0, -90, 0], ground={"height": -20, "bounce": 0.8})
    frames = bake(work, job(falling, fps=4, frames=7, antialias=4))
    steps = np.diff([centre(frame.color) for frame in frames], axis=0)
    assert steps[:, 1].min() < -5 and steps[:, 1].max() > 5
    for frame, step in zip(frames, steps):
        assert_moves(frame, step, slack=0.25)


ORANGE = [0.8, 0.4, 0.2]


@pytest.mark.parametrize("layer, expected", [
    (ball(color=ORANGE), [0, 0, 0]),
    (ball(color=[*ORANGE, 0.5], shading="unlit"), ORANGE),
    (still(size=20, color=ORANGE), [0, 0, 0]),
    (still(size=20, color=ORANGE, additive=1), [1, 0.5, 0.25]),
    (still(point_size=20, color=ORANGE, blend_mode="add"), [1, 0.5, 0.25]),
    (still(size=20, color=ORANGE, additive=1, intensity=5), [4, 2, 1]),
    (still(size=20, color=[0.4, 0.2, 0.1], additive=0.5), [0.4, 0.2, 0.1]),
    (group(ball(color=ORANGE, shading="unlit"), opacity=0.25), ORANGE),
])
def test_emitted_light_is_neither_premultiplied_nor_tone_mapped(work, layer, expected):
    finish = {"tonemap": "aces", "exposure": 3, "bloom": {}}
    frame, = bake(work, job(layer, finish=finish), "--alpha=premultiplied")
    assert frame.meta["emissiveScale"] == max(1, *expected)
    assert_close(frame.emissive, expected, frame.meta["emissiveScale"] / 255)


def test_a_fires_emission_is_what_is_left_with_no_smoke_colour(work):
    fire = smoke(heat=0.7)
    frame, = bake(work, job(fire, time=0.5))
    unlit, = bake(work, job({**fire, "color": "black"}, time=0.5), maps=None)
    assert abs(frame.light - unlit.light).max() > 30 and unlit.light[..., 0].max() > 150
    assert_close(frame.emissive * frame.levels["emissive"][..., 3:], unlit.light[..., :3], 2)


def test_a_model_emits_as_its_material_says(work):
    gltf = one_mesh(material=base((0, 0, 1, 1), emissiveFactor=[0.5, 0.1, 0]))
    frame, = bake(work, job({"type": "model", "file": work.write("m.gltf", gltf.text())}))
    assert_close(frame.emissive[RADIUS < 8], to_display([0.5, 0.1, 0]), 1 / 255)


def test_data_is_bled_to_the_edge_of_the_frame(work):
    pair = [still(size=4, facing="direction", direction=[3 * side, 0, 4],
                  position=curve(0, [20 * side, 0, 0], 1, [20 * side, 5 * side, 0]))
            for side in (1, -1)]
    frame, _ = bake(work, job(*pair, fps=1, frames=2, antialias=4))
    side = np.sign(X)
    assert_close(frame.normal, np.dstack([0.6 * side, X * 0, X * 0 + 0.8]), 0.01)
    assert_moves(frame, np.dstack([X * 0, 5 * side]), RADIUS > 0)
    assert_close(frame.levels["six-a"][..., 0], (side > 0) * 0.6 * 255)


def test_an_edge_fade_and_pixel_art_shape_the_cover_and_not_the_data(work):
    frame, = bake(work, job(still(size=99, color="black"), finish={"edge_fade": 20}))
    assert_close(frame.levels["six-a"][..., 3], frame.color[..., 3])
    assert frame.color[2, 32, 3] < 20 and (frame.levels["six-b"][..., 2] == 255).all()
    frame, = bake(work, job(ball(), finish={"pixel_art": {"pixel_size": 4}}))
    assert (frame.levels["six-a"][..., 3] == frame.color[..., 3]).all()
    cells = ball_normals(X // 4 * 4 + 2, Y // 4 * 4 + 2)
    assert_close(frame.normal[RADIUS < 13], cells[RADIUS < 13], 0.02)


@pytest.mark.parametrize("path", [ROOT / "jobs/burst.json", ROOT / "jobs/planet.json",
                                  *sorted((ROOT / "jobs/effects").glob("*.json"))],
                         ids=lambda path: path.stem)
def test_maps_leave_the_colour_alone(work, path):
    plain, mapped = (bake(work, str(path), "--resample=3", "--scale=0.25", maps=maps)
                     for maps in (None, "motion,six-way"))
    assert any(frame.levels["six-a"][..., 3].any() for frame in mapped)
    for one, other in zip(plain, mapped, strict=True):
        assert (one.color == other.color).all()
