"""One picture through one graph."""

from pathlib import PurePath

import numpy as np
from onnxruntime import InferenceSession

from standout.arrays import RGBImage, SaliencyMap, Size
from standout.errors import UsageError, require
from standout.network.presets import PRESETS, Preset
from standout.vision.scaling import resize, size_of

TYPES = {"tensor(uint8)": np.uint8, "tensor(float16)": np.float16}
ROUNDING = 0.01


def recognise(session: InferenceSession, model: str | None) -> str:
    """Return the preset that the graph states, or else the one that its file is named after."""
    stated = session.get_modelmeta().custom_metadata_map.get("preset")
    if stated in PRESETS:
        return stated
    # The nearest name wins: a repository's files are often all called model.onnx.
    for part in reversed(PurePath(model or "").parts):
        letters = "".join(filter(str.isalnum, part.lower()))
        for name in PRESETS:
            if name in letters and name != "standout":
                return name
    raise UsageError(f"cannot tell what {model} expects: set preset to one of {', '.join(PRESETS)}")


def predict(session: InferenceSession, preset: Preset, image: RGBImage) -> SaliencyMap:
    """Return the probability that each pixel belongs to the subject."""
    (entry, *others), first_output = session.get_inputs(), session.get_outputs()[0]
    require(not others and len(entry.shape) == 4, "a model must take one input: a batch of images")
    size = _fixed_size(entry.shape) or preset.input_size(size_of(image))
    tensor = np.ascontiguousarray(
        preset.tensor(resize(image, size)), TYPES.get(entry.type, np.float32)
    )
    try:
        (output,) = session.run([first_output.name], {entry.name: tensor})
    except Exception as error:  # ONNX Runtime's errors share no base class.
        raise UsageError(f"the model failed, and may need another preset: {error}") from error
    require(
        output.ndim > 2 and output.size == output.shape[-2] * output.shape[-1],
        f"a model's first output must be one map, not an array of shape {output.shape}",
    )
    return probability(output.reshape(output.shape[-2:]).astype(np.float32), size_of(image))


def probability(output: SaliencyMap, size: Size) -> SaliencyMap:
    """Return the map that a graph's output stands for, without stretching it.

    Exports of one family differ in whether they end in a sigmoid; values beyond 0..1 tell.
    """
    if output.min() >= -ROUNDING and output.max() <= 1 + ROUNDING:
        return output.clip(0, 1)
    # Edges stay sharper if it is the logits that are resampled.
    return (0.5 + 0.5 * np.tanh(0.5 * resize(output, size))).astype(np.float32, copy=False)


def _fixed_size(shape: list[int | str | None]) -> Size | None:
    """Return the size of a channels-first input that takes only one."""
    _, channels, height, width = shape
    fixed = channels == 3 and isinstance(height, int) and isinstance(width, int)
    return (width, height) if fixed else None  # type: ignore[return-value]
