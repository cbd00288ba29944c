"""Mac wrappers, archives, disk images and folders: bytes in, named forks out."""

from sigmaconv.containers.entry import Entry
from sigmaconv.containers.folders import DiskEntry, list_files
from sigmaconv.containers.walker import Walker

__all__ = ["DiskEntry", "Entry", "Walker", "list_files"]
