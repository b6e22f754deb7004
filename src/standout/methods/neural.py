"""A trained network: the built-in one, or any ONNX model of a known family."""

from dataclasses import dataclass
from typing import Annotated

from standout.arrays import RGBImage, SaliencyMap
from standout.errors import require
from standout.network.inference import predict, recognise
from standout.network.presets import PRESETS, PresetName
from standout.network.sessions import Device, session_for
from standout.parameters import Between, Parameters, WorkingSize
from standout.vision.borders import inside_bars
from standout.vision.frames import restore_frame
from standout.vision.scaling import resize, size_of

BUILT_IN_SIZE = 400
OWN_MODEL_SIZE = 2048


@dataclass(frozen=True, kw_only=True)
class Neural(Parameters):
    """The probability, by a trained network, that each pixel belongs to the subject.

    An instance holds only these settings. The model is loaded on the first call, once a process.
    """

    model: str | None = None
    """An ONNX file, or hf://OWNER/REPOSITORY/FILE.onnx; None is the built-in network."""
    preset: PresetName | None = None
    """The model's family; None reads it from the file's metadata or name."""
    device: Device = "cpu"
    threads: Annotated[int, Between(1, 256)] = 1
    """Threads within one photo. One suits a pool, whose threads go across photos."""
    trim_bars: bool = True
    """Whether a letterbox's bars are cut off before the network sees the picture."""
    working_size: WorkingSize = BUILT_IN_SIZE
    """Left at its default, it rises to 2048 for a model of the user's, which may see more."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require(
            self.model is not None or self.preset in (None, "standout"),
            f"the preset {self.preset} needs a model of that family: set model too",
        )
        if self.model is not None and self.working_size == BUILT_IN_SIZE:
            object.__setattr__(self, "working_size", OWN_MODEL_SIZE)

    def __call__(self, image: RGBImage) -> SaliencyMap:
        session = session_for(self.model, self.device, self.threads)
        preset = PRESETS[self.preset or recognise(session, self.model)]
        window = inside_bars(image)
        picture = image[window]
        if not self.trim_bars or picture.shape == image.shape:
            return predict(session, preset, image)
        saliency = resize(predict(session, preset, picture), size_of(picture))
        return restore_frame(saliency, window, image)
