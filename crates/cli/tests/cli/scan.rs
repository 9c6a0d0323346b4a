use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{json, refusal, run, workspace};

/// The exit status and what was printed.
fn scan(folder: &TempDir, arguments: &str) -> (i32, String) {
    let output = run(folder, &format!("scan {arguments}"));
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

fn takes(folder: &TempDir, arguments: &str) -> Vec<Value> {
    let report: Value =
        serde_json::from_str(&scan(folder, &format!("{arguments} --json")).1).unwrap();
    report["takes"].as_array().unwrap().clone()
}

#[test]
fn a_bare_file_is_judged_on_its_source_and_a_setup_on_what_is_solved() {
    let folder = workspace();
    fs::write(folder.path().join("plain.setup.json"), "{}").unwrap();
    for (options, layer, status) in [
        ("", "source", 1),
        (" --setup plain.setup.json", "solved", 0),
        (" --layer solved", "solved", 0),
    ] {
        let arguments = format!("takes/skating-walk.bvh{options}");
        assert_eq!(
            (scan(&folder, &arguments).0, &takes(&folder, &arguments)[0]["layer"]),
            (status, &json!(layer))
        );
    }
    let take = &takes(&folder, "takes/skating-walk.bvh")[0];
    assert_eq!((&take["input"], &take["clip"]), (&json!("takes/skating-walk.bvh"), &json!(0)));
    let checks = take["checks"].as_array().unwrap();
    assert_eq!(
        (checks.len(), &checks[0]["id"], &checks[0]["status"]),
        (19, &json!("foot-skate"), &json!("fail"))
    );
    assert!(
        ["start", "end", "joint", "value", "limit", "origin"]
            .iter()
            .all(|key| !checks[0]["findings"][0][key].is_null())
    );
    assert_eq!(
        (&checks[3]["status"], checks[3]["reason"].is_string()),
        (&json!("not-applicable"), true)
    );
}

#[test]
fn four_scans_are_byte_identical_in_every_format_at_any_thread_count() {
    let folder = workspace();
    let outputs = ["r.json", "r.csv", "r.xml", "r.html", "r.flags.json"];
    let scans = [1, 2, 3, 8].map(|jobs| {
        let names = outputs.map(|name| format!("{jobs}/{name}"));
        let table = scan(
            &folder,
            &format!("takes demo --clip all --jobs {jobs} -o {}", names.join(" -o ")),
        )
        .1;
        (table, names.map(|name| fs::read_to_string(folder.path().join(name)).unwrap()))
    });
    assert!(scans.iter().all(|other| *other == scans[0]));
    let (table, [_, csv, junit, html, _]) = &scans[0];
    assert!(table.contains("4 takes: ") && table.contains("[1: Hop]"), "{table}");
    assert!(
        junit.contains("<testsuites name=\"stillpoint scan\" tests=\"76\"")
            && junit.contains("<failure message=")
    );
    assert!(html.contains("<svg") && !html.contains("src=") && !html.contains("<link"));

    let frames_of = |start: &str| {
        csv.lines()
            .find(|line| line.starts_with(start))
            .unwrap()
            .split(',')
            .nth(7)
            .unwrap()
            .parse::<f64>()
            .unwrap()
    };
    let frames =
        ["take,takes/reed.gltf,0", "take,takes/reed.gltf,1", "take,takes/skating"].map(frames_of);
    let mean = frames.iter().sum::<f64>() / 3.0;
    let variance = frames.iter().map(|count| (count - mean) * (count - mean)).sum::<f64>() / 3.0;
    assert_eq!((frames_of("mean,takes"), frames_of("deviation,takes")), (mean, variance.sqrt()));
}

#[test]
fn one_bad_file_does_not_stop_the_rest() {
    let folder = workspace();
    fs::write(folder.path().join("takes/broken.bvh"), "HIERARCHY\nROOT").unwrap();
    assert_eq!(scan(&folder, "takes gone.bvh").0, 2);
    let takes = takes(&folder, "takes gone.bvh");
    assert_eq!(
        takes.iter().map(|take| take["error"].is_string()).collect::<Vec<_>>(),
        [true, false, false, true]
    );
    assert!(takes[0]["error"].as_str().unwrap().contains("broken.bvh:2"));
}

#[test]
fn shards_cover_every_take_once() {
    let folder = workspace();
    let parts: Vec<_> =
        (1..=3).map(|part| takes(&folder, &format!("takes --clip all --shard {part}/3"))).collect();
    assert!(parts.iter().all(|part| part.len() < 3));
    let mut joined = parts.concat();
    joined.sort_by_key(|take| (take["input"].to_string(), take["clip"].as_u64()));
    assert_eq!(joined, takes(&folder, "takes --clip all"));
    assert!(refusal(&folder, "scan takes --shard 0/3").contains("from 1 to N"));
}

#[test]
fn findings_become_flags_that_explain_and_keep_their_answers() {
    let folder = workspace();
    let arguments = "takes/skating-walk.bvh -o out/found.flags.json";
    scan(&folder, arguments);
    let answers =
        json(&folder, "explain out/found.flags.json")["flags"].as_array().unwrap().clone();
    assert!(
        answers.len() > 3
            && answers
                .iter()
                .all(|answer| answer["reproduced"] == true && answer["origin"] == "source")
    );
    json(
        &folder,
        &format!("flag resolve out/found.flags.json --flag {}", answers[0]["id"].as_str().unwrap()),
    );
    scan(&folder, arguments);
    let flags = &json(&folder, "flag list out/found.flags.json")["flags"];
    assert_eq!(
        (flags.as_array().unwrap().len(), &flags[0]["status"]),
        (answers.len(), &json!("resolved"))
    );
}
