"""Make the README's picture: a photo, its map, its cut-out and a crop, side by side.

The photo is CC0, by Rachel Michetti, from scikit-image's samples.
"""

from pathlib import Path

from PIL import Image

import standout

HERE = Path(__file__).parent

photo = Image.open(HERE / "coffee.jpg")
result = standout.detect(photo)
panels = [
    photo,
    Image.fromarray((result.map * 255).round().astype("uint8")),
    result.cutout(background="#dfe7ef"),
    result.crop(size=(400, 400)),
]
sheet, left = Image.new("RGB", (3 * 612 + 400, 400), "white"), 0
for panel in panels:
    sheet.paste(panel, (left, 0))
    left += panel.width + 12
sheet.resize((1400, 250), Image.Resampling.LANCZOS).save(
    HERE.parent / "docs/readme.jpg", quality=88
)
