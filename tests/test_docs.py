"""The manual's Python examples run, its commands parse, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import av
import numpy as np
import pytest

from standout.cli import app
from tests.scenes import PHOTO, photo, save

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def blocks(page, language):
    return re.findall(rf"^```(?:{language})\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=[page.name for page in pages])


@pytest.fixture
def readers_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(PHOTO, "photo.jpg")
    shutil.copytree(PHOTO.parent, "examples")
    cup = np.hypot(*(np.indices((400, 600)) - np.reshape((210, 290), (2, 1, 1)))) < 180
    for number in range(3):
        view = np.s_[::2, 20 * number :: 2]
        save(photo()[view], Path(f"photos/{number}.jpg"))
        save(photo()[view], Path(f"dataset/images/{number}.jpg"))
        save(cup[view], Path(f"dataset/masks/{number}.png"))
    with av.open("clip.mp4", "w") as clip:
        stream = clip.add_stream("mpeg4", rate=10, width=256, height=144)
        for left in range(0, 32, 4):
            frame = np.ascontiguousarray(photo()[50:338:2, left : left + 512 : 2])
            clip.mux(stream.encode(av.VideoFrame.from_ndarray(frame, format="rgb24")))
        clip.mux(stream.encode())


@pages_with("python")
def test_python_examples_run(page, readers_folder):
    exec(compile("\n".join(blocks(page, "python")), page.name, "exec"), {"__name__": "example"})


@pages_with("sh|bash|console")
def test_commands_parse(page):
    text = "\n".join(blocks(page, "sh|bash|console")).replace("\\\n", " ")
    for line in re.findall(r"(?:^|[|/&] ?|\$ )standout ([^|<>&\n]*)", text, re.M):
        app.parse_args(shlex.split(line, comments=True), exit_on_error=False)


@pytest.mark.parametrize("page", PAGES, ids=[page.name for page in PAGES])
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
