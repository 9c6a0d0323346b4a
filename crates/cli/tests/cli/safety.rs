//! The commands never destroy a file, lose a flag, or misreport.
#![cfg(unix)]

use std::{
    ffi::OsStr,
    fs,
    io::{BufRead, BufReader},
    os::unix::{ffi::OsStrExt, fs::symlink},
    path::Path,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use serde_json::json;

use crate::{json, refusal, run, text, workspace};

const WALK: &str = "takes/skating-walk.bvh";

fn command(folder: impl AsRef<Path>, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_stillpoint"));
    command.current_dir(folder).args(arguments.split(' '));
    command
}

fn closed_pipe() -> Stdio {
    std::io::pipe().unwrap().1.into()
}

fn flag(folder: impl AsRef<Path>, flags: &str, take: &str) {
    text(folder, &format!("flag add {flags} --input {take} --frame 9 --note slides"));
}

fn reproduced(folder: impl AsRef<Path>, flags: &str) -> Vec<bool> {
    let answers = json(folder, &format!("explain {flags}"));
    answers["flags"].as_array().unwrap().iter().map(|flag| flag["reproduced"] == true).collect()
}

#[test]
fn a_closed_pipe_changes_no_exit_status_and_loses_no_report() {
    let folder = workspace();
    // The first takes pass, and fill the output's buffer before the walk fails.
    let takes = format!("{}{WALK}", "mannequin ".repeat(6));
    for format in ["table", "json", "csv"] {
        let mut scan = command(&folder, &format!("scan {takes} --format {format}"));
        assert_eq!(scan.stdout(closed_pipe()).status().unwrap().code(), Some(1), "{format}");
    }
    let mut scan = command(&folder, "scan takes missing.bvh -o report.json");
    assert_eq!(scan.stdout(closed_pipe()).stderr(closed_pipe()).status().unwrap().code(), Some(2));
    assert!(folder.path().join("report.json").is_file());
}

#[test]
fn an_output_never_replaces_work_or_an_input() {
    let folder = workspace();
    let at = |name: &str| folder.path().join(name);
    flag(&folder, "a.flags.json", WALK);
    fs::copy(at("a.flags.json"), at("review.json")).unwrap();
    text(
        &folder,
        &format!("checkpoint save {WALK} --frame 3 -o state.json --save-setup tuned.json"),
    );
    fs::write(at("hand.json"), r#"{"actors": [{"correctors": {"plant": {"weight": 0.5}}}]}"#)
        .unwrap();
    fs::write(at("log.csv"), "time,weight\n0,1\n1,0\n").unwrap();
    fs::write(at("own.csv"), "frame,seconds,look.weight\n0,0,1\n1,1,0\n").unwrap();
    fs::write(at("log.dat"), r#"{"frame": 0, "seconds": 0, "weight": 1}"#).unwrap();
    fs::write(at("like.csv"), "frame,seconds,root.error,root.engine_speed\n0,0,1,2\n").unwrap();
    fs::write(at("like.jsonl"), r#"{"frame":0,"seconds":0,"look.weight":1}"#).unwrap();
    fs::write(at("rows.csv"), "row,input,time\n0,1,0\n").unwrap();
    // A report that is read as telemetry is an input like any other.
    run(&folder, &format!("scan {WALK} -o scan.csv"));
    text(&folder, &format!("inspect {WALK} --channels scan.csv --save-setup logged.setup.json"));
    fs::write(at("locked.csv"), "kept").unwrap();
    let mut permissions = fs::metadata(at("locked.csv")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(at("locked.csv"), permissions).unwrap();
    symlink(WALK, at("link.bvh")).unwrap();

    for (call, file, reason) in [
        ("telemetry a.flags.json -o a.flags.json", "a.flags.json", "holds flags"),
        ("scan demo -o review.json", "review.json", "holds flags"),
        ("scan demo -o tuned.json", "tuned.json", "holds a setup"),
        ("telemetry demo -o hand.json", "hand.json", "holds a setup"),
        ("scan demo -o state.json", "state.json", "holds a checkpoint"),
        ("checkpoint save demo --frame 1 -o review.json", "review.json", "holds flags"),
        ("inspect demo --save-setup a.flags.json", "a.flags.json", "no setup file"),
        ("flag export a.flags.json -o log.csv", "log.csv", "engine's telemetry"),
        ("scan link.bvh --channels own.csv -o own.csv", "own.csv", "is an input"),
        ("scan logged.setup.json -o scan.csv", "scan.csv", "is an input"),
        ("telemetry demo -o log.dat", "log.dat", "engine's telemetry"),
        ("telemetry demo -o own.csv", "own.csv", "engine's telemetry"),
        ("telemetry demo -o like.csv", "like.csv", "engine's telemetry"),
        ("telemetry demo -o like.jsonl", "like.jsonl", "engine's telemetry"),
        ("scan demo -o rows.csv", "rows.csv", "engine's telemetry"),
        ("telemetry demo -o takes/reed.bin", "takes/reed.bin", "holds a take"),
        ("telemetry demo -o link.bvh", WALK, "holds a take"),
        ("bake link.bvh -o new/../takes/skating-walk.bvh", WALK, "is an input"),
        ("telemetry demo -o locked.csv", "locked.csv", "read-only"),
    ] {
        let before = fs::read(at(file)).unwrap();
        let message = refusal(&folder, call);
        assert!(message.contains(reason), "{call}: {message}");
        assert_eq!(fs::read(at(file)).unwrap(), before, "{call}");
    }
    assert!(Command::new("mkfifo").arg(at("pipe.csv")).status().unwrap().success());
    assert!(refusal(&folder, "telemetry demo -o pipe.csv").contains("no ordinary file"));
}

#[test]
fn each_command_can_write_again_over_its_own_output() {
    let folder = workspace();
    for call in [
        "flag add notes --input WALK --frame 1 --note x",
        "scan WALK -o s.json -o s.csv -o s.xml -o s.html -o s.flags.json --save-setup s.setup",
        "telemetry WALK -o t.csv",
        "telemetry WALK --off plant --channel root -o t.csv",
        "telemetry WALK -o t.jsonl",
        "checkpoint save WALK --frame 1 -o c.json",
        "bake WALK -o b.bvh",
        "flag export s.flags.json -o f.md",
        "flag export s.flags.json -o f.csv",
    ] {
        for _ in 0..2 {
            let output = run(&folder, &call.replace("WALK", WALK));
            assert_ne!(
                output.status.code(),
                Some(2),
                "{}",
                String::from_utf8_lossy(&output.stderr)
            );
        }
    }
}

#[test]
fn writers_that_come_through_a_link_lose_no_flag() {
    let folder = workspace();
    fs::create_dir_all(folder.path().join("other/deeper")).unwrap();
    symlink("../../a.flags.json", folder.path().join("other/deeper/b.flags.json")).unwrap();
    let names = ["other/deeper/b.flags.json", "a.flags.json"];
    thread::scope(|scope| {
        for name in names.into_iter().cycle().take(20) {
            scope.spawn(|| flag(&folder, name, WALK));
        }
    });
    names.into_iter().for_each(|name| assert_eq!(reproduced(&folder, name), [true; 20]));
}

#[test]
fn flagging_an_identical_copy_leaves_earlier_flags_on_their_own_file() {
    let folder = workspace();
    let at = |name: &str| folder.path().join(name);
    fs::copy(at(WALK), at("copy.bvh")).unwrap();
    [WALK, "copy.bvh"].into_iter().for_each(|take| flag(&folder, "a.flags.json", take));
    text(&folder, "flag export a.flags.json -o notes.csv");
    let notes = fs::read_to_string(at("notes.csv")).unwrap();
    assert!(notes.contains("\ncopy.bvh,") && notes.contains("\nskating-walk.bvh,"), "{notes}");

    // They are still one setup, of one take.
    text(&folder, "telemetry a.flags.json");
    for export in [WALK, "copy.bvh"] {
        assert_eq!(json(&folder, &format!("compare a.flags.json {export}"))["skipped"], json!([]));
    }

    // A take that has moved takes its flags along.
    fs::rename(at(WALK), at("moved.bvh")).unwrap();
    flag(&folder, "a.flags.json", "moved.bvh");
    assert_eq!(reproduced(&folder, "a.flags.json"), [true; 3]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_take_of_any_name_replays() {
    let folder = workspace();
    fs::create_dir(folder.path().join(OsStr::from_bytes(b"d\xe9j\xe0"))).unwrap();
    for (index, name) in
        [&b"back\\slash.bvh"[..], b"d\xe9j\xe0/caf\xe9.bvh"].into_iter().enumerate()
    {
        let (name, flags) = (OsStr::from_bytes(name), format!("flags/{index}.flags.json"));
        fs::copy(folder.path().join(WALK), folder.path().join(name)).unwrap();
        let mut add = command(&folder, &format!("flag add {flags} --frame 9 --note x --input"));
        assert!(add.arg(name).output().unwrap().status.success());
        assert_eq!(reproduced(&folder, &flags), [true]);
    }
}

#[test]
fn a_flagged_take_that_is_overwritten_is_kept_with_no_page_open() {
    let folder = workspace();
    fs::write(folder.path().join("index.html"), "").unwrap();
    flag(&folder, "a.flags.json", WALK);
    let mut open = command(&folder, "open takes --flags a.flags.json --port 0 --no-browser");
    let mut server = open
        .env("STILLPOINT_PAGE", ".")
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    BufReader::new(server.stdout.take().unwrap()).lines().next();
    fs::write(folder.path().join(WALK), "a new export, half written").unwrap();
    let is_kept = (0..200).any(|_| {
        thread::sleep(Duration::from_millis(100));
        run(&folder, "explain a.flags.json").status.success()
    });
    server.kill().and_then(|()| server.wait()).unwrap();
    assert!(is_kept && reproduced(&folder, "a.flags.json") == [true]);
}
