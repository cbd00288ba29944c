"""Disk images. Each file system says where its files lie; `image` reads them from there."""
