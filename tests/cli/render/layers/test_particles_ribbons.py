"""Ribbons, beams, and trails that drain."""

import numpy as np
import pytest
from harness import assert_close
from particle_scene import BLUE, GREEN, RED, box, curve, job, rightward, still, world_grid

ACROSS = curve(0, [-24, 0, 0], 1, [24, 0, 0])
DOWN = curve(0, [0, 60, 0], 1, [0, -60, 0])


def pieces(picture):
    """How many separate things are drawn."""
    left, count = set(zip(*np.nonzero(picture[..., 3]))), 0
    while left:
        edge, count = {left.pop()}, count + 1
        while edge:
            edge = left & {(y + dy, x + dx) for y, x in edge for dy in (-1, 0, 1)
                           for dx in (-1, 0, 1)}
            left -= edge
    return count


def test_it_reaches_back_by_its_time_and_tapers(work):
    layer = rightward(50, position=[-30, 0, 0], size=20, softness=0, trail_time=0.8, ribbon={})
    widths = work.render(job(layer, time=1))[..., 3].sum(0) / 255
    x = world_grid()[0][0]
    assert not widths[np.abs(x) > 20].any()
    # Each edge fades over a sample.
    assert_close(widths[18:52], (x[18:52] + 20) / 2 - 1, 0.3)


@pytest.mark.parametrize("keys", [
    {"position": [20, 0, 0], "center": [0, 0, 0], "vortex": 2700, "direction": [0, 0, 1]},
    {"position": {"smooth": True, "keys": [[t,
                                            [20 * np.cos(15 * np.pi * t),
                                             20 * np.sin(15 * np.pi * t), 0]]
                                           for t in np.linspace(0, 0.1, 10)]}}])
def test_a_curved_ribbon_is_round_with_no_crack_or_overlap(work, keys):
    layer = still(size=10, softness=0, color=[1, 1, 1, 0.4], ribbon={"width": 1}, **keys)
    alpha = work.render(job(layer, time=0.1))[..., 3]
    x, y = world_grid()
    off, angle = np.abs(np.hypot(x, y) - 20), np.degrees(np.arctan2(y, x)) % 360
    assert (alpha[(off < 3.7) & (angle > 8) & (angle < 262)] == 102).all()
    assert not alpha[(off > 5.3) | ((angle > 278) & (angle < 352))].any()


def test_a_texture_repeats_and_scrolls_along_a_path(work):
    work.write("art.png", np.array([[RED, GREEN], [BLUE, BLUE]]))
    layer = still(size=8, softness=0, texture="art.png", filter="nearest",
                  ribbon={"path": ACROSS, "width": 1, "repeat": 3, "scroll": 1})
    first, later = work.frames(job(layer, time=[0, 0.25]))
    stripes = np.repeat([RED, GREEN] * 3, 8, axis=0)
    assert box(first) == (8, 28, 48, 8)
    assert_close(first[30, 8:56], stripes)
    assert_close(first[33, 8:56], BLUE)
    assert_close(later[30, 8:56], np.roll(stripes, 4, axis=0))


def test_colour_runs_along_it_and_the_ridge_lies_on_the_path(work):
    ribbon = {"path": ACROSS, "width": 1, "color": curve(0, "red", 1, "blue"), "ridge": 0.55}
    picture = work.render(job(still(size=20, softness=1, position=[0, -0.5, 0], ribbon=ribbon)))
    assert_close(picture[32, 8:56, 2], (np.arange(48) + 0.5) / 48 * 255)
    assert picture[:, 32, 3].argmax() == 32
    assert_close(box(picture), (8, 28, 48, 20), 1)


def test_a_tapering_segment_has_no_kink_at_its_diagonal(work):
    ribbon = {"path": ACROSS, "width": curve(0, 1, 1, 0.2), "segments": 1}
    alpha = work.render(job(still(size=50, softness=1, ribbon=ribbon)))[:, 8:56, 3]
    x, y = (axis[:, 8:56] for axis in world_grid())
    height = np.clip(1 - np.abs(y) / (15 - x * 10 / 24), 0, 1)
    # Rounding a vertex by 1/32 of a pixel is worth up to 2.4 levels at the narrow end.
    assert_close(alpha[height > 0.3], (255 * height ** 2 * (3 - 2 * height))[height > 0.3], 3)


def test_it_tapers_by_distance_as_its_particle_slows(work):
    layer = rightward(200, drag=4, position=[-25, 0, 0], size=20, softness=0, trail_time=2,
                      ribbon={})
    widths = work.render(job(layer, time=2))[..., 3].sum(0) / 255
    assert_close(widths[14:55], (world_grid()[0][0, 14:55] + 25) * 20 / 50 - 1, 0.4)


def test_a_path_is_revealed_over_life_and_turns_with_its_particle(work):
    ribbon = {"path": ACROSS, "width": 1, "reveal": curve(0, [0, 0], 1, [0.5, 1])}
    layer = still(size=4, lifetime=1, rotation=90, ribbon=ribbon)
    assert box(work.render(job(layer, time=0.5))) == (30, 20, 4, 12)


@pytest.mark.parametrize("death", [{"lifetime": 1}, {"ground": {"height": -20, "kill": True}}])
def test_a_trail_drains_into_the_place_of_death(work, death):
    falling = {"elevation": -90, "speed": 40, "position": [0, 20, 0], "trail_time": 0.5, **death}
    ribbon = still(size=4, ribbon={"width": 1}, **falling)
    draining, gone = work.frames(job(ribbon, time=[1.25, 1.51]))
    assert box(draining) == (30, 42, 4, 10) and not gone.any()
    assert not work.render(job({**ribbon, "drain": False}, time=1.01)).any()
    copies = job(still(trail=5, drain=True, point_size=1, **falling), time=1.25)
    assert_close(world_grid()[1][work.render(copies)[..., 3] > 0], [-10, -14, -18], 0.51)


def bolt(**keys):
    return still(size=2, softness=0, period=1,
                 ribbon={"path": DOWN, "width": 1, "jag": 0.1, **keys})


def test_a_beam_joins_its_ends_and_differs_each_period(work):
    first, held, *others = work.frames(job(bolt(), time=[0, 0.5, 1, 2, 3], side=128))
    assert_close(held, first, 0)
    for picture in first, *others:
        assert pieces(picture) == 1 and picture[4:6, 62:66].any() and picture[122:124, 62:66].any()
        assert 6 < box(picture)[2] < 2 * 0.1 * 120 / (1 - 0.6)
    assert len({picture.tobytes() for picture in (first, *others)}) == 4


def test_forks_hang_from_an_unchanged_trunk_and_crackle_only_shivers(work):
    trunk = work.render(job(bolt(), side=128))[..., 3]
    forked, later = work.frames(job(bolt(forks=6, crackle=10), time=[0, 0.1], side=128))
    assert (forked[..., 3] >= trunk).all() and forked[..., 3].sum() > 1.3 * trunk.sum()
    assert pieces(forked) == 1 and (later != forked).any()
    assert_close(box(later), box(forked), 6)


def test_a_wide_beam_leaves_out_the_fine_bends(work):
    def roughness(size):
        alpha = work.render(job({**bolt(), "size": size}, side=128))[20:108, :, 3].astype(float)
        return np.abs(np.diff(alpha @ np.arange(128) / alpha.sum(1), 2)).mean()

    assert roughness(24) < 0.4 * roughness(3)


def test_a_flat_beam_keeps_to_its_plane(work):
    layer = still(size=2, facing="direction", ribbon={"path": ACROSS, "jag": 0.2, "forks": 6})
    above, beside = job(layer), job(layer)
    above["camera"].update(position=[0, 500, 0], up=[0, 0, -1])
    beside["camera"].update(position=[0, 25, 500])
    assert box(work.render(above))[3] > 15 and box(work.render(beside))[3] <= 4


@pytest.mark.parametrize("keys, message", [
    ({"ribbon": {"path": ACROSS}}, 'ribbon: needs a "size"'),
    ({"ribbon": {}, "size": 1}, 'ribbon: needs a "path", or particles that move'),
    ({"ribbon": {"path": [0, 1, 0]}, "size": 1}, "ribbon.path: needs two places"),
    ({"ribbon": {"forks": 2}, "size": 1, "speed": 1}, 'ribbon.forks: needs a "path"'),
    ({"ribbon": {"path": ACROSS}, "size": 1, "shape": "disc"}, 'shape: "ribbon" replaces it'),
    ({"ribbon": {"path": ACROSS, "forks": 9}, "size": 1, "count": 20000},
     "have 12800000 particles"),
])
def test_a_ribbon_that_could_not_be_drawn_is_refused(work, keys, message):
    assert message in work.refuse(job(still(**keys)))
