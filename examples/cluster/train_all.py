#!/usr/bin/env python3
"""Trains each capture in a folder on a Dask cluster, and writes a table of the results."""
import argparse
import csv
import io
import json
import os
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import dask
import hashlight
from distributed import Client, KilledWorker, LocalCluster, as_completed, get_worker

CAPTURE_SUFFIXES = {".mp4", ".m4v", ".mov", ".mkv", ".avi", ".webm", ".zip"}
COLUMNS = ["capture", "status", "psnr", "ssim", "steps", "train_seconds", "device", "error"]

Backend = Literal["auto", "cuda", "cpu"]
Settings = dict[str, Any]
Result = dict[str, Any]


def write_atomically(file: Path, text: str) -> None:
    """Whatever is killed, the file is either as it was or complete."""
    partial = file.with_name(f".{file.name}.{uuid.uuid4().hex}")
    with partial.open("w", encoding="utf-8", errors="surrogateescape", newline="") as stream:
        stream.write(text)
        stream.flush()
        os.fsync(stream.fileno())
    partial.replace(file)


def is_done(folder: Path, settings: Settings) -> bool:
    """done.json is written last, so it vouches for the files that it lists."""
    try:
        done = json.loads((folder / "done.json").read_text())
        sizes = {name: (folder / name).stat().st_size for name in done["sizes"]}
        return bool(sizes == done["sizes"] and settings == done["settings"])
    except (OSError, ValueError, LookupError, TypeError):
        return False


def result_in(folder: Path, capture: Path) -> Result:
    report: Result = json.loads((folder / "report.json").read_bytes())
    return report | {"capture": capture, "status": "done"}


def train_capture(capture: Path, folder: Path, settings: Settings, backend: Backend) -> None:
    """Runs on a worker. Dask starts it again on another if that one dies."""
    if is_done(folder, settings):
        return
    # In one write, so that the workers' lines do not mix.
    sys.stderr.write(f"{capture.name}: started in process {os.getpid()}\n")
    if backend == "cuda":
        hashlight.use_gpu(get_worker().name)  # A LocalCluster names its workers 0, 1, 2...
    scene = hashlight.open_scene(
        capture, downscale=settings["downscale"], holdout=settings["holdout"], progress=False)
    testbed = hashlight.Testbed(scene, backend=backend, progress=False)
    testbed.train(steps=settings["steps"], seconds=settings["seconds"])

    folder.mkdir(exist_ok=True)
    (folder / "done.json").unlink(missing_ok=True)  # It must not vouch for the new files.
    model, report = folder / "model.hlight", folder / "report.json"
    testbed.save(model)
    testbed.save_report(report)
    sizes = {file.name: file.stat().st_size for file in (model, report)}
    write_atomically(folder / "done.json", json.dumps({"settings": settings, "sizes": sizes}))


@contextmanager
def connect(scheduler: str | None, cpu_workers: int | None) -> Iterator[tuple[Any, Backend]]:
    """Gives a client, and the backend for its workers."""
    if scheduler:
        with Client(scheduler) as client:
            yield client, "auto"
        return
    gpus = 0 if cpu_workers else hashlight.gpu_count()
    workers = gpus or cpu_workers or 1
    # Dask would give each worker's OpenMP a single thread.
    threads = os.environ.get("OMP_NUM_THREADS", max(len(os.sched_getaffinity(0)) // workers, 1))
    dask.config.set({"distributed.nanny.pre-spawn-environ.OMP_NUM_THREADS": threads})
    # It would also drop a worker for good if that was still restarting 15 s after it died.
    dask.config.set({"distributed.deploy.lost-worker-timeout": "365d"})
    # Without their addresses, Dask's status pages would be open to the network.
    cluster = LocalCluster(n_workers=workers, threads_per_worker=1, memory_limit=0,
                           dashboard_address="127.0.0.1:0", worker_dashboard_address="127.0.0.1:0")
    with cluster, Client(cluster) as client:
        yield client, "cuda" if gpus else "cpu"


def train_on_cluster(client: Any, backend: Backend, captures: list[Path], output: Path,
                     settings: Settings) -> Iterator[Result]:
    """Gives a result for each capture as it ends, whether it is done or has failed."""
    def submit(capture: Path) -> Any:
        return client.submit(train_capture, capture, output / capture.name, settings, backend,
                             pure=False)

    def outcome(capture: Path, error: BaseException | None) -> Result:
        if is_done(output / capture.name, settings):
            return result_in(output / capture.name, capture)
        cause = f"{type(error).__name__}: {error}" if error else "the worker's files are not here"
        return {"capture": capture, "status": "failed", "error": cause}

    futures = {submit(capture): capture for capture in captures}
    suspects = []
    for future in as_completed(futures):
        capture, error = futures.pop(future), future.exception()
        if isinstance(error, KilledWorker):
            suspects.append(capture)
        else:
            yield outcome(capture, error)
    # Dask gives up on all that waited on a worker which keeps dying. Alone, only the cause fails.
    for capture in suspects:
        yield outcome(capture, submit(capture).exception())


def write_table(file: Path, results: dict[Path, Result]) -> None:
    text = io.StringIO()
    table = csv.DictWriter(text, COLUMNS, extrasaction="ignore")
    table.writeheader()
    table.writerows(results.values())
    write_atomically(file, text.getvalue())


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("captures", type=Path, help="a folder of scenes, videos and zip archives")
    parser.add_argument("output", type=Path, help="gets a folder for each, and results.csv")
    parser.add_argument("--seconds", type=float, help="for each (default 10 on a GPU, else 60)")
    parser.add_argument("--n_steps", type=positive, help="for each; with both, the first to end")
    parser.add_argument("--downscale", type=positive, default=1, help="shrink the photos N times")
    parser.add_argument("--holdout", type=int, default=0, help="hold out every Nth photo, to score")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--cpu_workers", type=positive, help="use these in place of the GPUs")
    where.add_argument("--scheduler", metavar="ADDRESS", help="use a cluster that is running")
    return parser.parse_args()


def find_captures(folder: Path, output: Path) -> list[Path]:
    if output == folder:
        sys.exit(f"{output}: holds the captures; give the results a folder of their own")
    captures = sorted(
        path for path in folder.iterdir()
        if not path.name.startswith(".") and not output.is_relative_to(path)
        and (path.is_dir() or path.suffix.lower() in CAPTURE_SUFFIXES))
    if not captures:
        sys.exit(f"{folder}: has no folders, videos or zip archives to train on")
    return captures


def main() -> int:
    args = parse_arguments()
    settings = {"seconds": args.seconds, "steps": args.n_steps, "downscale": args.downscale,
                "holdout": args.holdout}
    output = args.output.resolve()
    captures = find_captures(args.captures.resolve(), output)
    output.mkdir(parents=True, exist_ok=True)

    waiting = [capture for capture in captures if not is_done(output / capture.name, settings)]
    results = {capture: {"capture": capture, "status": "waiting"} if capture in waiting
               else result_in(output / capture.name, capture) for capture in captures}
    print(f"{len(captures) - len(waiting)} of {len(captures)} are done already", flush=True)
    table = output / "results.csv"
    write_table(table, results)
    if waiting:
        with connect(args.scheduler, args.cpu_workers) as (client, backend):
            for result in train_on_cluster(client, backend, waiting, output, settings):
                results[result["capture"]] = result
                write_table(table, results)
                print(f"{result['capture'].name}: {result.get('error', 'done')}", flush=True)
    failed = sum(result["status"] == "failed" for result in results.values())
    print(f"{len(captures) - failed} done, {failed} failed; see {table}")
    return 1 if failed else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except OSError as failure:
        sys.exit(str(failure))
