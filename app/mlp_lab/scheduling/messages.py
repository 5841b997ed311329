"""How the web process and a compute process talk: each message is a length, then a pickle."""

import pickle
import struct

LENGTH = struct.Struct("!Q")


def encode(value: object) -> bytes:
    content = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    return LENGTH.pack(len(content)) + content
