import pytest
import torch
from transformers import AutoModel, TrainerCallback, set_seed

from hf_hybrid import HybridTrainer, add_lora
from hf_hybrid.training.defaults import RECIPES

FRACTION = RECIPES["pretrained"].weight_averaging


class StopAtSecondStep(TrainerCallback):
    def on_step_end(self, args, state, control, **kwargs):
        control.should_training_stop = state.global_step == 2


@pytest.fixture
def train_model(trained_model_directory, build_arguments, reviews):
    def train(lora=False, checkpoint=None, arguments=None, **options):
        set_seed(0)
        model = AutoModel.from_pretrained(checkpoint or trained_model_directory, aim=0)
        arguments = build_arguments(max_steps=4, **arguments or {})
        trainer = HybridTrainer(
            add_lora(model) if lora else model, arguments, None, reviews[:16], reviews[:8], **options
        )
        trainer.train(checkpoint)
        return trainer

    return train


def get_weights(model):
    return dict((model.merge_and_unload() if hasattr(model, "peft_config") else model).named_parameters())


@pytest.mark.parametrize("options", [{}, {"lora": True}, {"callbacks": [StopAtSecondStep]}])
def test_final_weights_interpolate_starting_and_trained_weights(train_model, trained_model_directory, options):
    starting = get_weights(AutoModel.from_pretrained(trained_model_directory))
    trained, actual = (get_weights(train_model(weight_averaging=value, **options).model) for value in (0, 0.4))
    expected = {name: 0.4 * starting[name] + 0.6 * trained[name] for name in starting}
    torch.testing.assert_close(actual, expected, atol=1e-6, rtol=0)
    assert max((trained[name] - starting[name]).abs().max() for name in starting) > 1e-3


def test_default_fraction_depends_on_the_starting_model(train_model, build_model, build_arguments, reviews):
    assert train_model().recipe.weight_averaging == FRACTION
    assert HybridTrainer(build_model(), build_arguments(), train_dataset=reviews[:8]).recipe.weight_averaging == 0


def test_last_evaluation_scores_the_averaged_weights(train_model):
    trainer = train_model(weight_averaging=0.5, arguments={"eval_strategy": "epoch"})
    logged_losses = [entry["eval_loss"] for entry in trainer.state.log_history if "eval_loss" in entry]
    assert trainer.model.config.robustness_table
    assert trainer.evaluate()["eval_loss"] == logged_losses[-1]


def test_resumed_run_averages_with_the_original_weights(train_model, tmp_path):
    expected = get_weights(
        train_model(weight_averaging=0.4, arguments={"save_strategy": "steps", "save_steps": 2}).model
    )
    for step in (2, 4):
        actual = get_weights(train_model(checkpoint=str(tmp_path / "run" / f"checkpoint-{step}")).model)
        torch.testing.assert_close(actual, expected, atol=0, rtol=0)
