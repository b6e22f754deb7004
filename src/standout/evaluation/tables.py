"""Tables as text, Markdown, LaTeX, CSV and HTML. In each, a name stays text."""

import csv
import html
import io
import math
import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, TypeAlias

from standout.errors import visible

if TYPE_CHECKING:
    from standout.evaluation.results import Scores

Rows: TypeAlias = Sequence[Sequence[object]]
"""A row of headings, then rows that each start with a name."""

HEADINGS = {
    "max_f": "Max F",
    "max_f_of_means": "Max F of means",
    "mean_f": "Mean F",
    "adaptive_f": "Adaptive F",
    "auc": "AUC",
    "mae": "MAE",
    "s_measure": "S",
    "max_e": "Max E",
    "weighted_f": "Weighted F",
}
_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # These two would continue the line break before them.
    "*": "{*}",
}


def summary_rows(scores: Mapping[str, "Scores"], measures: Sequence[str] = (*HEADINGS,)) -> Rows:
    """Return a row for each method, without the measures that were left out."""
    first = next(iter(scores.values())).measures
    names = [name for name in measures if not math.isnan(first[name])]
    return [
        ["Method", *(HEADINGS.get(name, name) for name in names)],
        *([label, *(own.measures[name] for name in names)] for label, own in scores.items()),
    ]


def aligned(rows: Rows, caption: str) -> str:
    """Return the table for a terminal."""
    cells = _cells(rows, str)
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    lines = ("  ".join([name.ljust(first), *map(str.rjust, rest, widths)]) for name, *rest in cells)
    return "\n".join([*lines, "", textwrap.fill(visible(caption), 90)])


def markdown(rows: Rows, caption: str = "") -> str:
    """Return the table as Markdown."""

    def escape(text: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|&~$#@]|:(?=/)|(?<=www)\.", r"\\\g<0>", text)

    head, *body = (f"| {' | '.join(row)} |\n" for row in _cells(rows, escape))
    rule = "".join("|---" if isinstance(cell, str) else "|--:" for cell in rows[-1]) + "|\n"
    return "".join([head, rule, *body, caption and f"\n{escape(visible(caption))}\n"])


def latex(rows: Rows, caption: str) -> str:
    """Return the table as a LaTeX float that needs no package."""

    def escape(text: str) -> str:
        return text.translate(str.maketrans(_LATEX))

    head, *body = (" & ".join(row) + r" \\" for row in _cells(rows, escape))
    lines = [
        *(r"\begin{table}", r"\centering", rf"\caption{{{escape(visible(caption))}}}"),
        rf"\begin{{tabular}}{{l{'r' * (len(rows[0]) - 1)}}}",
        *(r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}", r"\end{table}"),
    ]
    return "\n".join(lines) + "\n"


def html_table(rows: Rows) -> str:
    """Return the table as an HTML element."""
    head, *body = _cells(rows, html.escape)
    lines = [f"<tr><th>{'<th>'.join(head)}", *(f"<tr><td>{'<td>'.join(row)}" for row in body)]
    return "\n".join(["<table>", *lines, "</table>"])


def csv_table(rows: Rows) -> str:
    """Return the table as CSV. An apostrophe keeps a name from running as a formula."""

    def escape(text: str) -> str:
        return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text

    file = io.StringIO()
    # Quotes keep a name in one cell even where the separator is taken to be a semicolon.
    csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [escape(visible(cell)) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return file.getvalue()


def _cells(rows: Rows, escape: Callable[[str], str]) -> list[list[str]]:
    return [
        [f"{cell:.3f}" if isinstance(cell, float) else escape(visible(str(cell))) for cell in row]
        for row in rows
    ]
