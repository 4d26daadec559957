"""Methods that predict annotations. Importing this loads no dictionary or heavy library."""

from analysis.methods.interface import LabelledText, Method, Prediction, Predictor
from analysis.methods.registry import DEFAULT_METHOD, METHODS, fit_method

__all__ = [
    "DEFAULT_METHOD",
    "METHODS",
    "LabelledText",
    "Method",
    "Prediction",
    "Predictor",
    "fit_method",
]
