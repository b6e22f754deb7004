"""Reading and writing video files, which are made here with PyAV."""

import io
import os
import subprocess
import sys
import tracemalloc
from fractions import Fraction

import av
import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image

from standout import ImageError, UsageError, detect_frames
from standout.cli import main
from standout.video import render_video
from tests.video.test_steadying import HEIGHT, WIDTH, iou, red, scene

MILLISECOND = Fraction(1, 1000)
BEEP = 0.3  # When the sound starts, in seconds.


def walk(length=12):
    return [scene((20 + 2 * (t % 50), 30)) for t in range(length)]


def make(path, frames, times=None, sound=None, codec="libx264", turn=None, colour=None, **settings):
    """Write a clip. `times` are in milliseconds, and `colour` is what `reformat` takes."""
    times = times or range(0, 40 * len(frames), 40)
    options = {"movflags": "+faststart"} if path.suffix == ".mp4" else {}
    with av.open(path, "w", container_options=options) as file:
        file.metadata["location"] = "+48.8577+002.2950/"
        tick = Fraction(1, 25) if path.suffix == ".avi" else MILLISECOND
        video = file.add_stream(codec, 25, {"crf": "10", "preset": "veryfast"}, time_base=tick)
        context = video.codec_context
        context.height, context.width = frames[0].shape[:2]
        for name, value in settings.items():
            setattr(context, name, value)
        if turn:
            video.set_display_rotation(*turn)
        if sound:
            rate = 48000 if sound == "libopus" else 44100
            audio = file.add_stream(sound, rate, layout="mono")
            clock = np.arange(int(rate * times[-1] / 1000)) / rate
            wave = (0.5 * np.sin(3000 * clock) * (clock >= BEEP)).astype(np.float32)
            samples = av.AudioFrame.from_ndarray(wave[None], "fltp", "mono")
            samples.sample_rate, samples.pts = rate, 0
            file.mux(audio.encode(samples) + audio.encode())
        for pixels, time in zip(frames, times, strict=True):
            frame = av.VideoFrame.from_ndarray(pixels, "rgb24")
            frame = frame.reformat(format=context.pix_fmt, **colour or {})
            frame.pts, frame.time_base = time, MILLISECOND
            file.mux(video.encode(frame))
        file.mux(video.encode())
    return path


def decoded(path):
    with av.open(path) as file:
        return list(file.decode(video=0))


def pictures(path):
    return [frame.to_ndarray(format="rgb24") for frame in decoded(path)]


def beep_after_first_frame(path):
    with av.open(path) as file:
        for frame in file.decode(audio=0):
            wave = np.abs(frame.to_ndarray()[0] / (1 if "flt" in frame.format.name else 2**15))
            if wave.max() > 0.2:
                return frame.time + (wave > 0.2).argmax() / frame.rate - decoded(path)[0].time
    return None


def copy(source, output):
    """Render a crop that is the whole frame."""
    size = next(detect_frames(source, red)).size
    render_video(source, output, "crop", red, size=size)
    return output


def command(source, output, *options):
    return main(["video", str(source), "-o", str(output), "--render", *options])


@pytest.mark.parametrize(
    ("source", "sound", "output"),
    [
        ("a.mp4", "aac", "b.mp4"),
        ("a.mp4", "aac", "b.webm"),
        ("a.mp4", "aac", "b.mkv"),
        ("a.mov", "pcm_s16le", "b.mp4"),
        ("a.mkv", "libopus", "b.mov"),
        ("a.ts", "aac", "b.mp4"),
        ("a.ts", "mp2", "b.mov"),
    ],
)
def test_uneven_timing_and_sound_are_kept(tmp_path, source, sound, output):
    times = [0, 40, 57, 130, 170, 400, 417, 434, 500, 620, 660, 700]
    source, output = make(tmp_path / source, walk(), times, sound), tmp_path / output
    assert render_video(source, output, "mask", red) == len(times)
    found = np.array([frame.time for frame in decoded(output)])
    assert_allclose(1000 * (found - found[0]), times, atol=1.01)
    assert found[0] < 0.05
    assert beep_after_first_frame(output) == pytest.approx(
        beep_after_first_frame(source), abs=0.005
    )
    for mask, frame in zip(pictures(output), walk(), strict=True):
        assert iou(mask[..., 0] > 127, red(frame) > 0) > 0.8


def test_sound_is_copied_and_location_is_not(tmp_path):
    def facts(path):
        with av.open(path) as file:
            sound = [bytes(packet) for packet in file.demux(audio=0)]
            return sound, file.streams.video[0].duration * file.streams.video[0].time_base

    source = make(tmp_path / "a.mp4", walk(), sound="aac")
    output = copy(source, tmp_path / "b.mp4")
    assert facts(output) == facts(source)
    with av.open(source) as before, av.open(output) as after:
        assert "location" in before.metadata and "location" not in after.metadata


def test_tags_in_an_old_encoding_do_no_harm(tmp_path):
    source = make(tmp_path / "a.mp4", walk())
    assert b"Lavf" in source.read_bytes()
    source.write_bytes(source.read_bytes().replace(b"Lavf", b"Caf\xe9"))
    assert len(decoded(copy(source, tmp_path / "b.mp4"))) == 12


def test_what_an_edit_list_trims_stays_out(tmp_path):
    whole, source = make(tmp_path / "a.mp4", walk(), sound="aac"), tmp_path / "trimmed.mp4"
    with av.open(whole) as before, av.open(source, "w") as after:
        streams = [after.add_stream_from_template(stream) for stream in before.streams]
        for packet in filter(lambda one: one.size, before.demux()):
            shift = round(0.24 / packet.time_base)
            packet.pts, packet.dts = packet.pts - shift, packet.dts - shift
            packet.stream = streams[packet.stream.index]
            after.mux(packet)
    output = copy(source, tmp_path / "b.mkv")
    assert len(decoded(output)) == 6 and decoded(output)[0].time <= 0.1
    assert beep_after_first_frame(output) == pytest.approx(BEEP - 0.24, abs=0.005)


@pytest.mark.parametrize("name", ["a.h264", "a.avi"])
def test_files_without_timestamps_play_at_their_rate(tmp_path, name):
    frames = decoded(copy(make(tmp_path / name, walk()), tmp_path / "b.mp4"))
    assert_allclose(np.diff([frame.time for frame in frames]), [0.04] * 11, atol=1e-3)


@pytest.mark.parametrize(("degrees", "flip"), [(90, 0), (-90, 0), (180, 0), (0, 1), (90, 1)])
def test_phone_clips_come_out_upright(tmp_path, degrees, flip):
    frames = walk(2)
    output = copy(make(tmp_path / "a.mp4", frames, turn=(degrees, flip)), tmp_path / "b.mp4")
    shown = np.rot90(frames[0], degrees // 90)[:, :: -1 if flip else 1]
    assert decoded(output)[0].rotation == 0
    assert iou(red(pictures(output)[0]) > 0, red(shown) > 0) > 0.8


@pytest.mark.parametrize(("name", "shape"), [("b.mp4", (96, 158, 3)), ("b.webm", (95, 157, 3))])
def test_odd_sizes_lose_no_pixel(tmp_path, name, shape):
    source = make(tmp_path / "a.mkv", [one[:95, :157] for one in walk(3)], pix_fmt="yuv444p")
    render_video(source, tmp_path / name, "overlay", red)
    assert [one.shape for one in pictures(tmp_path / name)] == [shape] * 3
    render_video(source, tmp_path / name, "crop", red, aspect=1)
    assert pictures(tmp_path / name)[0].shape == (94, 94, 3)


def test_pixels_are_made_square(tmp_path):
    source = make(tmp_path / "a.mp4", walk(2), sample_aspect_ratio=Fraction(3, 2))
    assert pictures(copy(source, tmp_path / "b.mp4"))[0].shape == (HEIGHT, WIDTH * 3 // 2, 3)


@pytest.mark.parametrize(
    ("matrix", "tag", "span", "width", "output"),
    [
        ("ITU601", 6, 1, 64, "b.mp4"),
        ("ITU709", 1, 1, 64, "b.webm"),
        ("ITU709", 1, 2, 64, "b.mov"),
        ("ITU601", 2, 1, 64, "b.mkv"),
        ("ITU709", 2, 1, 1280, "b.mp4"),
    ],
)
def test_colours_are_kept_and_tagged(tmp_path, matrix, tag, span, width, output):
    green = np.full((32, width, 3), (30, 200, 60), np.uint8)
    colour = {"dst_colorspace": matrix, "dst_color_range": span}
    source = make(tmp_path / "a.mp4", [green] * 2, colour=colour, colorspace=tag, color_range=span)
    assert_allclose(next(detect_frames(source, red)).photo.pixels(), green, atol=3)
    frame = decoded(copy(source, tmp_path / output))[0]
    assert (frame.colorspace, frame.color_range, frame.color_primaries) == (1, 1, 1)
    luma = frame.to_ndarray()[0, 0]
    assert luma == pytest.approx(16 + 219 / 255 * green[0, 0] @ (0.2126, 0.7152, 0.0722), abs=3)


def test_hdr_is_converted(tmp_path):
    dull = np.full((32, 64, 3), (100, 150, 90), np.uint8)
    tags = {"colorspace": 9, "color_primaries": 9, "color_trc": 18, "pix_fmt": "yuv420p10le"}
    source = make(tmp_path / "a.mov", [dull], colour={"dst_colorspace": "BT2020"}, **tags)
    r, g, _ = next(detect_frames(source, red)).photo.pixels()[0, 0].astype(int)
    assert g - r > 60  # The same green lies further out in the smaller gamut.


@pytest.mark.parametrize("name", ["b.webm", "b.mov", "b.mkv", "b"])
def test_cutouts_have_alpha_and_an_empty_scene_is_transparent(tmp_path, name):
    frames, output = walk(3) + [scene(seed=1)] * 2, tmp_path / name
    render_video(make(tmp_path / "a.mp4", frames), output, "cutout", red)
    if name == "b":
        found = [np.asarray(Image.open(output / f"{t:05}.png")) for t in range(5)]
    else:
        with av.open(output) as file:
            stream = file.streams.video[0]  # FFmpeg's own VP9 decoder drops alpha.
            decoder = av.CodecContext.create("libvpx-vp9", "r") if name == "b.webm" else stream
            shown = [frame for packet in file.demux(stream) for frame in decoder.decode(packet)]
            found = [frame.to_ndarray(format="rgba") for frame in shown]
    assert len(found) == 5 and found[4][..., 3].max() <= 2
    assert iou(found[1][..., 3] > 127, red(frames[1]) > 0) > 0.8
    assert found[1][36:48, 28:40, 0].mean() > 240


@pytest.mark.parametrize(
    ("render", "options"), [("crop", {"aspect": 1}), ("cutout", {"blur": 0.02})]
)
def test_a_clips_own_transparency_is_kept_where_it_can_be(tmp_path, render, options):
    source = tmp_path / "a.mkv"
    render_video(make(tmp_path / "a.mp4", walk(2)), source, "cutout", red)
    for name, corner in ("b.mkv", (0, 0, 0, 0)), ("b.mp4", (255, 255, 255, 255)):
        render_video(source, tmp_path / name, render, red, **options)
        last = decoded(tmp_path / name)[-1].to_ndarray(format="rgba")
        assert_allclose(last[0, 0], corner, atol=3)
        assert last[42, 34, 3] == 255


def test_a_crops_bars_can_be_transparent(tmp_path):
    source = make(tmp_path / "a.mp4", walk(2))
    options = {"aspect": 0.1, "pad": True, "background": "transparent"}
    render_video(source, tmp_path / "b.mkv", "crop", red, **options)
    alpha = decoded(tmp_path / "b.mkv")[0].to_ndarray(format="rgba")[:, 0, 3]
    assert (alpha[0], alpha[len(alpha) // 2]) == (0, 255)
    with pytest.raises(UsageError, match="cannot hold transparency"):
        render_video(source, tmp_path / "b.mp4", "crop", red, **options)


def test_dropped_subtitles_get_a_warning(tmp_path, caplog):
    plain, words = make(tmp_path / "a.mkv", walk(2)), tmp_path / "a.srt"
    words.write_text("1\n00:00:00,000 --> 00:00:00,080\nHello\n")
    with av.open(plain) as a, av.open(words) as b, av.open(tmp_path / "both.mkv", "w") as both:
        streams = [both.add_stream_from_template(one.streams[0]) for one in (a, b)]
        for one, stream in zip((a, b), streams, strict=True):
            for packet in filter(lambda packet: packet.size, one.demux()):
                packet.stream = stream
                both.mux(packet)
    render_video(plain, tmp_path / "b.mkv", "mask", red)
    assert not caplog.messages
    assert render_video(tmp_path / "both.mkv", tmp_path / "b.mkv", "mask", red) == 2
    assert caplog.messages == ["standout: the clip's subtitles are not copied"]


def test_a_cutout_over_a_colour(tmp_path):
    source = make(tmp_path / "a.mp4", [*walk(2), scene(seed=1)])
    render_video(source, tmp_path / "b.mp4", "cutout", red, background="blue")
    first, _, empty = pictures(tmp_path / "b.mp4")
    assert first[42, 32, 0] > 230
    assert_allclose([first[80, 120], empty[42, 32]], [(0, 0, 255)] * 2, atol=6)


def test_a_named_pipe_is_refused_rather_than_waited_for(tmp_path):
    os.mkfifo(pipe := tmp_path / "a.ts")
    with pytest.raises(ImageError, match="a pipe or a device"):
        render_video(pipe, tmp_path / "b.mp4", "mask", red)


def damage(data, how):
    middle = len(data) * 2 // 3
    noise = np.random.default_rng(0).bytes(3000)
    spoiled = data[:middle] + noise + data[middle + len(noise) :]
    return {"empty": b"", "text": b"words " * 99, "cut": data[:middle], "noise": spoiled}[how]


@pytest.mark.parametrize(
    ("name", "how"),
    [
        *(("a.mp4", how) for how in ("empty", "text", "cut", "noise")),
        *((name, "cut") for name in ("a.mov", "a.mkv", "a.avi")),
    ],
)
def test_a_broken_file_leaves_no_output(tmp_path, capsys, name, how):
    source, old = make(tmp_path / name, walk(70)), tmp_path / "old.mp4"
    source.write_bytes(damage(source.read_bytes(), how))
    old.write_bytes(b"precious")
    for output in old, tmp_path / "frames":
        assert command(source, output, "map", "-m", "center") == 1
        (line,) = capsys.readouterr().err.splitlines()
        assert line.startswith(f"standout: {source}: ")
    assert set(tmp_path.iterdir()) == {source, old} and old.read_bytes() == b"precious"


def test_a_missing_file_and_one_without_video(tmp_path):
    with pytest.raises(ImageError, match="No such file"):
        detect_frames(tmp_path / "gone.mp4")
    (tmp_path / "a.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nHello\n")
    with pytest.raises(ImageError, match="no video"):
        detect_frames(tmp_path / "a.srt")


@pytest.mark.parametrize(
    ("output", "options", "words"),
    [
        ("a.mp4", "mask", "never replaced"),
        ("link.mp4", "mask", "never replaced"),
        ("b.xyz", "mask", "cannot write"),
        ("b.mp4", "cutout", "transparency"),
        ("b.mp4", "cutout --background nocolour", "not a colour"),
        ("b.mp4", "crop", "needs a size"),
        ("b.mp4", "crop --aspect 0:1", "above 0"),
        ("b.mp4", "mask --size 9x9", "only for a crop"),
        ("b.mp4", "mask --fps 10", "own timing"),
        ("b.mp4", "mask --workers 0", "at least 1"),
        ("b.mp4", "mask --set nonsense=1", "unknown parameter"),
    ],
)
def test_wrong_usage_changes_nothing(tmp_path, capsys, output, options, words):
    source = make(tmp_path / "a.mp4", walk(1))
    (tmp_path / "link.mp4").hardlink_to(source)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert command(source, tmp_path / output, *options.split()) == 2
    assert words in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_folder_of_frames_becomes_a_video(tmp_path, capsys):
    for t, frame in enumerate(walk(3)):
        Image.fromarray(frame).save(tmp_path / f"{t}.png")
    assert command(tmp_path, tmp_path / "b.mp4", "crop", "--size", "36x64", "--fps", "10") == 0
    frames = decoded(tmp_path / "b.mp4")
    assert [(one.time, one.width, one.height) for one in frames] == [
        (t / 10, 36, 64) for t in range(3)
    ]
    Image.new("RGB", (9, 9)).save(tmp_path / "3.png")
    assert command(tmp_path, tmp_path / "c.mp4", "map") == 1
    assert "differs in size" in capsys.readouterr().err


def test_standard_streams(tmp_path, monkeypatch, capsysbinary):
    data = make(tmp_path / "a.mp4", walk(3)).read_bytes()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert command("-", "-", "overlay", "-m", "center", "--format", "webm") == 0
    assert len(decoded(io.BytesIO(capsysbinary.readouterr().out))) == 3


@pytest.mark.parametrize("options", [{"render": "mask"}, {"render": "crop", "aspect": 1}])
def test_memory_does_not_grow_with_the_clip(tmp_path, options):
    def peak(length):
        source = make(tmp_path / "a.mp4", walk(length))
        tracemalloc.start()
        render_video(source, tmp_path / "b.mp4", method=red, workers=1, **options)
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    # Holding only each frame's pixels would add 4.6 MB.
    assert peak(150) - peak(50) < 3e6


@pytest.mark.parametrize("output", ["out/a.mp4", "out/"])
def test_what_a_killed_run_left_is_removed_by_the_next(tmp_path, monkeypatch, output):
    monkeypatch.chdir(tmp_path)
    make(tmp_path / "a.mp4", walk(120))
    code = f"""if True:
        import os, standout.video
        def die(results, count):
            for number, result in enumerate(results):
                yield result if number < 100 else os._exit(1)
        standout.video.render_video("a.mp4", "{output}", "map", "center", workers=1, progress=die)
    """
    subprocess.run([sys.executable, "-c", code])
    assert list(tmp_path.glob("out/.standout-unfinished*"))
    render_video(make(tmp_path / "a.mp4", walk(2)), output, "map", "center")
    assert not list(tmp_path.glob("out/.standout-unfinished*"))
