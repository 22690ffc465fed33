"""The model that finds by meaning: whether there is one, fetching it, and loading it."""

import hashlib
import os
import threading
from functools import cache, lru_cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings

if TYPE_CHECKING:
    from kitebase.desk.help.vectors import Encoder

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
TOKENIZER, NETWORK = "tokenizer.json", "onnx/model_quantized.onnx"
PINNED = "cdac830411c9500aa45531edcdc32a268a30624cc59d2d4b41a81fcdf00805c6"
"""The `digest` of those two files at that revision."""

# The extra's. Since they may be missing, they are imported only when they are needed.
LIBRARIES = ("huggingface_hub", "numpy", "onnxruntime", "tokenizers")
OFF = "off"

_loading = threading.Lock()


class Unusable(Exception):
    """The message is for the set-up page."""


def why_not_wanted() -> str:
    if settings.SEARCH_MODEL == OFF:
        return "KITEBASE_SEARCH_MODEL is off."
    return "" if _is_installed() else "To search by meaning too, install kitebase[search]."


def folder() -> Path:
    return Path(settings.SEARCH_MODEL or settings.HOME / "models" / REVISION).expanduser()


def digest() -> str:
    """Names the model that this process has. Empty if it has none."""
    files = [folder() / TOKENIZER, folder() / NETWORK]
    try:
        found = _digest(*((file, file.stat().st_mtime_ns, file.stat().st_size) for file in files))
    except OSError:
        return ""
    return found if settings.SEARCH_MODEL or found == PINNED else ""


def fetch() -> None:
    """Download it, unless it is here or is to be read from a folder. It may take minutes."""
    if digest() or settings.SEARCH_MODEL:
        return
    download = import_module("huggingface_hub").hf_hub_download
    import_module("huggingface_hub.utils").disable_progress_bars()
    try:
        for name in (TOKENIZER, NETWORK):
            download(REPOSITORY, name, revision=REVISION, local_dir=folder(), force_download=True)
    except Exception as error:
        raise Unusable(
            f"The model could not be downloaded ({_gist(error.__cause__ or error)}). "
            "With no internet, name a folder that holds it in KITEBASE_SEARCH_MODEL."
        ) from error
    if not digest():
        raise Unusable("What was downloaded is not the model that Kitebase asked for.")


def load() -> "Encoder":
    """From the disk, once in each process. It never downloads."""
    if not (found := digest()):
        raise Unusable(f"The folder {folder()} lacks the model's {TOKENIZER} or {NETWORK}.")
    with _loading:
        loaded = _load(folder(), found)
    if isinstance(loaded, str):
        raise Unusable(loaded)
    return loaded


@lru_cache(1)
def _load(place: Path, name: str) -> "Encoder | str":
    """A failure is kept too, or every search would try again."""
    # Otherwise ONNX Runtime reports on its use to Microsoft.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    try:
        vectors = import_module("kitebase.desk.help.vectors")
        encoder: Encoder = vectors.Encoder(name, place / TOKENIZER, place / NETWORK)
    except Exception as error:
        return f"The model in {place} can't be loaded ({_gist(error)})."
    return encoder


@cache
def _is_installed() -> bool:
    return all(map(find_spec, LIBRARIES))


@lru_cache(4)
def _digest(*files: tuple[Path, int, int]) -> str:
    """Each comes with its time and size, so that it is read again only if it has changed."""
    whole = hashlib.sha256()
    for path, *_ in files:
        with path.open("rb") as file:
            whole.update(hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()


def _gist(error: BaseException) -> str:
    return (str(error).strip().partition("\n")[0] or type(error).__name__)[:200].rstrip(".")
