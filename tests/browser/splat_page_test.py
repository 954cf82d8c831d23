"""The page that --save_page writes, opened from disk."""
import json
import math
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from chromium import Tab, pixels_of, psnr, wait_for
from fixture import BrowserTest

WIDTH, HEIGHT = 320, 240
TITLE = "</title><script>alert(1)</script> \"{{splats}}\" & 'é"
UP = np.array([0, -1.0, 0])  # By the custom of PLY files.


def write_splats(file: Path) -> None:
    """A shiny ball of large splats, and enough invisible ones in it to fill a second batch."""
    shown, count = 1500, 66_000
    random = np.random.default_rng(1)
    ways = random.normal(size=(count, 3))
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    columns = np.hstack([
        ways * random.uniform(0.8, 1, (count, 1)), random.normal(0, 0.8, (count, 3)),
        random.normal(0, 0.08, (count, 45)), random.normal(0.5, 1.5, (count, 1)),
        random.uniform(-4, -2.2, (count, 3)), random.normal(size=(count, 4))])
    columns[shown:, 3:51], columns[shown:, 51] = 0, -20
    names = ["x", "y", "z", *(f"f_dc_{i}" for i in range(3)), *(f"f_rest_{i}" for i in range(45)),
             "opacity", *(f"scale_{i}" for i in range(3)), *(f"rot_{i}" for i in range(4))]
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {count}",
              *(f"property float {name}" for name in names), "end_header\n"]
    file.write_bytes("\n".join(header).encode() + columns.astype("<f4").tobytes())


def camera_file(view: NDArray[np.float64]) -> str:
    back = (view[:3] - view[3:6]) / distance(view)
    right = np.cross(UP, back) / np.linalg.norm(np.cross(UP, back))
    pose = np.vstack([np.array([right, np.cross(back, right), back, view[:3]]).T, [0, 0, 0, 1]])
    focal = HEIGHT / 2 / math.tan(math.radians(view[6] / 2))
    return json.dumps({"w": WIDTH, "h": HEIGHT, "fl_x": focal, "fl_y": focal,
                       "frames": [{"file_path": "view.png", "transform_matrix": pose.tolist()}]})


def distance(view: NDArray[np.float64]) -> float:
    return float(np.linalg.norm(view[:3] - view[3:6]))


def next_view(tab: Tab, last: NDArray[np.float64] | None = None) -> NDArray[np.float64]:
    """The position, the target and the field of view in the address, once they have changed."""
    def numbers() -> list[float]:
        text = tab.value("location.hash").partition("=")[2]
        found = [float(number) for number in text.split(",") if number]
        return [] if last is not None and found == list(last) else found
    return np.array(wait_for(numbers, "a new view in the address"))


def view_at_rest(tab: Tab) -> NDArray[np.float64]:
    tab.until_sharp()
    tab.value("new Promise(done => setTimeout(done, 400))")  # The address is written by a timer.
    return next_view(tab)


class SplatPage(BrowserTest):
    address: str

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        write_splats(cls.folder / "ball.ply")
        cls.run_program("ball.ply", "--save_page", "ball.html", "--page_title", TITLE)
        cls.run_program("ball.ply", "--save_page", "small.html", "--max_splats", "300")
        cls.address = (cls.folder / "small.html").as_uri()

    def open(self, fragment: str = "", touch: bool = False) -> Tab:
        tab = self.new_tab(WIDTH, HEIGHT, touch)
        tab.open(self.address + fragment)
        tab.until_sharp()
        return tab

    def test_it_shows_what_the_program_renders_and_asks_for_nothing(self) -> None:
        view = np.array([1.5, -1, -1.8, 0.2, 0, 0, 50])
        tab = self.new_tab(WIDTH, HEIGHT)
        address = (self.folder / "ball.html").as_uri()
        tab.open(address + "#view=" + ",".join(map(str, view)))
        picture = tab.picture()
        (self.folder / "view.json").write_text(camera_file(view))
        for model in ("ball.ply", "ball.html"):
            self.run_program(model, "--screenshot_transforms", "view.json", "--screenshot_dir", ".")
            rendered = pixels_of((self.folder / "view.png").read_bytes())
            print(f"the page agrees with {model} to {psnr(picture, rendered):.1f} dB")
            self.assertGreater(rendered.std(), 0.1)
            self.assertGreater(psnr(picture, rendered), 35)
            (self.folder / "view.png").unlink()
        self.assertEqual(tab.requests(), [address])
        self.assertEqual(tab.errors(), [])
        self.assertEqual((tab.value("document.title"), tab.text("h1")), (TITLE, TITLE))

    def test_mouse_and_keys_move_the_view_and_its_link_shows_the_same(self) -> None:
        tab = self.open()
        home = tab.picture()
        tab.drag((100, 120), (160, 130))
        turned = next_view(tab)
        tab.drag((100, 120), (130, 120), "right")
        panned = next_view(tab, turned)
        np.testing.assert_allclose(panned[:3] - turned[:3], panned[3:6] - turned[3:6], atol=1e-3)
        tab.call("Input.dispatchMouseEvent", type="mouseWheel", x=9, y=99, deltaX=0, deltaY=-120)
        zoomed = next_view(tab, panned)
        self.assertLess(distance(zoomed), 0.9 * distance(panned))
        tab.press("w", "KeyW", ("keyDown",))
        next_view(tab, zoomed)
        tab.press("w", "KeyW", ("keyUp",))
        flown = view_at_rest(tab)
        self.assertGreater(np.dot(flown[:3] - zoomed[:3], zoomed[3:6] - zoomed[:3]), 0)

        moved = tab.picture()
        self.assertLess(psnr(moved, home), 25)
        tab.open(tab.value("location.href"))
        self.assertGreater(psnr(tab.picture(), moved), 40)
        tab.press("r")
        tab.until("location.hash === ''")
        self.assertGreater(psnr(tab.picture(), home), 40)
        tab.click("#full-screen")
        tab.until("document.fullscreenElement !== null")
        self.assertEqual(tab.errors(), [])

    def test_a_drag_steers_a_flight(self) -> None:
        tab = self.open("#view=0,0,-3,0,0,0,50")
        tab.press("e", "KeyE", ("keyDown",))
        tab.drag((100, 120), (160, 120))
        tab.press("e", "KeyE", ("keyUp",))
        view = view_at_rest(tab)
        np.testing.assert_allclose(view[[0, 2]], [0, -3], atol=1e-3)  # It has only risen.
        self.assertGreater(abs(view[3]), 0.3)

    def test_fingers_pinch_and_focus_on_a_phone(self) -> None:
        tab = self.open("#view=0,0,-3,0,0,0,50", touch=True)
        start = next_view(tab)
        tab.touch([(140, 120), (180, 120)], [(120, 120), (200, 120)])
        pinched = next_view(tab, start)
        self.assertAlmostEqual(distance(pinched), 1.5, delta=0.1)
        tab.value("location.hash = 'view=0,0,-3,0,0,0,50'")
        tab.until_sharp()
        now = time.time()
        for delay in (0, 0.1):
            tab.touch([(150, 110)], at=now + delay)
        focused = next_view(tab, start)
        np.testing.assert_allclose(focused[:3], start[:3])
        self.assertAlmostEqual(float(np.linalg.norm(focused[3:6])), 0.9, delta=0.15)
        for size in ((320, 568), (568, 320)):
            tab.resize(*size, touch=True)
            tab.until(f"document.getElementById('picture').height === {size[1]}")
            self.assert_controls_fit_and_have_names(tab)

    def test_the_tour_follows_the_camera_path_until_a_drag_ends_it(self) -> None:
        keys = [{"R": [0, 0, 0, 1], "T": [0.5, 0.5, z], "fov": 33, "scale": 1, "slice": 0}
                for z in (1.5, 2)]
        (self.folder / "path.json").write_text(json.dumps({"path": keys, "duration_seconds": 0.5}))
        self.run_program("small.html", "path.json", "--save_page", "tour.html")
        tab = self.new_tab(WIDTH, HEIGHT)
        tab.open((self.folder / "tour.html").as_uri())
        tab.click("#tour")
        tab.until("location.hash.endsWith(',33') && !document.querySelector('.running')")

        tab.open(self.address)  # Without a path it circles the subject.
        tab.press(" ")
        first = next_view(tab)
        self.assertAlmostEqual(distance(next_view(tab, first)), distance(first), delta=0.01)
        self.assertEqual(tab.text("#tour-label"), "Pause")
        tab.drag((100, 120), (110, 120))
        self.assertEqual(tab.text("#tour-label"), "Tour")

    def test_it_recovers_from_a_lost_context(self) -> None:
        tab = self.open()
        before = tab.picture()
        tab.value("""window.loser = document.getElementById('picture').getContext('webgl2')
            .getExtension('WEBGL_lose_context'); loser.loseContext()""")
        tab.until("!document.querySelector('#banner').hidden")
        tab.value("loser.restoreContext()")
        tab.until("document.querySelector('#banner').hidden")
        self.assertGreater(psnr(tab.picture(), before), 50)

    def test_without_webgl_or_with_a_cut_file_it_says_why(self) -> None:
        tab = self.new_tab(WIDTH, HEIGHT)
        text = (self.folder / "small.html").read_text()
        (self.folder / "cut.html").write_text(text[:-500])
        tab.open((self.folder / "cut.html").as_uri())
        tab.until("document.querySelector('#banner').textContent.includes('cut short')")

        tab.call("Page.addScriptToEvaluateOnNewDocument",
                 source="HTMLCanvasElement.prototype.getContext = () => null")
        tab.open(self.address)
        self.assertIn("no WebGL 2", tab.text("#banner"))
        self.assertGreater(pixels_of(tab.screenshot())[150:200, 120:200].mean(), 0.1)
        self.assertEqual(tab.errors(), [])

    def test_it_works_in_a_sandboxed_frame(self) -> None:
        expected = self.open().picture()[60:170]
        (self.folder / "outer.html").write_text(
            f'<body style="margin: 0"><iframe sandbox="allow-scripts" src="small.html" '
            f'width="{WIDTH}" height="{HEIGHT}" style="border: 0; display: block"></iframe>')
        tab = self.new_tab(WIDTH, HEIGHT)
        tab.open((self.folder / "outer.html").as_uri())

        def agreement() -> float:
            return psnr(pixels_of(tab.screenshot())[60:170], expected)
        wait_for(lambda: agreement() > 40, "the splats in the frame")
        tab.drag((100, 120), (200, 120))
        wait_for(lambda: agreement() < 25, "a turned view in the frame")
