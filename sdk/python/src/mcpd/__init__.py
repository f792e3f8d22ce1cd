"""Record LLM agents in mcpd, and work on its durable runs."""

from ._attempt import PermanentError, Step
from ._correlation import Correlation, correlate
from ._daemon import DaemonError
from ._recorder import flush, init, shutdown, stats
from ._records import feedback, log, score
from ._runs import Run, RunFailed, Runs
from ._sender import Stats
from ._span import Fields, Span, current_span
from ._worker import work
from ._wrap import Block, agent, embedding, guardrail, model_call, retrieval, span, tool

__all__ = [
    "Block",
    "Correlation",
    "DaemonError",
    "Fields",
    "PermanentError",
    "Run",
    "RunFailed",
    "Runs",
    "Span",
    "Stats",
    "Step",
    "agent",
    "correlate",
    "current_span",
    "embedding",
    "feedback",
    "flush",
    "guardrail",
    "init",
    "log",
    "model_call",
    "retrieval",
    "score",
    "shutdown",
    "span",
    "stats",
    "tool",
    "work",
]
