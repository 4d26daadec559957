"""Methods that predict annotations. Importing this loads no dictionary or heavy library."""

from analysis.methods.interface import LabelledText, Method, Prediction, Predictor
from analysis.methods.registry import DEFAULT_METHOD, METHODS, fit_method, methods_serving
from analysis.methods.schemes import in_context

__all__ = [
    "DEFAULT_METHOD",
    "METHODS",
    "LabelledText",
    "Method",
    "Prediction",
    "Predictor",
    "fit_method",
    "in_context",
    "methods_serving",
]
