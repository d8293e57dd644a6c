"""Forces and the ground, held to the formulas of mechanics."""

import numpy as np
import pytest
from harness import assert_close
from particle_scene import assert_even, curve, dot, job, path_of, rightward, samples, still

TIMES = np.array([0.013, 0.25, 0.61, 1.0, 1.37])
FACING = {"direction": [0, 0, 1]}


def test_a_radial_force_is_the_same_at_any_distance(work):
    layer = dot(still(position=[3, 4, 0], center=[0, 0, 0], radial=10))
    distance = 5 + 10 * TIMES ** 2 / 2
    assert_close(path_of(work, TIMES, layer), np.outer(distance, [0.6, 0.8]), 0.05)


def test_attraction_is_a_spring_and_drag_damps_it(work):
    layer = dot(rightward(80, attraction=26, drag=2))
    assert_close(path_of(work, TIMES, layer)[:, 0], 16 * np.exp(-TIMES) * np.sin(5 * TIMES), 0.05)


def test_an_orbit_keeps_its_size_for_a_hundred_turns(work):
    layer = dot(rightward(200, position=[0, 20, 0], center=[0, 0, 0], attraction=100, period=70))
    assert_close(np.hypot(*path_of(work, [60, 63.1], layer).T), 20, 0.1)


def test_a_vortex_makes_a_spiral_of_a_straight_path(work):
    layer = dot(rightward(10, position=[5, 0, 0], center=[0, 0, 0], vortex=900, **FACING))
    place = (5 + 10 * TIMES) * np.exp(1j * np.radians(900 * TIMES))
    assert_close(path_of(work, TIMES, layer), np.c_[place.real, place.imag], 0.05)


def test_a_force_follows_its_curve_over_life(work):
    layer = dot(rightward(1, radial=curve(0, 0, 1, 60), lifetime=2))
    assert_close(path_of(work, TIMES, layer)[:, 0], TIMES + 5 * TIMES ** 3, 0.05)


def test_steps_with_no_force_are_the_closed_form(work):
    keys = {"speed": 30, "gravity": [5, -20, 0], "drag": 1.5, "turbulence": 4, "delay": -0.1,
            "position": curve(0, [0, 0, 0], 2, [0, 9, 0])}
    closed, stepped = (path_of(work, TIMES, dot(still(**keys, **more)))
                       for more in ({}, {"radial": 0}))
    assert_close(stepped, closed, 0.05)


def test_a_stepped_particle_keeps_the_speed_of_its_birth(work):
    layer = dot(rightward(curve(0, 0, 1, 20), delay=0.5, radial=0))
    assert_close(path_of(work, [1, 2], layer)[:, 0], [5, 15], 0.05)


def test_wind_takes_neighbours_together_and_is_shared_by_layers(work):
    def blown(x, **keys):
        layer = dot(still(position=[x, 0, 0], wind=20, wind_size=30, **keys))
        return path_of(work, [0.5], layer)[0] - [x, 0]

    here = blown(0)
    assert np.hypot(*here) > 3
    assert_close(blown(0, seed=7), here, 0.01)
    assert np.hypot(*(blown(0.5) - here)) < 0.15 * np.hypot(*(blown(20) - here))


def test_wind_has_its_speed_and_does_not_gather_particles(work):
    cloud = {"count": 40000, "wind": 10, "wind_size": 8, "emitter": "box"}
    x, y = samples(work, job(still(extent=[128, 128, 128], **cloud), time=0.5, side=96))
    counts = np.histogram2d(x, y, 12, [[-48, 48]] * 2)[0]
    assert counts.std() < 1.3 * np.sqrt(counts.mean())
    sheet = still(**{**cloud, "count": 5000, "wind_size": 100, "wind": 200}, extent=[0, 4000, 4000])
    scene = job(sheet, time=0.05, side=256)
    scene["camera"] = {"ortho": 256, "position": [0, 0, 3000], "far": 6000}
    assert samples(work, scene)[0].std() == pytest.approx(200 * 0.05 / np.sqrt(3), rel=0.25)


def height_of_a_ball(time, drop, gravity, bounce):
    speed, time = np.sqrt(2 * gravity * drop), time + np.sqrt(2 * drop / gravity)
    while speed > 1e-6 and time > 2 * speed / gravity:
        time, speed = time - 2 * speed / gravity, speed * bounce
    return max(speed * time - gravity * time ** 2 / 2, 0)


def test_each_bounce_keeps_its_share_of_the_speed_until_it_lies_still(work):
    times = np.linspace(0.1, 3.7, 19)
    layer = dot(rightward(10, position=[-20, 20, 0], gravity=[0, -170, 0],
                          ground={"height": -20, "bounce": 0.6, "friction": 0}))
    expected = [[10 * t - 20, height_of_a_ball(t, 40, 170, 0.6) - 20] for t in times]
    assert_close(path_of(work, times, layer), expected, 0.05)


def test_friction_stops_a_slide_where_coulomb_says(work):
    layer = dot(rightward(20, gravity=[0, -40, 0], ground={"friction": 0.25}))
    assert_close(path_of(work, [1, 2, 4], layer), [[15, 0], [20, 0], [20, 0]], 0.05)


def test_friction_takes_its_share_of_a_bounce(work):
    """It lands after a second at 20 down, so the push is 30, and 6 of its 10 across are lost."""
    layer = dot(rightward(10, position=[0, 10, 0], gravity=[0, -20, 0],
                          ground={"bounce": 0.5, "friction": 0.2}))
    assert_close(path_of(work, [1.5], layer), [[12, 2.5]], 0.05)


def test_what_lies_still_neither_spins_nor_blows_about(work):
    layer = rightward(20, gravity=[0, -90, 0], position=[0, 9, 0], ground={}, size=8, spin=200,
                      wind=3, turbulence=2)
    early, late = work.frames(job(layer, time=[3, 4.1]))
    assert early.any() and (early == late).all()


def test_a_ground_that_kills(work):
    layer = still(position=[0, 10, 0], gravity=[0, -20, 0], ground={"kill": True})
    assert [frame.any() for frame in work.frames(job(layer, time=[0.999, 1.001, 3]))] == [1, 0, 0]


def test_line_box_and_arc_emitters_are_even(work):
    def places(**keys):
        return samples(work, job(still(count=5000, **keys), side=256))

    x, y = places(emitter="line", extent=[200, 100, 0])
    assert_even(x, -100, 100)
    assert_close(y, x / 2, 1)
    x, y = places(emitter="box", extent=[200, 100, 50])
    assert_even(x, -100, 100)
    assert_even(y[x > 0], -50, 50)
    x, y = places(emitter="arc", radius=100, arc=[100, 200], **FACING)
    assert_close(np.hypot(x, y), 100, 1)
    assert_even(np.degrees(np.arctan2(x, -y)) % 360, 100, 200)


def busy(**keys):
    """Every kind of motion at once, with three generations."""
    forces = {"wind": 9, "wind_size": 12, "vortex": 90, "attraction": 2, "turbulence": 2}
    return [
        still(name="a", count=4, speed=[20, 40], gravity=[0, -90, 0], ground={"height": -9},
              lifetime=[0.6, 1.1], period=0.5, size=2, ribbon={"segments": 8}, **forces, **keys),
        still(name="b", parent="a", born="bounce", count=2, speed=20, lifetime=0.4, size=2, trail=2,
              stretch=0.1, drain=True, color="green", **forces),
        still(parent="b", born="path", count=3, lifetime=0.3, size=2, color="blue", order="depth")]


@pytest.mark.parametrize("keys", [{}, {"loop": True}])
def test_a_frame_is_the_same_alone_in_any_order_and_at_any_rate(work, keys):
    scene = job(*busy(**keys), finish={"motion_blur": {"samples": 2, "shutter": 1}}, fps=20)
    run = work.frames({**scene, "frames": 30})
    order = [29, 9, 8, 28, 3, 19]
    assert_close(work.frames({**scene, "time": [i / 20 for i in order]}), [run[i] for i in order],
                 0)
    assert_close(work.render({**scene, "frames": 30}, "--frame", 19), run[19], 0)
    slow, fast = (work.frames(job(*busy(**keys), fps=fps, duration=1)) for fps in (5, 35))
    assert slow[2].any()
    assert_close(slow, fast[::7], 0)


def test_a_loop_has_no_seam_and_a_late_frame_is_no_more_work(work):
    first, second, late = work.frames(job(*busy(loop=True), time=[0.125, 0.625, 1e9 + 0.125]))
    assert all(first[..., channel].any() for channel in range(3))
    assert_close(second, first, 0)
    assert (late != first).mean() < 0.002


@pytest.mark.parametrize("key, low, high", [("speed", 5, 30), ("gravity", [0, 0, 0], [0, 90, 0]),
                                            ("center", [0, -9, 0], [0, 9, 0])])
@pytest.mark.parametrize("owner", [0, 1])
def test_a_loop_under_a_repeating_animation_has_no_seam(work, key, low, high, owner):
    keys = {"lifetime": 0.7, "attraction": 9, "speed": 9}
    layers = [still(name="a", count=9, period=1, loop=True, **keys), still(parent="a", **keys)]
    layers[owner][key] = {**curve(0, low, 0.5, high), "loop": "pingpong"}
    first, later = work.frames(job(*map(dot, layers), time=[0, 3]))
    assert first.any()
    assert_close(first, later)


def test_a_vortex_is_sorted_by_where_each_particle_is(work):
    """Two particles on a ring about y pass in front of each other in turn."""
    layer = still(count=2, emitter="ring", radius=1, even=True, vortex=360, size=20, order="depth",
                  color="red", other_color="blue")
    early, late = (frame[32, 32] for frame in work.frames(job(layer, time=[0.1, 0.6])))
    assert (early != late).any()


def test_extreme_forces_draw_nothing_wrong(work):
    extremes = [{"radial": 1e6, "speed": 1e30}, {"vortex": 1e6, "attraction": 1000, "drag": 1e6},
                {"wind": 1e6, "wind_size": 1e-6},
                {"gravity": [0, -1e30, 0], "ground": {"bounce": 1}},
                {"ground": {}, "period": 1e-300}, {"count": 0, "wind": 1}]
    layers = [still(**{"name": f"p{i}", "size": 9, "additive": 1, **keys}) for i,
              keys in enumerate(extremes)]
    layers += [still(parent=layer["name"], born="path", size=9, additive=1, speed=1, ribbon={},
                     inherit={"velocity": 1}) for layer in layers]
    assert work.render(job(*layers, background="#444", time=1)).min() == 0x44


@pytest.mark.parametrize("keys, message", [
    ({"wind": 1, "period": 0}, 'period: of 0 needs a "lifetime"'),
    ({"wind": 1, "period": curve(0, 1, 1, 2)}, "period: cannot change"),
    ({"ground": {}, "position": curve(0, [0, 0, 0], 1, [0, 1, 0])}, 'ground: needs "leave_behind"'),
    ({"wind": 1, "count": 3000000}, "3000000 stepped particles; the limit is 2000000"),
    ({"wind": 1, "count": 10, "lifetime": 1e6}, "take 1200000000 steps; the limit is 1000000000"),
])
def test_what_cannot_be_stepped_is_refused(work, keys, message):
    assert message in work.refuse(job(still(**keys)))
