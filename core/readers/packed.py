"""A batch as bytes, in which form a server can hold a large one and hand it on at no cost."""

import zlib
from dataclasses import dataclass

from pydantic import TypeAdapter

from core.readers import detect
from core.readers.batch import Batch
from core.readers.options import Options

_BATCH = TypeAdapter(Batch)


@dataclass(frozen=True, slots=True)
class Packed:
    format: str
    data: bytes


def pack(batch: Batch) -> Packed:
    return Packed(batch.format, zlib.compress(_BATCH.dump_json(batch, exclude_defaults=True), 1))


def unpack(data: bytes) -> Batch:
    return _BATCH.validate_json(zlib.decompress(data))


def read(data: bytes, options: Options) -> Batch | Packed:
    """One user's career as it is, and anything else packed."""
    batch = detect.read(data, options)
    return batch if batch.private or batch.is_one_career else pack(batch)
