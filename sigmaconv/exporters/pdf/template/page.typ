// The page: its size, its heads and feet, and its two columns.

#let book = json(bytes(sys.inputs.book))

#let papers = (a4: (width: 210mm, height: 297mm), letter: (width: 8.5in, height: 11in))
#let paper = papers.at(book.paper)
#let margin = (x: 22mm, y: 23mm)
#let gutter = 8mm
#let text-width = paper.width - 2 * margin.x
#let column-width = (text-width - gutter) / 2

#let shortened(words, most) = {
  let letters = words.clusters()
  if letters.len() > most { letters.slice(0, most).join().trim() + "…" } else { words }
}

#let ruled(gap, body) = block(width: text-width, inset: (bottom: gap), stroke: (bottom: 0.5pt), {
  align(center, body)
})

// A title across both columns, in place of the running head.
#let opener(body) = place(top, scope: "parent", float: true, clearance: 2em, {
  ruled(11pt, [#metadata(none)<opener>#body])
})

#let folio = context align(center, counter(page).display())
#let credit = text(8pt)[Converted from Sigma Chess by sigmaconv. #book.credit.]
#let folio-and-credit = context {
  folio
  if counter(page).get() == counter(page).final() { align(center, credit) }
}

// The book's title on a left-hand page, and on a right-hand one the last chapter to have begun.
#let running-head = context {
  let last(wanted) = query(selector(wanted).before(here())).at(-1, default: none)
  let (number, opened, chapter) = (here().page(), last(<opener>), last(heading.where(level: 1)))
  if chapter == none or opened != none and opened.location().page() == number { return }
  let words = if calc.even(number) and book.title != "" { book.title } else { chapter.body.text }
  place(top + center, dy: margin.y - 11mm, ruled(4pt, smallcaps(shortened(words, 70))))
}

// Sets blocks so that the two columns of their last page end about level, which Typst does not do.
// Only their pages and heights decide where to break, and the break changes neither.
#let balanced(all, name) = {
  let (mark, tail) = (label(name), all.slice(calc.max(0, all.len() - 60)))
  all.slice(0, all.len() - tail.len()).join()
  context {
    let spots = query(mark).map(each => each.location().position())
    let first = spots.position(spot => spot.page == spots.last().page)
    let (cut, lowest) = (none, paper.height - margin.y - 12pt)
    if first != none and spots.at(first).x < paper.width / 2 {
      let height(from, to) = measure(tail.slice(from, to).join(), width: column-width).height
      let y = spots.at(first).y
      for index in range(first + 1, tail.len()) {
        let bottom = y + calc.max(height(first, index), height(index, none))
        let may-break = not tail.at(index - 1).at("sticky", default: false)
        if may-break and bottom < lowest { (cut, lowest) = (index, bottom) }
      }
      if height(first, none) < 280pt { cut = none }
    }
    for (index, each) in tail.enumerate() {
      if index == cut { colbreak(weak: true) }
      [#metadata(none)#mark] + each
    }
    [#metadata(none)#mark]
  }
}
