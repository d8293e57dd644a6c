"""Where and when particles give birth, and what they pass on."""

import numpy as np
import pytest
from harness import assert_close
from particle_scene import box, curve, dot, job, path_of, rightward, samples, still, tally

FALLING = {"position": [-25, 10, 0], "gravity": [0, -20, 0]}


def mother(speed=10, **keys):
    """Only her children are drawn."""
    return rightward(speed, **{"name": "mother", "visible": False, **keys})


def child(**keys):
    return still(**{"parent": "mother", **keys})


@pytest.mark.parametrize("stepped", [{}, {"radial": 0}])
@pytest.mark.parametrize("born, time, place",
                         [("birth", 0.25, [-25, 10]), ("death", 1.75, [-10, -12.5])])
def test_it_is_born_at_its_parents_birth_or_death(work, born, time, place, stepped):
    layers = dot(child(born=born)), mother(delay=0.25, lifetime=1.5, **FALLING, **stepped)
    assert not work.render(job(*layers, time=time - 0.001)).any()
    assert_close(path_of(work, [time, 3], *layers), place, 0.05)


def test_it_is_born_where_the_ground_kills_with_the_speed_of_the_fall(work):
    layers = mother(ground={"kill": True}, **FALLING), dot(child(inherit={"velocity": -0.5}))
    assert_close(path_of(work, [1.001, 2], *layers), [[-15, 0], [-20, 10]], 0.05)


def test_each_bounce_gives_birth_up_to_a_number(work):
    """She lands at 1 s, and then flies for 1.2, 0.72 and 0.432 s."""
    layers = (mother(ground={"bounce": 0.6, "friction": 0}, **FALLING),
              child(born="bounce", count=5, position=[0.5, 0.5, 0]))
    for time, places in [(2.19, [-15]), (2.21, [-15, -3]), (4, [-15, -3, 4])]:
        x, y = samples(work, job(*layers, time=time))
        assert list(x - 0.5) == list(np.repeat(places, 5)) and (y == 0.5).all()


def test_it_leaves_a_bounce_with_its_parents_new_velocity(work):
    layers = (mother(ground={"bounce": 0.6, "friction": 0}, **FALLING),
              dot(child(born="bounce", bounces=1, inherit={"velocity": 1})))
    assert_close(path_of(work, [2], *layers), [[-5, 12]], 0.05)


@pytest.mark.parametrize("born, power", [("path", 1), ("life", 2)])
def test_births_are_even_by_distance_or_by_time(work, born, power):
    layers = (mother(0, gravity=[120, 0, 0], position=[-30, 0, 0], lifetime=1),
              child(born=born, count=6))
    expected = 60 * ((np.arange(6) + 0.5) / 6) ** power - 30
    assert_close(samples(work, job(*layers, time=1))[0], expected, 0.51)
    assert_close(samples(work, job(*layers, time=0.6))[0], expected[expected < 60 * 0.36 - 30],
                 0.51)


def test_emit_duration_keeps_births_to_the_start_of_a_path(work):
    layers = mother(20, lifetime=2), child(born="path", count=2, emit_duration=1)
    assert_close(samples(work, job(*layers, time=2))[0], [5, 15], 0.51)


def test_it_follows_a_parent_that_an_animation_moves(work):
    layers = (mother(curve(0, 0, 1, 8), position=curve(0, [0, 0, 0], 2, [0, 12, 0]), lifetime=1),
              dot(child(inherit={"velocity": 1})))
    assert_close(path_of(work, [1, 1.5], *layers), [[8, 6], [8 + 16 / 2, 9]], 0.05)


def test_size_and_colour_pass_down_two_generations(work):
    inherit = {"size": 1, "color": 1}
    picture = work.render(job(
        mother(0, lifetime=1, size=10, size_over_life=curve(0, 1, 1, 4), color="#f80",
               color_over_life=curve(0, "white", 1, "#8ff0")),
        child(name="child", visible=False, lifetime=1, size=0.5, inherit=inherit),
        child(parent="child", size=0.5, inherit=inherit), time=2.5))
    assert box(picture) == (27, 27, 10, 10) and tuple(picture[32, 32]) == (0x88, 0x88, 0, 255)


def test_heat_is_passed_on(work):
    def puff(**keys):
        return work.render(job(mother(0, lifetime=1, shape="puff", heat=curve(0, 2, 1, 0.75)),
                               child(shape="puff", size=40, color="gray", **keys), time=1.5))

    assert_close(puff(inherit={"heat": 1}), puff(heat=0.75), 0)
    assert (puff(heat=0.75) != puff(heat=1)).any()


def test_every_parent_has_its_own_brood(work):
    layers = (mother(0, count=7, lifetime=0.1),
              child(name="child", count=5, speed=40, lifetime=0.5, visible=False),
              child(parent="child", count=3, speed=20))
    counts = tally(work, job(*layers, time=1.5, side=128))
    assert counts.sum() == 7 * 5 * 3 and np.count_nonzero(counts) > 90


def test_in_a_loop_children_outlive_the_period(work):
    layers = (mother(0, period=1, loop=True, lifetime=1.5),
              rightward(10, parent="mother", lifetime=2.8))
    assert_close(samples(work, job(*layers, time=0))[0], [5, 15, 25], 0.51)


@pytest.mark.parametrize("layers, message", [
    ([mother(), child(parent="mothre")], 'is named "mothre"; did you mean "mother"?'),
    ([child(name="mother")], "goes in a circle"),
    ([mother(), child(loop=True)], 'loop: is taken from the "parent"'),
    ([mother(), child(delay=-1)], "delay: cannot be below 0"),
    ([mother(), child(born="bounce")], '"mother" needs a "ground"'),
    ([mother(period=0), child()], '"mother" needs a "period" above 0'),
    ([mother(), child(size=1, inherit={"size": 1})], '"mother" needs a "size"'),
    ([mother(vertex={"code": "void main() {}"}), child()], "moved by your own vertex shader"),
    ([mother(count=1000), child(name="child", count=1000), child(parent="child", count=1000)],
     "they have 1001001000 particles; the limit is 10000000"),
])
def test_a_family_that_could_not_work_is_refused(work, layers, message):
    assert message in work.refuse(job(*layers))
