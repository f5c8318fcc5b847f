"""Load adapters in each supported way, and print their probabilities."""

import json
import sys

from peft import PeftConfig, PeftModel

from hf_hybrid import BertForHybridRobustClassification, Example, load_classifier

texts, *directories = sys.argv[1:]
texts = json.loads(texts)


def compute_scores(model):
    return model(**model.tokenizer(texts, padding=True, return_tensors="pt")).logits.softmax(-1)[:, 0].tolist()


results = {}
for directory in directories:
    base = PeftConfig.from_pretrained(directory).base_model_name_or_path
    base = BertForHybridRobustClassification.from_pretrained(base, num_labels=3, alpha=0.3)
    wrapped, classifier = PeftModel.from_pretrained(base, directory), load_classifier(directory, exact=True)
    results[directory] = {
        "labels": classifier.labels,
        "PeftModel": compute_scores(wrapped),
        "from_pretrained": compute_scores(BertForHybridRobustClassification.from_pretrained(directory)),
        "load_classifier": classifier.probabilities([Example(text) for text in texts])[:, 0].tolist(),
    }
    wrapped.merge_and_unload().save_pretrained("merged")
    results[directory]["merged"] = compute_scores(BertForHybridRobustClassification.from_pretrained("merged"))
print(json.dumps(results))
