//! What passes and what counts as fixed: waivers, and the limits that flags are judged by.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{json, refusal, run, text, workspace};

const WALK: &str = include_str!("../../../../flags/inputs/skating-walk.bvh");
/// A column of the walk's frames.
const LEFT_ELBOW: usize = 50;
/// Leaves the walk with no finding but its pops.
const POPS_ONLY: &str = "--set checks.foot-skate.limit=9";

struct Studio(TempDir);

impl Studio {
    /// With `take.bvh`, whose left elbow pops on frame 61, and the flag of that in `a.flags.json`.
    fn new() -> (Self, String) {
        let studio = Self(workspace());
        studio.export(&[61], 1);
        let add = "flag add a.flags.json --input take.bvh --frame 61 --joint leftHand --note pops";
        let id = json(&studio.0, add)["id"].as_str().unwrap().to_owned();
        (studio, id)
    }

    /// Writes `take.bvh` with a pop on each of `pops`, and with only every `step`th frame.
    fn export(&self, pops: &[usize], step: usize) {
        let (head, rest) = WALK.split_once("Frames:").unwrap();
        let row = |(frame, line): (usize, &str)| {
            let mut values = Vec::from_iter(line.split_whitespace().map(|it| it.parse().unwrap()));
            values[LEFT_ELBOW] += if pops.contains(&frame) { 40.0 } else { 0.0 };
            Vec::from_iter(values.iter().map(f64::to_string)).join(" ")
        };
        let rows = Vec::from_iter(rest.lines().skip(2).enumerate().step_by(step).map(row));
        let (count, time) = (rows.len(), step as f64 / 30.0);
        let rows = rows.join("\n");
        self.write("take.bvh", &format!("{head}Frames: {count}\nFrame Time: {time}\n{rows}\n"));
    }

    fn write(&self, name: &str, content: &str) {
        fs::write(self.0.path().join(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// The exit status, the JSON and the warnings.
    fn call(&self, arguments: &str) -> (i32, Value, String) {
        let output = run(&self.0, &format!("{arguments} --json"));
        let said = String::from_utf8(output.stderr).unwrap();
        let printed = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{said}"));
        (output.status.code().unwrap(), printed, said)
    }

    /// The exit status, the pops and the warnings of a scan of the source.
    fn scan(&self, arguments: &str) -> (i32, Vec<Value>, String) {
        let (status, scan, said) =
            self.call(format!("scan take.bvh --layer source {POPS_ONLY} {arguments}").trim());
        let mut checks = scan["takes"][0]["checks"].as_array().unwrap().iter();
        let pops = checks.find(|check| check["id"] == "pop").unwrap();
        (status, pops["findings"].as_array().unwrap().clone(), said)
    }

    /// Of the take's worst pop, with its fields copied from the scan.
    fn waiver(&self, note: &str) -> Value {
        let pop = self.scan("").1.remove(0);
        let fields = ["check", "joint", "start", "end"].map(|key| (key.into(), pop[key].clone()));
        Value::Object(fields.into_iter().chain([("note".into(), note.into())]).collect())
    }

    fn edit_flags(&self, edit: impl FnOnce(&mut Value)) {
        let mut flags = serde_json::from_str(&self.read("a.flags.json")).unwrap();
        edit(&mut flags);
        self.write("a.flags.json", &flags.to_string());
    }
}

fn waiving(waiver: &Value) -> String {
    format!("--set checks.waivers=[{waiver}]")
}

fn outcome_of<'a>(id: &str, comparison: &'a Value) -> &'a Value {
    let all = ["fixed", "remaining"].map(|key| comparison[key].as_array().unwrap());
    all.into_iter().flatten().find(|outcome| outcome["id"] == id).unwrap()
}

#[test]
fn a_waived_finding_is_listed_in_every_report_and_fails_none() {
    let (studio, _) = Studio::new();
    let waive = waiving(&studio.waiver("<b>flick\u{1b}"));
    assert_eq!(studio.scan("").0, 1);
    let (status, pops, said) =
        studio.scan(&format!("{waive} -o r.xml -o r.html -o r.csv -o r.flags.json"));
    assert_eq!((status, &pops[0]["waived"], said.as_str()), (0, &json!(true), ""));
    assert_eq!(pops[0]["note"], "<b>flick\u{1b}");
    for report in ["r.xml", "r.html"].map(|name| studio.read(name)) {
        assert!(report.contains("[waived: &lt;b&gt;flick]"), "{report}");
        assert!(!report.contains("<failure") && !report.contains("class=\"fail\""));
    }
    let csv = studio.read("r.csv");
    let row = csv.lines().nth(1).unwrap();
    assert!(row.contains(",pass,,120,0,") && row.ends_with(",1"), "{row}");
    assert_eq!(json(&studio.0, "flag list r.flags.json")["flags"], json!([]));
    let table = text(&studio.0, &format!("scan take.bvh {POPS_ONLY} {waive}"));
    assert!(table.contains("[waived: <b>flick]") && !table.contains("FAIL"), "{table}");

    let hash = |more| json(&studio.0, &format!("pose take.bvh --frame 70 {more}"))["hash"].take();
    assert_eq!(hash(waive.as_str()), hash("--save-setup plain.setup.json"));
    assert!(!studio.read("plain.setup.json").contains("waivers"));
}

#[test]
fn a_waiver_follows_its_fault_into_a_new_export_and_covers_no_other() {
    let (studio, _) = Studio::new();
    studio.scan(&format!("{} --save-setup w.setup.json", waiving(&studio.waiver("meant"))));
    let after = |pops: &[usize], step| {
        studio.export(pops, step);
        let (_, pops, said) = studio.scan("--setup w.setup.json");
        (Vec::from_iter(pops.iter().map(|pop| pop["waived"] == true)), said)
    };
    assert_eq!(after(&[65], 1), (vec![true], String::new()));
    assert_eq!(after(&[62], 2).0, [true], "at half the rate");
    let both = after(&[61, 75], 1).0;
    assert!(both.len() == 2 && both[0] != both[1], "a neighbour");
    assert_eq!(after(&[61, 68, 75], 1).0, [false], "a much longer one");
    let (_, said) = after(&[], 1);
    assert!(said.contains("checks.waivers[0], of pop at") && said.contains("matches no finding"));
}

#[test]
fn what_a_waiver_leaves_out_it_does_not_narrow() {
    let (studio, _) = Studio::new();
    studio.export(&[30, 105], 1);
    for (waiver, count) in [
        (json!({ "check": "pop" }), 2),
        (json!({ "check": "pop", "start": 100 }), 1),
        (json!({ "check": "pop", "end": 20 }), 0),
        (json!({ "check": "pop", "joint": "rightHand" }), 0),
        (json!({ "check": "pop", "actor": "other" }), 0),
        (json!({ "check": "jitter" }), 0),
    ] {
        let pops = studio.scan(&format!("--set checks.waivers.0={waiver}")).1;
        assert_eq!(pops.iter().filter(|pop| pop["waived"] == true).count(), count, "{waiver}");
    }
}

#[test]
fn a_waiver_that_can_match_nothing_is_refused_with_its_place() {
    let (studio, _) = Studio::new();
    for (waiver, words) in [
        (json!({ "check": "popp" }), "[0].check: there is no check `popp`. Did you mean `pop`?"),
        (json!({ "check": "pop", "joint": "lefthand" }), "[0].joint: there is no joint `lefthand`"),
        (json!({ "check": "pop", "start": 9, "end": 2 }), "[0].end: the waiver ends at frame 2"),
        (json!({ "check": "pop", "start": -1 }), "[0].start: -1 is below"),
        (json!({ "check": "pop", "notes": "" }), "Did you mean `note`?"),
        (json!({ "joint": "head" }), "missing field `check`"),
    ] {
        studio.write("w.setup.json", &json!({ "checks": { "waivers": [waiver] } }).to_string());
        let said = refusal(&studio.0, "scan take.bvh --setup w.setup.json");
        assert!(said.contains("checks.waivers[0]") && said.contains(words), "{said}");
    }
}

#[test]
fn no_setting_fixes_a_fault_unless_the_motion_changes() {
    let (studio, id) = Studio::new();
    for (change, words) in [
        ("--set checks.pop.limit=9", "made under, 3.0 cm, and not by 900.0 cm"),
        ("--set checks.pop.enabled=false", "`pop` is judged all the same"),
        ("--set checks.pop.limit=0.0001", "and not by 0.0 cm"),
        (&waiving(&studio.waiver("meant")), ""),
        ("--fps 15", ""),
    ] {
        let (_, compared, said) = studio.call(&format!("compare a.flags.json take.bvh {change}"));
        assert_eq!(outcome_of(&id, &compared)["status"], "remaining", "{change}");
        assert_eq!(compared["fixed"], json!([]), "{change}");
        assert!(said.contains(words), "{said}");
        assert!(compared["regression"] == false || !change.contains("checks"), "{change}");
        let (_, tried, _) = studio.call(&format!("explain a.flags.json {change}"));
        assert_eq!(tried["flags"][0]["after"]["status"], "remaining", "{change}");
        assert!(tried["warnings"].to_string().contains(words), "{tried}");
    }
    let (_, lifted, _) = studio.call("compare a.flags.json take.bvh --floor -1");
    assert_eq!(lifted["fixed"], json!([]));
    assert!(lifted["remaining"].to_string().contains("the motion has not changed"));

    studio.export(&[], 1);
    let (status, mended, _) = studio.call("compare a.flags.json take.bvh");
    assert_eq!((status, &outcome_of(&id, &mended)["status"]), (0, &json!("fixed")));
}

#[test]
fn a_waived_finding_is_no_regression() {
    let (studio, id) = Studio::new();
    studio.export(&[105], 1);
    let late = studio.waiver("meant");
    studio.export(&[61, 105], 1);
    assert_eq!(studio.call("compare a.flags.json take.bvh").0, 1);
    let (status, compared, _) =
        studio.call(&format!("compare a.flags.json take.bvh {}", waiving(&late)));
    assert_eq!((status, &compared["new"][0]["after"]["waived"]), (0, &json!(true)));

    studio.call(&format!("flag resolve a.flags.json --flag {id}"));
    studio.edit_flags(|flags| {
        let setup = flags["setups"].as_object_mut().unwrap().values_mut().next().unwrap();
        setup["checks"]["waivers"] = json!([{ "check": "pop" }]);
    });
    assert_eq!(studio.call("compare a.flags.json take.bvh").0, 0, "by the flags' own waivers");
}

#[test]
fn resolving_warns_until_the_export_at_the_inputs_path_is_mended() {
    let (studio, id) = Studio::new();
    let resolve = || studio.call(&format!("flag resolve a.flags.json --flag {id}"));
    let (status, flag, said) = resolve();
    assert_eq!((status, &flag["status"]), (0, &json!("resolved")));
    assert!(said.contains("still there") && said.contains(flag["warnings"][0].as_str().unwrap()));
    assert!(!studio.read("a.flags.json").contains("still there"));
    studio.export(&[63], 1);
    assert!(resolve().2.contains("still there"));
    studio.export(&[], 1);
    let (_, flag, said) = resolve();
    assert_eq!((&flag["warnings"], said.as_str()), (&Value::Null, ""));
    fs::remove_file(studio.0.path().join("take.bvh")).unwrap();
    let (status, _, said) = resolve();
    assert!(status == 0 && said.contains("could not be judged"), "{said}");
}

#[test]
fn a_check_that_is_newer_than_a_flag_is_neither_its_fault_nor_a_regression() {
    let (studio, id) = Studio::new();
    studio.call(&format!("flag resolve a.flags.json --flag {id}"));
    studio.edit_flags(|flags| {
        let setup = flags["setups"].as_object_mut().unwrap().values_mut().next().unwrap();
        setup["checks"].as_object_mut().unwrap().remove("pop");
        // As an older check read it, which only checking the take again puts right.
        let found = flags["findings"].as_object_mut().unwrap().values_mut().next().unwrap();
        found.as_array_mut().unwrap().retain(|finding| finding["check"] != "pop");
        found[0]["severity"] = json!(0.1);
    });
    let same = studio.call("compare a.flags.json take.bvh");
    assert_eq!((same.0, &outcome_of(&id, &same.1)["before"]), (0, &Value::Null));
    assert!(same.2.contains("newer than the flags") && same.2.contains("pop"), "{}", same.2);

    studio.export(&[61, 105], 1);
    let (_, gone, _) = studio.call("compare a.flags.json take.bvh");
    assert_eq!((&gone["new"], &outcome_of(&id, &gone)["after"]), (&json!([]), &Value::Null));
}

#[test]
fn a_fault_that_a_newer_check_has_taken_over_is_not_fixed() {
    let (studio, id) = Studio::new();
    studio.edit_flags(|flags| {
        let setup = flags["setups"].as_object_mut().unwrap().values_mut().next().unwrap();
        setup["checks"].as_object_mut().unwrap().remove("pop");
        let renamed = flags["findings"].to_string().replace("\"pop\"", "\"jitter\"");
        flags["findings"] = serde_json::from_str(&renamed).unwrap();
    });
    for (pops, fate) in [(&[62][..], "remaining"), (&[], "fixed")] {
        studio.export(pops, 1);
        let (status, compared, _) = studio.call("compare a.flags.json take.bvh");
        assert_eq!((status, &outcome_of(&id, &compared)["status"]), (0, &json!(fate)));
    }
}
