"""Score six untuned regressors on every table in a folder.

Usage: score.py FOLDER

Each FOLDER/*.csv has the columns fold and group, then the inputs, then the target. FOLDER/peers.tsv gets one line
a table, with each regressor's RMSE pooled over the folds. A table that already has a line is skipped.
"""

import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from catboost import CatBoostRegressor
from sklearn.ensemble import ExtraTreesRegressor, GradientBoostingRegressor, RandomForestRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

SEED = 0


def peers(input_count):
    kernel = ConstantKernel() * Matern(np.ones(input_count), nu=2.5) + WhiteKernel(0.1)
    return {
        "ridge": RidgeCV(np.logspace(-3, 3, 13)),
        "forest": RandomForestRegressor(200, random_state=SEED),
        "boosting": GradientBoostingRegressor(
            n_estimators=500, learning_rate=0.05, max_depth=4, subsample=0.8, random_state=SEED
        ),
        "gaussian_process": GaussianProcessRegressor(kernel, normalize_y=True),
        "extra_trees": ExtraTreesRegressor(200, random_state=SEED),
        "catboost": CatBoostRegressor(random_seed=SEED, thread_count=1, silent=True, allow_writing_files=False),
    }


def score(path):
    """Return each peer's pooled RMSE on one table, by the peer's name."""
    table = pd.read_csv(path)
    inputs = pd.get_dummies(table.iloc[:, 2:-1]).to_numpy(float)
    target = table.iloc[:, -1].to_numpy(float)
    folds = PredefinedSplit(table["fold"])
    errors = {}
    for name, peer in peers(inputs.shape[1]).items():
        predicted = cross_val_predict(make_pipeline(StandardScaler(), peer), inputs, target, cv=folds)
        errors[name] = np.sqrt(np.mean((predicted - target) ** 2))
    return errors


def main(folder):
    results = folder / "peers.tsv"
    if not results.exists():
        results.write_text("\t".join(["set", *peers(1)]) + "\n")
    scored = set(pd.read_csv(results, sep="\t", dtype=str)["set"])
    for path in sorted(folder.glob("*.csv")):
        if path.stem in scored:
            continue
        line = "\t".join([path.stem, *(f"{rmse:.6g}" for rmse in score(path).values())])
        with results.open("a") as file:
            print(line, file=file)
        print(line, flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    # The length scale of an input that has no effect ends at its bound, and scikit-learn warns of each one.
    warnings.simplefilter("ignore", ConvergenceWarning)
    with threadpool_limits(1):
        main(Path(sys.argv[1]))
