"""The live view in a browser."""
from __future__ import annotations

import html
import weakref

from . import _core
from ._task import Task


class LiveView:
    """What `Testbed.serve` gives. A notebook shows it in the cell.

    It goes on until `close`, the end of its `with` block, or the end of its testbed.
    """

    url: str
    """Its address, with the token that gives control of the model."""

    def __init__(self, model: _core.Model, url: str) -> None:
        self.url = url
        self._model = weakref.ref(model)
        # Its thread must have ended before the process takes the GPU's runtime down.
        weakref.finalize(model, _stop, self._model, url)

    def close(self) -> None:
        """Stops the server. The model stays as it is."""
        _stop(self._model, self.url)

    def __enter__(self) -> LiveView:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<LiveView at {self.url}>"

    def _repr_html_(self) -> str:
        url = html.escape(self.url)
        return (f'<iframe src="{url}" allow="fullscreen" style="width: 100%; height: 540px; '
                f'border: 0"></iframe><a href="{url}" target="_blank">Open it in a tab</a>')


def _stop(reference: weakref.ref[_core.Model], url: str) -> None:
    if model := reference():
        model.stop_serving(Task("closing", False), url)
