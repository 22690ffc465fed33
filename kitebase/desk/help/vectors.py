"""Turns text into vectors, and compares them. Only this module needs the extra's libraries."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

MOST_TOKENS = 256
Vector = NDArray[np.float32]


class Encoder:
    def __init__(self, name: str, tokenizer: Path, network: Path) -> None:
        self.name = name
        self._tokenizer = Tokenizer.from_file(str(tokenizer)).compile()
        options = onnxruntime.SessionOptions()
        # It shares the machine with the desk.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]
        self.embed("A model that loads may still not run.")

    def embed(self, text: str) -> Vector:
        """One text at a time: this model's answer for a text would vary with its batch."""
        tokens = self._tokenizer.encode(text, padding=None, truncation=Truncation(MOST_TOKENS))
        ids = np.array([tokens.ids], np.int64)
        given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        [states, *_] = self._session.run(None, {name: given[name] for name in self._inputs})
        mean: Vector = states[0].mean(axis=0)
        return mean / np.linalg.norm(mean)

    def packed(self, texts: Iterable[str]) -> tuple[bytes, bytes]:
        """Their vectors, at a bit and at a byte for each number."""
        vectors = np.array([self.embed(text) for text in texts])
        scaled = vectors * (127 / np.abs(vectors).max(axis=1, keepdims=True))
        return _signs(vectors).tobytes(), scaled.round().astype(np.int8).tobytes()

    def similarities(self, question: Vector, packed: bytes | memoryview) -> list[float]:
        """The cosine with each vector."""
        vectors = np.frombuffer(packed, np.int8).reshape(-1, len(question)).astype(np.float32)
        return list(map(float, vectors @ question / np.linalg.norm(vectors, axis=1)))

    def sketch(self, articles: Sequence[tuple[int, bool, bytes | memoryview]]) -> "Sketch":
        return Sketch(articles, words=_signs(self.embed("")).size)


class Sketch:
    """Only the signs of every article's vectors, which are few enough to compare them all."""

    def __init__(
        self, articles: Sequence[tuple[int, bool, bytes | memoryview]], *, words: int
    ) -> None:
        """Each article is its key, whether it is public, and its signs."""
        keys, public, signs = zip(*articles, strict=True)
        self._keys, self._public = np.array(keys), np.array(public)
        self._signs = np.frombuffer(b"".join(signs), np.uint64).reshape(-1, words).T.copy()
        self._firsts = np.cumsum([0, *map(len, signs[:-1])]) // (8 * words)

    def nearest(self, question: Vector, count: int, *, public_only: bool) -> list[int]:
        differing = np.zeros(self._signs.shape[1], np.uint16)
        for theirs, ours in zip(self._signs, _signs(question), strict=True):
            differing += np.bitwise_count(theirs ^ ours)
        least, keys = np.minimum.reduceat(differing, self._firsts), self._keys
        if public_only:
            least, keys = least[self._public], keys[self._public]
        return list(map(int, keys[np.argsort(least, kind="stable")[:count]]))


def _signs(vectors: Vector) -> NDArray[np.uint64]:
    return np.packbits(vectors > 0, axis=-1).view(np.uint64)
