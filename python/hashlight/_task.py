"""What a call that takes time tells the user: its progress, its warnings and its notes."""
from __future__ import annotations

import logging
import sys
import time
from contextlib import suppress

from ._errors import warn

BAR_CELLS = 20
SECONDS_BETWEEN_BARS = 0.1
SECONDS_BETWEEN_LINES = 5.0


class Task:
    """Shows progress as a bar in a terminal or a notebook, and as occasional lines in a log."""

    def __init__(self, title: str, shown: bool) -> None:
        self._title = title
        self._shown = shown
        self._last_shown = time.monotonic()
        self._bar_length = 0

    def __enter__(self) -> Task:
        return self

    def __exit__(self, *exception: object) -> None:
        self._wipe()

    def update(self, share: float, detail: str) -> None:
        """`share` runs from 0 to 1."""
        waited = time.monotonic() - self._last_shown
        if not self._shown or waited < SECONDS_BETWEEN_BARS:
            return
        share = min(1.0, max(0.0, share))
        if _redraws_lines():
            bar = ("█" * int(share * BAR_CELLS)).ljust(BAR_CELLS, "░")
            line = f"{self._title} {bar} {share:4.0%}  {detail}".ljust(self._bar_length)
            self._bar_length = len(line)
            _write("\r" + line)
        elif waited >= SECONDS_BETWEEN_LINES:
            _write(f"{self._title} {share:.0%}  {detail}\n")
        else:
            return
        self._last_shown = time.monotonic()

    def hear(self, text: str, is_warning: bool) -> None:
        """What is no warning goes to the logger "hashlight"."""
        self._wipe()
        if is_warning:
            warn(text)
        else:
            logging.getLogger("hashlight").info("%s", text)

    def _wipe(self) -> None:
        if self._bar_length:
            _write("\r" + " " * self._bar_length + "\r")
            self._bar_length = 0


def _redraws_lines() -> bool:
    with suppress(AttributeError, ValueError):
        return "ipykernel" in sys.modules or sys.stderr.isatty()
    return False


def _write(text: str) -> None:
    """A stream that is missing, closed or full is not worth losing the work for."""
    with suppress(AttributeError, OSError, ValueError):
        sys.stderr.write(text)
        sys.stderr.flush()
