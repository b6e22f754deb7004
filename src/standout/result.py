"""What `detect` returns."""

from functools import cached_property

from standout.arrays import SaliencyMap
from standout.images import Photo
from standout.vision.scaling import resize


class Result:
    def __init__(self, photo: Photo, saliency: SaliencyMap) -> None:
        self.photo, self.saliency, self.source = photo, saliency, photo.path

    @cached_property
    def map(self) -> SaliencyMap:
        return resize(self.saliency, self.photo.size)
