"""The PEFT wrapper that `add_lora` returns."""

from typing import Any

from peft import PeftModelForSequenceClassification

from .trainer_compat import check_adapter_base, list_local_adapter_bases


class HybridPeftModel(PeftModelForSequenceClassification):
    """An adapter that keeps the local path of its base model out of its card and off the Hub."""

    def push_to_hub(self, *args: Any, **kwargs: Any) -> Any:
        """As in PEFT, but raise `InputError` if the base model is a local directory."""
        check_adapter_base(self)
        return super().push_to_hub(*args, **kwargs)

    def _get_peft_specific_model_tags(self) -> list[str]:
        is_local = bool(list_local_adapter_bases(self))
        return [tag for tag in super()._get_peft_specific_model_tags() if not (is_local and "base_model:" in tag)]
