"""Training steps under DataParallel, FSDP2, deterministic algorithms and torch.compile."""

from copy import deepcopy

import pytest
import torch
from torch import distributed
from torch.distributed.fsdp import fully_shard

from hf_hybrid import BertForHybridRobustClassification, add_lora

NO_RANDOMNESS = {"sigma": 0, "hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}


def tokenize_pairs(model):
    inputs = model.tokenizer(["not a good room", "great food"], ["room", "food"], padding=True, return_tensors="pt")
    return {**inputs, "labels": torch.tensor([0, 1])}


@pytest.fixture
def process_group():
    distributed.init_process_group("fake", store=distributed.HashStore(), rank=0, world_size=1)
    yield
    distributed.destroy_process_group()


@pytest.mark.parametrize("pooling", ["first", "mean"])
def test_fsdp2_gives_the_unsharded_gradients(build_tiny_checkpoint, process_group, pooling):
    model = BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint(), pooling=pooling, **NO_RANDOMNESS)
    sharded, mesh = deepcopy(model), distributed.init_device_mesh("cpu", (1,))
    for module in (*sharded.bert.encoder.layer, sharded):
        fully_shard(module, mesh=mesh)
    for _ in range(2):  # the second step accumulates
        for version in (model, sharded):
            version.train()(**tokenize_pairs(model)).loss.backward()
    for actual, expected in zip(sharded.parameters(), model.parameters(), strict=True):
        torch.testing.assert_close(actual.grad.to_local(), expected.grad)


@pytest.mark.parametrize("wrap", [add_lora, lambda model: model])
def test_a_data_parallel_replica_gives_the_same_loss(build_tiny_checkpoint, monkeypatch, wrap):
    model = wrap(BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint(), head="aen")).train()
    # `replicate` broadcasts to GPUs. Here each tensor is copied on the CPU.
    namespace = torch.nn.parallel.replicate.__globals__
    monkeypatch.setitem(namespace, "_get_device_index", lambda device, optional: device)
    monkeypatch.setitem(
        namespace, "_broadcast_coalesced_reshape", lambda tensors, *_, **__: [[tensor.clone() for tensor in tensors]]
    )
    (replica,) = torch.nn.parallel.replicate(model, [0])
    assert not list(replica.parameters())
    losses = []
    for version in (model, replica):
        torch.manual_seed(0)
        losses.append(version(**tokenize_pairs(model)).loss)
    torch.testing.assert_close(*losses)


@pytest.mark.parametrize("head", ["pooled", "bilstm-cnn"])
def test_the_loss_avoids_the_kernel_that_has_no_deterministic_form_on_cuda(build_tiny_checkpoint, head):
    model = BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint(), head=head).train()
    assert type(model(**tokenize_pairs(model)).loss.grad_fn).__name__ == "NllLossBackward0"


def test_every_fixed_shape_runs_compiled_and_gives_the_same_gradients(build_tiny_checkpoint):
    directory = build_tiny_checkpoint(num_hidden_layers=1)
    model = BertForHybridRobustClassification.from_pretrained(directory, **NO_RANDOMNESS).train()
    sizes = [(2, 5), (2, 9), (3, 5), (2, 100), (3, 100), (2, 127)]  # the first two pack to one shape
    batches = [model.tokenizer(["good " * length] * count, return_tensors="pt") for count, length in sizes]
    graphs, executed_graphs = [], []

    def compute_gradients():
        losses = (model(**batch, labels=torch.arange(len(batch["input_ids"])) % 2).loss for batch in batches)
        return [torch.autograd.grad(loss, model.pre_classifier.gamma) for loss in losses]

    def record_graph(graph, example_inputs):
        graphs.append(graph)
        return lambda *inputs: executed_graphs.append(graph) or graph(*inputs)

    expected = compute_gradients()
    model.compile_fixed_shapes(backend=record_graph, fullgraph=True)
    torch.testing.assert_close(compute_gradients(), expected)
    # Each step has an adversarial pass and a main pass.
    assert (len(graphs), len(executed_graphs)) == (10, 12)
