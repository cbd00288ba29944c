// A collection as a book or as a worksheet. All that it prints comes from exporter.py, as JSON.

#import "book.typ": whole-book
#import "page.typ": book, folio, gutter, margin, paper
#import "text.typ": with-line-rules
#import "worksheet.typ": worksheet

// Without a date, the same input gives the same bytes.
#set document(title: book.page_title, author: book.author, date: none)
#set page(..paper, margin: margin, footer: folio)
#set columns(gutter: gutter)
// A file does not say what language it is in, so no word is hyphenated.
#set text(font: ("Libertinus Serif", "DejaVu Sans Mono"), size: 10.5pt, hyphenate: false)
#set par(leading: 0.58em, justification-limits: (
  spacing: (min: 85%, max: 150%),
  tracking: (min: -0.005em, max: 0.02em),
))
#set block(spacing: 1em)
#show regex("[♔-♟]"): set text(1.35em, style: "normal", top-edge: 0.4em)
#show "\t": " "
#show: with-line-rules

#if book.worksheet { worksheet() } else { whole-book() }
