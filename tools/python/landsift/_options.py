"""The estimators' parameters. Made by tools/generate.py from the options' declarations."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

SEARCHES = ('auto', 'packets', 'screened', 'brute', 'kdtree')
CLASSIFIER_OPTIONS = ('k', 'metric', 'scale', 'weights', 'balance', 'priors', 'trees', 'hidden', 'epochs', 'learning_rate', 'cost', 'gamma', 'svm_samples', 'widths')
REGRESSOR_OPTIONS = ('k', 'metric', 'scale', 'weights', 'trees', 'hidden', 'epochs', 'learning_rate')


@dataclass(eq=False, repr=False)
class CommonOptions:
    _: KW_ONLY
    search: Literal["auto", "packets", "screened", "brute", "kdtree"] = "auto"
    """How neighbours are found; all give the same result."""
    device: str = "auto"
    """Where to compute; auto takes whichever will finish first."""
    threads: int | None = None
    """CPU threads; by default all that this process may use."""
    memory: int | None = None
    """Memory for samples, tiles and caches, the model not counted; by default it fits the machine."""
    period: str | None = None
    """Take the scenes as a series of dates, and composite them by all, month, quarter, year, or days such as 16d."""
    statistic: str | Sequence[str] | None = None
    """Of each period's clear values: median, the default, mean, min, max, stddev, first, last, count, or a percentile such as p10."""
    index: str | Sequence[str] | None = None
    """Add ndvi, evi, savi, ndwi, mndwi, ndmi, nbr or ndbi, or a formula of the bands such as 'ratio=nir/red'; may be given again."""
    context: int | Literal["none"] | Sequence[int | Literal["none"]] | None = None
    """Add each band's mean and standard deviation over these windows as features, such as 5,15."""
    denoise: int | Literal["none"] | None = None
    """Pass the bands through a median of this size first."""


@dataclass(eq=False, repr=False)
class ClassifierOptions(CommonOptions):
    method: Literal["knn", "nn", "min-distance", "mahalanobis", "max-likelihood", "parallelepiped", "spectral-angle", "random-forest", "mlp", "boosting", "svm", "tempcnn", "unet", "mlp+random-forest", "auto"] | str = "knn"
    """The classifier; knn is the vote of the k nearest samples, and auto chooses for you. Any that give probabilities may be joined by +."""
    _: KW_ONLY
    k: int | None = None
    """How many neighbours vote; by default fewer if the samples are few."""
    metric: Literal["manhattan", "euclidean"] | None = None
    """The distance between spectra."""
    scale: Literal["standard", "none", "lda"] | None = None
    """Standardise each band by the samples' mean and standard deviation; leave it; or also project on the linear discriminants."""
    weights: Literal["distance", "uniform"] | None = None
    """A neighbour's vote counts 1/distance, or 1."""
    balance: float | None = None
    """Favour rare classes: divide each probability by its class's share of the samples to this power."""
    priors: Literal["equal", "samples"] | None = None
    """For max-likelihood and mahalanobis: classes are equally likely, or as in the samples."""
    trees: int | None = None
    """The size of a random forest, or the rounds of boosting."""
    hidden: int | Sequence[int] | None = None
    """For mlp: the units of each hidden layer."""
    epochs: int | None = None
    """For mlp, tempcnn and unet: how often training goes through the samples; by default it suits their number."""
    learning_rate: float | None = None
    """For boosting: the share of the full step that each tree takes."""
    cost: float | None = None
    """For svm: the penalty C for a sample on the wrong side of the margin."""
    gamma: float | Literal["auto"] | None = None
    """For svm: the kernel is exp(-gamma × squared distance); auto is 1 over the sum of the features' variances."""
    svm_samples: int | None = None
    """For svm, whose time grows with their square: at most this many samples."""
    widths: int | Sequence[int] | None = None
    """For unet: the channels of each level, in multiples of 16; by default 32,64,96,128, or half for few samples."""
    max_samples: int | Literal["all"] = 1000000
    """Of more labelled pixels, this many are drawn at random."""
    max_per_class: int | None = None
    """At most this many samples of each class."""
    seed: int = 0
    """Seed of whatever is random."""


@dataclass(eq=False, repr=False)
class RegressorOptions(CommonOptions):
    method: Literal["knn", "random-forest", "mlp", "boosting", "tempcnn", "auto"] = "knn"
    """How to estimate; knn is the mean of the k nearest plots."""
    _: KW_ONLY
    k: int | None = None
    """How many neighbours vote; by default fewer if the samples are few."""
    metric: Literal["manhattan", "euclidean"] | None = None
    """The distance between spectra."""
    scale: Literal["standard", "none"] | None = None
    """Standardise each band by the plots' mean and standard deviation, or leave it."""
    weights: Literal["distance", "uniform"] | None = None
    """A neighbour's vote counts 1/distance, or 1."""
    trees: int | None = None
    """The size of a random forest, or the rounds of boosting."""
    hidden: int | Sequence[int] | None = None
    """For mlp: the units of each hidden layer."""
    epochs: int | None = None
    """For mlp, tempcnn and unet: how often training goes through the samples; by default it suits their number."""
    learning_rate: float | None = None
    """For boosting: the share of the full step that each tree takes."""
    seed: int = 0
    """Seed of whatever is random."""
