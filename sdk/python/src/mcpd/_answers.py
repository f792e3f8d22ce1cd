"""What a model's answer says beside its content, and the text in a streamed one."""

from typing import Any

from ._values import CUT, MAX_CHARACTERS, Snapshot


def member(value: Any, *path: str | int) -> Any:
    """Follow keys, attributes and indexes, or return None."""
    for step in path:
        if isinstance(step, int):
            value = value[step] if isinstance(value, list) and value else None
        else:
            value = value.get(step) if isinstance(value, dict) else getattr(value, step, None)
    return value


def token_counts(usage: Any) -> dict[str, Any]:
    """Only the counts, since they are sent even when payloads are not. The daemon knows their names."""
    return _counts(usage if type(usage) is dict else Snapshot().of(usage), depth=2)


def _counts(usage: Any, depth: int) -> dict[str, Any]:
    counts: dict[str, Any] = {}
    for name, value in usage.items() if isinstance(usage, dict) and depth else ():
        if "token" in name.lower() and (count := value if type(value) is int else _counts(value, depth - 1)):
            counts[name] = count
    return counts


def reported(answer: Any) -> tuple[dict[str, Any], Any]:
    """The token counts and the model in a provider's response, or in a chunk of one."""
    for holder in (answer, member(answer, "message"), member(answer, "response")):
        usage = member(holder, "usage") or member(holder, "usage_metadata")
        if usage and (counts := token_counts(usage)):
            return counts, member(holder, "model")
    return {}, None


class Stream:
    """Gathers chunks into their text or, if they have none, into a list. Both are bounded."""

    def __init__(self) -> None:
        self._texts: list[str] = []
        self._room = MAX_CHARACTERS
        self._others: list[Any] = []
        self._snapshot = Snapshot()

    def add(self, chunk: Any) -> None:
        if text := _text_in(chunk):
            if self._room > 0:
                self._texts.append(text[: self._room])
            self._room -= len(text)
        elif not self._texts and self._snapshot.room > 0 and not isinstance(chunk, str):
            self._others.append(self._snapshot.of(chunk))

    def whole(self) -> Any:
        return "".join(self._texts) + (CUT if self._room < 0 else "") or self._others


def _text_in(chunk: Any) -> str:
    if isinstance(chunk, str):
        return chunk
    if member(chunk, "type") == "response.output_text.delta":  # OpenAI's Responses
        text = member(chunk, "delta")
    else:  # OpenAI's Chat Completions, or Anthropic
        text = member(chunk, "choices", 0, "delta", "content") or member(chunk, "delta", "text")
    return text if isinstance(text, str) else ""
