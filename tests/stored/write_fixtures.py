"""Write the fixtures of one release, with the outputs that the release computes for them.

Run it once for each release, with a checkout of the release on PYTHONPATH, and commit the output directory:

    PYTHONPATH=RELEASE_CHECKOUT python tests/stored/write_fixtures.py tests/stored/releases/VERSION

Each fixture is one zip archive, so linters and renames do not modify its contents. `tokenizers/` contains the tokenizer
files that fixtures share. `manifest.json` contains the inputs and the expected outputs.
"""

import gzip
import json
import re
import sys
from argparse import ArgumentParser
from contextlib import chdir, suppress
from hashlib import sha256
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np
import onnx
import torch
import transformers
from rapidfuzz.distance import OSA
from safetensors.torch import save_file

import hf_hybrid
from hf_hybrid import BertForHybridRobustClassification, Example, HybridTrainer, NgramClassifier, load_classifier
from hf_hybrid.cli.main import main
from hf_hybrid.model.spelling import english_words
from hf_hybrid.training.job import Job
from hf_hybrid.training.tuning import tune

FORMAT_VERSION = hf_hybrid.HybridNoiseConfig().format_version
LABELS = ["negative", "neutral", "positive"]
BACKBONES = ("bert", "distilbert", "roberta", "xlm-roberta", "modernbert")
POSITION_COUNT = 66
TOKENIZER_FILES = ("tokenizer.json", "tokenizer_config.json", "added_tokens.json", "word_counts.json.gz")
# The BiLSTM heads have a fixed width and up to 3.5 MB of weights. Periodic values compress to about 1% of that.
# The period is prime, so that it divides no tensor dimension and adjacent rows differ.
WEIGHT_PERIOD = 251
# Non-default values, so that a renamed config field changes the output.
CONFIG_OVERRIDES = {"alpha": 0.4, "rule_rank": 2, "valence_weight": 1.3, "arousal_weight": 0.8, "dominance_weight": 0.6}

# More than 512 tokens, which is the largest token limit of any fixture.
LONG_TEXT = "The staff were not rude and the room was realy clean. " * 50 + "But the pasta was terrivle, not good."
SENTENCES = [
    "The food was good.",
    "The servcie was terrivle and the room was awfull.",
    "Sooooo goooood, I LOVED iT, gr8 f00d",
    "we met priya and rahul at nandos, and marc was rude",
    "our host matteo was very kind",
    "Dinner with Priya was excelent and the room was good.",
    "the food wasn?t good and we don;t like the room",
    "A really cold room 😍 but the staff 😡👎 :(",
    "I didn t like it and it wasnt good",
    "It isnâ€™t bad, we don’t mind and I can`t complain",
    "The food was not good, but the staff were never rude.",
    "Oh great, not only cheap but far from clean. Thanks!",
    "@marc see https://example.com/menu #bestfood",
    "yeh movie bilkul acchi nahi hai yaar",
    "padam nalla illa, romba mokka bro",
    LONG_TEXT,
]
if FORMAT_VERSION >= 2:  # Format 2 added these negators and the Indic vowel signs, for models of either format.
    SENTENCES += ["bhai yeh khana accha nai hai", "intha padam nalla ila thala", "yeh movie अच्छी nahi hai"]
EXAMPLES = {
    "sentences": [{"text": text} for text in SENTENCES],
    "aspects": [
        {"text": "The food was good but the service was not.", "aspect": "food"},
        {"text": "The food was good but the service was not.", "aspect": "service"},
        {"text": "The servcie was terrivle 😡 and the room was awfull.", "aspect": "servcie"},
        {"text": "priya didn t like the wine list, it wasnt good", "aspect": "wine list"},
        {"text": "The Room was cold, but the other [ room ] isnâ€™t bad.", "aspect": "room"},
        {"text": "The seafood was never fresh.", "aspect": "food"},
        {"text": "our host matteo was very kind, but the food wasn?t good", "aspect": "host"},
        {"text": "It was not cheap.", "aspect": "price"},
        {"text": "khana bilkul accha nahi hai yaar", "aspect": "khana"},
        {"text": "padam nalla illa, romba mokka bro", "aspect": "padam"},
        {"text": LONG_TEXT, "aspect": "pasta"},
    ],
}
# For expected values from an in-memory model, which truncates a long pair differently from `load_classifier`.
EXAMPLES["short_aspects"] = [example for example in EXAMPLES["aspects"] if example["text"] != LONG_TEXT]
TRAINING_ROWS = [
    {"text": f"The {noun} was {opinion}.", "label": label}
    for noun in ("food", "room", "service", "wine", "pasta")
    for label, opinions in zip(
        LABELS, [("terrible", "not good"), ("average", "as usual"), ("really great", "not bad")], strict=True
    )
    for opinion in opinions
]
# One batch contains every row, so that the result does not depend on the sampler's order.
TRAINING_ARGUMENTS = {
    "max_steps": 4,
    "learning_rate": 2e-3,
    "weight_decay": 0.01,
    "per_device_train_batch_size": len(TRAINING_ROWS),
    "use_cpu": True,
    "disable_tqdm": True,
}
CHECKPOINT_STEP = 2


def write_json(path, content):
    Path(path).write_text(json.dumps(content, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


def write_rows(path, rows):
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")


def run_command(arguments):
    if exit_status := main(arguments):
        raise RuntimeError(f"hf-hybrid {arguments} returned exit status {exit_status}")


def build_word_counts():
    """Return the dictionary entries that are frequent, or within edit distance 1 of a word in EXAMPLES."""
    texts = " ".join(row["text"] for rows in [*EXAMPLES.values(), TRAINING_ROWS] for row in rows)
    words = set(re.findall(r"[a-z]+", texts.lower()))
    counts = english_words()
    frequent_words = set(sorted(counts, key=counts.get, reverse=True)[:500])
    return {
        entry: count
        for entry, count in counts.items()
        if entry in frequent_words or any(OSA.distance(entry, word, score_cutoff=1) <= 1 for word in words)
    }


def write_backbone(model_type):
    """Save a random standard encoder and a tokenizer of its type in the directory `base_<model_type>`."""
    tokenizer = {
        "bert": transformers.BertTokenizer,
        "distilbert": lambda: transformers.DistilBertTokenizer(do_lower_case=False),
        "xlm-roberta": transformers.XLMRobertaTokenizer,
    }.get(model_type, transformers.RobertaTokenizer)()
    words = re.findall(r"[a-z]+", " ".join(row["text"] for rows in EXAMPLES.values() for row in rows).lower())
    corpus = [
        " ".join(sorted(set(words) & set(english_words()))),
        " ".join(f"{character} a{character}" for character in [*map(chr, range(33, 127)), *"’â€™"]),
        *(row["text"] for row in TRAINING_ROWS),
    ]
    tokenizer = tokenizer.train_new_from_iterator([corpus * 2], 450, show_progress=False)
    settings = {"hidden_size": 8, "num_hidden_layers": 2, "num_attention_heads": 2}
    settings["max_position_embeddings"] = POSITION_COUNT
    settings["hidden_dim" if model_type == "distilbert" else "intermediate_size"] = 16
    if model_type == "modernbert":
        settings |= dict.fromkeys(("cls_token_id", "bos_token_id"), tokenizer.cls_token_id)
        settings |= dict.fromkeys(("sep_token_id", "eos_token_id"), tokenizer.sep_token_id)
        settings["local_attention"] = 8
    config = transformers.AutoConfig.for_model(
        model_type, vocab_size=len(tokenizer), pad_token_id=tokenizer.pad_token_id, **settings
    )
    backbone = transformers.AutoModel.from_config(config)
    randomize_parameters(backbone)
    backbone.save_pretrained(f"base_{model_type}")
    tokenizer.save_pretrained(f"base_{model_type}")


@torch.no_grad()
def make_periodic(tensor):
    """Overwrite `tensor` with repetitions of its first WEIGHT_PERIOD elements."""
    values = tensor.flatten()
    tensor.copy_(values[torch.arange(len(values)) % WEIGHT_PERIOD].view_as(tensor))


@torch.no_grad()
def randomize_parameters(model):
    """Give each trainable parameter random values, at a scale that does not saturate the softmax."""
    for name, parameter in model.named_parameters():
        if not parameter.requires_grad:
            continue
        if ".grams." in name:  # the head multiplies these logits by 64
            parameter.normal_(std=0.02)
        elif "joint_attention.score" in name:  # at the default scale, the queries barely affect the output
            parameter.normal_(std=0.6)
        elif name.endswith("gamma"):
            parameter.uniform_(0.5, 2.0)
        elif parameter.dim() == 1:
            parameter.normal_(mean=float(name.endswith("weight")), std=0.2)
        elif "embeddings" in name or ".letters." in name:
            parameter.normal_(std=1.0 if "word" in name or "tok_" in name else 0.5)
        elif "to_labels" in name and model.config.head == "aen":
            parameter.normal_(std=0.01)
        else:
            parameter.normal_(std=1.2 / parameter[0].numel() ** 0.5)
        if "word_embeddings" not in name and "tok_embeddings" not in name:
            make_periodic(parameter)


def compute_model_probabilities(model, tokenizer, example_set):
    rows = []
    for example in EXAMPLES[example_set]:
        texts = example["text"], example.get("aspect")
        inputs = tokenizer(*texts, truncation=True, max_length=POSITION_COUNT, return_tensors="pt")
        with torch.no_grad():
            rows.append(model.eval()(**inputs).logits.softmax(-1)[0].numpy())
    return np.array(rows)


def compute_saved_probabilities(directory, example_set):
    """Predict one example at a time, because int8 activation ranges depend on the whole batch."""
    classifier = load_classifier(directory, exact=True)
    return np.concatenate([classifier.probabilities([Example(**example)]) for example in EXAMPLES[example_set]])


def round_probabilities(probabilities):
    return np.round(probabilities.astype(float), 6).tolist()


def remove_stack_traces(path):
    """Remove the ONNX node metadata in which the exporter records absolute source paths."""
    graph = onnx.load(path)
    for node in [*graph.graph.node, *(node for function in graph.functions for node in function.node)]:
        del node.metadata_props[:]
    onnx.save(graph, path)


def convert_pickles(directory):
    """Replace a Trainer checkpoint's pickles with safetensors and JSON. The test does not need the RNG state."""
    optimizer = torch.load(directory / "optimizer.pt", weights_only=True)
    tensors = {f"{index}.{key}": value for index, state in optimizer["state"].items() for key, value in state.items()}
    save_file(tensors, directory / "optimizer.safetensors")
    write_json(directory / "optimizer.json", optimizer["param_groups"])
    write_json(directory / "scheduler.json", torch.load(directory / "scheduler.pt", weights_only=True))
    for name in ("optimizer.pt", "scheduler.pt", "rng_state.pth", "training_args.bin"):
        (directory / name).unlink(missing_ok=True)


class PeriodicStateCallback(transformers.TrainerCallback):
    """Make the head's weights and optimizer moments compressible before the checkpoint is saved."""

    def on_step_end(self, args, state, control, model, optimizer, **kwargs):
        if state.global_step == CHECKPOINT_STEP:
            for parameter in model.classifier.parameters():
                for tensor in (parameter, *optimizer.state[parameter].values()):
                    make_periodic(tensor)


class FixtureWriter:
    """Builds each fixture in the working directory, under a relative path, and archives it in `output_directory`."""

    def __init__(self, output_directory):
        self.output_directory = output_directory
        self.word_counts = build_word_counts()
        self.fixtures = {}
        local_paths = (Path.cwd(), Path.home(), sys.prefix, sys.base_prefix, Path(hf_hybrid.__file__).parents[1])
        self.local_paths = [f"{path}/".encode() for path in local_paths]

    def write_archive(self, name, files):
        with ZipFile(self.output_directory / name, "w") as archive:
            for file_name, content in sorted(files.items()):
                uncompressed = gzip.decompress(content) if file_name.endswith(".gz") else content
                if matches := [path for path in self.local_paths if path in uncompressed]:
                    raise ValueError(f"{file_name} in {name} contains the local paths {matches}")
                archive.writestr(ZipInfo(file_name), content, ZIP_DEFLATED, 9)

    def store_fixture(self, name, kind, include_code=False, **entry):
        """Archive the directory `name`, and add `kind` and `entry` to the manifest."""
        excluded_suffixes = {".html"} if include_code else {".html", ".py", ".md"}
        files = {path.name: path.read_bytes() for path in Path(name).iterdir() if path.suffix not in excluded_suffixes}
        if tokenizer_files := {key: files.pop(key) for key in TOKENIZER_FILES if key in files}:
            entry["tokenizer"] = f"tokenizers/{sha256(b''.join(tokenizer_files.values())).hexdigest()[:12]}.zip"
            self.write_archive(entry["tokenizer"], tokenizer_files)
        self.write_archive(f"{name}.zip", files)
        self.fixtures[name] = {"kind": kind, **entry}

    def store_model(self, name, kind, example_set="sentences", **entry):
        probabilities = round_probabilities(compute_saved_probabilities(name, example_set))
        self.store_fixture(name, kind, examples=example_set, probabilities=probabilities, **entry)

    def store_lora_model(self, name, kind, example_set, model, tokenizer, **entry):
        """Take the expected output from the in-memory `model`, and record whether this release can reload it."""
        expected = compute_model_probabilities(model, tokenizer, example_set)
        try:
            is_reloadable = np.allclose(compute_saved_probabilities(name, example_set), expected, atol=1e-5)
        except (hf_hybrid.InputError, KeyError, RuntimeError) as error:
            print(f"Reloading {name} raised {error!r}", file=sys.stderr)
            is_reloadable = False
        entry |= {"reloadable_by_writer": is_reloadable, "probabilities": round_probabilities(expected)}
        self.store_fixture(name, kind, examples=example_set, **entry)

    def build_model(self, base="base_bert", **settings):
        model = BertForHybridRobustClassification.from_pretrained(
            base, id2label=dict(enumerate(LABELS)), **CONFIG_OVERRIDES | settings
        )
        model.set_tokenizer(model.tokenizer, self.word_counts)
        randomize_parameters(model)
        return model

    def write_checkpoints(self):
        settings_by_name = {
            "pooled": {},
            "pooled_first_token": {"pooling": "first"},
            "pooled_aspect": {"needs_aspect": True},
            "aen": {"head": "aen", "needs_aspect": True},
            "bilstm": {"head": "bilstm"},
            "bilstm_cnn": {"head": "bilstm-cnn"},
            **{model_type: {"base": f"base_{model_type}"} for model_type in BACKBONES[1:]},
            "roberta_aspect": {"base": "base_roberta", "needs_aspect": True},
        }
        for name, settings in settings_by_name.items():
            self.build_model(**settings).save_pretrained(name)
            self.store_model(name, "checkpoint", "aspects" if settings.get("needs_aspect") else "sentences")
        self.build_model().save_pretrained("remote_code")
        self.store_model("remote_code", "checkpoint", include_code=True)

    def write_adapters(self):
        """For each head, write an adapter on the standard encoder, and a merged checkpoint as `train --lora` does."""
        for head in ("pooled", "aen", "bilstm", "bilstm-cnn"):
            name, example_set = head.replace("-", "_"), "short_aspects" if head == "aen" else "sentences"
            model = BertForHybridRobustClassification.from_pretrained(
                "base_bert", id2label=dict(enumerate(LABELS)), head=head, needs_aspect=head == "aen", **CONFIG_OVERRIDES
            )
            tokenizer = model.tokenizer
            model = hf_hybrid.add_lora(model, r=2, lora_alpha=1)
            randomize_parameters(model)
            model.save_pretrained(f"{name}_adapter")
            self.store_lora_model(f"{name}_adapter", "adapter", example_set, model, tokenizer, requires=["base_bert"])
            model = model.merge_and_unload()
            model.set_tokenizer(tokenizer, self.word_counts)
            model.save_pretrained(f"{name}_merged")
            self.store_lora_model(f"{name}_merged", "checkpoint", example_set, model, tokenizer)

    def write_word_vector_models(self):
        words = sorted(set(re.findall(r"[a-z]+|[.,]", " ".join(SENTENCES).lower())) & {*self.word_counts, ".", ","})
        lines = [" ".join([word, *(f"{value:.3f}" for value in torch.randn(12))]) for word in words]
        Path("vectors.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
        write_rows("aspects.jsonl", [{**row, "aspect": row["text"].split()[1]} for row in TRAINING_ROWS])
        for head, example_set, train_file in (
            ("aen", "aspects", "aspects.jsonl"),
            ("bilstm-cnn", "sentences", "data/rows.jsonl"),
        ):
            name = f"{head.replace('-', '_')}_vectors"
            options = f"--head {head} --vectors vectors.txt --train {train_file} --epochs 1 --rules none"
            run_command(f"train --model base_bert --output trained_{name} {options}".split())
            model = BertForHybridRobustClassification.from_pretrained(f"trained_{name}")
            model.set_tokenizer(model.tokenizer, self.word_counts)
            model.get_input_embeddings().requires_grad_(False)
            randomize_parameters(model)
            model.save_pretrained(name)
            self.store_model(name, "checkpoint", example_set)

    def write_onnx_exports(self):
        for name, source, options in (
            ("onnx_fp32", "pooled", []),
            ("onnx_int8", "pooled", ["--int8"]),
            ("onnx_fp32_aspect", "pooled_aspect", []),
        ):
            run_command(["export", source, "--output", name, *options])
            remove_stack_traces(f"{name}/hybrid.onnx")
            self.store_model(name, "onnx", self.fixtures[source]["examples"])

    def write_ngram_model(self):
        noisy_texts = [text for text in SENTENCES if text != LONG_TEXT]  # so that their tokens are in the vocabulary
        texts = [row["text"] for row in TRAINING_ROWS] + noisy_texts
        labels = [row["label"] for row in TRAINING_ROWS] + [LABELS[index % 3] for index in range(len(noisy_texts))]
        NgramClassifier.fit(texts, labels, order=3, alpha=5.0).save("ngram")
        self.store_model("ngram", "ngram")

    def write_trainer_checkpoints(self):
        """Store an intermediate checkpoint of a deterministic run, and the probabilities at the end of that run."""
        rows = [{**row, "label": LABELS.index(row["label"])} for row in TRAINING_ROWS]
        # Format 1 trained bilstm-cnn with a random branch for each row, so that run is not deterministic.
        for head in ("pooled", "bilstm-cnn" if FORMAT_VERSION >= 2 else "bilstm"):
            name = f"trainer_{head.replace('-', '_')}"
            model = self.build_model(head=head, sigma=0.0, aim=0.0)
            for module in model.modules():
                if isinstance(module, torch.nn.Dropout):
                    module.p = 0.0
            arguments = transformers.TrainingArguments(f"run_{name}", save_steps=CHECKPOINT_STEP, **TRAINING_ARGUMENTS)
            HybridTrainer(model, arguments, train_dataset=rows, rules=(), callbacks=[PeriodicStateCallback()]).train()
            convert_pickles(Path(f"run_{name}/checkpoint-{CHECKPOINT_STEP}").rename(name))
            model.save_pretrained(f"final_{name}")
            self.store_model(
                name,
                "trainer",
                requires=["data"],
                training_arguments=TRAINING_ARGUMENTS,
                final_probabilities=round_probabilities(compute_saved_probabilities(f"final_{name}", "sentences")),
            )

    def write_searches(self):
        """Write a search that stopped between trials, with best.json, and one that was interrupted within a trial."""
        command = "tune --model pooled --train data/rows.jsonl --folds 2 --epochs 1 --rules typo"
        run_command(f"{command} --output search_stopped --trials 2".split())

        def interrupt_search(line):
            if line.startswith("Trial 2, fold 1"):
                raise KeyboardInterrupt

        job = Job(model_name_or_path="base_bert", train_file="data/rows.jsonl", rules="typo")
        with suppress(KeyboardInterrupt):
            tune(job, "search_interrupted", interrupt_search, trials=2, folds=2, num_train_epochs=1.0)
        for name, model, trial_count in (("search_stopped", "pooled", 3), ("search_interrupted", "base_bert", 2)):
            resume_command = f"{command.replace('pooled', model)} --output {name} --trials {trial_count}"
            self.store_fixture(
                name, "search", requires=[model, "data"], command=resume_command, trial_count=trial_count
            )

    def write_reports(self):
        command = "evaluate pooled ngram data/rows.jsonl --rules typo,negation --no-challenge"
        run_command([*command.split(), "--output", "report"])
        report = json.loads(Path("report/report.json").read_text(encoding="utf-8"))
        module = "thresholds" if find_spec("hf_hybrid.evaluation.thresholds") else "limits"  # renamed in 0.2.0
        find_breaches = import_module(f"hf_hybrid.evaluation.{module}").breaches
        thresholds = [
            {"minima": minima, "maxima": maxima, "breach_count": len(list(find_breaches(report, minima, maxima)))}
            for minima, maxima in (
                ({"accuracy": 0.0, "stability": 0.0}, {"": 1.0, "clean": 1.0, "typo": 1.0}),
                ({"accuracy": 0.8}, {}),
                ({"stability": 1.0}, {}),
                ({}, {"": 0.0}),
                ({}, {"negation": 0.0, "absent": 1.0}),
            )
        ]
        self.store_fixture(
            "report", "report", requires=["pooled", "ngram", "data"], command=command, thresholds=thresholds
        )
        for name, arguments in (
            ("explanation_text", ["The servcie was not good, but really cheap 😍"]),
            ("explanation_file", ["--file", "data/rows.jsonl", "--rules", "typo"]),
        ):
            arguments = ["explain", "pooled", *arguments]
            run_command([*arguments, "--output", name])
            self.store_fixture(name, "explanation", requires=["pooled", "data"], arguments=arguments)

    def write_all_fixtures(self):
        transformers.set_seed(FORMAT_VERSION)
        (self.output_directory / "tokenizers").mkdir(parents=True)
        for model_type in BACKBONES:
            write_backbone(model_type)
        self.store_fixture("base_bert", "input")
        Path("data").mkdir()
        write_rows("data/rows.jsonl", TRAINING_ROWS)
        self.store_fixture("data", "input")
        self.write_checkpoints()
        self.write_adapters()
        self.write_word_vector_models()
        self.write_ngram_model()
        self.write_trainer_checkpoints()
        self.write_searches()
        self.write_reports()
        self.write_onnx_exports()
        manifest = {"format_version": FORMAT_VERSION, "labels": LABELS, "examples": EXAMPLES, "fixtures": self.fixtures}
        write_json(self.output_directory / "manifest.json", manifest)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("output_directory", type=Path, help="must not exist: fixtures are never regenerated")
    output_directory = parser.parse_args().output_directory.resolve()
    if output_directory.exists():
        parser.error(f"output_directory {output_directory} already exists")
    with TemporaryDirectory() as working_directory, chdir(working_directory):
        FixtureWriter(output_directory).write_all_fixtures()
