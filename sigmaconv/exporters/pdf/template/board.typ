// A position, in black, white and one grey.

#import "page.typ": book

#let square = 17pt

#let pictures = for (name, svg) in book.pictures {
  let side = if name in ("board", "flipped") { 10 * square } else { square }
  ((name): image(bytes(svg), width: side, height: side))
}

#let at(column, row, body) = place(top + left, dx: (column + 1) * square, dy: row * square, body)

#let white-to-move(fen) = fen.split().at(1) == "w"

// A triangle in the colour of the side to move, at its end of the board, pointing the way it plays.
#let turn-marker(is-white, flip) = {
  let (row, base, tip) = if is-white != flip { (7.55, 8pt, 0pt) } else { (0.03, 0pt, 8pt) }
  let fill = if is-white { white } else { black }
  at(8.22, row, polygon(fill: fill, stroke: 0.6pt, (0pt, base), (9pt, base), (4.5pt, tip)))
}

#let board(fen, flip) = block(width: 10 * square, height: 8.6 * square, breakable: false, {
  at(-1, -1, if flip { pictures.flipped } else { pictures.board })
  turn-marker(white-to-move(fen), flip)
  let squares = fen.split().first().replace("/", "").replace(regex("\d"), n => "." * int(n.text))
  for (n, symbol) in (if flip { squares.rev() } else { squares }).clusters().enumerate() {
    if symbol != "." { at(calc.rem(n, 8), calc.quo(n, 8), pictures.at(symbol)) }
  }
})
