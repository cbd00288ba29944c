// The worksheet: six exercises to a page, and their solutions at the back.

#import "board.typ": board, white-to-move
#import "page.typ": *
#import "text.typ": blocks, damage-details, damage-summary, info-lines, paragraph

#let sheet-margin = (x: margin.x, top: 23mm, bottom: 15mm)
#let cell-height = (paper.height - sheet-margin.top - sheet-margin.bottom) / 3
#let exercises = book.entries.enumerate(start: book.first_number)

// The number is framed, so that it is not taken for that of a move.
#let numbered(number, title) = {
  strong(box(inset: (x: 3pt), outset: (y: 3pt), stroke: 0.6pt, str(number)) + h(0.6em) + title)
}

#let cell(number, fen, title, task) = {
  set text(10pt)
  set align(center)
  let side = box(emph(if white-to-move(fen) [White to move] else [Black to move]))
  block(below: 8pt, [#numbered(number, title) #h(0.3em) #side])
  board(fen, not white-to-move(fen))
  for each in task { block(spacing: 0.58em, each.text) }
}

#let height(body) = measure(body, width: column-width).height + 12pt

// As much of its title and task as an exercise has room for. Needs a context.
#let fitting(number, entry) = {
  let choices = ((entry.title, entry.task), (entry.title, ()), ("", ()))
  choices.find(texts => height(cell(number, entry.fen, ..texts)) < cell-height)
}

// Exercises under their instructions. The first six move closer, if that keeps them on one page.
#let sheets(description, exercises) = context {
  let cells = exercises.map(((number, entry)) => cell(number, entry.fen, ..fitting(number, entry)))
  let above = description.map(block.with(spacing: 0pt, inset: (bottom: 1.3em))).join()
  let closer = cell-height - measure(above, width: text-width).height / 3
  let fit = cells.chunks(6).first().all(each => height(each) < closer)
  let rows = if fit { (closer,) * 3 } + if not fit or cells.len() > 6 { (cell-height,) }
  above + block(spacing: 0pt, grid(columns: (1fr, 1fr), rows: rows, column-gutter: gutter, ..cells))
}

#let solution((number, entry)) = {
  let task = if fitting(number, entry).last() == () { entry.task } else { () }
  let all = blocks(task + entry.blocks, not white-to-move(entry.fen))
  let title = numbered(number, entry.title) + info-lines(entry)
  for each in entry.collections { // In a joined worksheet, the one that starts here.
    (block(above: 2em, sticky: true, text(13pt, each.title) + info-lines(each)),)
  }
  (block(above: 2em, sticky: all != (), title), ..all)
}

#let worksheet() = {
  let name = [Name #box(line(length: 50mm, stroke: 0.4pt))]
  let header = smallcaps(shortened(book.title, 45)) + h(1fr) + name
  page(margin: sheet-margin, header: header, header-ascent: 40%, {
    place(hide(heading[Exercises]))
    let sets = () // No exercise comes under the instructions of another collection.
    for (number, entry) in exercises {
      let own = book.description + entry.collections.map(each => each.blocks.map(b => b.text))
      let own = own.flatten().map(paragraph)
      if sets == () or entry.collections != () and own + sets.last().first() != () {
        sets.push((own, ()))
      }
      sets.last().last().push((number, entry))
    }
    sets.map(each => sheets(..each)).join(pagebreak())
  })
  set page(columns: 2, foreground: running-head, footer: folio-and-credit)
  show heading: set text(22pt, weight: "regular")
  let names = (book.title, book.author, book.part).filter(name => name != "")
  opener(heading[Solutions] + emph(names.join(" · ", default: "")))
  damage-summary()
  context balanced(exercises.map(solution).flatten(), "solutions")
  damage-details()
}
