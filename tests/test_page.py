"""The page in headless Chromium, against the real command."""

import json
import os
import re
import shutil
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from skimage import data

from benchmarks.bench_server import serving
from standout import detect
from standout.images import encode
from standout.jobs import describe
from standout.methods import METHODS

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE = 240_000  # Milliseconds; every method may have to compile.
IMAGE = Image.fromarray(data.coffee())
SMALL = encode(IMAGE.reduce(10), "png")


@pytest.fixture(scope="module")
def site():
    if not CHROMIUM:
        (pytest.fail if "CI" in os.environ else pytest.skip)("chromium is not on the PATH")
    expect.set_options(timeout=60_000)
    with serving("--max-upload-mb", "3") as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        yield browser, f"http://127.0.0.1:{server.port}/"


@pytest.fixture
def page(site):
    """A fresh page, which may raise no error, break no policy and call no other site."""
    browser, address = site
    with browser.new_page(reduced_motion="reduce") as page:
        urls, errors = [], []
        page.on("request", lambda request: urls.append(request.url.removeprefix("blob:")))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and errors.append(line))
        page.goto(address)
        yield page
    assert not errors
    assert all(url.startswith(address) for url in urls)


@pytest.fixture
def quick(page):
    """The page with two methods to compare, since the others take a while."""

    def shorten(route):
        listed = route.fetch().json()
        route.fulfill(json=[one for one in listed if one["default"] or one["name"] == "center"])

    page.route("**/v1/methods", shorten)
    return page


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def shown(page, name):
    expect(page.locator("#name")).to_have_text(name)
    expect(page.locator("#crops .tile")).to_have_count(5)


def download(page, name):
    """Press a button from the keyboard, and return the name and the bytes of what it saves."""
    with page.expect_download() as started:
        page.get_by_role("button", name=name).press("Enter")
    return started.value.suggested_filename, started.value.path().read_bytes()


def test_from_upload_to_download_by_keyboard(quick):
    page, photo = quick, encode(IMAGE.resize((1200, 800)), "jpg")
    with page.expect_file_chooser() as chooser:
        page.keyboard.press("Tab")
        page.keyboard.press("Tab")
        expect(page.get_by_role("button", name="Choose a photo")).to_be_focused()
        page.keyboard.press("Enter")
    chooser.value.set_files(file("my cup.jpg", photo))
    shown(page, "my cup.jpg")
    result = detect(photo)

    frame, box = (page.locator(one).first.bounding_box() for one in ("#photo", "#boxes .box"))
    drawn = box["x"] - frame["x"], box["y"] - frame["y"], box["width"], box["height"]
    found = result.objects()[0].box
    expected = np.array([found.left, found.top, found.width, found.height]) * frame["width"] / 1200
    np.testing.assert_allclose(drawn, expected, atol=1)

    page.get_by_role("slider").press("Home")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#before")).to_have_css("clip-path", "inset(0px 99% 0px 0px)")
    assert page.locator("#after").evaluate("async i => (await i.decode(), i.naturalWidth)") == 1000

    name, saved = download(page, "Download the cut-out")
    assert name == "my cup.cutout.png"
    np.testing.assert_array_equal(Image.open(BytesIO(saved)), result.cutout())
    crop = encode(result.crop(aspect=9 / 16), "jpg")
    assert download(page, "Download the 9:16 crop") == ("my cup.9-16.jpg", crop)

    page.get_by_role("button", name="center").press("Space")
    expect(page.get_by_role("button", pressed=True)).to_contain_text("center")
    assert json.loads(download(page, "as JSON")[1]) == describe(detect(photo, "center"))


def test_every_method_is_shown_with_its_time(page):
    page.set_input_files("#file", file("cup.tif", encode(IMAGE.reduce(20), "tif")))
    shown(page, "cup.tif")
    expect(page.locator("#methods [aria-busy=true]")).to_have_count(0, timeout=PATIENCE)
    expect(page.locator("#methods b")).to_have_text(list(METHODS))
    expect(page.locator("#methods .note")).to_have_text([re.compile(r"^[\d.]+ ms$")] * len(METHODS))
    sizes = page.locator("#methods canvas").evaluate_all("all => all.map(c => [c.width, c.height])")
    assert sizes == [[30, 20]] * len(METHODS)


def test_drop_and_paste(quick):
    script = """([kind, bytes]) => {
        const data = new DataTransfer();
        data.items.add(new File([new Uint8Array(bytes)], `${kind}.png`));
        const Kind = kind === "drop" ? DragEvent : ClipboardEvent;
        const options = { dataTransfer: data, clipboardData: data, bubbles: true };
        document.body.dispatchEvent(new Kind(kind, options));
    }"""
    for kind in ("drop", "paste"):
        quick.evaluate(script, [kind, list(SMALL)])
        shown(quick, f"{kind}.png")


def test_the_sample_on_a_phone_in_the_dark(quick):
    quick.set_viewport_size({"width": 320, "height": 640})
    quick.emulate_media(color_scheme="dark")
    quick.get_by_role("button", name="Try the sample").click()
    shown(quick, "sample.png")
    expect(quick.locator("#boxes .box")).to_have_count(1)
    assert quick.evaluate("document.documentElement.scrollWidth") == 320
    assert max(Image.open(BytesIO(quick.screenshot())).getpixel((2, 2))[:3]) < 40


def test_errors_are_words_and_names_stay_text(quick):
    name, alert = "<img id=made src=x>.png", quick.get_by_role("alert")
    quick.set_input_files("#file", file(name, b"text"))
    expect(alert).to_contain_text(f"{name}: not an image")
    quick.set_input_files("#file", file(name, bytes(3_000_001)))
    expect(alert).to_contain_text("over the limit of 3 MB")

    quick.set_input_files("#file", file(name, encode(Image.new("L", (40, 30), 128), "png")))
    shown(quick, name)
    expect(alert).to_be_empty()
    expect(quick.locator("#cutout-note")).to_contain_text("Nothing stands out")
    expect(quick.get_by_role("button", name="Download the cut-out")).to_be_disabled()
    expect(quick.locator("#made")).to_have_count(0)

    quick.context.set_offline(True)
    quick.get_by_role("button", name="Download the mask").click()
    expect(alert).to_contain_text("the server cannot be reached")
    quick.keyboard.press("Escape")
    expect(alert).to_be_empty()
