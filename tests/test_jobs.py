"""What the command line and the server do with one photo."""

import pytest

import standout
from standout.images import read
from standout.jobs import Job
from standout.options import Choosing, Crop, Cutout
from tests.scenes import redness, scene

PHOTO = scene((40, 60, 120, 180), (200, 80, 280, 160))
POINT = "select", "0.25,0.5"


@pytest.mark.parametrize(
    ("output", "steps", "runs"),
    [
        (Cutout(), [POINT], 0),
        (Cutout(), [POINT, ("add", "1")], 1),
        (Cutout(), [("add", "0.25,0.5")], 1),
        (Crop(aspect=1), [POINT], 1),
    ],
)
def test_the_method_is_spared_only_if_that_changes_nothing(output, steps, runs):
    seen, job = [], Job(output, choosing=Choosing.from_text(steps))
    found = job.detect(read(PHOTO), lambda image: seen.append(image) or redness(image))
    assert len(seen) == runs
    assert job.render(found) == job.render(standout.detect(PHOTO, redness))


@pytest.mark.parametrize(
    ("setting", "words"), [({"model": "missing.onnx"}, "no such model"), ({"device": "gpu"}, "GPU")]
)
def test_a_wrong_model_is_an_error_even_if_it_is_spared(monkeypatch, setting, words):
    monkeypatch.setattr("standout.network.sessions.GPUS", ())
    job = Job(Cutout(), choosing=Choosing.from_text([POINT]))
    with pytest.raises(standout.UsageError, match=words):
        job.detect(read(PHOTO), standout.get_method(**setting))
