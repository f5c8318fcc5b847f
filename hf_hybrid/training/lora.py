"""LoRA on the backbone's attention layers, with the head, R and γ trained in full."""

from typing import Any

from ..model.backbones import ARCHITECTURES
from ..model.registration import BertForHybridRobustClassification
from .defaults import LORA_OPTIONS


def add_lora(model: BertForHybridRobustClassification, **options: Any) -> Any:
    """Wrap a hybrid model in a LoRA adapter. PEFT has no default target modules for this model type.

    Args:
        model (`BertForHybridRobustClassification`): The model, which is modified in place.
        **options: Fields of `peft.LoraConfig`.

    Returns:
        `peft.PeftModel`: The model, of which only the adapter, the head, R and γ are trainable.

    Example:

    ```python
    model = add_lora(BertForHybridRobustClassification.from_pretrained(backbone, num_labels=2), r=8)
    ```
    """
    from peft import LoraConfig  # slow to import, and most runs do not need it

    from .peft_model import HybridPeftModel

    target_modules = list(ARCHITECTURES[model.config.text_config.model_type].attention_layers)
    settings: dict[str, Any] = {"task_type": "SEQ_CLS", **LORA_OPTIONS, "target_modules": target_modules, **options}
    settings["modules_to_save"] = ["pre_classifier", "classifier", *(options.get("modules_to_save") or ())]
    settings["base_model_name_or_path"] = model.name_or_path or None
    return HybridPeftModel(model, LoraConfig(**settings))
