"""What tests of the methods share."""

import json
import struct
from pathlib import Path

import numpy as np
from support import read


def probabilities(landsift, *words):
    """The map and its probabilities, a row for each pixel."""
    classes = landsift.map(*words, "--probabilities", "p.tif").ravel()
    return classes, read("p.tif").reshape(-1, classes.size).T


def header_of(path):
    content = Path(path).read_bytes()
    return json.loads(content[16 : 16 + struct.unpack_from("<I", content, 12)[0]])


def arrays_of(path):
    """As docs/model-format.md describes them."""
    content = Path(path).read_bytes()
    start = 16 + struct.unpack_from("<I", content, 12)[0]
    arrays = {}
    for entry in header_of(path)["arrays"]:
        values = np.frombuffer(content, entry["type"], np.prod(entry["shape"]), start)
        arrays[entry["name"]] = values.reshape(entry["shape"])
        start += values.nbytes
    return arrays
