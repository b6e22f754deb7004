"""python -m training.prepare COMMAND ..."""

from cyclopts import App

from training.drawn.catalogue import drawn
from training.prepare.heads import heads
from training.prepare.sets import cars, msra, portraits
from training.prepare.teaching import label, more_heads
from training.prepare.voc import voc

if __name__ == "__main__":
    app = App("python -m training.prepare", version_flags=[])
    for command in portraits, cars, msra, voc, heads, label, more_heads, drawn:
        app.command(command)
    app()
