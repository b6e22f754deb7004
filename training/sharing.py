"""python -m training.sharing MODEL OUT: store a model without the matrices that precise.onnx holds.

A run with `--adapt` leaves DINOv2's matrices as they are. They are most of the file, so the
package has them once, and the adapted model refers to them as ONNX's external data.
"""

from pathlib import Path

import onnx
from cyclopts import run
from onnx.external_data_helper import ExternalDataInfo, set_external_data

from standout.network.files import BUILT_IN
from standout.storage import write_atomically

BASE = BUILT_IN["precise"].with_name("precise.onnx")


def share(model: Path, out: Path, /) -> None:
    """Write MODEL to OUT, which then runs only from the folder of the built-in precise.onnx."""
    whole, base = read_whole(model), BASE.read_bytes()
    for weight in whole.graph.initializer:
        if weight.data_type == onnx.TensorProto.INT8 and (at := base.find(weight.raw_data)) >= 0:
            set_external_data(weight, BASE.name, at, len(weight.raw_data))
            weight.ClearField("raw_data")
    write_atomically(out, whole.SerializeToString())


def read_whole(path: Path) -> onnx.ModelProto:
    """Return a model with all its weights. `onnx.load` refuses the links that installers make."""
    model = onnx.load(path, load_external_data=False)
    for weight in model.graph.initializer:
        if weight.external_data:
            place = ExternalDataInfo(weight)
            with path.with_name(place.location).open("rb") as file:
                file.seek(place.offset)
                weight.raw_data = file.read(place.length)
            weight.ClearField("external_data")
            weight.ClearField("data_location")
    return model


if __name__ == "__main__":
    run(share)
