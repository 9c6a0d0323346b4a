//! The rules of docs/architecture.md on who may use what.

use std::{collections::BTreeSet, fs, path::Path};

use stillpoint_review::Registry;

const CRATES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// Each folder, and those that it may import.
const LAYERS: [(&str, &[&str]); 6] = [
    ("document", &[]),
    ("session", &["document"]),
    ("checks", &["document", "session"]),
    ("diagnose", &["document", "session", "checks"]),
    ("scene", &["document", "session", "checks", "diagnose"]),
    ("export", &["document", "session", "checks", "diagnose"]),
];

/// Each Rust file below `folder`, by its path from there, without its comments and unit tests.
fn sources(folder: &str) -> Vec<(String, String)> {
    let root = Path::new(CRATES).join(folder);
    let paths = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let read = |path: std::path::PathBuf| {
        let text = fs::read_to_string(&path).unwrap();
        let lines = text.lines().take_while(|line| *line != "#[cfg(test)]");
        let code = Vec::from_iter(lines.filter(|line| !line.trim().starts_with("//"))).join("\n");
        (path.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/"), code)
    };
    paths.filter(|path| path.extension().is_some_and(|ending| ending == "rs")).map(read).collect()
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
}

/// What the file at `path` names at the crate's root, by `crate::` or by enough `super::`.
fn root_names<'a>(path: &str, code: &'a str) -> BTreeSet<&'a str> {
    let depth = path.trim_end_matches("/mod.rs").split('/').count();
    let first_word = |text: &'a str| words(text.trim_start()).next().unwrap_or_default();
    let mut names = BTreeSet::new();
    for root in ["crate::".into(), "super::".repeat(depth)] {
        for rest in code.split(&root).skip(1) {
            let (mut open, mut starts) = (0, vec![0]);
            for (at, letter) in rest.char_indices() {
                open += i32::from(letter == '{') - i32::from(letter == '}');
                if open == 0 {
                    break;
                }
                starts.extend((open == 1 && "{,".contains(letter)).then_some(at + 1));
            }
            names.extend(starts.into_iter().map(|at| first_word(&rest[at..])));
        }
    }
    names.remove("");
    names
}

#[test]
fn every_way_to_name_another_folder_is_seen() {
    let code = "use crate::{a::{X, Y}, b::Z,\n Review};\nuse super::{own, W};\ncrate::c::f(super::super::d::G)";
    assert_eq!(Vec::from_iter(root_names("scene/plot.rs", code)), ["Review", "a", "b", "c", "d"]);
    assert_eq!(Vec::from_iter(root_names("scene/mod.rs", "use super::Review;")), ["Review"]);
}

#[test]
fn each_folder_imports_only_those_below_it_and_none_the_facade() {
    for (path, code) in sources("review/src") {
        let Some((folder, _)) = path.split_once('/') else {
            assert!(
                ["lib.rs", "page.rs", "released.rs"].contains(&path.as_str()),
                "{path} is in no layer"
            );
            continue;
        };
        let (_, below) = LAYERS.iter().find(|(name, _)| *name == folder).expect("a known folder");
        for name in root_names(&path, &code) {
            assert!(name == folder || below.contains(&name), "{path} imports `{name}`");
        }
        let is_extended = code.contains("impl Session");
        assert!(folder == "session" || !is_extended, "{path} adds methods to `Session`");
    }
}

#[test]
fn a_check_is_never_handed_the_session() {
    for (path, code) in sources("review/src/checks") {
        let names_it = words(&code).any(|word| word == "Session");
        assert_eq!(names_it, path == "subject.rs", "{path}");
    }
}

#[test]
fn a_built_in_corrector_is_named_only_in_its_own_folder() {
    for own in ["solver", "review", "cli", "wasm"] {
        for (path, code) in sources(&format!("{own}/src")) {
            // The exports, and the view of the released names.
            let lists_them = [("solver", "lib.rs"), ("review", "released.rs")];
            if path.starts_with("correctors/") || lists_them.contains(&(own, &path)) {
                continue;
            }
            for name in Registry::default().names() {
                let title = name[..1].to_uppercase() + &name[1..];
                let spellings =
                    [format!("\"{name}\""), format!("{title}::bind"), format!("{title}Settings")];
                let found = spellings.iter().find(|spelling| code.contains(*spelling));
                assert_eq!(found, None, "{own}/src/{path}");
            }
        }
    }
}
