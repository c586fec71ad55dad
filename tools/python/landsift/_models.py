"""`Classifier`, `Regressor` and `load`."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any

import numpy as np

from . import _core
from ._arguments import File
from ._arrays import Array, is_plain, to_table
from ._estimator import Estimator
from ._fitted import Fitted, python_errors, warn, whole_number
from ._images import like_cube
from ._options import CLASSIFIER_OPTIONS, REGRESSOR_OPTIONS, ClassifierOptions, RegressorOptions
from ._progress import Bars
from ._targets import class_ids, encode_classes, is_text, to_labels, to_quantities

UNCLASSIFIED = "Unclassified"


class Classifier(ClassifierOptions, Estimator):
    """Gives pixels their classes, in this process, on the CPU or the GPU.

    The parameters are the options of `landsift train`; one that is None has the default of the command line. After
    `fit`, `classes_` holds the classes as y had them, `legend_` the name of each id in a map, and `nodata_` the value
    of a map where there is no data.
    """

    _estimator_type = "classifier"
    _method_options = CLASSIFIER_OPTIONS

    classes_: Array
    legend_: dict[int, str]
    nodata_: int

    def fit(self, X: Any, y: Any) -> Classifier:
        """X has a row for each sample and a column for each band. y has their classes: whole numbers, or names."""
        self._check_takes_tables()
        table = to_table(X)
        classes, legend, indices = encode_classes(to_labels(y, table.bands[0].size))
        most = None if self.max_samples in (None, "all") else whole_number("max_samples", self.max_samples)
        per_class = None if self.max_per_class is None else whole_number("max_per_class", self.max_per_class)
        seed = whole_number("seed", self.seed, 0, 2**32 - 1)
        resources = self._map_options().resources
        engine = resources.engine()
        with python_errors(), Bars() as show_progress:
            model, rows, messages = _core.fit_classifier(
                engine,
                table,
                indices[None],
                legend,
                str(self.method),
                self._typed_options(),
                seed,
                most,
                per_class,
                show_progress,
            )
        self._keep_classes(Fitted(model), classes, np.frombuffer(rows, np.intp) if rows else None)
        self._fitted.prepare(resources, engine)
        warn(messages, stacklevel=2)
        return self

    def predict(self, X: Any) -> Array:
        """The class of each row of X. Some methods can also give "Unclassified", or its id in `legend_`."""
        table, about = self._table(X), self._model().about
        if is_plain(self.classes_.dtype) and about["unclassified"] is None:
            return self._apply(table, "prediction", (1, self.classes_.dtype))[0].ravel()
        ids = self._apply(table, "prediction", (1, np.int32))[0].ravel()
        if not is_text(self.classes_):
            return ids.astype(self.classes_.dtype) if about["unclassified"] is None else ids
        labels = self.classes_[np.argsort(self._ids)]
        if about["unclassified"] is not None:
            labels = np.append(labels, UNCLASSIFIED)
            ids[ids == about["unclassified"]] = self._ids.max() + 1
        return labels[np.searchsorted(np.sort(self._ids), ids)]

    @property
    def predict_proba(self) -> Callable[[Any], Array]:
        """For each row of X, the probability of each of `classes_`. Methods without probabilities lack it."""
        method = self._fitted.about["method"] if self.__sklearn_is_fitted__() else str(self.method)
        if not _core.gives_probabilities(method):
            raise AttributeError(f"{method} gives no probabilities")

        def predict_proba(X: Any) -> Array:
            table = self._table(X)
            shares = np.empty((table.bands[0].size, len(self._ids)), np.float32)
            planes = [shares.T[column][None] for column in np.argsort(self._ids)]
            self._fitted.map(table, "probabilities", planes, self._map_options())
            return shares

        return predict_proba

    def predict_proba_image(self, cube: Any, **options: Any) -> Any:
        """The probability of each of `classes_`, as (class, y, x), with NaN where there is no data. It takes what
        `predict_image` does."""
        planes = self._planes(cube, "probabilities", {**options, "majority": "none"})
        places = np.argsort(np.argsort(self._ids)).tolist()
        in_order = planes if places == sorted(places) else planes[places]
        return like_cube(in_order, cube, self._fitted, self.classes_)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of the rows whose class is predicted rightly."""
        predicted = self.predict(X)
        return float(np.average(predicted == to_labels(y, len(predicted)), weights=sample_weight))

    def _adopt(self, fitted: Fitted) -> None:
        ids, names, by_name = map(np.array, zip(*fitted.about["classes"], strict=True))
        classes = names if by_name.all() else ids
        order = np.argsort(classes)
        self._keep_classes(fitted, classes[order], None, ids[order])

    def _keep_classes(self, fitted: Fitted, classes: Array, rows: Array | None, ids: Array | None = None) -> None:
        self._keep(fitted)
        self.classes_, self._rows = classes, rows
        self._ids = class_ids(classes) if ids is None else ids
        self.legend_ = {class_id: name for class_id, name, _ in fitted.about["classes"]}
        if fitted.about["unclassified"] is not None:
            self.legend_[fitted.about["unclassified"]] = UNCLASSIFIED
        self.nodata_ = int(fitted.about["nodata"])


class Regressor(RegressorOptions, Estimator):
    """Estimates quantities from each pixel's bands, in this process, on the CPU or the GPU.

    The parameters are the options of `landsift estimate`; one that is None has the default of the command line. After
    `fit`, `quantities_` holds the names of what it estimates.
    """

    _estimator_type = "regressor"
    _method_options = REGRESSOR_OPTIONS

    quantities_: list[str]
    nodata_: float

    def fit(self, X: Any, y: Any) -> Regressor:
        """X has a row for each sample and a column for each band. y has a column for each quantity, or is 1-D."""
        self._check_takes_tables()
        table = to_table(X)
        values, is_flat = to_quantities(y, table.bands[0].size)
        seed = whole_number("seed", self.seed, 0, 2**32 - 1)
        resources = self._map_options().resources
        engine = resources.engine()
        with python_errors(), Bars() as show_progress:
            model, messages = _core.fit_regressor(
                engine, table, values, str(self.method), self._typed_options(), seed, show_progress
            )
        self._keep_quantities(Fitted(model), is_flat)
        self._fitted.prepare(resources, engine)
        warn(messages, stacklevel=2)
        return self

    def predict(self, X: Any) -> Array:
        """The estimates for each row of X, in the shape that y had."""
        table = self._table(X)
        estimates = self._apply(table, "prediction", (len(self.quantities_), np.float64))[0]
        return estimates.ravel() if self._is_flat else estimates

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R², averaged over the quantities."""
        predicted = self.predict(X)
        observed = np.concatenate(to_quantities(y, len(predicted))[0].bands).T.reshape(predicted.shape)
        errors = np.average((observed - predicted) ** 2, axis=0, weights=sample_weight)
        spread = np.average((observed - np.average(observed, 0, sample_weight)) ** 2, axis=0, weights=sample_weight)
        with np.errstate(divide="ignore", invalid="ignore"):
            return float(np.mean(np.where(spread > 0, 1 - errors / spread, errors == 0)))

    def _adopt(self, fitted: Fitted) -> None:
        self._keep_quantities(fitted, len(fitted.about["quantities"]) == 1)

    def _keep_quantities(self, fitted: Fitted, is_flat: bool) -> None:
        self._keep(fitted)
        self.quantities_, self.nodata_, self._is_flat = fitted.about["quantities"], fitted.about["nodata"], is_flat


def from_text(text: str) -> Any:
    """An option's value, as a user would give it in Python."""
    if "," in text:
        return tuple(map(from_text, text.split(",")))
    return int(text) if text.isdigit() else float(text) if text[0].isdigit() else text


def load(path: File) -> Classifier | Regressor:
    """The model of a file that `save` or the command line wrote. `set_params` chooses its device and threads."""
    with open(path, "rb") as file:  # a scene that is given by mistake is not read whole
        contents = file.read() if file.peek().startswith(b"\x89LSM") else b""
    name, folder = (
        os.fsencode(own).decode(errors="replace") for own in (path, os.path.dirname(os.path.realpath(path)))
    )
    fitted = Fitted.from_bytes(contents, name, folder)
    about = fitted.about
    options = {name.replace("-", "_"): from_text(text) for name, text in about["options"].items()}
    options |= {name: value for name, value in about["steps"].items() if value}
    estimator: Classifier | Regressor = Regressor() if about["quantities"] else Classifier()
    if about["quantities"]:
        options.pop("balance")
    estimator.set_params(method=about["method"], seed=about["seed"], **options)
    estimator._adopt(fitted)
    return estimator
