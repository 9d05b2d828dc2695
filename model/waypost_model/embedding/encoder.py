"""The sentence encoder of component search: MiniLM, quantized, on ONNX Runtime."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from waypost_model.arrays import Floats
from waypost_model.errors import WaypostError
from waypost_model.index.segment import identity

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
MODEL_FILE = "onnx/model_quantized.onnx"
TOKENIZER_FILE = "tokenizer.json"
MOST_TOKENS = 48


class Encoder:
    def __init__(self, folder: Path) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        try:
            model = next(path for path in _model_files(folder) if path.is_file())
            self.edition = str(identity(f"{model.name} {model.stat().st_size}"))
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE)).compile()
            self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        except Exception as error:  # both libraries raise bare exceptions
            raise WaypostError(f"{folder} does not hold a readable {MODEL_FILE} and {TOKENIZER_FILE}") from error
        self._inputs = [model_input.name for model_input in self._session.get_inputs()]

    def encode(self, texts: Sequence[str]) -> Floats:
        """A unit vector for each text.

        One text a run: the model quantizes by batch, so in a batch a vector would depend on its neighbours.
        """
        vectors = np.stack([self._encode(text) for text in texts])
        unit: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        return unit

    def _encode(self, text: str) -> Floats:
        ids = list(self._tokenizer.encode(text[:1000].encode(errors="replace").decode(), padding=None).ids)
        tokens = np.array([[*ids[:-1][:MOST_TOKENS], ids[-1]]], np.int64)
        feed = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": tokens * 0}
        mean: Floats = self._session.run(None, {name: feed[name] for name in self._inputs})[0][0].mean(axis=0)
        return mean


def is_present(folder: Path) -> bool:
    return (folder / TOKENIZER_FILE).is_file() and any(path.is_file() for path in _model_files(folder))


def download(folder: Path) -> None:
    """The only use of the network in Waypost. It sends nothing but the model's name."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    from huggingface_hub import hf_hub_download

    try:
        for name in (TOKENIZER_FILE, MODEL_FILE):
            hf_hub_download(REPOSITORY, name, local_dir=folder, token=False)
    except Exception as error:  # HTTP, DNS, proxy and disk errors share no base class
        raise WaypostError(f"{REPOSITORY} could not be downloaded ({type(error).__name__})") from error


def _model_files(folder: Path) -> list[Path]:
    return [
        folder / MODEL_FILE,
        folder / "onnx/model.onnx",
        folder / "model_quantized.onnx",
        folder / "model.onnx",
    ]
