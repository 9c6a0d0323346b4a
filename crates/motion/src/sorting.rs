//! Each use of the standard sort adds about 1.5 kB to the page's download, so most share this one.

use std::cmp::Ordering;

#[inline(never)]
fn sorted_places(count: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places = Vec::from_iter(0..count);
    places.sort_by(|&a, &b| compare(a, b));
    places
}

/// Stable sorts, for lists that are short or seldom sorted.
pub trait Sorting<T> {
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    fn order_by_key<Key: Ord>(&mut self, key: impl Fn(&T) -> Key) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }
}

impl<T> Sorting<T> for Vec<T> {
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        let mut places = sorted_places(self.len(), &mut |a, b| compare(&self[a], &self[b]));
        for start in 0..places.len() {
            let mut at = start;
            while places[at] != start {
                let next = std::mem::replace(&mut places[at], at);
                self.swap(at, next);
                at = next;
            }
            places[at] = at;
        }
    }
}

#[test]
fn it_sorts_as_the_standard_one_does() {
    let mut own = Vec::from_iter((0..200_u32).map(|at| (at * 7919 % 31, at)));
    let mut standard = own.clone();
    own.order_by_key(|(key, _)| *key);
    standard.sort_by_key(|(key, _)| *key);
    assert_eq!(own, standard);
}
