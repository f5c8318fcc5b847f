import json
from itertools import product
from xml.sax.saxutils import escape

import pytest
import torch
from transformers import TrainingArguments, set_seed

from hf_hybrid import BertForHybridRobustClassification, Example, HybridTrainer, InputError, add_lora, load_classifier
from hf_hybrid.training.job import Job
from hf_hybrid.training.recipe import fine_tune
from hf_hybrid.training.span_batches import SpanSampler, collect_text_spans, is_original_row
from hf_hybrid.training.splits import read_splits

LABELS = {0: "negative", 1: "positive"}
ROWS = [
    {"text": f"The {term} was {opinion}.", "aspect": term, "label": label}
    for term, (label, opinion) in product(["food", "room", "battery life", "staff"], enumerate(["bad", "good"]))
]


def build_trainer(model, directory, rows=ROWS, **arguments):
    settings = {"max_steps": 2, "learning_rate": 1e-2, "use_cpu": True, "save_strategy": "no", **arguments}
    return HybridTrainer(model, TrainingArguments(str(directory), **settings), train_dataset=rows, rules=[])


@pytest.fixture
def model(build_tiny_checkpoint):
    set_seed(0)
    return BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint(), id2label=LABELS)


def write_semeval(path, sentences):
    def format_term(text, term, polarity):
        return f'<aspectTerm term="{term}" polarity="{polarity}" from="{text.index(term)}"/>'

    elements = [
        f"<sentence><text>{escape(text)}</text>{''.join(format_term(text, *term) for term in terms)}</sentence>"
        for text, terms in sentences
    ]
    path.write_text(f"<sentences>{''.join(elements)}</sentences>")
    return str(path)


def test_a_text_gets_the_spans_of_all_its_rows():
    text = "Good food, slow staff, food again"
    examples = [Example(text, aspect="food", aspect_start=5), Example(text, aspect="Staff"), Example("We left.")]
    unlabelled = [Example(text, aspect="food", aspect_start=23), Example("Hello"), Example("Held out", aspect="out")]
    expected = {text: [(5, 9), (16, 21), (23, 27)], "We left.": [], "Hello": []}
    assert collect_text_spans(examples, unlabelled) == expected


def test_categories_and_incomplete_texts_give_no_spans():
    assert collect_text_spans([Example("Tasty", aspect="food"), Example("Good food", aspect="food")]) == {}
    examples = [Example(f"food {index}", aspect="food") for index in range(9)] + [Example("food 0", aspect="price")]
    assert list(collect_text_spans(examples)) == [f"food {index}" for index in range(1, 9)]


def test_variants_are_not_span_examples():
    rows = [{}, {"phenomenon": "clean"}, {"phenomenon": ["clean"]}, {"phenomenon": "typo"}, {"phenomenon": ["typo"]}]
    assert list(map(is_original_row, rows)) == [True, True, True, False, False]


def test_the_sampler_cycles_through_all_windows(model):
    examples = [Example("a"), Example("b")]
    sampler = SpanSampler(model.preprocessor, {"good " * count: [] for count in range(1, 7)}, examples, seed=0)
    tables = [sampler.sample_tables([example], epoch) for epoch in range(3) for example in examples]
    assert sorted(table.shape[1] for table in tables) == [3, 4, 5, 6, 7, 8]


def test_semeval_trains_a_tagger_that_is_saved(build_tiny_checkpoint, tmp_path):
    sentences = [(row["text"], [(row["aspect"], LABELS[row["label"]])]) for row in ROWS]
    sentences += [("We came back.", []), ("The room and the food.", [("room", "conflict"), ("food", "positive")])]
    path = write_semeval(tmp_path / "rows.xml", sentences)
    job = Job(build_tiny_checkpoint(), path, path, rules="none", aim=0.0, freeze_words=False)
    splits = read_splits(job.get_data_settings(), 0)
    assert (len(splits.train), [row["aspect"] for row in splits.unlabelled]) == (9, [None, "room"])

    fine_tune(job, tmp_path / "model", lambda message: None, max_steps=40, learning_rate=1e-2, disable_tqdm=True)
    classifier = load_classifier(tmp_path / "model")
    texts = ["  The battery life was good.", "We came back.", "The room and the food.", ""]
    actual = [[(m["aspect"], m["aspect_start"]) for m in mentions] for mentions in classifier.extract_aspects(texts)]
    assert actual == [[("battery life", 6)], [], [("room", 4), ("food", 17)], []]


def test_an_adapter_trains_and_saves_the_tagger(model, tmp_path):
    trainer = build_trainer(add_lora(model), tmp_path, max_steps=30)
    trainer.train()
    trainer.save_model()
    assert (tmp_path / "adapter_config.json").exists()
    classifier = load_classifier(tmp_path)
    assert torch.equal(classifier.model.classifier.span_tagger.weight, model.classifier.span_tagger.weight)
    assert classifier.find_aspect_spans(["The food was bad."]) == [[(4, 8)]]


def test_a_resumed_run_equals_an_uninterrupted_one(model, build_tiny_checkpoint, tmp_path):
    arguments = {"max_steps": 4, "per_device_train_batch_size": 3, "save_strategy": "steps", "save_steps": 2}
    build_trainer(model, tmp_path, **arguments).train()
    resumed = BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint(), id2label=LABELS)
    build_trainer(resumed, tmp_path / "resumed", **arguments).train(str(tmp_path / "checkpoint-2"))
    torch.testing.assert_close(resumed.classifier.span_tagger.weight, model.classifier.span_tagger.weight)


def test_training_on_other_rows_removes_the_tagger(model, tmp_path):
    build_trainer(model, tmp_path).train()
    assert model.config.has_span_tagger
    trainer = build_trainer(model, tmp_path, [row | {"aspect": "price"} for row in ROWS])
    trainer.train()
    trainer.save_model()
    assert json.loads((tmp_path / "config.json").read_bytes())["has_span_tagger"] is False
    with pytest.raises(InputError, match="no span tagger"):
        load_classifier(tmp_path).extract_aspects("The food was bad.")


def test_every_parameter_has_a_gradient_without_span_tables(model, tmp_path):
    build_trainer(model, tmp_path).train()
    inputs = model.tokenizer(["good food"], ["food"], return_tensors="pt")
    model.train()(**inputs, labels=torch.tensor([1])).loss.backward()
    assert [name for name, parameter in model.named_parameters() if parameter.grad is None] == []
