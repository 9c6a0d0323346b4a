use std::{fs, thread};

use crate::{json, refusal, text, workspace};

const ADD: &str =
    "flag add notes/my.flags.json --input takes/skating-walk.bvh --frame 50 --note slides";

#[test]
fn flags_on_either_side_of_a_change_reproduce_from_another_folder() {
    let folder = workspace();
    let flags = [
        json(&folder, ADD),
        json(
            &folder,
            &format!("{ADD} --end 55 --joint leftFoot --set correctors.plant.weight=0.5"),
        ),
    ];
    assert_ne!(flags[0]["hash"], flags[1]["hash"]);
    assert!(refusal(&folder, "pose notes/my.flags.json").contains("--flag ID"));
    assert!(
        text(&folder, "flag list notes/my.flags.json").contains("50..55        open      leftFoot")
    );
    assert_eq!(json(&folder, "flag list notes/my.flags.json")["flags"].as_array().unwrap(), &flags);

    let moved = tempfile::TempDir::new().unwrap();
    fs::rename(&folder, moved.path().join("project")).unwrap();
    for flag in &flags {
        let pose =
            format!("pose project/notes/my.flags.json --flag {}", flag["id"].as_str().unwrap());
        assert_eq!(json(&moved, &pose)["hash"], flag["hash"]);
    }
}

#[test]
fn a_changed_input_is_refused_and_the_original_found_by_its_hash() {
    let folder = workspace();
    let flag = json(&folder, ADD);
    let walk = folder.path().join("takes/skating-walk.bvh");
    fs::rename(&walk, folder.path().join("takes/old take")).unwrap();
    fs::write(&walk, "re-exported").unwrap();
    assert!(refusal(&folder, "pose notes/my.flags.json").contains("the file has changed"));
    assert_eq!(json(&folder, "pose notes/my.flags.json --inputs takes")["hash"], flag["hash"]);
}

#[test]
fn a_refused_flag_leaves_the_file_as_it_was() {
    let folder = workspace();
    json(&folder, ADD);
    let path = folder.path().join("notes/my.flags.json");
    let before = fs::read_to_string(&path).unwrap();
    assert!(
        refusal(&folder, &format!("{ADD} --joint leftFot")).contains("Did you mean `leftFoot`?")
    );
    assert!(refusal(&folder, &format!("{ADD} --end 49")).contains("before it starts"));
    assert_eq!(fs::read_to_string(&path).unwrap(), before);

    fs::write(&path, &before[..200]).unwrap();
    assert!(refusal(&folder, ADD).contains("the JSON is broken"));
    assert_eq!(fs::read_to_string(&path).unwrap(), before[..200]);
}

#[test]
fn writers_at_the_same_time_lose_no_flag() {
    let folder = workspace();
    thread::scope(|scope| (0..8).for_each(|_| _ = scope.spawn(|| json(&folder, ADD))));
    assert_eq!(
        json(&folder, "flag list notes/my.flags.json")["flags"].as_array().unwrap().len(),
        8
    );
}
