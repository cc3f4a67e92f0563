use crate::xilab;

#[test]
fn the_talks_formula_gives_the_talks_test() {
    let run = xilab(&["reduce", "examples/talk.cnf"], "");
    assert_eq!((run.status, run.err.as_str()), (0, ""));
    let expected = "\
# source: examples/talk.cnf (p cnf 2 2), via xi
# range: SC ≤ SLOW
# size: 11 operations, 5 processes of length at most 4, 1 variable
test talk
True_1: (w,ξ,c1).(w,ξ,v1)
False_1: (w,ξ,c2).(w,ξ,v1)
True_2: (w,ξ,c1).(w,ξ,v2)
False_2: (w,ξ,v2)
Eval: (r,ξ,v1).(r,ξ,v2).(r,ξ,c1).(r,ξ,c2)
";
    assert_eq!(run.out, expected);
}
