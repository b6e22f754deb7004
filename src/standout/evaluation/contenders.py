"""What is scored, methods and saved maps, and what each makes of a photo."""

import os
import zlib
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import cv2
import numpy as np

from standout.arrays import Bytes, Method, Size
from standout.detection import detect
from standout.errors import ImageError, UsageError
from standout.evaluation.dataset import Pair, read_levels
from standout.evaluation.protocol import Protocol
from standout.evaluation.saved import SavedMaps
from standout.images import Photo, read
from standout.methods import METHODS, as_method
from standout.parameters import Parameters, list_parameters
from standout.vision.scaling import resize, size_of

type Methods = str | Method | Iterable[str | Method] | Mapping[str, str | Method]
type Contender = Method | SavedMaps


class Answer(NamedTuple):
    """What a contender makes of a photo: in 8 bits, as if saved, and at the mask's size."""

    map: Bytes
    alpha: Bytes | None
    """The cut-out's opacity, if the protocol asks for it."""


def label_methods(methods: Methods) -> list[tuple[str, Method]]:
    """Return each of the `methods` with its key or name. Raises UsageError for an unknown one."""
    if isinstance(methods, Mapping):
        return [(label, as_method(method)) for label, method in methods.items()]
    listed = [methods] if isinstance(methods, str) or callable(methods) else methods
    return [(_label(method), as_method(method)) for method in listed]


def numbered[T](labelled: Iterable[tuple[str, T]]) -> dict[str, T]:
    """Return the `labelled` things by label, with a number after each label that repeats."""
    found: dict[str, T] = {}
    for label, thing in labelled:
        unique, count = label, 1
        while unique in found:
            unique = f"{label} ({(count := count + 1)})"
        found[unique] = thing
    return found


def changed_settings(contenders: Mapping[str, Contender]) -> Iterator[str]:
    """Yield each changed parameter of the `contenders` that have a method's name as their label.

    A change that the label states, as `center:sigma=0.1` does, is not repeated.
    """
    for label, method in contenders.items():
        name, _, stated = label.partition(":")
        if name in METHODS and isinstance(method, Parameters):
            usual = set(list_parameters(as_method(name)))
            for parameter, value, accepts in list_parameters(method):
                is_stated = f",{parameter}=" in f",{stated.replace('-', '_')}"
                if (parameter, value, accepts) not in usual and not is_stated:
                    yield f"{label} has {parameter}={value}."


def read_photo(pair: Pair, protocol: Protocol) -> Photo:
    """Return a `pair`'s photo with the `protocol`'s noise, which its name and the seed decide.

    Raises ImageError if it cannot be read.
    """
    assert pair.photo
    photo = read(pair.photo)
    if not protocol.noise:
        return photo
    random = np.random.default_rng([protocol.seed, zlib.crc32(os.fsencode(pair.name))])
    pixels = photo.seen().astype(np.float32)
    pixels[..., :3] += protocol.noise * random.standard_normal((*pixels.shape[:2], 3), np.float32)
    return read(pixels.round().clip(0, 255).astype(np.uint8), photo.name)


def answers(
    contenders: Mapping[str, Contender], pair: Pair, size: Size, protocol: Protocol
) -> Iterator[Answer]:
    """Yield what each of the `contenders` makes of a `pair` under a `protocol`.

    Raises ImageError if a file cannot be read, or does not have the mask's `size`; and
    UsageError, with the method's label, if that returns no map.
    """
    photo = None
    for label, contender in contenders.items():
        if isinstance(contender, SavedMaps):
            saved = read_levels(path := contender.file_of(pair))
            saved = resize(saved, size) if protocol.resize_maps else saved
            _check_size(path, size_of(saved), size, "; --resize-maps resizes it")
            yield Answer(saved, saved if protocol.cutouts else None)
        else:
            photo = photo or read_photo(pair, protocol)
            _check_size(photo.name, photo.size, size)
            try:
                result = detect(photo, contender)
            except UsageError as error:
                raise UsageError(f"{label}: {error}") from error
            levels = cv2.convertScaleAbs(result.map, alpha=255).astype(np.uint8)
            yield Answer(levels, result.alpha() if protocol.cutouts else None)


def _label(method: str | Method) -> str:
    return method if isinstance(method, str) else getattr(method, "__name__", type(method).__name__)


def _check_size(file: object, size: Size, wanted: Size, advice: str = "") -> None:
    if size != wanted:
        raise ImageError("{}: is {}x{}, and its mask {}x{}{}".format(file, *size, *wanted, advice))
