import gc
import sys
import threading

import pytest

import mcpd


def record(count, **fields):
    for i in range(count):
        with mcpd.tool(f"step {i}", **fields):
            pass


def test_a_million_spans_take_bounded_memory_while_the_daemon_refuses_hangs_and_is_down(daemon):
    mcpd.init(max_queue_bytes=1 << 20)
    released, asked = threading.Event(), threading.Semaphore(0)

    def refuse(_):
        asked.release()
        return 429, {"Retry-After": "1"}

    def hang(_):
        daemon.shutdown()
        daemon.socket.close()
        asked.release()
        released.wait()  # only the test's own progress ends this, so a caller that waited would never finish
        return 503, {}

    def blocks_after(count):
        record(count, input="x")
        gc.collect()
        return sys.getallocatedblocks()

    daemon.answer = refuse
    when_full = blocks_after(10_000)
    assert asked.acquire(timeout=60)
    assert blocks_after(330_000) < when_full + 20_000
    daemon.answer = hang
    mcpd.flush(0)
    while daemon.socket.fileno() >= 0:
        assert asked.acquire(timeout=60)
    assert blocks_after(330_000) < when_full + 20_000
    released.set()
    assert blocks_after(330_000) < when_full + 20_000
    stats = mcpd.stats()
    assert (stats.sent, stats.dropped + stats.queued) == (0, 1_000_000)
    assert 0 < stats.queued < 1000
    assert not mcpd.shutdown(60)
    assert mcpd.stats() == mcpd.Stats(dropped=1_000_000)


def test_a_retry_waits_as_long_as_the_daemon_asks_and_loses_nothing(daemon):
    answers = iter([(429, {"Retry-After": "1"}), (503, {}), (200, {})])
    daemon.answer = lambda _: next(answers)
    record(3)
    assert mcpd.flush(60)
    assert daemon.requests[1][0] - daemon.requests[0][0] >= 1
    assert len(daemon.spans()) == 3
    assert mcpd.stats() == mcpd.Stats(sent=3)


@pytest.mark.parametrize("status", [307, 401])
def test_a_refusal_is_counted_and_neither_repeated_nor_followed(daemon, status):
    daemon.answer = lambda _: (status, {"Location": daemon.url + "/elsewhere"})
    record(2)
    assert not mcpd.flush(60)
    assert {path for _, path, _ in daemon.requests} == {"/v1/traces"}
    assert mcpd.stats() == mcpd.Stats(dropped=2)


def test_a_batch_that_is_too_large_is_split(daemon):
    daemon.answer = lambda body: (413 if len(body) > 5000 else 200, {})
    record(8, input="x" * 1000)
    with mcpd.tool("huge", input="x" * 6000):
        pass
    assert len(daemon.spans()) == 8
    assert mcpd.stats() == mcpd.Stats(sent=8, dropped=1)


def test_rejected_spans_are_counted(daemon):
    daemon.reply = b'{"partialSuccess": {"rejectedSpans": "1", "errorMessage": "no"}}'
    record(1)
    assert not mcpd.flush(60)
    assert mcpd.stats() == mcpd.Stats(dropped=1)


def test_forked_children_send_their_own_spans_once_and_all_flush_at_exit(daemon):
    daemon.run("""
        import multiprocessing, os, random, sys, mcpd
        def record(name):
            random.seed(1)
            with mcpd.tool(name): pass
        mcpd.init()
        record("before")
        if os.fork() == 0:
            record("forked")
            sys.exit()
        os.wait()
        child = multiprocessing.get_context("fork").Process(target=record, args=["pooled"])
        child.start()
        child.join()
        record("after")
    """)
    spans = daemon.spans()
    assert set(spans) == {"before", "forked", "pooled", "after"}
    assert len({span["traceId"] for span in spans.values()}) == 4


def test_the_key_and_the_project_are_sent(daemon, tmp_path):
    (tmp_path / "key").write_bytes(b"\xef\xbb\xbfsecret\r\nnewer\r\n")
    mcpd.init(api_key=f"file:{tmp_path}/key", project="a&b")
    record(1)
    assert mcpd.flush(60)
    _, path, headers = daemon.requests[0]
    assert (path, headers["Authorization"]) == ("/v1/traces?project=a%26b", "Bearer secret")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"endpoint": "127.0.0.1:1"}, "must be a URL"),
        ({"api_key": "a\nb"}, "cannot be sent in a header"),
        ({"capture_payloads": "false"}, "True or False"),
        ({"max_queue_bytes": 0}, "above 0"),
    ],
)
def test_a_bad_setting_is_named(daemon, settings, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        mcpd.init(**settings)
