"""Under `accelerate launch`: train after evaluating, shard a model, and run the example. Each rank reports."""

import json
import runpy
import sys
from pathlib import Path

from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.fsdp import fully_shard
from transformers import AutoModel, Trainer, TrainingArguments

from hf_hybrid import Example, HybridTrainer, RobustnessCallback, add_lora
from hf_hybrid.training.distributed_prediction import predict_label_ids
from hf_hybrid.training.weight_averaging import copy_starting_weights, interpolate_weights


def sum_weights(model):
    return {name: weight.double().sum().item() for name, weight in model.named_parameters()}


trained_model_directory, backbone, rows_file, example_path = sys.argv[1:]
model = AutoModel.from_pretrained(trained_model_directory, aim=0.1)
rows = [{**row, **model.tokenizer(row["text"])} for row in map(json.loads, Path(rows_file).read_bytes().splitlines())]
arguments = TrainingArguments(
    "backbone",
    use_cpu=True,
    max_steps=3,
    learning_rate=1e-2,
    gradient_accumulation_steps=2,
    activation_checkpointing=True,
    ddp_find_unused_parameters=False,
    train_sampling_strategy="group_by_length",
    save_strategy="no",
)
trainer = Trainer(model, arguments, None, rows, rows * 3, model.tokenizer, callbacks=[RobustnessCallback()])
report = {"world_size": arguments.world_size, "metrics": trainer.evaluate()}
trainer.train()
report["weights"] = sum_weights(model)

model = AutoModel.from_pretrained(trained_model_directory)
trainer = HybridTrainer(model, arguments, train_dataset=rows, weight_averaging=0.5)
trainer.predict(rows[:4])
trainer.train()
report["averaged_weights"] = sum_weights(model)

examples, starting_weights = [Example(row["text"]) for row in rows], copy_starting_weights(model)
sharded_model = AutoModel.from_pretrained(trained_model_directory)
mesh = init_device_mesh("cpu", (arguments.world_size,))
for module in (*sharded_model.base_model.encoder.layer, sharded_model):
    fully_shard(module, mesh=mesh)
predict_label_ids(sharded_model, model.tokenizer, examples, arguments)
interpolate_weights(sharded_model, starting_weights, 1.0)
report["sharded_weights"] = {
    name: weight.full_tensor().double().sum().item() for name, weight in sharded_model.named_parameters()
}
report["predictions"] = [
    predict_label_ids(item, model.tokenizer, examples, arguments) for item in (model, sharded_model)
]

aspect_rows = [{"text": row["text"], "label": row["label"], "aspect": row["text"].split()[1]} for row in rows]
model = add_lora(AutoModel.from_pretrained(trained_model_directory, aim=0.1))
HybridTrainer(model, arguments, train_dataset=aspect_rows, rules=[]).train()
report["tagger_weights"] = {name: total for name, total in sum_weights(model).items() if "original_module" not in name}
Path(f"rank{arguments.process_index}.json").write_text(json.dumps(report))

sys.argv = [example_path, "--model_name_or_path", backbone, "--train_file", rows_file, "--output_dir", "example"]
sys.argv += ["--max_steps", "3", "--per_device_train_batch_size", "4", "--lora", "--activation_checkpointing"]
runpy.run_path(example_path, run_name="__main__")
