from statistics import median
from time import perf_counter

import numpy as np


def fresh_seed():
    return int(np.random.default_rng().integers(2**31))


def timed(work):
    """Return milliseconds."""
    began = perf_counter()
    work()
    return 1000 * (perf_counter() - began)


def in_turn(*works, repeats=7):
    """Return each one's median, from turns taken in rotation."""
    times = [[timed(work) for work in works] for _ in range(repeats)]
    return [median(column) for column in zip(*times)]


def row(case, ours, peer, peer_name, target, higher_is_better=False):
    ratio = ours / peer if higher_is_better else peer / ours
    return {"case": case, "ours": ours, "peer": peer, "peer_name": peer_name, "ratio": ratio, "target": target}
