"""Importing this module registers the hybrid config and model with the Auto classes."""

from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification

from .configuration_hybrid import HybridNoiseConfig
from .input_settings import METHOD_OFF
from .modeling_hybrid import BertForHybridRobustClassification

__all__ = ["METHOD_OFF", "BertForHybridRobustClassification", "HybridNoiseConfig"]

AutoConfig.register(HybridNoiseConfig.model_type, HybridNoiseConfig, exist_ok=True)
for auto_class in (AutoModel, AutoModelForSequenceClassification):
    auto_class.register(HybridNoiseConfig, BertForHybridRobustClassification, exist_ok=True)
