import json
import subprocess
import sys
from collections import Counter
from pathlib import Path


def test_a_case_survives_fifty_kills_and_keeps_all_that_was_reported_done(tmp_path):
    ran = subprocess.run(
        [sys.executable, "-m", "tests.store.kills", tmp_path],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stderr
    kills = [json.loads(line) for line in ran.stdout.splitlines()]
    assert Counter(kill["job"] for kill in kills) == {"import": 20, "analysis": 15, "migration": 15}
    assert all(kill["code"] not in (0, 1) for kill in kills), ran.stderr
    assert [kill for kill in kills if kill["changed"] or kill["lost"] or kill["half"]] == []
    assert any(kill["hot"] for kill in kills), "no kill fell inside a transaction"
