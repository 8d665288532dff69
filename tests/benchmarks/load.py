"""A 1,000,000-row CSV to arrays."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from logreg_gui.data.reading import read_table
from tests.benchmarks.measure import fresh_seed, in_turn, row


def write_csv(path, rows, inputs=4):
    random = np.random.default_rng(fresh_seed())
    x = random.normal(size=(rows, inputs)).round(6)
    labels = np.where(x[:, 0] + random.logistic(size=rows) > 0, "well", "ill")
    with path.open("w") as file:
        print(*(f"x{j}" for j in range(inputs)), "label", sep=",", file=file)
        file.writelines(f"{','.join(map(str, values))},{label}\n" for values, label in zip(x.tolist(), labels))


def run():
    with tempfile.TemporaryDirectory() as folder:
        write_csv(path := Path(folder) / "large.csv", 1_000_000)
        works = (lambda: read_table(path), lambda: pd.read_csv(path))
        ours, theirs = (work() for work in works)
        assert (
            np.allclose(ours["x3"].values, theirs["x3"]) and (ours["label"].values == (theirs["label"] == "well")).all()
        )
        yield row("load: 1,000,000 rows (ms)", *in_turn(*works), "pandas' C reader", 0.3)
