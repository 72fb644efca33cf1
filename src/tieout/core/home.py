"""Where tieout keeps the user's data."""

import os
from pathlib import Path


def data_folder() -> Path:
    """The folder named by `TIEOUT_HOME`, or the system's usual one. Made private on first use."""
    if chosen := os.environ.get("TIEOUT_HOME"):
        folder = Path(chosen)
    else:
        from platformdirs import user_data_path

        folder = user_data_path("tieout", appauthor=False)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
