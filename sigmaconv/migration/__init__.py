"""A whole archive at once: `survey` what is there, `plan` the names, `work`, then `reports`."""
