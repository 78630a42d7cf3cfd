"""FastAPI, serving a default CatBoost model of a table that regressors.py describes.

Usage: serve.py validating|unchecked HOST:PORT TABLE

Both apps are tuned: uvloop and httptools, async handlers, single precision, no access log, no metrics, and replies
written by orjson without a response model. Neither gives intervals. Arrays and tensors need a table of one outcome.
One weld needs a table of several, and is judged against its limits.
"""

import gc
import math
import operator
import sys

import numpy as np
import orjson
import uvicorn
from fastapi import FastAPI, Request, Response
from pydantic import BaseModel, ConfigDict, Field, create_model

from regressors import Table, catboost_for

MODEL = {"name": "weld-width", "version": 1}
table = Table(sys.argv[3])
predict = catboost_for(table)


def reply(content):
    return Response(orjson.dumps(content, option=orjson.OPT_SERIALIZE_NUMPY), media_type="application/json")


def verdict(value, lower=-math.inf, upper=math.inf):
    return "inside" if lower <= value <= upper else "outside"


def one_reply(row, limits, outcome_limits):
    width, *values = predict(np.array([row], np.float32))[0].tolist()
    outcomes = {
        name: {"value": value, "unit": unit, "verdict": verdict(value, **outcome_limits.get(name, {}))}
        for name, unit, value in zip(table.outcomes[1:], table.units[1:], values)
    }
    inside = verdict(width, **limits) == "inside" and all(o["verdict"] == "inside" for o in outcomes.values())
    overall = "inside" if inside else "outside"
    return reply({"width": width, "unit": table.units[0], "verdict": overall, "outcomes": outcomes, "model": MODEL})


def array_reply(rows):
    unit = table.units[0]
    widths = predict(np.array(rows, np.float32)).tolist()
    return reply({"model": MODEL, "results": [{"width": width, "unit": unit} for width in widths]})


def tensor_reply(data):
    # The quickest way that NumPy has from a flat list to an array.
    widths = predict(np.fromiter(data, np.float32, len(data)).reshape(-1, len(table.inputs)))
    output = {"name": "width", "datatype": "FP64", "shape": widths.shape, "data": widths}
    return reply({"model_name": MODEL["name"], "outputs": [output]})


unchecked = FastAPI()
by_key = operator.itemgetter(*table.inputs)


@unchecked.post("/predict/weld-width")
async def predict_unchecked(request: Request):
    body = orjson.loads(await request.body())
    if isinstance(body, dict):
        return one_reply(by_key(body["inputs"]), body["limits"], body["outcome_limits"])
    return array_reply([by_key(weld["inputs"]) for weld in body])


@unchecked.post("/v2/models/weld-width/infer")
async def infer_unchecked(request: Request):
    return tensor_reply(orjson.loads(await request.body())["inputs"][0]["data"])


STRICT = ConfigDict(extra="forbid", allow_inf_nan=False)
# An input's name need not be one that Python allows.
FIELDS = {f"input_{j}": (float, Field(alias=name)) for j, name in enumerate(table.inputs)}
Inputs = create_model("Inputs", __config__=STRICT, **FIELDS)


class Limits(BaseModel):
    model_config = STRICT
    lower: float = -math.inf
    upper: float = math.inf


class Weld(BaseModel):
    model_config = STRICT
    inputs: Inputs
    limits: Limits | None = None
    outcome_limits: dict[str, Limits] | None = None


class Tensor(BaseModel):
    model_config = STRICT
    name: str
    datatype: str
    shape: list[int]
    data: list[float]


class Inference(BaseModel):
    inputs: list[Tensor]


validating = FastAPI()
by_attribute = operator.attrgetter(*FIELDS)


@validating.post("/predict/weld-width")
async def predict_validating(body: Weld | list[Weld]):
    if isinstance(body, Weld):
        outcome_limits = {name: vars(limits) for name, limits in body.outcome_limits.items()}
        return one_reply(by_attribute(body.inputs), vars(body.limits), outcome_limits)
    return array_reply([by_attribute(weld.inputs) for weld in body])


@validating.post("/v2/models/weld-width/infer")
async def infer_validating(body: Inference):
    return tensor_reply(body.inputs[0].data)


if __name__ == "__main__":
    host, port = sys.argv[2].split(":")
    gc.freeze()  # spares each collection a walk over the imported modules
    uvicorn.run(
        {"unchecked": unchecked, "validating": validating}[sys.argv[1]],
        host=host, port=int(port), loop="uvloop", http="httptools",
        access_log=False, server_header=False, proxy_headers=False, log_level="warning",
    )
