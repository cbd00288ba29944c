"""Where input meets output: `export(select(read(find(inputs))), exporter, destination)`."""
