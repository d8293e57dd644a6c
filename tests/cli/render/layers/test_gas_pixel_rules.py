"""A simulation magnifies the last bit, so these compare every bit of the floats."""

import subprocess

import numpy as np
import pytest

from gas_support import floats, gas, job
from harness import BUILD, environment, on_a_terminal, keep_to_one_core

DEBRIS = {"type": "particles", "name": "debris", "visible": False, "count": 12, "speed": [2, 4],
          "spread": [0, 70], "drag": 2, "lifetime": 1, "turbulence": 0.3, "wind": 0.5,
          "vortex": 40, "ground": {"height": -1}}
EASED = {"keys": [[0, 0.5], [1, 3]], "ease": "ease_in_out_sine"}
BUSY = job(DEBRIS,
           gas({}, {"shape": "jet", "position": [1, -1, 0], "speed": EASED},
               {"particles": "debris", "radius": 0.1},
               quality=40, ground=True, rise=EASED, wind=[0.3, 0, 0.1]),
           frames=10, fps=7)


def test_no_thread_count_driver_or_vector_width_changes_a_bit(work):
    usual = floats(work, BUSY)
    assert len({frame.tobytes() for frame in usual}) == 10
    for options in [{"preexec_fn": keep_to_one_core},
                    {"env": {"GLBAKE_BACKEND": "osmesa"}}, {"env": {"GALLIUM_DRIVER": "softpipe"}}]:
        assert np.array_equal(floats(work, BUSY, **options), usual), options
    narrow = subprocess.check_output(
        [BUILD / "tests/glbake_narrow", "render", "job.json", "-o", "-", "--raw", "--bit-depth=32",
         "--alpha=premultiplied"], cwd=work.folder, env=environment())
    assert narrow == usual.tobytes()


def test_another_c_library_changes_no_bit(work):
    other = {"LD_PRELOAD": BUILD / "tests/libother_libm.so"}
    usual = floats(work, BUSY)
    assert np.array_equal(floats(work, BUSY, env=other), usual)
    assert not np.array_equal(floats(work, BUSY, env={**other, "OTHER_LIBM_ERROR": 1e-3}), usual)


@pytest.mark.parametrize("scene", [BUSY, job(gas({"duration": 0}, quality=16, loop=1), frames=10,
                                             fps=7)])
def test_a_frame_is_the_same_alone_backwards_and_at_any_rate(work, scene):
    run = floats(work, scene)
    assert np.array_equal(floats(work, scene, "--frame", 6)[0], run[6])
    assert np.array_equal(floats(work, scene, "--fps", 21, "--frames", 13)[::3], run[:5])
    still = {key: value for key, value in scene.items() if key not in ("frames", "fps")}
    assert np.array_equal(floats(work, {**still, "time": [1, 3 / 7, 0]}), run[[7, 3, 0]])


def test_seeds_differ(work):
    first, by_job, by_layer = (floats(work, scene) for scene in [
        job(gas(), time=0.2), job(gas(), time=0.2, seed=2), job(gas(seed=5), time=0.2)])
    assert min(abs(first - by_job)[..., 3].max(), abs(first - by_layer)[..., 3].max()) > 0.9


def test_a_long_way_to_one_frame_shows_progress_and_is_no_hang(work):
    work.write("late.json", job(gas({"duration": 0}, quality=24), time=30))
    shown = on_a_terminal(work, "render", "late.json", "--timeout", "1")
    assert b"simulating" in shown and b"/900 steps" in shown and (work / "late.png").exists()
