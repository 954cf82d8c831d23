"""The package as a whole: its version and its types."""
import re
from pathlib import Path

import hashlight

ROOT = Path(__file__).resolve().parents[2]


def test_the_version_is_the_projects():
    stated = re.search(r"project\(Hashlight VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())
    assert hashlight.__version__ == stated[1]
