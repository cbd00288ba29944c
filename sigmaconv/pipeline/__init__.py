"""Where input meets output. No format is parsed here: for that, start at `formats/v5/schema.py`.

Read `finding/identify.py`, `finding/read.py`, `picking/select.py`, and then `writing/export.py`.
"""
