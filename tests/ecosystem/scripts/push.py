"""Push from the model, the Trainer and the example_path, load each again, and print the logits on both sides."""

import json
import runpy
import sys
from pathlib import Path

from transformers import AutoModel, AutoTokenizer, Trainer, TrainingArguments

from hf_hybrid import RobustnessCallback

trained_model_directory, backbone, rows_file, example_path = sys.argv[1:]


def compute_logits(model):
    return model.eval()(**model.tokenizer("Not realy a good film 😡", return_tensors="pt")).logits[0].tolist()


model, tokenizer = AutoModel.from_pretrained(trained_model_directory), AutoTokenizer.from_pretrained(backbone)
rows = [{**row, **tokenizer(row["text"])} for row in map(json.loads, Path(rows_file).read_bytes().splitlines())]
for directory in ("trainer", "example"):
    Path(directory).mkdir()
    Path(directory, ".env").write_text("TOKEN=placeholder-token")
    Path(directory, "private.jsonl").write_text("{}")
hub_options = {"push_to_hub": True, "hub_model_id": "local/trainer", "hub_token": "placeholder-token"}
arguments = TrainingArguments("trainer", max_steps=2, save_steps=1, eval_strategy="epoch", use_cpu=True, **hub_options)
trainer = Trainer(model, arguments, None, rows, rows, tokenizer, callbacks=[RobustnessCallback()])
trainer.train()
trainer.push_to_hub()
model.push_to_hub("local/model")

sys.argv = [example_path, "--model_name_or_path", backbone, "--train_file", rows_file, "--output_dir", "example"]
sys.argv += ["--max_steps", "2", "--save_steps", "1", "--push_to_hub", "--hub_model_id", "local/example"]
sys.argv += ["--hub_strategy", "every_save", "--hub_token", "placeholder-token"]
runpy.run_path(example_path, run_name="__main__")

models = {"model": model, "trainer": model, "example": AutoModel.from_pretrained("example")}
print(
    json.dumps(
        {
            name: [compute_logits(models[name]), compute_logits(AutoModel.from_pretrained(f"local/{name}"))]
            for name in models
        }
    )
)
