"""Any value as JSON, in bounded time and space."""

import base64
import dataclasses
import datetime
import decimal
import enum
import json
import math
import pathlib
import types
import uuid
from collections import deque
from collections.abc import Mapping, Set
from typing import Any

MAX_CHARACTERS = 4 << 20
CUT = "[cut]"
_MAX_DEPTH = 64
_VALUE_COST = 16  # so that a great many small values also use up the room
_CONTAINER_BYTES = 256  # about what a small dict takes
_MAX_COPIED_CONTAINERS = 200
_MAX_INT_BITS = 4096  # Python refuses to print much longer ones

# A payload is JSON within JSON; the outer encoding escapes what UTF-8 cannot hold.
compact = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


class Snapshot:
    """Copies values into plain JSON data until MAX_CHARACTERS are used up.

    It never raises and consumes no iterator. What is cut stays valid JSON, so redaction finds its fields.
    """

    __slots__ = ("_enclosing", "containers", "room")

    def __init__(self) -> None:
        self.room = MAX_CHARACTERS
        self.containers = 0
        self._enclosing: list[int] = []

    def of(self, value: Any) -> Any:
        kind = type(value)
        if kind is str:
            room = self.room
            self.room = room - len(value) - _VALUE_COST
            return value if len(value) <= room else value[: max(room, 0)] + CUT
        self.room -= _VALUE_COST
        if value is None or kind is bool:
            return value
        if kind is int:
            return value if value.bit_length() <= _MAX_INT_BITS else CUT
        if kind is float:
            return value if math.isfinite(value) else json.dumps(value)
        if id(value) in self._enclosing:
            return "[circular]"
        if len(self._enclosing) >= _MAX_DEPTH:
            return CUT
        self.containers += 1
        self._enclosing.append(id(value))
        try:
            if kind is dict:
                return self._members(value)
            if kind is list:
                return self._items(value)
            return self._other(value)
        except Exception:
            return f"[{kind.__name__}]"
        finally:
            self._enclosing.pop()

    def _members(self, mapping: Mapping[Any, Any]) -> dict[str, Any]:
        copy = {}
        for key, member in mapping.items():
            if self.room <= 0:
                copy[CUT] = CUT
                break
            if type(key) is type(member) is str and (size := len(key) + len(member)) < self.room:
                self.room -= size + _VALUE_COST  # most members are such, and a call for each is slow
                copy[key] = member
                continue
            name = key if type(key) is str else str(self.of(key))
            self.room -= len(name)
            copy[name[:MAX_CHARACTERS]] = self.of(member)
        return copy

    def _items(self, items: Any) -> list[Any]:
        copy = []
        for item in items:
            if self.room <= 0:
                copy.append(CUT)
                break
            copy.append(self.of(item))
        return copy

    def _other(self, value: Any) -> Any:
        match value:
            case enum.Enum():
                return self.of(value.value)
            case str():
                return self.of(str.__str__(value))
            case int():
                return self.of(int(value))
            case float():
                return self.of(float(value))
            case Mapping():
                return self._members(value)
            case tuple() if hasattr(value, "_fields"):
                return self._members(dict(zip(value._fields, value, strict=True)))
            case list() | tuple() | Set() | deque():
                return self._items(value)
            case bytes() | bytearray():
                return self._bytes(value[: max(self.room, 0) + 1])
            case datetime.date() | datetime.time():
                return value.isoformat()
            case decimal.Decimal() | uuid.UUID() | pathlib.PurePath() | datetime.timedelta() | Exception():
                return self.of(str(value))
            case types.SimpleNamespace():
                return self._members(vars(value))
        if dataclasses.is_dataclass(type(value)):
            fields = dataclasses.fields(value)
            return self._members({field.name: getattr(value, field.name) for field in fields if field.repr})
        if hasattr(type(value), "model_dump"):  # Pydantic, and so the model providers' clients
            return self.of(value.model_dump(exclude_none=True))
        if hasattr(type(value), "tolist") and getattr(value, "size", 0) * _VALUE_COST <= self.room:  # NumPy
            return self.of(value.tolist())
        # Not its repr or its attributes: a client or a connection would show its secrets.
        return f"[{type(value).__name__}]"

    def _bytes(self, data: bytes | bytearray) -> Any:
        try:
            return self.of(data.decode())  # as text, its fields can be redacted
        except UnicodeDecodeError:
            return self.of(base64.b64encode(data).decode())


@dataclasses.dataclass(slots=True)
class Copy:
    """A value as it was. The sender's thread makes JSON of it, which spares the caller the time."""

    data: Any
    size: int = _CONTAINER_BYTES


def copy_of(value: object) -> Copy | str:
    """Gives JSON at once if the copy would take far more memory."""
    if type(value) is str and len(value) <= MAX_CHARACTERS:
        return Copy(value, len(value))
    snapshot = Snapshot()
    data = snapshot.of(value)
    if snapshot.containers > _MAX_COPIED_CONTAINERS:
        return compact(data)
    return Copy(data, MAX_CHARACTERS - max(snapshot.room, 0) + snapshot.containers * _CONTAINER_BYTES)
