// The book: a title page, the contents, and the entries in two columns.

#import "page.typ": *
#import "text.typ": blocks, damage-details, damage-summary, facts, info-lines, pairing, paragraph

#let heading-sizes = (collection: 19pt, chapter: 16pt, section: 13pt)
#let target(index) = label("entry-" + str(index))

// A game between players has a number, unless its author has laid it out under a heading.
// In a sorted book, where the games' own would jump about, it is the game's place.
#let game-number(index, entry) = {
  let (title, plain_title, players, sides) = entry
  let is-plain = title == players or book.is_database and title == plain_title
  if sides == () or not is-plain or book.contents_title == "" { return none }
  let keeps-own = book.shows_numbers and not book.is_sorted
  str(if keeps-own { entry.number } else { book.first_number + index })
}

#let number-width = {
  let numbers = book.entries.enumerate().map(each => game-number(..each)).filter(n => n != none)
  if numbers == () { 0em } else { numbers.last().len() * 0.5em + 0.6em }
}

#let preface() = {
  for words in book.description { block(paragraph(words)) }
  damage-summary()
}

#let title-page() = page(footer: none, {
  set align(center)
  v(20%)
  block(below: 3em, text(16pt, book.author))
  block(width: 80%, inset: (y: 2.2em), stroke: (y: 0.6pt), {
    text(30pt, if book.title == "" { "Chess Games" } else { book.title })
  })
  block(above: 2em, text(16pt, book.part))
  block(width: 64%, above: 3em, align(left, preface()))
  v(1fr)
  credit
})

#let contents-line((index, entry)) = {
  let (number, target) = (game-number(index, entry), target(index))
  let is-major = entry.kind in heading-sizes and entry.depth == 0
  let title = if book.shows_numbers { entry.title } else { entry.plain_title }
  let words = {
    if is-major { strong(title) } else { title }
    let info = entry.info.filter(line => book.is_database or line == entry.players)
    for line in info { if line != title { text(0.9em, ", " + facts(line)) } }
    for mark in entry.marks [ *(#mark)*]
    box(width: 1fr, inset: (left: 0.4em), align(right, repeat(gap: 0.4em, justify: false)[.]))
  }
  let cells = (par(hanging-indent: 1em, words), context str(locate(target).page()))
  let (columns, align) = ((number-width, 1fr, 2em), (right, left, right + bottom))
  let row = link(target, grid(columns: columns, align: align, [#number#h(0.6em)], ..cells))
  let above = if is-major { 1.5em } else { 0.7em }
  block(above: above, below: 0.7em, inset: (left: entry.depth * 1.3em), row)
}

#let contents() = {
  let is-long = book.entries.len() > 36
  set page(columns: if is-long { 2 } else { 1 })
  opener(text(22pt, book.contents_title))
  set text(9pt) if is-long
  let lines = book.entries.enumerate().map(contents-line)
  if not is-long {
    pad(x: 10%, lines.join())
  } else if lines.len() < 120 { // Balancing several pages would have the whole book set once more.
    balanced(lines, "contents")
  } else {
    lines.join()
  }
}

#let entry-heading(index, entry, ..style) = {
  let number = game-number(index, entry)
  show heading: it => block(text(..style, {
    if number != none { text(weight: "regular", smallcaps[Game #number]) + linebreak() }
    if entry.title == entry.players { pairing(entry.sides) } else { it.body }
  }))
  align(center, [#heading(level: entry.depth + 1, entry.title)#target(index)] + info-lines(entry))
}

// The entries from one page break to the next, each with its index.
#let stretch(entries, is-handout) = {
  let ((start, _), ..) = entries
  let all = ()
  for (index, entry) in entries {
    let size = heading-sizes.at(entry.kind, default: 11.5pt)
    if index == start and size > heading-sizes.section and not is-handout {
      opener(entry-heading(index, entry, size: 22pt, weight: "regular"))
    } else {
      let leads-on = entry.blocks != () or entry.kind in heading-sizes
      let title = entry-heading(index, entry, size: size)
      all.push(block(width: 100%, above: 2 * size, below: 1.2em, sticky: leads-on, title))
    }
    all += blocks(entry.blocks, book.flip)
  }
  balanced(all, "stretch-" + str(start))
}

#let whole-book() = {
  let is-handout = book.entries.len() <= 2 and book.part == ""
  if not is-handout { title-page() + contents() }
  set page(columns: 2, foreground: running-head)
  set page(footer: folio-and-credit) if is-handout
  if is-handout {
    [#metadata(none)<opener>] // Its first page has no running head.
    if book.title + book.author != "" { opener(block(text(20pt, book.title)) + emph(book.author)) }
    preface()
  }
  let stretches = ()
  for (index, entry) in book.entries.enumerate() {
    if entry.page_break or index == 0 { stretches.push(()) }
    stretches.last().push((index, entry))
  }
  stretches.map(each => stretch(each, is-handout)).join(pagebreak())
  damage-details()
}
