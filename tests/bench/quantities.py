#!/usr/bin/env python3
"""Prints the table of errors in docs/performance.md. It needs landsift on the PATH, pandas and scikit-learn.

Both programs get the same five random folds of each table's rows. Each error is the mean of those of a few such splits.
"""

import argparse
import json
import subprocess
import tempfile
import time
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

FOLDS = 5
PEERS = {
    "random-forest": RandomForestRegressor(random_state=0, n_jobs=-1),
    "boosting": HistGradientBoostingRegressor(random_state=0),
    "mlp": TransformedTargetRegressor(
        make_pipeline(StandardScaler(), MLPRegressor(random_state=0)), transformer=StandardScaler()
    ),
}


def error_of_landsift(method, bands, values, folds):
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder) / "plots.csv"
        bands.assign(measured=values, group=folds).to_csv(table, index=False)
        words = ["landsift", "estimate", "--samples", table, "--field", "measured", "--bands", ",".join(bands)]
        words += ["--method", method, "--validate", "--folds", str(FOLDS), "--json", "-q"]
        output = subprocess.run(words, capture_output=True, check=True).stdout
    return json.loads(output)["validation"][0]["rmse"]


def error_of_peer(method, bands, values, folds):
    estimates = cross_val_predict(PEERS[method], bands, values, cv=PredefinedSplit(folds))
    return np.sqrt(np.mean((estimates - values) ** 2))


def compare(method, bands, values, splits, seconds):
    """Adds each program's time to `seconds`."""
    errors = []
    for program in (error_of_landsift, error_of_peer):
        began = time.perf_counter()
        errors.append(np.mean([program(method, bands, values, folds) for folds in splits]))
        seconds[method, program] += time.perf_counter() - began
    return f"{errors[0]:.4g} ({errors[0] / errors[1] - 1:+.1%})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--table",
        nargs=3,
        action="append",
        required=True,
        metavar=("CSV", "FIELD,...", "FIRST:LAST"),
        help="a table of plots, the fields to estimate, and the first and the last column of its bands",
    )
    parser.add_argument("--splits", type=int, default=3)
    args = parser.parse_args()
    warnings.simplefilter("ignore", ConvergenceWarning)

    seconds = Counter()
    print(f"| field | {' | '.join(f'`{method}`' for method in PEERS)} |\n|{'---|' * (1 + len(PEERS))}")
    for path, fields, columns in args.table:
        table = pd.read_csv(path)
        bands = table.loc[:, slice(*columns.split(":"))]
        splits = [np.random.default_rng(seed).permutation(len(table)) % FOLDS for seed in range(args.splits)]
        for field in fields.split(","):
            cells = [compare(method, bands, table[field], splits, seconds) for method in PEERS]
            print(f"| `{field}` | {' | '.join(cells)} |", flush=True)
    times = [f"{seconds[method, error_of_landsift]:.1f} s ({seconds[method, error_of_peer]:.1f} s)" for method in PEERS]
    print(f"| All of that takes | {' | '.join(times)} |")


if __name__ == "__main__":
    main()
