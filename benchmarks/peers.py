"""The alternatives that the benchmarks compare with. None of them uses hf_hybrid."""

import random
import tempfile

import numpy as np
import torch
from datasets import Dataset
from transformers import (
    AutoConfig,
    AutoModelForSequenceClassification,
    AutoTokenizer,
    Trainer,
    TrainingArguments,
    set_seed,
)

LABELS = ["negative", "positive"]
FAST = {"bf16": True, "train_sampling_strategy": "group_by_length", "optim": "adamw_torch_fused"}
ONNX_BATCH_TOKENS = 1024


class FreeLBTrainer(Trainer):
    """FreeLB (Zhu et al. 2020): gradient ascent on the input embeddings, accumulating the parameter gradients."""

    steps, step_size, start_norm = 3, 0.1, 0.05

    def training_step(self, model, inputs, num_items_in_batch=None):
        model.train()
        inputs = dict(self._prepare_inputs(inputs))
        ids, embedding = inputs.pop("input_ids"), model.get_input_embeddings()
        mask = inputs["attention_mask"][..., None]
        delta = (torch.rand(*ids.shape, embedding.embedding_dim, device=ids.device) * 2 - 1) * mask
        delta *= self.start_norm / (mask.sum(1, keepdim=True) * embedding.embedding_dim).sqrt()
        total_loss = 0
        for _ in range(self.steps):
            delta.requires_grad_()
            loss = model(inputs_embeds=embedding(ids) + delta, **inputs).loss / self.steps
            self.accelerator.backward(loss)
            direction = delta.grad / delta.grad.norm(dim=(1, 2), keepdim=True).clamp_min(1e-12)
            delta = (delta + self.step_size * direction).detach()
            total_loss += loss.detach()
        return total_loss


def build_nlpaug_collator(tokenizer):
    """Return a collator that passes a random half of the rows through a character or spelling augmenter of nlpaug."""
    from nlpaug.augmenter import char, word

    augmenters = [char.KeyboardAug(), char.OcrAug(), char.RandomCharAug(action="swap"), word.SpellingAug()]

    def collate_rows(rows):
        texts = [row["text"] for row in rows]
        texts = [random.choice(augmenters).augment(text)[0] if random.random() < 0.5 else text for text in texts]
        batch = tokenizer(texts, padding=True, truncation=True, return_tensors="pt")
        return {**batch, "labels": torch.tensor([row["label"] for row in rows])}

    return collate_rows


def build_peer_trainer(peer, backbone, texts, labels, seed=0, label_names=LABELS, **settings):
    """Return the `Trainer` for `standard`, `neftune`, `freelb` or `nlpaug`, with `settings` as its arguments."""
    set_seed(seed)
    tokenizer = AutoTokenizer.from_pretrained(backbone)
    model = AutoModelForSequenceClassification.from_pretrained(backbone, id2label=dict(enumerate(label_names)))
    rows = Dataset.from_dict({**tokenizer(texts, truncation=True), "text": texts, "label": labels})
    arguments = TrainingArguments(
        tempfile.gettempdir(),
        seed=seed,
        use_cpu=not torch.cuda.is_available(),
        save_strategy="no",
        disable_tqdm=True,
        remove_unused_columns=peer != "nlpaug",
        neftune_noise_alpha=5 if peer == "neftune" else None,
        **{"per_device_train_batch_size": 32, **settings},
    )
    collator = build_nlpaug_collator(tokenizer) if peer == "nlpaug" else None
    trainer_class = FreeLBTrainer if peer == "freelb" else Trainer
    return trainer_class(model, arguments, collator, rows, processing_class=tokenizer)


def export_peer_onnx(model_directory, path):
    """Export a standard BERT classifier, fuse it with ONNX Runtime's transformer optimizer, and quantize it to int8."""
    from onnxruntime.quantization import quantize_dynamic
    from onnxruntime.transformers.optimizer import optimize_model

    config = AutoConfig.from_pretrained(model_directory)
    model = AutoModelForSequenceClassification.from_pretrained(model_directory)
    sample = AutoTokenizer.from_pretrained(model_directory)(["a b c", "a"], padding=True, return_tensors="pt")
    names = ["input_ids", "attention_mask", "token_type_ids"]
    torch.onnx.export(
        FusableClassifier(model).eval(),
        tuple(sample[name] for name in names),
        path,
        input_names=names,
        dynamic_axes={name: {0: "rows", 1: "tokens"} for name in names},
        opset_version=17,
        dynamo=False,  # the optimizer's patterns are those of the TorchScript exporter
    )
    optimized = optimize_model(str(path), "bert", config.num_attention_heads, config.hidden_size)
    if optimized.get_fused_operator_statistics()["Attention"] != config.num_hidden_layers:
        raise RuntimeError(f"the peer is not fully fused: {optimized.get_fused_operator_statistics()}")
    optimized.save_model_to_file(str(path))
    quantize_dynamic(path, path, per_channel=True, reduce_range=True, extra_options={"DefaultTensorType": 1})


class FusableClassifier(torch.nn.Module):
    """A BERT classifier with the attention code of Transformers 4, which ONNX Runtime's optimizer recognizes."""

    def __init__(self, model):
        super().__init__()
        self.model = model

    def forward(self, input_ids, attention_mask, token_type_ids):
        bert, head_count = self.model.bert, self.model.config.num_attention_heads
        size = self.model.config.hidden_size
        hidden = bert.embeddings(input_ids, token_type_ids)
        mask = (1.0 - attention_mask[:, None, None].float()) * -10000.0
        for layer in bert.encoder.layer:
            attention = layer.attention.self
            projections = (module(hidden) for module in (attention.query, attention.key, attention.value))
            query, key, value = (
                rows.view(*rows.shape[:2], head_count, size // head_count).transpose(1, 2) for rows in projections
            )
            weights = (query @ key.transpose(2, 3) / (size // head_count) ** 0.5 + mask).softmax(-1)
            attended = (weights @ value).transpose(1, 2)
            hidden = layer.attention.output(attended.reshape(*attended.shape[:2], size), hidden)
            hidden = layer.feed_forward_chunk(hidden)
        return self.model.classifier(bert.pooler(hidden))


def load_peer_onnx(model_directory, path):
    """Return a function from texts to logits that runs the output of `export_peer_onnx` on length-sorted batches."""
    import onnxruntime

    tokenizer = AutoTokenizer.from_pretrained(model_directory).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.enable_truncation(AutoConfig.from_pretrained(model_directory).max_position_embeddings)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])

    def compute_logits(texts):
        id_rows = [encoding.ids for encoding in tokenizer.encode_batch_fast(texts)]
        order = remaining = np.argsort([-len(ids) for ids in id_rows])
        outputs = []
        while len(remaining):
            length = len(id_rows[remaining[0]])
            indices, remaining = np.split(remaining, [max(1, ONNX_BATCH_TOKENS // length)])
            ids = np.array([id_rows[index] + [0] * (length - len(id_rows[index])) for index in indices])
            inputs = {"input_ids": ids, "attention_mask": np.sign(ids), "token_type_ids": np.zeros_like(ids)}
            outputs += session.run(None, inputs)
        return np.concatenate(outputs)[order.argsort()]

    return compute_logits
