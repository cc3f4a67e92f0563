// What the sections share. build.py writes facts.json and the figures from xilab's output.
#let facts = json("facts.json")

#let po = $italic("po")$
#let wo = $italic("wo")$
#let co = $italic("co")$
#let so = $italic("so")$
#let ao = $italic("ao")$
#let dord = $italic("do")$
#let ppo = $italic("ppo")$
#let fr = $italic("fr")$
#let W = $sans(W) thin$
#let R = $sans(R) thin$

#let count(number) = {
  let digits = str(calc.round(number)).clusters().rev()
  digits.chunks(3).map(chunk => chunk.rev().join()).rev().join(",")
}

// Three significant digits, or a word for a median that falls on a job without a verdict.
#let measured(number) = if number == none [limit] else if number >= 100 { count(number) } else {
  str(calc.round(number, digits: 2 - calc.floor(calc.log(number))))
}

#let listing(columns, align: left, header, ..cells) = table(
  columns: columns,
  align: align,
  stroke: none,
  inset: (x: 5pt, y: 3pt),
  table.hline(stroke: 0.7pt),
  table.header(..header.map(emph)),
  table.hline(stroke: 0.4pt),
  ..cells.pos().flatten(),
  table.hline(stroke: 0.7pt),
)

// A construction: a name and its operations on each line.
#let processes(..lines) = pad(left: 1.5em, block(breakable: false, grid(
  columns: (auto, 1fr),
  column-gutter: 1.2em,
  row-gutter: 0.7em,
  ..lines.pos().flatten(),
)))

#let step(title) = [_#title._]
#let qed = [#h(1fr) $square$]

// A result's statement is the one that xilab checks.
#let results(..numbers) = block(sticky: true, numbers.pos().map(number => {
  let result = facts.table.results.find(result => result.result == number)
  let class = if result.class == "P" [in P] else [NP-hard]
  [*Result #number.* Testing is #class for #result.claim.replace("few", "boundedly many").]
}).join(linebreak()))
