"""What `Classifier` and `Regressor` share: scikit-learn's rules for estimators, images, neighbours and files."""

from __future__ import annotations

import dataclasses
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal, TypeVar, overload

import numpy as np

from . import _through_program
from ._arguments import File, words_of
from ._arrays import Array, Pixels, to_table
from ._errors import UsageError
from ._fitted import Fitted, MapOptions, Output, Resources, whole_number
from ._images import like_cube, map_image, needs_program
from ._options import SEARCHES, CommonOptions
from ._targets import scikit_learn_class

Self = TypeVar("Self", bound="Estimator")

MOST_THREADS = 1024
MOST_MEGABYTES = 2**24
MOST_NEIGHBOURS = 255
WIDEST_WINDOW = 101
SERIES_OPTIONS = ("period", "statistic", "index")


def optional_float(name: str, value: Any) -> float | None:
    if value is not None and (isinstance(value, str) or not hasattr(value, "__float__")):
        raise TypeError(f"{name} takes a number, not {value!r}")
    return None if value is None else float(value)


class Estimator(CommonOptions):
    """It follows scikit-learn's protocol without importing scikit-learn."""

    _estimator_type: ClassVar[str]
    _method_options: ClassVar[tuple[str, ...]]
    _fitted: Fitted
    _rows: Array | None = None  # of X, if only some became samples

    n_features_in_: int
    feature_names_in_: Array

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    def set_params(self: Self, **parameters: Any) -> Self:
        if unknown := parameters.keys() - self.get_params().keys():
            raise ValueError(f"Invalid parameter {min(unknown)!r}; there are: {', '.join(self.get_params())}")
        vars(self).update(parameters)
        return self

    def __repr__(self) -> str:
        given = [(field, repr(getattr(self, field.name))) for field in dataclasses.fields(self)]
        changed = [f"{field.name}={value}" for field, value in given if value != repr(field.default)]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fitted")

    def __sklearn_tags__(self) -> Any:
        from sklearn import utils

        regresses = self._estimator_type == "regressor"
        return utils.Tags(
            estimator_type=self._estimator_type,
            target_tags=utils.TargetTags(required=True, multi_output=regresses),
            classifier_tags=None if regresses else utils.ClassifierTags(),
            regressor_tags=utils.RegressorTags() if regresses else None,
        )

    def _more_tags(self) -> dict[str, bool]:
        """The same for scikit-learn before 1.6."""
        return {"requires_y": True, "multioutput": self._estimator_type == "regressor"}

    def fit_image(
        self: Self, cube: Any, labels: Any, *, field: str | Sequence[str] | None = None, **options: Any
    ) -> Self:
        """Learns from a cube of (band, y, x), which may have a `time` dimension too, as `landsift train` would.

        labels: A GeoDataFrame or a path, whose `field` holds the classes or the quantities. For classes it may also be
            an array of (y, x), in which 0 is unlabelled.
        options: Further options of `train` or `estimate`, such as `nodata`, `legend` or `where`.
        """
        given = {name: value for name, value in self.get_params().items() if name != "search"}
        regresses = self._estimator_type == "regressor"
        self._adopt(_through_program.train(cube, labels, regresses, {**given, "field": field, **options}))
        return self

    def predict_image(
        self,
        cube: Any,
        *,
        nodata: float | Literal["none"] | None = None,
        band_scale: float | None = None,
        band_offset: float | None = None,
        majority: int | Literal["none"] | None = None,
        allow: str | Sequence[str] | None = None,
        **reading: Any,
    ) -> Any:
        """The map of a (band, y, x) cube: NumPy, Dask or xarray, as the cube is. A lazy cube gives a lazy map, unless
        it has a `time` dimension.

        A classifier gives (y, x) class ids, named in `legend_`. A regressor gives (y, x) or (quantity, y, x) floats.
        A pixel is `nodata_` where a band is NaN, masked or `nodata`. The options are as on the command line, and
        `reading` are those for a series, such as `from_` or `mask_values`.
        """
        if majority is not None and self._estimator_type == "regressor":
            raise ValueError("majority is for classes")
        given = {"nodata": nodata, "band_scale": band_scale, "band_offset": band_offset, "majority": majority}
        return like_cube(self._planes(cube, "prediction", {**given, "allow": allow, **reading}), cube, self._fitted)

    def _planes(self, cube: Any, output: Output, given: dict[str, Any]) -> Any:
        """The result of (output, y, x). `given` are the options of `predict_image`."""
        fitted = self._model()
        series = {} if fitted.about["computes_bands"] else {name: getattr(self, name) for name in SERIES_OPTIONS}
        if needs_program(cube, fitted, bool(fitted.about["steps"]["period"] or series.get("period"))):
            resources = {name: getattr(self, name) for name in ("device", "threads", "memory", "search")}
            options = {name: value for name, value in {**series, **resources, **given}.items() if value is not None}
            return _through_program.predict(cube, fitted, output, options)
        return self._planes_in_process(cube, output, **given)

    def _planes_in_process(
        self,
        cube: Any,
        output: Output,
        nodata: float | Literal["none"] | None = None,
        band_scale: float | None = None,
        band_offset: float | None = None,
        majority: int | Literal["none"] | None = None,
        allow: str | None = None,
        **reading: Any,
    ) -> Any:
        if reading:
            raise TypeError(f"{min(reading)!r} is no option for an image that has the model's bands")
        if allow not in (None, "range"):
            raise ValueError(f'allow takes "range", not {allow!r}')
        takes_zeros = isinstance(nodata, str) and nodata == "none"
        options = dataclasses.replace(
            self._map_options(),
            output=output,
            band_scale=optional_float("band_scale", band_scale),
            band_offset=optional_float("band_offset", band_offset),
            majority=self._majority_for(majority),
            allows_range=allow == "range",
            has_zero_fill=not takes_zeros,
        )
        return map_image(cube, self._model(), None if takes_zeros else optional_float("nodata", nodata), options)

    def _adopt(self, fitted: Fitted) -> None:
        """Takes a model that the program has trained."""
        raise NotImplementedError

    def _check_takes_tables(self) -> None:
        if self.context is not None or self.denoise is not None:
            raise ValueError("context and denoise look at each pixel's surroundings, which X lacks; use fit_image")

    def _majority_for(self, given: int | Literal["none"] | None) -> int:
        if given is None:
            return int(self._model().about["majority"])
        return 0 if given == "none" else whole_number("majority", given, 3, WIDEST_WINDOW)

    @overload
    def kneighbors(
        self, X: Any, n_neighbors: int | None = None, return_distance: Literal[True] = True
    ) -> tuple[Array, Array]: ...
    @overload
    def kneighbors(self, X: Any, n_neighbors: int | None = None, *, return_distance: Literal[False]) -> Array: ...
    def kneighbors(
        self, X: Any, n_neighbors: int | None = None, return_distance: bool = True
    ) -> tuple[Array, Array] | Array:
        """The distances, between scaled features, and the row numbers of each row's nearest samples, nearest first."""
        table = self._table(X)
        own = int(self._model().about["options"].get("k", 1))
        k = own if n_neighbors is None else whole_number("n_neighbors", n_neighbors, 1, MOST_NEIGHBOURS)
        distances, samples = self._apply(table, "neighbours", (k, np.float32), (k, np.intp))
        rows = samples if self._rows is None else self._rows[samples]
        return (distances, rows) if return_distance else rows

    def save(self, path: File, *, overwrite: bool = False) -> None:
        """Writes a model file, which `load` and the command line read. It appears whole or not at all."""
        target = Path(path).resolve()
        contents = self._model().to_bytes(str(target.parent))
        if target.exists() and not (overwrite and target.is_file()):
            raise UsageError(f"{os.fspath(path)} exists; give overwrite=True to replace a file", 2)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".landsift-") as folder:
            with open(Path(folder, target.name), "wb") as file:
                file.write(contents)
                file.flush()
                os.fsync(file.fileno())
            os.replace(file.name, target)

    def _model(self) -> Fitted:
        if not self.__sklearn_is_fitted__():
            error = scikit_learn_class("NotFittedError", ValueError)
            raise error(f"this {type(self).__name__} is not fitted yet; call fit, or landsift.load")
        return self._fitted

    def _keep(self, fitted: Fitted) -> None:
        self._fitted = fitted
        bands = fitted.about["bands"]
        self.n_features_in_ = len(bands)
        vars(self).pop("feature_names_in_", None)
        if all(bands):
            self.feature_names_in_ = np.array(bands, dtype=object)

    def _typed_options(self) -> dict[str, str]:
        given = {name: value for name in self._method_options if (value := getattr(self, name)) is not None}
        return {name.replace("_", "-"): ",".join(words_of(value)) for name, value in given.items()}

    def _map_options(self) -> MapOptions:
        if self.search not in SEARCHES:
            raise ValueError(f"search takes {' or '.join(SEARCHES)}, not {self.search!r}")
        threads = None if self.threads is None else whole_number("threads", self.threads, 1, MOST_THREADS)
        memory = None if self.memory is None else whole_number("memory", self.memory, 1, MOST_MEGABYTES)
        return MapOptions(Resources(str(self.device), threads, memory), self.search)

    def _table(self, X: Any) -> Pixels:
        model = self._model().model

        def choose(names: list[str]) -> list[int]:
            try:
                return model.choose_bands(names, "X")
            except ValueError as error:  # scikit-learn's checks look for the class's name
                raise ValueError(str(error).replace("the model is", f"{type(self).__name__} is")) from None

        return to_table(X, choose=choose)

    def _apply(self, table: Pixels, output: Output, *layouts: tuple[int, Any]) -> list[Array]:
        """An array for each layout: its number of columns, and its type."""
        results = [np.empty((table.bands[0].size, columns), dtype) for columns, dtype in layouts]
        self._fitted.map(table, output, [plane[None] for own in results for plane in own.T], self._map_options())
        return results
