"""PDF: the book, or a worksheet, typeset by Typst. Only this folder needs that extra."""
