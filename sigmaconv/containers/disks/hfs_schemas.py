"""The records of an HFS volume, with Apple's names for their fields."""

import struct
from typing import Any

from construct import (  # isort: skip
    Aligned, Byte, Bytes, ExprAdapter, GreedyBytes, Int16ub, Int32ub, Padding, Prefixed, Struct,
    Switch, this,
)  # fmt: skip

from sigmaconv.containers.fields import MAC_DATE, TYPE_CODE, mac_text

ROOT_ID, EXTENTS_ID, CATALOGUE_ID = 2, 3, 4
DATA_FORK, RSRC_FORK = 0, 0xFF
FOLDER, FILE, FOLDER_THREAD, FILE_THREAD = 1, 2, 3, 4


def decoded(field: Any, decode: Any) -> Any:
    return ExprAdapter(field, lambda raw, _: decode(raw), None)  # type: ignore[arg-type]


def extents(count: int, layout: str) -> Any:
    """Pairs of a first block and a count, less the unused. An `Array` takes ten times as long."""
    field = Bytes(count * struct.calcsize(layout))
    return decoded(field, lambda raw: [pair for pair in struct.iter_unpack(layout, raw) if pair[1]])


NAME = decoded(Prefixed(Byte, GreedyBytes), mac_text)
EXTENTS = extents(3, ">HH")

VOLUME_HEADER = Struct(
    "signature" / Bytes(2),  # drSigWord
    Padding(12),
    "bitmap_sector" / Int16ub,  # drVBMSt
    Padding(2),
    "block_count" / Int16ub,  # drNmAlBlks
    "block_size" / Int32ub,  # drAlBlkSiz
    Padding(4),
    "first_block_sector" / Int16ub,  # drAlBlSt
    Padding(4),
    "free_blocks" / Int16ub,  # drFreeBks
    "name_size" / Byte,  # drVN
    "name" / Bytes(27),
    Padding(20),
    "file_count" / Int32ub,  # drFilCnt
    Padding(36),
    "embedded_signature" / Bytes(2),  # "H+" if the volume only wraps an HFS+ one,
    "embedded_start" / Int16ub,  # which lies in these blocks.
    "embedded_count" / Int16ub,
    Padding(4),
    "extents_extents" / EXTENTS,  # drXTExtRec
    Padding(4),  # drCTFlSize, which on some disks leaves out the later extents
    "catalogue_extents" / EXTENTS,  # drCTExtRec
)

OVERFLOW_RECORD = Struct(
    Padding(1),
    "fork" / Byte,  # xkrFkType
    "file_id" / Int32ub,  # xkrFNum
    "first_block" / Int16ub,  # xkrFABN: how many of the fork's blocks come before these
    "extents" / EXTENTS,
)

FILE_RECORD = Struct(
    Padding(2),
    "type" / TYPE_CODE,  # filUsrWds
    "creator" / TYPE_CODE,
    Padding(8),
    "id" / Int32ub,  # filFlNum
    Padding(2),
    "data_size" / Int32ub,  # filLgLen
    Padding(6),
    "rsrc_size" / Int32ub,  # filRLgLen
    Padding(4),
    "created" / MAC_DATE,  # filCrDat
    "modified" / MAC_DATE,  # filMdDat
    Padding(22),
    "data_extents" / EXTENTS,  # filExtRec
    "rsrc_extents" / EXTENTS,  # filRExtRec
)
FOLDER_RECORD = Struct(Padding(4), "id" / Int32ub)  # dirDirID
THREAD_RECORD = Struct(Padding(8), "parent" / Int32ub, "name" / NAME)  # thdParID, thdCName

CATALOGUE_KEY = Struct(Padding(1), "parent" / Int32ub, "name" / NAME)  # ckrParID, ckrCName
CATALOGUE_RECORD = Struct(
    "key" / Aligned(2, Prefixed(Byte, CATALOGUE_KEY)),
    "kind" / Byte,  # cdrType
    Padding(1),
    "body"
    / Switch(this.kind, {FOLDER: FOLDER_RECORD, FILE: FILE_RECORD, FOLDER_THREAD: THREAD_RECORD}),
)
