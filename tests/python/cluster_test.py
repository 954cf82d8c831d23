"""Runs examples/cluster on loopback."""
import csv
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import hashlight

distributed = pytest.importorskip("distributed")

SCRIPT = Path(__file__).parents[2] / "examples/cluster/train_all.py"
COMMAND = [sys.executable, SCRIPT, "captures", "results", "--downscale", "8", "--n_steps", "20"]
STARTED = re.compile(r"(\w+): started in process (\d+)")


def read_table():
    with open("results/results.csv") as stream:
        return {Path(row["capture"]).name: row for row in csv.DictReader(stream)}


def kill_if_unfinished(name, worker):
    os.kill(worker, signal.SIGSTOP)
    is_unfinished = not Path("results", name, "done.json").exists()
    os.kill(worker, signal.SIGKILL if is_unfinished else signal.SIGCONT)
    return is_unfinished


def run_and_kill_a_worker():
    """Returns the capture that lost its worker, and all that were started."""
    killed, started = None, []
    with subprocess.Popen([*COMMAND, "--cpu_workers", "2"], stderr=subprocess.PIPE, text=True,
                          env=os.environ | {"OMP_NUM_THREADS": "1"}) as script:
        for line in script.stderr:
            print(line, end="")
            if match := STARTED.search(line):
                name, worker = match[1], int(match[2])
                started.append(name)
                if not killed and name != "bad" and kill_if_unfinished(name, worker):
                    killed = name
    assert script.returncode == 1
    return killed, started


def test_a_bad_capture_a_killed_worker_and_a_second_run():
    Path("captures/bad").mkdir(parents=True)
    Path("captures/bad/transforms.json").write_text('{"frames": [')
    for name in "abc":
        Path("captures", name).symlink_to(hashlight.DEMO)

    killed, started = run_and_kill_a_worker()
    assert started.count(killed) == 2
    first = read_table()
    assert {name: row["status"] for name, row in first.items()} == {
        "a": "done", "b": "done", "bad": "failed", "c": "done"}
    assert "transforms.json" in first["bad"]["error"]
    assert len({first[name]["psnr"] for name in "abc"}) == 1
    assert float(first[killed]["psnr"]) > 5
    assert hashlight.Testbed(f"results/{killed}/model.hlight", backend="cpu").stats.step == 20

    # Only the results that are half written are made again, here on a cluster that runs already.
    Path("captures/bad/transforms.json").unlink()
    Path("captures/bad").rmdir()
    models = {name: Path("results", name, "model.hlight") for name in "abc"}
    untouched = models["a"].stat().st_mtime_ns
    os.truncate(models["b"], 1000)
    Path("results/c/done.json").unlink()
    with distributed.LocalCluster(
            n_workers=1, threads_per_worker=1, processes=False, protocol="tcp://", host="127.0.0.1",
            dashboard_address="127.0.0.1:0", worker_dashboard_address="127.0.0.1:0") as cluster:
        second = subprocess.run([*COMMAND, "--scheduler", cluster.scheduler_address],
                                stdout=subprocess.PIPE, text=True, check=True)
    assert "1 of 3 are done already" in second.stdout
    assert [row["status"] for row in read_table().values()] == ["done"] * 3
    assert read_table()["a"] == first["a"]
    assert models["a"].stat().st_mtime_ns == untouched
    assert hashlight.Testbed(models["b"], backend="cpu").stats.step == 20
    assert Path("results/c/done.json").exists()
