// The look of the PDF. docsbuild writes the book as calls to these functions.
// The fonts are those built into Typst, so the result is the same on every machine.

#let accent = rgb("#2747b8")
#let muted = rgb("#59616e")
#let hairline = 0.5pt + rgb("#d3d8e0")
#let surface = rgb("#f5f6f8")
#let (blue, green, violet, amber, red, teal) = ("#0b5cbd", "#136c34", "#7136c4", "#875200", "#b91f30", "#08697a").map(rgb)
#let code-font = "DejaVu Sans Mono"
// The width of one of its characters, in em.
#let code-pitch = 0.6021

// Text

#let mark(name) = [#metadata(none)#label(name)]
// Where a long word may break.
#let seam = box()
#let mono(body) = text(font: code-font, size: 0.82em, body)
#let keycap(body) = box(stroke: hairline, radius: 2pt, inset: (x: 2pt), outset: (y: 2pt), mono(body))
#let stand-in(body) = text(style: "italic")[\[#body\]]
#let paragraph(body) = parbreak() + body + parbreak()
#let lead-in(body) = block(sticky: true, body)
#let rubric(body) = block(sticky: true, above: 1.3em, below: 0.8em, strong(body))
#let rule = block(line(length: 100%, stroke: hairline))
#let quotation(body) = block(width: 100%, stroke: (left: 2pt + hairline.paint), inset: (left: 10pt, y: 3pt), body)
#let endnote(name, body) = text(size: 0.9em, grid(columns: (auto, 1fr), column-gutter: 0.6em, name, body))

// Lists

#let bullets(is-tight, items) = list(tight: is-tight, ..items)
#let numbered(is-tight, marks, items) = enum(
  tight: is-tight,
  numbering: number => marks.at(number - 1),
  ..items.enumerate(start: 1).map(((number, item)) => enum.item(number, item)),
)
#let indented(body) = if body != none { block(width: 100%, above: 0.7em, inset: (left: 1.4em), body) }
#let definition(names, body) = {
  block(sticky: body != none, strong(names.join(linebreak())))
  indented(body)
}
#let run-in(names, body) = block(spacing: 0.7em, par(hanging-indent: 1.4em, strong(names.join[, ]) + h(0.7em) + body))

#let page-entry(name, title) = link(label(name), {
  title
  box(width: 1fr, inset: (x: 4pt), text(fill: muted, repeat(gap: 3pt)[.]))
  context str(counter(page).at(label(name)).first())
})
#let entries(caption, rows) = {
  if caption != none { rubric(caption) }
  block(width: 100%, { for row in rows { block(width: 100%, spacing: 0.65em, row) } })
}

// Code

// By the classes that the HTML gives them.
#let token-colors = (c: muted, k: violet, t: teal, s: green, n: amber, f: blue, v: teal, m: red, gp: muted, gi: green, gd: red)
#let token(class, body) = if class in token-colors { text(fill: token-colors.at(class), body) } else { body }
#let code-box(body, ..options) = block(width: 100%, fill: surface, radius: 2pt, inset: 6pt, ..options, {
  set align(left)
  set text(font: code-font, size: 0.76em, overhang: false)
  body
})
#let preformatted = code-box

// The text shrinks until `columns` fit, down to about 6 pt. What is still too long wraps, and hangs under its line.
#let listing(columns, first-number, lines) = code-box(breakable: lines.len() > 10, layout(area => {
  let gutter = if first-number == none { 0 } else { str(first-number + lines.len()).len() + 2 }
  let fitting = area.width / (code-pitch * (columns + gutter + 1))
  set text(size: calc.min(text.size, calc.max(fitting, 5.9pt)))
  set par(leading: 0.55em, spacing: 0.55em, linebreaks: "simple")
  for (index, (body, indent, is-emphasized)) in lines.enumerate() {
    let row = par(hanging-indent: (gutter + calc.min(indent, 24) + 2) * code-pitch * 1em, {
      if gutter > 0 { box(width: gutter * code-pitch * 1em, text(fill: muted, str(first-number + index))) }
      if body == none { " " } else { body }
    })
    // A page break leaves at least three lines on either side.
    let is-sticky = index < 2 or lines.len() - index in (2, 3)
    let fill = if is-emphasized { rgb("#fff3c4") }
    if is-emphasized or is-sticky { block(width: 100%, fill: fill, outset: (x: 6pt, y: 0.28em), sticky: is-sticky, row) } else { row }
  }
}))

#let landscape = page.with(flipped: true)

#let member(signatures, body) = {
  block(sticky: body != none, spacing: 0.75em, text(font: code-font, size: 0.76em, signatures.join(linebreak())))
  indented(body)
}
#let object(signatures, body) = {
  code-box(above: 1.6em, sticky: body != none, stroke: (left: 1.5pt + accent), radius: 0pt, {
    for signature in signatures { par(signature) }
  })
  indented(body)
}

// Panels

#let titled(title, color, body) = {
  if title != none { block(sticky: true, below: 0.75em, text(fill: color, strong(title))) }
  body
}
#let group(title, is-centered, body) = block(width: 100%, titled(title, black, if is-centered { align(center, body) } else { body }))
#let aside(title, body) = block(width: 100%, stroke: hairline, radius: 2pt, inset: 8pt, titled(title, black, body))
#let admonition(tone, title, body) = {
  let color = (note: blue, tip: green, important: violet, warning: amber, danger: red).at(tone)
  block(width: 100%, fill: color.lighten(95%), stroke: (left: 2pt + color), inset: 8pt, titled(title, color, body))
}

// Figures and tables

// At 96 pixels to the inch unless a size is given, and never larger than the page.
#let picture(file, width, height, factor) = box(layout(area => {
  let natural = measure(file)
  let aspect = natural.width / calc.max(natural.height, 0.01pt)
  let room = calc.min(area.width, 18cm)
  let wanted = if type(width) == ratio { room * width } else if width != auto { width } else if type(height) == length {
    height * aspect
  } else { natural.width * 75% * factor }
  set image(fit: "contain")
  let shown = calc.min(wanted, room, 19cm * aspect)
  box(width: shown, height: shown / aspect, { set image(width: 100%, height: 100%); file })
}))
#let plate(body) = block(width: 100%, align(center, body))
#let illustration(marks, caption, body) = block(width: 100%, breakable: false, spacing: 1.3em, align(center, {
  marks
  block(body)
  if caption != none { block(above: 0.9em, text(size: 0.9em, caption)) }
}))
#let captioned(marks, caption, body) = {
  if caption == none { marks } else { block(sticky: true, above: 1.3em, below: 0.7em, text(size: 0.9em, marks + caption)) }
  body
}

#let cell(x, y, columns, rows, side, is-header, is-long, body) = table.cell(
  x: x, y: y, colspan: columns, rowspan: rows, align: side, breakable: is-long,
  fill: if is-header { surface },
  if is-header { strong(body) } else { body },
)
#let tabular(shares, factor, head, body) = block(width: 100%, {
  set text(size: 0.9em * factor)
  table(columns: shares, stroke: hairline, inset: 0.5em, ..if head != () { (table.header(..head),) }, ..body)
})

// Math

#let glyph(character) = [#symbol(character)]
#let tab-stop = $&$.body
// `sides` are those that have a line.
#let rules(sides) = sides.map(side => (side, 0.5pt)).to-dict()
#let ruled-array(sides, cells) = math.class("normal", box(baseline: 50% - 0.25em, stroke: rules(sides), grid(
  columns: calc.max(..cells.map(cell => cell.first())) + 1,
  ..cells.map(((x, y, side, sides, body)) => grid.cell(
    x: x, y: y, align: side + horizon, stroke: rules(sides), inset: if body == none { 0pt } else { 0.45em },
    if body != none { text(top-edge: "bounds", bottom-edge: "bounds", math.equation(math.display(body))) },
  )),
)))
// One that is wider than the line is scaled down.
#let centered-equation(body) = layout(area => {
  let equation = math.equation(block: true, body)
  let width = measure(equation).width
  if width <= area.width { equation } else { scale(area.width / width * 100%, reflow: true, box(width: width, equation)) }
})
#let displayed(body, number) = grid(columns: (1fr, auto), column-gutter: 0.5em, align: (center + horizon, horizon), body, number)

// The book

// The contents, the bookmarks and the page headers show `title`; the page shows `body`.
#let section(level, title, part, body) = {
  show heading: _ => block(sticky: true, width: 100%, above: (4em, 1.9em, 1.9em).at(level - 1, default: 1.5em), below: 0.95em, {
    set text(size: (23pt, 15.5pt, 12.5pt, 11pt).at(level - 1, default: 10.5pt), weight: "bold")
    set par(leading: 0.45em)
    if part != none { block(below: 0.7em, text(size: 10pt, fill: muted, tracking: 0.05em, upper(part))) }
    body
    if level == 1 { block(above: 0.5em, line(length: 100%, stroke: 1pt + accent)) }
  })
  show heading: set text(size: 10.5pt)
  heading(level: level, supplement: part, title)
}

#let title-page(title, version, variant, revision, date, author, copyright, logo) = page(header: none, footer: none, {
  v(1fr)
  if logo != none { block(below: 1.2cm, picture(logo, auto, 2.2cm, 100%)) }
  par(leading: 0.4em, text(size: 34pt, weight: "bold", title))
  block(spacing: 0.7cm, line(length: 100%, stroke: 2pt + accent))
  if version != none { block(text(size: 16pt)[Version #version]) }
  if variant != none { block(text(size: 16pt)[Edition: #variant]) }
  if author != none { block(above: 1cm, text(size: 13pt, author)) }
  v(2fr)
  set text(fill: muted)
  if revision != none [Revision #revision \ ]
  date
  if copyright != none [\ #if "©" not in copyright and not lower(copyright).starts-with("copyright") [© ]#copyright]
})

#let contents() = context {
  // As many levels as fill a few pages.
  let levels = query(heading).map(it => it.level)
  let depth = (3, 2).find(depth => levels.filter(level => level <= depth).len() <= (250, 600).at(3 - depth))
  show link: set text(fill: black)
  show outline.entry.where(level: 1): it => {
    let part = it.element.supplement
    if part not in (none, []) { block(sticky: true, above: 1.8em, text(size: 9pt, fill: muted, tracking: 0.05em, upper(part))) }
    set block(above: 1.1em)
    strong(it)
  }
  set outline.entry(fill: text(fill: muted, weight: "regular", repeat(gap: 3pt)[.]))
  show heading: it => block(below: 1em, text(size: 23pt, it.body))
  outline(depth: if depth == none { 1 } else { depth }, indent: 1.2em)
}

#let running-header(title) = context {
  let chapters = heading.where(level: 1, outlined: true)
  let (before, after) = (query(chapters.before(here())), query(chapters.after(here())))
  if before != () and (after == () or after.first().location().page() != here().page()) {
    text(size: 9pt, fill: muted, grid(columns: (auto, 1fr), column-gutter: 2em, align: (left, right), title, before.last().body))
  }
}

#let book(title: "", version: none, variant: none, revision: none, date: none, author: none, copyright: none,
          language: "en", paper: "a4", logo: none, body) = {
  set document(title: title, author: if author == none { () } else { author })
  set text(font: "Libertinus Serif", size: 10.5pt, lang: language, hyphenate: false)
  set par(leading: 0.6em, spacing: 1em)
  set list(indent: 0.4em, marker: ([•], [–]))
  set enum(indent: 0.2em)
  show link: set text(fill: accent)
  // Support tables are full of these emoji, which the built-in fonts lack.
  show regex("[✅✔]\u{fe0f}?"): text(font: code-font, fill: green, "✓")
  show regex("[❌❎]\u{fe0f}?"): text(font: code-font, fill: red, "✗")
  show "⚠\u{fe0f}": text(font: code-font, fill: amber, "⚠")
  // Pages are numbered as a viewer counts them.
  set page(
    paper: paper,
    margin: (x: 2.1cm, y: 2.4cm),
    header: running-header(if version == none { title } else { title + " " + version }),
    footer: context align(center, text(size: 9pt, fill: muted, counter(page).display())),
  )
  title-page(title, version, variant, revision, date, author, copyright, logo)
  contents()
  pagebreak(weak: true)
  body
}
