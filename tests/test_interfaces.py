"""Choices, uploads and finishing, on the command line and over HTTP."""

import json
from io import BytesIO
from pathlib import Path

import cv2
import numpy as np
import pytest
from fastapi.testclient import TestClient
from numpy.testing import assert_array_equal
from PIL import ExifTags, Image

import standout
from standout.cli import common, main
from standout.images import encode, read
from standout.methods import DEFAULT, FAST
from standout.server.app import create_app
from standout.server.limits import Limits
from standout.threads import threads_within_photo
from tests import awkward
from tests.scenes import photo, redness, save, scene

BOXES = [[20, 30, 120, 130], [150, 150, 210, 210], [260, 20, 300, 60]]
IMAGE = scene(*BOXES)
MASK = np.uint8(redness(IMAGE) * 255)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, image in {"in/a.png": IMAGE, "mask.png": MASK, "back.png": photo()[::4, ::4]}.items():
        save(image, Path(name))


@pytest.fixture(scope="module")
def client():
    with TestClient(create_app(Limits(max_upload_mb=0.5, max_megapixels=0.3))) as client:
        yield client


def run(line):
    return main(line.split())


def form(**names):
    return {part: Path(name).read_bytes() for part, name in ({"photo": "in/a.png"} | names).items()}


@pytest.mark.parametrize(
    ("choices", "kept"),
    [
        ("select=1", [1]),
        ("select=2 select=0", [0, 2]),
        ("remove=0 remove=2", [1]),
        ("remove=1 add=1", [0, 1, 2]),
        ("add=1 remove=1", [0, 2]),
        ("add=2 select=1", [1]),
        ("remove=140,0,320,240 add=2", [0, 2]),
    ],
)
def test_choices_apply_in_order_with_the_first_numbers(client, capsys, choices, kept):
    flags = " ".join(f"--{choice.replace('=', ' ')}" for choice in choices.split())
    assert run(f"objects in/a.png --mask mask.png {flags}") == 0
    printed = json.loads(capsys.readouterr().out)
    assert [found["box"] for found in printed["objects"]] == [BOXES[index] for index in kept]
    answer = client.post(f"/v1/objects?{choices.replace(' ', '&')}", files=form(mask="mask.png"))
    assert answer.json() | {"path": printed["path"]} == printed


@pytest.mark.parametrize(
    ("command", "options", "parts", "expected"),
    [
        ("mask", {}, {}, lambda r: r.mask() * 255),
        ("crop", {"aspect": "1:2"}, {}, lambda r: r.crop(aspect=0.5)),
        ("cutout", {"blur": "2%"}, {}, lambda r: r.cutout(blur=0.02)),
        (
            "cutout",
            {"shadow": "true", "canvas": "90x60"},
            {"background": "back.png"},
            lambda r: r.cutout(shadow=True, canvas=(90, 60), background="back.png"),
        ),
    ],
)
def test_python_the_command_and_the_server_agree(client, command, options, parts, expected):
    options, parts = options | {"select": "2"}, parts | {"mask": "mask.png"}
    flags = " ".join(f"--{name}={value}" for name, value in (options | parts).items())
    assert run(f"{command} in/a.png -o one.png {flags}") == 0
    answer = client.post(f"/v1/{command}", params=options, files=form(**parts))
    assert answer.content == Path("one.png").read_bytes()
    result = standout.from_mask("in/a.png", "mask.png").select(2)
    assert_array_equal(Image.open("one.png"), expected(result))


def test_a_choice_that_fails_costs_only_its_photo(client, capsys):
    save(IMAGE[:, :200], Path("in/narrow.png"))
    assert run("mask in -o out --mask mask.png") == 1
    assert run("objects in --mask mask.png --select 3") == 1
    assert run("objects in/a.png -m center --select 400,0,500,9") == 1
    errors = capsys.readouterr().err
    assert "narrow.png: it is 200 x 240, and mask.png has another shape" in errors
    assert "1 done" in errors and "a.png: there is no object 3" in errors and "outside" in errors
    answer = client.post("/v1/crop/boxes?aspect=1&select=3", files=form(mask="mask.png"))
    assert (answer.status_code, "no object 3" in answer.text) == (422, True)


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        ("-o o.png --select 1,2,3", 2, "is not an object's number, a point"),
        ("-o o.png --add 120,80", 2, "shares of the width"),
        ("-o o.png --blur 2% --background red", 2, "either"),
        ("-o o.png --mask gone.png", 1, "gone.png"),
        ("-o mask.png --mask mask.png", 2, "never replaced"),
        ("-o back.png --background back.png", 2, "never replaced"),
    ],
)
def test_wrong_flags_change_nothing(capsys, flags, status, words):
    before = {path: path.read_bytes() for path in Path().rglob("*.png")}
    assert run(f"cutout in/a.png {flags}") == status
    assert words in capsys.readouterr().err
    assert {path: path.read_bytes() for path in Path().rglob("*.png")} == before


def test_a_changed_choice_mask_or_background_is_done_again(capsys):
    def is_redone(more=""):
        assert run(f"cutout in -o out --mask mask.png --background back.png {more}") == 0
        return "1 already up to date" not in capsys.readouterr().err

    assert [is_redone(), is_redone(), is_redone("--select 0"), is_redone()] == [1, 0, 1, 1]
    for name in ("mask.png", "back.png"):
        save(MASK[::2, ::2], Path(name))
        assert [is_redone(), is_redone()] == [1, 0]


@pytest.mark.parametrize(
    ("path", "parts", "status", "words"),
    [
        ("cutout?background=back.png", {}, 400, "or upload a picture"),
        ("cutout?mask=mask.png", {}, 400, "a mask is uploaded"),
        ("cutout?background=red", {"background": "back.png"}, 400, "not both"),
        ("cutout?blur=1%25", {"background": "back.png"}, 400, "either"),
        ("crop?aspect=1", {"background": "back.png"}, 400, "the parts are photo, mask,"),
        ("cutout?" + "&".join(["add=0"] * 17), {}, 400, "16 choices"),
        ("cutout", {"mask": "back.png"}, 415, "the mask"),
        ("cutout", {"background": __file__}, 415, "the background: not an image"),
        ("cutout", {"background": "large.png"}, 413, "the background has too many pixels"),
        ("cutout", {"mask": "heavy", "background": "heavy"}, 413, "0.5 MB"),
    ],
)
def test_wrong_uploads(client, path, parts, status, words):
    save(np.zeros((600, 600), bool), Path("large.png"))
    Path("heavy").write_bytes(bytes(300_000))
    answer = client.post(f"/v1/{path}", files=form(**parts))
    assert answer.status_code == status and words in answer.json()["detail"]


def test_a_form_is_whole_and_has_one_photo(client):
    data = Path("in/a.png").read_bytes()
    request = client.build_request("POST", "/v1/objects?method=center", files={"photo": data})
    body, headers = request.read(), {"content-type": request.headers["content-type"]}
    whole = client.post(request.url, content=body, headers=headers)
    assert whole.json() == client.post(request.url, content=data).json()
    wrong = [
        {"files": {"mask": data}},
        {"files": [("photo", data)] * 2},
        {"files": {"photo": data}, "data": {"trim": "true"}},
        {"content": body[:-60], "headers": headers},
        {"content": data, "headers": headers},
        {"content": body, "headers": {"content-type": "multipart/form-data"}},
    ]
    assert [client.post(request.url, **one).status_code for one in wrong] == [400] * len(wrong)


def test_each_route_has_its_default_method_unless_the_server_names_one():
    def defaults(**options):
        paths = create_app(**options).openapi()["paths"]
        routes = (paths[f"/v1/{name}"]["post"] for name in ("cutout", "objects", "crop/boxes"))
        return [route["parameters"][-2]["schema"]["default"] for route in routes]

    assert defaults() == defaults(settings={"threads": 2}) == [DEFAULT, DEFAULT, FAST]
    assert defaults(name="ft") == ["ft"] * 3
    assert defaults(method=standout.get_method(FAST, threads=2)) == [FAST] * 3


def test_few_photos_use_the_idle_cores_and_stay_up_to_date(monkeypatch, capsys):
    threads, kind = [], type(standout.get_method(FAST))

    def look(self, image):
        threads.append((self.threads, threads_within_photo(), cv2.getNumThreads()))
        return redness(image)

    monkeypatch.setattr(kind, "__call__", look)
    monkeypatch.setattr(kind, "find", lambda *both: (look(*both), []), raising=False)
    save(IMAGE, Path("in/b.png"))
    monkeypatch.setattr(common, "available_cores", lambda: 6)
    for line in ("in/a.png -o o.png", "in/a.png -o o.png --set threads=1", "in -o out"):
        assert run(f"map {line} -m {FAST}") == 0
    assert run(f"objects in/a.png -m {FAST}") == 0
    assert threads == [(count,) * 3 for count in (6, 1, 3, 3, 6)]
    monkeypatch.setattr(common, "available_cores", lambda: 2)
    assert run(f"map in -o out -m {FAST}") == 0
    assert "2 already up to date" in capsys.readouterr().err


def wide_and_credited():
    exif = Image.Exif()
    exif[ExifTags.Base.Artist] = "A. Photographer"
    exif.get_ifd(ExifTags.IFD.GPSInfo)[1] = "N"
    Image.fromarray(IMAGE).save("in/a.png", icc_profile=awkward.wide_gamut_profile(), exif=exif)


@pytest.mark.parametrize("keep", [False, True])
@pytest.mark.parametrize(("command", "options"), [("crop", {"aspect": "4:3"}), ("cutout", {})])
def test_credit_and_profile_are_kept_only_if_asked(client, command, options, keep):
    wide_and_credited()
    options = options | {"keep_credit": keep, "keep_profile": keep}
    getattr(standout.from_mask("in/a.png", "mask.png"), command)(**options).save("python.png")
    flags = " ".join(f"--{name.replace('_', '-')}={value}" for name, value in options.items())
    assert run(f"{command} in/a.png -o command.png --mask mask.png {flags}") == 0
    answer = client.post(f"/v1/{command}", params=options, files=form(mask="mask.png"))
    for image in map(Image.open, ["python.png", "command.png", BytesIO(answer.content)]):
        assert (image.getpixel((50, 50))[:3] == (220, 30, 30)) == keep
        assert image.info.get("icc_profile") == (awkward.wide_gamut_profile() if keep else None)
        assert image.getexif().get(ExifTags.Base.Artist) == ("A. Photographer" if keep else None)
        assert not image.getexif().get_ifd(ExifTags.IFD.GPSInfo)


@pytest.mark.parametrize("background", [(200, 120, 40), np.full((9, 9, 3), (200, 120, 40), "u1")])
def test_a_background_looks_the_same_in_a_kept_profile(background):
    wide_and_credited()
    image = standout.from_mask("in/a.png", MASK).cutout(background=background, keep_profile=True)
    seen = read(encode(image, "png")).pixels()[0, 0]
    assert image.getpixel((0, 0)) != (200, 120, 40) == pytest.approx(seen, abs=3)


def test_a_mask_takes_the_credit_alone_and_a_video_file_neither(capsys):
    wide_and_credited()
    assert run("mask in/a.png -o o.png -m center --keep-credit --keep-profile") == 0
    image = Image.open("o.png")
    assert image.getexif()[ExifTags.Base.Artist] and "icc_profile" not in image.info
    assert run("video in -o o.mp4 --render crop --aspect 1 --keep-profile") == 2
    assert run("video in -o out --render crop --aspect 1 --keep-profile") == 0
    assert Image.open("out/a.png").info["icc_profile"] == awkward.wide_gamut_profile()


def test_a_clip_takes_a_photos_flags_and_never_replaces_its_background(capsys):
    line = f"video in --render cutout -m {FAST} --canvas 64x48 --shadow --background back.png"
    assert run(f"{line} -o out") == 0
    assert (Image.open("out/a.png").size, Image.open("out/a.png").mode) == ((64, 48), "RGB")
    Path("back.png").rename("a.png")
    assert run(f"{line.replace('back.png', 'a.png')} -o . --overwrite") == 2
    assert "never replaced" in capsys.readouterr().err
