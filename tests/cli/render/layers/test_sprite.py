import numpy as np
import pytest

from harness import assert_close

OPAQUE, HALF_CLEAR, CLEAR = [200, 100, 40, 255], [200, 100, 40, 128], [200, 100, 40, 0]
TEXELS = np.array([[OPAQUE, HALF_CLEAR, CLEAR]])


def sprite(work, texels=TEXELS, job=(), **layer):
    return {"size": [texels.shape[1], texels.shape[0]], **dict(job),
            "layers": [{"type": "sprite", "image": work.write("s.png", texels), **layer}]}


# Worked by hand: red * p + premultiplied texel * (1 - p), then divided by alpha for straight.
@pytest.mark.parametrize("percent, alpha, expected", [
    (0, "straight", [OPAQUE, HALF_CLEAR, [0] * 4]),
    (40, "straight", [[222, 60, 24, 255], [231, 43, 17, 179], [0] * 4]),
    (40, "premultiplied", [[222, 60, 24, 255], [162, 30, 12, 179], [0] * 4]),
    (100, "straight", [[255, 0, 0, 255], [255, 0, 0, 255], [0] * 4])])
@pytest.mark.parametrize("backend", ["egl", "osmesa"])
def test_blend_bytes(work, percent, alpha, expected, backend):
    job = sprite(work, blend_color="red", blend_percent=percent)
    assert work.render(job, "--alpha", alpha, "--backend", backend)[0].tolist() == expected


def test_keep_alpha_keeps_soft_edges(work):
    flash = work.render(sprite(work, blend_color="red", blend_percent=40, keep_alpha=True))
    assert flash[0].tolist() == [[222, 60, 24, 255], [222, 60, 24, 128], [0] * 4]
    fill = work.render(sprite(work, fill=True, keep_alpha=True))
    assert fill[0].tolist() == [[155, 0, 0, 255], [155, 0, 0, 128], [0] * 4]


def test_the_silhouette_takes_the_fills_alpha_and_then_the_flash(work):
    picture = work.render(sprite(work, fill=True, fill_color="#0000ff80", blend_percent=50),
                          "--alpha", "premultiplied")
    assert_close(picture[0], [[127.5, 127.5, 191.5, 191.5]] * 2 + [[0] * 4], 0.5)


def test_tint_and_opacity(work):
    picture = work.render(sprite(work, color=[1, 0.4, 0, 0.6], opacity=0.5))
    assert_close(picture[0, 0], [200, 40, 0, 76.5], 0.5)


@pytest.mark.parametrize("width, height, canvas", [(64, 64, [64, 64]), (4001, 3, [4096, 6])])
def test_one_to_one_comes_back_even_where_it_is_faint(work, width, height, canvas):
    random = np.random.default_rng(5)
    texels = random.integers(0, 256, (height, width, 4))
    texels[..., 3] = random.choice([0, 1, 2, 128, 255], (height, width))
    picture = work.render(sprite(work, texels, {"size": canvas}))
    left, top = (canvas[0] - width) // 2, (canvas[1] - height) // 2
    shown = picture[top:top + height, left:left + width]
    assert_close(shown[texels[..., 3] > 0], texels[texels[..., 3] > 0], 0)
    assert picture[..., 3].sum() == texels[..., 3].sum()


def test_stored_alpha_converts_nothing(work):
    assert work.render(sprite(work), "--alpha", "stored")[0, 1].tolist() == HALF_CLEAR


def numbered():
    return np.dstack([np.arange(8).reshape(2, 4) * 30] * 3 + [np.full((2, 4), 255)])


def test_position_rotation_and_scale(work):
    texels = numbered()
    moved = work.render(sprite(work, texels, {"size": [8, 8]}, position=[3, 6]))
    assert (moved[5:7, 1:5] == texels).all() and (moved[..., 3] > 0).sum() == 8
    turned = work.render(sprite(work, texels, {"size": [2, 4]}, rotation=90))
    assert (turned == np.rot90(texels, -1)).all()
    grown = work.render(sprite(work, texels, {"size": [8, 6]}, scale=[-2, 3], filter="nearest"))
    assert (grown == texels[:, ::-1].repeat(3, 0).repeat(2, 1)).all()


def test_linear_filtering_does_not_darken_edges(work):
    texels = np.array([[[255, 255, 255, 255], [0, 0, 0, 0]]])
    row = work.render(sprite(work, texels, {"size": [4, 2]}, scale=2))[0]
    assert_close(row[:3], [[255] * 4, [255, 255, 255, 191], [255, 255, 255, 64]])


def test_scale_option_and_antialias_keep_the_picture(work):
    job = sprite(work, numbered(), {"size": [9, 5]}, filter="nearest")
    plain = work.render(job)
    assert (work.render(job, "--scale", 3) == plain.repeat(3, 0).repeat(3, 1)).all()
    assert (work.render(job, "--set", "antialias=4") == plain).all()


INSIDE, OUTSIDE = [10, 10], [1, 1]


@pytest.mark.parametrize("touches, layer, expected", [
    ([{"time": 1, "at": INSIDE}], {}, "-###"),
    ([{"time": 1, "at": OUTSIDE}], {}, "----"),
    ([{"time": 3, "at": INSIDE}, {"time": 1, "at": INSIDE}], {}, "-##-"),
    ([{"time": 1, "at": INSIDE, "until": 2, "to": [12, 12]}], {}, "--##"),
    ([{"time": 1, "at": INSIDE, "until": 2, "to": OUTSIDE}], {}, "----"),
    ([{"time": 1, "at": OUTSIDE, "until": 2, "to": INSIDE}], {}, "----"),
    ([{"time": 1, "at": [6, 6]}, {"time": 2, "at": [14, 10]}], {}, "-###"),
    ([{"time": 1, "at": INSIDE}], {"fill": True}, "#---"),
    ([{"time": 1, "at": INSIDE}], {"fill_on_touch": False}, "----"),
    ([{"time": 1, "at": [6.2, 6.2]}, {"time": 2, "at": [10, 5]}], {"rotation": 45}, "--##"),
    ([{"time": 0, "at": [2, 10]}, {"time": 2, "at": [2, 10]}],
     {"scale": {"keys": [[0, 1], [2, 3]]}}, "--##"),
])
@pytest.mark.parametrize("arguments", [[], ["--scale", 2]])
def test_touches(work, touches, layer, expected, arguments):
    texels = np.full((8, 8, 4), 255)
    texels[0, 0] = 0
    job = sprite(work, texels, {"size": [20, 20], "time": [0, 1, 2, 3], "touches": touches},
                 **{"fill_on_touch": True, **layer})
    middles = [frame[len(frame) // 2, len(frame) // 2] for frame in work.frames(job, *arguments)]
    states = {(155, 0, 0, 255): "#", (255, 255, 255, 255): "-"}
    assert "".join(states[tuple(middle)] for middle in middles) == expected
