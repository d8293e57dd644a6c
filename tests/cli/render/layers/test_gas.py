"""What a gas layer draws. tests/unit/test_gas.c holds its solver to physics."""

import colorsys

import numpy as np
import pytest

from gas_support import SIDE, cloud, floats, gas, job
from harness import assert_close
from maps_support import bake, prediction_errors
from particle_scene import centre, curve, rightward, world_grid

X, Y = (axis / 16 for axis in world_grid(SIDE))
RADIUS = np.hypot(X, Y)
CALM = {"turbulence": 0, "fade": 0}


def draw(work, *layers, time=0, **keys):
    return floats(work, job(*layers, time=time, **keys))[0]


def middle(picture):
    return centre(picture) / 16


def brightness(picture, where):
    return picture[where, :3].sum() / picture[where, 3].sum() / 3


def test_with_no_keys_it_burns_swells_and_turns_to_smoke(work):
    flash, fire, smoke = floats(work, job(gas(), time=[0, 0.1, 2]))
    assert flash[..., 3].sum() * 2 < fire[..., 3].sum() < smoke[..., 3].sum()
    red, green, blue, cover = fire.sum(axis=(0, 1))
    hue, saturation, _ = colorsys.rgb_to_hsv(red, green, blue)
    assert red > 0.5 * cover and 10 < hue * 360 < 45 and saturation > 2 / 3  # orange
    assert smoke[..., :3].max() < 0.6
    # It rises, but by default so little that it stays in the middle of a flipbook's frame.
    assert middle(draw(work, gas(rise=0), time=2))[1] < middle(smoke)[1] < 0.1


def test_density_is_optical_depth_and_fire_shines_through_smoke(work):
    thin, thick = (draw(work, gas(cloud(), density=each)) for each in (0.3, 0.6))
    assert_close(1 - thick[..., 3], (1 - thin[..., 3]) ** 2, 0.005)
    assert -np.log(1 - thin[RADIUS < 0.4, 3]).mean() == pytest.approx(0.3 * 1.5, rel=0.15)
    ember = cloud(0, 0.3, heat=1, position=[0, 0, -0.9])
    bare, veiled, hidden = (draw(work, gas(ember, cloud(each, 0.5, position=[0, 0, 0.6]),
                                           color="black"))[RADIUS < 0.2, 0].mean()
                            for each in (0, 0.02, 1))
    assert veiled / bare == pytest.approx(np.exp(-0.02 * 40), abs=0.1) and hidden < 0.01 * bare


def test_fire_lights_the_smoke_beside_it(work):
    def smoke(glow):
        return draw(work, gas(cloud(0.5, 0.4, heat=1, position=[-0.45, 0, 0]),
                              cloud(0.5, 0.5, position=[0.5, 0, -0.2]), glow=glow,
                              light_color=0, ambient=0))
    near, far = np.hypot(X - 0.3, Y) < 0.12, np.hypot(X - 0.85, Y) < 0.12
    assert smoke(0)[near | far, :3].max() < 1e-3
    lit = smoke(4)
    assert lit[near, 0].mean() > max(0.02, 4 * lit[far, 0].mean(), 3 * lit[near, 1].mean())


@pytest.mark.parametrize("light", [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0.7, -0.7, 0]])
def test_smoke_shadows_itself(work, light):
    picture = draw(work, gas(cloud(), light=light, ambient=0))
    facing = X * light[0] + Y * light[1]
    assert brightness(picture, facing > 0.5) > 8 * brightness(picture, facing < -0.3)


def test_smoke_lit_from_behind_has_a_rim(work):
    behind, before = (draw(work, gas(cloud(), light=[0, 0, z], ambient=0)) for z in (-1, 1))
    edge = (behind[..., 3] > 0.1) & (behind[..., 3] < 0.7)
    assert brightness(behind, edge) > 1.5 * brightness(before, edge)
    assert brightness(behind, edge) > 20 * brightness(behind, RADIUS < 0.3)


@pytest.mark.parametrize("camera, expected", [
    ({"ortho": 4}, [0.6, -0.3]),
    ({"ortho": 4, "position": [9, 0, 0]}, [-0.5, -0.3]),
    ({"ortho": 8, "position": [0, 0, -9]}, [-0.3, -0.15]),
    ({"fov": 90, "position": [0, 0, 3]}, [0.6 * 2 / 2.5, -0.3 * 2 / 2.5]),
])
def test_it_follows_the_camera(work, camera, expected):
    picture = draw(work, gas(cloud(radius=0.3, position=[0.6, -0.3, 0.5])), camera=camera)
    assert_close(middle(picture), expected, 0.05)


def test_a_group_places_and_retimes_it(work):
    drifting = gas(cloud(radius=0.4), wind=[1, 0, 0], **CALM)
    placed = {"type": "group", "layers": [drifting], "rotation": [0, 0, 90], "scale": 2,
              "position": [-0.5, -0.5, 0], "speed": 0.5, "delay": 1}
    before, after = floats(work, job(placed, time=[0.5, 2]))
    assert not before.any()
    assert_close(middle(after), [-0.5, 0.5], 0.15)


@pytest.mark.parametrize("antialias", [1, 2])
def test_a_solid_hides_what_is_behind_it_and_no_more(work, antialias):
    def veil(z):
        ball = {"type": "icosphere", "radius": 30, "subdivisions": 64, "position": [0, 0, z - 30],
                "shading": "unlit", "color": "blue"}
        smoke = gas(cloud(), density=0.8, color="black")
        picture = draw(work, ball, smoke, antialias=antialias,
                       camera={"ortho": 4, "position": [0, 0, 9]})
        return -np.log(picture[RADIUS < 0.4, 2]).mean()
    whole = veil(-1.9)
    assert whole == pytest.approx(0.8 * 1.5, rel=0.15) and veil(1.5) < 1e-4
    assert veil(0) == pytest.approx(whole / 2, rel=0.15)


def test_it_takes_every_alpha_form_and_finishing(work):
    scene = job(gas(intensity=0.5), time=0.3)
    straight, multiplied, stored = (work.render(scene, "--alpha", form)
                                    for form in ("straight", "premultiplied", "stored"))
    on_black = work.render({**scene, "background": "black"})
    assert_close(straight[..., :3] * straight[..., 3:] / 255, on_black[..., :3], 2)
    assert_close(multiplied[..., :3], on_black[..., :3])
    assert_close(stored[multiplied[..., 3] == 255], multiplied[multiplied[..., 3] == 255])
    assert_close(work.render(job(gas(intensity=0.5, opacity=0.5), time=0.3), "--alpha",
                             "premultiplied"), multiplied / 2)
    plain, bloomed = (work.render(job(gas(), time=0.1, finish=finish))
                      for finish in ({}, {"bloom": {"radius": 24, "threshold": 0.3}}))
    assert bloomed[plain[..., 3] == 0, 3].max() > 20


def test_wind_and_ground_and_rise_move_it(work):
    assert_close(middle(draw(work, gas(cloud(radius=0.4), wind=[0.8, -0.4, 0], **CALM), time=1)),
                 [0.8, -0.4], 0.1)
    up, down = (middle(draw(work, gas(cloud(radius=0.4, heat=1), rise=each, **CALM), time=1))[1]
                for each in (6, -6))
    assert up > 0.2 and down == pytest.approx(-up, abs=0.05)
    jet = {"shape": "jet", "position": [0, -1, 0], "direction": [0, -1, 0], "radius": 0.25,
           "fuel": 0, "smoke": 1}
    free, blocked = (draw(work, gas(jet, ground=each, **CALM), time=1) for each in (False, True))
    assert free[-1, :, 3].max() < 0.01 and (blocked[-2, :, 3] > 0.5).sum() > 24


def test_no_wall_shows_where_smoke_runs_into_one(work):
    jet = {"shape": "jet", "radius": 0.4, "fuel": 0, "smoke": 2, "speed": 3}
    cover = draw(work, gas(jet, quality=48), time=1.5)[..., 3]
    assert cover[:2].max() < 0.01 and cover[SIDE // 4].max() > 0.99
    assert np.diff(cover[:SIDE // 4, 24:40].mean(axis=1)).max() < 0.4


def test_particles_trail_smoke_and_drive_the_air(work):
    debris = rightward(2, name="debris", position=[-1, 0.5, 0], gravity=[0, -2, 0], lifetime=9,
                       visible=False)
    trail = {"particles": "debris", "radius": 0.15, "fuel": 0, "smoke": 1, "push": 0}
    picture = draw(work, debris, gas(trail, **CALM), time=1)
    off_path = abs(Y - (0.5 - ((X + 1) / 2) ** 2))
    assert picture[(off_path < 0.05) & (abs(X) < 1), 3].min() > 0.9
    assert picture[(off_path > 0.6) | (abs(X) > 1.4), 3].max() < 0.01
    pushed = draw(work, debris, gas({**trail, "push": 1}, **CALM), time=1)
    assert middle(pushed)[0] > middle(picture)[0] + 0.1


def test_a_source_keeps_to_its_times_and_its_path(work):
    path = curve(0, [-3, 0, 0], 1, [1, 0, 0])
    source = cloud(radius=0.25, delay=0.5, duration=0.5, position=path)
    early, late = floats(work, job(gas(source, **CALM), time=[0.45, 1.5]))
    assert not early.any()
    assert_close([X[late[..., 3] > 0.5].min(), X[late[..., 3] > 0.5].max()], [-1.3, 1.3], 0.15)


def test_a_draft_has_the_shape_of_the_final(work):
    draft, final, other = (draw(work, gas(quality=quality, seed=seed), time=0.5)[..., 3] > 0.5
                           for quality, seed in [(64, 0), (128, 0), (64, 1)])
    assert (draft ^ final).sum() < 0.12 * final.sum() < (draft ^ other).sum() / 2


def test_a_loop_has_no_seam(work):
    jet = {"shape": "jet", "position": [0, -1.2, 0], "radius": 0.3, "speed": 1.5}
    frames = floats(work, job(gas(jet, loop=2, rise=3, fade=1.5), frames=31, fps=15)).clip(0, 1)
    assert np.array_equal(frames[30], frames[0])
    steps = np.abs(np.diff(frames, axis=0)).mean(axis=(1, 2, 3))
    assert steps.min() > 0 and steps.max() < 1.6 * np.median(steps)
    cover = frames[..., 3].sum(axis=(1, 2))
    assert cover.min() > 0.75 * cover.max()


def test_its_maps_follow_the_conventions(work):
    frame, _ = bake(work, job(gas(cloud(heat=0.6), wind=[0.5, -0.25, 0], cooling=0, rise=0,
                                  color="black", **CALM), frames=2, fps=2))
    solid = frame.color[..., 3] > 250
    assert_close(frame.motion[solid], [4, -2], 0.2)
    assert_close(frame.emissive[solid].clip(0, 1) * 255, frame.light[solid, :3], 8)
    outward = np.dstack([X, Y, np.sqrt((0.8 - RADIUS ** 2).clip(0))]) / 0.9
    assert (frame.normal * outward).sum(axis=2)[solid].mean() > 0.85
    right, top, back = np.moveaxis(frame.levels["six-a"][..., :3], 2, 0)
    left, bottom, front = np.moveaxis(frame.levels["six-b"][..., :3], 2, 0)
    for lit, dark, side in [(right, left, X > 0.5), (left, right, X < -0.5), (top, bottom, Y > 0.5),
                            (bottom, top, Y < -0.5), (front, back, RADIUS < 0.5)]:
        assert lit[solid & side].mean() > 5 * dark[solid & side].mean()


def test_motion_vectors_predict_far_better_than_a_cross_fade(work):
    smoke = gas({"shape": "jet", "position": [0, -1, 0], "radius": 0.35, "speed": 2.5, "fuel": 0,
                 "smoke": 1, "duration": 0.3}, drag=0.3, quality=48, fade=0, wind=[0.5, 0.3, 0])
    times = [0.4 + i / 7.5 for i in range(5)]
    frames = bake(work, job(smoke, time=times), maps="motion")
    halfway = bake(work, job(smoke, time=[each + 1 / 15 for each in times]), maps=None)
    moved, still, warped, faded = prediction_errors(frames, halfway)
    assert moved < still / 3 and warped < faded / 3


@pytest.mark.parametrize("layer, words", [
    (gas(quality=513), "limit"),
    (gas({"particles": "debirs"}), 'did you mean "debris"'),
    (gas({"particles": "debris", "speed": 2}), 'has no meaning with "particles"'),
    (gas({"direction": [1, 0, 0]}), 'only a "jet" has a direction'),
    (gas({"shape": "jet", "lobes": 3}), 'only a "sphere" has lobes'),
    (gas(loop=0.01), "at least 0.1 seconds"),
    (gas(quality=512), 'gas grids, whose size "quality" sets'),
    (gas(quality=432, loop=1), "4 GiB"),
])
def test_bad_keys_are_refused_by_name(work, layer, words):
    assert words in work.refuse(job(rightward(1, name="debris"), layer))


def test_too_many_steps_are_refused_and_idle_sources_are_warned_of(work):
    assert "the limit is 100000" in work.refuse(job(gas(), time=4000))
    for layer, words in [(gas({"position": [9, 0, 0]}), "outside the layer's box"),
                         (gas({"delay": 2}, loop=1), "never starts")]:
        assert words in work.run("check", work.write("job.json", job(layer))).err


def test_the_wildest_keys_leave_the_numbers_finite(work):
    source = {"speed": 1e4, "fuel": 100, "heat": 100, "smoke": 100, "radius": 1, "duration": 0}
    layer = gas(source, quality=16, burn=100, soot=100, expansion=100, rise=1e4, swirl=100,
                turbulence=100, drag=0, cooling=0, wind=[1e4, -1e4, 0], density=1e6)
    frames = floats(work, job(layer, time=[0.1, 2]))
    assert np.isfinite(frames).all() and frames[..., 3].max(axis=(1, 2)).min() > 0.99
