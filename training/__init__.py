"""How the local reader's model is made. None of this is installed with tieout."""

import tieout  # noqa: F401  # switches onnxruntime's telemetry off before anything imports it
