"""The classifier: a standard encoder, with the method applied to its inputs and its attention."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers.modeling_layers import GradientCheckpointingLayer
from transformers.modeling_outputs import SequenceClassifierOutput
from transformers.utils import can_return_tuple, logging

from .backbones import encode_first_tokens, run_encoder
from .configuration_hybrid import HybridNoiseConfig
from .head_bilstm import combine_branch_logits
from .head_span_tagger import compute_span_loss
from .input_packing import pack_token_tables
from .input_tables import build_untagged_table
from .input_tensors import Tokens, strip_padding
from .input_truncation import truncate_row
from .modeling_base import HybridPreTrainedModel

TRAINING_LENGTH_MULTIPLE = 8  # on a CPU, each new shape costs new kernels and the memory to keep them
MAX_COMPILED_GRAPHS = 256  # one for each batch shape and mode; beyond Dynamo's default of 8, batches run uncompiled

logger = logging.get_logger(__name__)


@dataclass
class HybridClassifierOutput(SequenceClassifierOutput):
    """`SequenceClassifierOutput`, plus the `(texts, labels, branches)` logits of the bilstm-cnn head's branches."""

    branch_logits: Tensor | None = None


class BertForHybridRobustClassification(HybridPreTrainedModel):
    """A text classifier with spelling repair, affect-weighted noise, rule matrices and a linguistic attention bias.

    The backbone is BERT, DistilBERT, RoBERTa, XLM-R, ModernBERT, DeBERTa-v2/v3, ELECTRA or MPNet. The input is an
    ordinary tokenizer's output. In evaluation mode, threads can share one model.

    Attributes:
        noise_scale (`float`): Multiplies the random noise and the adversarial perturbation, for a schedule.
        adversarial_scale (`float`): Further multiplies the adversarial perturbation. 0 skips its extra pass.
        logit_offsets (`Tensor`, *optional*): Added to the logits in the training loss only.
        span_loss_weight (`float`): Weight of the span tagger's loss against the classifier's.

    Example:
        >>> model = BertForHybridRobustClassification.from_pretrained("my-model")
        >>> model(**model.tokenizer(["not bad at all"], return_tensors="pt")).logits
    """

    _auto_class: Any = "AutoModelForSequenceClassification"
    accepts_loss_kwargs = False

    def __init__(self, config: HybridNoiseConfig) -> None:
        super().__init__(config)
        self.noise_scale = self.adversarial_scale = self.span_loss_weight = 1.0
        self.logit_offsets: Tensor | None = None
        self.compiled_classify: Callable[..., HybridClassifierOutput] | None = None

    @can_return_tuple
    def forward(
        self,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        labels: Tensor | None = None,
        inputs_embeds: Tensor | None = None,
        output_attentions: bool | None = None,
        output_hidden_states: bool | None = None,
        output_branch_logits: bool = False,
        span_tables: Tensor | None = None,
    ) -> HybridClassifierOutput:
        """Classify a tokenizer's output. Rows may have any length: the model truncates them.

        Args:
            input_ids, attention_mask, token_type_ids (`Tensor`): As in Transformers, padded on either side.
            labels (`Tensor`, *optional*): Integer class ids, for the loss.
            inputs_embeds (`Tensor`, *optional*): Not supported.
            output_attentions, output_hidden_states (`bool`, *optional*): Whether to return them. They belong to the
                repaired and truncated text, padded on the right.
            output_branch_logits (`bool`): Whether to return the logits of each of `classifier.branches`.
            span_tables (`Tensor`, *optional*): Tagged texts from `input_spans.stack_windows`, for the span tagger.
                Its loss is added to that of `labels`.

        Raises:
            ValueError: If a required aspect or the tokenizer is missing, or `labels` are not integers.
        """
        if input_ids is None or inputs_embeds is not None:
            raise ValueError("The model reads words from `input_ids`: `inputs_embeds` and prompt tuning cannot work")
        if labels is not None and labels.is_floating_point():
            raise ValueError(f"`labels` must be integer class ids, not {labels.dtype}")
        if self.training and hasattr(self, "peft_config") and is_frozen(self.classifier):
            raise ValueError("This adapter would not train or save the head: use `add_lora`, or task_type='SEQ_CLS'")
        flags = {"output_attentions": output_attentions, "output_hidden_states": output_hidden_states}
        outputs = {name: True for name, flag in flags.items() if (getattr(self.config, name) if flag is None else flag)}
        tokens = self._preprocess_tensors(input_ids, attention_mask, token_type_ids, share_rows=not outputs)
        # First, because copying `span_tables` to the host after the classifier's passes would wait for them.
        span_loss = None if span_tables is None else compute_span_loss(self, span_tables, input_ids.device)
        output = self.run(tokens, None if labels is None else labels.view(-1), **outputs)
        if span_loss is not None and output.loss is not None:
            output = replace(output, loss=output.loss + self.span_loss_weight * span_loss)
        return output if output_branch_logits else replace(output, branch_logits=None)

    @torch.compiler.disable
    def _preprocess_tensors(
        self, input_ids: Tensor, attention_mask: Tensor | None, token_type_ids: Tensor | None, share_rows: bool
    ) -> Tokens:
        id_rows, type_rows = strip_padding(input_ids, attention_mask, token_type_ids)
        if self.training:
            self._detect_aspect_pairs(id_rows, [] if token_type_ids is None else type_rows)
        tables = self.build_token_tables(id_rows, type_rows)
        self._warn_about_inputs(id_rows)
        if share_rows:
            return self.pack_token_tables(tables, input_ids.device)
        min_length = min(input_ids.shape[1], self.config.preprocessing_settings.max_tokens)
        return self.pack_token_tables(tables, input_ids.device, min_length=min_length, share_rows=False)

    def _detect_aspect_pairs(self, id_rows: list[list[int]], type_rows: list[list[int]]) -> None:
        """Set `accepts_aspect` on a batch of pairs. Otherwise `load_classifier` would withhold the second text."""
        if not self.preprocessor or self.config.preprocessing_settings.accepts_aspect:
            return
        # Token type ids, if the tokenizer returns them, distinguish a pair from one text that contains a separator.
        if all(map(self.preprocessor.is_pair, id_rows)) and all(map(any, type_rows)):
            self.config.accepts_aspect = True
            logger.warning("Training on text pairs sets `accepts_aspect=True`: the second text is read as an aspect.")

    def _warn_about_inputs(self, id_rows: list[list[int]]) -> None:
        if (preprocessor := self.preprocessor) is None or not preprocessor.settings.reads_text:
            return
        if preprocessor.may_miss_emoji and any(preprocessor.unknown_id in ids for ids in id_rows):
            logger.warning_once(
                "`input_ids` contains the unknown token. The backbone's standard tokenizer maps emoji to it, and "
                "their meaning is lost: tokenize with `model.tokenizer`, which keeps them."
            )
        if not preprocessor.settings.accepts_aspect and any(map(preprocessor.is_pair, id_rows)):
            logger.warning_once(
                "`input_ids` contains a text pair, and both texts are read as plain text. If the second is an "
                "aspect, train with `needs_aspect=True`, or `accepts_aspect=True` if only some rows have one."
            )

    def build_token_tables(
        self, id_rows: Sequence[Sequence[int]], type_rows: Sequence[Sequence[int]] | None = None
    ) -> list[np.ndarray]:
        """Run the text-processing part of `forward`: see `Preprocessor.build_token_tables`.

        Example:
            >>> tables = model.build_token_tables(model.tokenizer(["not bad", "awfull"])["input_ids"])
            >>> logits = model.run(model.pack_token_tables(tables)).logits
        """
        settings = self.config.preprocessing_settings
        if self.preprocessor:
            self.preprocessor.update_settings(settings)
            return self.preprocessor.build_token_tables(id_rows, type_rows)
        if settings.reads_text or settings.requires_aspect:
            raise ValueError("The method needs the tokenizer, and none came with the model: call `set_tokenizer`")
        rows = zip(map(list, id_rows), map(list, type_rows or ([0] * len(ids) for ids in id_rows)), strict=True)
        return [build_untagged_table(*truncate_row(row, settings)) for row in rows]

    def pack_token_tables(
        self, tables: Sequence[np.ndarray], device: torch.device | None = None, **layout: Any
    ) -> Tokens:
        """Pack token tables into the input of `run`.

        Args:
            tables (`Sequence[np.ndarray]`): Tables from `build_token_tables`.
            device (`torch.device`, *optional*): Defaults to the model's device.
            layout: Keyword arguments of `input_packing.pack_token_tables`. By default they suit the model's mode.
        """
        layout = layout or {
            "length_multiple": TRAINING_LENGTH_MULTIPLE if self.training else 1,
            "fixed_shapes": self.compiled_classify is not None,
        }
        batch = pack_token_tables(tables, self.config.text_config.pad_token_id or 0, **layout)
        return Tokens.from_batch(batch, device or self.device)

    def run(self, tokens: Tokens, labels: Tensor | None = None, **outputs: bool) -> HybridClassifierOutput:
        """Run the tensor part of `forward`.

        Args:
            tokens (`Tokens`): The result of `pack_token_tables`.
            labels (`Tensor`, *optional*): Class ids, for the loss and the direction of the adversarial perturbation.
            outputs: `output_attentions` and `output_hidden_states`. Both are returned in the packed layout.
        """
        classify: Callable[..., Any] = self.compiled_classify or type(self).classify
        inputs = self.pre_classifier(self.get_input_embeddings()(tokens.id), tokens, self.noise_scale)
        embeddings, adversarial_scale = inputs.embeddings, self.noise_scale * self.adversarial_scale
        if self.training and self.config.aim and adversarial_scale and torch.is_grad_enabled():
            bias = None if inputs.bias is None else inputs.bias.detach()
            with disable_dropout(self):
                perturbation = self.pre_classifier.compute_adversarial_perturbation(
                    lambda detached: classify(self, detached, bias, tokens).logits, inputs, tokens, labels
                )
            if unshard := getattr(self, "unshard", None):  # FSDP2 reshards the root module after any backward pass
                unshard()
            embeddings = embeddings + adversarial_scale * perturbation
        if self.training:
            self.config.robustness_table = None
        output = classify(self, embeddings, inputs.bias, tokens, **outputs)
        return output if labels is None else replace(output, loss=self._compute_loss(output, labels))

    def _compute_loss(self, output: Any, labels: Tensor) -> Tensor:
        """Return the mean cross-entropy. In training, each branch of an ensemble learns to classify on its own."""
        has_branches = self.training and output.branch_logits is not None
        logits = (output.branch_logits.mT if has_branches else output.logits[:, None]).float()
        if self.training and self.logit_offsets is not None:
            logits = logits + self.logit_offsets.to(logits.device)
        # On CUDA, only the 2D form of the loss has a deterministic kernel.
        references = labels.repeat_interleave(logits.shape[1])
        loss = nn.functional.cross_entropy(logits.flatten(0, 1), references, label_smoothing=self.config.smoothing)
        has_penalty = self.training and hasattr(self.classifier, "compute_penalty")
        return loss + self.classifier.compute_penalty() if has_penalty else loss

    def classify(
        self, embeddings: Tensor, bias: Tensor | None, tokens: Tokens, **outputs: bool
    ) -> HybridClassifierOutput:
        """Run the encoder and the head on input embeddings and an attention bias: see `run_encoder`."""
        if self.classifier.reads_first_token_only and not outputs:
            first_tokens = encode_first_tokens(self.base_model, embeddings, bias, tokens)
            return HybridClassifierOutput(logits=self.classifier(first_tokens[:, None], embeddings, tokens))
        encoded = run_encoder(self.base_model, embeddings, bias, tokens, **outputs)
        logits = self.classifier(tokens.unpack(encoded.last_hidden_state), embeddings, tokens)
        has_branches = logits.dim() == 3
        return HybridClassifierOutput(
            logits=combine_branch_logits(logits) if has_branches else logits,
            hidden_states=encoded.hidden_states,
            attentions=encoded.attentions,
            branch_logits=logits if has_branches else None,
        )

    def compile_fixed_shapes(self, **options: Any) -> None:
        """Pack batches to a few fixed shapes, and compile the encoder and the head for each shape.

        Args:
            options: Keyword arguments of `torch.compile`. Without any, it captures CUDA graphs.
        """
        options = {"recompile_limit": MAX_COMPILED_GRAPHS, **(options or {"mode": "reduce-overhead"})}
        self.compiled_classify = torch.compile(type(self).classify, dynamic=False, **options)


def is_frozen(module: nn.Module) -> bool:
    """Return whether no parameter is trainable. A `DataParallel` replica lists no parameters, and is not frozen."""
    return {parameter.requires_grad for parameter in module.parameters()} == {False}


@contextmanager
def disable_dropout(model: nn.Module) -> Iterator[None]:
    """Act like `eval()`, but keep activation checkpointing and cuDNN's backward pass through an LSTM enabled."""
    exempt_types = GradientCheckpointingLayer, nn.LSTM
    modules = [module for module in model.modules() if module.training and not isinstance(module, exempt_types)]
    for module in modules:
        module.training = False
    try:
        yield
    finally:
        for module in modules:
            module.training = True
