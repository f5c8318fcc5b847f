"""Predict with ONNX Runtime. Imports neither torch nor Transformers."""

import json
import os
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from threading import Lock

import numpy as np
import onnxruntime
import tokenizers

from ..errors import InputError
from ..model.input_packing import pack_token_tables
from ..model.input_preprocessor import Preprocessor
from .base import EncoderClassifier
from .hardware import get_thread_limit
from .model_formats import GRAPH_FILE
from .tokenization import TokenRow, batch_by_length

BATCH_TOKENS = 1024
QUANTIZED_OPERATOR_PREFIX = b"DynamicQuantize"  # of the operators that quantize activations at run time
TASK_TOKENS = 2048  # the tokens that a worker thread preprocesses at once
EXACT_INPUT = "exact"  # the input that disables a graph's early exits
# On a CPU, SkipLayerNormalization takes five times as long as the Add and LayerNormalization that it replaces.
DISABLED_OPTIMIZERS = ("SkipLayerNormFusion",)


class GraphRunner:
    """Preprocesses rows and runs an ONNX graph on them, within `get_thread_limit()` threads.

    A small call uses all threads for each operator. A large call gives each thread its own batches, so that one
    thread's preprocessing in Python overlaps with the computation of the others.

    An int8 graph runs on one text at a time. It quantizes each tensor with one scale, so in a batch a text's logits
    would depend on the other texts.

    Args:
        graph (`Path` or `bytes`): The ONNX file, or its contents.
        preprocessor (`Preprocessor`): The model's preprocessor.
        exact (`bool`): Whether to disable early exits.
        exits_need_aspect (`bool`): Whether the exit heads were fitted on texts with an aspect, or without one. A row
            of the other kind does not exit.
    """

    def __init__(
        self, graph: Path | bytes, preprocessor: Preprocessor, exact: bool = False, exits_need_aspect: bool = False
    ) -> None:
        self.graph, self.preprocessor = graph, preprocessor
        self.exact, self.exits_need_aspect = exact, exits_need_aspect
        self.is_quantized = QUANTIZED_OPERATOR_PREFIX in (graph.read_bytes() if isinstance(graph, Path) else graph)
        self._session_by_thread_count: dict[int, onnxruntime.InferenceSession] = {}
        self._lock = Lock()

    def __reduce__(self) -> tuple[type, tuple[Path | bytes, Preprocessor, bool, bool]]:
        # A session cannot be copied.
        return type(self), (self.graph, self.preprocessor, self.exact, self.exits_need_aspect)

    def get_session(self, thread_count: int) -> onnxruntime.InferenceSession:
        """Return the session whose operators use `thread_count` threads, and create it on first use."""
        with self._lock:
            if thread_count not in self._session_by_thread_count:
                options = onnxruntime.SessionOptions()
                options.intra_op_num_threads = thread_count
                self._session_by_thread_count[thread_count] = onnxruntime.InferenceSession(
                    self.graph, options, ["CPUExecutionProvider"], disabled_optimizers=DISABLED_OPTIMIZERS
                )
            return self._session_by_thread_count[thread_count]

    def compute_logits(self, rows: Sequence[TokenRow]) -> np.ndarray:
        """Return the graph's output for at least one row."""
        thread_count = get_thread_limit()
        tasks = list(batch_by_length([len(row["input_ids"]) for row in rows], TASK_TOKENS))
        task_rows = [[rows[index] for index in indices] for indices in tasks]
        if len(tasks) < 2 * thread_count:
            return _restore_order(tasks, list(map(partial(self._run_task, thread_count), task_rows)))
        with ThreadPoolExecutor(thread_count) as pool:
            return _restore_order(tasks, list(pool.map(partial(self._run_task, 1), task_rows)))

    def _run_task(self, thread_count: int, rows: list[TokenRow]) -> np.ndarray:
        session, pad_token_id = self.get_session(thread_count), self.preprocessor.settings.pad_token_id
        type_rows = [row["token_type_ids"] for row in rows] if "token_type_ids" in rows[0] else None
        tables = self.preprocessor.build_token_tables([row["input_ids"] for row in rows], type_rows)
        batches = list(batch_by_length([len(table) for table in tables], 1 if self.is_quantized else BATCH_TOKENS))
        input_names, outputs = [entry.name for entry in session.get_inputs()], []
        for indices in batches:
            values = pack_token_tables([tables[index] for index in indices], pad_token_id, share_rows=False)._asdict()
            if EXACT_INPUT in input_names:
                has_aspects = (self.preprocessor.is_pair(rows[index]["input_ids"]) for index in indices)
                values[EXACT_INPUT] = np.array(self.exact or set(has_aspects) != {self.exits_need_aspect})
            outputs += session.run(None, {name: values[name] for name in input_names})
        return _restore_order(batches, outputs)


class OnnxClassifier(EncoderClassifier):
    """Classifies with an export on ONNX Runtime's CPU provider. Spelling repair and tagging run in Python.

    Args:
        directory (`str` or `os.PathLike`): The output of `hf-hybrid export`.
        exact (`bool`): Whether to disable the early exits of an int8 export.
        use_aspect (`bool`, *optional*): See `load_classifier`.
    """

    def __init__(self, directory: str | os.PathLike[str], exact: bool = False, use_aspect: bool | None = None) -> None:
        if not tokenizers.__version__.startswith("0."):
            raise InputError(f'tokenizers {tokenizers.__version__} is not supported: run `pip install "tokenizers<1"`')
        config = json.loads(Path(directory, "config.json").read_bytes())
        preprocessor = Preprocessor.from_directory(Path(directory))
        names = config.get("id2label") or {"0": "LABEL_0", "1": "LABEL_1"}  # Transformers omits the default
        labels = [str(names[str(index)]) for index in range(len(names))]
        tokenizer_config = json.loads(Path(directory, "tokenizer_config.json").read_bytes())
        max_length = min(preprocessor.settings.max_tokens, tokenizer_config.get("model_max_length") or sys.maxsize)
        super().__init__(config, labels, preprocessor.backend, max_length, use_aspect)
        self.has_token_types = config["text_config"].get("type_vocab_size", 0) > 1
        # Sessions are created on demand. Keeping the contents protects them from a later export to `directory`.
        path = Path(directory, GRAPH_FILE).absolute()
        graph = path if Path(f"{path}.data").exists() else path.read_bytes()
        self.runner = GraphRunner(graph, preprocessor, exact, self.was_trained_on_aspects)
        session = self.runner.get_session(get_thread_limit())  # reports a damaged file now
        self.has_approximate_scores = not exact and any(entry.name == EXACT_INPUT for entry in session.get_inputs())

    def compute_logits(self, rows: Sequence[TokenRow]) -> np.ndarray:
        if not self.has_token_types:  # the tokenizer's template may still number the second text 1
            rows = [{"input_ids": row["input_ids"]} for row in rows]
        return self.runner.compute_logits(rows) if rows else np.empty((0, len(self.labels)), np.float32)


def _restore_order(index_batches: list[list[int]], outputs: list[np.ndarray]) -> np.ndarray:
    return np.concatenate(outputs)[np.concatenate(index_batches).argsort()]
