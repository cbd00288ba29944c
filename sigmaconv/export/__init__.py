"""The one way out: games are rendered, perhaps by workers, cut into parts and written."""
