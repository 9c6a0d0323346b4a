//! Trees, actors, checkpoints and fewer keys, from the command line.

use std::fs;

use serde_json::json;

use crate::{json, json_lines, refusal, text, workspace};

const WALK: &str = "takes/skating-walk.bvh";

#[test]
fn a_checkpoint_continues_from_another_folder() {
    let folder = workspace();
    let saved =
        json(&folder, &format!("checkpoint save {WALK} --frame 54 -o saves/a.checkpoint.json"));
    let straight = json_lines(&folder, &format!("pose {WALK} --frames 54..119"));
    assert_eq!(saved["hash"], straight[0]["hash"]);
    assert!(
        json_lines(folder.path().join("saves"), "pose a.checkpoint.json --frames all") == straight
    );
    assert!(
        json(&folder, &format!("pose {WALK} --checkpoint saves/a.checkpoint.json")) == straight[0]
    );
    assert!(
        text(&folder, "telemetry saves/a.checkpoint.json")
            .lines()
            .nth(1)
            .unwrap()
            .starts_with("54,")
    );
    assert!(
        refusal(&folder, "pose demo --checkpoint saves/a.checkpoint.json").contains("other inputs")
    );
    assert!(
        refusal(&folder, "pose saves/a.checkpoint.json --off plant")
            .contains("plant.enabled` differs")
    );
}

#[test]
fn settings_give_one_file_to_several_actors_and_options_go_to_the_chosen_one() {
    let folder = workspace();
    let tree = json!({ "states": [{ "name": "walk", "clip": "clip:0" }] });
    let actors = json!({ "actors": [{ "id": "plain" }, { "id": "tree", "take": { "tree": tree, "duration_s": 5 } }] });
    fs::write(folder.path().join("two.json"), actors.to_string()).unwrap();
    let given = format!("{WALK} --setup two.json");
    let line = |more: &str| json(&folder, &format!("pose {given} --frame 140{more}"));
    let (plain, tree) = (line(""), line(" --actor tree"));
    assert!(plain["hash"] == tree["hash"] && plain["solved"] != tree["solved"]);
    assert_eq!((&plain["tree"], &tree["tree"]["state"]), (&json!(null), &json!("walk")));
    assert_ne!(line(" --actor tree --off all")["hash"], tree["hash"]);
    assert!(
        text(&folder, &format!("telemetry {given} --actor tree --channel tree.state"))
            .contains(",walk")
    );
    assert!(text(&folder, &format!("audit {given}")).contains("tree: plant"));
    assert!(
        refusal(&folder, &format!("inspect {given} --actor third")).contains("no actor `third`")
    );
}

#[test]
fn bake_reports_what_fewer_keys_save() {
    let folder = workspace();
    let saved = &json(&folder, &format!("bake {WALK} -o few.glb --reduce 5"))["reduction"];
    assert!(saved["keys_after"].as_u64() < saved["keys_before"].as_u64());
    assert_eq!(saved["bytes_after"], fs::metadata(folder.path().join("few.glb")).unwrap().len());
    assert!(
        refusal(&folder, &format!("bake {WALK} -o few.bvh --reduce 5")).contains("only a .glb")
    );
    assert!(refusal(&folder, &format!("bake {WALK} -o few.glb --reduce -1")).contains("below 0"));
}
