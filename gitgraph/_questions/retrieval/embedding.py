"""A sentence-embedding model in ONNX, from Hugging Face or a folder. It needs the extra `dense`."""

import json
import os
from collections.abc import Callable, Sequence
from contextlib import suppress

import xxhash

from gitgraph._errors import GitgraphError

try:
    import numpy as np
    import onnxruntime
    from numpy.typing import NDArray
    from tokenizers import Tokenizer, Truncation
except ImportError as error:
    raise GitgraphError(
        f"a model needs the extra `dense` ({error.name} is missing);"
        " install gitgraph[dense] from the same git URL or folder, since it is not on PyPI"
    ) from error

Vectors = NDArray[np.float32]

_WEIGHTS = ("onnx/model.onnx", "model.onnx")
_TOKENIZER = ("tokenizer.json", "onnx/tokenizer.json")
_POOLING = "1_Pooling/config.json"
#: For each of sentence-transformers' modes, the flag that asked for it before its release 5.4, and
#: how it makes one vector of those of the tokens. Several are joined, the flags' in this order.
_POOLINGS: dict[str, tuple[str, Callable[[Vectors], Vectors]]] = {
    "cls": ("cls_token", lambda tokens: tokens[0]),
    "max": ("max_tokens", lambda tokens: tokens.max(axis=0)),
    "mean": ("mean_tokens", lambda tokens: tokens.mean(axis=0)),
    "mean_sqrt_len_tokens": (
        "mean_sqrt_len_tokens",
        lambda tokens: tokens.sum(axis=0) / len(tokens) ** 0.5,
    ),
    "weightedmean": (
        "weightedmean_tokens",
        lambda tokens: np.average(tokens, axis=0, weights=np.arange(1, len(tokens) + 1)),
    ),
    "lasttoken": ("lasttoken", lambda tokens: tokens[-1]),
}
#: How the fingerprints in existing caches spell these modes.
_MARKS = {"mean": "\0", "cls": "\1"}
_MAX_TOKENS = 128
_ONLY_FATAL = 4


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__


def _folder(name: str) -> str:
    """A model that has been downloaded before is found without the network."""
    if os.path.isabs(name):
        if not os.path.isdir(name):
            raise GitgraphError(f"the model's folder {name} does not exist")
        return name
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError, LocalEntryNotFoundError

    def fetch(choices: Sequence[str], *, offline: bool) -> str | None:
        for file in choices:
            try:
                return str(hf_hub_download(name, file, local_files_only=offline))[: -len(file)]
            except LocalEntryNotFoundError:
                if not offline:
                    raise
            except EntryNotFoundError:
                pass
        return None

    try:
        if fetch(_TOKENIZER, offline=True) and (folder := fetch(_WEIGHTS, offline=True)):
            return folder
        if fetch(_TOKENIZER, offline=False):
            with suppress(OSError):  # most conversions to ONNX lack it
                fetch([_POOLING], offline=False)
            if folder := fetch(_WEIGHTS, offline=False):
                return folder
    except Exception as error:  # the client's errors have no common base
        raise GitgraphError(f"cannot get the model {name}: {_first_line(error)}") from error
    raise GitgraphError(f"the model {name} lacks {_WEIGHTS[0]} or {_TOKENIZER[0]}")


def _file(folder: str, choices: Sequence[str]) -> str:
    for choice in choices:
        if os.path.isfile(path := os.path.join(folder, choice)):
            return path
    raise GitgraphError(f"the model's folder {folder} has no {' or '.join(choices)}")


def _pooling_modes(folder: str) -> list[str]:
    """Return the modes that a model asks for, by name or by flags; by default, the mean."""
    settings = {}
    with suppress(FileNotFoundError), open(os.path.join(folder, _POOLING), "rb") as file:
        settings = json.load(file)
    flagged = [
        mode for mode, (flag, _) in _POOLINGS.items() if settings.get(f"pooling_mode_{flag}")
    ]
    asked = settings.get("pooling_mode") or flagged or "mean"
    modes = [asked] if isinstance(asked, str) else list(asked)
    if unknown := [mode for mode in modes if mode not in _POOLINGS]:
        raise ValueError(f"{_POOLING} asks for the unknown pooling mode {unknown[0]!r}")
    return modes


class Model:
    """`name` is a name on Hugging Face, or the absolute path of a folder."""

    def __init__(self, name: str) -> None:
        self.name = name
        folder = _folder(name)
        weights, tokenizer = _file(folder, _WEIGHTS), _file(folder, _TOKENIZER)
        options = onnxruntime.SessionOptions()
        options.log_severity_level = _ONLY_FATAL
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        onnxruntime.disable_telemetry_events()
        try:
            self._modes = _pooling_modes(folder)
            self._tokenizer = Tokenizer.from_file(tokenizer).compile()
            self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        except Exception as error:  # both libraries raise plain exceptions
            raise GitgraphError(f"cannot load the model {name}: {_first_line(error)}") from error
        digest = xxhash.xxh3_128(
            ",".join([_MARKS.get(mode, mode) for mode in self._modes]).encode()
        )
        for path in (weights, tokenizer):
            with open(path, "rb") as file:
                while block := file.read(1 << 20):
                    digest.update(block)
        #: The same for the same files, under whatever name.
        self.fingerprint = digest.hexdigest()

    def embed(self, text: str) -> Vectors:
        """Return a vector of length 1. One text needs no padding, so none depends on another."""
        encoding = self._tokenizer.encode(
            text.encode(errors="replace").decode(), padding=None, truncation=Truncation(_MAX_TOKENS)
        )
        columns = {
            "input_ids": encoding.ids,
            "attention_mask": encoding.attention_mask,
            "token_type_ids": encoding.type_ids,
        }
        try:
            feed = {
                wanted.name: np.array([columns[wanted.name]], np.int64)
                for wanted in self._session.get_inputs()
            }
            vector = self._session.run(None, feed)[0][0]
        except Exception as error:
            problem = _first_line(error)
            raise GitgraphError(f"the model {self.name} embeds no text: {problem}") from error
        if vector.ndim > 1:
            vector = np.concatenate([_POOLINGS[mode][1](vector) for mode in self._modes])
        return np.asarray(vector / (np.linalg.norm(vector) or 1), np.float32)


def packed(vector: Vectors) -> bytes:
    return vector.astype("<f2").tobytes()


def nearest(query: Vectors, vectors: Sequence[bytes], count: int) -> list[tuple[int, float]]:
    """The places of the closest of these `packed` vectors, with their cosines."""
    matrix = np.frombuffer(b"".join(vectors), "<f2").reshape(len(vectors), len(query))
    cosines = matrix.astype(np.float32) @ query
    return [(int(n), float(cosines[n])) for n in np.argsort(-cosines, kind="stable")[:count]]
