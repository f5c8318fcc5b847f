import json
import socket

import pytest
from transformers import AutoModel, Trainer, TrainingArguments

from hf_hybrid import RobustnessCallback, load_classifier
from hf_hybrid.training.distributed_prediction import CHUNK_SIZE


@pytest.fixture(scope="module")
def launch_results(
    run_python,
    scripts_directory,
    trained_model_directory,
    build_tiny_checkpoint,
    rows_file,
    example_path,
    tmp_path_factory,
):
    """The working directory, what was printed, and each rank's report."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    # With --cpu, accelerate starts one process. `use_cpu` keeps these two off any GPU.
    flags = f"--multi_gpu --num_processes 2 --num_machines 1 --main_process_ip 127.0.0.1 --main_process_port {port}"
    program = [
        scripts_directory / "two_processes.py",
        trained_model_directory,
        build_tiny_checkpoint(),
        rows_file,
        example_path,
    ]
    directory = tmp_path_factory.mktemp("launch")
    loopback = {"GLOO_SOCKET_IFNAME": socket.if_indextoname(1), "CUDA_VISIBLE_DEVICES": ""}
    printed = run_python("-m", "accelerate.commands.launch", *flags.split(), *program, cwd=directory, **loopback)
    return directory, printed, [json.loads((directory / f"rank{rank}.json").read_text()) for rank in (0, 1)]


@pytest.mark.parametrize("key", ["weights", "averaged_weights"])
def test_both_ranks_end_with_the_same_new_weights(launch_results, trained_model_directory, key):
    """They evaluated or predicted before they trained, which by itself makes the Trainer skip DDP."""
    first, second = launch_results[2]
    assert first["world_size"] == second["world_size"] == 2
    assert first[key] == second[key]
    start = dict(AutoModel.from_pretrained(trained_model_directory).named_parameters())
    for name in ("pre_classifier.up", "pre_classifier.gamma", "bert.encoder.layer.0.output.dense.weight"):
        assert first[key][name] != start[name].double().sum().item()


def test_both_ranks_train_the_same_span_tagger_under_lora(launch_results):
    first, second = (report["tagger_weights"] for report in launch_results[2])
    assert first == second and any("span_tagger" in name for name in first)


def test_both_ranks_report_the_rates_of_one_process(launch_results, trained_model_directory, reviews, tmp_path):
    model, arguments = (
        AutoModel.from_pretrained(trained_model_directory),
        TrainingArguments(str(tmp_path), use_cpu=True),
    )
    rows = [{**row, **model.tokenizer(row["text"])} for row in reviews[:48]] * 3
    metrics = Trainer(model, arguments, None, None, rows, model.tokenizer, callbacks=[RobustnessCallback()]).evaluate()
    expected = {key: value for key, value in metrics.items() if key.endswith(("_rate", "_count", "stability", "f1"))}
    assert sum(value for key, value in expected.items() if key.endswith("_count") and "found" not in key) > CHUNK_SIZE
    for report in launch_results[2]:
        assert {key: report["metrics"][key] for key in expected} == expected


def test_example_prints_once_and_saves_a_model(launch_results):
    directory, printed, _ = launch_results
    assert printed.count("Saved the model") == 1
    assert load_classifier(directory / "example").labels == ["0", "1"]


def test_weight_averaging_and_prediction_under_fsdp2(launch_results):
    for report in launch_results[2]:
        assert report["sharded_weights"] == pytest.approx(report["averaged_weights"], abs=1e-5)
        expected, actual = report["predictions"]
        assert actual == expected and len(actual) == 48
