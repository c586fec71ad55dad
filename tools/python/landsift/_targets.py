"""What `fit` makes of y: classes with their ids, or quantities with their names."""

from __future__ import annotations

import sys
import warnings
from typing import Any

import numpy as np

from ._arrays import Array, Pixels, to_table
from ._fitted import LARGEST_INT

MOST_CLASSES = 4096


def scikit_learn_class(name: str, otherwise: type[Any]) -> Any:
    """One of scikit-learn's exceptions or warnings. A program that has not imported them cannot be looking for them."""
    return getattr(sys.modules.get("sklearn.exceptions"), name, otherwise)


def check_length(y: Any, rows: int) -> Array:
    if y is None:
        raise ValueError("this estimator requires y to be passed, but the target y is None")
    if hasattr(y, "toarray"):
        raise TypeError("y is sparse, and must be dense")
    values: Array = np.asanyarray(y)
    if values.shape[:1] != (rows,):
        raise ValueError(f"X has {rows} rows, and y has the shape {values.shape}; y needs a value for each row")
    if rows == 0:
        raise ValueError("X has no rows; it takes at least 1 sample")
    return values


def to_labels(y: Any, rows: int) -> Array:
    labels = check_length(y, rows)
    if labels.shape[1:] == (1,):
        message = "A column-vector y was passed when a 1d array was expected; give y.ravel()"
        warnings.warn(message, scikit_learn_class("DataConversionWarning", UserWarning), stacklevel=3)
        labels = labels.ravel()
    if labels.ndim != 1:
        raise ValueError(f"y should be a 1d array of classes, and has the shape {labels.shape}")
    if isinstance(labels, np.ma.MaskedArray) and labels.mask.any():
        raise ValueError("y has masked values; leave their rows out")
    return np.asarray(labels)


def is_text(labels: Array) -> bool:
    return labels.dtype.kind in "OUST"


def class_ids(classes: Array) -> Array:
    """Numbers are their own ids. Names are numbered from 1 in alphabetical order, as the command line does."""
    if is_text(classes):
        order = sorted(range(len(classes)), key=lambda index: class_name(classes[index]).casefold())
        return np.argsort(order) + 1
    if classes.dtype.kind not in "biuf":
        raise ValueError(f"Unknown label type: y is of type {classes.dtype}; classes are whole numbers or text")
    values = classes.astype(np.float64)
    if not np.isfinite(values).all():
        raise ValueError("y has NaN or infinity; leave those rows out")
    if (values != np.round(values)).any():
        raise ValueError("Unknown label type: y is continuous, and classes are whole numbers or text; use Regressor")
    if np.abs(values).max() > LARGEST_INT:
        raise ValueError(f"y has a class beyond ±{LARGEST_INT:,}, which no map can hold")
    return values.astype(np.int64)


def class_name(label: Any) -> str:
    """Text that UTF-8 cannot hold is a ValueError."""
    return (label if isinstance(label, bytes) else str(label).encode()).decode()


def encode_classes(labels: Array) -> tuple[Array, list[tuple[int, str]], Array]:
    """The classes in NumPy's order; the legend in order of id; and each row's index into that legend."""
    if labels.dtype == object and (odd := [label for label in labels if not isinstance(label, str)]):
        raise ValueError(
            f"Unknown label type: y is of type object, and holds {odd[0]!r}, which is not text; leave out the rows "
            "that lack a class, or convert y to whole numbers"
        )
    classes, indices = np.unique(labels, return_inverse=True)
    ids = class_ids(classes)
    if len(classes) > MOST_CLASSES:
        raise ValueError(f"y has {len(classes):,} classes, and the limit is {MOST_CLASSES:,}")
    names = [class_name(label) if is_text(classes) else "" for label in classes]
    if is_text(classes) and not all(name.strip() for name in names):
        raise ValueError("y has an empty name; leave out the rows that lack a class")
    ranks = np.argsort(np.argsort(ids)).astype(np.uint16)
    return classes, sorted(zip(ids.tolist(), names, strict=True)), ranks[indices]


def to_quantities(y: Any, rows: int) -> tuple[Pixels, bool]:
    """The quantities as a table, and whether y was a single column of one dimension."""
    values = check_length(y, rows)
    is_flat = values.ndim == 1
    table = to_table(values[:, None] if is_flat else y, "y")
    if is_flat:
        name = getattr(y, "name", None)
        table.band_names = [name if name and isinstance(name, str) else "value"]
    table.band_names = [name or f"value {number}" for number, name in enumerate(table.band_names, 1)]
    return table, is_flat
