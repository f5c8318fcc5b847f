"""Analyze a model by layer: the correlation of attention with H, and how far variants move the hidden states."""

from collections import defaultdict
from collections.abc import Sequence
from os import PathLike
from typing import Any

import torch
from torch import Tensor

from ..data.corpus import read_corpus
from ..data.sampling import sample_indices
from ..errors import InputError
from ..evaluation.probes import Probes, build_probes
from ..linguistics.labels import LabelScheme
from ..linguistics.registry import resolve_rules
from ..linguistics.rules import Example, Rule
from ..model.backbones import run_encoder
from ..model.input_preprocessor import Row
from ..reporting.local_paths import replace_paths, to_public_path
from .subject import Subject

TOTAL_BIAS, TOTAL_BIAS_DISABLED = "all of H", "all of H, bias off"
MIN_VARIATION = 1e-5  # anything smaller is rounding error


def explain_file(
    model: str | PathLike[str] | Subject,
    file: str | PathLike[str],
    *,
    rules: str | Sequence[str | Rule] | None = None,
    max_rows: int = 200,
    seed: int = 0,
    **read_options: Any,
) -> dict[str, Any]:
    """Analyze each layer of a model on a sample of a data file.

    Args:
        model (`str`, `os.PathLike` or `Subject`): A directory, a Hub id, a bundled model's name or a loaded model.
        file (`str` or `os.PathLike`): A data file or Hub data set. Without labels, only label-keeping rules run.
        rules (`str` or `Sequence`, *optional*): Rule names or instances. Defaults to the rules that suit the rows.
        max_rows (`int`): Number of rows to sample, or 0 for all.
        seed (`int`): Seed of the sample and the rules.
        read_options: Keyword arguments of `read_corpus`, such as `text_column`.

    Returns:
        `dict`: The content of `explanation.json`. `agreement` has the correlation of attention with each component
        of H, and `shifts` the distance from a row to each rule's variant, both `by_layer`.

    Raises:
        InputError: If the sample has fewer than two distinct texts, `rules` names a generator, or the model has no
            layers to inspect.

    Example:

    ```python
    explain_file("my-model", "reviews.csv", rules="typo")["shifts"]["typo"]["by_layer"]
    ```
    """
    if max_rows < 0 or max_rows == 1:
        raise InputError(f"max_rows must be 2 or more, or 0 for all, not {max_rows}")
    selected_rules = None if rules is None else resolve_rules(rules)
    if generator_names := [rule.name for rule in selected_rules or () if not isinstance(rule, Rule)]:
        raise InputError(f"rules must edit a row, but {generator_names[0]!r} generates unrelated sentences")
    corpus = read_corpus(file, require_labels=False, **read_options)
    indices = sample_indices(len(corpus.examples), max_rows, seed)
    examples = [corpus.examples[index] for index in indices]
    if len(set(examples)) < 2:
        raise InputError(f"{file}: at least two different texts are needed, to normalize the distances")
    subject = model if isinstance(model, Subject) else Subject(model)
    if not subject.layer_count:
        raise InputError(f"{subject.name} is built on word vectors, so it has no layers to explain")
    paths = [path for path in (file, read_options.get("label_file")) if path]
    notes = [replace_paths(note, paths) for note in corpus.notes]
    if not subject.classifier.uses_aspect and any(example.aspect for example in examples):
        examples = [Example(example.text) for example in examples]
        notes.append("The aspects are ignored, because this model was trained on whole texts.")

    id_by_label = {name: index for index, name in enumerate(corpus.label_names)}
    label_ids = [id_by_label[label] for label in corpus.labels or ()]
    scheme = LabelScheme.infer(corpus.label_names, (example.text for example in corpus.examples), label_ids)
    sample_label_ids = [label_ids[index] for index in indices] if label_ids else None
    probes = build_probes(examples, sample_label_ids, scheme, rules=selected_rules, seed=seed)
    rows = subject.tokenize_examples(probes.examples)
    with torch.inference_mode():
        agreement = compute_attention_agreement(subject, rows[: probes.clean_count])
        shifts = compute_hidden_state_shifts(subject, rows, probes)

    notes += [scheme.format_summary(), *subject.list_notes(examples)]
    if inapplicable_names := [name for name in probes.rule_names if name not in shifts]:
        notes.append(f"These rules made no variant: {', '.join(inapplicable_names)}.")
    return {
        "model": subject.name,
        "data": {"name": to_public_path(file), "rows": len(corpus.examples), "sampled": len(indices)},
        "seed": seed,
        "layers": subject.layer_count,
        "agreement": agreement,
        "shifts": shifts,
        "notes": notes,
    }


def compute_attention_agreement(subject: Subject, rows: Sequence[Row]) -> dict[str, dict[str, Any]]:
    """Return, for H and each of its components, the mean over `rows` of its correlation with each layer's attention."""
    model = subject.model
    correlations: dict[str, list[Tensor]] = defaultdict(list)
    for row in rows:
        table = subject.preprocess_row(row).table
        if model.config.head == "aen":  # AEN encodes the text and its aspect separately
            table, _ = subject.preprocessor.split_pair(table)
        tokens = model.pack_token_tables([table])
        embeddings, bias, _ = subject.noise(model.get_input_embeddings()(tokens.id), tokens)
        components = {name: component[0] for name, component in subject.compute_bias_components(tokens).items()}
        word_numbers = tokens.word[0]
        pair_mask = (word_numbers[:, None] > 0) & (word_numbers > 0) & (word_numbers[:, None] != word_numbers)
        total_bias = torch.stack(list(components.values())).sum(0)
        conditions = [(bias, {TOTAL_BIAS: total_bias, **components})]
        if bias is not None:
            conditions.append((None, {TOTAL_BIAS_DISABLED: total_bias}))
        for applied_bias, targets in conditions:
            output = run_encoder(model.base_model, embeddings, applied_bias, tokens, output_attentions=True)
            attention = torch.cat(output.attentions).mean(1)
            for name, target in targets.items():
                if (correlation := compute_query_correlation(attention, target, pair_mask)) is not None:
                    correlations[name].append(correlation)
    return {
        name: {"count": len(correlations[name]), "by_layer": torch.stack(correlations[name]).mean(0).tolist()}
        for name in sorted(correlations, key=lambda name: (name not in (TOTAL_BIAS, TOTAL_BIAS_DISABLED), name))
    }


def compute_query_correlation(attention: Tensor, target: Tensor, pair_mask: Tensor) -> Tensor | None:
    """Compute Pearson's r between attention and a target for each query, since softmax ignores a query's offset.

    Args:
        attention (`Tensor`): Shape `(layers, queries, keys)`.
        target (`Tensor`): Shape `(queries, keys)`.
        pair_mask (`Tensor`): The `(queries, keys)` pairs to include.

    Returns:
        `Tensor` of shape `(layers,)`: the mean r over the queries whose target varies, or `None` if there are none.
    """
    key_counts = pair_mask.sum(-1, keepdim=True).clamp_min(1)
    attention, target = (
        (values - (values * pair_mask).sum(-1, keepdim=True) / key_counts) * pair_mask for values in (attention, target)
    )
    if not (has_variation := target.norm(dim=-1) > MIN_VARIATION).any():
        return None
    return torch.cosine_similarity(attention[:, has_variation], target[has_variation], dim=-1).mean(-1)


def compute_hidden_state_shifts(subject: Subject, rows: Sequence[Row], probes: Probes) -> dict[str, dict[str, Any]]:
    """Return each rule's mean distance from a row to its variant by layer, relative to that between two rows."""
    states, predictions = compute_mean_hidden_states(subject, rows)
    # The mean squared distance over all pairs of rows is twice the total variance.
    rms_pairwise_distance = (2 * states[: probes.clean_count].var(0).sum(-1)).sqrt().clamp_min(MIN_VARIATION)
    shifts = {}
    for name in probes.rule_names:
        if variants := [index for index in range(probes.clean_count, len(rows)) if probes.phenomena[index][0] == name]:
            sources = [probes.source_index[index] for index in variants]
            distances = (states[variants] - states[sources]).norm(dim=-1)
            shifts[name] = {
                "count": len(variants),
                "by_layer": (distances.mean(0) / rms_pairwise_distance).tolist(),
                "predictions_changed": float((predictions[variants] != predictions[sources]).float().mean()),
            }
    return shifts


def compute_mean_hidden_states(subject: Subject, rows: Sequence[Row]) -> tuple[Tensor, Tensor]:
    """Return token-averaged hidden states of shape `(rows, 1 + layers, hidden_size)`, and the predicted class ids."""
    states = torch.empty(len(rows), 1 + subject.layer_count, subject.model.config.text_config.hidden_size)
    predictions = torch.empty(len(rows), dtype=torch.long)
    for indices, tokens in subject.iterate_batches(rows):
        output = subject.model.run(tokens, output_hidden_states=True)
        weights = (tokens.real / tokens.real.sum(1, keepdim=True))[..., None]
        means = torch.stack([(layer * weights).sum(1) for layer in output.hidden_states], 1)
        states[indices] = means[:: len(means) // len(indices)].cpu()  # with AEN, every second row is an aspect
        predictions[indices] = output.logits.argmax(-1).cpu()
    return states, predictions
