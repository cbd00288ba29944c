"""The records of an HFS+ volume, with the names of Apple's Technical Note 1150 for their fields."""

from construct import (  # isort: skip
    Byte, Bytes, GreedyBytes, If, Int16ub, Int32ub, Int64ub, Padding, Prefixed,
    Struct, Switch, this,
)  # fmt: skip

from sigmaconv.containers.disks.hfs_schemas import FILE, FOLDER, FOLDER_THREAD, decoded, extents
from sigmaconv.containers.fields import MAC_DATE, TYPE_CODE, composed

SIGNATURES = b"H+\0\4", b"HX\0\5"  # HFSX differs only in how it sorts names.
BITMAP_ID, STARTUP_ID, ATTRIBUTES_ID = 6, 7, 8
UNMOUNTED, JOURNALED = 1 << 8, 1 << 13
COMPRESSED = 0x20

NAME = decoded(
    Bytes(2 * this.name_length),
    lambda raw: composed(raw.decode("utf-16-be", "replace")).replace("\0", "␀"),  # As macOS does.
)
_PLACE = "parent" / Int32ub, "name_length" / Int16ub, "name" / NAME  # parentID, nodeName
EXTENTS = extents(8, ">II")

VOLUME_HEADER = Struct(
    "signature" / Bytes(4),  # signature, version
    "attributes" / Int32ub,
    Padding(24),
    "file_count" / Int32ub,  # fileCount
    Padding(4),
    "block_size" / Int32ub,  # blockSize
    "block_count" / Int32ub,  # totalBlocks
    "free_blocks" / Int32ub,  # freeBlocks
    Padding(76),
    "bitmap_extents" / EXTENTS,  # allocationFile
    Padding(16),
    "extents_extents" / EXTENTS,  # extentsFile
    Padding(16),
    "catalogue_extents" / EXTENTS,  # catalogFile
    Padding(16),
    "attributes_extents" / EXTENTS,  # attributesFile
    Padding(16),
    "startup_extents" / EXTENTS,  # startupFile
)

OVERFLOW_RECORD = Struct(
    Padding(2),
    "fork" / Byte,  # forkType
    Padding(1),
    "file_id" / Int32ub,  # fileID
    "first_block" / Int32ub,  # startBlock: how many of the fork's blocks come before these
    "extents" / EXTENTS,
)

ATTRIBUTE_RECORD = Struct(
    Prefixed(Int16ub, GreedyBytes),  # The key.
    "kind" / Int32ub,  # recordType: 0x10 holds the data itself, 0x20 a fork, 0x30 more extents
    Switch(this.kind, {0x20: Padding(20), 0x30: Padding(4)}),
    "extents" / If(this.kind > 0x10, EXTENTS),
)

FILE_RECORD = Struct(
    Padding(6),
    "id" / Int32ub,  # fileID
    "created" / MAC_DATE,  # createDate
    "modified" / MAC_DATE,  # contentModDate
    Padding(21),
    "owner_flags" / Byte,  # permissions.ownerFlags
    Padding(2),
    "inode" / Int32ub,  # permissions.special.iNodeNum, in a hard link
    "type" / TYPE_CODE,  # userInfo
    "creator" / TYPE_CODE,
    Padding(32),
    "data_size" / Int64ub,  # dataFork
    Padding(8),
    "data_extents" / EXTENTS,
    "rsrc_size" / Int64ub,  # resourceFork
    Padding(8),
    "rsrc_extents" / EXTENTS,
)
FOLDER_RECORD = Struct(Padding(6), "id" / Int32ub)  # folderID
THREAD_RECORD = Struct(Padding(2), *_PLACE)

CATALOGUE_KEY = Struct(*_PLACE)
CATALOGUE_RECORD = Struct(
    "key" / Prefixed(Int16ub, CATALOGUE_KEY),
    "kind" / Int16ub,  # recordType
    "body"
    / Switch(this.kind, {FOLDER: FOLDER_RECORD, FILE: FILE_RECORD, FOLDER_THREAD: THREAD_RECORD}),
)
