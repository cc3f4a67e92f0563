#import "style.typ": *
#import "references.typ": cited

= Deciding tests, with certificates <deciding>

*The engine.* The uniform encoding of the talk has a variable for each pair of operations and a clause
for each triple, so it ends at some hundreds of operations. xilab instead lets the SAT solver CaDiCaL
choose the sources and leaves the ordering to graphs. Each condition of the model becomes a graph that
must have no cycle, and each candidate source guards some edges. Paths are then eliminated, by joining
each way into them with each way out; a cycle that this closes becomes a clause over the guards. Variable
elimination then removes the helper variables. Given the solver's choice, a search orders the operations. If it fails, the failure is traced back to a few
choices and becomes a further clause. Where values repeat so often that a read has many candidates, a
search that runs the test forwards takes turns with the solver. Below a threshold, the algorithms of
@algorithms apply. The engine reads a model as data, so users can give their own, and it knows none of the
reductions.

*Witnesses.* "Executable" is reported only after a checker has accepted the sources, the chosen orders
and the views, by the definitions.

*Refutations.* The engine's clauses are not given by the input, so a clausal proof alone would certify
nothing about the test. A refutation therefore has two parts. The first is a list of clauses, each with a
_reason_ why it holds of every execution that the model allows: a read has some source; a variable
abbreviates a conjunction; if all literals were false, these nodes would form a cycle in an order that the
model demands, or a path that every view has; a process needs more writes of a value than the others have.
The second is a proof in the LRAT format #cited("lrat") that the clauses have no solution. The engine keeps
a journal of its conclusions, and afterwards finds paths for just those that the proof uses.

*What is trusted.* The checker has one rule for each kind of reason, and can import neither an engine
nor the solver. A second checker, written in Lean, takes the same files. By the theorems `witness_sound`
and `refutation_sound`, a test is executable if it accepts a witness, and is not if it accepts a
refutation. It is slow, and meant for small tests. That every valid certificate is accepted is not proved.
