"""What each command's form has in front, and what its results are called."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Form:
    front: str = ""  # the parameters in the order of the job; by default the essential options
    tags: str = ""  # for the toolbox's search, beside its title
    layer: str = "Result"  # what its main output is called
    captions: dict[str, str] = field(default_factory=dict)  # where the option's own would not suit
    numbers: tuple[str, ...] = ()  # keys of the summary, which a model can use


SCENE = "SCENE SCENE_FOLDER SCENE_PRODUCT"
TRAINING = f"{SCENE} PERIOD LABELS FIELD"
ACCURACY = ("overall_accuracy", "kappa")
ERRORS = ("rmse", "bias", "r2")
LEARNING = "classification, supervised, land cover, land use, crops, random forest, nearest neighbours, neural network"

FORMS = {
    "classify": Form(
        f"{TRAINING} METHOD MODEL EXTENT OUTPUT",
        f"{LEARNING}, svm, maximum likelihood, parcels, time series, sentinel, landsat",
        "Land cover",
        {"OUTPUT": "Output map"},
        ("pixels", "samples", *ACCURACY),
    ),
    "train": Form(
        f"{TRAINING} METHOD CONTEXT_LIST VALIDATE OUTPUT",
        f"{LEARNING}, cross-validation",
        captions={"OUTPUT": "Output model"},
        numbers=("samples", *ACCURACY),
    ),
    "tune": Form(
        f"{TRAINING} METHOD_LIST OPTIMISE OUTPUT",
        "classification, cross-validation, grid search, hyperparameters",
        captions={"OUTPUT": "Output model", "METHOD": "Methods to try"},
        numbers=("overall_accuracy",),
    ),
    "audit": Form(
        f"{TRAINING} METHOD OUTPUT REPORT",
        "classification, training data, outliers, separability, errors",
        "Audit",
        {"OUTPUT": "Output features"},
        ("suspects",),
    ),
    "extract": Form(
        f"{TRAINING} OUTPUT",
        "classification, training data, pixel values, signatures",
        "Samples",
        {"OUTPUT": "Output samples"},
        ("samples",),
    ),
    "estimate": Form(
        f"{TRAINING} METHOD VALIDATE OUTPUT",
        "regression, biomass, volume, forest inventory, imputation",
        "Estimates",
        {"LABELS": "Plots", "FIELD": "Fields of the measurements", "OUTPUT": "Output map"},
        ("pixels", "samples", *ERRORS),
    ),
    "cluster": Form(
        f"{SCENE} PERIOD CLASSES METHOD EXTENT OUTPUT",
        "classification, unsupervised, k-means, isodata",
        "Clusters",
        {"OUTPUT": "Output map"},
        ("pixels", "inertia"),
    ),
    "composite": Form(
        f"{SCENE} PERIOD FROM TO STATISTIC_LIST INDEX_LIST EXTENT OUTPUT",
        "mosaic, clouds, median, ndvi, time series, sentinel, landsat",
        "Composite",
        {"OUTPUT": "Output raster"},
        ("acquisitions",),
    ),
    "history": Form(
        f"{SCENE} MODEL FROM TO PERSISTENCE NEVER OUT_DIR",
        "classification, change detection, deforestation, time series, years",
    ),
    "batch": Form(f"{SCENE} MODEL MAJORITY ZONES ZONE_FIELD OUT_DIR", "classification, many scenes"),
    "search": Form(
        "URL COLLECTION EXTENT AREA FROM TO MAX_CLOUD OUTPUT",
        "stac, catalog, imagery, sentinel, landsat",
        captions={"OUTPUT": "Output list of scenes"},
    ),
    "assess": Form(
        "MAP REFERENCE FIELD REFERENCE_RASTER AREA_ADJUSTED ZONES ZONE_FIELD REPORT",
        "classification, accuracy, confusion matrix, error matrix, kappa, validation, olofsson",
        numbers=("count", *ACCURACY, *ERRORS),
    ),
    "sample": Form(
        "MAP PER_CLASS COUNT TARGET_ERROR BLIND OUTPUT",
        "classification, accuracy, stratified random points, validation",
        "Check points",
        {"OUTPUT": "Output points"},
        ("count",),
    ),
    "areas": Form(
        "MAP ZONES ZONE_FIELD OUTPUT REPORT",
        "zonal statistics, hectares, tabulate",
        "Areas",
        {"OUTPUT": "Output table or zones"},
    ),
    "change": Form(
        "BEFORE AFTER OUTPUT REPORT",
        "change detection, transition matrix, gains, losses",
        "Change",
        {"OUTPUT": "Output map"},
        ("changed_share",),
    ),
    "reclass": Form(
        "MAP TABLE OUTPUT", "reclassify, merge classes, recode", "New classes", {"OUTPUT": "Output map"}, ("pixels",)
    ),
    "join": Form("PART OUTPUT", "mosaic, merge", "Joined map", {"OUTPUT": "Output map"}),
    "polygons": Form(
        "MAP MIN_AREA SIMPLIFY OUTPUT",
        "vectorize, polygonize, minimum mapping unit",
        "Polygons",
        {"OUTPUT": "Output polygons"},
        ("count",),
    ),
    "draw": Form(
        "MAP TITLE BESIDE OUTPUT",
        "figure, legend, layout, pdf, png",
        captions={"OUTPUT": "Output figure", "FIELD": "Quantity to draw"},
    ),
    "filter": Form(
        "IMAGE FILTER SIZE MIN_PIXELS OUTPUT",
        "majority, sieve, median, smooth, edges, sobel",
        "Filtered",
        {"OUTPUT": "Output raster"},
    ),
    "zoom": Form("IMAGE FACTOR OUTPUT", "resample, enlarge, bicubic", "Enlarged", {"OUTPUT": "Output raster"}),
    "match": Form(
        "IMAGE TEMPLATE TEMPLATE_AT MEASURE TOP MIN_SCORE OUTPUT",
        "object detection, template matching, correlation",
        "Hits",
        {"OUTPUT": "Output points"},
    ),
    "live": Form(f"{SCENE} PERIOD FROM TO STATISTIC_LIST INDEX_LIST CONTEXT_LIST EXTENT"),  # the dock's
    "info": Form("FILE PERIOD", "metadata, bands, clouds, gpu"),
}

# A number's name and caption as an output. Its key would do for most, but some are also options.
NUMBERS = {
    "pixels": ("PIXEL_COUNT", "Number of mapped pixels"),
    "samples": ("SAMPLE_COUNT", "Number of samples"),
    "count": ("RESULT_COUNT", "Number of points, pixels or polygons"),
    "suspects": ("SUSPECT_COUNT", "Number of suspects"),
    "acquisitions": ("ACQUISITION_COUNT", "Number of acquisitions"),
    "overall_accuracy": ("OVERALL_ACCURACY", "Overall accuracy, from 0 to 1"),
    "kappa": ("KAPPA", "Kappa"),
    "rmse": ("RMSE", "Root mean squared error of the first quantity"),
    "bias": ("BIAS", "Bias of the first quantity"),
    "r2": ("R2", "R² of the first quantity"),
    "inertia": ("INERTIA", "Mean squared distance from the clusters' centres"),
    "changed_share": ("CHANGED_SHARE", "Share that has changed, from 0 to 1"),
}


def form_of(command: dict[str, Any]) -> Form:
    return FORMS.get(command["name"], Form())
