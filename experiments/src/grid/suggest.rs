//! What to say about a name that does not exist.

use itertools::Itertools;

/// Names the nearest of the known names if one is near, and lists them all.
pub(super) fn suggestion<'a>(
    kind: &str,
    wrong: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    let known = known.into_iter().collect_vec();
    let distance = |name: &str| strsim::osa_distance(&wrong.to_lowercase(), &name.to_lowercase());
    let nearest = known.iter().min_by_key(|name| distance(name));
    let guess = nearest.filter(|name| distance(name) <= name.len().div_ceil(3));
    let guess = match guess {
        _ if wrong.contains(',') => format!("; did you mean the list [{wrong}]?"),
        Some(name) => format!("; did you mean `{name}`?"),
        None => ".".to_owned(),
    };
    format!("there is no {kind} `{wrong}`{guess} The choices are {}", known.join(", "))
}
