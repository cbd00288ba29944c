"""From contents to files that appear whole, and never in place of an original."""
