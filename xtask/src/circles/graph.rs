//! Finds the circles in a directed graph.

use std::collections::{BTreeSet, VecDeque};

/// Pairs of a file and one that it uses.
pub type Graph = BTreeSet<(String, String)>;

/// A shortest circle through each file that is on one and that no earlier circle shows.
pub fn circles(graph: &Graph) -> Vec<String> {
    let (mut found, mut shown) = (Vec::new(), BTreeSet::new());
    for start in graph.iter().map(|(user, _)| user.as_str()).collect::<BTreeSet<_>>() {
        if let Some(circle) = shortest_circle(graph, start).filter(|_| !shown.contains(start)) {
            found.push(circle.join(" -> "));
            shown.extend(circle);
        }
    }
    found
}

fn shortest_circle<'a>(graph: &'a Graph, start: &'a str) -> Option<Vec<&'a str>> {
    let (mut routes, mut reached) = (VecDeque::from([vec![start]]), BTreeSet::new());
    while let Some(route) = routes.pop_front() {
        for (_, used) in graph.iter().filter(|(user, _)| route.last() == Some(&user.as_str())) {
            let longer = [&route[..], &[used]].concat();
            if used == start {
                return Some(longer);
            }
            if reached.insert(used) {
                routes.push_back(longer);
            }
        }
    }
    None
}
