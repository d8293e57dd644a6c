"""What the particles of an effect look like, and the keys that are refused."""

import numpy as np
import pytest
from harness import assert_close
from particle_scene import (BLUE, GREEN, RED, assert_even, box, centre, curve, job, rightward,
                            still, world_grid)

X, Y = world_grid()
SHAPES = ["disc", "ring", "spark", "star", "chip", "puff"]


def smoothstep(share):
    share = np.clip(share, 0, 1)
    return share * share * (3 - 2 * share)


def middles(frames):
    return np.array([frame[32, 32] for frame in frames])


def test_size_is_in_the_world_and_follows_its_curve(work):
    layer = still(size=10, aspect=2, lifetime=2, size_over_life=curve(0, 1, 1, 3))
    assert [box(frame) for frame in work.frames(job(layer, time=[0, 1]))] == [
        (22, 27, 20, 10), (12, 22, 40, 20)]
    assert box(work.render(job(layer), "--scale", 2)) == (44, 54, 40, 20)


def test_quads_face_the_camera_and_shrink_with_distance(work):
    scene = {"size": [64, 64], "camera": {"position": [6, 0, 8], "fov": 90},
             "layers": [still(size=5)]}
    assert box(work.render(scene)) == (24, 24, 16, 16)
    scene["layers"] = [still(size=5, position=[9, 0, 12])]
    assert not work.render(scene).any()


def test_a_quad_can_lie_across_the_direction(work):
    layer = still(size=40, facing="direction", direction=[0, 4, 3])
    assert box(work.render(job(layer))) == (12, 20, 40, 24)


@pytest.mark.parametrize("keys", [{"rotation": 30}, {"spin": 60}, {"rotation": 50, "spin": -40},
                                  {"rotation_over_life": curve(0, 0, 1, 60), "lifetime": 1}])
def test_quads_turn_clockwise(work, keys):
    alpha = work.render(job(still(size=10, aspect=4, **keys), time=0.5))[..., 3]
    sine, cosine = np.sin(np.radians(30)), np.cos(np.radians(30))
    depth = np.minimum(20 - abs(X * cosine - Y * sine), 5 - abs(X * sine + Y * cosine))
    assert (alpha[depth > 0.05] == 255).all() and not alpha[depth < -0.05].any()


def test_colour_opacity_and_intensity_follow_their_curves(work):
    layer = still(lifetime=2, color=[1, 0.5, 0.25], intensity=curve(0, 1, 1, 2),
                  color_over_life=curve(0, [0.5, 0, 1], 1, [0, 1, 1]),
                  opacity_over_life=curve(0.5, 1, 1, 0))
    life = np.arange(8) / 8
    alpha = np.interp(life, [0.5, 1], [1, 0])
    color = np.array([0.5 * (1 - life), 0.5 * life, 0.25 + 0 * life]) * (1 + life) * alpha
    frames = work.frames(job(layer, frames=8, fps=4, alpha="premultiplied"))
    assert_close(middles(frames), 255 * np.vstack([color, alpha]).T)


def test_intensity_goes_past_white(work):
    scene = job(still(color=[1, 0.5, 0], intensity=4), finish={"exposure": 0.2})
    assert_close(work.render(scene)[32, 32], [204, 102, 0, 255])


def test_each_particle_draws_its_own_colour_and_size(work):
    layer = still(count=3000, speed=[30, 120], point_size=1, other_color="blue")
    picture = work.render(job(layer, side=256, time=1))
    colors = picture[picture[..., 3] > 0]
    assert_close(colors[:, 0] + colors[:, 2], 255)
    assert_even(colors[:, 2], 0, 255)
    # Added up, squares about one centre count how many reach each distance.
    layer = still(count=5000, size=[20, 60], color=[1 / 5000, 0, 0], additive=1)
    reach = work.render(job(layer, background="black"))[32, 32:, 0]
    assert_close(reach, np.interp(np.arange(32) + 0.5, [10, 30], [255, 0]), 6)


def test_flicker_dips_no_further_than_asked(work):
    alpha = middles(work.frames(job(still(flicker=0.6), frames=60)))[:, 3]
    assert 102 <= alpha.min() < 130 and alpha.max() > 225


def test_added_light_turns_into_covering_smoke(work):
    layer = still(color=[0.4, 0.2, 0], lifetime=1, additive=curve(0, 1, 0.5, 0))
    frames = work.frames(job(layer, background=[0.2, 0.4, 0.8], time=[0, 0.25, 0.5]))
    expected = [np.array([0.4, 0.2, 0]) + np.array([0.2, 0.4, 0.8]) * kept for kept in (1, 0.5, 0)]
    assert_close(middles(frames)[:, :3], 255 * np.array(expected))


@pytest.mark.parametrize("softness", [0, 0.5, 1])
def test_a_disc_fades_over_its_soft_edge(work, softness):
    cover = smoothstep((1 - np.hypot(X, Y) / 25) / max(softness, 1 / 25))
    picture = work.render(job(still(shape="disc", size=50, softness=softness)))
    assert_close(picture[..., 3], 255 * cover * (1 + (cover - 1) * softness ** 2))


def test_a_ring_has_its_thickness(work):
    alpha = work.render(job(still(shape="ring", size=60, thickness=0.3, softness=0)))[..., 3]
    radius = np.hypot(X, Y)
    assert_close(alpha, 255 * smoothstep(30 - radius) * smoothstep(radius - 20))


def test_a_sparks_head_leads(work):
    picture = work.render(job(rightward(40, shape="spark", size=8, stretch=1,
                                        position=[-20, 0, 0]), time=1))
    x, y = centre(picture)
    assert x > 4 and abs(y) < 0.01


def test_a_star_is_solid_in_its_core_and_uneven_outside(work):
    alpha = work.render(job(still(shape="star", size=60, thickness=0.3, softness=0)))[..., 3]
    radius = np.hypot(X, Y)
    assert (alpha[radius < 8] == 255).all()
    assert np.ptp(alpha[abs(radius - 13) < 0.5]) == 255


@pytest.mark.parametrize("shape", SHAPES)
def test_no_shape_shows_its_quad(work, shape):
    alpha = work.render(job(still(count=20, shape=shape, size=64)))[..., 3]
    assert alpha.max() > 250
    assert not alpha[np.hypot(X, Y) > (34 if shape == "spark" else 32)].any()


def test_a_shape_thinner_than_a_pixel_does_not_twinkle(work):
    layer = rightward(1, shape="disc", size=0.8, softness=0, position=[0, 0.2, 0])
    light = [frame[..., 3].sum() for frame in work.frames(job(layer, frames=8, fps=8))]
    assert 0 < min(light) and max(light) < 2 * min(light)


@pytest.mark.parametrize("shape", ["puff", "ring"])
def test_erosion_only_takes_away_and_ends_with_nothing(work, shape):
    layer = still(shape=shape, size=60, roll=0, lifetime=2, erosion=curve(0, 0, 0.5, 1))
    alpha = np.array(work.frames(job(layer, frames=6, fps=5)))[..., 3]
    assert (np.diff(alpha, axis=0) <= 0).all()
    assert 0 < alpha[3].sum() < 0.8 * alpha[0].sum() and not alpha[-1].any()


@pytest.mark.parametrize("shape", ["puff", "chip"])
@pytest.mark.parametrize("rotation", [0, 130])
@pytest.mark.parametrize("light", [[1, 0], [0, -1]])
def test_the_lit_side_faces_the_light_however_the_quad_turns(work, light, rotation, shape):
    picture = work.render(job(still(shape=shape, size=60, color="gray", rotation=rotation,
                                    light=[*light, 0.2])))
    towards, solid = X * light[0] + Y * light[1], picture[..., 3] > 128
    assert picture[solid & (towards > 6), 0].mean() > picture[solid & (towards < -6), 0].mean() + 25


def test_an_unshaded_cold_puff_is_its_own_colour(work):
    picture = work.render(job(still(shape="puff", size=60, color="#468", shading=0)))
    assert_close(picture[picture[..., 3] > 0, :3], [0x44, 0x66, 0x88])


def test_a_puff_cools_from_its_rim_to_its_middle(work):
    layer = still(shape="puff", size=60, color="blue", shading=0, roll=0, lifetime=2,
                  heat=curve(0, 3, 0.25, 0.6, 0.5, 0), heat_colors=curve(0, "black", 1, "lime"))
    hot, warm, cold = work.frames(job(layer, time=[0, 0.5, 1]))
    solid = cold[..., 3] == 255
    assert_close(hot[solid], GREEN)
    assert_close(cold[solid], BLUE)
    radius = np.hypot(X, Y)
    assert warm[solid & (radius < 8), 1].mean() > warm[(hot[..., 3] > 0) & (radius > 20), 1].mean()


def test_roll_moves_the_lumps_and_detail_makes_more(work):
    def puff(**keys):
        return work.frames(job(still(shape="puff", size=64, **keys), time=[0, 0.3]))

    def roughness(detail):
        return np.abs(np.diff(puff(detail=detail)[0][20:44, 20:44, 0], 2)).mean()

    assert_close(*puff(roll=0), 0)
    assert np.abs(np.subtract(*puff(roll=1)))[24:40, 24:40].max() > 30
    assert roughness(2) > 2 * roughness(0.5)


@pytest.mark.parametrize("keys", [{"size": 8}, {"point_size": 8}])
def test_a_texture_comes_back_upright(work, keys):
    texels = np.random.default_rng(1).integers(30, 256, (8, 8, 4))
    picture = work.render(job(still(texture=work.write("art.png", texels), **keys)))
    assert_close(picture[28:36, 28:36], texels)


def test_a_flipbook_plays_row_by_row_with_no_bleeding(work):
    colors = [RED, GREEN, BLUE, (9, 99, 199, 255), (0, 0, 0, 255), (255, 255, 0, 255)]
    work.write("book.png", np.array(colors).reshape(2, 3, 4).repeat(2, 0).repeat(2, 1))
    layer = still(texture="book.png", flipbook=[3, 2], size=64, lifetime=0.6)
    assert_close(work.frames(job(layer, frames=6, fps=10)), np.array(colors)[:, None, None])
    layer["flipbook_over_life"] = 1
    assert_close(work.render(job(layer)), colors[-1])


def test_a_fragment_shader_gets_colour_life_and_texture(work):
    code = """precision highp float;
        uniform sampler2D u_texture;
        varying vec4 vColor, glbake_life;
        varying vec2 vUv;
        void main() { gl_FragColor = vec4(vColor.r, glbake_life.x, texture2D(u_texture, vUv).ba); }
        """
    work.write("book.png", np.array([[RED, BLUE]]))
    layer = still(size=8, lifetime=2, color_over_life=curve(0, "red", 1, "black"), filter="nearest",
                  texture="book.png", flipbook=[2, 1], fragment={"code": code})
    assert_close(middles(work.frames(job(layer, time=[0.5, 1.5]))),
                 255 * np.array([[0.75, 0.25, 0, 1], [0.25, 0.75, 1, 1]]))


@pytest.mark.parametrize("shape", SHAPES)
def test_extreme_values_leave_the_background_whole(work, shape):
    """A NaN would come out as black, and every particle here adds light or nothing."""
    extremes = [{"size": 0}, {"size": 1e-30}, {"size": 1e6, "aspect": 1000}, {"count": 0},
                {"light": [0, 0, 0], "direction": [0, 0, 0], "facing": "direction", "stretch": 1},
                {"speed": 1e30, "stretch": 1}, {"softness": 0, "thickness": 0, "detail": 0},
                {"gravity": [0, 1e30, 0], "order": "depth", "turbulence": 1e6, "drag": 1e6}]
    layers = [still(**{"shape": shape, "size": 21, "additive": 1, **keys}) for keys in extremes]
    assert work.render(job(*layers, background="#444", time=1, side=33)).min() == 0x44


@pytest.mark.parametrize("keys, message", [
    ({"drag": 1, "vertex": {"code": "void main() {}"}}, "drag: cannot be used with your own vert"),
    ({"shape": "disc", "fragment": {"code": "void main() {}"}}, "shape: is drawn by the built-in"),
    ({"spread": 30, "azimuth": 0}, 'azimuth: "spread" replaces it'),
    ({"size": 1, "point_size": 3}, 'point_size: "size" replaces it'),
    ({"direction": [1, 0, 0]}, 'direction: needs a "spread"'),
    ({"stretch": 1}, 'stretch: needs a "size"'),
    ({"radius": 1}, 'radius: needs an "emitter"'),
    ({"outward": True}, 'outward: needs an "emitter"'),
    ({"heat": 1}, 'heat: needs "shape": "puff"'),
    ({"flipbook": [2, 2]}, 'flipbook: needs a "texture"'),
    ({"flipbook": [3, 1], "texture": "art.png"}, "does not divide the texture's 4 x 4"),
    ({"loop": True, "period": 0}, 'loop: needs a "period" above 0'),
    ({"lifetime": 0}, "lifetime"),
    ({"count": 1000000, "trail": 10}, "the limit is 10000000"),
    ({"loop": True, "period": 1e-300, "lifetime": 1}, "the limit is 10000000"),
])
def test_keys_that_could_not_work_are_refused(work, keys, message):
    work.write("art.png", np.zeros((4, 4, 4)))
    assert message in work.refuse(job(still(**keys)))
