"""The page of --serve, and what its server refuses."""
import http.client
import json
import os
import re
import shutil
import socket
import subprocess
from typing import Any

from chromium import psnr, wait_for
from fixture import PROGRAM, ROOT, BrowserTest, browser

TRAINED = ROOT / "tests/nerf/data/demo-v3.hlight"
SMALL = ["--downscale", "8", "--set", "training.batch_size=2048", "--max_splats", "500"]
NAME = 'a "<b>é'
VIEW = {"position": [0, -3, 1], "target": [0, 0, 0], "up": [0, 0, 1], "fov": 40,
        "width": 32, "height": 24}


class LiveView(BrowserTest):
    def serve(self, *arguments: str) -> None:
        shutil.copy(TRAINED, self.folder / f"{NAME}.hlight")
        log = self.folder / "log"
        with log.open("w") as stream:
            self.program = subprocess.Popen(
                [PROGRAM, str(ROOT / "data/demo"), f"{NAME}.hlight", "--no-gui", "--backend", "cpu",
                 "--serve", "0", *SMALL, *arguments],
                cwd=self.folder, stdout=subprocess.DEVNULL, stderr=stream,
                env={**os.environ, "OMP_NUM_THREADS": "1", "XDG_STATE_HOME": str(self.folder),
                     "TMPDIR": str(self.folder)})
        self.addCleanup(self.program.wait)
        self.addCleanup(self.program.kill)
        found = wait_for(lambda: re.search(r"(http://127.0.0.1:(\d+)/\?token=(\w{32}))\n.*ssh -L ",
                                           log.read_text()), "the address")
        self.address, self.port, self.token = found[1], int(found[2]), found[3]
        wait_for(self.work, "the model")

    def ask(self, path: str, body: Any = None, **headers: str) -> tuple[int, bytes]:
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        text = body if body is None or isinstance(body, str) else json.dumps(body)
        connection.request("GET" if body is None else "POST",
                           path if "?" in path else f"{path}?token={self.token}", text, headers)
        response = connection.getresponse()
        answer = response.status, response.read()
        connection.close()
        return answer

    def work(self) -> Any:
        return json.loads(self.ask("/state")[1])["work"]

    def test_the_picture_follows_the_controls_and_the_page_reconnects(self) -> None:
        self.serve()
        tab = self.new_tab(120, 90)
        tab.open(self.address)
        seen = [tab.picture()]
        self.assertGreater(seen[0].std(), 0.05)
        self.assertEqual(tab.text("h1"), NAME)

        def assert_picture_changes(what: str) -> None:
            wait_for(lambda: psnr(tab.picture(), seen[-1]) < 32, what)
            seen.append(tab.picture())
        tab.drag((10, 5), (40, 5))
        assert_picture_changes("a turned view")
        tab.choose("#mode", "normals")
        assert_picture_changes("the normals")
        tab.value("document.querySelector('#cameras').click()")
        tab.value("document.querySelector('#crop').click()")
        assert_picture_changes("the cameras and the crop box")
        wait_for(lambda: self.work()["crop"], "the crop box")
        self.assertEqual(tab.errors(), [])
        self.assertTrue(all(self.token in address for address in tab.requests()))

        network = {"latency": 0, "downloadThroughput": -1, "uploadThroughput": -1}
        tab.call("Network.emulateNetworkConditions", offline=True, **network)
        tab.until("document.querySelector('#banner').textContent.includes('reconnect')")
        self.assertTrue(tab.value("document.querySelector('#save').matches(':disabled')"))
        tab.choose("#mode", "opacity")
        tab.call("Network.emulateNetworkConditions", offline=False, **network)
        tab.until("document.querySelector('#banner').hidden")
        tab.until("document.querySelector('#save').matches(':enabled')")
        assert_picture_changes("the mode that was chosen meanwhile")

    def test_a_run_is_trained_saved_downloaded_and_finished(self) -> None:
        self.serve()
        downloads = self.folder / "downloads"
        browser().call("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(downloads))
        tab = self.new_tab(340, 400)
        tab.call("Network.setBlockedURLs", urls=["*/frame?*"])  # Frames would only cost time.
        tab.open(self.address)
        tab.until("document.querySelector('#activity').textContent === 'paused'")
        tab.press("p")
        self.assert_controls_fit_and_have_names(tab)
        first = self.work()["step"]

        def pause() -> None:
            tab.until("document.querySelector('#train-label').textContent === 'Pause'")
            tab.click("#train")
            tab.until("document.querySelector('#train-label').textContent === 'Train'")

        def download(kind: str) -> bytes:
            tab.choose("#download-kind", kind)
            tab.until("!document.querySelector('#download').disabled")
            tab.click("#download")
            file, = wait_for(lambda: list(downloads.glob(f"*.{kind}")), "the download")
            return bytes(file.read_bytes())
        tab.click("#extend")
        pause()
        self.assertGreater(self.work()["step"], first)
        self.assertGreater(self.work()["progress"], 0)
        tab.until("!document.querySelector('#loss[hidden], #psnr[hidden]')")
        self.assertTrue(tab.value("document.querySelector('#no-psnr').hidden"))
        tab.click("#save")
        tab.until("document.querySelector('#toast').textContent.startsWith('saved')")
        self.assertTrue((self.folder / f"{NAME}-2.hlight").exists())
        self.assertTrue(download("hlight").startswith(b"HLIGHT"))

        tab.click("#make_splats")
        tab.until("!document.querySelector('#shown-row').hidden")
        pause()
        self.assertIn(b"text/x-splats", download("html"))
        tab.click("#finish")
        self.assertEqual(self.program.wait(), 0)
        self.assertEqual(list(self.folder.glob("hashlight-*")), [])
        tab.until("document.querySelector('#banner').textContent.includes('is finished')")

    def test_a_stalled_client_holds_nothing_up(self) -> None:
        self.serve("--n_steps", "1000000", "--report", "report.json")
        self.assertEqual(self.ask("/view", VIEW)[0], 204)
        for text in (f"GET /frame?token={self.token} HTTP/1.1\r\nHost: localhost\r\n\r\n", "GET /"):
            stalled = socket.create_connection(("127.0.0.1", self.port))
            self.addCleanup(stalled.close)
            stalled.sendall(text.encode())
        first = self.work()["step"]
        wait_for(lambda: self.work()["step"] > first + 2, "further steps")
        self.assertEqual(self.ask("/finish", {})[0], 204)
        self.assertEqual(self.program.wait(), 0)
        self.assertTrue((self.folder / "report.json").exists())

    def test_refusals(self) -> None:
        self.serve()
        for path in ("/", "/state", "/model", "/frame", "/download"):
            self.assertEqual(self.ask(path + "?")[0], 403)
            self.assertEqual(self.ask(path + "?token=" + "0" * 32)[0], 403)
        self.assertEqual(self.ask("/resume?", {})[0], 403)
        self.assertEqual(self.ask("/resume", {}, Host="example.org")[0], 403)
        self.assertEqual(self.ask("/resume", {}, Origin="http://example.org")[0], 403)
        self.assertEqual(self.ask("/resume")[0], 404)
        self.assertFalse(self.work()["training"])
        self.assertEqual(self.ask("/state", Host="localhost", Origin="http://localhost")[0], 200)
        self.assertEqual(self.ask("/log")[0], 404)
        self.assertEqual(self.ask("/export", {"kind": "../log"})[0], 400)
        self.assertEqual(self.ask("/view", " " * 5000)[0], 413)
        self.assertEqual(self.ask("/view", {**VIEW, "width": 5000})[0], 400)
        self.assertEqual(self.ask("/view", "[")[0], 400)
        wait_for(lambda: 429 in [self.ask("/pause", {})[0] for _ in range(100)], "the limit")

        second = subprocess.run([PROGRAM, "--no-gui", "--serve", str(self.port)], cwd=self.folder,
                                capture_output=True, text=True)
        self.assertEqual(second.returncode, 1)
        self.assertIn("in use", second.stderr)
