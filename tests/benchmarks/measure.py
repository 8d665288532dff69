from statistics import median
from time import perf_counter

import numpy as np


def fresh_seed():
    return int(np.random.default_rng().integers(2**31))


def correlated(rows, inputs, classes=2):
    """Return fresh rows × inputs and labels. Neighbouring inputs correlate at 0.7, and the tails are Student's t₄."""
    random = np.random.default_rng(fresh_seed())
    mixing = np.linalg.cholesky(0.7 ** np.abs(np.subtract.outer(range(inputs), range(inputs))))
    x = random.standard_t(4, size=(rows, inputs)) @ mixing.T
    scores = x @ random.normal(size=(inputs, classes))
    scores = 1.5 * scores / (scores[:, 1] - scores[:, 0]).std()
    y = (scores + random.gumbel(size=scores.shape)).argmax(axis=1)
    return x * random.uniform(0.5, 2, inputs) + random.normal(size=inputs), y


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
