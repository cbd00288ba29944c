"""The release's number, for the package's metadata, `--version` and manifests."""

VERSION = "2.0.0"
