"""The release's number, for the package's metadata, `--version` and manifests."""

VERSION = "1.2.0"
