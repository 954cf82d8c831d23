"""What the tests of both pages share: one browser, the program, and a scratch folder."""
import functools
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from chromium import Chromium, Tab

PROGRAM = os.environ["HASHLIGHT_EXECUTABLE"]
ROOT = Path(__file__).resolve().parents[2]


@functools.cache
def browser() -> Chromium:
    return Chromium()


class BrowserTest(unittest.TestCase):
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)

    @classmethod
    def run_program(cls, *arguments: str) -> None:
        subprocess.run([PROGRAM, "--no-gui", "--backend", "cpu", *arguments], cwd=cls.folder,
                       check=True, stdout=subprocess.DEVNULL)

    def new_tab(self, width: int, height: int, touch: bool = False) -> Tab:
        tab = Tab(browser(), width, height, touch)
        self.addCleanup(tab.close)
        return tab

    def assert_controls_fit_and_have_names(self, tab: Tab) -> None:
        faults = tab.value("""[...document.querySelectorAll('button, select, input')].filter(e => {
            const box = e.getBoundingClientRect();
            const name = e.ariaLabel || e.labels.length || e.textContent.trim();
            return !name || e.tabIndex < 0 || box.left < 0 || box.right > innerWidth;
        }).map(e => e.outerHTML)""")
        self.assertEqual(faults, [])
