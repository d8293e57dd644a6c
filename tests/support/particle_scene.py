"""Small particle jobs whose pictures can be worked out on paper.

The camera has no perspective, and a world unit is one pixel, with the origin in the middle.
"""

import numpy as np

SIDE = 64
RED, GREEN, BLUE, CLEAR = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (0, 0, 0, 0)


def job(*layers, side=SIDE, **keys):
    return {"size": [side, side], "camera": {"ortho": side, "position": [0, 0, 500]},
            "layers": list(layers), **keys}


def still(**keys):
    """One particle that stays at the origin, unless the keys say otherwise."""
    return {"type": "particles", "count": 1, "speed": 0, "gravity": [0, 0, 0], **keys}


def rightward(speed, **keys):
    return still(azimuth=90, elevation=0, speed=speed, **keys)


def curve(*times_and_values):
    return {"keys": list(zip(times_and_values[::2], times_and_values[1::2]))}


def box(picture):
    """Left, top, width and height of all that is drawn."""
    rows, columns = np.nonzero(picture[..., 3])
    return columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1


def world_grid(side=SIDE):
    """The world's x and y at the middle of each pixel."""
    steps = np.arange(side) + 0.5 - side / 2
    return np.meshgrid(steps, -steps)


def drawn_points(picture):
    x, y = world_grid(len(picture))
    return x[picture[..., 3] > 0], y[picture[..., 3] > 0]


def centre(picture):
    return np.array([np.average(axis, weights=picture[..., 3])
                     for axis in world_grid(len(picture))])


def tally(work, scene):
    """How many points of colour 1/255, added, fell on each pixel."""
    for layer in scene["layers"]:
        layer.update(point_size=1, color=[1 / 255, 0, 0], blend_mode="add")
    counts = work.render({**scene, "background": "black"})[..., 0]
    assert counts.max() < 255
    return counts


def samples(work, scene):
    """The x and y of every particle, to the nearest pixel."""
    counts = tally(work, scene)
    return [np.repeat(axis.ravel(), counts.ravel()) for axis in world_grid(len(counts))]


def assert_even(values, low, high, slack=0.03):
    """The values' deciles are those of an even spread, within a share of its width."""
    shares = np.linspace(0.1, 0.9, 9)
    error = (np.quantile(values, shares) - low) / (high - low) - shares
    assert np.abs(error).max() < slack, error


def dot(layer):
    """As a soft disc, whose middle can be found to a small part of a pixel."""
    return {"shape": "disc", "size": 8, "softness": 1, **layer}


def path_of(work, times, *layers):
    """The middle of all that is drawn, at each time."""
    return np.array([centre(frame) for frame in work.frames(job(*layers, time=list(times)))])
