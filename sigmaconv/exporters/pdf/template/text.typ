// How the author's text, the moves, the diagrams and our remarks are set.

#import "board.typ": board
#import "page.typ": book, column-width

// No line ends inside O-O, 1-0 or Ng1-f3, but a word that is wider than a column breaks anywhere.
#let with-line-rules(body) = {
  show regex("(O-O(-O)?|[\w♔-♘]?[a-h][1-8](-[a-h][1-8]){1,4}(=.)?|1[-–]0|0[-–]1|1/2-1/2|½–½)[+#!?]{0,3}"): box
  show regex("[^ \n\\p{Han}\\p{Hira}\\p{Kana}]{12,}"): word => context {
    let is-wide = measure(word).width > column-width - 40pt
    if is-wide { word.text.clusters().chunks(3).map(array.join).join(box()) } else { word }
  }
  body
}

// The author's lines stay lines, and one that starts with an indent or a bullet hangs from that.
#let paragraph(words) = for line in words.split("\n") {
  set par(justify: true, spacing: 0.58em)
  let lead = line.match(regex("^ {0,8}([•*–-] )?")).text
  if lead == "" { par(line) } else {
    let parts = (lead.replace(" ", "\u{a0}"), par(line.slice(lead.len())))
    block(spacing: 0.58em, grid(columns: (auto, 1fr), ..parts))
  }
}

#let moves(words) = text(weight: "bold", spacing: 140%, words)

#let remark(body) = block(inset: (left: 7pt, y: 2pt), stroke: (left: 1.5pt + luma(55%)), {
  text(9pt)[*sigmaconv:* #body]
})

#let damage-summary() = if book.damage != none {
  let (paragraphs, details) = book.damage
  remark(paragraphs.join(parbreak()) + if details != () [ The details are at the end.])
}

// Paper has no fold, so details stand at the end, and a long list of them is cut short.
#let damage-details() = {
  let listed(details, most: 20) = list(..details.slice(0, calc.min(most, details.len())), ..{
    if details.len() > most { ([and #(details.len() - most) more, which the HTML book lists],) }
  })
  if book.damage != none and book.damage.last() != () {
    remark[Details of the damage: #listed(book.damage.last())]
  }
  if book.other_files != none {
    remark(book.other_files.first().join(parbreak()) + listed(book.other_files.last()))
  }
}

#let diagram(fen, caption, flip) = block(width: 100%, spacing: 1.2em, breakable: false, {
  set align(center)
  board(fen, flip)
  if caption != "" { block(above: 4pt, text(9.5pt, style: "italic", caption)) }
})

#let is-within(lines, all) = {
  all.map(each => each.text.len() / 50 + each.text.split("\n").len()).sum(default: 0) <= lines
}

// Returns a game's blocks. Those that must not end a column are sticky: the text before its
// starting board, a few moves before their comment, and a few lines before a board or the end.
#let blocks(all, flip) = {
  let start = all.position(each => each.kind in ("diagram", "run"))
  let has-board = start != none and all.at(start).kind == "diagram"
  let with-board = if has-board and is-within(14, all.slice(0, start)) { start } else { 0 }
  all.enumerate().map(((index, each)) => {
    if each.kind == "diagram" { return diagram(each.fen, each.text, flip) }
    let leads-on = index + 1 < all.len() and (
      each.kind == "run" or all.at(index + 1).kind == "diagram" or index + 2 == all.len()
    )
    let sticky = index < with-board or leads-on and is-within(6, (each,))
    let style = (run: moves, paragraph: paragraph, remark: remark).at(each.kind)
    block(width: 100%, sticky: sticky, style(each.text))
  })
}

// Two players, on one line if they fit, and else each on a line with the rating.
#let pairing(sides) = {
  let rating(elo) = text(0.85em, weight: "regular", "\u{a0}" + elo)
  let side((name, ..elo)) = name + elo.map(rating).join()
  box(side(sides.first()) + "\u{a0}–") + " " + box(side(sides.last()))
}

// No line starts with the dot between two facts.
#let facts(line) = emph(line.replace(" · ", "\u{a0}· "))

#let info-lines(entry) = for line in entry.info {
  let words = if line == entry.players { strong(pairing(entry.sides)) } else { facts(line) }
  block(above: 0.7em, text(9.5pt, words))
}
