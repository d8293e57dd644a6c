"""Where and when the particles of an effect are."""

import numpy as np
import pytest
from harness import assert_close
from particle_scene import (assert_even, box, centre, curve, drawn_points, job, rightward, samples,
                            still, tally)

DOT = {"shape": "disc", "size": 6, "softness": 1}


def test_an_effect_with_nothing_switched_on_is_the_plain_burst(work):
    plain, effect = (tally(work, job(still(count=500, speed=[5, 30], gravity=[0, -9, 0], **keys),
                                     time=6)) for keys in ({}, {"drag": 0}))
    assert plain.sum() == 500
    assert_close(effect, plain, 0)


@pytest.mark.parametrize("drag", [1e-12, 0.8, 6])
def test_drag_matches_small_steps_of_the_motion(work, drag):
    gravity, step = np.array([-3.0, -12.0]), 1e-4
    at, velocity, expected = np.zeros(2), np.array([15.0, 0.0]), []
    for i in range(20000):
        if i % 5000 == 0:
            expected.append(at)
        at, velocity = at + velocity * step, velocity + (gravity - drag * velocity) * step
    frames = work.frames(job(rightward(15, drag=drag, gravity=[*gravity, 0], **DOT),
                             frames=4, fps=2))
    assert_close([centre(frame) for frame in frames], expected, 0.05)


def test_a_particle_lives_from_its_delay_for_its_lifetime(work):
    frames = work.frames(job(rightward(10, delay=0.3, lifetime=0.4, period=1), frames=20, fps=10))
    seen = {i: centre(frame)[0] for i, frame in enumerate(frames) if frame.any()}
    assert seen == {3: 0, 4: 1, 5: 2, 6: 3, 13: 0, 14: 1, 15: 2, 16: 3}


def test_with_no_period_and_no_lifetime_it_never_ages(work):
    layer = still(period=0, opacity_over_life=curve(0, 1, 0.001, 0))
    assert work.render(job(layer, time=9999))[32, 32, 3] == 255


def test_delays_lifetimes_and_emission_are_spread_evenly(work):
    def flown(time, **keys):
        return samples(work, job(rightward(100, count=2000, **keys), side=256, time=time))[0]

    assert_even(flown(1.2, delay=[0.2, 1]), 20, 100)
    emitted = flown(1, emit_duration=4)
    assert abs(len(emitted) - 500) <= 2
    assert_even(emitted, 0, 100, slack=0.011)
    survivors = tally(work, job(still(count=2000, speed=[9, 20], lifetime=[0.5, 2.5]), time=1))
    assert abs(survivors.sum() - 1500) < 60


def test_a_loop_holds_every_life_that_overlaps(work):
    layer = rightward(8, loop=True, period=1, lifetime=2.6, point_size=2)
    for time, ages in [(0, [0, 1, 2]), (0.5, [0.5, 1.5, 2.5]), (-7.25, [0.75, 1.75])]:
        x, _ = drawn_points(work.render(job(layer, time=time)))
        assert sorted(set(x)) == [8 * age + side for age in ages for side in (-0.5, 0.5)]


@pytest.mark.parametrize("kind, span", [("repeat", 1), ("pingpong", 0.5)])
def test_a_loop_left_behind_a_repeating_emitter_has_no_seam(work, kind, span):
    layer = still(count=8, loop=True, period=1, lifetime=0.4, leave_behind=True,
                  position={"keys": [[0, [-16, 0, 0]], [span, [16, 0, 0]]], "loop": kind})
    first, later = work.frames(job(layer, time=[0, 3]))
    assert np.array_equal(first, later) and np.ptp(drawn_points(first)[0]) > 8


def test_a_loop_emits_all_through_its_period(work):
    layer = rightward(100, count=1000, loop=True, period=2, lifetime=1)
    x, _ = samples(work, job(layer, side=256))
    assert abs(len(x) - 500) <= 2
    assert_even(x, 0, 100, slack=0.011)


def test_emitters_are_filled_evenly(work):
    def born(emitter, **keys):
        x, y = samples(work, job(still(count=6000, emitter=emitter, radius=100, **keys), side=256))
        return np.hypot(x, y) / 100, np.arctan2(y, x), y

    radius, turn, _ = born("ring", direction=[0, 0, 1])
    assert_close(radius, 1, 0.008)
    assert_even(turn, -np.pi, np.pi)
    radius, turn, _ = born("disc", direction=[0, 0, 3])
    assert_even(radius ** 2, 0, 1)
    assert_even(turn, -np.pi, np.pi)
    # The share of a ball outside a bore of radius r is (1 - r²)^1.5.
    radius, turn, _ = born("sphere")
    assert_even(np.maximum(1 - radius ** 2, 0) ** 1.5, 0, 1)
    assert_even(turn, -np.pi, np.pi)
    assert_close(born("disc")[2], 0, 0.5)


def test_outward_particles_leave_the_centre(work):
    layer = still(count=300, emitter="ring", radius=10, direction=[0, 0, 1], outward=True, speed=15)
    assert_close(np.hypot(*samples(work, job(layer, time=1))), 25, 0.75)


@pytest.mark.parametrize("keys", [{}, {"drag": 0}, {"even": True}])
@pytest.mark.parametrize("axis, spread", [([0, 1], [0, 180]), ([0, -1], [0, 60]),
                                          ([-3, 4], [40, 100])])
def test_directions_are_even_over_a_cone(work, axis, spread, keys):
    """Archimedes: points even over a sphere are even along any axis of it."""
    layer = still(count=5000, speed=120, direction=[*axis, 0], spread=spread, **keys)
    along = np.dot(axis, samples(work, job(layer, side=256, time=1))) / np.hypot(*axis) / 120
    low, high = np.cos(np.radians(spread[::-1]))
    assert_close([along.min(), along.max()], [low, high], 0.01)
    assert_even(along, low, high)


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize("keys", [{"spread": 90, "speed": 100},
                                  {"emitter": "ring", "radius": 100}])
def test_even_directions_leave_no_gap(work, keys, seed):
    layer = still(count=13, direction=[0, 0, 1], even=True, **keys)
    turns = np.sort(np.degrees(np.arctan2(*samples(work, job(layer, side=256, time=1, seed=seed)))))
    gaps = np.diff(turns, append=turns[0] + 360)
    assert 19 < gaps.min() and gaps.max() < 34


def test_turbulence_is_smooth_and_within_its_reach(work):
    frames = work.frames(job(still(turbulence=10, turbulence_rate=3, **DOT), frames=60, fps=30))
    path, age = np.array([centre(frame) for frame in frames]), np.arange(60)[:, None] / 30
    assert (np.abs(path) <= 10 * age + 0.05).all()
    wander = path[10:] / (10 * age[10:])
    assert (np.ptp(wander, axis=0) > 0.5).all()
    # A smoothstep from -1 to 1 is at most 3 steep, and a frame is a tenth of one.
    assert np.abs(np.diff(wander, axis=0)).max() < 0.31


@pytest.mark.parametrize("leave_behind, y", [(False, 20), (True, 5)])
def test_a_moving_emitter_carries_its_particles_or_leaves_them(work, leave_behind, y):
    layer = rightward(4, delay=0.5, position=curve(0, [0, 0, 0], 2, [0, 20, 0]),
                      leave_behind=leave_behind)
    assert_close(centre(work.render(job(layer, time=2))), [6, y], 0)


def test_stretch_reaches_back_along_the_path_but_not_past_the_birth(work):
    frames = work.frames(job(rightward(20, size=4, stretch=0.5), time=[0, 0.2, 1]))
    assert [box(frame) for frame in frames] == [(30, 30, 4, 4), (30, 30, 8, 4), (40, 30, 14, 4)]
    falling = work.render(job(still(size=4, stretch=1, gravity=[0, -10, 0]), time=2))
    assert box(falling) == (30, 35, 4, 19)


def test_a_trail_is_fading_copies_at_earlier_places(work):
    picture = work.render(job(rightward(24, trail=3, trail_time=0.75), time=1))
    expected = np.zeros(64)
    for copy in range(4):
        expected[55 - 6 * copy:57 - 6 * copy] = 255 * (1 - copy / 4)
    assert_close(picture[32, :, 3], expected)


def test_depth_order_puts_the_nearest_on_top(work):
    code = """precision highp float; varying vec4 v_position;
        void main() { gl_FragColor = vec4(v_position.z / 100.0, 0.0, 0.0, 1.0); }"""

    def top(order, count):
        layer = still(count=count, azimuth=0, elevation=0, speed=[0, 100], order=order,
                      fragment={"code": code})
        return [frame[32, 32, 0] for frame in work.frames(job(layer, frames=10, start=1, fps=1e6))]

    count = curve(1, 1, 1.000009, 10)
    each = top("index", count)
    assert each != sorted(each)
    assert top("depth", count) == list(np.maximum.accumulate(each))


def test_a_frame_alone_is_the_frame_of_the_sequence(work):
    scene = job(still(count=50, speed=[5, 20], turbulence=4, emit_duration=1, order="depth",
                      shape="puff", size=[4, 12], spin=[-90, 90], flicker=0.5), frames=8, fps=5)
    alone = work.render(scene, "--frame", 6)
    assert alone.any()
    assert_close(alone, work.frames(scene)[6], 0)
