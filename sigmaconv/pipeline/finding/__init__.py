"""From what was given to the contents of each Sigma file in it."""
