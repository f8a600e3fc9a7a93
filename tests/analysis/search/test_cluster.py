"""A real Ray cluster on the loopback address."""

import secrets
import shutil
import socket
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from forensics_app.analysis.search.cross import cross
from forensics_app.jobs.search import files_at
from forensics_app.models.cache import ResultCache
from forensics_app.records.errors import ForensicsError
from forensics_app.records.schedule import ScheduleRequest
from forensics_app.records.work import ReadOptions
from tests.analysis.pictures.scenes import pasted, scene
from tests.cases import forensics, text_file
from tests.portfolios import yarn

pytestmark = pytest.mark.model

ROOT = Path(__file__).parents[3]


@pytest.fixture
def cluster(monkeypatch):
    """Its address, its two workers' raylets, and the folder that holds all that it writes."""
    home = Path(tempfile.mkdtemp())  # pytest's own is too long a path for a socket
    # Statistics or none, the head would ask cloud metadata services where it is, and tell Ray's
    # makers that it started. This file stops the one, and an address that is none the other.
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    for name, value in {
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_USAGE_STATS_REPORT_URL": "none",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # which keeps Ray to the loopback address
        "RAY_TMPDIR": str(home),
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": secrets.token_hex(32),
    }.items():
        monkeypatch.setenv(name, value)
    from ray.cluster_utils import Cluster

    nodes, usual = Cluster(), {"object_store_memory": 10**8, "node_ip_address": "127.0.0.1"}
    system = {"automatic_object_spilling_enabled": False, "health_check_period_ms": 500}
    head = {"include_dashboard": False, "no_monitor": True}
    try:
        with monkeypatch.context() as patch:
            patch.setenv("HOME", str(home))
            nodes.add_node(num_cpus=0, _system_config=system, **head, **usual)
        with monkeypatch.context() as patch:
            patch.setenv("FORENSICS_CACHE", str(home / "cache"))
            patch.setenv("PYTHONPATH", str(ROOT))
            workers = [nodes.add_node(num_cpus=1, **usual) for _ in range(2)]
        assert nodes.address.startswith("127.0.0.1:")
        yield nodes.address, [one.all_processes["raylet"][0].process for one in workers], home
    finally:
        nodes.shutdown()
        shutil.rmtree(home, ignore_errors=True)


def kill_once_at_work(raylet):
    while raylet.poll() is None:
        with suppress(psutil.NoSuchProcess):
            children = psutil.Process(raylet.pid).children(recursive=True)
            if any("_on_worker" in " ".join(one.cmdline()) for one in children):
                for process in (*children, raylet):
                    process.kill()
        time.sleep(0.02)


def test_two_workers_give_the_same_schedule_though_one_is_killed(
    cluster, tmp_path, toolkit, monkeypatch
):
    address, workers, home = cluster
    monkeypatch.setattr("forensics_app.analysis.search.cross._LEAST_SPARE", 0)
    for seed in range(3):
        text_file(tmp_path / "a" / f"zanzibar-{seed}.txt", yarn(seed))
        text_file(tmp_path / "b" / f"{seed}.txt", f"{yarn(seed + 10)} {yarn(seed)}")
    monkeypatch.setattr("forensics_app.intake.scans.Recogniser.find", lambda: None)
    for seed in range(2):
        scene(seed, (320, 240)).save(tmp_path / "a" / f"{seed}.png")
        page = pasted(scene(seed + 10, (480, 360)), scene(seed, (320, 240)), (30, 40))
        page.save(tmp_path / "b" / f"{seed}.png")

    def crossed(cluster, *more):
        monkeypatch.setattr(toolkit, "cache", ResultCache())
        sides = (files_at(tmp_path / side, ReadOptions()) for side in "ab")
        return cross(*sides, ScheduleRequest(cluster=cluster), toolkit, *more)

    def kill_one_at_work(step):
        if step.stage.startswith("Locating") and killer.ident is None:
            killer.start()

    alone, killer = (
        crossed(""),
        threading.Thread(target=kill_once_at_work, args=workers[:1], daemon=True),
    )
    monkeypatch.setattr("forensics_app.analysis.search.workers.ThisProcess", None)
    shared = crossed(address, kill_one_at_work)

    assert workers[0].poll() is not None and len(alone.uses) == 5
    assert replace(shared, request=alone.request) == alone
    assert not (home / "cache").exists()
    words = b"zanzibar", " ".join(yarn(1).split()[:3]).encode()
    for path in (path for path in home.rglob("*") if path.is_file()):
        assert "spill" not in str(path) and not any(one in path.read_bytes() for one in words)


@pytest.fixture
def nobody():
    """A port of our own on which nothing answers."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


def test_a_wrong_address_or_a_missing_extra_is_one_sentence(tmp_path, toolkit, nobody, monkeypatch):
    side = files_at(text_file(tmp_path / "a.txt"), ReadOptions())
    for address in (nobody, "auto", "local", f"ray://{nobody}", "127.0.0.1:port"):
        with pytest.raises(ForensicsError, match=f"No Ray cluster could be joined at {address};"):
            cross(side, side, ScheduleRequest(cluster=address), toolkit)
    monkeypatch.setattr("forensics_app.analysis.search.cluster.find_spec", lambda _: None)
    with pytest.raises(ForensicsError, match="needs the extra"):
        cross(side, side, ScheduleRequest(cluster=nobody), toolkit)


def test_the_log_has_the_address_before_anything_is_sent(tmp_path, tiny_model, nobody):
    query, case = text_file(tmp_path / "a.txt", yarn(1)), tmp_path / "matter.case"
    works = text_file(tmp_path / "works" / "b.txt", yarn(2)).parent
    outcome = forensics(
        "batch", query, works, "--case", case, "--model", tiny_model, "--ray", nobody
    )
    assert outcome.code == 1 and "No Ray cluster" in outcome.err
    assert nobody in forensics("log", case, "--json").json[-1]["detail"]
