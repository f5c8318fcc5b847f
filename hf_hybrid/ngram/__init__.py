"""A baseline that trains in seconds: one n-gram language model per class."""

from .classifier import NgramClassifier
from .vocabulary import END, START

__all__ = ["END", "START", "NgramClassifier"]
