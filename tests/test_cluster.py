"""A real Dask cluster on this machine."""

import os
import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from operator import attrgetter
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

import standout
from standout.cli import main
from tests.scenes import PHOTO


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        yield client


def test_detect_many_takes_a_dask_executor(client):
    options = {"then": attrgetter("focal_point"), "errors": "yield"}
    point, error = standout.detect_many([PHOTO, b"?"], executor=client.get_executor(), **options)
    assert point == standout.detect(PHOTO).focal_point
    assert isinstance(error, standout.ImageError)


def test_a_batch_survives_a_killed_worker(client, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    for number in range(40):
        shutil.copy(PHOTO, f"in/{number}.jpg")
    victim = min(client.run(os.getpid).values())
    with ThreadPoolExecutor(1) as pool:
        status = pool.submit(
            main, ["map", "in", "-o", "out", "--scheduler", client.scheduler.address]
        )
        while not status.done() and len(list(Path().glob("out/[0-9]*"))) < 3:
            time.sleep(0.005)
        os.kill(victim, signal.SIGKILL)
        assert not status.done()
        assert status.result() == 0
    assert main(["map", str(PHOTO), "-o", "one.png"]) == 0
    maps = [path.read_bytes() for path in Path("out").glob("[0-9]*")]
    assert maps == [Path("one.png").read_bytes()] * 40
