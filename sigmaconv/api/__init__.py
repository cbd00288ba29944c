"""What users call: the functions, `Collection` and its tables. Nothing here prints or exits."""
