"""Running a saliency network with ONNX Runtime: the built-in one, or a user's own."""

import os

# Unless this is set before it loads, ONNX Runtime reports its use to its maker over the network.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
