"""The commands for photos: names, safety, resuming and exit status."""

import io
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

import standout
from standout.cli import main
from standout.methods import FAST, METHODS
from tests.scenes import photo, save, scene

COMMAND = [sys.executable, "-m", "standout"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.jpg", "a.png", "sub/b.webp"):
        save(photo()[::2, ::2], Path("in", name))


def run(line):
    return main(line.split())


def tree(folder="out"):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return sorted(p.relative_to(folder).as_posix() for p in files if p.name != ".standout-done")


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("map in", "a.jpg.png a.png sub/b.webp.png"),
        ("mask in/a.jpg in/sub", "a.jpg.png b.webp.png"),
        ("cutout in --format webp", "a.jpg.webp a.png.webp sub/b.webp"),
        ("crop in --aspect 1:1", "a.jpg a.png sub/b.webp"),
        ("crop in/a.jpg --size 9x9 --aspect 16:9", "a.jpg.16-9.jpg a.jpg.9x9.jpg"),
        ("map in/a.jpg", "a.jpg.png"),
    ],
)
def test_output_names(line, names):
    assert run(f"{line} -o out") == 0
    assert tree() == names.split()


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("map", lambda r: np.rint(r.map * 255)),
        ("map --overlay", lambda r: r.overlay()),
        ("mask", lambda r: r.mask() * 255),
        ("cutout --margin 5% --background red", lambda r: r.cutout(margin=0.05, background="red")),
        ("crop --size 40x90 --zoom", lambda r: r.crop(size=(40, 90), zoom=True)),
    ],
)
def test_batch_single_file_and_library_agree(line, expected):
    line += " -m neural"
    assert run(f"{line} in -o out") == run(f"{line} in/a.png -o one.png") == 0
    assert Path("one.png").read_bytes() == Path("out/a.png").read_bytes()
    assert_array_equal(Image.open("one.png"), expected(standout.detect("in/a.png", "neural")))


def test_json_lines(capsys):
    assert (
        run("objects in -m gbmr --set superpixels=50")
        == run("crop in/a.png --aspect 1 --json")
        == 0
    )
    *lines, crop = map(json.loads, capsys.readouterr().out.splitlines())
    result = standout.detect("in/a.png", standout.get_method("gbmr", superpixels=50))
    assert len(lines) == 3
    assert lines[1] == {
        "path": str(Path("in/a.png")),
        "width": 300,
        "height": 200,
        "objects": [{"box": [*o.box], "area": o.area, "score": o.score} for o in result.objects()],
        "heads": [],
        "focal_point": [*result.focal_point],
        "confidence": result.confidence,
    }
    assert crop["crops"] == {"1": [*standout.detect("in/a.png", FAST).crop_box(1)]}


def test_pipes():
    line = [*COMMAND, "crop", "-", "--size", "30x20", "-o", "-"]
    image = Image.open(
        io.BytesIO(subprocess.check_output(line, input=Path("in/a.png").read_bytes()))
    )
    assert (image.format, image.size) == ("PNG", (30, 20))


def test_a_bad_file_is_one_line_and_the_run_goes_on(capsys):
    Path("in/0\nbad.jpg").write_text("not a photo")
    save(scene(), Path("in/flat.png"))
    assert run("cutout in -o out") == 1
    bad, flat, summary = capsys.readouterr().err.splitlines()
    assert "0\\nbad.jpg: not an image" in bad
    assert "flat.png: nothing salient" in flat
    assert "3 done" in summary
    assert len(tree()) == 3


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("map in/a.png -o in/../in/a.png", "is an input"),
        ("map in/a.png -o link.png", "is an input"),
        ("crop in/a.jpg --size 9x9 -o in", "is an input"),
        ("map in -o in", "is an input"),
        ("map in other -o out", "would both be written"),
        ("map in -o out.png", "must be a folder"),
        ("map in -o -", "must be a folder"),
        ("map - -o out", "no name"),
        ("map in/a.jpg -o out.xyz", "the formats are"),
        ("map in/a.jpg -o out.png --format jpg", "extension"),
        ("map in -o out --set size=3", "the parameters are"),
        ("map in -o out -m best", "the methods are"),
        ("map in -o out --workers 0", "at least 1"),
        ("map in", "needs -o"),
        ("map empty -o out", "no pictures"),
        ("crop in -o out", "give a size"),
        ("crop in -o out --size big", "such as 256x256"),
        ("crop in -o out --aspect 0:1", "above 0"),
        ("cutout in -o out --margin 5", "such as 5%"),
        ("cutout in -o out --background bleu", "not a colour"),
    ],
)
def test_wrong_usage_changes_nothing(line, message, capsys):
    os.link("in/a.png", "link.png")
    save(scene(), Path("other/a.jpg.png"))
    Path("empty").mkdir()
    before = {name: Path(name).read_bytes() for name in tree(".")}
    assert run(line) == 2
    assert message in capsys.readouterr().err
    assert {name: Path(name).read_bytes() for name in tree(".")} == before


def test_an_output_folder_inside_the_input_is_not_read():
    assert run("map in -o in/maps") == run("map in -o in/maps --overlay") == 0
    assert tree("in/maps") == ["a.jpg.png", "a.png", "sub/b.webp.png"]


def test_methods_lists_names_and_parameters_that_set_accepts(capsys):
    assert run("methods") == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == list(METHODS)
    for name in METHODS:
        assert run(f"methods {name}") == 0
        pairs = (line.split()[0].split("=") for line in capsys.readouterr().out.splitlines())
        assert standout.get_method(name, **dict(pairs)) == standout.get_method(name)


def test_a_compiled_method_says_why_it_pauses_and_needs_no_cache_folder():
    # With only the notebook locator, Numba finds no place for a cache, as on a read-only system.
    environment = os.environ | {"NUMBA_CACHE_LOCATOR_CLASSES": "IPythonCacheLocator"}
    line = [*COMMAND, "map", "in/a.jpg", "-o", "map.png", "-m", "gbmr"]
    errors = subprocess.run(
        line, env=environment, capture_output=True, text=True, check=True
    ).stderr
    assert errors.count("compiling") == 1
    assert Image.open("map.png").size == (300, 200)


@pytest.mark.parametrize("line", ["map - -o in/a.png", "video - -o in/a.png --render map"])
def test_the_file_on_standard_input_is_never_replaced(line):
    before = Path("in/a.png").read_bytes()
    with Path("in/a.png").open("rb") as file:
        done = subprocess.run([*COMMAND, *line.split()], stdin=file, capture_output=True)
    assert done.returncode == 2 and b"never replaced" in done.stderr
    assert Path("in/a.png").read_bytes() == before


def test_empty_names_do_not_stand_for_the_current_folder():
    assert main(["map", "in/a.jpg", "-o", ""]) == main(["map", "", "-o", "out"]) == 2
    assert [path.name for path in Path().iterdir()] == ["in"]


def test_a_path_out_of_reach_fails_alone(capsys):
    assert run(f"map {'n' * 300}.jpg in/a.jpg -o out") == 1
    assert tree() == ["a.jpg.png"]
    assert "1 done, 0 already up to date, 1 failed" in capsys.readouterr().err


def test_a_failed_write_names_the_output(capsys):
    Path("out/a.jpg.png").mkdir(parents=True)
    assert run("map in/a.jpg -o out") == 1
    error = capsys.readouterr().err
    assert "cannot write out/a.jpg.png: " in error and "unfinished" not in error


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_standard_output_is_one_line_and_a_failure():
    with Path("/dev/full").open("wb") as full:
        options = {"stdout": full, "stderr": subprocess.PIPE}
        environment = os.environ | {"PYTHONUNBUFFERED": ""}
        done = subprocess.run([*COMMAND, "methods"], env=environment, **options)
    assert (done.returncode, done.stderr) == (1, b"standout: No space left on device\n")


def test_a_malformed_scheduler_address_is_wrong_usage():
    assert run("map in -o out --scheduler :::") == 2


def test_json_lines_stay_whole_under_the_progress_bar(monkeypatch, capsys):
    for stream in sys.stdout, sys.stderr:
        monkeypatch.setattr(stream, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    assert run("objects in") == 0
    lines = [line for line in capsys.readouterr().err.splitlines() if '{"path"' in line]
    assert [json.loads(line[line.index("{") :])["width"] for line in lines] == [300] * 3
