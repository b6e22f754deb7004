"""The options of each kind of picture."""

from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING, Annotated, ClassVar

from standout.errors import require
from standout.methods import DEFAULT, FAST
from standout.options.base import SAVING, About, Options, options_of
from standout.options.values import (
    Colour,
    Corners,
    Point,
    read_aspect,
    read_background,
    read_box,
    read_colour,
    read_point,
    read_share,
    read_size,
    read_threshold,
)

if TYPE_CHECKING:
    from standout.images import Photo, Source

Size = tuple[int, int]

SHADOW_ROOM = 0.05
"""The least margin around a trimmed subject that casts a shadow."""


@dataclass(frozen=True, kw_only=True)
class Output(Options):
    """One picture that can be made of a result."""

    method: ClassVar[str] = DEFAULT
    """The method of a command or a request that names none."""
    video_method: ClassVar[str] = DEFAULT

    keep_credit: Annotated[
        bool, About("Keep the creator, copyright, credit and resolution.", group=SAVING)
    ] = False
    keep_profile: Annotated[
        bool, About("Keep the photo's own colour space, instead of sRGB.", group=SAVING)
    ] = False

    @property
    def command(self) -> str:
        """The name of the command, and of the route, that makes it."""
        return type(self).__name__.lower()

    def view_of(self, photo: Photo) -> Photo:
        """Return the photo with what this output keeps of it."""
        return photo.keeping(credit=self.keep_credit, profile=self.keep_profile)

    def largest(self, photo: Size) -> Size:
        """Return the size of the picture if the subject fills a photo of this size."""
        return photo


@dataclass(frozen=True, kw_only=True)
class Map(Output):
    """The saliency map, in grey."""

    video_method = FAST

    overlay: Annotated[bool, About("Show the map in false colour over the photo.")] = False


@dataclass(frozen=True)
class Mask(Output):
    """The subject in white on black."""

    threshold: Annotated[
        float | None, About("Cut the map at this level, from 0 to 1, instead of using the matte.")
    ] = None

    def __post_init__(self) -> None:
        if self.threshold is not None:
            object.__setattr__(self, "threshold", read_threshold(self.threshold))


@dataclass(frozen=True, kw_only=True)
class Cutout(Output):
    """The subject without its background."""

    trim: Annotated[bool, About("Crop to the subject.")] = False
    margin: Annotated[
        float,
        About(
            "Trim, then leave this much room on each side, such as 5%.",
            partial(read_share, name="margin", most=0.499),
        ),
    ] = 0
    canvas: Annotated[
        Size | None,
        About("Trim, then scale and centre on a canvas of this size, such as 800x800.", read_size),
    ] = None
    background: Annotated[
        "Colour | Source | None",  # noqa: UP037 - Read at run time, without loading NumPy.
        About('A colour, such as white or "#f5f5f5", or a picture to put behind.', read_background),
    ] = None
    blur: Annotated[
        float,
        About(
            "Keep the photo's own background, blurred by this share of its long side, such as 2%.",
            partial(read_share, name="blur", most=0.5),
        ),
    ] = 0
    shadow: Annotated[bool, About("Put a soft shadow under the subject.")] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        require(
            not self.blur or self.background is None,
            "blur keeps the photo's own background, so give either a blur or a background",
        )
        _ = self.picture  # A file that is no picture is refused now.

    @cached_property
    def picture(self) -> Photo | None:
        """The background, if that is a picture."""
        from standout.images import read

        plain = self.background is None or isinstance(self.background, tuple)
        return None if plain else read(self.background)  # type: ignore[arg-type]

    @property
    def trims(self) -> bool:
        """Whether the picture is framed around the subject, rather than as the photo is."""
        return bool(self.trim or self.margin or self.canvas)

    @property
    def room(self) -> float:
        """The margin, widened to hold any shadow."""
        return max(self.margin, SHADOW_ROOM * (self.shadow and self.trims))

    def largest(self, photo: Size) -> Size:
        border = 2 * round(self.room * max(photo))
        return self.canvas or (photo[0] + border, photo[1] + border)


@dataclass(frozen=True)
class Crop(Output):
    """The best window of a size or an aspect."""

    method = video_method = FAST

    size: Annotated[
        Size | None, About("The exact size, such as 256x256.", read_size, repeats=True)
    ] = None
    aspect: Annotated[
        float | str | None,
        About("The shape, such as 16:9, at the photo's own resolution.", read_aspect, repeats=True),
    ] = None
    _: KW_ONLY
    zoom: Annotated[bool, About("Close in on the subject.")] = False
    portrait: Annotated[
        bool, About("Frame a head and shoulders, as for an avatar; with no head, zoom.")
    ] = False
    margin: Annotated[
        float,
        About(
            "The room around the subject when zooming; 10% by default.",
            partial(read_share, name="margin", most=1),
        ),
    ] = 0.1
    focus: Annotated[
        Point | None,
        About("Centre on this X,Y, each from 0 to 1, instead of on the subject.", read_point),
    ] = None
    keep: Annotated[
        Corners | None,
        About("LEFT,TOP,RIGHT,BOTTOM in pixels: a box that must be inside the crop.", read_box),
    ] = None
    pad: Annotated[bool, About("Add bars rather than cut a subject that does not fit.")] = False
    background: Annotated[
        Colour | None,
        About("The colour of any bars, and behind anything transparent.", read_colour),
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require(
            self.size or self.aspect,
            "a crop needs a size or an aspect: give a size as 256x256, or an aspect as 16:9",
        )
        require(not (self.size and self.aspect), "give either a size or an aspect, not both")

    @property
    def ratio(self) -> float:
        """The window's width over its height."""
        return self.size[0] / self.size[1] if self.size else read_aspect(self.aspect)

    def largest(self, photo: Size) -> Size:
        width = (max if self.pad else min)(photo[0], photo[1] * self.ratio)
        return self.size or (max(1, round(width)), max(1, round(width / self.ratio)))


@dataclass(frozen=True)
class CropBox(Crop):
    """The same options, with the aspect first."""

    size: Annotated[Size | None, options_of(Crop)[0].about] = field(default=None, kw_only=True)
