"""Who made a photo, and its resolution: all the metadata that an output can be asked to keep.

Outputs get new EXIF and XMP, written from these fields alone, so nothing else can come along.
"""

from contextlib import suppress
from dataclasses import dataclass
from html import escape
from typing import Any
from xml.etree import ElementTree

from PIL import Image, PngImagePlugin, TiffImagePlugin
from PIL.ExifTags import Base

from standout.images.decoding import Reader

_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_DC = "http://purl.org/dc/elements/1.1/"
_PHOTOSHOP = "http://ns.adobe.com/photoshop/1.0/"
_BY_LINE, _CREDIT, _NOTICE = (2, 80), (2, 110), (2, 116)  # In IPTC.
_INCH, _CENTIMETRE = 2, 3
# Within these, even escaped text fits the 64 kB that JPEG has for XMP.
_MOST_CREATORS, _LONGEST_NAME, _LONGEST_TEXT = 24, 200, 2000


@dataclass(frozen=True)
class Credit:
    """A photo's creators, copyright notice, credit line, and pixels per inch across and down."""

    creators: tuple[str, ...] = ()
    copyright: str = ""
    line: str = ""
    dpi: tuple[float, float] | None = None

    @classmethod
    def of(cls, reader: Reader) -> Credit:
        """Take each field from XMP, else from IPTC, else from EXIF, else from a PNG's text."""
        xmp, exif, info, iptc = _xmp(reader.info.get("xmp")), reader.exif, reader.info, {}
        with suppress(Exception):  # Like viewers, ignore what is broken.
            iptc = dict(reader.iptc())
        creators = _first(
            _values(xmp, f"{{{_DC}}}creator"),
            iptc.get(_BY_LINE),
            exif.get(Base.Artist),
            exif.get(Base.XPAuthor) and bytes(exif[Base.XPAuthor]).decode("utf-16le", "ignore"),
            info.get("Author"),
        )
        notices = _first(
            _values(xmp, f"{{{_DC}}}rights"),
            iptc.get(_NOTICE),
            exif.get(Base.Copyright),
            info.get("Copyright"),
        )
        lines = _first(_values(xmp, f"{{{_PHOTOSHOP}}}Credit"), iptc.get(_CREDIT))
        return cls(
            tuple(name[:_LONGEST_NAME] for name in creators[:_MOST_CREATORS]),
            "".join(notices[:1])[:_LONGEST_TEXT],
            "".join(lines[:1])[:_LONGEST_TEXT],
            _dpi(reader),
        )

    def options(self) -> dict[str, Any]:
        """Return the arguments of `Image.save` that write it, in whichever format."""
        texts = {Base.Artist: "; ".join(self.creators), Base.Copyright: self.copyright}
        tags: dict[int, Any] = {tag: text.encode() for tag, text in texts.items() if text}
        options: dict[str, Any] = {}
        if self.dpi:
            options["dpi"] = self.dpi
            tags[Base.XResolution], tags[Base.YResolution] = self.dpi
            tags[Base.ResolutionUnit] = _INCH
        if tags:
            exif = Image.Exif()
            exif.update(tags)
            options["exif"] = exif.tobytes()
        if self.creators or self.copyright or self.line:
            xmp, chunks = self._xmp(), PngImagePlugin.PngInfo()
            chunks.add_itxt("XML:com.adobe.xmp", xmp)
            options |= {"xmp": xmp.encode(), "pnginfo": chunks}
            options["tiffinfo"] = tags | {TiffImagePlugin.XMP: xmp.encode()}
        return options

    def _xmp(self) -> str:
        names = "".join(f"<rdf:li>{escape(name)}</rdf:li>" for name in self.creators)
        notice = f'<rdf:li xml:lang="x-default">{escape(self.copyright)}</rdf:li>'
        fields = (
            names and f"<dc:creator><rdf:Seq>{names}</rdf:Seq></dc:creator>",
            self.copyright and f"<dc:rights><rdf:Alt>{notice}</rdf:Alt></dc:rights>",
            self.line and f"<photoshop:Credit>{escape(self.line)}</photoshop:Credit>",
        )
        return (
            '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>'
            f'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="{_RDF}">'
            f'<rdf:Description rdf:about="" xmlns:dc="{_DC}" xmlns:photoshop="{_PHOTOSHOP}">'
            f'{"".join(fields)}</rdf:Description></rdf:RDF></x:xmpmeta><?xpacket end="r"?>'
        )


def _xmp(packet: object) -> list[ElementTree.Element]:
    """Return the descriptions of the photo itself, without those of what was placed in it."""
    text = packet.decode(errors="replace") if isinstance(packet, bytes) else packet
    if isinstance(text, str) and "<!DOCTYPE" not in text:  # XMP has none; entities can be bombs.
        with suppress(ElementTree.ParseError):
            root = ElementTree.fromstring(text.replace("\0", "").strip())
            return [description for rdf in root.iter(f"{{{_RDF}}}RDF") for description in rdf]
    return []


def _values(descriptions: list[ElementTree.Element], name: str) -> list[str | None]:
    """A property is an attribute, an element's text, or a list of items."""
    values = [description.get(name) for description in descriptions]
    for element in (found for description in descriptions for found in description.findall(name)):
        values += [item.text for item in element.findall(f"*/{{{_RDF}}}li") or [element]]
    return values


def _first(*sources: object) -> list[str]:
    """Return the texts of the first source that has any."""
    for source in sources:
        values = source if isinstance(source, list | tuple) else [source]
        if texts := [text for value in values if (text := _clean(value))]:
            return texts
    return []


def _clean(value: object) -> str:
    """EXIF and IPTC hold UTF-8 or Latin-1, and Pillow takes both for the latter."""
    text = value.decode("latin-1") if isinstance(value, bytes) else value
    if not isinstance(text, str):
        return ""
    with suppress(UnicodeError):
        text = text.encode("latin-1").decode()
    unfit = "\ufffe\uffff"  # XML can hold neither these nor control characters.
    return "".join(" " if (c < " " and c != "\n") or c in unfit else c for c in text).strip()


def _dpi(reader: Reader) -> tuple[float, float] | None:
    exif = reader.exif
    scale = {_INCH: 1, _CENTIMETRE: 2.54}.get(exif.get(Base.ResolutionUnit, _INCH), 0)
    # For a JPEG that states none, Pillow makes up 72.
    stated = reader.format not in ("JPEG", "MPO") or reader.info.get("jfif_unit")
    with suppress(KeyError, TypeError, ValueError, ZeroDivisionError):
        x, y = (stated and reader.info.get("dpi")) or (
            scale * float(exif[tag]) for tag in (Base.XResolution, Base.YResolution)
        )
        if 1 < x < 2**16 and 1 < y < 2**16:
            return (float(y), float(x)) if reader.turn >= 5 else (float(x), float(y))
    return None
