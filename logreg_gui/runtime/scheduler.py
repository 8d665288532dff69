"""Computes derived results in order of urgency and in slices of time, and keeps each until it is stale."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from time import perf_counter
from typing import Any

from logreg_gui.checkpoint import compute_clock
from logreg_gui.limits import InputError
from logreg_gui.runtime.derived import Answer, Derived, IfReady, Previous, R, Request, same

FIRST_SLICE = 0.004  # seconds for each generator before anything is shown
LATER_SLICE = 0.015
HEAD_START_STEPS, HEAD_START = 25, 0.05  # enough for a quick solver to finish, so that a drag shows whole fits
SLOW = 0.03
NOT_READY: Any = object()

Values = dict[Derived[Any], Any]


class Job:
    """One call of a result's function."""

    def __init__(self, result: Derived[Any], key: tuple[object, ...], previous: object) -> None:
        self.function, self.key, self.steps = result.function, key, 0
        self.is_dead = False  # its value is then only there to be the next call's Previous
        returned = result.function(*(previous if isinstance(value, Previous) else value for value in key))
        self._rest = returned if isinstance(returned, Iterator) else None
        self.value = NOT_READY if self._rest else returned
        self._previous = previous if self._rest and any(isinstance(value, Previous) for value in key) else None

    @property
    def done(self) -> bool:
        return self._rest is None

    @property
    def latest(self) -> object:
        """Its value or, until it has one, the value that it was given as Previous."""
        return self._previous if self.value is NOT_READY else self.value

    def advance(self, seconds: float, head_start: bool) -> None:
        began = perf_counter()
        for value in self._rest or ():
            self.steps += 1
            if value is not None:
                self.value, self._previous = value, None
            allowed = HEAD_START if head_start and self.steps < HEAD_START_STEPS else seconds
            if perf_counter() - began > allowed:
                return
        self._rest = None


class Scheduler:
    """The only owner of results. One thread uses it at a time.

    A checkpoint inside a function may raise, to cancel it. All that was finished is kept.
    """

    def __init__(self, given: Mapping[Derived[Any], object] | None = None) -> None:
        """The `given` values are taken as they are."""
        self.computing: Derived[Any] | None = None
        self._given = dict(given or {})
        self._jobs: dict[Derived[Any], Job] = {}
        self._slow: set[Derived[Any]] = set()

    def finish(self, request: R) -> Answer[R]:
        return next(answer for answer in self.rounds(request) if answer.settled)

    def rounds(self, request: R) -> Iterator[Answer[R]]:
        """Yield ever fuller answers, the last one settled. The caller may stop at any yield."""
        answer, seconds = Answer(request), FIRST_SLICE
        while not answer.settled:
            turn = _Round(request, seconds, list(self._jobs.values()), dict(self._given))
            try:
                if not self._given:
                    self._value(request.lead, turn)
                answer = replace(answer, lead_done=turn.complete, whole=False)
                for result in request.wanted:
                    if self._value(result, turn) is not answer.values.get(result, NOT_READY):
                        answer = replace(answer, values={**answer.values, **turn.ready()})
                        yield answer
            except InputError as trouble:
                self._jobs.clear()
                yield Answer(request, trouble=trouble.with_traceback(None), whole=True, settled=True)
                return
            self._drop_stale(turn.values)
            answer, seconds = replace(answer, values=turn.ready(), whole=True, settled=turn.complete), LATER_SLICE
            yield answer

    def _value(self, result: Derived[Any], turn: "_Round") -> object:
        if result not in turn.values:
            try:
                turn.values[result] = self._compute(result, turn) if result.when(turn.request) else None
            except InputError:
                if not result.may_fail:
                    raise
                turn.values[result] = NOT_READY
        return turn.values[result]

    def _compute(self, result: Derived[Any], turn: "_Round") -> object:
        last = self._jobs.get(result)
        key = tuple(self._read(read, turn) for read in result.reads)
        if any(value is NOT_READY for value in key):
            return NOT_READY
        # Another result may have made the same call, as when a solver moves up the list.
        alive = (job for job in turn.known if not job.is_dead)
        job = next((job for job in alive if job.function is result.function and same(job.key, key)), None)
        if job is None and result in self._slow and turn.hurried:
            turn.complete = False
            return NOT_READY
        self.computing = result
        job = job or self._start(result, key, last and last.latest)
        self._jobs[result] = job
        try:
            job.advance(turn.seconds, head_start=result is turn.request.lead)
        except BaseException:  # a generator that an exception has passed through is dead
            job.is_dead = True
            raise
        turn.complete &= job.done
        return job.value

    def _read(self, read: Any, turn: "_Round") -> object:
        if isinstance(read, Derived):
            return self._value(read, turn)
        if isinstance(read, IfReady):
            value = self._value(read.source, turn)
            return None if value is NOT_READY else value
        return read if isinstance(read, Previous) else read(turn.request)

    def _start(self, result: Derived[Any], key: tuple[object, ...], previous: object) -> Job:
        began = compute_clock()
        if result.may_wait:
            self._slow.add(result)  # in case it is cancelled
        job = Job(result, key, previous)
        if compute_clock() - began < SLOW:
            self._slow.discard(result)
        return job

    def _drop_stale(self, values: Values) -> None:
        """A result that is out of view stays for as long as those that it read do, and keeps no old data alive."""
        self._jobs = {
            result: job
            for result, job in self._jobs.items()
            if values.get(result) is not None or self._stands(result, values)
        }

    def _stands(self, result: Derived[Any], values: Values) -> bool:
        job = self._jobs.get(result)
        if job is None or values.get(result) is job.value:
            return job is not None
        sources = [(read, was) for read, was in zip(result.reads, job.key) if isinstance(read, Derived)]
        return all(
            was is None or (self._stands(read, values) and same(self._jobs[read].value, was)) for read, was in sources
        )


class _Round:
    """One turn for every result that a request needs."""

    def __init__(self, request: Request, seconds: float, known: list[Job], values: Values) -> None:
        self.request, self.seconds, self.known, self.values = request, seconds, known, values
        self.hurried = request.gesture and seconds == FIRST_SLICE
        self.complete = True

    def ready(self) -> Values:
        return {result: value for result, value in self.values.items() if value is not NOT_READY}
