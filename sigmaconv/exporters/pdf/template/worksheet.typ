// The worksheet: six exercises to a page, and their solutions at the back.

#import "board.typ": board, white-to-move
#import "page.typ": *
#import "text.typ": blocks, damage-details, damage-summary, info-lines, paragraph

#let sheet-margin = (x: 16mm, top: 23mm, bottom: 15mm)
#let sheet-width = paper.width - 2 * sheet-margin.x
#let cell-width = (sheet-width - gutter) / 2
#let cell-height = (paper.height - sheet-margin.top - sheet-margin.bottom) / 3
#let (answer-height, air) = (21pt, 12pt)
#let exercises = book.entries.enumerate(start: book.first_number)

// The number is framed, so that it is not taken for that of a move.
#let framed(number) = strong(box(inset: (x: 3pt), outset: (y: 3pt), stroke: 0.6pt, str(number)))

// All words stand below the board, so that no heading can push it out of line.
#let cell(number, fen, title, task) = {
  set text(9.5pt)
  set par(leading: 0.5em)
  set block(spacing: 0.5em)
  set align(center)
  block(below: 4pt, {
    place(top + right, dx: -100%, dy: 3pt, framed(number))
    board(fen, not white-to-move(fen))
  })
  if title != "" { block(strong(title)) }
  for each in task { block(each.text) }
}

#let answer-line(fen) = align(bottom, text(9.5pt, {
  emph(if white-to-move(fen) [White to move] else [Black to move])
  h(0.5em) + box(width: 1fr, line(length: 100%, stroke: 0.4pt))
}))

#let height(body) = measure(body, width: cell-width).height + answer-height + air

// As much of its title and task as an exercise has room for. Needs a context.
#let fitting(number, entry) = {
  let choices = ((entry.title, entry.task), (entry.title, ()), ("", ()))
  choices.find(texts => height(cell(number, entry.fen, ..texts)) < cell-height)
}

// Exercises under their instructions. The first six move closer, if that keeps them on one page.
#let sheets(description, exercises) = context {
  let cells = exercises.map(((number, entry)) => cell(number, entry.fen, ..fitting(number, entry)))
  let lines = exercises.map(((_, entry)) => answer-line(entry.fen))
  let above = description.map(block.with(spacing: 0pt, inset: (bottom: 1.3em))).join()
  let needs = cells.chunks(6).first().chunks(2).map(pair => calc.max(..pair.map(height)))
  let spare = 3 * cell-height - measure(above, width: sheet-width).height - needs.sum()
  let is-close = description != () and spare > 0pt
  let heights = if is-close { needs.map(need => calc.min(need + spare / 3, cell-height)) }
  if not is-close or cells.len() > 6 { heights += (cell-height,) }
  let pair = grid.with(columns: (1fr, 1fr), rows: (auto, answer-height), column-gutter: gutter)
  let pairs = cells.chunks(2).zip(lines.chunks(2)).map(((cells, lines)) => {
    pair(..cells, ..lines.map(grid.cell.with(y: 1)))
  })
  above + block(spacing: 0pt, grid(columns: 1fr, rows: heights, ..pairs))
}

#let solution((number, entry)) = {
  let task = if fitting(number, entry).last() == () { entry.task } else { () }
  let all = blocks(task + entry.blocks, not white-to-move(entry.fen))
  let title = framed(number) + h(0.6em) + strong(entry.title) + info-lines(entry)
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
