"""Indexing and locating on a Ray cluster: the one way in which a work leaves this machine.

A worker keeps nothing. Its cache lives in memory for one task, and a work or a result that Ray
may hold, or spill to disk, is encrypted under a key that goes only in the task's own message.
"""

import logging
import os
import pickle
import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from typing import Any

from cryptography.fernet import Fernet

from forensics_app.analysis.identity import method_identity
from forensics_app.analysis.medium import Uses
from forensics_app.analysis.search.screen import Index
from forensics_app.analysis.search.workers import ClusterFault, ThisProcess
from forensics_app.models.cache import ResultCache
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, silent
from forensics_app.records.work import Work

_ANSWER_SECONDS = 5
_MOST_AT_ONCE = 32  # tasks; this process holds the pixels of each
_RETRIES = 3  # of a task whose worker died
_SETTINGS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_NUM_REDIS_GET_RETRIES": "3",  # or what is no cluster is asked for minutes
    "RAY_py_gcs_connect_timeout_s": str(_ANSWER_SECONDS),
}


@contextmanager
def connected(address: str, toolkit: Toolkit) -> Iterator["Cluster"]:
    """It never starts a cluster, and never looks for one."""
    if not find_spec("ray"):
        raise ClusterFault(
            "--ray needs the extra that holds Ray; install it with "
            '`pip install -e ".[ray]"` in the product’s folder.'
        )
    wrong = ClusterFault(
        f"No Ray cluster could be joined at {address}; give the HOST:PORT that `ray start --head` "
        "printed, and join this machine to that cluster first, with its token."
    )
    host, _, port = address.rpartition(":")
    try:
        if not host or "/" in host:
            raise wrong
        socket.create_connection((host.strip("[]"), int(port)), _ANSWER_SECONDS).close()
    except (OSError, ValueError, OverflowError) as fault:
        raise wrong from fault
    os.environ.update(_SETTINGS)
    import ray

    try:
        ray.init(address, logging_level=logging.CRITICAL, log_to_driver=False)
    except Exception as fault:
        ray.shutdown()
        raise wrong from fault
    cluster = Cluster(address, toolkit)
    try:
        yield cluster
    finally:
        ray.shutdown()


class Cluster:
    """`Workers`, of which each reader thread waits for one task at a time."""

    def __init__(self, address: str, toolkit: Toolkit) -> None:
        import ray

        self._address, self._toolkit, self._key = address, toolkit, Fernet.generate_key()
        self._remote = ray.remote(num_cpus=1, max_retries=_RETRIES)(_on_worker)
        self.threads = min(2 * self._processors(), _MOST_AT_ONCE)

    def index(self, work: Work, wide: bool, close: bool) -> Callable[[Progress], Index]:
        return self._run("index", work, wide, close)

    def locate(self, a: Work, b: Work, earlier: Sequence[Work]) -> Callable[[Progress], Uses]:
        return self._run("locate", a, b, earlier)

    def _run(self, step: str, *arguments: object) -> Callable[[Progress], Any]:
        import ray

        seal = Fernet(self._key)
        try:
            sealed = seal.encrypt(pickle.dumps(arguments))
            task = self._remote.remote(method_identity(), step, self._key, sealed)
            while not ray.wait([task], timeout=_ANSWER_SECONDS)[0]:
                self._processors()
            answer = ray.get(task)
        except ray.exceptions.RayError as fault:
            raise self._fault(f"failed at a task ({type(fault).__name__})") from fault
        if answer is None:
            raise self._fault("has a worker with another version of the product")
        result, encoders = pickle.loads(seal.decrypt(answer))

        def finish(progress: Progress) -> Any:
            if encoders is None:
                raise self._fault(f"has a worker that said “{result}”")
            if any(self._toolkit.identity(name) != one for name, one in encoders.items()):
                raise self._fault("has a worker with other weights than this machine’s")
            if isinstance(result, Exception):
                raise result
            return result

        return finish

    def _processors(self) -> int:
        import ray

        if not (count := int(ray.cluster_resources().get("CPU", 0))):
            raise self._fault("has no worker")
        return count

    def _fault(self, what: str) -> ClusterFault:
        return ClusterFault(
            f"The Ray cluster at {self._address} {what}; mend that and search again, which "
            "keeps what was finished."
        )


def _on_worker(method: str, step: str, key: bytes, sealed: bytes) -> bytes | None:
    """A fault is returned sealed, since Ray would log its words."""
    if method != method_identity():
        return None
    toolkit, seal = _workers_toolkit(), Fernet(key)
    toolkit.cache = ResultCache()
    answer: tuple[object, dict[str, str] | None]
    try:
        with toolkit.recording() as used:
            result = getattr(ThisProcess(toolkit), step)(*pickle.loads(seal.decrypt(sealed)))(
                silent
            )
        answer = result, {name: toolkit.identity(name) for name in used}
    except ForensicsError as fault:  # the work was read already, so this is of the worker's models
        answer = str(fault), None
    except Exception as fault:
        answer = RuntimeError(f"{type(fault).__name__}: {fault}"), {}
    finally:
        toolkit.cache.clear()
    return seal.encrypt(pickle.dumps(answer))


@cache
def _workers_toolkit() -> Toolkit:
    return Toolkit(device="cpu")
