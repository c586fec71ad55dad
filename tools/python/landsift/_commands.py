"""A function for each command. Made by tools/generate.py from the options' declarations."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from ._arguments import Crs, File, Fitted, Frame, Raster, Shape
from ._errors import Result
from ._program import call

__all__ = [
    "areas",
    "assess",
    "audit",
    "batch",
    "change",
    "classify",
    "cluster",
    "composite",
    "describe",
    "draw",
    "estimate",
    "extract",
    "filter",
    "history",
    "info",
    "join",
    "match",
    "polygons",
    "reclass",
    "sample",
    "search",
    "train",
    "tune",
    "zoom",
]


def classify(
    scene: File | Raster | Shape | Sequence[File | Raster | Shape] | None = None,
    *,
    output: File,
    labels: File | Frame | Shape | Raster | Sequence[File | Frame | Shape | Raster] | None = None,
    model: File | Fitted | None = None,
    train_scene: File | Raster | Shape | Sequence[File | Raster | Shape] | None = None,
    list: File | Frame | None = None,
    bands: int | str | Sequence[int | str] | None = None,
    band_scale: float | None = None,
    band_offset: float | None = None,
    nodata: float | Literal["none"] | None = None,
    clouds: Literal["hide", "keep"] | None = None,
    mask: File | Frame | Shape | Raster | None = None,
    mask_values: float | Sequence[float] | None = None,
    mask_bits: int | Sequence[int] | None = None,
    mask_band: str | None = None,
    mask_buffer: int | None = None,
    allow: Literal["gaps", "range", "partial", "damaged"] | Sequence[Literal["gaps", "range", "partial", "damaged"]] | None = None,
    period: str | None = None,
    from_: str | None = None,
    to: str | None = None,
    statistic: str | Sequence[str] | None = None,
    fill: Literal["linear", "none"] | None = None,
    dates: File | Frame | None = None,
    index: str | Sequence[str] | None = None,
    extra: File | Raster | Shape | Sequence[File | Raster | Shape] | None = None,
    dem: File | Raster | Shape | None = None,
    grid: File | Raster | Shape | None = None,
    crs: str | Crs | None = None,
    resolution: float | None = None,
    crop: File | Frame | Shape | Raster | None = None,
    window: Sequence[int] | None = None,
    extent: File | Frame | Shape | Raster | None = None,
    field: str | None = None,
    layer: str | None = None,
    where: str | None = None,
    xy: str | None = None,
    label_nodata: float | Literal["none"] | None = None,
    background: str | None = None,
    label_crs: str | Crs | None = None,
    reclass: File | Frame | None = None,
    legend: File | Frame | None = None,
    encoding: str | None = None,
    label_dates: str | None = None,
    label_year: Literal["start", "end"] | None = None,
    max_samples: int | Literal["all"] | None = None,
    max_per_class: int | None = None,
    method: Literal["knn", "nn", "min-distance", "mahalanobis", "max-likelihood", "parallelepiped", "spectral-angle", "random-forest", "mlp", "boosting", "svm", "tempcnn", "unet", "mlp+random-forest", "auto"] | str | None = None,
    k: int | None = None,
    metric: Literal["manhattan", "euclidean"] | None = None,
    scale: Literal["standard", "none", "lda"] | None = None,
    weights: Literal["distance", "uniform"] | None = None,
    balance: float | None = None,
    priors: Literal["equal", "samples"] | None = None,
    trees: int | None = None,
    hidden: int | Sequence[int] | None = None,
    epochs: int | None = None,
    learning_rate: float | None = None,
    cost: float | None = None,
    gamma: float | Literal["auto"] | None = None,
    svm_samples: int | None = None,
    widths: int | Sequence[int] | None = None,
    denoise: int | Literal["none"] | None = None,
    context: int | Literal["none"] | Sequence[int | Literal["none"]] | None = None,
    majority: int | Literal["none"] | None = None,
    reject_distance: float | None = None,
    reject_level: float | None = None,
    min_confidence: float | None = None,
    search: Literal["auto", "packets", "screened", "brute", "kdtree"] | None = None,
    confidence: File | None = None,
    probabilities: File | None = None,
    distance: File | None = None,
    preview: File | None = None,
    save_model: File | None = None,
    format: Literal["gtiff", "cog"] | None = None,
    co: str | Sequence[str] | None = None,
    reference: File | Frame | Shape | Raster | None = None,
    reference_field: str | None = None,
    reference_layer: str | None = None,
    reference_where: str | None = None,
    area_adjusted: bool = False,
    validate: bool = False,
    held_out: bool = False,
    folds: int | None = None,
    block: int | None = None,
    group: str | None = None,
    report: File | Sequence[File] | None = None,
    title: str | None = None,
    parcels: File | Frame | Shape | Raster | None = None,
    parcels_layer: str | None = None,
    device: str | None = None,
    threads: int | None = None,
    memory: int | None = None,
    tile: int | None = None,
    seed: int | None = None,
    overwrite: bool = False,
    config: File | Frame | None = None,
) -> Result:
    """Make a land-cover map of a scene, from training labels or a model.

    scene: Rasters whose bands are stacked in this order, or a product: its folder, archive, metadata or STAC Item.
        With `period`, any files or folders of dates.
    output: The class map or, with `parcels`, the parcels with their classes.
    labels: Training labels: a raster, a colour picture, or polygons, lines or points; vector files that are given
        in turn are pooled.
    model: A model from train, tune or cluster.
    train_scene: The scene that the labels belong to, if it is another; `mask` does not apply to it.
    list: A text file with a scene on each line.
    bands: The bands to use, by number, name or range, such as 1-6 or red,nir; by default all but alpha and a
        Level-2 temperature.
    band_scale: The physical value is the stored value × S + O, whatever the scene declares.
    band_offset: The O of `band_scale`, such as -0.1 for recent Sentinel-2 band files.
    nodata: A value that is nodata, besides the files' own; with none, no fill is guessed, such as 0 in every band.
    clouds: Whether to hide what a product's quality layer marks as cloud or shadow.
    mask: Use only the pixels where this raster is not 0, or inside these polygons; a * in its name stands for each
        acquisition's date.
    mask_values: Hide the pixels where the mask, or else the scene's own cloud layer, has these codes, such as
        3,8,9.
    mask_bits: Hide the pixels where the mask has any of these bits set, counted from 0, such as 1,2,3.
    mask_band: The mask's band, by number or name; without `mask`, a band of the scene, which is then no feature.
    mask_buffer: Widen what clouds and a mask's codes hide by this much on every side.
    allow: Go on although many of a model's periods are empty, the values are far from its samples, a DEM or an
        extra raster covers only a part, or acquisitions cannot be read.
    period: Take the scenes as a series of dates, and composite them by all, month, quarter, year, or days such as
        16d.
    from_: The first day to use, such as 2018-03-01; by default that of the first acquisition.
    to: The last day to use; by default that of the last.
    statistic: Of each period's clear values: median, the default, mean, min, max, stddev, first, last, count, or a
        percentile such as p10.
    fill: Interpolate a period that has no clear value, as by default, or leave it nodata.
    dates: A text file with the date of each band of a stack, one to a line.
    index: Add ndvi, evi, savi, ndwi, mndwi, ndmi, nbr or ndbi, or a formula of the bands such as 'ratio=nir/red';
        may be given again.
    extra: Add this raster's bands, on the scene's grid; may be given again.
    dem: Add the elevation of this raster in metres, and its slope in degrees.
    grid: Work on this raster's grid; by default on one that covers all acquisitions.
    crs: The grid's CRS, such as EPSG:3035.
    resolution: The side of the grid's pixels, in the units of its CRS; by default the finest.
    crop: Cut the grid to these polygons.
    window: Map only this part of the scene.
    extent: Map only the box round these polygons; labels outside it still count.
    field: The field that holds the classes, if there are several fields.
    layer: The layer to read, if the file has several.
    where: Keep only the features or rows that meet this condition, such as "year = 2024".
    xy: The columns of a table that hold its coordinates, if their names do not tell.
    label_nodata: The value that means unlabelled; by default a raster's nodata value, or else a fill such as 255,
        or else 0.
    background: Make a class of this name of all that is unlabelled within the labels' extent, as for footprints
        alone.
    label_crs: The CRS of points or polygons whose file has none, such as EPSG:4326.
    reclass: Merge, rename or drop the classes of labels and references as they are read, by a table as for reclass.
    legend: Class names and colours: a CSV file (id,name,color), a QGIS .qml, or a built-in legend.
    encoding: The encoding of CSV files, lists and shapefiles that are not UTF-8, such as windows-1252.
    label_dates: The fields that say when a label of a series holds, if their names do not tell.
    label_year: Whether a label's year is that of its season's start or of its end, as with a year of harvest.
    max_samples: Of more labelled pixels, this many are drawn at random.
    max_per_class: At most this many samples of each class.
    method: The classifier; knn is the vote of the k nearest samples, and auto chooses for you. Any that give
        probabilities may be joined by +.
    k: How many neighbours vote; by default fewer if the samples are few.
    metric: The distance between spectra.
    scale: Standardise each band by the samples' mean and standard deviation; leave it; or also project on the
        linear discriminants.
    weights: A neighbour's vote counts 1/distance, or 1.
    balance: Favour rare classes: divide each probability by its class's share of the samples to this power.
    priors: For max-likelihood and mahalanobis: classes are equally likely, or as in the samples.
    trees: The size of a random forest, or the rounds of boosting.
    hidden: For mlp: the units of each hidden layer.
    epochs: For mlp, tempcnn and unet: how often training goes through the samples; by default it suits their
        number.
    learning_rate: For boosting: the share of the full step that each tree takes.
    cost: For svm: the penalty C for a sample on the wrong side of the margin.
    gamma: For svm: the kernel is exp(-gamma × squared distance); auto is 1 over the sum of the features' variances.
    svm_samples: For svm, whose time grows with their square: at most this many samples.
    widths: For unet: the channels of each level, in multiples of 16; by default 32,64,96,128, or half for few
        samples.
    denoise: Pass the bands through a median of this size first.
    context: Add each band's mean and standard deviation over these windows as features, such as 5,15.
    majority: Pass the map through a majority filter of this size.
    reject_distance: Leave a pixel Unclassified beyond this distance.
    reject_level: For max-likelihood and mahalanobis: leave a pixel Unclassified if less than this share of its
        class lies farther out, by chi-square; such as 0.01.
    min_confidence: Leave a pixel Unclassified below this confidence.
    search: How neighbours are found; all give the same result.
    confidence: Write the winning class's share of the vote, or its probability.
    probabilities: Write the same for each class, a band for each.
    distance: Write the distance to the nearest sample, or to the winning class, after `scale`.
    preview: Write a picture of the map with its legend.
    save_model: Write the model, to classify other scenes with.
    format: Tiled GeoTIFF, or Cloud Optimized GeoTIFF.
    co: A GDAL creation option for the rasters written.
    reference: What is truly there: a raster, polygons or points, in any CRS.
    reference_field: The field of the reference, if it is not that of `field`.
    reference_layer: The layer of the reference, if its file has several.
    reference_where: The condition for the reference; beside `labels`, `where` is for those alone.
    area_adjusted: Weigh random points by the map's classes, and estimate areas with 95% intervals; points with
        strata are weighed anyway.
    validate: Report the cross-validated accuracy, for want of a reference.
    held_out: Map each labelled feature or block by a model that has not seen it, to check or improve an old map.
    folds: Folds of the labels; by default 5, or 10 for under 10,000 parcels.
    block: Keep square blocks of this side within one fold; by default each feature, or about eight blocks a fold of
        a label raster.
    group: The field whose features or rows are tested together, or season for each season of dated labels; by
        default a table's column group.
    report: Write a report as .html, .csv, .json or .txt; may be given again.
    title: The title of the report.
    parcels: Polygons to classify as wholes, by default with random-forest; one that is also a label is checked by a
        model that has not seen it.
    parcels_layer: The layer of the parcels, if their file has several.
    """
    return call("classify", locals(), ["scene"], ["window"], {"scene": "raster", "output": "output", "labels": "raster_or_vector", "model": "model", "train_scene": "raster", "list": "file", "mask": "raster_or_vector", "dates": "file", "extra": "raster", "dem": "raster", "grid": "raster", "crs": "crs", "crop": "raster_or_vector", "extent": "raster_or_vector", "label_crs": "crs", "reclass": "file", "legend": "file", "confidence": "output", "probabilities": "output", "distance": "output", "preview": "output", "save_model": "output", "reference": "raster_or_vector", "report": "output", "parcels": "raster_or_vector", "config": "file"})


def train(
    scene: File | Raster | Shape | Sequence[File | Raster | Shape] | None = None,
    *,
    labels: File | Frame | Shape | Raster | Sequence[File | Frame | Shape | Raster] | None = None,
    output: File,
    samples: File | Frame | Sequence[File | Frame] | None = None,
    group: str | None = None,
    list: File | Frame | None = None,
    bands: int | str | Sequence[int | str] | None = None,
    band_scale: float | None = None,
    band_offset: float | None = None,
    nodata: float | Literal["none"] | None = None,
    clouds: Literal["hide", "keep"] | None = None,
    mask: File | Frame | Shape | Raster | None = None,
    mask_values: float | Sequence[float] | None = None,
    mask_bits: int | Sequence[int] | None = None,
    mask_band: str | None = None,
    mask_buffer: int | None = None,
    allow: Literal["gaps", "range", "partial", "damaged"] | Sequence[Literal["gaps", "range", "partial", "damaged"]] | None = None,
    period: str | None = None,
    from_: str | None = None,
    to: str | None = None,
    statistic: str | Sequence[str] | None = None,
    fill: Literal["linear", "none"] | None = None,
    dates: File | Frame | None = None,
    index: str | Sequence[str] | None = None,
    extra: File | Raster | Shape | Sequence[File | Raster | Shape] | None = None,
    dem: File | Raster | Shape | None = None,
    grid: File | Raster | Shape | None = None,
    crs: str | Crs | None = None,
    resolution: float | None = None,
    crop: File | Frame | Shape | Raster | None = None,
    field: str | None = None,
    layer: str | None = None,
    where: str | None = None,
    xy: str | None = None,
    label_nodata: float | Literal["none"] | None = None,
    background: str | None = None,
    label_crs: str | Crs | None = None,
    reclass: File | Frame | None = None,
    legend: File | Frame | None = None,
    encoding: str | None = None,
    label_dates: str | None = None,
    label_year: Literal["start", "end"] | None = None,
    max_samples: int | Literal["all"] | None = None,
    max_per_class: int | None = None,
    method: Literal["knn", "nn", "min-distance", "mahalanobis", "max-likelihood", "parallelepiped", "spectral-angle", "random-forest", "mlp", "boosting", "svm", "tempcnn", "unet", "mlp+random-forest", "auto"] | str | None = None,
    k: int | None = None,
    metric: Literal["manhattan", "euclidean"] | None = None,
    scale: Literal["standard", "none", "lda"] | None = None,
    weights: Literal["distance", "uniform"] | None = None,
    balance: float | None = None,
    priors: Literal["equal", "samples"] | None = None,
    trees: int | None = None,
    hidden: int | Sequence[int] | None = None,
    epochs: int | None = None,
    learning_rate: float | None = None,
    cost: float | None = None,
    gamma: float | Literal["auto"] | None = None,
    svm_samples: int | None = None,
    widths: int | Sequence[int] | None = None,
    denoise: int | Literal["none"] | None = None,
    context: int | Literal["none"] | Sequence[int | Literal["none"]] | None = None,
    majority: int | Literal["none"] | None = None,
    validate: bool = False,
    folds: int | None = None,
    block: int | None = None,
    report: File | Sequence[File] | None = None,
    title: str | None = None,
    device: str | None = None,
    threads: int | None = None,
    memory: int | None = None,
    tile: int | None = None,
    seed: int | None = None,
    overwrite: bool = False,
    config: File | Frame | None = None,
) -> Result:
    """Save a model, to classify other scenes with.

    scene: Rasters whose bands are stacked in this order, or a product: its folder, archive, metadata or STAC Item.
        With `period`, any files or folders of dates.
    labels: Training labels: a raster, a colour picture, or polygons, lines or points; vector files that are given
        in turn are pooled.
    output: The model.
    samples: In place of a scene and labels: tables with a row for each sample and a column for each band, as
        extract writes them.
    group: The field whose features or rows are tested together, or season for each season of dated labels; by
        default a table's column group.
    list: A text file with a scene on each line.
    bands: The bands to use, by number, name or range, such as 1-6 or red,nir; by default all but alpha and a
        Level-2 temperature.
    band_scale: The physical value is the stored value × S + O, whatever the scene declares.
    band_offset: The O of `band_scale`, such as -0.1 for recent Sentinel-2 band files.
    nodata: A value that is nodata, besides the files' own; with none, no fill is guessed, such as 0 in every band.
    clouds: Whether to hide what a product's quality layer marks as cloud or shadow.
    mask: Use only the pixels where this raster is not 0, or inside these polygons; a * in its name stands for each
        acquisition's date.
    mask_values: Hide the pixels where the mask, or else the scene's own cloud layer, has these codes, such as
        3,8,9.
    mask_bits: Hide the pixels where the mask has any of these bits set, counted from 0, such as 1,2,3.
    mask_band: The mask's band, by number or name; without `mask`, a band of the scene, which is then no feature.
    mask_buffer: Widen what clouds and a mask's codes hide by this much on every side.
    allow: Go on although many of a model's periods are empty, the values are far from its samples, a DEM or an
        extra raster covers only a part, or acquisitions cannot be read.
    period: Take the scenes as a series of dates, and composite them by all, month, quarter, year, or days such as
        16d.
    from_: The first day to use, such as 2018-03-01; by default that of the first acquisition.
    to: The last day to use; by default that of the last.
    statistic: Of each period's clear values: median, the default, mean, min, max, stddev, first, last, count, or a
        percentile such as p10.
    fill: Interpolate a period that has no clear value, as by default, or leave it nodata.
    dates: A text file with the date of each band of a stack, one to a line.
    index: Add ndvi, evi, savi, ndwi, mndwi, ndmi, nbr or ndbi, or a formula of the bands such as 'ratio=nir/red';
        may be given again.
    extra: Add this raster's bands, on the scene's grid; may be given again.
    dem: Add the elevation of this raster in metres, and its slope in degrees.
    grid: Work on this raster's grid; by default on one that covers all acquisitions.
    crs: The grid's CRS, such as EPSG:3035.
    resolution: The side of the grid's pixels, in the units of its CRS; by default the finest.
    crop: Cut the grid to these polygons.
    field: The field that holds the classes, if there are several fields.
    layer: The layer to read, if the file has several.
    where: Keep only the features or rows that meet this condition, such as "year = 2024".
    xy: The columns of a table that hold its coordinates, if their names do not tell.
    label_nodata: The value that means unlabelled; by default a raster's nodata value, or else a fill such as 255,
        or else 0.
    background: Make a class of this name of all that is unlabelled within the labels' extent, as for footprints
        alone.
    label_crs: The CRS of points or polygons whose file has none, such as EPSG:4326.
    reclass: Merge, rename or drop the classes of labels and references as they are read, by a table as for reclass.
    legend: Class names and colours: a CSV file (id,name,color), a QGIS .qml, or a built-in legend.
    encoding: The encoding of CSV files, lists and shapefiles that are not UTF-8, such as windows-1252.
    label_dates: The fields that say when a label of a series holds, if their names do not tell.
    label_year: Whether a label's year is that of its season's start or of its end, as with a year of harvest.
    max_samples: Of more labelled pixels, this many are drawn at random.
    max_per_class: At most this many samples of each class.
    method: The classifier; knn is the vote of the k nearest samples, and auto chooses for you. Any that give
        probabilities may be joined by +.
    k: How many neighbours vote; by default fewer if the samples are few.
    metric: The distance between spectra.
    scale: Standardise each band by the samples' mean and standard deviation; leave it; or also project on the
        linear discriminants.
    weights: A neighbour's vote counts 1/distance, or 1.
    balance: Favour rare classes: divide each probability by its class's share of the samples to this power.
    priors: For max-likelihood and mahalanobis: classes are equally likely, or as in the samples.
    trees: The size of a random forest, or the rounds of boosting.
    hidden: For mlp: the units of each hidden layer.
    epochs: For mlp, tempcnn and unet: how often training goes through the samples; by default it suits their
        number.
    learning_rate: For boosting: the share of the full step that each tree takes.
    cost: For svm: the penalty C for a sample on the wrong side of the margin.
    gamma: For svm: the kernel is exp(-gamma × squared distance); auto is 1 over the sum of the features' variances.
    svm_samples: For svm, whose time grows with their square: at most this many samples.
    widths: For unet: the channels of each level, in multiples of 16; by default 32,64,96,128, or half for few
        samples.
    denoise: Pass the bands through a median of this size first.
    context: Add each band's mean and standard deviation over these windows as features, such as 5,15.
    majority: Have the model's maps pass through a majority filter of this size.
    validate: Report the cross-validated accuracy.
    folds: Folds of the cross-validation.
    block: Keep square blocks of this side within one fold; by default each feature, or about eight blocks a fold of
        a label raster.
    report: Write a report as .html, .csv, .json or .txt; may be given again.
    title: The title of the report.
    """
    return call("train", locals(), ["scene"], [], {"scene": "raster", "labels": "raster_or_vector", "output": "output", "samples": "file", "list": "file", "mask": "raster_or_vector", "dates": "file", "extra": "raster", "dem": "raster", "grid": "raster", "crs": "crs", "crop": "raster_or_vector", "label_crs": "crs", "reclass": "file", "legend": "file", "report": "output", "config": "file"})


def search(
    url: str,
    *,
    collection: str,
    area: File | Frame | Shape | Raster,
    from_: str | None = None,
    to: str | None = None,
    max_cloud: float | None = None,
    output: File,
    layer: str | None = None,
    device: str | None = None,
    threads: int | None = None,
    memory: int | None = None,
    tile: int | None = None,
    seed: int | None = None,
    overwrite: bool = False,
    config: File | Frame | None = None,
) -> Result:
    """Ask a STAC API for the Items of an area and a time.

    url: A STAC API, or its /search; it may have a query, such as a key.
    collection: The id of the Collection to search, such as sentinel-2-l2a.
    area: A vector file or a raster, in any CRS; the box round it is searched.
    from_: The first day, such as 2024-03-01, or a month or a year; by default any.
    to: The last day, month or year, all of which counts; by default any.
    max_cloud: Leave out the Items whose eo:cloud_cover is higher.
    output: The Items, as a STAC ItemCollection in a .json file.
    layer: The layer to read, if the file has several.
    """
    return call("search", locals(), ["url"], [], {"area": "raster_or_vector", "output": "output", "config": "file"})


def composite(
    scene: File | Raster | Shape | Sequence[File | Raster | Shape] | None = None,
    *,
    output: File,
    list: File | Frame | None = None,
    period: str | None = None,
    from_: str | None = None,
    to: str | None = None,
    statistic: str | Sequence[str] | None = None,
    fill: Literal["linear", "none"] | None = None,
    dates: File | Frame | None = None,
    index: str | Sequence[str] | None = None,
    extra: File | Raster | Shape | Sequence[File | Raster | Shape] | None = None,
    dem: File | Raster | Shape | None = None,
    grid: File | Raster | Shape | None = None,
    crs: str | Crs | None = None,
    resolution: float | None = None,
    crop: File | Frame | Shape | Raster | None = None,
    bands: int | str | Sequence[int | str] | None = None,
    band_scale: float | None = None,
    band_offset: float | None = None,
    nodata: float | Literal["none"] | None = None,
    clouds: Literal["hide", "keep"] | None = None,
    mask: File | Frame | Shape | Raster | None = None,
    mask_values: float | Sequence[float] | None = None,
    mask_bits: int | Sequence[int] | None = None,
    mask_band: str | None = None,
    mask_buffer: int | None = None,
    allow: Literal["gaps", "range", "partial", "damaged"] | Sequence[Literal["gaps", "range", "partial", "damaged"]] | None = None,
    encoding: str | None = None,
    format: Literal["gtiff", "cog"] | None = None,
    co: str | Sequence[str] | None = None,
    device: str | None = None,
    threads: int | None = None,
    memory: int | None = None,
    tile: int | None = None,
    seed: int | None = None,
    overwrite: bool = False,
    config: File | Frame | None = None,
) -> Result:
    """Combine many dates, or tiles, into one raster without clouds.

    scene: Products, rasters, stacks of dates, NetCDF or Zarr cubes, STAC, or folders of any of those.
    output: The composite, with a band for each period, statistic and band.
    list: A text file with a scene on each line.
    period: all, month, quarter, year, or a number of days such as 16d.
    from_: The first day to use, such as 2018-03-01; by default that of the first acquisition.
    to: The last day to use; by default that of the last.
    statistic: Of each period's clear values: median, the default, mean, min, max, stddev, first, last, count, or a
        percentile such as p10.
    fill: Interpolate a period that has no clear value, as by default, or leave it nodata.
    dates: A text file with the date of each band of a stack, one to a line.
    index: Add ndvi, evi, savi, ndwi, mndwi, ndmi, nbr or ndbi, or a formula of the bands such as 'ratio=nir/red';
        may be given again.
    extra: Add this raster's bands, on the scene's grid; may be given again.
    dem: Add the elevation of this raster in metres, and its slope in degrees.
    grid: Work on this raster's grid; by default on one that covers all acquisitions.
    crs: The grid's CRS, such as EPSG:3035.
    resolution: The side of the grid's pixels, in the units of its CRS; by default the finest.
    crop: Cut the grid to these polygons.
    bands: The bands to use, by number, name or range, such as 1-6 or red,nir; by default all but alpha and a
        Level-2 temperature.
    band_scale: The physical value is the stored value × S + O, whatever the scene declares.
    band_offset: The O of `band_scale`, such as -0.1 for recent Sentinel-2 band files.
    nodata: A value that is nodata, besides the files' own; with none, no fill is guessed, such as 0 in every band.
    clouds: Whether to hide what a product's quality layer marks as cloud or shadow.
    mask: Use only the pixels where this raster is not 0, or inside these polygons; a * in its name stands for each
        acquisition's date.
    mask_values: Hide the pixels where the mask, or else the scene's own cloud layer, has these codes, such as
        3,8,9.
    mask_bits: Hide the pixels where the mask has any of these bits set, counted from 0, such as 1,2,3.
    mask_band: The mask's band, by number or name; without `mask`, a band of the scene, which is then no feature.
    mask_buffer: Widen what clouds and a mask's codes hide by this much on every side.
    allow: Go on although many of a model's periods are empty, the values are far from its samples, a DEM or an
        extra raster covers only a part, or acquisitions cannot be read.
    encoding: The encoding of CSV files, lists and shapefiles that are not UTF-8, such as windows-1252.
    format: Tiled GeoTIFF, or Cloud Optimized GeoTIFF.
    co: A GDAL creation option for the rasters written.
    """
    return call("composite", locals(), ["scene"], [], {"scene": "raster", "output": "output", "list": "file", "dates": "file", "extra": "raster", "dem": "raster", "grid": "raster", "crs": "crs", "crop": "raster_or_vector", "mask": "raster_or_vector", "config": "file"})


def extract(
    scene: File | Raster | Shape | Sequence[File | Raster | Shape] | None = None,
    *,
    labels: File | Frame | Shape | Raster | Sequence[File | Frame | Shape | Raster],
    output: File,
    list: File | Frame | None = None,
    bands: int | str | Sequence[int | str] | None = None,
    band_scale: float | None = None,
    band_offset: float | None = None,
    nodata: float | Literal["none"] | None = None,
    clouds: Literal["hide", "keep"] | None = None,
    mask: File | Frame | Shape | Raster | None = None,
    mask_values: float | Sequence[float] | None = None,
    mask_bits: int | Sequence[int] | None = None,
    mask_band: str | None = None,
    mask_buffer: int | None = None,
    allow: Literal["gaps", "range", "partial", "damaged"] | Sequence[Literal["gaps", "range", "partial", "damaged"]] | None = None,
    period: str | None = None,
    from_: str | None = None,
    to: str | None = None,
    statistic: str | Sequence[str] | None = None,
    fill: Literal["linear", "none"] | None = None,
    dates: File | Frame | None = None,
    index: str | Sequence[str] | None = None,
    extra: File | Raster | Shape | Sequence[File | Raster | Shape] | None = None,
    dem: File | Raster | Shape | None = None,
    grid: File | Raster | Shape | None = None,
    crs: str | Crs | None = None,
    resolution: float | None = None,
    crop: File | Frame | Shape | Raster | None = None,
    field: str | None = None,
    layer: str | None = None,
    where: str | None = None,
    xy: str | None = None,
    label_nodata: float | Literal["none"] | None = None,
    background: str | None = None,
    label_crs: str | Crs | None = None,
    reclass: File | Frame | None = None,
    legend: File | Frame | None = None,
    encoding: str | None = None,
    label_dates: str | None = None,
    label_year: Literal["start", "end"] | None = None,
    max_samples: int | Literal["all"] | None = None,
    max_per_class: int | None = None,
    block: int | None = None,
    device: str | None = None,
    threads: int | None = None,
    memory: int | None = None,
    tile: int | None = None,
    seed: int | None = None,
    overwrite: bool = False,
    config: File | Frame | None = None,
) -> Result:
    """Write the training samples as a table.

    scene: Rasters whose bands are stacked in this order, or a product: its folder, archive, metadata or STAC Item.
        With `period`, any files or folders of dates.
    labels: Training labels: a raster, a colour picture, or polygons, lines or points; vector files that are given
        in turn are pooled.
    output: The samples, as .csv, .gpkg or another format of GDAL's.
    list: A text file with a scene on each line.
    bands: The bands to use, by number, name or range, such as 1-6 or red,nir; by default all but alpha and a
        Level-2 temperature.
    band_scale: The physical value is the stored value × S + O, whatever the scene declares.
    band_offset: The O of `band_scale`, such as -0.1 for recent Sentinel-2 band files.
    nodata: A value that is nodata, besides the files' own; with none, no fill is guessed, such as 0 in every band.
    clouds: Whether to hide what a product's quality layer marks as cloud or shadow.
    mask: Use only the pixels where this raster is not 0, or inside these polygons; a * in its name stands for each
        acquisition's date.
    mask_values: Hide the pixels where the mask, or else the scene's own cloud layer, has these codes, such as
        3,8,9.
    mask_bits: Hide the pixels where the mask has any of these bits set, counted from 0, such as 1,2,3.
    mask_band: The mask's band, by number or name; without `mask`, a band of the scene, which is then no feature.
    mask_buffer: Widen what clouds and a mask's codes hide by this much on every side.
    allow: Go on although many of a model's periods are empty, the values are far from its samples, a DEM or an
        extra raster covers only a part, or acquisitions cannot be read.
    period: Take the scenes as a series of dates, and composite them by all, month, quarter, year, or days such as
        16d.
    from_: The first day to use, such as 2018-03-01; by default that of the first acquisition.
    to: The last day to use; by default that of the last.
    statistic: Of each period's clear values: median, the default, mean, min, max, stddev, first, last, count, or a
        percentile such as p10.
    fill: Interpolate a period that has no clear value, as by default, or leave it nodata.
    dates: A text file with the date of each band of a stack, one to a line.
    index: Add ndvi, evi, savi, ndwi, mndwi, ndmi, nbr or ndbi, or a formula of the bands such as 'ratio=nir/red';
        may be given again.
    extra: Add this raster's bands, on the scene's grid; may be given again.
    dem: Add the elevation of this raster in metres, and its slope in degrees.
    grid: Work on this raster's grid; by default on one that covers all acquisitions.
    crs: The grid's CRS, such as EPSG:3035.
    resolution: The side of the grid's pixels, in the units of its CRS; by default the finest.
    crop: Cut the grid to these polygons.
    field: The field that holds the classes, if there are several fields.
    layer: The layer to read, if the file has several.
    where: Keep only the features or rows that meet this condition, such as "year = 2024".
    xy: The columns of a table that hold its coordinates, if their names do not tell.
    label_nodata: The value that means unlabelled; by default a raster's nodata value, or else a fill such as 255,
        or else 0.
    background: Make a class of this name of all that is unlabelled within the labels' extent, as for footprints
        alone.
    label_crs: The CRS of points or polygons whose file has none, such as EPSG:4326.
    reclass: Merge, rename or drop the classes of labels and references as they are read, by a table as for reclass.
    legend: Class names and colours: a CSV file (id,name,color), a QGIS .qml, or a built-in legend.
    encoding: The encoding of CSV files, lists and shapefiles that are not UTF-8, such as windows-1252.
    label_dates: The fields that say when a label of a series holds, if their names do not tell.
    label_year: Whether a label's year is that of its season's start or of its end, as with a year of harvest.
    max_samples: Of more labelled pixels, this many are drawn at random.
    max_per_class: At most this many samples of each class.
    block: Group the samples in squares of this side; by default by feature, or in about forty squares of a label
        raster.
    """
    return call("extract", locals(), ["scene"], [], {"scene": "raster", "labels": "raster_or_vector", "output": "output", "list": "file", "mask": "raster_or_vector", "dates": "file", "extra": "raster", "dem": "raster", "grid": "raster", "crs": "crs", "crop": "raster_or_vector", "label_crs": "crs", "reclass": "file", "legend": "file", "config": "file"})


def assess(
    map: File | Raster | Shape,
    *,
    reference: File | Frame | Shape | Raster,
    field: str | None = None,
    layer: str | None = None,
    where: str | None = None,
    xy: str | None = None,
    label_nodata: float | Literal["none"] | None = None,
    background: str | None = None,
    label_crs: str | Crs | None = None,
    reclass: File | Frame | None = None,
    legend: File | Frame | None = None,
    encoding: str | None = None,
    label_dates: str | None = None,
    label_year: Literal["start", "end"] | None = None,
    nodata: float | None = None,
    quantities: bool = False,
    area_adjusted: bool = False,
    report: File | Sequence[File] | None = None,
    title: str | None = None,
    output: File | None = None,
    zones: File | Frame | Shape | Raster | None = None,
    zone_field: str | None = None,
    zone_layer: str | None = None,
    beside: File | Raster | Shape | Sequence[File | Raster | Shape] | None = None,
    bands: int | str | Sequence[int | str] | None = None,
    device: str | None = None,
    threads: int | None = None,
    memory: int | None = None,
    tile: int | None = None,
    seed: int | None = None,
    overwrite: bool = False,
    config: File | Frame | None = None,
) -> Result:
    """Measure a map's accuracy against a reference.

    map: A map of classes, or of quantities such as estimate writes.
    reference: What is truly there: a raster, polygons or points, in any CRS.
    field: The field that holds the classes, if there are several fields; or those of a map's quantities.
    layer: The layer to read, if the file has several.
    where: Keep only the features or rows that meet this condition, such as "year = 2024".
    xy: The columns of a table that hold its coordinates, if their names do not tell.
    label_nodata: The value that means unlabelled; by default a raster's nodata value, or else a fill such as 255,
        or else 0.
    background: Make a class of this name of all that is unlabelled within the labels' extent, as for footprints
        alone.
    label_crs: The CRS of points or polygons whose file has none, such as EPSG:4326.
    reclass: Merge, rename or drop the classes of labels and references as they are read, by a table as for reclass.
    legend: Class names and colours: a CSV file (id,name,color), a QGIS .qml, or a built-in legend.
    encoding: The encoding of CSV files, lists and shapefiles that are not UTF-8, such as windows-1252.
    label_dates: The fields that say when a label of a series holds, if their names do not tell.
    label_year: Whether a label's year is that of its season's start or of its end, as with a year of harvest.
    nodata: A value that is nodata, besides the files' own.
    quantities: Take the map's values as measurements even if they are whole numbers.
    area_adjusted: Weigh random points by the map's classes, and estimate areas with 95% intervals; points with
        strata are weighed anyway.
    report: Write a report as .html, .csv, .json or .txt; may be given again.
    title: The title of the report.
    output: The same as `report`.
    zones: Polygons, in each of which to estimate the classes' areas from the one sample.
    zone_field: The field that names the zones; polygons of one name are one zone.
    zone_layer: The layer of the zones, if their file has several.
    beside: A scene to show beside the map: rasters whose bands are stacked, or a product.
    bands: Its bands to show as red, green and blue, or one as grey; by default those of true colour, or else 3,2,1.
    """
    return call("assess", locals(), ["map"], [], {"map": "raster", "reference": "raster_or_vector", "label_crs": "crs", "reclass": "file", "legend": "file", "report": "output", "output": "output", "zones": "raster_or_vector", "beside": "raster", "config": "file"})


def sample(
    map: File | Raster | Shape,
    *,
    output: File,
    per_class: int | str | Sequence[int | str] | None = None,
    count: int | None = None,
    target_error: float | None = None,
    expected_accuracy: float | str | Sequence[float | str] | None = None,
    blind: bool = False,
    uncertain: File | Raster | Shape | None = None,
    nodata: float | None = None,
    legend: File | Frame | None = None,
    encoding: str | None = None,
    device: str | None = None,
    threads: int | None = None,
    memory: int | None = None,
    tile: int | None = None,
    seed: int | None = None,
    overwrite: bool = False,
    config: File | Frame | None = None,
) -> Result:
    """Draw a stratified random sample of a map, or its doubtful pixels, as points to label.

    map: A class map.
    output: The points, as .gpkg, .shp, .geojson, .csv or another format of GDAL's.
    per_class: Draw this many points from each class; or a number for each, as 50,50,100 or as 50,Water=100.
    count: Draw this many in all, in proportion to the classes' sizes but at least two of each.
    target_error: Draw enough for this standard error of the overall accuracy, such as 0.01; its 95% interval is ±
        1.96 times that.
    expected_accuracy: The user's accuracy that `target_error` reckons with; for each class as in `per_class`.
    blind: Leave out the map's class, so that it cannot sway whoever labels the points.
    uncertain: The map's confidence: draw `count` doubtful pixels, spread apart and away from edges, to label for
        training.
    nodata: A value that is nodata, besides the files' own.
    legend: Class names and colours: a CSV file (id,name,color), a QGIS .qml, or a built-in legend.
    encoding: The encoding of CSV files, lists and shapefiles that are not UTF-8, such as windows-1252.
    """
    return call("sample", locals(), ["map"], [], {"map": "raster", "output": "output", "uncertain": "raster", "legend": "file", "config": "file"})


def tune(
    scene: File | Raster | Shape | Sequence[File | Raster | Shape] | None = None,
    *,
    labels: File | Frame | Shape | Raster | Sequence[File | Frame | Shape | Raster] | None = None,
    output: File | None = None,
    samples: File | Frame | Sequence[File | Frame] | None = None,
    group: str | None = None,
    list: File | Frame | None = None,
    bands: int | str | Sequence[int | str] | None = None,
    band_scale: float | None = None,
    band_offset: float | None = None,
    nodata: float | Literal["none"] | None = None,
    clouds: Literal["hide", "keep"] | None = None,
    mask: File | Frame | Shape | Raster | None = None,
    mask_values: float | Sequence[float] | None = None,
    mask_bits: int | Sequence[int] | None = None,
    mask_band: str | None = None,
    mask_buffer: int | None = None,
    allow: Literal["gaps", "range", "partial", "damaged"] | Sequence[Literal["gaps", "range", "partial", "damaged"]] | None = None,
    period: str | None = None,
    from_: str | None = None,
    to: str | None = None,
    statistic: str | Sequence[str] | None = None,
    fill: Literal["linear", "none"] | None = None,
    dates: File | Frame | None = None,
    index: str | Sequence[str] | None = None,
    extra: File | Raster | Shape | Sequence[File | Raster | Shape] | None = None,
    dem: File | Raster | Shape | None = None,
    grid: File | Raster | Shape | None = None,
    crs: str | Crs | None = None,
    resolution: float | None = None,
    crop: File | Frame | Shape | Raster | None = None,
    field: str | None = None,
    layer: str | None = None,
    where: str | None = None,
    xy: str | None = None,
    label_nodata: float | Literal["none"] | None = None,
    background: str | None = None,
    label_crs: str | Crs | None = None,
    reclass: File | Frame | None = None,
    legend: File | Frame | None = None,
    encoding: str | None = None,
    label_dates: str | None = None,
    label_year: Literal["start", "end"] | None = None,
    max_samples: int | Literal["all"] | None = None,
    max_per_class: int | None = None,
    folds: int | None = None,
    block: int | None = None,
    optimise: Literal["overall", "balanced"] | None = None,
    method: Literal["knn", "all", "min-distance", "mahalanobis", "max-likelihood", "parallelepiped", "spectral-angle", "random-forest", "mlp", "boosting", "svm", "tempcnn", "unet", "mlp+random-forest"] | str | Sequence[Literal["knn", "all", "min-distance", "mahalanobis", "max-likelihood", "parallelepiped", "spectral-angle", "random-forest", "mlp", "boosting", "svm", "tempcnn", "unet", "mlp+random-forest"] | str] | None = None,
    k: int | Sequence[int] | None = None,
    metric: Literal["manhattan", "euclidean"] | Sequence[Literal["manhattan", "euclidean"]] | None = None,
    scale: Literal["standard", "none", "lda"] | Sequence[Literal["standard", "none", "lda"]] | None = None,
    weights: Literal["distance", "uniform"] | Sequence[Literal["distance", "uniform"]] | None = None,
    balance: float | Sequence[float] | None = None,
    priors: Literal["equal", "samples"] | Sequence[Literal["equal", "samples"]] | None = None,
    trees: int | None = None,
    hidden: int | Sequence[int] | None = None,
    epochs: int | None = None,
    learning_rate: float | Sequence[float] | None = None,
    cost: float | Sequence[float] | None = None,
    gamma: float | Literal["auto"] | Sequence[float | Literal["auto"]] | None = None,
    svm_samples: int | None = None,
    widths: int | Sequence[int] | None = None,
    denoise: int | Literal["none"] | Sequence[int | Literal["none"]] | None = None,
    context: str | Sequence[str] | None = None,
    search: Literal["auto", "packets", "screened", "brute", "kdtree"] | None = None,
    device: str | None = None,
    threads: int | None = None,
    memory: int | None = None,
    tile: int | None = None,
    seed: int | None = None,
    overwrite: bool = False,
    config: File | Frame | None = None,
) -> Result:
    """Find the best recipe by spatial cross-validation, and save its model.

    scene: Rasters whose bands are stacked in this order, or a product: its folder, archive, metadata or STAC Item.
        With `period`, any files or folders of dates.
    labels: Training labels: a raster, a colour picture, or polygons, lines or points; vector files that are given
        in turn are pooled.
    output: The best model, trained on all the samples.
    samples: In place of a scene and labels: tables with a row for each sample and a column for each band, as
        extract writes them.
    group: The field whose features or rows are tested together, or season for each season of dated labels; by
        default a table's column group.
    list: A text file with a scene on each line.
    bands: The bands to use, by number, name or range, such as 1-6 or red,nir; by default all but alpha and a
        Level-2 temperature.
    band_scale: The physical value is the stored value × S + O, whatever the scene declares.
    band_offset: The O of `band_scale`, such as -0.1 for recent Sentinel-2 band files.
    nodata: A value that is nodata, besides the files' own; with none, no fill is guessed, such as 0 in every band.
    clouds: Whether to hide what a product's quality layer marks as cloud or shadow.
    mask: Use only the pixels where this raster is not 0, or inside these polygons; a * in its name stands for each
        acquisition's date.
    mask_values: Hide the pixels where the mask, or else the scene's own cloud layer, has these codes, such as
        3,8,9.
    mask_bits: Hide the pixels where the mask has any of these bits set, counted from 0, such as 1,2,3.
    mask_band: The mask's band, by number or name; without `mask`, a band of the scene, which is then no feature.
    mask_buffer: Widen what clouds and a mask's codes hide by this much on every side.
    allow: Go on although many of a model's periods are empty, the values are far from its samples, a DEM or an
        extra raster covers only a part, or acquisitions cannot be read.
    period: Take the scenes as a series of dates, and composite them by all, month, quarter, year, or days such as
        16d.
    from_: The first day to use, such as 2018-03-01; by default that of the first acquisition.
    to: The last day to use; by default that of the last.
    statistic: Of each period's clear values: median, the default, mean, min, max, stddev, first, last, count, or a
        percentile such as p10.
    fill: Interpolate a period that has no clear value, as by default, or leave it nodata.
    dates: A text file with the date of each band of a stack, one to a line.
    index: Add ndvi, evi, savi, ndwi, mndwi, ndmi, nbr or ndbi, or a formula of the bands such as 'ratio=nir/red';
        may be given again.
    extra: Add this raster's bands, on the scene's grid; may be given again.
    dem: Add the elevation of this raster in metres, and its slope in degrees.
    grid: Work on this raster's grid; by default on one that covers all acquisitions.
    crs: The grid's CRS, such as EPSG:3035.
    resolution: The side of the grid's pixels, in the units of its CRS; by default the finest.
    crop: Cut the grid to these polygons.
    field: The field that holds the classes, if there are several fields.
    layer: The layer to read, if the file has several.
    where: Keep only the features or rows that meet this condition, such as "year = 2024".
    xy: The columns of a table that hold its coordinates, if their names do not tell.
    label_nodata: The value that means unlabelled; by default a raster's nodata value, or else a fill such as 255,
        or else 0.
    background: Make a class of this name of all that is unlabelled within the labels' extent, as for footprints
        alone.
    label_crs: The CRS of points or polygons whose file has none, such as EPSG:4326.
    reclass: Merge, rename or drop the classes of labels and references as they are read, by a table as for reclass.
    legend: Class names and colours: a CSV file (id,name,color), a QGIS .qml, or a built-in legend.
    encoding: The encoding of CSV files, lists and shapefiles that are not UTF-8, such as windows-1252.
    label_dates: The fields that say when a label of a series holds, if their names do not tell.
    label_year: Whether a label's year is that of its season's start or of its end, as with a year of harvest.
    max_samples: Of more labelled pixels, this many are drawn at random.
    max_per_class: At most this many samples of each class.
    folds: Folds of the cross-validation.
    block: Keep square blocks of this side within one fold; by default each feature, or about eight blocks a fold of
        a label raster.
    optimise: Rank by overall accuracy, or by the mean of the classes' own.
    method: The methods to try.
    k: The values of k to try.
    metric: The metrics to try.
    scale: The scalings to try.
    weights: The weightings to try.
    balance: The balancings to try; to optimise the balanced accuracy, by default 0, 0.5 and 1.
    priors: The priors to try.
    trees: The size of a random forest, or the rounds of boosting.
    hidden: For mlp: the units of each hidden layer.
    epochs: For mlp, tempcnn and unet: how often training goes through the samples; by default it suits their
        number.
    learning_rate: For boosting: the learning rates to try.
    cost: For svm: the costs to try.
    gamma: For svm: the values of gamma to try.
    svm_samples: For svm, whose time grows with their square: at most this many samples.
    widths: For unet: the channels of each level, in multiples of 16; by default 32,64,96,128, or half for few
        samples.
    denoise: The medians to try first.
    context: Windows of context to try; may be given again. By default none and 5,15, and with all the methods
        3,7,15,31.
    search: How neighbours are found; all give the same result.
    """
    return call("tune", locals(), ["scene"], [], {"scene": "raster", "labels": "raster_or_vector", "output": "output", "samples": "file", "list": "file", "mask": "raster_or_vector", "dates": "file", "extra": "raster", "dem": "raster", "grid": "raster", "crs": "crs", "crop": "raster_or_vector", "label_crs": "crs", "reclass": "file", "legend": "file", "config": "file"})


def audit(
    scene: File | Raster | Shape | Sequence[File | Raster | Shape] | None = None,
    *,
    labels: File | Frame | Shape | Raster | Sequence[File | Frame | Shape | Raster] | None = None,
    output: File | None = None,
    report: File | Sequence[File] | None = None,
    title: str | None = None,
    samples: File | Frame | Sequence[File | Frame] | None = None,
    group: str | None = None,
    list: File | Frame | None = None,
    bands: int | str | Sequence[int | str] | None = None,
    band_scale: float | None = None,
    band_offset: float | None = None,
    nodata: float | Literal["none"] | None = None,
    clouds: Literal["hide", "keep"] | None = None,
    mask: File | Frame | Shape | Raster | None = None,
    mask_values: float | Sequence[float] | None = None,
    mask_bits: int | Sequence[int] | None = None,
    mask_band: str | None = None,
    mask_buffer: int | None = None,
    allow: Literal["gaps", "range", "partial", "damaged"] | Sequence[Literal["gaps", "range", "partial", "damaged"]] | None = None,
    period: str | None = None,
    from_: str | None = None,
    to: str | None = None,
    statistic: str | Sequence[str] | None = None,
    fill: Literal["linear", "none"] | None = None,
    dates: File | Frame | None = None,
    index: str | Sequence[str] | None = None,
    extra: File | Raster | Shape | Sequence[File | Raster | Shape] | None = None,
    dem: File | Raster | Shape | None = None,
    grid: File | Raster | Shape | None = None,
    crs: str | Crs | None = None,
    resolution: float | None = None,
    crop: File | Frame | Shape | Raster | None = None,
    field: str | None = None,
    layer: str | None = None,
    where: str | None = None,
    xy: str | None = None,
    label_nodata: float | Literal["none"] | None = None,
    background: str | None = None,
    label_crs: str | Crs | None = None,
    reclass: File | Frame | None = None,
    legend: File | Frame | None = None,
    encoding: str | None = None,
    label_dates: str | None = None,
    label_year: Literal["start", "end"] | None = None,
    max_samples: int | Literal["all"] | None = None,
    max_per_class: int | None = None,
    method: Literal["knn", "nn", "min-distance", "mahalanobis", "max-likelihood", "parallelepiped", "spectral-angle", "random-forest", "mlp", "boosting", "svm", "tempcnn", "unet", "mlp+random-forest"] | str | None = None,
    k: int | None = None,
    metric: Literal["manhattan", "euclidean"] | None = None,
    scale: Literal["standard", "none", "lda"] | None = None,
    weights: Literal["distance", "uniform"] | None = None,
    balance: float | None = None,
    priors: Literal["equal", "samples"] | None = None,
    trees: int | None = None,
    hidden: int | Sequence[int] | None = None,
    epochs: int | None = None,
    learning_rate: float | None = None,
    cost: float | None = None,
    gamma: float | Literal["auto"] | None = None,
    svm_samples: int | None = None,
    widths: int | Sequence[int] | None = None,
    denoise: int | Literal["none"] | None = None,
    context: int | Literal["none"] | Sequence[int | Literal["none"]] | None = None,
    folds: int | None = None,
    block: int | None = None,
    device: str | None = None,
    threads: int | None = None,
    memory: int | None = None,
    tile: int | None = None,
    seed: int | None = None,
    overwrite: bool = False,
    config: File | Frame | None = None,
) -> Result:
    """Find the labels that are likely wrong, and the classes that cannot be told apart.

    scene: Rasters whose bands are stacked in this order, or a product: its folder, archive, metadata or STAC Item.
        With `period`, any files or folders of dates.
    labels: Training labels: a raster, a colour picture, or polygons, lines or points; vector files that are given
        in turn are pooled.
    output: The features with their agreement, the worst first.
    report: Write the suspects and the classes' separability as .html, or the features as .csv; may be given again.
    title: The title of the report.
    samples: In place of a scene and labels: tables with a row for each sample and a column for each band, as
        extract writes them.
    group: The field whose features or rows are tested together, or season for each season of dated labels; by
        default a table's column group.
    list: A text file with a scene on each line.
    bands: The bands to use, by number, name or range, such as 1-6 or red,nir; by default all but alpha and a
        Level-2 temperature.
    band_scale: The physical value is the stored value × S + O, whatever the scene declares.
    band_offset: The O of `band_scale`, such as -0.1 for recent Sentinel-2 band files.
    nodata: A value that is nodata, besides the files' own; with none, no fill is guessed, such as 0 in every band.
    clouds: Whether to hide what a product's quality layer marks as cloud or shadow.
    mask: Use only the pixels where this raster is not 0, or inside these polygons; a * in its name stands for each
        acquisition's date.
    mask_values: Hide the pixels where the mask, or else the scene's own cloud layer, has these codes, such as
        3,8,9.
    mask_bits: Hide the pixels where the mask has any of these bits set, counted from 0, such as 1,2,3.
    mask_band: The mask's band, by number or name; without `mask`, a band of the scene, which is then no feature.
    mask_buffer: Widen what clouds and a mask's codes hide by this much on every side.
    allow: Go on although many of a model's periods are empty, the values are far from its samples, a DEM or an
        extra raster covers only a part, or acquisitions cannot be read.
    period: Take the scenes as a series of dates, and composite them by all, month, quarter, year, or days such as
        16d.
    from_: The first day to use, such as 2018-03-01; by default that of the first acquisition.
    to: The last day to use; by default that of the last.
    statistic: Of each period's clear values: median, the default, mean, min, max, stddev, first, last, count, or a
        percentile such as p10.
    fill: Interpolate a period that has no clear value, as by default, or leave it nodata.
    dates: A text file with the date of each band of a stack, one to a line.
    index: Add ndvi, evi, savi, ndwi, mndwi, ndmi, nbr or ndbi, or a formula of the bands such as 'ratio=nir/red';
        may be given again.
    extra: Add this raster's bands, on the scene's grid; may be given again.
    dem: Add the elevation of this raster in metres, and its slope in degrees.
    grid: Work on this raster's grid; by default on one that covers all acquisitions.
    crs: The grid's CRS, such as EPSG:3035.
    resolution: The side of the grid's pixels, in the units of its CRS; by default the finest.
    crop: Cut the grid to these polygons.
    field: The field that holds the classes, if there are several fields.
    layer: The layer to read, if the file has several.
    where: Keep only the features or rows that meet this condition, such as "year = 2024".
    xy: The columns of a table that hold its coordinates, if their names do not tell.
    label_nodata: The value that means unlabelled; by default a raster's nodata value, or else a fill such as 255,
        or else 0.
    background: Make a class of this name of all that is unlabelled within the labels' extent, as for footprints
        alone.
    label_crs: The CRS of points or polygons whose file has none, such as EPSG:4326.
    reclass: Merge, rename or drop the classes of labels and references as they are read, by a table as for reclass.
    legend: Class names and colours: a CSV file (id,name,color), a QGIS .qml, or a built-in legend.
    encoding: The encoding of CSV files, lists and shapefiles that are not UTF-8, such as windows-1252.
    label_dates: The fields that say when a label of a series holds, if their names do not tell.
    label_year: Whether a label's year is that of its season's start or of its end, as with a year of harvest.
    max_samples: Of more labelled pixels, this many are drawn at random.
    max_per_class: At most this many samples of each class.
    method: The classifier; knn is the vote of the k nearest samples. Any that give probabilities may be joined by
        +.
    k: How many neighbours vote; by default fewer if the samples are few.
    metric: The distance between spectra.
    scale: Standardise each band by the samples' mean and standard deviation; leave it; or also project on the
        linear discriminants.
    weights: A neighbour's vote counts 1/distance, or 1.
    balance: Favour rare classes: divide each probability by its class's share of the samples to this power.
    priors: For max-likelihood and mahalanobis: classes are equally likely, or as in the samples.
    trees: The size of a random forest, or the rounds of boosting.
    hidden: For mlp: the units of each hidden layer.
    epochs: For mlp, tempcnn and unet: how often training goes through the samples; by default it suits their
        number.
    learning_rate: For boosting: the share of the full step that each tree takes.
    cost: For svm: the penalty C for a sample on the wrong side of the margin.
    gamma: For svm: the kernel is exp(-gamma × squared distance); auto is 1 over the sum of the features' variances.
    svm_samples: For svm, whose time grows with their square: at most this many samples.
    widths: For unet: the channels of each level, in multiples of 16; by default 32,64,96,128, or half for few
        samples.
    denoise: Pass the bands through a median of this size first.
    context: Add each band's mean and standard deviation over these windows as features, such as 5,15.
    folds: Hold the features out in so many folds; by default each in turn, or in 10 if there are over 100.
    block: Test squares of this side in place of features, as for a label raster.
    """
    return call("audit", locals(), ["scene"], [], {"scene": "raster", "labels": "raster_or_vector", "output": "output", "report": "output", "samples": "file", "list": "file", "mask": "raster_or_vector", "dates": "file", "extra": "raster", "dem": "raster", "grid": "raster", "crs": "crs", "crop": "raster_or_vector", "label_crs": "crs", "reclass": "file", "legend": "file", "config": "file"})


def estimate(
    scene: File | Raster | Shape | Sequence[File | Raster | Shape] | None = None,
    *,
    output: File | None = None,
    labels: File | Frame | Shape | Raster | Sequence[File | Frame | Shape | Raster] | None = None,
    samples: File | Frame | Sequence[File | Frame] | None = None,
    model: File | Fitted | None = None,
    list: File | Frame | None = None,
    bands: int | str | Sequence[int | str] | None = None,
    band_scale: float | None = None,
    band_offset: float | None = None,
    nodata: float | Literal["none"] | None = None,
    clouds: Literal["hide", "keep"] | None = None,
    mask: File | Frame | Shape | Raster | None = None,
    mask_values: float | Sequence[float] | None = None,
    mask_bits: int | Sequence[int] | None = None,
    mask_band: str | None = None,
    mask_buffer: int | None = None,
    allow: Literal["gaps", "range", "partial", "damaged"] | Sequence[Literal["gaps", "range", "partial", "damaged"]] | None = None,
    period: str | None = None,
    from_: str | None = None,
    to: str | None = None,
    statistic: str | Sequence[str] | None = None,
    fill: Literal["linear", "none"] | None = None,
    dates: File | Frame | None = None,
    index: str | Sequence[str] | None = None,
    extra: File | Raster | Shape | Sequence[File | Raster | Shape] | None = None,
    dem: File | Raster | Shape | None = None,
    grid: File | Raster | Shape | None = None,
    crs: str | Crs | None = None,
    resolution: float | None = None,
    crop: File | Frame | Shape | Raster | None = None,
    field: str | Sequence[str] | None = None,
    layer: str | None = None,
    where: str | None = None,
    label_dates: str | None = None,
    label_year: Literal["start", "end"] | None = None,
    xy: str | None = None,
    label_nodata: float | None = None,
    label_crs: str | Crs | None = None,
    method: Literal["knn", "random-forest", "mlp", "boosting", "tempcnn", "auto"] | None = None,
    k: int | None = None,
    metric: Literal["manhattan", "euclidean"] | None = None,
    scale: Literal["standard", "none"] | None = None,
    weights: Literal["distance", "uniform"] | None = None,
    trees: int | None = None,
    hidden: int | Sequence[int] | None = None,
    epochs: int | None = None,
    learning_rate: float | None = None,
    denoise: int | Literal["none"] | None = None,
    context: int | Literal["none"] | Sequence[int | Literal["none"]] | None = None,
    save_model: File | None = None,
    validate: bool = False,
    folds: int | None = None,
    block: int | None = None,
    group: str | None = None,
    report: File | Sequence[File] | None = None,
    title: str | None = None,
    window: Sequence[int] | None = None,
    extent: File | Frame | Shape | Raster | None = None,
    encoding: str | None = None,
    search: Literal["auto", "packets", "screened", "brute", "kdtree"] | None = None,
    deviation: File | None = None,
    format: Literal["gtiff", "cog"] | None = None,
    co: str | Sequence[str] | None = None,
    device: str | None = None,
    threads: int | None = None,
    memory: int | None = None,
    tile: int | None = None,
    seed: int | None = None,
    overwrite: bool = False,
    config: File | Frame | None = None,
) -> Result:
    """Map quantities that were measured at plots, such as timber volume.

    scene: Rasters whose bands are stacked in this order, or a product: its folder, archive, metadata or STAC Item.
        With `period`, any files or folders of dates.
    output: The estimates, a Float32 band for each field.
    labels: The plots: points, or polygons whose pixels are averaged; files that are given in turn are pooled.
    samples: In place of labels: tables with a row for each plot, and a column for each band and field.
    model: A model from `save_model`.
    list: A text file with a scene on each line.
    bands: The bands to use, by number, name or range, such as 1-6 or red,nir; by default all but alpha and a
        Level-2 temperature.
    band_scale: The physical value is the stored value × S + O, whatever the scene declares.
    band_offset: The O of `band_scale`, such as -0.1 for recent Sentinel-2 band files.
    nodata: A value that is nodata, besides the files' own; with none, no fill is guessed, such as 0 in every band.
    clouds: Whether to hide what a product's quality layer marks as cloud or shadow.
    mask: Use only the pixels where this raster is not 0, or inside these polygons; a * in its name stands for each
        acquisition's date.
    mask_values: Hide the pixels where the mask, or else the scene's own cloud layer, has these codes, such as
        3,8,9.
    mask_bits: Hide the pixels where the mask has any of these bits set, counted from 0, such as 1,2,3.
    mask_band: The mask's band, by number or name; without `mask`, a band of the scene, which is then no feature.
    mask_buffer: Widen what clouds and a mask's codes hide by this much on every side.
    allow: Go on although many of a model's periods are empty, the values are far from its samples, a DEM or an
        extra raster covers only a part, or acquisitions cannot be read.
    period: Take the scenes as a series of dates, and composite them by all, month, quarter, year, or days such as
        16d.
    from_: The first day to use, such as 2018-03-01; by default that of the first acquisition.
    to: The last day to use; by default that of the last.
    statistic: Of each period's clear values: median, the default, mean, min, max, stddev, first, last, count, or a
        percentile such as p10.
    fill: Interpolate a period that has no clear value, as by default, or leave it nodata.
    dates: A text file with the date of each band of a stack, one to a line.
    index: Add ndvi, evi, savi, ndwi, mndwi, ndmi, nbr or ndbi, or a formula of the bands such as 'ratio=nir/red';
        may be given again.
    extra: Add this raster's bands, on the scene's grid; may be given again.
    dem: Add the elevation of this raster in metres, and its slope in degrees.
    grid: Work on this raster's grid; by default on one that covers all acquisitions.
    crs: The grid's CRS, such as EPSG:3035.
    resolution: The side of the grid's pixels, in the units of its CRS; by default the finest.
    crop: Cut the grid to these polygons.
    field: The fields that hold the measurements.
    layer: The layer to read, if the file has several.
    where: Keep only the features or rows that meet this condition, such as "year = 2024".
    label_dates: The fields that say when a label of a series holds, if their names do not tell.
    label_year: Whether a label's year is that of its season's start or of its end, as with a year of harvest.
    xy: The columns of a table that hold its coordinates, if their names do not tell.
    label_nodata: A value that means not measured, such as -9999.
    label_crs: The CRS of points or polygons whose file has none, such as EPSG:4326.
    method: How to estimate; knn is the mean of the k nearest plots.
    k: How many neighbours vote; by default fewer if the samples are few.
    metric: The distance between spectra.
    scale: Standardise each band by the plots' mean and standard deviation, or leave it.
    weights: A neighbour's vote counts 1/distance, or 1.
    trees: The size of a random forest, or the rounds of boosting.
    hidden: For mlp: the units of each hidden layer.
    epochs: For mlp, tempcnn and unet: how often training goes through the samples; by default it suits their
        number.
    learning_rate: For boosting: the share of the full step that each tree takes.
    denoise: Pass the bands through a median of this size first.
    context: Add each band's mean and standard deviation over these windows as features, such as 5,15.
    save_model: Write the model, to estimate other scenes with.
    validate: Report the errors, on plots that were left out.
    folds: Validate in so many folds; by default knn leaves out each plot, and the others take 5.
    block: Leave out the plots of each square of this side together.
    group: The field whose features or rows are tested together, or season for each season of dated labels; by
        default a table's column group.
    report: Validate, and write a page as .html, or each plot's estimates as .csv; may be given again.
    title: The title of the report.
    window: Map only this part of the scene.
    extent: Map only the box round these polygons; labels outside it still count.
    encoding: The encoding of CSV files, lists and shapefiles that are not UTF-8, such as windows-1252.
    search: How neighbours are found; all give the same result.
    deviation: Write the weighted standard deviation of the neighbours' values, or that of the forest's trees.
    format: Tiled GeoTIFF, or Cloud Optimized GeoTIFF.
    co: A GDAL creation option for the rasters written.
    """
    return call("estimate", locals(), ["scene"], ["window"], {"scene": "raster", "output": "output", "labels": "raster_or_vector", "samples": "file", "model": "model", "list": "file", "mask": "raster_or_vector", "dates": "file", "extra": "raster", "dem": "raster", "grid": "raster", "crs": "crs", "crop": "raster_or_vector", "label_crs": "crs", "save_model": "output", "report": "output", "extent": "raster_or_vector", "deviation": "output", "config": "file"})


def cluster(
    scene: File | Raster | Shape | Sequence[File | Raster | Shape] | None = None,
    *,
    output: File,
    classes: int,
    method: Literal["kmeans", "isodata"] | None = None,
    scale: Literal["standard", "none"] | None = None,
    max_samples: int | Literal["all"] | None = None,
    split_deviation: float | None = None,
    merge_distance: float | None = None,
    min_share: float | None = None,
    save_model: File | None = None,
    list: File | Frame | None = None,
    bands: int | str | Sequence[int | str] | None = None,
    band_scale: float | None = None,
    band_offset: float | None = None,
    nodata: float | Literal["none"] | None = None,
    clouds: Literal["hide", "keep"] | None = None,
    mask: File | Frame | Shape | Raster | None = None,
    mask_values: float | Sequence[float] | None = None,
    mask_bits: int | Sequence[int] | None = None,
    mask_band: str | None = None,
    mask_buffer: int | None = None,
    allow: Literal["gaps", "range", "partial", "damaged"] | Sequence[Literal["gaps", "range", "partial", "damaged"]] | None = None,
    period: str | None = None,
    from_: str | None = None,
    to: str | None = None,
    statistic: str | Sequence[str] | None = None,
    fill: Literal["linear", "none"] | None = None,
    dates: File | Frame | None = None,
    index: str | Sequence[str] | None = None,
    extra: File | Raster | Shape | Sequence[File | Raster | Shape] | None = None,
    dem: File | Raster | Shape | None = None,
    grid: File | Raster | Shape | None = None,
    crs: str | Crs | None = None,
    resolution: float | None = None,
    crop: File | Frame | Shape | Raster | None = None,
    encoding: str | None = None,
    majority: int | Literal["none"] | None = None,
    distance: File | None = None,
    preview: File | None = None,
    format: Literal["gtiff", "cog"] | None = None,
    co: str | Sequence[str] | None = None,
    device: str | None = None,
    threads: int | None = None,
    memory: int | None = None,
    tile: int | None = None,
    seed: int | None = None,
    overwrite: bool = False,
    config: File | Frame | None = None,
) -> Result:
    """Map a scene's spectral clusters, without labels.

    scene: Rasters whose bands are stacked in this order, or a product: its folder, archive, metadata or STAC Item.
        With `period`, any files or folders of dates.
    output: The map of clusters.
    classes: How many clusters; ISODATA ends with half to twice as many.
    method: k-means, or ISODATA, which also splits and merges clusters.
    scale: Standardise each band, or leave it.
    max_samples: The clusters are found among this many pixels, drawn at random.
    split_deviation: ISODATA splits a cluster whose standard deviation in a band exceeds this share of the scene's.
    merge_distance: ISODATA merges clusters whose means are within this many of the scene's standard deviations.
    min_share: ISODATA dissolves a cluster with a smaller share of the pixels.
    save_model: Save the clusters as a model, for classify and batch.
    list: A text file with a scene on each line.
    bands: The bands to use, by number, name or range, such as 1-6 or red,nir; by default all but alpha and a
        Level-2 temperature.
    band_scale: The physical value is the stored value × S + O, whatever the scene declares.
    band_offset: The O of `band_scale`, such as -0.1 for recent Sentinel-2 band files.
    nodata: A value that is nodata, besides the files' own; with none, no fill is guessed, such as 0 in every band.
    clouds: Whether to hide what a product's quality layer marks as cloud or shadow.
    mask: Use only the pixels where this raster is not 0, or inside these polygons; a * in its name stands for each
        acquisition's date.
    mask_values: Hide the pixels where the mask, or else the scene's own cloud layer, has these codes, such as
        3,8,9.
    mask_bits: Hide the pixels where the mask has any of these bits set, counted from 0, such as 1,2,3.
    mask_band: The mask's band, by number or name; without `mask`, a band of the scene, which is then no feature.
    mask_buffer: Widen what clouds and a mask's codes hide by this much on every side.
    allow: Go on although many of a model's periods are empty, the values are far from its samples, a DEM or an
        extra raster covers only a part, or acquisitions cannot be read.
    period: Take the scenes as a series of dates, and composite them by all, month, quarter, year, or days such as
        16d.
    from_: The first day to use, such as 2018-03-01; by default that of the first acquisition.
    to: The last day to use; by default that of the last.
    statistic: Of each period's clear values: median, the default, mean, min, max, stddev, first, last, count, or a
        percentile such as p10.
    fill: Interpolate a period that has no clear value, as by default, or leave it nodata.
    dates: A text file with the date of each band of a stack, one to a line.
    index: Add ndvi, evi, savi, ndwi, mndwi, ndmi, nbr or ndbi, or a formula of the bands such as 'ratio=nir/red';
        may be given again.
    extra: Add this raster's bands, on the scene's grid; may be given again.
    dem: Add the elevation of this raster in metres, and its slope in degrees.
    grid: Work on this raster's grid; by default on one that covers all acquisitions.
    crs: The grid's CRS, such as EPSG:3035.
    resolution: The side of the grid's pixels, in the units of its CRS; by default the finest.
    crop: Cut the grid to these polygons.
    encoding: The encoding of CSV files, lists and shapefiles that are not UTF-8, such as windows-1252.
    majority: Pass the map through a majority filter of this size.
    distance: Write the distance to the nearest sample, or to the winning class, after `scale`.
    preview: Write a picture of the map with its legend.
    format: Tiled GeoTIFF, or Cloud Optimized GeoTIFF.
    co: A GDAL creation option for the rasters written.
    """
    return call("cluster", locals(), ["scene"], [], {"scene": "raster", "output": "output", "save_model": "output", "list": "file", "mask": "raster_or_vector", "dates": "file", "extra": "raster", "dem": "raster", "grid": "raster", "crs": "crs", "crop": "raster_or_vector", "distance": "output", "preview": "output", "config": "file"})


def history(
    scene: File | Raster | Shape | Sequence[File | Raster | Shape] | None = None,
    *,
    model: File | Fitted,
    out_dir: File,
    persistence: float | None = None,
    never: str | Sequence[str] | None = None,
    list: File | Frame | None = None,
    bands: int | str | Sequence[int | str] | None = None,
    band_scale: float | None = None,
    band_offset: float | None = None,
    nodata: float | Literal["none"] | None = None,
    clouds: Literal["hide", "keep"] | None = None,
    mask: File | Frame | Shape | Raster | None = None,
    mask_values: float | Sequence[float] | None = None,
    mask_bits: int | Sequence[int] | None = None,
    mask_band: str | None = None,
    mask_buffer: int | None = None,
    allow: Literal["gaps", "range", "partial", "damaged"] | Sequence[Literal["gaps", "range", "partial", "damaged"]] | None = None,
    period: str | None = None,
    from_: str | None = None,
    to: str | None = None,
    statistic: str | Sequence[str] | None = None,
    fill: Literal["linear", "none"] | None = None,
    dates: File | Frame | None = None,
    index: str | Sequence[str] | None = None,
    extra: File | Raster | Shape | Sequence[File | Raster | Shape] | None = None,
    dem: File | Raster | Shape | None = None,
    grid: File | Raster | Shape | None = None,
    crs: str | Crs | None = None,
    resolution: float | None = None,
    crop: File | Frame | Shape | Raster | None = None,
    report: File | Sequence[File] | None = None,
    title: str | None = None,
    legend: File | Frame | None = None,
    encoding: str | None = None,
    search: Literal["auto", "packets", "screened", "brute", "kdtree"] | None = None,
    format: Literal["gtiff", "cog"] | None = None,
    co: str | Sequence[str] | None = None,
    device: str | None = None,
    threads: int | None = None,
    memory: int | None = None,
    tile: int | None = None,
    seed: int | None = None,
    overwrite: bool = False,
    config: File | Frame | None = None,
) -> Result:
    """Map each year of a long series, without the flicker of single maps, and date the changes.

    scene: The files or folders of all the years' dates, in any form that a series may have.
    model: A model from train, tune or cluster.
    out_dir: Where a map for each year, changed.tif and history.csv go.
    persistence: The chance that a class stays from one year to the next.
    never: Changes that cannot happen, by the classes' names or ids, such as Built:Forest.
    list: A text file with a scene on each line.
    bands: The bands to use, by number, name or range, such as 1-6 or red,nir; by default all but alpha and a
        Level-2 temperature.
    band_scale: The physical value is the stored value × S + O, whatever the scene declares.
    band_offset: The O of `band_scale`, such as -0.1 for recent Sentinel-2 band files.
    nodata: A value that is nodata, besides the files' own; with none, no fill is guessed, such as 0 in every band.
    clouds: Whether to hide what a product's quality layer marks as cloud or shadow.
    mask: Use only the pixels where this raster is not 0, or inside these polygons; a * in its name stands for each
        acquisition's date.
    mask_values: Hide the pixels where the mask, or else the scene's own cloud layer, has these codes, such as
        3,8,9.
    mask_bits: Hide the pixels where the mask has any of these bits set, counted from 0, such as 1,2,3.
    mask_band: The mask's band, by number or name; without `mask`, a band of the scene, which is then no feature.
    mask_buffer: Widen what clouds and a mask's codes hide by this much on every side.
    allow: Go on although many of a model's periods are empty, the values are far from its samples, a DEM or an
        extra raster covers only a part, or acquisitions cannot be read.
    period: Take the scenes as a series of dates, and composite them by all, month, quarter, year, or days such as
        16d.
    from_: The first year to map; a model without periods also takes the day on which years start.
    to: The last day on which a year may start.
    statistic: Of each period's clear values: median, the default, mean, min, max, stddev, first, last, count, or a
        percentile such as p10.
    fill: Interpolate a period that has no clear value, as by default, or leave it nodata.
    dates: A text file with the date of each band of a stack, one to a line.
    index: Add ndvi, evi, savi, ndwi, mndwi, ndmi, nbr or ndbi, or a formula of the bands such as 'ratio=nir/red';
        may be given again.
    extra: Add this raster's bands, on the scene's grid; may be given again.
    dem: Add the elevation of this raster in metres, and its slope in degrees.
    grid: Work on this raster's grid; by default on one that covers all acquisitions.
    crs: The grid's CRS, such as EPSG:3035.
    resolution: The side of the grid's pixels, in the units of its CRS; by default the finest.
    crop: Cut the grid to these polygons.
    report: Write a report as .html, .csv, .json or .txt; may be given again.
    title: The title of the report.
    legend: Class names and colours: a CSV file (id,name,color), a QGIS .qml, or a built-in legend.
    encoding: The encoding of CSV files, lists and shapefiles that are not UTF-8, such as windows-1252.
    search: How neighbours are found; all give the same result.
    format: Tiled GeoTIFF, or Cloud Optimized GeoTIFF.
    co: A GDAL creation option for the rasters written.
    """
    return call("history", locals(), ["scene"], [], {"scene": "raster", "model": "model", "out_dir": "output", "list": "file", "mask": "raster_or_vector", "dates": "file", "extra": "raster", "dem": "raster", "grid": "raster", "crs": "crs", "crop": "raster_or_vector", "report": "output", "legend": "file", "config": "file"})


def batch(
    scene: File | Raster | Shape | Sequence[File | Raster | Shape] | None = None,
    *,
    model: File | Fitted,
    out_dir: File,
    shard: str | None = None,
    list: File | Frame | None = None,
    bands: int | str | Sequence[int | str] | None = None,
    band_scale: float | None = None,
    band_offset: float | None = None,
    nodata: float | Literal["none"] | None = None,
    clouds: Literal["hide", "keep"] | None = None,
    mask: File | Frame | Shape | Raster | None = None,
    mask_values: float | Sequence[float] | None = None,
    mask_bits: int | Sequence[int] | None = None,
    mask_band: str | None = None,
    mask_buffer: int | None = None,
    allow: Literal["gaps", "range", "partial", "damaged"] | Sequence[Literal["gaps", "range", "partial", "damaged"]] | None = None,
    period: str | None = None,
    from_: str | None = None,
    to: str | None = None,
    statistic: str | Sequence[str] | None = None,
    fill: Literal["linear", "none"] | None = None,
    dates: File | Frame | None = None,
    index: str | Sequence[str] | None = None,
    extra: File | Raster | Shape | Sequence[File | Raster | Shape] | None = None,
    dem: File | Raster | Shape | None = None,
    grid: File | Raster | Shape | None = None,
    crs: str | Crs | None = None,
    resolution: float | None = None,
    crop: File | Frame | Shape | Raster | None = None,
    balance: float | None = None,
    majority: int | Literal["none"] | None = None,
    reject_distance: float | None = None,
    reject_level: float | None = None,
    min_confidence: float | None = None,
    legend: File | Frame | None = None,
    encoding: str | None = None,
    search: Literal["auto", "packets", "screened", "brute", "kdtree"] | None = None,
    confidence: bool = False,
    preview: bool = False,
    format: Literal["gtiff", "cog"] | None = None,
    co: str | Sequence[str] | None = None,
    zones: File | Frame | Shape | Raster | None = None,
    zone_field: str | None = None,
    layer: str | None = None,
    device: str | None = None,
    threads: int | None = None,
    memory: int | None = None,
    tile: int | None = None,
    seed: int | None = None,
    overwrite: bool = False,
    config: File | Frame | None = None,
) -> Result:
    """Classify many scenes with one model, skipping those that are up to date.

    scene: Each is one scene: a multiband file, or a product's folder, archive, metadata or STAC Item; for a series,
        an ItemCollection or a .txt list.
    model: A model from train, tune or cluster.
    out_dir: Where the maps and the summary go.
    shard: Do only every N-th scene, from the I-th on; I counts from 1.
    list: A text file with a scene on each line.
    bands: The bands to use, by number, name or range, such as 1-6 or red,nir; by default all but alpha and a
        Level-2 temperature.
    band_scale: The physical value is the stored value × S + O, whatever the scene declares.
    band_offset: The O of `band_scale`, such as -0.1 for recent Sentinel-2 band files.
    nodata: A value that is nodata, besides the files' own; with none, no fill is guessed, such as 0 in every band.
    clouds: Whether to hide what a product's quality layer marks as cloud or shadow.
    mask: Use only the pixels where this raster is not 0, or inside these polygons; a * in its name stands for each
        acquisition's date.
    mask_values: Hide the pixels where the mask, or else the scene's own cloud layer, has these codes, such as
        3,8,9.
    mask_bits: Hide the pixels where the mask has any of these bits set, counted from 0, such as 1,2,3.
    mask_band: The mask's band, by number or name; without `mask`, a band of the scene, which is then no feature.
    mask_buffer: Widen what clouds and a mask's codes hide by this much on every side.
    allow: Go on although many of a model's periods are empty, the values are far from its samples, a DEM or an
        extra raster covers only a part, or acquisitions cannot be read.
    period: Take the scenes as a series of dates, and composite them by all, month, quarter, year, or days such as
        16d.
    from_: The first day to use, such as 2018-03-01; by default that of the first acquisition.
    to: The last day to use; by default that of the last.
    statistic: Of each period's clear values: median, the default, mean, min, max, stddev, first, last, count, or a
        percentile such as p10.
    fill: Interpolate a period that has no clear value, as by default, or leave it nodata.
    dates: A text file with the date of each band of a stack, one to a line.
    index: Add ndvi, evi, savi, ndwi, mndwi, ndmi, nbr or ndbi, or a formula of the bands such as 'ratio=nir/red';
        may be given again.
    extra: Add this raster's bands, on the scene's grid; may be given again.
    dem: Add the elevation of this raster in metres, and its slope in degrees.
    grid: Work on this raster's grid; by default on one that covers all acquisitions.
    crs: The grid's CRS, such as EPSG:3035.
    resolution: The side of the grid's pixels, in the units of its CRS; by default the finest.
    crop: Cut the grid to these polygons.
    balance: Favour rare classes: divide each probability by its class's share of the samples to this power; by
        default the model's.
    majority: Pass the map through a majority filter of this size.
    reject_distance: Leave a pixel Unclassified beyond this distance.
    reject_level: For max-likelihood and mahalanobis: leave a pixel Unclassified if less than this share of its
        class lies farther out, by chi-square; such as 0.01.
    min_confidence: Leave a pixel Unclassified below this confidence.
    legend: Class names and colours: a CSV file (id,name,color), a QGIS .qml, or a built-in legend.
    encoding: The encoding of CSV files, lists and shapefiles that are not UTF-8, such as windows-1252.
    search: How neighbours are found; all give the same result.
    confidence: Write each map's confidence too, as NAME-confidence.tif.
    preview: Write a picture of each map too, as NAME-preview.png.
    format: Tiled GeoTIFF, or Cloud Optimized GeoTIFF.
    co: A GDAL creation option for the rasters written.
    zones: Polygons, in any CRS, in each of which to measure the classes; they may overlap.
    zone_field: The field that names the zones; polygons of one name are one zone.
    layer: The layer of the zones, if their file has several.
    """
    return call("batch", locals(), ["scene"], [], {"scene": "raster", "model": "model", "out_dir": "output", "list": "file", "mask": "raster_or_vector", "dates": "file", "extra": "raster", "dem": "raster", "grid": "raster", "crs": "crs", "crop": "raster_or_vector", "legend": "file", "zones": "raster_or_vector", "config": "file"})


def join(
    part: File | Raster | Shape | Sequence[File | Raster | Shape],
    *,
    output: File,
    format: Literal["gtiff", "cog"] | None = None,
    co: str | Sequence[str] | None = None,
    nodata: float | None = None,
    legend: File | Frame | None = None,
    encoding: str | None = None,
    device: str | None = None,
    threads: int | None = None,
    memory: int | None = None,
    tile: int | None = None,
    seed: int | None = None,
    overwrite: bool = False,
    config: File | Frame | None = None,
) -> Result:
    """Put the windows of a map, or whole maps, together.

    part: Maps from `window` that together fill a rectangle; or whole maps with one legend, of which the first wins
        where they overlap.
    output: The whole map; a .vrt only refers to the parts.
    format: Tiled GeoTIFF, or Cloud Optimized GeoTIFF.
    co: A GDAL creation option for the rasters written.
    nodata: A value that is nodata, besides the files' own.
    legend: Class names and colours: a CSV file (id,name,color), a QGIS .qml, or a built-in legend.
    encoding: The encoding of CSV files, lists and shapefiles that are not UTF-8, such as windows-1252.
    """
    return call("join", locals(), ["part"], [], {"part": "raster", "output": "output", "legend": "file", "config": "file"})


def reclass(
    map: File | Raster | Shape,
    *,
    table: File | Frame,
    output: File,
    nodata: float | None = None,
    legend: File | Frame | None = None,
    encoding: str | None = None,
    format: Literal["gtiff", "cog"] | None = None,
    co: str | Sequence[str] | None = None,
    device: str | None = None,
    threads: int | None = None,
    memory: int | None = None,
    tile: int | None = None,
    seed: int | None = None,
    overwrite: bool = False,
    config: File | Frame | None = None,
) -> Result:
    """Merge, rename or drop the classes of a map.

    map: A class map.
    table: A CSV file with the columns from, to and perhaps color, by id or name; other classes stay, and an empty
        'to' is nodata.
    output: The map with its new classes.
    nodata: A value that is nodata, besides the files' own.
    legend: Class names and colours: a CSV file (id,name,color), a QGIS .qml, or a built-in legend.
    encoding: The encoding of CSV files, lists and shapefiles that are not UTF-8, such as windows-1252.
    format: Tiled GeoTIFF, or Cloud Optimized GeoTIFF.
    co: A GDAL creation option for the rasters written.
    """
    return call("reclass", locals(), ["map"], [], {"map": "raster", "table": "file", "output": "output", "legend": "file", "config": "file"})


def areas(
    map: File | Raster | Shape,
    *,
    output: File | None = None,
    zones: File | Frame | Shape | Raster | None = None,
    zone_field: str | None = None,
    layer: str | None = None,
    nodata: float | None = None,
    legend: File | Frame | None = None,
    encoding: str | None = None,
    quantities: bool = False,
    report: File | Sequence[File] | None = None,
    title: str | None = None,
    beside: File | Raster | Shape | Sequence[File | Raster | Shape] | None = None,
    bands: int | str | Sequence[int | str] | None = None,
    device: str | None = None,
    threads: int | None = None,
    memory: int | None = None,
    tile: int | None = None,
    seed: int | None = None,
    overwrite: bool = False,
    config: File | Frame | None = None,
) -> Result:
    """Measure a map's classes in hectares, or total its quantities, by zone.

    map: A map of classes, or of quantities such as estimate writes.
    output: A .csv with a row for each class of each zone; or a .gpkg, .xlsx or the like, with a field for each
        class.
    zones: Polygons, in any CRS, in each of which to measure the classes; they may overlap.
    zone_field: The field that names the zones; polygons of one name are one zone.
    layer: The layer of the zones, if their file has several.
    nodata: A value that is nodata, besides the files' own.
    legend: Class names and colours: a CSV file (id,name,color), a QGIS .qml, or a built-in legend.
    encoding: The encoding of CSV files, lists and shapefiles that are not UTF-8, such as windows-1252.
    quantities: Take the map's values as measurements even if they are whole numbers.
    report: Write a report as .html, .csv, .json or .txt; may be given again.
    title: The title of the report.
    beside: A scene to show beside the map: rasters whose bands are stacked, or a product.
    bands: Its bands to show as red, green and blue, or one as grey; by default those of true colour, or else 3,2,1.
    """
    return call("areas", locals(), ["map"], [], {"map": "raster", "output": "output", "zones": "raster_or_vector", "legend": "file", "report": "output", "beside": "raster", "config": "file"})


def change(
    before: File | Raster | Shape,
    after: File | Raster | Shape,
    *,
    output: File,
    report: File | Sequence[File] | None = None,
    title: str | None = None,
    nodata: float | None = None,
    legend: File | Frame | None = None,
    encoding: str | None = None,
    format: Literal["gtiff", "cog"] | None = None,
    co: str | Sequence[str] | None = None,
    device: str | None = None,
    threads: int | None = None,
    memory: int | None = None,
    tile: int | None = None,
    seed: int | None = None,
    overwrite: bool = False,
    config: File | Frame | None = None,
) -> Result:
    """Map and measure what has changed between two maps.

    before: The earlier map, whose grid the result has.
    after: The later map, in any CRS; its classes are matched by name, or else by id.
    output: The map with a class for each pair of before and after.
    report: Write a report as .html, .csv, .json or .txt; may be given again.
    title: The title of the report.
    nodata: A value that is nodata, besides the files' own.
    legend: Class names and colours: a CSV file (id,name,color), a QGIS .qml, or a built-in legend.
    encoding: The encoding of CSV files, lists and shapefiles that are not UTF-8, such as windows-1252.
    format: Tiled GeoTIFF, or Cloud Optimized GeoTIFF.
    co: A GDAL creation option for the rasters written.
    """
    return call("change", locals(), ["before", "after"], [], {"before": "raster", "after": "raster", "output": "output", "report": "output", "legend": "file", "config": "file"})


def polygons(
    map: File | Raster | Shape,
    *,
    output: File,
    min_area: float | None = None,
    simplify: float | None = None,
    nodata: float | None = None,
    legend: File | Frame | None = None,
    encoding: str | None = None,
    device: str | None = None,
    threads: int | None = None,
    memory: int | None = None,
    tile: int | None = None,
    seed: int | None = None,
    overwrite: bool = False,
    config: File | Frame | None = None,
) -> Result:
    """Turn a map into polygons, with their names, areas and colours.

    map: A class map.
    output: The polygons, as .gpkg, .shp, .geojson or another format of GDAL's.
    min_area: A smaller patch first joins its largest neighbour.
    simplify: Straighten the pixels' stairs, moving no border by more than this; 1.5 suits buildings. Neighbours
        still meet.
    nodata: A value that is nodata, besides the files' own.
    legend: Class names and colours: a CSV file (id,name,color), a QGIS .qml, or a built-in legend.
    encoding: The encoding of CSV files, lists and shapefiles that are not UTF-8, such as windows-1252.
    """
    return call("polygons", locals(), ["map"], [], {"map": "raster", "output": "output", "legend": "file", "config": "file"})


def draw(
    map: File | Raster | Shape,
    *,
    output: File,
    title: str | None = None,
    beside: File | Raster | Shape | Sequence[File | Raster | Shape] | None = None,
    bands: int | str | Sequence[int | str] | None = None,
    nodata: float | None = None,
    legend: File | Frame | None = None,
    encoding: str | None = None,
    quantities: bool = False,
    field: int | str | None = None,
    device: str | None = None,
    threads: int | None = None,
    memory: int | None = None,
    tile: int | None = None,
    seed: int | None = None,
    overwrite: bool = False,
    config: File | Frame | None = None,
) -> Result:
    """Draw a map as a figure, with its legend, areas, scale and coordinates.

    map: A map of classes, or of quantities such as estimate writes.
    output: The figure, as .png, .pdf or .svg.
    title: The figure's title; by default the map's name.
    beside: A scene to show beside the map: rasters whose bands are stacked, or a product.
    bands: Its bands to show as red, green and blue, or one as grey; by default those of true colour, or else 3,2,1.
    nodata: A value that is nodata, besides the files' own.
    legend: Class names and colours: a CSV file (id,name,color), a QGIS .qml, or a built-in legend.
    encoding: The encoding of CSV files, lists and shapefiles that are not UTF-8, such as windows-1252.
    quantities: Take the map's values as measurements even if they are whole numbers.
    field: Of several quantities, the one to draw, by name or number; by default the first.
    """
    return call("draw", locals(), ["map"], [], {"map": "raster", "output": "output", "beside": "raster", "legend": "file", "config": "file"})


def filter(
    filter: Literal["median", "mean", "stddev", "sobel", "roberts", "prewitt", "kirsch", "log", "majority", "sieve"],
    image: File | Raster | Shape,
    *,
    output: File,
    size: int | None = None,
    sigma: float | None = None,
    threshold: float | None = None,
    shape: Literal["square", "disc"] | None = None,
    min_pixels: int | None = None,
    connectivity: Literal["4", "8"] | None = None,
    bands: int | str | Sequence[int | str] | None = None,
    nodata: float | None = None,
    legend: File | Frame | None = None,
    encoding: str | None = None,
    format: Literal["gtiff", "cog"] | None = None,
    co: str | Sequence[str] | None = None,
    device: str | None = None,
    threads: int | None = None,
    memory: int | None = None,
    tile: int | None = None,
    seed: int | None = None,
    overwrite: bool = False,
    config: File | Frame | None = None,
) -> Result:
    """Smooth a raster, find its edges, or tidy a class map.

    filter: The filter; majority and sieve are for class maps.
    image: A raster.
    output: The filtered raster.
    size: The window's side, for median, mean, stddev and majority.
    sigma: The Gaussian's standard deviation in pixels, for log.
    threshold: Make an edge mask: 1 where the response is at least this large, else 0.
    shape: The window of majority.
    min_pixels: For sieve: a smaller patch joins its largest neighbour.
    connectivity: For sieve: how many neighbours a pixel is joined to.
    bands: The bands to use, by number, name or range, such as 1-6 or red,nir; by default all but alpha and a
        Level-2 temperature.
    nodata: A value that is nodata, besides the files' own.
    legend: Class names and colours: a CSV file (id,name,color), a QGIS .qml, or a built-in legend.
    encoding: The encoding of CSV files, lists and shapefiles that are not UTF-8, such as windows-1252.
    format: Tiled GeoTIFF, or Cloud Optimized GeoTIFF.
    co: A GDAL creation option for the rasters written.
    """
    return call("filter", locals(), ["filter", "image"], [], {"image": "raster", "output": "output", "legend": "file", "config": "file"})


def zoom(
    image: File | Raster | Shape,
    *,
    output: File,
    factor: float | None = None,
    align: Literal["area", "nodes"] | None = None,
    bands: int | str | Sequence[int | str] | None = None,
    nodata: float | None = None,
    format: Literal["gtiff", "cog"] | None = None,
    co: str | Sequence[str] | None = None,
    device: str | None = None,
    threads: int | None = None,
    memory: int | None = None,
    tile: int | None = None,
    seed: int | None = None,
    overwrite: bool = False,
    config: File | Frame | None = None,
) -> Result:
    """Enlarge a raster by bicubic interpolation.

    image: A raster.
    output: The enlarged raster.
    factor: How many times wider and higher.
    align: Keep the extent; or keep each pixel's value and position, and fill in between them.
    bands: The bands to use, by number, name or range, such as 1-6 or red,nir; by default all but alpha and a
        Level-2 temperature.
    nodata: A value that is nodata, besides the files' own.
    format: Tiled GeoTIFF, or Cloud Optimized GeoTIFF.
    co: A GDAL creation option for the rasters written.
    """
    return call("zoom", locals(), ["image"], [], {"image": "raster", "output": "output", "config": "file"})


def match(
    image: File | Raster | Shape | Sequence[File | Raster | Shape] | None = None,
    *,
    output: File,
    template: File | Raster | Shape | None = None,
    template_at: Sequence[int] | None = None,
    angles: int | None = None,
    scales: float | Sequence[float] | None = None,
    measure: Literal["sad", "zncc"] | None = None,
    top: int | None = None,
    min_score: float | None = None,
    min_separation: float | None = None,
    list: File | Frame | None = None,
    bands: int | str | Sequence[int | str] | None = None,
    band_scale: float | None = None,
    band_offset: float | None = None,
    nodata: float | Literal["none"] | None = None,
    clouds: Literal["hide", "keep"] | None = None,
    mask: File | Frame | Shape | Raster | None = None,
    mask_values: float | Sequence[float] | None = None,
    mask_bits: int | Sequence[int] | None = None,
    mask_band: str | None = None,
    mask_buffer: int | None = None,
    allow: Literal["gaps", "range", "partial", "damaged"] | Sequence[Literal["gaps", "range", "partial", "damaged"]] | None = None,
    period: str | None = None,
    from_: str | None = None,
    to: str | None = None,
    statistic: str | Sequence[str] | None = None,
    fill: Literal["linear", "none"] | None = None,
    dates: File | Frame | None = None,
    index: str | Sequence[str] | None = None,
    extra: File | Raster | Shape | Sequence[File | Raster | Shape] | None = None,
    dem: File | Raster | Shape | None = None,
    grid: File | Raster | Shape | None = None,
    crs: str | Crs | None = None,
    resolution: float | None = None,
    crop: File | Frame | Shape | Raster | None = None,
    encoding: str | None = None,
    score_map: File | None = None,
    angle_map: File | None = None,
    preview: File | None = None,
    format: Literal["gtiff", "cog"] | None = None,
    co: str | Sequence[str] | None = None,
    device: str | None = None,
    threads: int | None = None,
    memory: int | None = None,
    tile: int | None = None,
    seed: int | None = None,
    overwrite: bool = False,
    config: File | Frame | None = None,
) -> Result:
    """Find objects that look like a template, at any heading.

    image: Rasters whose bands are stacked in this order, or a product: its folder, archive, metadata or STAC Item.
        With `period`, any files or folders of dates.
    output: The hits, as .gpkg, .shp, .geojson, .csv or another format of GDAL's.
    template: A square picture of the object; its nodata, mask or alpha hides background.
    template_at: Cut the template from the image, around this pixel.
    angles: How many headings to try.
    scales: The sizes to try, as multiples of the template's.
    measure: Mean absolute difference, or correlation, which ignores brightness and contrast.
    top: Keep at most this many hits.
    min_score: Keep only hits that score at least this; 1 is a perfect match.
    min_separation: A hit has the best score within this distance; by default half the template's side.
    list: A text file with a scene on each line.
    bands: The bands to use, by number, name or range, such as 1-6 or red,nir; by default all but alpha and a
        Level-2 temperature.
    band_scale: The physical value is the stored value × S + O, whatever the scene declares.
    band_offset: The O of `band_scale`, such as -0.1 for recent Sentinel-2 band files.
    nodata: A value that is nodata, besides the files' own; with none, no fill is guessed, such as 0 in every band.
    clouds: Whether to hide what a product's quality layer marks as cloud or shadow.
    mask: Use only the pixels where this raster is not 0, or inside these polygons; a * in its name stands for each
        acquisition's date.
    mask_values: Hide the pixels where the mask, or else the scene's own cloud layer, has these codes, such as
        3,8,9.
    mask_bits: Hide the pixels where the mask has any of these bits set, counted from 0, such as 1,2,3.
    mask_band: The mask's band, by number or name; without `mask`, a band of the scene, which is then no feature.
    mask_buffer: Widen what clouds and a mask's codes hide by this much on every side.
    allow: Go on although many of a model's periods are empty, the values are far from its samples, a DEM or an
        extra raster covers only a part, or acquisitions cannot be read.
    period: Take the scenes as a series of dates, and composite them by all, month, quarter, year, or days such as
        16d.
    from_: The first day to use, such as 2018-03-01; by default that of the first acquisition.
    to: The last day to use; by default that of the last.
    statistic: Of each period's clear values: median, the default, mean, min, max, stddev, first, last, count, or a
        percentile such as p10.
    fill: Interpolate a period that has no clear value, as by default, or leave it nodata.
    dates: A text file with the date of each band of a stack, one to a line.
    index: Add ndvi, evi, savi, ndwi, mndwi, ndmi, nbr or ndbi, or a formula of the bands such as 'ratio=nir/red';
        may be given again.
    extra: Add this raster's bands, on the scene's grid; may be given again.
    dem: Add the elevation of this raster in metres, and its slope in degrees.
    grid: Work on this raster's grid; by default on one that covers all acquisitions.
    crs: The grid's CRS, such as EPSG:3035.
    resolution: The side of the grid's pixels, in the units of its CRS; by default the finest.
    crop: Cut the grid to these polygons.
    encoding: The encoding of CSV files, lists and shapefiles that are not UTF-8, such as windows-1252.
    score_map: Write the best score at each position.
    angle_map: Write the angle that gave it.
    preview: Write a picture of the image with the hits and their headings.
    format: Tiled GeoTIFF, or Cloud Optimized GeoTIFF.
    co: A GDAL creation option for the rasters written.
    """
    return call("match", locals(), ["image"], ["template_at"], {"image": "raster", "output": "output", "template": "raster", "list": "file", "mask": "raster_or_vector", "dates": "file", "extra": "raster", "dem": "raster", "grid": "raster", "crs": "crs", "crop": "raster_or_vector", "score_map": "output", "angle_map": "output", "preview": "output", "config": "file"})


def info(
    file: File | Raster | Frame | Shape | Fitted | Sequence[File | Raster | Frame | Shape | Fitted] | None = None,
    *,
    list: File | Frame | None = None,
    bands: int | str | Sequence[int | str] | None = None,
    band_scale: float | None = None,
    band_offset: float | None = None,
    nodata: float | Literal["none"] | None = None,
    clouds: Literal["hide", "keep"] | None = None,
    mask: File | Frame | Shape | Raster | None = None,
    mask_values: float | Sequence[float] | None = None,
    mask_bits: int | Sequence[int] | None = None,
    mask_band: str | None = None,
    mask_buffer: int | None = None,
    allow: Literal["gaps", "range", "partial", "damaged"] | Sequence[Literal["gaps", "range", "partial", "damaged"]] | None = None,
    period: str | None = None,
    from_: str | None = None,
    to: str | None = None,
    statistic: str | Sequence[str] | None = None,
    fill: Literal["linear", "none"] | None = None,
    dates: File | Frame | None = None,
    index: str | Sequence[str] | None = None,
    extra: File | Raster | Shape | Sequence[File | Raster | Shape] | None = None,
    dem: File | Raster | Shape | None = None,
    grid: File | Raster | Shape | None = None,
    crs: str | Crs | None = None,
    resolution: float | None = None,
    crop: File | Frame | Shape | Raster | None = None,
    field: str | None = None,
    layer: str | None = None,
    where: str | None = None,
    xy: str | None = None,
    label_nodata: float | Literal["none"] | None = None,
    background: str | None = None,
    label_crs: str | Crs | None = None,
    reclass: File | Frame | None = None,
    legend: File | Frame | None = None,
    encoding: str | None = None,
    device: str | None = None,
    threads: int | None = None,
    memory: int | None = None,
    tile: int | None = None,
    seed: int | None = None,
    overwrite: bool = False,
    config: File | Frame | None = None,
) -> Result:
    """Say what landsift makes of a scene, labels or a model; or list the devices and versions.

    file: Scenes, products, labels or models; with `period`, the acquisitions of one series; without any, this
        machine.
    list: A text file with a scene on each line.
    bands: The bands to use, by number, name or range, such as 1-6 or red,nir; by default all but alpha and a
        Level-2 temperature.
    band_scale: The physical value is the stored value × S + O, whatever the scene declares.
    band_offset: The O of `band_scale`, such as -0.1 for recent Sentinel-2 band files.
    nodata: A value that is nodata, besides the files' own; with none, no fill is guessed, such as 0 in every band.
    clouds: Whether to hide what a product's quality layer marks as cloud or shadow.
    mask: Use only the pixels where this raster is not 0, or inside these polygons; a * in its name stands for each
        acquisition's date.
    mask_values: Hide the pixels where the mask, or else the scene's own cloud layer, has these codes, such as
        3,8,9.
    mask_bits: Hide the pixels where the mask has any of these bits set, counted from 0, such as 1,2,3.
    mask_band: The mask's band, by number or name; without `mask`, a band of the scene, which is then no feature.
    mask_buffer: Widen what clouds and a mask's codes hide by this much on every side.
    allow: Go on although many of a model's periods are empty, the values are far from its samples, a DEM or an
        extra raster covers only a part, or acquisitions cannot be read.
    period: Take the scenes as a series of dates, and composite them by all, month, quarter, year, or days such as
        16d.
    from_: The first day to use, such as 2018-03-01; by default that of the first acquisition.
    to: The last day to use; by default that of the last.
    statistic: Of each period's clear values: median, the default, mean, min, max, stddev, first, last, count, or a
        percentile such as p10.
    fill: Interpolate a period that has no clear value, as by default, or leave it nodata.
    dates: A text file with the date of each band of a stack, one to a line.
    index: Add ndvi, evi, savi, ndwi, mndwi, ndmi, nbr or ndbi, or a formula of the bands such as 'ratio=nir/red';
        may be given again.
    extra: Add this raster's bands, on the scene's grid; may be given again.
    dem: Add the elevation of this raster in metres, and its slope in degrees.
    grid: Work on this raster's grid; by default on one that covers all acquisitions.
    crs: The grid's CRS, such as EPSG:3035.
    resolution: The side of the grid's pixels, in the units of its CRS; by default the finest.
    crop: Cut the grid to these polygons.
    field: The field that holds the classes, if there are several fields.
    layer: The layer to read, if the file has several.
    where: Keep only the features or rows that meet this condition, such as "year = 2024".
    xy: The columns of a table that hold its coordinates, if their names do not tell.
    label_nodata: The value that means unlabelled; by default a raster's nodata value, or else a fill such as 255,
        or else 0.
    background: Make a class of this name of all that is unlabelled within the labels' extent, as for footprints
        alone.
    label_crs: The CRS of points or polygons whose file has none, such as EPSG:4326.
    reclass: Merge, rename or drop the classes of labels and references as they are read, by a table as for reclass.
    legend: Class names and colours: a CSV file (id,name,color), a QGIS .qml, or a built-in legend.
    encoding: The encoding of CSV files, lists and shapefiles that are not UTF-8, such as windows-1252.
    """
    return call("info", locals(), ["file"], [], {"file": "anything", "list": "file", "mask": "raster_or_vector", "dates": "file", "extra": "raster", "dem": "raster", "grid": "raster", "crs": "crs", "crop": "raster_or_vector", "label_crs": "crs", "reclass": "file", "legend": "file", "config": "file"})


def describe(
    *,
    device: str | None = None,
    threads: int | None = None,
    memory: int | None = None,
    tile: int | None = None,
    seed: int | None = None,
    overwrite: bool = False,
    config: File | Frame | None = None,
) -> Result:
    """Print every command and option as JSON.

    """
    return call("describe", locals(), [], [], {"config": "file"})


# What `open` takes.
SCENE_KINDS = {"scene": "raster", "list": "file", "bands": "plain", "band_scale": "plain", "band_offset": "plain", "nodata": "plain", "clouds": "plain", "mask": "raster_or_vector", "mask_values": "plain", "mask_bits": "plain", "mask_band": "plain", "mask_buffer": "plain", "allow": "plain", "period": "plain", "from_": "plain", "to": "plain", "statistic": "plain", "fill": "plain", "dates": "file", "index": "plain", "extra": "raster", "dem": "raster", "grid": "raster", "crs": "crs", "resolution": "plain", "crop": "raster_or_vector", "encoding": "plain", "device": "plain", "threads": "plain", "memory": "plain"}
