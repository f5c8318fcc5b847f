"""The bundled models, stored as low-rank changes to public backbones."""

from .registry import PRETRAINED_NAMES, get_pretrained_path, resolve_model_path

__all__ = ["PRETRAINED_NAMES", "get_pretrained_path", "resolve_model_path"]
