"""What makes the effect templates fit to use as sprites."""

import json

import numpy as np
import pytest
from harness import ROOT, Workspace, assert_close

ONE_SHOTS = ["explosion", "fireworks", "smoke", "impact", "pixel-explosion", "shrapnel", "slash",
             "lightning", "muzzle-flash", "fireball", "mushroom"]
LOOPS = ["fire", "portal", "plume"]
# At 64 cells a gas moves just as it does at any higher quality.
DRAFTS = {"fireball": "blast", "mushroom": "cloud", "plume": "plume"}
EFFECTS = ONE_SHOTS + LOOPS

# One worker draws each film once. The sanitizers meet these jobs in the tests of their goldens
# and of their portability.
pytestmark = [pytest.mark.xdist_group("films"), pytest.mark.plain_only]


def path(name):
    return str(ROOT / "jobs" / f"{name}.json")


def settings(name):
    return json.loads((ROOT / path(name)).read_text())


def options(name):
    """Premultiplied, and without the fade that would hide anything cut off at the border."""
    draft = [f"--set=layers.{DRAFTS[name]}.quality=64"] if name in DRAFTS else []
    return ["--alpha", "premultiplied", "--set", "finish.edge_fade=0", *draft]


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    work, films = Workspace(tmp_path_factory.mktemp("templates")), {}

    def frames(name):
        if name not in films:
            width, height = settings(name)["size"]
            raw = work.run("render", path(name), "-o", "-", "--raw", *options(name)).bytes
            films[name] = np.frombuffer(raw, np.uint8).reshape(-1, height, width, 4)
        return films[name]
    return frames


@pytest.mark.parametrize("name", EFFECTS)
def test_it_fills_its_frame_and_stays_inside(film, name):
    brightest = film(name).max(axis=(0, 3))
    assert not brightest[[0, -1]].any() and not brightest[:, [0, -1]].any()
    assert np.ptp(np.nonzero(brightest > 32)[0]) > 0.7 * len(brightest)


@pytest.mark.parametrize("name", ONE_SHOTS)
def test_it_starts_at_once_and_ends_empty_with_few_frames_wasted(film, name):
    shows = film(name).any(axis=(1, 2, 3))
    assert shows[:-3].all() and not shows[-1]


@pytest.mark.parametrize("name", LOOPS)
def test_it_loops_with_no_seam(work, film, name):
    frames, job = film(name).astype(np.int16), settings(name)
    after_last = work.render(path(name), "--time", job["frames"] / job["fps"], *options(name))
    assert_close(after_last, frames[0])
    steps = np.abs(frames - np.roll(frames, 1, axis=0)).mean(axis=(1, 2, 3))
    assert 0 < steps.min() and steps[0] <= steps[1:].max() < 1.5 * np.median(steps)


def test_the_explosion_flashes_burns_and_turns_to_smoke(film):
    frames = film("explosion")
    assert frames.shape == (64, 256, 256, 4)
    flash, fire, smoke = (frames[i][frames[i, ..., 3] > 250, :3].mean(0) for i in (2, 14, 40))
    assert flash.min() > 220
    assert fire[0] > 170 and fire[0] > 1.5 * fire[1] > 3 * fire[2]
    assert smoke.max() < 110 and np.ptp(smoke) < 20


@pytest.mark.parametrize("name", ["shrapnel", "portal", "slash", "lightning", "muzzle-flash"])
def test_it_is_short_enough_to_read(name):
    lines = (ROOT / path(name)).read_text().splitlines()
    assert len(lines) < 100 and max(map(len, lines)) <= 100


@pytest.mark.parametrize("frame", [24, 34, 44])
def test_fireworks_show_on_white(film, frame):
    picture = film("fireworks")[frame].astype(float)
    drawn = picture[picture[..., 3] > 128]
    on_white = np.minimum(drawn[:, :3] + 255 - drawn[:, 3:], 255)
    assert (on_white @ [0.2126, 0.7152, 0.0722]).mean() < 160


def test_shrapnel_falls_bounces_and_stays_above_the_ground(work):
    hidden = [f"--set=layers.{layer['name']}.visible=false"
              for layer in settings("shrapnel")["layers"] if layer["name"] != "fragments"]
    frames = work.frames(path("shrapnel"), *hidden, "--set=layers.fragments.count=1",
                         "--set=layers.fragments.turbulence=1e-9", "--set=finish={}")
    rows = np.array([np.nonzero(frame[..., 3] > 128)[0].mean() for frame in frames[:50]])
    falls = np.diff(rows)
    assert ((falls[:-1] > 0.5) & (falls[1:] < 0.5)).sum() >= 2
    # The origin is 1.25 below the camera's target, seen from 17 degrees above.
    assert rows.max() == pytest.approx(128 + 64 * 1.25 * np.cos(np.arctan(1.85 / 6)), abs=2)


def test_the_pixel_explosion_keeps_to_its_palette(film):
    palette = settings("pixel-explosion")["finish"]["pixel_art"]["palette"]
    used = {bytes(color).hex() for color in film("pixel-explosion").reshape(-1, 4)}
    assert used == {color[1:] + "ff" for color in palette} | {"00000000"}


@pytest.mark.parametrize("name", [name for name in EFFECTS if name not in DRAFTS])
@pytest.mark.parametrize("driver", [{"GLBAKE_BACKEND": "osmesa"}, {"GALLIUM_DRIVER": "softpipe"}])
def test_other_drivers_draw_the_same(work, film, name, driver):
    frame = len(film(name)) // 3
    picture = work.render(path(name), "--frame", frame, *options(name), env=driver)
    assert_close(picture, film(name)[frame], 2)
