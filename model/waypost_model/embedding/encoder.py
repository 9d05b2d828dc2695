"""The sentence encoder of component search: MiniLM, quantized, on ONNX Runtime."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from waypost_model.arrays import Floats
from waypost_model.embedding.lines import unit
from waypost_model.errors import WaypostError
from waypost_model.parallel import chunks

MODEL_FILE = "onnx/model_quantized.onnx"
TOKENIZER_FILE = "tokenizer.json"
MOST_TOKENS = 48
BATCH = 4

_WORD_BOUNDARY = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|[_<>\[\]]")


class Encoder:
    def __init__(self, folder: Path) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        try:
            import onnxruntime
            from tokenizers import Tokenizer
        except Exception as error:  # a native library that does not load can raise anything
            raise WaypostError(f"its runtime does not load: {error}") from error

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        try:
            model = next(path for path in _model_files(folder) if path.is_file())
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE)).compile()
            self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        except Exception as error:  # both libraries raise bare exceptions
            raise WaypostError(f"{folder} does not hold a readable {MODEL_FILE} and {TOKENIZER_FILE}") from error
        self._inputs = [model_input.name for model_input in self._session.get_inputs()]

    def encode(self, texts: Sequence[str]) -> Floats:
        """Return a unit vector for each text, which is read with its identifiers split into words.

        Texts of like lengths go together, which wastes little on padding. The model quantizes by batch, so a vector
        depends a little on the other texts.
        """
        tokens = [self._tokens(text) for text in texts]
        order = np.argsort([len(each) for each in tokens], kind="stable")
        sums = np.concatenate([self._encode(part) for part in chunks([tokens[place] for place in order], BATCH)])
        return unit(sums[np.argsort(order)])

    def _encode(self, listed: Sequence[list[int]]) -> Floats:
        tokens = np.array([ids + [0] * (max(map(len, listed)) - len(ids)) for ids in listed], np.int64)
        feed = {"input_ids": tokens, "attention_mask": np.sign(tokens), "token_type_ids": tokens * 0}
        states = self._session.run(None, {name: feed[name] for name in self._inputs})[0]
        sums: Floats = states.sum(axis=1, where=tokens[..., None] > 0)
        return sums

    def _tokens(self, text: str) -> list[int]:
        spaced = _WORD_BOUNDARY.sub(" ", text[:1000].encode(errors="replace").decode())
        *ids, end = self._tokenizer.encode(spaced, padding=None).ids
        return [*ids[:MOST_TOKENS], end]


def is_present(folder: Path) -> bool:
    return (folder / TOKENIZER_FILE).is_file() and any(path.is_file() for path in _model_files(folder))


def _model_files(folder: Path) -> list[Path]:
    return [
        folder / MODEL_FILE,
        folder / "onnx/model.onnx",
        folder / "model_quantized.onnx",
        folder / "model.onnx",
    ]
