"""The plain burst."""

import numpy as np
import pytest
from harness import assert_close
from particle_scene import (BLUE, CLEAR, GREEN, RED, assert_even, box, centre, curve, job,
                            rightward, samples, still, tally)


def launch(azimuth, elevation, speed):
    az, el = np.radians([azimuth, elevation])
    return speed * np.array([np.cos(el) * np.sin(az), np.sin(el), np.cos(el) * np.cos(az)])


def square(x, y, size, side=64):
    """The picture of a red point whose centre is at pixel position (x, y)."""
    left, top = (int(np.floor(at - size / 2 + 0.5)) for at in (x, y))
    picture = np.zeros((side, side, 4), int)
    picture[max(top, 0):max(top + size, 0), max(left, 0):max(left + size, 0)] = RED
    return picture


@pytest.mark.parametrize("time", [0, 0.7, 1.9])
def test_a_particle_follows_its_parabola_through_the_default_camera(work, time):
    start, gravity = np.array([-0.41, 0.23, 0.5]), np.array([0.2, -1, 0.1])
    at = start + launch(50, 35, 1.2) * time + gravity * time ** 2 / 2
    pixels = 128 / np.tan(np.radians(22.5)) / (6 - at[2])
    layer = still(azimuth=50, elevation=35, speed=1.2, position=list(start), gravity=list(gravity))
    assert_close(work.render({"time": time, "layers": [layer]}),
                 square(128 + at[0] * pixels, 128 - at[1] * pixels, 2, side=256), 0)


@pytest.mark.parametrize("size", [1, 2, 3, 4, 7])
def test_squares_snap_to_whole_pixels_and_are_cut_by_the_edge(work, size):
    places = [(20.2, 30.8), (20.7, 30.4), (0.3, 0.3), (63.8, 40.1), (-0.8, 10.2), (30.1, 65.2)]
    path = curve(*(item for time, (x, y) in enumerate(places)
                   for item in (time, [x - 32, 32 - y, 0])))
    frames = work.frames(job(still(point_size=size, position=path), frames=len(places), fps=1))
    assert_close(frames, [square(x, y, size) for x, y in places], 0)


def test_a_point_may_be_larger_than_drivers_allow(work):
    assert box(work.render(job(still(point_size=300), side=320))) == (10, 10, 300, 300)


def test_elevation_and_speed_fill_their_ranges_evenly(work):
    layer = still(count=6000, azimuth=90, elevation=[20, 70], speed=[50, 120])
    x, y = samples(work, job(layer, side=256, time=1))
    speed, elevation = np.hypot(x, y), np.degrees(np.arctan2(y, x))
    assert len(x) == 6000
    assert_close([speed.min(), speed.max(), elevation.min(), elevation.max()], [50, 120, 20, 70])
    assert_even(speed, 50, 120)
    assert_even(elevation, 20, 70)
    assert abs(np.corrcoef(speed, elevation)[0, 1]) < 0.05


def test_azimuth_runs_from_z_towards_x(work):
    scene = job(still(count=50000, azimuth=[10, 130], elevation=0, speed=[80, 120]), side=256,
                time=1)
    scene["camera"].update(position=[0, 500, 0], up=[0, 0, -1])
    x, minus_z = samples(work, scene)
    assert_even(np.degrees(np.arctan2(x, -minus_z)), 10, 130, slack=0.01)


def test_the_defaults_are_those_of_the_manual(work):
    spelled_out = {"count": 1000, "azimuth": [0, 360], "elevation": [27, 90], "speed": [1, 2],
                   "gravity": [0, -1, 0], "position": [0, 0, 0], "period": 5, "point_size": 2,
                   "color": "#f00"}
    bare, full = (work.render({"time": 6.5, "layers": [{"type": "particles", **keys}]})
                  for keys in ({}, spelled_out))
    assert_close(bare, full, 0)
    assert {tuple(pixel) for pixel in bare.reshape(-1, 4)} == {RED, CLEAR}


@pytest.mark.parametrize("period, time, x", [(2, 0.5, 2), (2, 2, 0), (2, 4.5, 2), (2, -0.5, 6),
                                             (0, 6, 24), (None, 6, 4)])
def test_the_burst_starts_again_each_period(work, period, time, x):
    assert_close(centre(work.render(job(rightward(4, period=period), time=time))), [x, 0], 0)


def test_seeds(work):
    def burst(*before, job_seed=1, count=200, **keys):
        return work.render(job(*before, still(count=count, speed=[5, 30], **keys),
                               time=1, seed=job_seed))

    first = burst()
    assert_close(burst(), first, 0)
    assert (burst(job_seed=2) != first).any() and (burst(seed=1) != first).any()
    assert_close(burst(still(visible=False)), burst(seed=1), 0)
    more = burst(count=300)
    assert (more >= first).all() and (more > first).any()


TINT_BY_VELOCITY = """
uniform mat4 glbake_mvp;
attribute vec3 a_velocity;
varying vec4 v_color;
void main() {
    gl_Position = glbake_mvp * vec4(0.0, 0.0, a_velocity.z, 1.0);
    v_color = vec4(abs(a_velocity), 1.0);
}"""


def test_later_particles_cover_earlier_ones_whatever_their_depth(work):
    """Each added particle is alone in its colour, so the top one changes every time."""
    layer = still(count=curve(0, 1, 11, 12), speed=1, vertex={"code": TINT_BY_VELOCITY})
    frames = work.frames(job(layer, frames=12, fps=1))
    assert len({tuple(frame[32, 32]) for frame in frames}) == 12


@pytest.mark.parametrize("keys", [{}, {"size": 2}])
def test_particles_test_depth_and_do_not_write_it(work, keys):
    def wall(z, color):
        corners = [(-99, -99), (99, -99), (0, 99)]
        return {"type": "mesh", "buffers": [{
            "layout": [{"name": "a_position", "count": 3}, {"name": "a_color", "count": 4}],
            "data": [n for x, y in corners for n in (x, y, z, *(c / 255 for c in color))]}]}

    def middle(*layers):
        return tuple(work.render(job(*layers))[32, 32])

    assert middle(wall(0, GREEN), still(position=[0, 0, 5], **keys)) == RED
    assert middle(wall(0, GREEN), still(position=[0, 0, -5], **keys)) == GREEN
    assert middle(still(position=[0, 0, 5], **keys), wall(0, BLUE)) == BLUE


def test_scale_and_antialias_grow_the_point(work):
    scene = job(still(point_size=3, position=[0.1, -0.1, 0]))
    large = square(64.2, 64.2, 6, side=128)
    assert_close(work.render(scene, "--scale", 2), large, 0)
    assert_close(work.render({**scene, "antialias": 2})[..., 3],
                 large[..., 3].reshape(64, 2, 64, 2).mean((1, 3)))


@pytest.mark.parametrize("keys", [{}, {"drag": 0}])
@pytest.mark.parametrize("count", [16384, 16385, 40000])
def test_every_particle_of_every_batch_is_drawn_once(work, count, keys):
    def counts(count):
        return tally(work, job(still(count=count, speed=[40, 120], **keys), side=256, time=1))

    all_of_them = counts(count)
    assert all_of_them.sum() == count
    assert (all_of_them != 2 * counts(count // 2)).any()


PHONE_VERTEX = """
uniform mat4 uMVPMatrix;
uniform float uTime;
attribute vec3 aVelocity;
void main() {
    gl_Position = uMVPMatrix * vec4(aVelocity * uTime + vec3(0.0, -2.0, 0.0) * uTime * uTime, 1.0);
    gl_PointSize = 4.0;
}"""


def test_a_phone_tutorials_shaders_run_unchanged(work):
    layer = rightward(
        5, vertex={"code": PHONE_VERTEX},
        fragment={"code": "precision mediump float;"
                          "void main() { gl_FragColor = vec4(1.0, 0.0, 0.0, 1.0); }"},
        uniforms={"uMVPMatrix": {"builtin": "mvp"}, "uTime": {"builtin": "time"}},
        attributes={"aVelocity": "velocity"})
    assert_close(work.render(job(layer, time=7)), square(32 + 10, 32 + 8, 4), 0)


def test_a_vertex_shader_alone_gets_squares_in_the_layers_colour(work):
    code = """#version 300 es
        uniform mat4 glbake_mvp;
        in vec3 a_velocity;
        void main() { gl_Position = glbake_mvp * vec4(-a_velocity, 1.0); }"""
    picture = work.render(job(rightward(9, point_size=6, vertex={"code": code})))
    assert_close(picture, square(23, 32, 6), 0)


@pytest.mark.parametrize("keys", [{"point_size": 8}, {"point_size": 8, "drag": 1}, {"size": 8}])
@pytest.mark.parametrize("code", [
    "precision highp float; void main() { gl_FragColor = vec4(gl_PointCoord, 0.0, 1.0); }",
    "#version 300 es\nprecision highp float; out vec4 c;"
    "void main() { c = vec4(gl_PointCoord, 0.0, 1.0); }",
    "#version 120\nvoid main() { gl_FragColor = vec4(gl_PointCoord, 0.0, 1.0); }"])
def test_a_fragment_shader_alone_reads_point_coordinates(work, code, keys):
    picture = work.render(job(still(fragment={"code": code}, **keys)))
    ramp = (np.arange(8) + 0.5) / 8 * 255
    assert box(picture) == (28, 28, 8, 8)
    assert_close(picture[28:36, 28:36, :2], np.dstack(np.meshgrid(ramp, ramp)))
