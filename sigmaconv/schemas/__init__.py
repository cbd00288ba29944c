"""The layouts of Sigma's files, as `construct` declarations that both parse and build.

All numbers are big-endian. docs/format.md has the same tables in prose.
"""
