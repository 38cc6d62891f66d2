"""Where fcagraph keeps what belongs to one user."""

import os
from pathlib import Path


def data_folder() -> Path:
    """FCAGRAPH_HOME, or else the system's folder for a user's data."""
    if chosen := os.environ.get("FCAGRAPH_HOME"):
        return Path(chosen).expanduser()
    import platformdirs

    return platformdirs.user_data_path("fcagraph", appauthor=False)
