import shutil

import pytest
from transformers import AutoModel, AutoModelForSequenceClassification, Trainer

from hf_hybrid import BertForHybridRobustClassification, HybridTrainer, InputError, RobustnessCallback, add_lora


@pytest.fixture(params=["HybridTrainer", "Trainer"])
def build_trainer(request, build_arguments, tokenized_dataset, tokenizer):
    def build(model, **options):
        trainer_class = {"HybridTrainer": HybridTrainer, "Trainer": Trainer}[request.param]
        datasets = {"train_dataset": tokenized_dataset.select(range(8)), "processing_class": tokenizer}
        return trainer_class(model, build_arguments(**options), callbacks=[RobustnessCallback()], **datasets)

    return build


def read_files(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


def test_interrupted_save_leaves_the_previous_model(build_trainer, build_model, tmp_path, monkeypatch):
    build_trainer(build_model()).save_model()
    expected = read_files(tmp_path / "run")
    assert "training_args.bin" not in expected

    def interrupt(*args, **kwargs):
        raise KeyboardInterrupt

    trainer = build_trainer(build_model(id2label={0: "billing", 1: "shipping"}))
    monkeypatch.setattr("torch.save", interrupt)  # the Trainer's last write, after the weights and the tokenizer
    with pytest.raises(KeyboardInterrupt):
        trainer.save_model()
    assert read_files(tmp_path / "run") == expected


def test_card_does_not_replace_a_foreign_readme(build_trainer, build_model, tmp_path):
    trainer = build_trainer(build_model())
    (tmp_path / "run" / "README.md").write_text("mine")
    trainer.create_model_card()
    assert (tmp_path / "run" / "README.md").read_text() == "mine"


def test_card_has_metadata_and_no_path_of_a_deleted_checkpoint(build_trainer, trained_model_directory, tmp_path):
    source = shutil.copytree(trained_model_directory, tmp_path / "checkpoint-1")
    trainer = build_trainer(AutoModel.from_pretrained(source))
    shutil.rmtree(source)
    trainer.create_model_card(license="mit")
    card = (tmp_path / "run" / "README.md").read_text()
    assert "license: mit" in card and "pipeline_tag: text-classification" in card and "## Robustness" in card
    assert str(tmp_path) not in card


def test_hub_strategy_that_uploads_pickles_raises(build_trainer, build_model):
    trainer = build_trainer(build_model(), hub_strategy="checkpoint")
    trainer.args.push_to_hub = True  # set afterwards, so that no repository is created
    with pytest.raises(InputError, match="pickled optimizer state"):
        trainer.train()


def test_pushing_an_adapter_of_a_local_base_raises(build_trainer, build_model):
    with pytest.raises(InputError, match="merge_and_unload"):
        build_trainer(add_lora(build_model())).push_to_hub()


def test_overrides_of_a_trainer_subclass_still_run(build_model, build_arguments, tmp_path):
    class LoggingTrainer(Trainer):
        def _save(self, output_dir=None, state_dict=None):
            super()._save(output_dir, state_dict)
            (tmp_path / "saved").touch()

    LoggingTrainer(build_model(), build_arguments(), callbacks=[RobustnessCallback()]).save_model()
    assert (tmp_path / "saved").exists() and not (tmp_path / "run" / "training_args.bin").exists()


def test_output_of_an_earlier_run_with_a_standard_model_is_replaced(
    build_trainer, build_model, build_tiny_checkpoint, tmp_path
):
    standard_model = AutoModelForSequenceClassification.from_pretrained(build_tiny_checkpoint(head=True))
    for model in (standard_model, build_model()):
        trainer = build_trainer(model, max_steps=1, save_strategy="steps")
        trainer.train()
        trainer.save_model()
    for name in ("run", "run/checkpoint-1"):
        assert isinstance(AutoModel.from_pretrained(tmp_path / name), BertForHybridRobustClassification)


def test_adapter_does_not_replace_its_own_base(build_trainer, build_model, tmp_path):
    build_model().save_pretrained(tmp_path / "run")
    expected = read_files(tmp_path / "run")
    with pytest.raises(InputError, match="its own base model"):
        build_trainer(add_lora(AutoModel.from_pretrained(tmp_path / "run"))).save_model()
    assert read_files(tmp_path / "run") == expected
