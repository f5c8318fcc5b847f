"""The training recipe, its callback, LoRA and tuning."""
