#import "style.typ": *

#let grids = facts.grids
#let evidence = facts.table.results.map(result => result.evidence)
#let plot(grid, caption) = figure(image(grid + ".svg", width: 100%), caption: caption)

= Experiments

xilab decides large tests by letting the SAT solver CaDiCaL choose the sources, ordering the operations
on graphs, and learning clauses from the cycles. It does not recognise the reductions, and the timed
tests are shuffled and renamed. Each "executable" comes with a witness that a separate checker accepts.

*Correctness.* Finite checks can refute a result but not prove it. Before it fills a cell, `xilab table`
tests each result: a reduction against CaDiCaL on the formula, an algorithm against the uniform encoding.
All #evidence.len() passed, each on at least #count(calc.min(..evidence.map(e => e.instances)))
instances. We also ran every reduction under every model on #grids.correctness.formulas small
formulas. Of #count(grids.correctness.claimed) verdicts inside a range,
#grids.correctness.mismatches differed from CaDiCaL's. Of #count(grids.correctness.outside) outside,
#count(grids.correctness.outside_differing) did, so the comparison can tell.

*Method.* Times are CPU times of the decision alone, on one core of an #facts.cpu machine, with xilab
#facts.versions.xilab (#facts.versions.build build) and #facts.versions.cadical. A job has
#grids.scaling-reductions.timeout seconds. A point is a median in which jobs that hit a limit rank
last, so there is no point where half of them did. A cross at the top marks an input where any did.

*Scaling.* @by-reduction and @largest show random 3-CNF with 4.26 clauses per variable. A test is at least
as hard as its formula, so CaDiCaL's time on the formula is the yardstick. @by-model varies the model
instead.

*Phase transition.* Since the reduction preserves satisfiability, the tests turn from executable to
not executable where the formulas do, and @phase shows how their cost follows the formulas'.

*P against NP-complete.* @cells decides the tests of pigeonhole formulas under two models each: one
whose cell is in P, and one whose cell is NP-complete. The first is outside the reduction's range, so
its verdict says nothing about the formula.

#plot("scaling-reductions")[Time by reduction, under the strongest model of its range, and its ratio to
  CaDiCaL on the formula; #grids.scaling-reductions.samples formulas for each size.] <by-reduction>

#figure(
  caption: [Medians at #facts.largest.first().variables variables.],
  listing(
    6, align: (left, left, right, right, right, right),
    ([reduction], [model], [operations], [decided], [seconds], [× CaDiCaL]),
    facts.largest.map(row => (
      raw(row.reduction),
      row.model,
      count(row.operations),
      [#row.decided of #row.jobs],
      measured(row.median_seconds),
      measured(row.median_ratio),
    )),
  ),
) <largest>

#plot("scaling-models")[Time under each model of a reduction's range;
  #grids.scaling-models.samples formulas for each size.] <by-model>

#plot("phase-transition")[The `xi` tests of random 3-CNF under SC; #grids.phase-transition.samples
  formulas for each point. Dashed: CaDiCaL on the formulas. The vertical line is at 4.26.] <phase>

#plot("p-versus-np")[Pigeonhole formulas with one variable (`xi`), length 3 (`marker`) and four
  processes (`reader`). In each panel the first model's cell is in P.] <cells>
