"""Selecting, adding and removing things, by mouse, finger and keyboard."""

import numpy as np
from playwright.sync_api import expect

from standout import detect
from tests.server.page.user import CUP, METHOD, on_desktop, overlap, pixels


def choices(user):
    asked = (query for route, query, _ in user.sent() if route == "v1/result")
    return [(verb, np.array(at.split(","), float)) for one in asked for verb, at in one.items()]


def corrected(user, count):
    """Wait for that many corrections in all, and return the mask."""
    while len(choices(user)) < count:
        user.page.evaluate("new Promise(requestAnimationFrame)")
    expect(user["#picker"]).to_have_attribute("aria-busy", "false")
    return pixels(user.download("Mask")[1]) > 0


def test_a_box_a_point_and_undo(user):
    first = user.open()
    user.pick("Correct")
    expect(user.button("Undo")).to_be_disabled()
    user.pick("Remove")
    user.drag("#picker", (0.7, 0.75), (0.27, 0.03))
    without = corrected(user, 1)
    user.pick("Add")
    frame = user["#picker"].bounding_box()
    user.use(user["#picker"], position={"x": 0.48 * frame["width"], "y": 0.3 * frame["height"]})
    again = corrected(user, 2)

    (removed, box), (added, point) = choices(user)
    assert (removed, added) == ("remove", "add")
    np.testing.assert_allclose(box, [81, 6, 210, 150], atol=2)
    np.testing.assert_allclose(point, [0.48, 0.3], atol=0.01)
    expected = detect(CUP, METHOD).remove(box=box)
    assert overlap(without, expected.mask()) > 0.98
    assert overlap(again, expected.add(point=point).mask()) > 0.98
    assert (without[60, 144], again[60, 144]) == (False, True)

    user.press("Undo")
    user.pick("Cut-out")
    np.testing.assert_array_equal(pixels(user.shown("cutout"))[..., 3] > 127, without)
    user.pick("Correct")
    user.press("Start over")
    assert user.download("Download cut-out")[1] == first


@on_desktop
def test_from_choosing_to_saving_by_keyboard(user):
    keys = user.page.keyboard

    def tab_to(selector):
        for _ in range(20):
            keys.press("Tab")
            if user[selector].evaluate("element => element === document.activeElement"):
                return
        raise AssertionError(f"Tab never reaches {selector}")

    tab_to("#sample")
    keys.press("Enter")
    user.shown("cutout")
    tab_to("[value=cutout]")
    keys.press("ArrowRight")
    tab_to("#picker")
    for key in ["ArrowLeft"] * 11 + ["ArrowUp"] * 30 + ["Shift+ArrowRight"] * 21:
        keys.press(key)
    for _ in range(38):
        keys.press("Shift+ArrowDown")
    np.testing.assert_allclose(user.box("#cursor", "#picker"), [0.28, 0, 0.7, 0.76], atol=0.01)
    keys.press("Enter")
    expect(user.button("Undo")).to_be_enabled()
    assert [(verb, box.tolist()) for verb, box in choices(user)] == [("select", [168, 0, 420, 304])]

    tab_to("#save")
    with user.page.expect_download() as started:
        keys.press("Enter")
    alpha = pixels(started.value.path().read_bytes())[..., 3]
    assert (alpha[120, 290], alpha[280, 120]) == (255, 0)  # The cup, and the saucer.
    keys.press("Control+z")
    expect(user.button("Undo")).to_be_disabled()


@on_desktop
def test_corrections_wait_their_turn_and_one_that_fails_changes_nothing(user):
    user.open()
    user.pick("Correct")
    user.pick("Remove")
    release = user.hold("result")
    for _ in range(2):
        user.drag("#picker", (0.01, 0.01), (0.99, 0.99))
    assert len(choices(user)) == 1
    release()
    expect(user.page.get_by_role("alert")).to_have_text(
        "Correcting: found nothing of the subject to remove there"
    )
    user.press("Undo")
    expect(user.button("Undo")).to_be_disabled()
    user.pick("Cut-out")
    expect(user.page.get_by_role("alert")).to_have_count(0)
