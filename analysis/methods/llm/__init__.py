"""The method `llm`: a language model behind an OpenAI-compatible endpoint answers each item.

It is not in `METHODS`, because it needs an endpoint and may fail on single items.
"""

from analysis.methods.llm.endpoint import Endpoint, Settings, StoppedError
from analysis.methods.llm.examples import Example, Item
from analysis.methods.llm.passes import BudgetError, Pass, Result
from analysis.methods.llm.prompts import Estimate, Prompt
from analysis.methods.llm.stores import FileStore, Reply, Store

LLM = "llm"
# A reply carries no probability. This is what `POST suggestions/` assumes of such a row.
CONFIDENCE = 1.0

__all__ = [
    "CONFIDENCE",
    "LLM",
    "BudgetError",
    "Endpoint",
    "Estimate",
    "Example",
    "FileStore",
    "Item",
    "Pass",
    "Prompt",
    "Reply",
    "Result",
    "Settings",
    "StoppedError",
    "Store",
]
