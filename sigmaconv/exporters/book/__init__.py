"""What Markdown, HTML and notebook display share: one walk of the book, notation and boards."""
