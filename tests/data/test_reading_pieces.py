import numpy as np

from logreg_gui.data.reading import bulk, read_table


def test_a_file_read_in_pieces_keeps_every_row_in_order(tmp_path, monkeypatch):
    x = np.random.default_rng(0).normal(size=90_000).round(9)
    x[70_000] = np.nan
    lines = (f"{value},{'ab'[k % 2] if k < 80_000 else 'late'}\n" for k, value in enumerate(x.tolist()))
    (tmp_path / "a.csv").write_text("x,label\n" + "".join(lines))
    monkeypatch.setattr(bulk, "PIECE", 300_000)
    queries, run = [], bulk._run
    monkeypatch.setattr(bulk, "_run", lambda *arguments: queries.append(run(*arguments)))
    table = read_table(tmp_path / "a.csv")
    assert len(queries) > 2
    np.testing.assert_array_equal(table["x"].values, x)
    assert table["label"].values[[79_998, 79_999, 80_000]].tolist() == [0, 1, 2]
