#import "style.typ": *

#let title = "Hard Tests for Weak Memory Models"
#set document(title: title, date: none)
#set page(paper: "a4", margin: (x: 2.4cm, y: 2.4cm), numbering: "1")
#set text(font: "Libertinus Serif", size: 10.5pt)
#set par(justify: true)
#set heading(numbering: "1.1")
#show heading: set block(above: 1.3em, below: 0.8em)
#show figure: set block(above: 1.2em, below: 1.2em)
#show figure.caption: set text(size: 9.5pt)
#show figure.where(kind: table): set text(size: 9.5pt)
#show table: set par(justify: false)

#let cells = facts.table.cells
#let added = cells.filter(cell => not cell.published).len()

#align(center)[
  #text(17pt, weight: "bold", title) \
  #v(0.2em)
  The xilab project
]

#pad(x: 2.5em, y: 0.6em, text(9.5pt)[
  *Abstract.* Given the reads and writes of each process with their values, can they run under a
  memory model? Furbach, Meyer, Schneider and Senftleben classified this testing problem for
  #facts.models.len() models in a talk at ACSD 2014. We give definitions, #facts.reductions.len()
  reductions from SAT and three polynomial algorithms, with proofs, from which their table follows,
  and which also fill its #added blank cells. All of it is implemented in xilab, which produced
  every table, figure and measurement here.
])

= What is the talk's, and what is ours

The talk [1] defines tests, serial views, sequential consistency (SC) and slow consistency (SLOW). It
introduces range reductions and the uniform SAT encoding, gives the reduction that we call `xi`
(result 1), and ends with a table whose marks refer to results 1 to 7.

The rest is ours. The talk only names the other twelve models. We did not have their original papers,
so @models is *our formalisation* of models known from Steinke and Nutt (LOCAL, PRAM, CC, GWO, GAO,
GPO+GDO), from Ahamad and others (Causal, PC-G, PC-D) and from the SPARC manual (TSO, PSO). Those
take written values to be unique, and we read their "another value" as "another source". We found no
definition of PRAM-M, and use a mild strengthening of PRAM that sits where the talk's hierarchy
puts it. Our results are about these definitions.

For results 2 to 7 we read the statements off the talk's table; their constructions, algorithms,
proofs and bounds (length 3, four processes) are ours. So are results 8 to 12, which fill the blank
cells. We do not claim that they are new: we have not seen the talk's journal version, and later work
by Chakraborty, Krishna, Mathur and Pavlogiannis (POPL 2024) treats bounded testing for causal
models. The proofs are on paper and not machine-checked.

#include "models.typ"
#include "reductions.typ"
#include "table.typ"
#include "experiments.typ"

#heading(numbering: none)[Reference]

[1] Florian Furbach, Roland Meyer, Klaus Schneider and Maximilian Senftleben. _Memory Model-aware
Testing: a Unified Complexity Analysis._ Slides of the talk at ACSD 2014, 26 June 2014.
