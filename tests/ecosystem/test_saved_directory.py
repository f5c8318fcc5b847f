"""One path from text to logits, whoever calls the model."""

import json

import pytest
import torch
from transformers import AutoModel, AutoTokenizer, BertModel, Trainer, TrainingArguments, pipeline

from hf_hybrid import BertForHybridRobustClassification, HybridNoiseConfig
from hf_hybrid.cli.main import main

TEXTS = [
    "The food was wonderful.",
    "The food was wonderfull.",
    "It isn't BAD, it's terrrible",
    "It was 😍",
    "It was 😡",
]


@pytest.fixture(scope="module")
def saved_directory(trained_model_directory, build_tiny_checkpoint, tmp_path_factory):
    """Saved by a Trainer that has the standard tokenizer, which it writes over the model's."""
    directory = str(tmp_path_factory.mktemp("saved_directory"))
    model, tokenizer = (
        AutoModel.from_pretrained(trained_model_directory),
        AutoTokenizer.from_pretrained(build_tiny_checkpoint()),
    )
    Trainer(model, TrainingArguments(directory, use_cpu=True), processing_class=tokenizer).save_model()
    return directory


@pytest.fixture(scope="module")
def expected(trained_model_directory):
    """Each text's probability of being positive."""
    model = AutoModel.from_pretrained(trained_model_directory)
    scores = [model(**model.tokenizer(text, return_tensors="pt")).logits.softmax(-1)[0, 1].item() for text in TEXTS]
    assert scores[0] == scores[1] and scores[3] != scores[4]  # the typo is repaired, and the emoji are read
    return pytest.approx(scores, abs=1e-5)


def get_positive_score(label, score):
    return score if label == "positive" else 1 - score


def test_pipeline_trainer_and_command_agree(saved_directory, expected, tmp_path):
    predictions = pipeline("text-classification", saved_directory, device="cpu")(TEXTS, batch_size=3)
    assert [get_positive_score(**prediction) for prediction in predictions] == expected

    tokenizer, arguments = (
        AutoTokenizer.from_pretrained(saved_directory),
        TrainingArguments(str(tmp_path), use_cpu=True),
    )
    trainer = Trainer(AutoModel.from_pretrained(saved_directory), arguments, processing_class=tokenizer)
    logits = trainer.predict([tokenizer(text) for text in TEXTS]).predictions
    assert torch.from_numpy(logits).softmax(-1)[:, 1].tolist() == expected

    (tmp_path / "in.json").write_text(json.dumps(TEXTS))
    assert main(["predict", saved_directory, str(tmp_path / "in.json"), "--output", str(tmp_path / "out.jsonl")]) == 0
    rows = map(json.loads, (tmp_path / "out.jsonl").read_bytes().splitlines())
    assert [get_positive_score(row["prediction"], row["score"]) for row in rows] == expected


def test_it_loads_and_saves_without_the_package(saved_directory, expected, run_python, scripts_directory, tmp_path):
    results = json.loads(
        run_python(scripts_directory / "load_without_package.py", saved_directory, *TEXTS, cwd=tmp_path).splitlines()[
            -1
        ]
    )
    assert results.pop("module").startswith("transformers_modules.")
    assert results == dict.fromkeys(["AutoModel", "pipeline", "saved again"], expected)
    code = [
        {path.name for path in directory.glob("*.py")} for directory in (tmp_path / "again", tmp_path / saved_directory)
    ]
    assert code[0] == code[1]


def test_automodel_follows_the_checkpoint_or_the_config(saved_directory, build_tiny_checkpoint):
    standard = AutoModel.from_pretrained(build_tiny_checkpoint())
    hybrid = AutoModel.from_pretrained(
        build_tiny_checkpoint(), config=HybridNoiseConfig.from_pretrained(build_tiny_checkpoint())
    )
    assert type(standard) is BertModel
    assert type(hybrid) is type(AutoModel.from_pretrained(saved_directory)) is BertForHybridRobustClassification
    assert torch.equal(hybrid.get_input_embeddings().weight, standard.get_input_embeddings().weight)
