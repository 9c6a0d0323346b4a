//! Names for the joints of a format whose readers bind by name.

use std::collections::{BTreeMap, BTreeSet};

use stillpoint_motion::Skeleton;

pub(super) fn own_name(skeleton: &Skeleton, node: usize) -> Option<&str> {
    skeleton.nodes()[node].name.as_deref().filter(|name| !name.is_empty())
}

/// Numbers the `names` that repeat. One that is a node's own stays with the first node that has it.
pub(super) fn tell_apart(
    skeleton: &Skeleton,
    names: &mut dyn Iterator<Item = (Option<usize>, &mut String)>,
) {
    let (mut taken, mut others) = (BTreeSet::new(), Vec::new());
    for (node, name) in names {
        let is_own = node.and_then(|node| own_name(skeleton, node)) == Some(name);
        if !(is_own && taken.insert(name.clone())) {
            others.push(name);
        }
    }
    let mut counts = BTreeMap::new();
    for name in others {
        let (stem, count) = (name.clone(), counts.entry(name.clone()).or_insert(1));
        while !taken.insert(name.clone()) {
            *count += 1;
            *name = format!("{stem}_{count}");
        }
    }
}

/// A warning, if any node is not written under its own name. `rule` is what other programs need.
pub(super) fn renaming<'a>(
    skeleton: &Skeleton,
    names: impl Iterator<Item = (usize, &'a str)>,
    rule: &str,
) -> Option<String> {
    let mut renamed = names.filter_map(|(node, name)| {
        own_name(skeleton, node).filter(|own| *own != name).map(|own| (own, name))
    });
    let (own, written) = renamed.next()?;
    let others = match renamed.count() {
        0 => String::new(),
        more => format!(", and {more} more joints are renamed too"),
    };
    Some(format!(
        "`{}` is written as `{written}`{others}. Other programs need {rule}. A .glb keeps every name",
        own.replace(char::is_control, " ")
    ))
}
