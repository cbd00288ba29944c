"""The code of every kind of problem. docs/problems.md says what each means."""

from typing import Literal

# fmt: off
Code = Literal[
    # Games
    "lost_game", "cut_off", "bad_move", "no_moves", "bad_setup", "text_gap", "damaged_tags",
    "damaged_comments", "damaged_packet", "bad_size", "bad_ply", "bad_glyph", "stray_glyphs",
    "source_encoding", "marked_damaged", "impossible_position", "unknown_tag", "unknown_packet",
    # Sigma files
    "truncated", "damaged_header", "damaged_map", "no_map", "bad_count", "text_mode", "carved",
    "not_picked", "other_spellings", "empty", "bad_offsets", "trailing_bytes", "joined",
    "nearby_fork", "damaged_copy", "mended", "repeated", "unclear_years",
    # Opening libraries
    "damaged_entries", "too_many_positions", "unreached",
    # Archives, disks and folders
    "short_fork", "bad_checksum", "damaged_container", "damaged_volume", "damaged_sidecar",
    "unsupported_container", "password", "needs_unar", "unreadable", "special_file", "link",
    "too_deep", "too_many_members", "too_large", "too_slow", "spare_header", "damaged_catalogue",
    "compressed", "not_ejected", "unclaimed_blocks", "in_trash", "cue_sheet", "no_data_fork",
    "unread_bytes", "unidentified", "all_zeros", "looked_past", "not_downloaded", "pgn_file",
    "archive",
    # Outputs
    "too_long", "encoding", "sigma_overrun", "no_place", "library_left_out", "braces",
    "control_characters", "tag_line_break", "header_dropped", "hidden_info", "lichess_limit",
    "notes_dropped",
    "comment_letters", "no_font", "no_exercise", "stale_parts", "unused_option",
    # Migrations
    "not_replaced", "changed", "worker_died", "internal_error", "no_format", "no_html",
    "nothing_found", "source_changed", "date_not_set", "path_too_long", "damaged_start",
    "system_error", "unfinished", "outputs_gone", "needs_source", "options_kept", "deleted_games",
    "not_listed",
]
# fmt: on
