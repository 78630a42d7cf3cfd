"""Prints the peers' versions, for the report."""

import importlib
import platform

NAMES = ("fastapi", "uvicorn", "pydantic", "orjson", "catboost", "sklearn", "numpy", "scipy")

print(", ".join([f"Python {platform.python_version()}"] + [f"{name} {importlib.import_module(name).__version__}" for name in NAMES]))
