"""CatBoost and scikit-learn's Gaussian process on one of the benchmark's tables.

Usage: regressors.py catboost|gaussian_process TABLE    the CPU nanoseconds of six fits
       regressors.py call TABLE WELDS                   those of CatBoost's call on an array of welds in JSON

A table has a column of groups, then the inputs, then the outcomes. Its name ends in their count: energy-2.csv.
"""

import sys
import time
import warnings
from pathlib import Path

import numpy as np
import orjson
import pandas as pd
from catboost import FeaturesData
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GroupKFold, cross_val_predict

# The regressors are those that accuracy is compared with.
sys.path.append(str(Path(__file__).parents[2] / "tools" / "weld-accuracy" / "peers"))
from score import peers


class Table:
    def __init__(self, path):
        frame = pd.read_csv(path)
        count = int(Path(path).stem.rpartition("-")[2])
        names, _, units = zip(*(header.removesuffix(")").partition(" (") for header in frame.columns))
        self.inputs = names[1:-count]
        self.outcomes = names[-count:]
        self.units = units[-count:]
        self.groups = frame.iloc[:, 0].to_numpy()
        self.x = frame.iloc[:, 1:-count].to_numpy(float)
        self.y = frame.iloc[:, -count:].to_numpy(float).squeeze()


def catboost_for(table):
    """Return a function from rows in float32 to their outcomes. One model for all outcomes is quicker than one each."""
    model = peers(len(table.inputs))["catboost"]
    if len(table.outcomes) > 1:
        model.set_params(loss_function="MultiRMSE")
    model.fit(table.x, table.y)
    return lambda rows: model.predict(FeaturesData(rows), thread_count=1)


def time_fits(name, table):
    """Five folds for an evaluation, and then all rows."""
    regressor = peers(len(table.inputs))[name]
    started = time.process_time_ns()
    cross_val_predict(regressor, table.x, table.y, groups=table.groups, cv=GroupKFold(5))
    regressor.fit(table.x, table.y)
    return time.process_time_ns() - started


def time_call(table, welds, calls=300):
    predict = catboost_for(table)
    rows = np.array([[weld["inputs"][name] for name in table.inputs] for weld in welds], np.float32)
    spent = []
    for _ in range(calls):
        started = time.process_time_ns()
        predict(rows)
        spent.append(time.process_time_ns() - started)
    return int(np.median(spent))


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)
    task, table = sys.argv[1], Table(sys.argv[2])
    if task == "call":
        print(time_call(table, orjson.loads(Path(sys.argv[3]).read_bytes())))
    else:
        print(time_fits(task, table))
