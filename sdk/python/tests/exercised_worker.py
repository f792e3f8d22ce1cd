"""The worker that test/e2e puts through its paces."""

import asyncio
import os
import time
from pathlib import Path

import mcpd


def flaky(_, step):
    if step.attempt == 1:
        raise ValueError("not yet")
    return step.attempt


def hopeless(_):
    raise mcpd.PermanentError("never")


def unstorable(_):
    return os


async def endless(folder):
    try:
        await asyncio.to_thread(Path(folder, "began").touch)
        await asyncio.Event().wait()
    finally:
        await asyncio.to_thread(Path(folder, "cancelled").touch)


def gated(folder):
    while not Path(folder, "open").exists():
        time.sleep(0.01)
    return "through"


def starter(workflow):
    runs = mcpd.Runs()
    runs.define(workflow)
    runs.start(workflow["name"])


def bulky(_, step):
    return list(step.omitted_steps) or "x" * 2_000_000


mcpd.work(flaky, hopeless, unstorable, endless, gated, starter, bulky, lease_seconds=4.5)
