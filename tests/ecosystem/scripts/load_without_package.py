"""Load a saved model where hf_hybrid, peft and the word lists cannot be imported, save it again, and load that."""

import json
import sys

sys.modules.update(dict.fromkeys(["hf_hybrid", "peft", "symspellpy", "vaderSentiment"]))

from transformers import AutoModel, AutoTokenizer, pipeline  # noqa: E402

directory, *texts = sys.argv[1:]


def compute_positive_scores(source):
    classify = pipeline("text-classification", source, trust_remote_code=True, device="cpu", top_k=None)
    return [next(item["score"] for item in prediction if item["label"] == "positive") for prediction in classify(texts)]


model = AutoModel.from_pretrained(directory, trust_remote_code=True)
batch = AutoTokenizer.from_pretrained(directory, trust_remote_code=True)(texts, padding=True, return_tensors="pt")
model.save_pretrained("again")
results = {
    "module": type(model).__module__,
    "AutoModel": model(**batch).logits.softmax(-1)[:, 1].tolist(),
    "pipeline": compute_positive_scores(directory),
    "saved again": compute_positive_scores("again"),
}
print(json.dumps(results))
