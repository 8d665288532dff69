"""The scheduler on toy results, with a clock that only they move."""

import weakref
from dataclasses import dataclass, replace
from operator import attrgetter

import numpy as np
import pytest

from logreg_gui.checkpoint import CancelledError
from logreg_gui.limits import InputError
from logreg_gui.runtime import scheduler as module
from logreg_gui.runtime.derived import Derived, IfReady, Previous, inputs
from logreg_gui.runtime.scheduler import Scheduler

a, b = attrgetter("a"), attrgetter("b")
NOTHING = Derived("nothing", lambda: 0)


@dataclass(frozen=True)
class Ask:
    wanted: tuple
    a: int = 1
    b: int = 1
    gesture: bool = False
    lead: Derived = NOTHING


class Clock:
    def __init__(self):
        self.now, self.calls = 0.0, []

    def result(self, name, function, *reads, seconds=0.0, **options):
        def timed(*arguments):
            self.now += seconds
            self.calls.append(name)
            return function(*arguments)

        return Derived(name, timed, *reads, **options)

    def counter(self, name, steps, *reads):
        """Counts to `steps`, at a little over a millisecond each."""

        def count(*_):
            for step in range(1, steps + 1):
                self.now += 0.0011
                yield step

        return self.result(name, count, *reads)


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    for name in "perf_counter", "compute_clock":
        monkeypatch.setattr(module, name, lambda: clock.now)
    return clock


def first_round(scheduler, request):
    return next(answer for answer in scheduler.rounds(request) if answer.whole)


def test_only_what_reads_a_change_is_computed_again(clock):
    parity = clock.result("parity", lambda value: value % 2, a)
    total = clock.result("total", lambda *values: sum(values), parity, b)
    scheduler = Scheduler()
    for request, value, calls in [
        (Ask((total,)), 2, ["parity", "total"]),
        (Ask((total,)), 2, []),
        (Ask((total,), b=5), 6, ["total"]),
        (Ask((total,), a=3, b=5), 6, ["parity"]),
        (Ask((total,), a=4, b=5), 5, ["parity", "total"]),
    ]:
        clock.calls.clear()
        assert (scheduler.finish(request).values[total], clock.calls) == (value, calls)


def test_what_is_not_wanted_or_not_switched_on_costs_nothing(clock):
    source = clock.result("source", abs, a)
    switched = clock.result("switched", abs, source, when=lambda request: request.b > 1)
    assert Scheduler().finish(Ask((switched,))).values[switched] is None and clock.calls == []
    assert inputs(Ask(()), switched) == inputs(Ask((), a=2), switched) != inputs(Ask((), b=2), switched)


def test_generators_take_turns_and_the_lead_gets_a_head_start(clock):
    lead, other = clock.counter("lead", 100), clock.counter("other", 100)
    rounds = [answer for answer in Scheduler().rounds(Ask((other, lead), lead=lead)) if answer.whole]
    assert [(answer.values[lead], answer.values[other]) for answer in rounds[:3]] == [(25, 4), (39, 18), (53, 32)]
    assert [answer.settled for answer in rounds].index(True) == len(rounds) - 1
    assert rounds[-1].values[other] == 100 and clock.calls == ["lead", "other"]


def test_a_generator_goes_on_where_it_was_left_unless_it_is_stale(clock):
    counter, scheduler = clock.counter("counter", 100, a), Scheduler()
    requests = Ask((counter,)), Ask((counter,), b=2), Ask((counter,), a=2)
    assert [first_round(scheduler, request).values[counter] for request in requests] == [4, 8, 4]


@pytest.mark.parametrize(("seconds", "waits"), [(0.001, False), (0.1, True)])
def test_a_slow_result_waits_while_the_mouse_moves(clock, seconds, waits):
    slow = clock.result("slow", abs, a, seconds=seconds, may_wait=True)
    impatient, scheduler = Derived("impatient", lambda value: [value], IfReady(slow)), Scheduler()
    scheduler.finish(Ask((impatient,)))
    answer = first_round(scheduler, moving := Ask((impatient,), a=2, gesture=True))
    assert (answer.values[impatient], answer.settled) == (([None], False) if waits else ([2], True))
    assert scheduler.finish(moving).values[impatient] == [2]


def test_a_result_can_read_its_own_last_value(clock):
    seen, scheduler = Derived("seen", lambda value, last: [*(last or ()), value], a, Previous()), Scheduler()
    assert [scheduler.finish(Ask((seen,), a=value)).values[seen] for value in (1, 1, 2)] == [[1], [1], [1, 2]]


def test_cancelling_keeps_what_was_finished_and_restarts_the_rest(clock):
    cancellations = [CancelledError]

    def steps(_):
        yield "half"
        if cancellations:
            raise cancellations.pop()
        yield "whole"

    second = clock.result("second", steps, clock.result("first", abs, a))
    scheduler = Scheduler()
    with pytest.raises(CancelledError):
        scheduler.finish(Ask((second,)))
    assert scheduler.finish(Ask((second,))).values[second] == "whole"
    assert clock.calls == ["first", "second", "second"]


def test_trouble_is_an_answer(clock):
    def refuse(value):
        if value < 0:
            raise InputError("negative")
        return value

    result, scheduler = Derived("result", refuse, a), Scheduler()
    assert str(scheduler.finish(Ask((result,), a=-1)).trouble) == "negative"
    assert scheduler.finish(Ask((result,))).values[result] == 1


def test_a_hidden_result_stays_until_its_source_changes_and_then_frees_it(clock):
    data = Derived("data", np.ones, a)
    hidden, scheduler = clock.result("hidden", len, data), Scheduler()
    held = weakref.ref(scheduler.finish(shown := Ask((data, hidden))).values[data])
    scheduler.finish(Ask((data,)))
    scheduler.finish(shown)
    assert clock.calls == ["hidden"] and held() is not None
    scheduler.finish(replace(shown, wanted=(data,), a=2))
    assert held() is None  # without the collector, which the window runs only now and then


def test_given_values_are_not_computed(clock):
    source = clock.result("source", abs, a)
    double = Derived("double", lambda value: 2 * value, source)
    assert Scheduler({source: 21}).finish(Ask((double,))).values[double] == 42 and clock.calls == []
