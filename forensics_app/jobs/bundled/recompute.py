"""Checks the bundle that it lies in: the files, the custody chain, each run's curves and rank.

It needs only Python 3.8 or later, and shares no code with the program that made the bundle.
"""

from __future__ import annotations

import hashlib
import json
import math
import sys
from collections.abc import Iterator
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
TOLERANCE = 1e-6  # nats a token; it allows for rounding alone


def softmax(fits: list[float], sharpness: float) -> list[float]:
    best = max(fits)
    raw = [math.exp(sharpness * (fit - best)) for fit in fits]
    total = sum(raw)
    return [value / total for value in raw]


def capacity_of(weights: list[float]) -> float:
    """The KL divergence of the weights from uniform, in nats."""
    return sum(w * math.log(w * len(weights)) for w in weights if w > 0)


def solved_weights(fits: list[float], capacity: float) -> list[float]:
    """The standard protocol. Past the largest capacity that they reach, weights stay put."""
    spread = max(fits) - min(fits)
    if capacity == 0 or spread <= 1e-12:
        return softmax(fits, 0)
    low, high = -25.0, 25.0
    for _ in range(60):
        middle = (low + high) / 2
        if capacity_of(softmax(fits, math.exp(middle) / spread)) < capacity:
            low = middle
        else:
            high = middle
    return softmax(fits, math.exp(low) / spread)


def interpolated_weights(fits: list[float], capacity: float) -> list[float]:
    """The paper's protocol: 200 values of lambda from 0 to 100, and straight lines between."""
    before, reached = softmax(fits, 0), 0.0
    for step in range(1, 200):
        after = softmax(fits, 100 * step / 199)
        further = max(reached, capacity_of(after))
        if further > capacity:
            part = (capacity - reached) / (further - reached)
            return [old + part * (after[n] - old) for n, old in enumerate(before)]
        before, reached = after, further
    return before


def mean_fit(weights: list[float], fits: list[float]) -> float:
    return sum(weights[n] * fit for n, fit in enumerate(fits))


def recompute(run: dict) -> tuple[list[float], list[float], float]:
    """Delta B to A, delta A to B, and the distance."""
    fit_a = [sample["fit_a"] for sample in run["samples"]]
    fit_b = [sample["fit_b"] for sample in run["samples"]]
    protocol = run["provenance"]["request"]["settings"]["protocol"]
    weigh = interpolated_weights if protocol == "paper" else solved_weights
    steps = len(run["curves"]["capacity"]) - 1
    b_to_a, a_to_b = [], []
    for step in range(steps + 1):
        capacity = run["c_max"] * step / steps
        of_a, of_b = weigh(fit_a, capacity), weigh(fit_b, capacity)
        b_to_a.append(max(0.0, mean_fit(of_a, fit_a) - mean_fit(of_b, fit_a)))
        a_to_b.append(max(0.0, mean_fit(of_b, fit_b) - mean_fit(of_a, fit_b)))
    middle = [(b_to_a[n] + a_to_b[n]) / 2 for n in range(steps + 1)]
    return b_to_a, a_to_b, (sum(middle) - (middle[0] + middle[-1]) / 2) / steps


def matched_distance(run: dict, pairs: list) -> float:
    """The mean distance of the parts that correspond."""
    return sum(recompute({**run, **pair["measurement"]})[2] for pair in pairs) / len(pairs)


def file_faults() -> Iterator[str]:
    lines = (FOLDER / "SHA256SUMS").read_text(encoding="utf-8").rstrip("\n").split("\n")
    for line in lines:
        expected, name = line.split("  ", 1)
        if not (FOLDER / name).is_file():
            yield f"{name} is missing"
        elif hashlib.sha256((FOLDER / name).read_bytes()).hexdigest() != expected:
            yield f"{name} does not have its listed hash"
    print(f"Hashed {len(lines)} files.")


def chain_faults() -> Iterator[str]:
    previous = "0" * 64
    for line in (FOLDER / "custody.jsonl").read_text(encoding="utf-8").splitlines():
        entry = json.loads(line)
        names = ("number", "at", "user", "action", "subject", "content_digest")
        fields = json.dumps([previous] + [str(entry[n]) for n in names], separators=(",", ":"))
        if hashlib.sha256(fields.encode()).hexdigest() != entry["digest"]:
            yield f"log entry {entry['number']} does not follow the one before"
        if entry["content"] is not None:
            salted = (entry["salt"] + entry["content"]).encode()
            if hashlib.sha256(salted).hexdigest() != entry["content_digest"]:
                yield f"the content of log entry {entry['number']} does not have its digest"
        previous = entry["digest"]
    if previous != json.loads((FOLDER / "case.json").read_bytes())["custody_head"]:
        yield "the log does not end at the digest that case.json gives"
    print(f"The custody chain ends at {previous}.")


def run_faults() -> Iterator[str]:
    runs = sorted(FOLDER.glob("runs/R*.json"), key=lambda path: int(path.stem[1:]))
    for path in runs + sorted(FOLDER.glob("searches/S*-*.json")):
        run = json.loads(path.read_bytes())
        if "samples" not in run:
            print(f"{path.stem}: containment alone, with no distance to recompute.")
            continue
        b_to_a, a_to_b, distance = recompute(run)
        ours = [*b_to_a, *a_to_b, distance]
        stored = [*run["curves"]["delta_b_to_a"], *run["curves"]["delta_a_to_b"], run["distance"]]
        gap = max(abs(value - stored[n]) for n, value in enumerate(ours))
        print(f"{path.stem}: distance {distance:.6f}, stored as {run['distance']:.6f}.")
        if not gap <= TOLERANCE:
            yield f"the curves or distance of {path.stem} are off by up to {gap:.2g}"
        if run.get("matched"):
            matched = matched_distance(run, run["matched"])
            print(f"{path.stem}: matched distance {matched:.6f}.")
            if not abs(matched - run["matched_distance"]) <= TOLERANCE:
                yield f"the matched distance of {path.stem} does not follow from its fits"


def rank_faults() -> Iterator[str]:
    for path in sorted(FOLDER.glob("runs/R*.json"), key=lambda path: int(path.stem[1:])):
        run = json.loads(path.read_bytes())
        rank = run.get("controls", {}).get("distance")
        if rank is None:
            continue
        controls, key = run["controls"]["works"], run["controls"]["ranked_by"]
        for control in controls:
            distance = recompute({**run, "samples": control["samples"]})[2]
            ranking = matched_distance(run, control["matched"]) if control["matched"] else distance
            if not abs(distance - control["distance"]) + abs(ranking - control[key]) <= TOLERANCE:
                yield f"the distance of a control of {path.stem} does not follow from its fits"
        beaten = sum(control[key] > run[key] + 1e-9 for control in controls)
        print(f"{path.stem}: closer than {beaten} of {len(controls)} controls.")
        if (beaten, len(controls)) != (rank["beaten"], rank["total"]):
            yield f"the rank of {path.stem} does not follow from its controls' distances"


def main() -> int:
    faults = [*file_faults(), *chain_faults(), *run_faults(), *rank_faults()]
    for fault in faults:
        print("MISMATCH:", fault.encode("ascii", "backslashreplace").decode())
    if not faults:
        print("Everything agrees.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
