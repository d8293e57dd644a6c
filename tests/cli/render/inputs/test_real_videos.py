"""Videos as cameras and editors leave them: every frame comes once, and the sound keeps to it."""

import os
import subprocess

import numpy as np
import pytest

from harness import assert_close
from video_support import copied_frames, copy, ffmpeg, write_clip

FRAMES = 50
FPS = 25
BITS = 1 << np.arange(8)
CLICKS = "aevalsrc='sin(2*PI*1000*t)*lt(mod(t,0.4),0.04)':s=48000:d=%g"
OPEN_GROUPS = "-x264-params open-gop=1:keyint=20:b-adapt=0:bframes=3:scenecut=0"


def write_counter(work, name, options="", sound_seconds=0, sound_delay=0):
    """Each frame shows its number in binary. There is a click at every tenth one."""
    frames = np.full((FRAMES, 32, 128, 4), 255, np.uint8)
    frames[..., 1] = np.repeat(np.arange(FRAMES)[:, None] & BITS > 0, 16, axis=1)[:, None] * 255
    if sound_seconds:
        options = f"-itsoffset {sound_delay} -f lavfi -i {CLICKS % sound_seconds} {options}"
    return write_clip(work, name, frames, f"{options} -pix_fmt yuv420p", fps=FPS)


def numbers_of(pixels):
    return ((pixels.reshape(-1, 8, 4)[..., 1] > 128) @ BITS).tolist()


def shown(work, name, *arguments):
    return numbers_of(copied_frames(work, (1, 8, 4), "-i", name, "--size", "8x1", *arguments))


def decoded(work, name):
    return numbers_of(np.frombuffer(
        ffmpeg(work, "-i", name, "-vsync", "passthrough", "-vf", "scale=8:1:flags=area", "-pix_fmt",
               "rgba", "-f", "rawvideo", "-"), np.uint8))


def clicks(work, name):
    """When each starts, in frames."""
    samples = np.frombuffer(ffmpeg(work, "-i", name, "-af", "aresample=8000:async=1:first_pts=0",
                                   "-f", "f32le", "-"), np.float32)
    loud = np.flatnonzero(abs(samples) > 0.3)
    return loud[np.diff(loud, prepend=-8000) > 800] / 8000 * FPS


@pytest.mark.parametrize("name, options", [
    ("in.mpg", ""),
    ("in.vob", "-bf 2"),
    ("in.avi", "-c:v mpeg4 -bf 2"),
    ("in.mp4", "-movflags frag_keyframe+empty_moov -g 20"),
    ("in.ts", "-c:v libx264 -flags +ildct+ilme"),
    ("in.mp4", "-vf settb=1/90000,setpts=PTS-(N/49)*(N/49)*1700-mod(N\\,2) -vsync passthrough "
     "-enc_time_base 1/90000"),
], ids=["mpeg", "dvd", "xvid", "fragmented", "interlaced", "phone"])
def test_every_frame_comes_once(work, name, options):
    write_counter(work, name, options)
    assert shown(work, name) == list(range(FRAMES))


def test_frames_faster_than_the_stated_rate_are_kept(work):
    write_counter(work, "in.mkv", "-vf settb=1/1000,setpts=if(lt(N\\,30)\\,N*40\\,1200+(N-30)*21) "
                  "-vsync passthrough -enc_time_base 1/1000")
    numbers = shown(work, "in.mkv")
    assert numbers[:4] == [0, 0, 1, 1]
    assert sorted(set(numbers)) == list(range(FRAMES))


def test_frames_too_brief_to_show_get_a_warning(work):
    write_counter(work, "in.mkv", "-vf settb=1/1000,setpts=N*40-eq(N\\,9)*39 -vsync passthrough "
                  "-enc_time_base 1/1000")
    assert "1 of the 50 is too brief" in copy(work, "-i", "in.mkv", "--frame", 0, "-o", "o.png").err


@pytest.mark.parametrize("name, options", [
    ("cut.mp4", OPEN_GROUPS), ("cut.mkv", OPEN_GROUPS), ("cut.ts", "-c:v mpeg2video -bf 2")])
def test_a_cut_in_an_open_group_of_pictures(work, name, options):
    write_counter(work, "in.mp4", options, sound_seconds=2)
    ffmpeg(work, "-ss", 1, "-i", "in.mp4", "-c", "copy", name)
    numbers = decoded(work, name)
    assert 0 < numbers[0] < 40
    assert shown(work, name) == numbers
    copy(work, "-i", name, "-o", "o.mov")
    assert_close(clicks(work, "o.mov")[-1], 40 - numbers[0], 0.6)


def test_a_video_whose_size_changes(work):
    write_counter(work, "big.webm", "-c:v libvpx -b:v 1M")
    write_counter(work, "small.webm", "-c:v libvpx -b:v 1M -s 64x16")
    ffmpeg(work, "-f", "concat", "-i", work.write("list.txt", "file big.webm\nfile small.webm"),
           "-c", "copy", "in.webm")
    assert shown(work, "in.webm") == 2 * list(range(FRAMES))
    assert shown(work, "in.webm", "--frame", 70) == [20]


@pytest.mark.parametrize("name, options", [("in.avi", "-c:v mjpeg -strict -1"), ("in.flv", "")])
def test_a_video_that_ends_inside_a_frame_is_refused(work, name, options):
    write_counter(work, name, options)
    last = subprocess.check_output("ffprobe -v error -of csv=p=0 -show_entries packet=pos".split()
                                   + [work / name]).split()[-1]
    work.write(name, (work / name).read_bytes()[:int(last) + 24])
    assert "damaged" in copy(work, "-i", name, "--raw", "-o", "-", status=2).err


@pytest.mark.parametrize("script, status, words", [
    # 16 bytes are a frame. The pause lets glbake take it before any complaint is there.
    ("head -c 16 /dev/zero; sleep 1; echo bad block >&2; exit 1", 2, "damaged"),
    ("echo corrupt input packet in stream 0 >&2; exit 1", 2, "damaged"),
    ("echo No such filter: tpad >&2; exit 1", 3, "No such filter"),
    ("head -c 16 /dev/zero; kill -9 $$", 3, "failed to decode")])
def test_damage_is_told_from_a_failed_ffmpeg_whenever_it_is_seen(work, script, status, words):
    write_clip(work, "in.mov", np.zeros((3, 2, 2, 4), np.uint8))
    (work / work.write("bin/ffmpeg", f"#!/bin/sh\n{script}\n")).chmod(0o755)
    assert words in copy(work, "-i", "in.mov", "--raw", "-o", "-", status=status,
                         env={"PATH": f"{work / 'bin'}:{os.environ['PATH']}"}).err


def test_with_standard_input_closed(work):
    write_counter(work, "in.mp4")
    copy(work, "-i", "in.mp4", "-o", "o.mp4", preexec_fn=lambda: os.close(0))
    assert decoded(work, "o.mp4") == list(range(FRAMES))


def test_joined_files_are_not_taken_for_one_of_them(work):
    work.write("in.ts", (work / write_counter(work, "one.ts")).read_bytes() * 2)
    assert "starts again after 2 seconds" in copy(work, "-i", "in.ts", "-o", "o/", status=2).err
    ffmpeg(work, "-i", "in.ts", "-c", "copy", "in.mkv")
    assert shown(work, "in.mkv") == 2 * list(range(FRAMES))


@pytest.mark.parametrize("name, seconds, delay, arguments, expected", [
    ("in.flv", 2, 0, [], [0, 10, 20, 30, 40]),
    ("in.ts", 1.5, 0.4, [], [10, 20, 30, 40]),
    ("in.mp4", 2, 0, ["--frames", 200], range(0, 200, 10)),
    ("in.mp4", 0.7, 0, ["--frames", 100], [0, 10, 50, 60]),
    ("in.mp4", 0.7, 0, ["--set", "start=1"], []),
    ("in.mp4", 2.3, 1, ["--frames", 100], [25, 35, 45, 75, 85, 95]),
], ids=["no seeking", "late", "repeated", "short", "over", "late and long"])
def test_sound_keeps_to_the_frames(work, name, seconds, delay, arguments, expected):
    write_counter(work, name, "-c:v libx264 -c:a aac", seconds, delay)
    copy(work, "-i", name, "-o", "o.mp4", *arguments)
    # MPEG-TS cannot say that an encoder's first samples are padding.
    heard = clicks(work, "o.mp4")
    assert len(heard) == len(expected), heard
    assert np.allclose(heard, expected, atol=0.6 if name == "in.ts" else 0.2), heard


def test_sound_that_ffmpeg_cannot_read_is_left_out(work):
    write_counter(work, "in.mov", "-map 0 -map 1 -map 1 -c:a:0 aac -c:a:1 pcm_mulaw", 2)
    work.write("in.mov", (work / "in.mov").read_bytes().replace(b"ulaw", b"zzzz"))
    assert "leaving out stream 2" in copy(work, "-i", "in.mov", "-o", "o.mp4").err
    assert_close(clicks(work, "o.mp4"), [0, 10, 20, 30, 40], 0.2)
