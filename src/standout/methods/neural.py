"""A trained network: a built-in one, or any ONNX model of a known family."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, ClassVar

from standout.arrays import Array, Finding, RGBImage, SaliencyMap
from standout.errors import require
from standout.network.files import BUILT_IN
from standout.network.inference import predict, takes_hint
from standout.network.presets import Preset, PresetName, preset_for
from standout.network.sessions import Device, session_for
from standout.parameters import Between, Parameters, WorkingSize
from standout.vision.drawn_frames import restore_frame
from standout.vision.letterbox import inside_bars
from standout.vision.scaling import resize, size_of

if TYPE_CHECKING:  # `standout.network` has to load it first.
    from onnxruntime import InferenceSession

OWN_MODEL_SIZE = 2048


@dataclass(frozen=True, kw_only=True)
class Neural(Parameters):
    """The probability, by a trained network, that each pixel belongs to the subject.

    An instance holds only these settings. The model is loaded on the first call, once a process.
    """

    built_in: ClassVar[str] = "neural"
    model: str | None = None
    """An ONNX file, or hf://OWNER/REPOSITORY/FILE.onnx; None is the built-in network."""
    preset: PresetName | None = None
    """The model's family; None reads it from the file's metadata or name."""
    device: Device = "cpu"
    threads: Annotated[int, Between(1, 256)] = 1
    """Threads within one photo. One suits a pool, whose threads go across photos."""
    trim_bars: bool = True
    """Whether a letterbox's bars are cut off before the network sees the picture."""
    closer: bool = True
    """Whether precise, or a model tuned from it, looks again at a small subject."""
    working_size: WorkingSize = 400
    """Left at its default, it rises to 2048 for a model of the user's, which may see more."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require(
            self.model is not None or self.preset in (None, "standout"),
            f"the preset {self.preset} needs a model of that family: set model too",
        )
        if self.model is not None and self.working_size in (
            Neural.working_size,
            type(self).working_size,
        ):
            object.__setattr__(self, "working_size", OWN_MODEL_SIZE)

    def __call__(self, image: RGBImage) -> SaliencyMap:
        return self.find(image).map

    def find(self, image: RGBImage) -> Finding:
        """Return the map, and the heads that the network sees."""
        window = inside_bars(image)
        picture = image[window]
        if not self.trim_bars or picture.shape == image.shape:
            return self.look(image)
        saliency, heads = self.look(picture)
        corner = [part.start or 0 for part in reversed(window)]
        heads[:, :4] = (heads[:, :4] * (size_of(picture) * 2) + corner * 2) / (size_of(image) * 2)
        return Finding(restore_frame(resize(saliency, size_of(picture)), window, image), heads)

    def look(
        self, image: RGBImage, *, point: Array | None = None, box: Array | None = None
    ) -> Finding:
        """Run the network once. `precise` takes a point or a box, in shares of the picture."""
        session = self._session()
        return predict(session, self._preset(session), image, point=point, box=box)

    def check_model(self) -> None:
        """Raise UsageError for a model or a device of the user's that cannot be used."""
        if self.model or self.device != "cpu":
            self._preset(self._session())

    @property
    def coarse(self) -> bool:
        """Networks of our own family leave the outline to the matte."""
        return self._preset(self._session()).stride is not None

    @property
    def looks_closer(self) -> bool:
        """Other networks than precise gain less from a second look, or cost too much."""
        return self.closer and takes_hint(self._session())

    @property
    def _file(self) -> str:
        return self.model or str(BUILT_IN[self.built_in])

    def _preset(self, session: InferenceSession) -> Preset:
        return preset_for(session.get_modelmeta().custom_metadata_map, self._file, self.preset)

    def _session(self) -> InferenceSession:
        return session_for(self._file, self.device, self.threads)


@dataclass(frozen=True, kw_only=True)
class Precise(Neural):
    """The same, by a larger network that gets far more photos right."""

    built_in: ClassVar[str] = "precise"
    working_size: WorkingSize = 500
    """Left at its default, it rises to 2048 for a model of the user's, which may see more."""
