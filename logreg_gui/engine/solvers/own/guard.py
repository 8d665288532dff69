"""Runs a generator that may never yield, so that it holds nothing else up and can be stopped.

It gets a thread of its own, which works only while its caller waits for it, and pauses at every checkpoint that
finds its turn over. Source text gets a checkpoint in each loop and function.
"""

import ast
import ctypes
from collections.abc import Callable, Iterator
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from time import perf_counter
from typing import Generic, TypeVar

import numpy as np

from logreg_gui.checkpoint import checkpoint, hook

T = TypeVar("T")
CHECK = "__checkpoint__"  # the name under which guarded source must find `checkpoint`
TURN = 0.002  # seconds
_PAUSED, _FINISHED = object(), object()


class Stopped(BaseException):
    """Raised at every checkpoint once the generator is unwanted, so that catching it only delays the end."""


class _Checkpoints(ast.NodeTransformer):
    def generic_visit(self, node: ast.AST) -> ast.AST:
        super().generic_visit(node)
        call = ast.Call(ast.Name(CHECK, ast.Load()), [], [])
        if isinstance(node, ast.While | ast.For | ast.FunctionDef):
            node.body.insert(0, ast.Expr(call))
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, ast.UnaryOp(ast.Not(), call))
        return node


def with_checkpoints(tree: ast.Module) -> ast.Module:
    return ast.fix_missing_locations(_Checkpoints().visit(tree))


class Guard(Generic[T]):
    """`begin` makes the generator, on the guard's thread."""

    def __init__(self, begin: Callable[[], Iterator[T]]) -> None:
        self._begin = begin
        self._turns: SimpleQueue[None] = SimpleQueue()
        self._replies: SimpleQueue[object] = SimpleQueue()
        self._turn_ends, self._stopped, self._working = 0.0, False, False
        self.thread = Thread(target=self._serve, name="own solver", daemon=True)

    def values(self, patience: float) -> Iterator[T | None]:
        """Yield the generator's values, and None between them while it is busy. Its exceptions pass through.

        After `patience` seconds without a value, raise TimeoutError. The caller must `stop` it in the end.
        """
        self.thread.start()
        waited = 0.0
        while waited < patience:
            checkpoint()
            began = perf_counter()
            reply = self._take_turn()
            waited += perf_counter() - began
            if reply is _FINISHED:
                return
            if isinstance(reply, BaseException):
                raise reply
            if reply is _PAUSED:
                yield None
            else:
                waited = 0.0
                yield reply  # type: ignore[misc]
        raise TimeoutError

    def stop(self) -> None:
        if self._working and self._replies.empty():  # it may be looping in code that has no checkpoints
            thread = ctypes.c_ulong(self.thread.ident or 0)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(Stopped))
        self._stopped = True
        self._turns.put(None)

    def _take_turn(self) -> object:
        if not self._working:
            self._working = True
            self._turns.put(None)
        try:
            reply = self._replies.get(timeout=5 * TURN)
        except Empty:  # it sleeps, or is in one long call
            return _PAUSED
        self._working = False
        return reply

    def _serve(self) -> None:
        hook.set(self._check)
        np.seterr(all="ignore")  # a diverging solver overflows, and its run says so
        with suppress(Stopped):
            try:
                self._await_turn()
                for value in self._begin():
                    self._replies.put(value)
                    self._await_turn()
                self._replies.put(_FINISHED)
            except Exception as error:
                self._replies.put(error)

    def _check(self) -> None:
        if self._stopped:
            raise Stopped
        if perf_counter() > self._turn_ends:
            self._replies.put(_PAUSED)
            self._await_turn()

    def _await_turn(self) -> None:
        self._turns.get()
        if self._stopped:
            raise Stopped
        self._turn_ends = perf_counter() + TURN
