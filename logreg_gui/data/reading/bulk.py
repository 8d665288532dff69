"""The body of a large text file, split by DuckDB.

DuckDB converts only the cells that can be nothing but one plain number. All others come back as text, and are
interpreted like those of a small file.
"""

import glob
import re
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import TextIO

import duckdb
import numpy as np
from duckdb import DuckDBPyConnection as Database

from logreg_gui.data.reading.cells import NUMBER, Cells, Collector, Positions
from logreg_gui.data.reading.columns import COMMA, POINT, holds_measurements, proven_reading
from logreg_gui.data.reading.grid import Grid
from logreg_gui.data.reading.progress import BATCH, Progress, part, steps
from logreg_gui.data.table import Values

BLOCK = 250_000  # characters
PIECE = 64_000_000  # bytes at a time, since DuckDB keeps all the memory that it has once used
FEW = 50  # distinct texts
MAX_BULK_COLUMNS = 500  # DuckDB takes longer to plan a wider query than the `csv` module to read

_QUIRKS = (b'  "', b"+-")  # DuckDB keeps a quote that follows two spaces, and reads +-1 as -1
_EMPTY_LINE = re.compile(rb"^(?=\r?\n)", re.MULTILINE)


def add_in_bulk(grid: Grid, text: TextIO, size: int, progress: Progress) -> bool:
    """Add the rest of the text. Return False, having added no row, unless each line is one well-formed row."""
    if len(grid.collectors) > MAX_BULK_COLUMNS:
        return False
    heads = [collector.to_cells(lambda _: progress(0)) for collector in grid.collectors]
    casts = {n: cast for n, head in enumerate(heads) if (cast := _cast(f"cell{n}", head))}
    pieces: list[list[tuple[Values, Positions]]] = []
    total, count = 0, size // PIECE + 1
    try:
        with tempfile.TemporaryDirectory() as folder, _connect() as database:
            # A copy has a known encoding, no title, and a name that is neither a pattern nor an address.
            copy = Path(folder, "body.csv")
            while rows := _copy(text, copy, grid, total, lambda: progress(min(len(pieces) / count, 1))):
                done = min(len(pieces), count - 1)
                share = part(progress, done / count, (done + 1) / count)
                _run(database, _split_query(casts, len(heads), grid.separator, copy), part(share, 0, 0.7))
                grid.check_length(total + len(database.table("cells")))
                if len(database.table("cells")) != rows:
                    return False
                fetches = steps(range(len(heads)), part(share, 0.7, 1))
                pieces.append([_fetch(database, n, casts, rows, grid.collectors[n], step) for n, step in fetches])
                database.execute("DROP TABLE cells")
                total += rows
    except duckdb.Error:
        return False
    if rows is None:
        return False
    for columns in pieces:
        for collector, column in zip(grid.collectors, columns):
            collector.add_coded(*column)
    grid.length += total
    return True


def _connect() -> Database:
    return duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "temp_directory": "",  # or it would spill into the working directory
        }
    )


def _copy(text: TextIO, copy: Path, grid: Grid, earlier: int, tick: Callable[[], None]) -> int | None:
    """Copy the next piece. Return its number of lines, or None if DuckDB would misread them."""
    lines, has_quotes = 0, False
    with copy.open("wb") as file:
        while file.tell() < PIECE and (block := (text.read(BLOCK) + text.readline()).encode(errors="replace")):
            # Looking for one byte is much quicker than for two.
            if any(quirk[-1:] in block and quirk[:1] in block and quirk in block for quirk in _QUIRKS):
                return None
            breaks = np.frombuffer(block, np.uint8) == ord("\n")
            if breaks[:2].any() or (breaks[2:] & (breaks[1:-1] | breaks[:-2])).any():
                block = _EMPTY_LINE.sub(b" ", block)  # DuckDB would skip it, and shift the row numbers
            file.write(block)
            lines += int(np.count_nonzero(breaks)) + (not block.endswith(b"\n"))
            has_quotes = has_quotes or b'"' in block
            if not has_quotes:
                grid.check_length(earlier + lines)
            tick()
    return lines


def _cast(cell: str, head: Cells) -> str | None:
    """Return the SQL for a cell's number, by what the first rows prove about its column."""
    if not holds_measurements(head):
        return None
    reading = proven_reading(head, NUMBER)
    if reading == POINT:
        return f"TRY_CAST({cell} AS DOUBLE)"
    plain = f"replace({cell}, ',', '.')" if reading == COMMA else cell
    return f"if(contains({cell}, '.'), NULL, TRY_CAST({plain} AS DOUBLE))"


def _split_query(casts: dict[int, str], width: int, separator: str, copy: Path) -> str:
    """Store numbers and texts by column. The `originals` of a row's numbers are kept only if one of them fails."""
    types = ", ".join(f"cell{n}: 'VARCHAR'" for n in range(width))
    computed = ["*", *(f"{cast} AS cast{n}" for n, cast in casts.items())]
    stored = [f"if(isfinite(cast{n}), cast{n}, 'NaN') AS number{n}" if n in casts else f"cell{n}" for n in range(width)]
    if casts:
        all_cast = " AND ".join(f"isfinite(cast{n})" for n in casts)
        stored.append(f"if({all_cast}, NULL, [{', '.join(f'cell{n}' for n in casts)}]) AS originals")
    return f"""
        CREATE TEMP TABLE cells AS SELECT {", ".join(stored)} FROM (SELECT {", ".join(computed)} FROM read_csv(
            {_literal(glob.escape(str(copy)))}, columns = {{{types}}}, delim = {_literal(separator)},
            quote = '"', escape = '"', header = false, auto_detect = false, null_padding = true))"""


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _run(database: Database, query: str, progress: Progress) -> None:
    """Run the query on another thread, so that this one can report and cancel."""
    database.execute("SET enable_progress_bar = true; SET enable_progress_bar_print = false; SET progress_bar_time = 0")
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(database.execute, query)
        try:
            while wait([running], timeout=0.05).not_done:
                progress(max(database.query_progress(), 0) / 100)
        finally:
            if not running.done():
                database.interrupt()
        running.result()


def _fetch(
    database: Database, n: int, casts: dict[int, str], rows: int, collector: Collector, progress: Progress
) -> tuple[Values, Positions]:
    """Return a column's numbers, and the codes of its texts."""
    if n in casts:
        numbers = np.asarray(database.sql(f"SELECT number{n} AS x FROM cells").fetchnumpy()["x"])
        texts = f"SELECT coalesce(originals[{list(casts).index(n) + 1}], '') AS text FROM cells WHERE isnan(number{n})"
    else:
        numbers = np.full(rows, np.nan)
        texts = f"SELECT coalesce(cell{n}, '') AS text FROM cells"
    codes = [collector.code([])]
    if count := np.count_nonzero(np.isnan(numbers)):
        labels = sorted(text for (text,) in database.sql(f"SELECT DISTINCT * FROM ({texts}) LIMIT {FEW}").fetchall())
        if len(labels) < FEW:  # these need not become a million Python strings
            query = f"SELECT list_position([{', '.join(map(_literal, labels))}], text) - 1 AS x FROM ({texts})"
            return numbers, collector.code(labels)[database.sql(query).fetchnumpy()["x"]]
        database.execute(texts)
        while batch := database.fetchmany(BATCH):
            progress(float(len(codes) * BATCH / count))
            codes.append(collector.code(text for (text,) in batch))
    return numbers, np.concatenate(codes)
