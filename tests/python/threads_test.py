"""Threads, signals, callbacks and the live view, none of which may harm the model."""
import gc
import json
import signal
import subprocess
import sys
import threading
import time
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

import hashlight

FOR_EVER = 10**6


@contextmanager
def signal_soon(handler):
    earlier = signal.signal(signal.SIGALRM, handler)
    signal.setitimer(signal.ITIMER_REAL, 0.3)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, earlier)


def render_for_ever(testbed):
    testbed.render(testbed.home_view.resized(64, 16384), spp=4096)


def ask(view, path, body=None):
    request = urllib.request.Request(
        view.url.replace("/?", path + "?"), None if body is None else json.dumps(body).encode())
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(request, timeout=60) as response:
        return response.read()


def wait_for(view, condition):
    deadline = time.monotonic() + 60
    while not condition(state := json.loads(ask(view, "/state"))["work"]):
        assert time.monotonic() < deadline, state
        time.sleep(0.02)


@pytest.mark.parametrize("work", [lambda testbed: testbed.train(steps=FOR_EVER), render_for_ever])
def test_ctrl_c_ends_the_call_and_not_the_model(untrained, work):
    with signal_soon(signal.default_int_handler), pytest.raises(KeyboardInterrupt):
        work(untrained)
    step = untrained.stats.step
    assert untrained.train(steps=2).step == step + 2


def test_a_signal_handler_cannot_enter_a_call_that_is_under_way(untrained):
    with signal_soon(lambda *_: untrained.save("a.hlight")):
        with pytest.raises(hashlight.Error, match="another call"):
            render_for_ever(untrained)
    untrained.save("a.hlight")


def test_a_callback_may_use_the_model_but_not_train_it(untrained):
    def callback(stats):
        untrained.render(spp=1)
        untrained.save(f"{stats.step}.hlight")
        untrained.train(steps=1)

    with pytest.raises(hashlight.Error, match="is training"):
        untrained.train(steps=FOR_EVER, callback=callback, every=0)
    assert hashlight.Testbed("1.hlight", backend="cpu").stats.step == 1
    assert untrained.train(steps=1).step == 2


def test_threads_take_turns_with_training(untrained):
    started, done = threading.Event(), threading.Event()
    camera = untrained.home_view.resized(8, 8)
    with ThreadPoolExecutor(4) as pool:
        training = pool.submit(untrained.train, FOR_EVER, every=0,
                               callback=lambda _: started.set() or not done.is_set())
        try:
            assert started.wait(60)
            assert all(picture.shape == (8, 8, 4)
                       for picture in pool.map(untrained.render, [camera] * 12))
        finally:
            done.set()
    assert 0 < training.result().step < FOR_EVER


def test_python_may_end_while_threads_and_a_live_view_work():
    script = """if True:
        import threading, time, hashlight
        scene = hashlight.open_scene(hashlight.DEMO, downscale=8)
        testbed = hashlight.Testbed(scene, backend="cpu", config={"training.batch_size": 4096})
        testbed.serve(0)
        threading.Thread(target=testbed.train, kwargs=dict(every=0), daemon=True).start()
        while testbed.stats.step < 3:
            time.sleep(0.01)
    """
    assert subprocess.run([sys.executable, "-c", script], timeout=120).returncode == 0


def test_the_live_view_follows_python_and_obeys_the_browser(untrained):
    with untrained.serve(0) as view:
        assert f'<iframe src="{view.url}"' in view._repr_html_()
        assert untrained.train(steps=3).step == 3
        wait_for(view, lambda state: state["step"] == 3 and not state["training"])
        untrained.crop = untrained.bounds
        wait_for(view, lambda state: state["crop"])

        stopped_at = untrained.train(steps=FOR_EVER, callback=lambda _: False, every=0).step
        assert stopped_at > 3
        ask(view, "/resume", {})
        wait_for(view, lambda state: state["step"] > stopped_at)
        ask(view, "/pause", {})
        wait_for(view, lambda state: not state["training"])
        step = untrained.stats.step
        assert untrained.train(steps=2).step == step + 2
    with pytest.raises(urllib.error.URLError):
        ask(view, "/state")


def test_the_live_view_follows_splats_and_a_new_frame(trained):
    with trained.serve(0) as view:
        assert trained.make_splats(steps=3, max_splats=500).step == 3
        wait_for(view, lambda state: state["splats"] == trained.n_splats)
        trained.shows_splats = False
        wait_for(view, lambda state: state["step"] == trained.stats.step)
        before = ask(view, "/model")
        trained.level()
        trained.scale = 3
        wait_for(view, lambda _: ask(view, "/model") != before)


def test_a_failure_of_training_is_raised_under_the_live_view_too(untrained):
    untrained.train(steps=5)
    untrained.configure({"optimizer": dict(learning_rate=10, beta2=0, epsilon=1e-30, l2_reg=0),
                         "training": dict(occupancy_interval=1000, grid_decay=10)})
    with untrained.serve(0), pytest.warns(hashlight.HashlightWarning, match="went back"):
        with pytest.raises(hashlight.Error, match="diverged"):
            untrained.train(steps=300)


def test_a_live_view_ends_with_its_testbed(scene):
    view = hashlight.Testbed(scene, backend="cpu").serve(0)
    gc.collect()
    with pytest.raises(urllib.error.URLError):
        ask(view, "/state")
    view.close()
