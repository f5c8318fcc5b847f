"""Find where a sentiment classifier breaks, and train one that breaks less.

Each public name is imported on first use, so `import hf_hybrid` loads neither torch nor Transformers. The Auto
classes recognize hybrid checkpoints whether Transformers is imported before or after this package.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .auto_registration import register_after_transformers_import

if TYPE_CHECKING:
    from .augmentation.map_function import augment as augment
    from .data.norms import read_norms as read_norms
    from .errors import InputError as InputError
    from .evaluation import METRIC_PATH as METRIC_PATH
    from .evaluation.auditing import audit as audit
    from .explanation.prediction import explain as explain
    from .inference.loading import load_classifier as load_classifier
    from .linguistics.rules import Example as Example
    from .linguistics.rules import Rule as Rule
    from .model.registration import METHOD_OFF as METHOD_OFF
    from .model.registration import BertForHybridRobustClassification as BertForHybridRobustClassification
    from .model.registration import HybridNoiseConfig as HybridNoiseConfig
    from .ngram.classifier import NgramClassifier as NgramClassifier
    from .pretrained import get_pretrained_path as get_pretrained_path
    from .training.callback import RobustnessCallback as RobustnessCallback
    from .training.lora import add_lora as add_lora
    from .training.trainer import HybridTrainer as HybridTrainer

_MODULE_BY_NAME = {
    "BertForHybridRobustClassification": "model.registration",
    "HybridNoiseConfig": "model.registration",
    "METHOD_OFF": "model.registration",
    "Example": "linguistics.rules",
    "Rule": "linguistics.rules",
    "augment": "augmentation.map_function",
    "read_norms": "data.norms",
    "NgramClassifier": "ngram.classifier",
    "METRIC_PATH": "evaluation",
    "audit": "evaluation.auditing",
    "explain": "explanation.prediction",
    "load_classifier": "inference.loading",
    "get_pretrained_path": "pretrained",
    "HybridTrainer": "training.trainer",
    "RobustnessCallback": "training.callback",
    "add_lora": "training.lora",
    "InputError": "errors",
}
__all__ = list(_MODULE_BY_NAME)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_BY_NAME:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULE_BY_NAME[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__


register_after_transformers_import()
