"""Tables as text, Markdown, LaTeX, CSV and HTML. In each, a name stays text."""

import csv
import html
import io
import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from rich.cells import cell_len

from standout.errors import visible

type Rows = Sequence[Sequence[object]]
"""A row of headings, then rows that each start with a name. None is a missing figure."""

_GAP = "  "
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&~$#@]|:(?=/)|(?<=www)\.")
_LIGATURES = re.compile(r"([-',])(?=\1)")
_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # These two would continue the line break before them.
    "*": "{*}",
    "`": r"\textasciigrave{}",
}


class Heading(NamedTuple):
    """A column's heading, under that of a group of columns."""

    group: str
    name: str

    def __str__(self) -> str:
        return f"{self.group} {self.name}"


def aligned(rows: Rows, width: float = math.inf) -> str:
    """Return the `rows` for a terminal. Columns that would pass the `width` go on below.

    A group of columns stays whole if it fits.
    """

    def block(columns: list[int]) -> list[str]:
        return _lines([[row[column] for column in (0, *columns)] for row in rows])

    def fits(columns: list[int]) -> bool:
        return cell_len(block(columns)[-1]) <= width

    blocks: list[list[int]] = []
    for _, run in groupby(range(1, len(rows[0])), lambda i: getattr(rows[0][i], "group", "")):
        group = list(run)
        for columns in [group] if fits(group) else [[column] for column in group]:
            if blocks and fits(blocks[-1] + columns):
                blocks[-1] += columns
            else:
                blocks.append(columns)
    return "\n\n".join("\n".join(block(columns)) for columns in blocks or [[]])


def markdown(rows: Rows, caption: str = "") -> str:
    """Return the `rows` as a Markdown table, with any `caption` below it."""

    def escape(text: str) -> str:
        return _MARKDOWN.sub(r"\\\g<0>", text)

    head, *body = (f"| {' | '.join(row)} |\n" for row in _cells(rows, escape))
    rule = "".join("|---" if isinstance(cell, str) else "|--:" for cell in rows[-1]) + "|\n"
    below = re.sub(r"^(\d*)([-+.)] )", r"\1\\\2", escape(visible(caption)).lstrip())  # Not a list.
    return "".join([head, rule, *body, caption and f"\n{below}\n"])


def latex(rows: Rows, caption: str) -> str:
    """Return the `rows` and their `caption` as a LaTeX float that needs no package."""

    def escape(text: str) -> str:
        return _LIGATURES.sub(r"\1{}", text.translate(str.maketrans(_LATEX)))

    groups, (head, *body) = _grouped(rows, escape)
    above = [rf"\multicolumn{{{span}}}{{c}}{{{group}}}" for group, span in groups]
    lines = [
        *(r"\begin{table}", r"\centering", rf"\caption{{{escape(visible(caption))}}}"),
        rf"\begin{{tabular}}{{l{'r' * (len(rows[0]) - 1)}}}",
        r"\hline",
        *(" & ".join(row) + r" \\" for row in (above, head) if row),
        r"\hline",
        *(" & ".join(row) + r" \\" for row in body),
        *(r"\hline", r"\end{tabular}", r"\end{table}"),
    ]
    return "\n".join(lines) + "\n"


def html_table(rows: Rows) -> str:
    """Return the `rows` as an HTML element."""
    groups, (head, *body) = _grouped(rows, html.escape)
    above = "".join(f'<th colspan="{span}">{group}' for group, span in groups)
    lines = [above, f"<th>{'<th>'.join(head)}", *(f"<td>{'<td>'.join(row)}" for row in body)]
    return "\n".join(["<table>", *(f"<tr>{line}" for line in lines if line), "</table>"])


def csv_table(rows: Rows) -> str:
    """Return the `rows` as CSV. An apostrophe keeps a name from running as a formula."""

    def escape(text: str) -> str:
        plain = unicodedata.normalize("NFKC", text)  # Some spreadsheets take full-width signs.
        return f"'{text}" if plain.lstrip().startswith(("=", "+", "-", "@")) else text

    file = io.StringIO()
    # Quotes keep a name in one cell even where the separator is taken to be a semicolon.
    csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [escape(visible(cell)) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return file.getvalue()


def _lines(rows: Rows) -> list[str]:
    groups, cells = _grouped(rows, str)
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    above, start = [], 0
    for group, span in groups:
        room = sum(widths[start : start + span]) + len(_GAP) * (span - 1)
        spare = room - cell_len(group)
        widths[start] -= min(0, spare)
        above.append(group + " " * (spare > 0) + ("-" if group else " ") * (spare - 1))
        start += span
    lines = [_GAP.join(above)] if above else []
    for row in cells:
        name, *rest = (
            (cell, " " * (w - cell_len(cell))) for cell, w in zip(row, widths, strict=True)
        )
        lines.append(_GAP.join(["".join(name), *(space + cell for cell, space in rest)]))
    return lines


def _grouped(
    rows: Rows, escape: Callable[[str], str]
) -> tuple[list[tuple[str, int]], list[list[str]]]:
    """Return each group's heading and number of columns, if any has one; and the other cells."""
    head = [cell if isinstance(cell, Heading) else Heading("", str(cell)) for cell in rows[0]]
    runs = groupby(heading.group for heading in head)
    groups = [(escape(visible(group)), len(list(run))) for group, run in runs]
    cells = _cells([[heading.name for heading in head], *rows[1:]], escape)
    return groups if len(groups) > 1 else [], cells


def _cells(rows: Rows, escape: Callable[[str], str]) -> list[list[str]]:
    def text(cell: object) -> str:
        if isinstance(cell, float):
            return f"{cell:.3f}"
        return "-" if cell is None else escape(visible(str(cell)))

    return [list(map(text, row)) for row in rows]
