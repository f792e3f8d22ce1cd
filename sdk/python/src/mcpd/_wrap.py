"""Blocks and functions as spans."""

import functools
import inspect
import types
from collections.abc import AsyncGenerator, Callable, Generator, Mapping
from typing import Any, ParamSpec, TypeVar, Unpack, cast, overload

from opentelemetry import context

from ._span import Fields, Span, start_span

P = ParamSpec("P")
R = TypeVar("R")


class Block:
    """A span to be: enter it once with `with`, or decorate a function with it."""

    __slots__ = ("_captures", "_fields", "_kind", "_name", "_span", "_token")

    def __init__(self, kind: str, name: str | None, captures: bool | None, fields: Mapping[str, Any]) -> None:
        self._kind, self._name, self._captures, self._fields = kind, name, captures, fields

    def __enter__(self) -> Span:
        self._span = self._start()
        self._token = context.attach(self._span._context())
        return self._span

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, stack: types.TracebackType | None
    ) -> None:
        context.detach(self._token)
        self._span._end(error)

    def __call__(self, function: Callable[P, R]) -> Callable[P, R]:
        name = self._name or getattr(function, "__name__", self._kind)
        arguments_of = _argument_namer(function)

        def block(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Block:
            return Block(
                self._kind, name, self._captures, {"input": arguments_of(args, kwargs), **self._fields}
            )

        wrap = _plain
        if inspect.iscoroutinefunction(function):
            wrap = _coroutine
        elif inspect.isgeneratorfunction(function):
            wrap = _generator
        elif inspect.isasyncgenfunction(function):
            wrap = _async_generator
        return cast(Callable[P, R], functools.wraps(function)(wrap(function, block)))

    def _start(self) -> Span:
        return start_span(self._kind, self._name or self._kind, self._captures, self._fields)


_Function = Callable[..., Any]
_BlockFor = Callable[[tuple[Any, ...], dict[str, Any]], Block]


def _argument_namer(
    function: _Function,
) -> Callable[[tuple[Any, ...], dict[str, Any]], dict[str, Any] | None]:
    """Arguments go by their names, which is how redaction knows a password."""
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except ValueError:  # some built-in functions have no signature
        parameters = []
    names = [p.name for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    rest = next((p.name for p in parameters if p.kind is p.VAR_POSITIONAL), "args")
    receiver = names[0] if names and names[0] in ("self", "cls") else ""

    def arguments_of(args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any] | None:
        arguments = dict(zip(names, args, strict=False))
        if len(args) > len(names):
            arguments[rest] = args[len(names) :]
        arguments.pop(receiver, None)
        return arguments | kwargs or None

    return arguments_of


def _plain(function: _Function, block: _BlockFor) -> _Function:
    def recorded(*args: Any, **kwargs: Any) -> Any:
        with block(args, kwargs) as span:
            result = function(*args, **kwargs)
            span._returned(result)
            return result

    return recorded


def _coroutine(function: _Function, block: _BlockFor) -> _Function:
    async def recorded(*args: Any, **kwargs: Any) -> Any:
        with block(args, kwargs) as span:
            result = await function(*args, **kwargs)
            span._returned(result)
            return result

    return recorded


class _Turns:
    """Is entered for each turn of a generator, so that its context is in force only while it runs."""

    def __init__(self, span: Span) -> None:
        self._context = span._context()

    def __enter__(self) -> None:
        self._outer = context.get_current()
        context.attach(self._context)

    def __exit__(self, *_: object) -> None:
        self._context = context.get_current()  # it may have yielded within a block of its own
        context.attach(self._outer)


def _generator(function: _Function, block: _BlockFor) -> _Function:
    def recorded(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
        inner = function(*args, **kwargs)
        span = block(args, kwargs)._start()
        turn, resume, given, failure = _Turns(span), inner.send, None, None
        try:
            while True:
                with turn:
                    piece = resume(given)
                span.chunk(piece)
                try:
                    resume, given = inner.send, (yield piece)
                except GeneratorExit:
                    with turn:
                        inner.close()
                    raise
                except BaseException as thrown:
                    resume, given = inner.throw, thrown
        except StopIteration as stop:
            span._returned(stop.value)
            return stop.value
        except BaseException as error:
            failure = error
            raise
        finally:
            span._end(failure)

    return recorded


def _async_generator(function: _Function, block: _BlockFor) -> _Function:
    async def recorded(*args: Any, **kwargs: Any) -> AsyncGenerator[Any, Any]:
        inner = function(*args, **kwargs)
        span = block(args, kwargs)._start()
        turn, resume, given, failure = _Turns(span), inner.asend, None, None
        try:
            while True:
                with turn:
                    piece = await resume(given)
                span.chunk(piece)
                try:
                    resume, given = inner.asend, (yield piece)
                except GeneratorExit:
                    with turn:
                        await inner.aclose()
                    raise
                except BaseException as thrown:
                    resume, given = inner.athrow, thrown
        except StopAsyncIteration:
            return
        except BaseException as error:
            failure = error
            raise
        finally:
            span._end(failure)

    return recorded


class Kind:
    """Makes spans of one type: `@kind`, `@kind("name", ...)` or `with kind("name", ...) as span`.

    A function's arguments are the input, and what it returns or yields is the output.
    `capture_payloads` overrides the setting of `init` for this span alone.
    """

    def __init__(self, kind: str) -> None:
        self._kind = kind

    @overload
    def __call__(self, function: Callable[P, R], /) -> Callable[P, R]: ...

    @overload
    def __call__(
        self, name: str | None = None, /, *, capture_payloads: bool | None = None, **fields: Unpack[Fields]
    ) -> Block: ...

    def __call__(self, name: Any = None, /, *, capture_payloads: bool | None = None, **fields: Any) -> Any:
        if callable(name):
            return Block(self._kind, None, capture_payloads, fields)(name)
        return Block(self._kind, name, capture_payloads, fields)


agent = Kind("agent_run")
model_call = Kind("model_generation")
embedding = Kind("embedding")
tool = Kind("tool_call")
retrieval = Kind("retrieval")
guardrail = Kind("guardrail")
span = Kind("generic")
