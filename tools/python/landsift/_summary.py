"""A command's JSON, which shows itself as tables in a notebook."""

from __future__ import annotations

import base64
import html
import re
from pathlib import Path
from typing import Any

MOST_ROWS = 40
MOST_LISTED = 12
LEFT_OUT = ("warnings", "readings", "notes", "seconds", "bands", "matrix")  # they are shown otherwise, or not at all


def is_plain(value: Any) -> bool:
    items = value if isinstance(value, list) else [value]
    return not any(isinstance(item, dict | list) for item in items)


def cell_text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(cell_text, value[:MOST_LISTED])) + ", …" * (len(value) > MOST_LISTED)
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    if isinstance(value, int) and not isinstance(value, bool):
        return f"{value:,}" if abs(value) >= 10_000 else str(value)  # a year has no comma
    if isinstance(value, str) and re.fullmatch("#[0-9a-f]{6}", value):
        return f'<span style="color:{value}">■</span> {value}'
    return "" if value is None else html.escape(str(value))


def table(title: str, header: list[str], rows: list[list[Any]]) -> str:
    """A notebook takes what lies between dollar signs for a formula, but not in an element of these classes."""
    lines = ["<tr>" + "".join(f"<td>{cell_text(cell)}</td>" for cell in row) + "</tr>" for row in rows[:MOST_ROWS]]
    head = "".join(f"<th>{html.escape(name)}</th>" for name in header)
    cut = f" (the first {MOST_ROWS} of {len(rows):,})" if len(rows) > MOST_ROWS else ""
    caption = f'<caption style="caption-side:top;text-align:left">{html.escape(title)}{cut}</caption>'
    return (
        f'<table class="tex2jax_ignore mathjax_ignore">{caption}<thead><tr>{head}</tr></thead>{"".join(lines)}</table>'
    )


def flattened(records: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A record that has classes of its own, as a zone does, becomes a row for each."""
    return [record | entry for record in records for entry in record.get("classes") or [{}] if isinstance(entry, dict)]


def records_table(title: str, records: list[dict[str, Any]]) -> str:
    rows = flattened(records) or records
    columns = list(dict.fromkeys(key for row in rows for key, value in row.items() if is_plain(value)))
    columns = [column for column in columns if any(row.get(column) not in (None, []) for row in rows)]
    return table(title, columns, [[row.get(column) for column in columns] for row in rows])


def tables_of(title: str, part: dict[str, Any]) -> list[str]:
    shown = {key: value for key, value in part.items() if key not in LEFT_OUT and value not in (None, [], {})}
    figures = [[key, value] for key, value in shown.items() if is_plain(value)]
    tables = [table(title, [], figures)] if figures else []
    for key, value in shown.items():
        if isinstance(value, list) and isinstance(value[0], dict):
            tables.append(records_table(key, value))
    if "matrix" in part and len(part["matrix"]) <= MOST_ROWS:
        names = [str(entry.get("name") or entry["id"]) for entry in part["classes"]]
        axes = "rows are the reference, columns the map" if "kappa" in part else "rows are before, columns after"
        rows = [[name, *row] for name, row in zip(names, part["matrix"], strict=True)]
        tables.append(table(f"matrix: {axes}", ["", *names], rows))
    return tables + (tables_of("assessment", part["assessment"]) if part.get("assessment") else [])


class Summary(dict[str, Any]):
    """A dictionary like any other."""

    def _repr_html_(self) -> str:
        remarks = [("Warning", text) for text in self.get("warnings", [])]
        remarks += [("Note", text) for text in [*self.get("readings", []), *self.get("notes", [])]]
        parts = [table("", [], [list(remark) for remark in remarks])] if remarks else []
        output = Path(self.get("output") or "")
        if output.suffix.lower() == ".png" and output.is_file():
            parts.append(f'<img src="data:image/png;base64,{base64.b64encode(output.read_bytes()).decode()}">')
        return "\n".join([*parts, *tables_of("", self)])
