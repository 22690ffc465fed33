"""`/readyz`, and the database's connections after a restart."""

from datetime import timedelta

import pytest
from django.db import OperationalError, ProgrammingError, connection
from django.utils import timezone

from approvals.models import User
from kitebase.process import workers
from tests.support.services import Redis


def missing(client):
    answer = client.get("/readyz")
    parts = [part for part, is_there in answer.json().items() if not is_there]
    assert answer.status_code == (503 if parts else 200)
    return parts


def test_a_desk_is_ready_only_while_a_worker_sweeps(client, queue, time_machine):
    assert missing(client) == ["workers"]
    workers.sweep()
    assert missing(client) == []
    time_machine.move_to(timezone.now() + timedelta(minutes=2))
    assert missing(client) == ["workers"]


@pytest.mark.parametrize(("table", "parts"), [("agent_run", ["workers"]), ("desk_mail", [])])
def test_only_the_sweep_of_cards_and_runs_must_succeed(client, queue, table, parts):
    def refuse_the_table(execute, sql, *more):
        if f'FROM "{table}"' in sql:
            raise ProgrammingError
        return execute(sql, *more)

    with connection.execute_wrapper(refuse_the_table), pytest.raises(ExceptionGroup):
        workers.sweep()
    assert missing(client) == parts


def test_a_desk_without_its_redis_is_healthy_but_not_ready(
    client, queue, settings, program, tmp_path
):
    workers.sweep()
    with Redis(program("redis-server", "valkey-server"), tmp_path) as redis:
        settings.EMBEDDED, settings.REDIS_URL = False, redis.url
        assert missing(client) == []
    assert missing(client) == ["queue"]
    assert client.get("/healthz").status_code == 200


def test_a_desk_without_its_database_says_so(client, queue):
    def refuse(*_):
        raise OperationalError

    with connection.execute_wrapper(refuse):
        assert missing(client) == ["database", "workers"]


@pytest.mark.only_on("postgresql")
def test_the_first_query_after_a_restart_gets_past_a_pool_of_dead_connections(transactional_db):
    connection.close()
    pool = connection.pool
    pool.open()
    executioner, *doomed = [pool.getconn() for _ in range(9)]
    for each in doomed:
        executioner.execute("SELECT pg_terminate_backend(%s, 30000)", [each.info.backend_pid])
        pool.putconn(each)
    try:
        assert not User.objects.exists()
    finally:
        pool.putconn(executioner)
