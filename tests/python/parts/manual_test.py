"""The code in docs/python-parts.md, in the order in which it stands there."""
import re
from pathlib import Path

import pytest

PAGE = Path(__file__).resolve().parents[3] / "docs/python-parts.md"


@pytest.fixture(scope="module")
def names():
    return {}


def run(names, with_torch):
    for block in re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL):
        if ("import torch" in block) == with_torch:
            exec(block, names)


def test_the_manuals_code_runs(names):
    run(names, with_torch=False)
    assert names["features"].shape == (1000, 32)
    assert not names["network"].grid.table(-1).any()
    assert names["looks"].textures[0].any()


def test_its_pytorch_code_runs(names):
    torch = pytest.importorskip("torch")
    if not names:
        run(names, with_torch=False)
    if names["tracer"].device != "cpu" and not torch.cuda.is_available():
        pytest.skip("needs a PyTorch for the GPU")
    run(names, with_torch=True)
    assert names["texture"].grad.any() and names["field"].params.grad.any()
