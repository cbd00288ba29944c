"""Mac wrappers, archives, disk images and folders: bytes in, named forks out."""

from sigmaconv.containers.folders import DiskEntry, list_files
from sigmaconv.containers.members import Entry
from sigmaconv.containers.walker import walk

__all__ = ["DiskEntry", "Entry", "list_files", "walk"]
