#import "style.typ": *

= Range reductions

A _range reduction_ $S <= T$, for a model $S$ that implies $T$, maps CNF formulas to tests in
polynomial time. It is _complete_: a satisfiable formula's test is executable under $S$. And it is
_sound_: a test that is executable under $T$ comes from a satisfiable formula. Testing is then
NP-hard under every model from $S$ to $T$, and stays so under any bound that all these tests obey:
on the number of processes, on their length, or on the number of variables.

Below, the clauses are $1, dots, m$, $x$ ranges over the formula's variables and $l$ over their
literals, with $x$ the variable of $l$. Values with different names differ, and none is 0. The first
three reductions use one variable $xi$, and $#W v$ and $#R v$ stand for $(w,xi,v)$ and $(r,xi,v)$.

== `xi`: one reader

#results(1)
#processes(
  [for each $l$], [$#W c_j$ for each clause $j$ that contains $l$, in order; then $#W v_x$],
  [Eval], [$#R v_x$ for each $x$; then $#R c_1 dots #R c_m$],
)
The talk's example $(x_1 or x_2) and not x_1$ becomes
#pad(left: 1.5em, block(breakable: false, raw(facts.example)))

#step[Complete under SC] For each $x$, run the process of its false literal to the end, and let Eval
read $v_x$. The true literals' processes have not started. For each clause, advance one of them to
its $#W c_j$, and let Eval read that. Only writes remain.

#step[Sound under SLOW] Eval's view of $xi$ contains every operation. Make that literal of $x$ false
whose process is the source of $#R v_x$. Its earlier writes are overwritten before Eval reads a
clause, so each $#R c_j$ has its source in the process of a true literal of clause $j$. #qed

== `marker`: processes of length 3

#results(3, 6, 12)
#processes(
  [Start], [$#W d_0$],
  [for each $l$], [$"Mark"_l$: $#W m_l$ #h(1.5em) $"Offer"_l$: $#R m_l . #W z_x$ #h(1.5em)
    $"Late"_l$: $#R d_m . #W m_l$],
  [for each $x$], [$"Pick"_x$: $#R z_x . #W q_x$],
  [for each $l$ in clause $j$], [$"Use"_(j,l)$: $#R q_x . #R m_l . #W c_j$],
  [for each clause $j$], [$"Step"_j$: $#R d_(j-1) . #R c_j . #W d_j$],
)
Until the last step is done, a literal has one mark. It can pay for $q_x$ or serve clauses, but not both.

#step[Complete under SC] For each $x$ with false literal $k$ and true literal $l$: run $"Mark"_k$,
$"Offer"_k$ and $"Pick"_x$, and let all uses of $x$ read $q_x$; then run $"Mark"_l$, and let
$"Offer"_l$ and the uses of $l$ read it. Run Start. For each $j$, $"Step"_j$ reads $d_(j-1)$, a use of
a true literal writes $c_j$, and $"Step"_j$ ends. All Late processes read $d_m$. For each false $k$,
$"Late"_k$ writes, and the uses of $k$ read. Only writes remain.

#step[Sound under GWO] A view contains all writes and respects #wo, so #wo is acyclic. Let $P$ be the
writes from which #wo leads to $#W d_m$. No Late write is in $P$, since it follows $#W d_m$. Going
back through the steps, $P$ contains for each $j$ the write of some $"Use"_(j,l)$. So it contains the
source of that use's $#R m_l$, which must be $"Mark"_l$; and it contains $#W q_x$, the write of the
$"Offer"_k$ that $"Pick"_x$ read, and $"Mark"_k$. Make this $k$ false. If $l$ were $k$, the use's view
would have $#W m_l$, $#W q_x$, $#R q_x$ and $#R m_l$ in this order, and the mark would be overwritten
before it is read. So $l$ is true. On one variable CC is SC, so the reduction is sound under CC
too. #qed

== `relay`: length 4 for PRAM-M

#results(11)
Split each clause with both signs into $P or y$ and $N or not y$, where $P$ and $N$ are its positive
and negative literals and $y$ is new. Let clauses $1, dots, p$ be those without a negative literal.
Start and $"Step"_j$ are as in `marker`.
#processes(
  [for each $x$], [$"Early"_x$: $#W b_x . #W a_x$ #h(1.5em) $"Mid"_x$: $#R d_p . #W a_x$ #h(1.5em)
    $"Late"_x$: $#R d_m . #W b_x$],
  [], [$"Relay"_x$: $#R a_x . #W t_x . #R b_x . #W t_(not x)$],
  [for each $l$ in clause $j$], [$"Use"_(j,l)$: $#R t_l . #W c_j$],
)
#step[Complete under SC] Let each $t$ and $d$ be read by all its readers as soon as it is written. For
each true $x$, run $"Early"_x$ and the first half of $"Relay"_x$. Run Start and the steps up to $p$.
For each false $x$, $"Mid"_x$ supplies $a_x$ and then $"Early"_x$ supplies $b_x$, so that $"Relay"_x$
runs in full. Run the other steps. For each true $x$, $"Late"_x$ supplies $b_x$. Only writes remain.

#step[Sound under PRAM-M] The union of #po and $|->$ is acyclic; say "before" for its closure. Make
$x$ true if $"Relay"_x$ reads $a_x$ from $"Early"_x$. If $t_x$ serves a positive clause, then it is
before $#W d_p$, so its $a_x$ is not Mid's, and $x$ is true. If $t_(not x)$ serves a negative clause,
then it is before $#W d_m$, so its $b_x$ is Early's. In Relay's view, Early's $a_x$ would have
overwritten that $b_x$ if $x$ were true. So $x$ is false. #qed

== Four processes

Split wide clauses in the usual way until none has more than three literals. The $k$-th literal of
clause $j$ gets a memory variable $y_(j,k)$, its _cell_, and the clause gets a variable $c_j$. Two
lists of writes go through the formula's variables in the same order. For each $x$,
#processes(
  [list $A$], [writes 1 to the cells of $x$, and then 2 to the cells of $not x$;],
  [list $B$], [writes 1 to the cells of $not x$, and then 2 to the cells of $x$.],
)
Once both lists have taken effect, call a cell _true_ if its 1 came last. Running $B$'s part for $x$
before $A$'s makes just the cells of $x$ true, and the other order just those of $not x$.

*Lemma.* If each list takes effect in its order, no cell $a$ of $x$ is true together with a cell $b$
of $not x$. For that would close the cycle $A(a,1) < A(b,2) < B(b,1) < B(a,2) < A(a,1)$. #qed

So a formula is satisfiable if every clause has a true cell. _Lane_ $k$, for $k = 1, 2, 3$, does its
operations for each clause $j$ that has a $k$-th literal, in order.

=== `observers`

#results(7)
#processes(
  [$P_1$, $P_2$], [write list $A$, list $B$; then lane 1, lane 2],
  [$P_3$], [read list $A$; $(w,"seen",1)$; then lane 3],
  [$P_4$], [read list $B$; $(r,"seen",1).(w,"go",1)$; for each $j$, $(r,c_j,1)$ and then
    $(w,y_(j,k),1)$ for each $k$],
  [lane $k$], [$(r,"go",1)$ once; for each $j$, $(r,y_(j,k),1).(w,c_j,1)$],
)
#step[Complete under SC] Write the lists in the order that the assignment asks for, with each write
read at once. Pass "seen" and "go". For each clause, a lane with a true cell goes first; $P_4$ reads
$c_j$ and sets the clause's cells, which lets the other lanes pass.

#step[Sound under PSO] On the PSO machine nothing overtakes a read. $P_4$ writes cells only after
"go" has reached memory, and by then $P_3$ and $P_4$ have read every write of both lists from memory.
So no such write is still buffered when a lane starts, and the lemma's cycle holds with the observers'
reads in place of the writes. The lane that supplies $(r,c_j,1)$ read 1 from its cell after "go" and
before $P_4$ set it, so that cell is true. #qed

=== `reader`, `guarded` and `echo`

#results(8, 9, 10)
The reduction `reader` proves result 8.
#processes(
  [$P_1$, $P_2$], [write list $A$ and $(w,"done"_A,1)$, list $B$ and $(w,"done"_B,1)$; then lane 1,
    lane 2],
  [$P_3$], [lane 3],
  [Judge], [$(r,"done"_A,1).(r,"done"_B,1)$; for each $j$, $(r,y_(j,k),1)$ for each $k$ and then
    $(w,c_j,2).(r,c_j,1)$],
  [lane $k$], [for each $j$, $(w,c_j,1).(w,y_(j,k),1)$],
)
#step[Complete under SC] Write the lists as the assignment asks, and both flags. For each clause, hold
back a lane with a true cell and run the others. Judge reads the cells and writes 2. The last lane
writes $c_j$, Judge reads it, and the lane writes its cell.

#step[Sound under PRAM and PC-D] Only Judge reads, so its view contains every operation. It respects
#po, which on this test equals #ppo, so it is an SC run. The lane that supplies $(r,c_j,1)$ writes
after Judge's 2. So it had not yet set its cell when Judge read 1 there, and that cell is true. #qed

GAO and GWO do not make Judge respect the writers' program order. Two variants force it to.

For result 9, `guarded` replaces each write $(w,x,v)$ of $P_i$ by $(w,x,i+2).(r,x,i+2).(w,x,v)$.
Running each triple in one piece keeps it complete under SC. For original writes $u po v$, the read
$r$ in $v$'s triple gives $u po r dord v$, and so $u ao v$. Under GAO, Judge's view without the added
writes is therefore an SC run of `reader`. #qed

For result 10, `echo` starts each $P_i$ with $(w,"own"_i,1)$, follows each of its writes by a read of
the same variable and value, and ends it with $(r,"own"_k,0)$ for both other $k$. It is complete under
Causal: each echo reads the write before it; a writer's view has its own operations, the other two
"own" writes, and then the remaining writes as in `reader`'s run; and Judge's view is that run, after
the three "own" writes. Under GWO, $(w,"own"_k,1)$ is #wo\-before all later writes of $P_k$, so a
writer that ends by reading $"own"_k$ as 0 has read nothing from $P_k$. Each echo thus reads its own
process's write, #wo contains the writers' program order, and Judge's view without the "own" writes
is an SC run of `reader`. #qed
