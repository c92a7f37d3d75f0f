"""Three real processes on one PostgreSQL, with one killed: the benchmark's trial, small and untimed."""

import pytest

from benchmarks.processes import cluster_on, trial
from tests.support.postgres import Postgres, programs


@pytest.mark.skipif(not programs(), reason="PostgreSQL is not installed")
def test_no_promise_is_broken_when_one_of_three_processes_is_killed(tmp_path):
    pytest.importorskip("psycopg")
    with Postgres() as server, cluster_on(server.create(), tmp_path, size=30) as cluster:
        # A letter in the killed process's hand would be due again only after a minute.
        figures, broken = trial(cluster, steering=4, pairs=6, kill_in_broadcast=False)
    assert broken == [], figures
    assert figures["deliveries"] > figures["sent"] == 48 and figures["confirmed"] > 30 and figures["due"] > 10
