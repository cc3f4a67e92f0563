//! Short paths, which clocks miss where they touch no long process.

use super::latest::Reach;
use crate::lazy::graphs::Graph;
use crate::lazy::ids::Node;

/// A search gives up after so many nodes.
const MOST_NODES: usize = 12;

/// Answers by the clocks, if there are any, and else by a short search.
pub struct Nearby<'a> {
    pub graph: &'a Graph,
    pub reach: Option<&'a Reach<'a>>,
}

impl Nearby<'_> {
    /// Whether `from` is known to be `to` or to lead to it.
    pub fn leads(&self, from: Node, to: Node) -> bool {
        if from == to || self.reach.is_some_and(|reach| reach.leads(from, to)) {
            return true;
        }
        let (mut found, mut count) = ([to; MOST_NODES], 1);
        for next in 0..MOST_NODES {
            if next == count {
                break;
            }
            for earlier in self.graph.before(found[next]).take(MOST_NODES) {
                if earlier == from {
                    return true;
                }
                if count < MOST_NODES && !found[..count].contains(&earlier) {
                    found[count] = earlier;
                    count += 1;
                }
            }
        }
        false
    }
}
