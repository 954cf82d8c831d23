"""Errors and warnings, in the words of Python where the library uses the command line's."""
from __future__ import annotations

import re
import sys
import warnings
from types import FrameType

_NUMBER = r"(\d+(?:\.\d+)?(?:e[-+]\d+)?)"
_KEYWORDS = {
    r"--(backend|masks|network) (cpu|cuda|object|ignore|fast)": r'\1="\2"',
    rf"--(depth_scale|downscale|holdout) {_NUMBER}": r"\1=\2",
    r"--(invert_poses|opencv_axes|transpose_rotations)": r"\1=True",
    r"--network, --set and --refine flags": "network and config",
    r"--(capture_\w+|depth_scale|device|downscale|holdout|max_device_mib|max_splats)": r"\1",
    rf"--set ([\w.]+)={_NUMBER}": r'config={"\1": \2}',
    r"--refine_poses=false": 'config={"training.refine_poses": False}',
    r"--serve 0": "port=0",
    r"--save_splats": "save_splats",
    r"--crop": "Testbed.crop",
    r"--environment": "Testbed.light",
    r"--screenshot_dir": "Testbed.render",
    r"--inspect": "the command line's --inspect",
}


def in_keywords(text: str) -> str:
    """Replaces the flags that a message of the library names, but nothing within a file's name."""
    for flag, keyword in _KEYWORDS.items():
        text = re.sub(rf"(?<![^\s(])(?<!line's ){flag}(?![\w/-]|\.\w)", keyword, text)
    return text


class Error(RuntimeError):
    """A failure that the user can act on. Its text gives the cause and the remedy."""

    __module__ = "hashlight"

    def __init__(self, text: str = "") -> None:
        super().__init__(in_keywords(text))


class HashlightWarning(UserWarning):
    """Something that is likely to spoil the result. Its text gives the remedy."""


def warn(text: str) -> None:
    """Issues the warning at the line that called into the package."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__name__", "").startswith("hashlight."):
        frame, level = frame.f_back, level + 1
    warnings.warn(in_keywords(text), HashlightWarning, stacklevel=level)
