#import "style.typ": *

= Polynomial cases

Under LOCAL, PRAM, SLOW and CC each read is in one view only, so the views can be found one by one.
Let $n$ be the number of operations.

#results(2)
In the view of $p$, the other processes' writes may stand anywhere. Walk through $p$'s operations on a
variable and keep its current value, at first 0. A read of another value needs a write of it by another
process since the last operation, and different reads need different such writes. One, placed right
before the read, is enough, and unused writes go to the end. So the test is executable exactly if, for
each process, variable and value, the others have that many writes. Counting takes linear time. #qed

#results(4)
With length $L$, a view has at most $L$ reads, so there are at most $n^L$ choices of their sources. For
each choice, the writes of processes that hold no source can go to the end of the view. At most
$L(L+1)$ operations are left, and their orders are tried in constant time. #qed

#results(5)
A view is about one variable. What can still happen depends only on the position in each of the $k$
processes and on the current value, which is 0 or comes from the latest write of some process. A
search that visits each such state once takes polynomial time, as there are $O(k dot n^k)$. #qed

= The table

A hardness result covers its range, in its own column and in the column without a bound. An algorithm
covers only the models that it names, since upper bounds do not follow the hierarchy. Crediting each
cell to the first result that covers it gives @complexity. With results 1 to 7 alone this is the
talk's table, blanks included. @reductions lists the reductions.

#let columns = facts.table.cells.map(cell => cell.restriction).dedup()
#let mark(model, column) = {
  let cell = facts.table.cells.find(cell => cell.model == model and cell.restriction == column)
  let class = if cell.class == "P" [*P*] else [NPC]
  let body = if cell.proved_here [#class#sub(typographic: false, size: 0.8em)[#cell.result]] else [#class (by #cell.result)]
  if cell.published { body } else { table.cell(fill: luma(228))[#body †] }
}
#figure(
  caption: [The complexity of testing, without a bound and with a bound on the number of processes,
    on their length, and on the number of variables. NPC is NP-complete. A subscript marks where a
    result is proved. † Blank in the talk.],
  listing(
    (auto, ..columns.map(_ => 2.6cm)), ([model], ..columns),
    facts.models.map(model => (model.model, ..columns.map(column => mark(model.model, column)))),
  ),
) <complexity>

#figure(
  caption: [The reductions, and their tests' exact size for $n$ variables, $m$ clauses and $s$
    occurrences of literals, counted after any splitting of clauses.],
  listing(
    4, ([reduction], [results], [ranges], [operations]),
    facts.reductions.map(reduction => (
      raw(reduction.reduction),
      reduction.claims.map(claim => str(claim.result)).dedup().join(", "),
      reduction.claims.map(claim => claim.strong + " ≤ " + claim.weak).dedup().join(", "),
      { show regex("\b[nms]\b|\d[nms]\b"): emph; reduction.operations },
    )),
  ),
) <reductions>
