"""The stated limits, and the error for input that cannot be used."""

from collections.abc import Sequence

MAX_FILE_BYTES = 500_000_000
MAX_ROWS = 2_000_000
MAX_CASES = 10**12  # that counted rows stand for
MAX_CLASSES = 10
MAX_WEIGHTS = 2_000
MAX_FEATURE_CELLS = 100_000_000
MAX_SOLVERS = 6
MAX_ITERATIONS = 100_000
MAX_STORED_WEIGHTS = 20_000_000  # iterations × weights, for one run
MAX_MAGNITUDE = 1e100  # squares of larger values, summed, would overflow


def counted(number: int, noun: str) -> str:
    """Spell a number with its noun, as in "1 row" or "1,200 rows"."""
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def first_few(texts: Sequence[str], most: int) -> str:
    """List them with commas, and with "…" for any past the first `most`."""
    return ", ".join(texts if len(texts) <= most else [*texts[:most], "…"])


class InputError(Exception):
    """Input that cannot be used. The message is one line for the user, and names the cause."""
