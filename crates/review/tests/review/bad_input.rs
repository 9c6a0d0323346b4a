//! A damaged file gives a message that names it, or else a review that plays. It never panics.

use proptest::{prelude::*, sample::Index};
use serde_json::json;

use crate::{REED, WALK, open_bytes, seeded};

const ODD_NUMBERS: [&str; 8] = ["0", "-1", "1", "3", "1e-300", "1e14", "1e300", "4294967296"];

/// Replaces some of the first numbers in `text`, which in a BVH are those of its hierarchy.
fn with_odd_numbers(text: &str, changes: &[(Index, Index)]) -> String {
    let mut words: Vec<&str> = text.split_inclusive([' ', '\n', ',']).collect();
    let is_number = |word: &str| word.trim_end_matches([' ', '\n', ',']).parse::<f64>().is_ok();
    let numbers: Vec<usize> =
        (0..words.len()).filter(|&index| is_number(words[index])).take(300).collect();
    let replaced = |(place, value): &(Index, Index)| {
        let index = *place.get(&numbers);
        (index, format!("{}{}", value.get(&ODD_NUMBERS), &words[index][words[index].len() - 1..]))
    };
    let replacements: Vec<_> = changes.iter().map(replaced).collect();
    replacements.iter().for_each(|(index, word)| words[*index] = word);
    words.concat()
}

fn opens_or_explains(name: &str, bytes: &[u8], retarget: bool) -> Result<(), TestCaseError> {
    let character = [("character.input", json!("mannequin"))];
    let played =
        open_bytes(name, bytes, &character[..usize::from(retarget)]).and_then(|mut review| {
            review.player_mut().seek(30);
            review.hash()
        });
    if let Err(error) = played {
        prop_assert!(error.to_string().starts_with(name), "{error}");
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn odd_numbers(changes in prop::collection::vec(any::<(Index, Index)>(), 1..5), retarget: bool) {
        opens_or_explains("odd.bvh", with_odd_numbers(WALK, &changes).as_bytes(), retarget)?;
        opens_or_explains("odd.gltf", with_odd_numbers(REED, &changes).as_bytes(), false)?;
    }
}

#[test]
fn a_body_of_absurd_proportions_still_gets_a_mannequin() {
    for (from, to) in [
        ("0 -42 0", "0 0 0"),
        ("20 -20 0", "1e14 0 0"),
        ("0 16 0", "0 -10 0"),
        ("0 -5 13", "0 0 0"),
    ] {
        let review = open_bytes("odd.bvh", WALK.replace(from, to).as_bytes(), &[]).unwrap();
        assert!(!review.parts().is_empty());
    }
}
