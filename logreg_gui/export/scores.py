"""The Quality tab's tables, as rows of text. The first row is the heading."""

from collections.abc import Sequence

from logreg_gui.analysis.quality import Quality

SPLITS = "train", "test"


def score_rows(quality: Quality) -> list[list[str]]:
    splits = SPLITS[: len(quality.scores["Logistic"])]
    rows = [["", *(f"{split} {what}" for what in ("right", "loss") for split in splits)]]
    for name, scores in quality.scores.items():
        losses = ("–" if each.log_loss is None else f"{each.log_loss:.3g}" for each in scores)
        rows.append([name, *(f"{each.accuracy:.1%}" for each in scores), *losses])
    return rows


def confusion_rows(quality: Quality, names: Sequence[str]) -> list[list[str]]:
    """Of the held-out rows, if there are any."""
    own = quality.scores["Logistic"]
    heading = [f"{SPLITS[len(own) - 1]}: called", *(name[: max(40 // len(names), 3)] for name in names)]
    return [heading, *([f"truly {name}", *map(str, row)] for name, row in zip(names, own[-1].confusion.tolist()))]


def scores_caption(quality: Quality) -> str:
    return "Loss is log loss per point." + (f" AUC {quality.roc[2]:.3f}." if quality.roc else "")
