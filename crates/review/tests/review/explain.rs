use serde_json::{Value, json};
use stillpoint_review::{
    Edit, Explanation, File, FlagsFile, Input, MemoryHost, NewFlag, Origin, Rematch, Review, Status,
};

use crate::{
    WALK,
    checks::{LEFT_ELBOW, LEFT_KNEE, during, tampered},
    host, open, setup_of,
};

pub(crate) fn flag_at(
    mut review: Review,
    frame: u64,
    joint: Option<&str>,
    note: &str,
) -> FlagsFile {
    review.player_mut().seek(frame);
    let new = NewFlag {
        id: "f".into(),
        note: note.into(),
        joint: joint.map(Into::into),
        ..NewFlag::default()
    };
    let mut flags = FlagsFile::of_live_frame(&review, new).unwrap();
    flags.record_findings(&review);
    flags
}

fn host_with(text: &str) -> MemoryHost {
    [File::new("take.bvh", text.as_bytes())].into_iter().collect()
}

fn flag_on(
    text: &str,
    changes: &[(&str, Value)],
    frame: u64,
    joint: Option<&str>,
    note: &str,
) -> FlagsFile {
    flag_at(
        Review::open(&setup_of("take.bvh", changes), &host_with(text)).unwrap(),
        frame,
        joint,
        note,
    )
}

pub(crate) fn explained(flags: &FlagsFile, host: &MemoryHost) -> Explanation {
    flags.explain(None, host).unwrap().flags.remove(0)
}

fn popping() -> String {
    tampered(LEFT_ELBOW, during(60..61, 40.0))
}

#[test]
fn a_late_flag_with_no_joint_finds_the_pop_and_blames_the_source() {
    let on_character = [("character.input", json!("mannequin"))];
    let answer =
        explained(&flag_on(&popping(), &on_character, 68, None, ""), &host_with(&popping()));
    assert_eq!(
        (answer.reproduced, answer.pose_gap_m, answer.origin),
        (true, Some(0.0), Origin::Source)
    );
    assert!(answer.summary.starts_with("left elbow, frame 60, jumps"), "{}", answer.summary);
    assert_eq!(answer.evidence.unwrap().joint.unwrap(), "leftLowerArm");
}

#[test]
fn a_joint_or_the_words_of_a_note_choose_between_faults() {
    let text = tampered(LEFT_KNEE, during(60..61, 14.0));
    let check = |joint, note| {
        let evidence =
            explained(&flag_on(&text, &[], 62, joint, note), &host_with(&text)).evidence.unwrap();
        evidence.finding.map(|finding| finding.check.to_string())
    };
    assert_eq!(check(None, "the knee pops").unwrap(), "pop");
    assert_eq!(check(Some("rightFoot"), "this foot is sliding").unwrap(), "foot-skate");
    assert_eq!(check(Some("head"), "the head pops"), None);
    assert_eq!(check(None, "the hands look odd"), None);
    let other_side =
        explained(&flag_on(&popping(), &[], 62, Some("rightHand"), ""), &host_with(&popping()));
    assert!(other_side.origin == Origin::Unclear && other_side.summary.contains("left elbow"));
}

#[test]
fn a_clean_moment_has_no_origin_but_still_has_evidence() {
    let answer = explained(&flag_at(open("demo", &[]), 760, None, "hmm"), &host());
    assert_eq!(answer.origin, Origin::None, "{}", answer.summary);
    assert!(
        answer
            .evidence
            .unwrap()
            .correctors
            .iter()
            .any(|acted| acted.corrector == "grip" && acted.phases == ["engaged"])
    );
}

#[test]
fn swapped_roles_are_the_retargets_fault() {
    let mannequin = open("walk.bvh", &[("character.input", json!("mannequin"))]);
    let swap = |a: &str, b: &str| {
        (format!("character.roles.{a}"), json!(mannequin.joint_named(b).unwrap()))
    };
    let swaps = ["UpperLeg", "LowerLeg", "Foot", "Toes"]
        .map(|joint| [format!("left{joint}"), format!("right{joint}")]);
    let swaps: Vec<_> =
        swaps.iter().flat_map(|[left, right]| [swap(left, right), swap(right, left)]).collect();
    let changes: Vec<_> = [("character.input", json!("mannequin"))]
        .into_iter()
        .chain(swaps.iter().map(|(key, node)| (key.as_str(), node.clone())))
        .collect();
    let answer = explained(&flag_at(open("walk.bvh", &changes), 60, None, ""), &host());
    assert_eq!(answer.origin, Origin::Retarget);
    assert!(answer.summary.contains("leftUpperLeg"), "{}", answer.summary);
}

#[test]
fn two_faults_of_different_origins_and_equal_weight_are_unclear() {
    let abrupt = [
        ("correctors.plant.release_s", json!(0)),
        ("correctors.plant.landing_s", json!(0)),
        ("checks.pop.limit", json!(0.042)),
        ("checks.foot-skate.enabled", json!(false)),
    ];
    let snap = open("walk.bvh", &abrupt).findings().into_iter().find(|found| found.tuned).unwrap();
    let frame = snap.peak.0;
    let origin_with = |degrees: u32| {
        let text = tampered(LEFT_ELBOW, during(frame as u32..frame as u32 + 1, degrees.into()));
        explained(&flag_on(&text, &abrupt, frame, None, "a pop"), &host_with(&text)).origin
    };
    let mut origins: Vec<_> = (0..=20).map(|step| origin_with(6 * step)).collect();
    origins.dedup();
    assert_eq!(origins, [Origin::Solver("plant"), Origin::Unclear, Origin::Source]);
}

#[test]
fn a_faint_fault_of_the_source_answers_only_a_note_that_names_it() {
    let text = popping();
    let found = Review::open(&setup_of("take.bvh", &[]), &host_with(&text)).unwrap().findings();
    let pop = found.iter().find(|found| found.check == stillpoint_review::Check::Pop).unwrap();
    let changes = [
        ("checks.pop.limit", json!(0.03 * pop.severity / 1.1)),
        ("checks.foot-skate.enabled", json!(false)),
    ];
    let origin =
        |note| explained(&flag_on(&text, &changes, 60, None, note), &host_with(&text)).origin;
    assert_eq!([origin("it pops"), origin("looks wrong")], [Origin::Source, Origin::Unclear]);
}

#[test]
fn a_changed_input_is_replayed_and_what_differs_is_told() {
    let flags = flag_on(&popping(), &[], 60, None, "");
    let answer = explained(&flags, &host_with(WALK));
    assert!(!answer.reproduced && answer.pose_gap_m.unwrap() > 0.1);
    assert_eq!(answer.changes[0], "take.bvh has changed since it was flagged");
    assert!(
        answer.changes[1].starts_with("the source pose differs")
            && answer.changes[1].ends_with("leftHand")
    );

    assert!(
        answer.changes.last().unwrap().starts_with("it was flagged for pop"),
        "{:?}",
        answer.changes
    );

    let missing = explained(&flags, &MemoryHost::default());
    assert!(
        missing.error.unwrap().contains("take.bvh is missing") && missing.origin == Origin::Unclear
    );

    let older = flags.to_json().replace(
        &format!("\"solver_version\": {}", stillpoint_review::SOLVER_VERSION),
        "\"solver_version\": 0",
    );
    let answer =
        explained(&FlagsFile::read("older", older.as_bytes()).unwrap(), &host_with(&popping()));
    assert!(answer.changes[0].contains("solver version 0"));
}

#[test]
fn compare_needs_no_old_file_to_tell_fixed_remaining_and_new() {
    let mut flags = flag_on(&popping(), &[], 63, Some("leftHand"), "");
    let against = |flags: &FlagsFile, text: &str| {
        let (host, input) = (host_with(text), Input::at("take.bvh"));
        flags.compare(None, &Rematch::Export(&input), &Ok, &host).unwrap()
    };
    let repaired = against(&flags, WALK);
    assert_eq!(
        (repaired.fixed[0].id.as_deref(), repaired.new.len(), repaired.regression),
        (Some("f"), 0, false)
    );
    assert!(!repaired.remaining.is_empty(), "the walk still skates");

    let moved = against(&flags, &tampered(LEFT_ELBOW, during(100..101, 40.0)));
    assert_eq!((moved.fixed.len(), moved.new.len(), moved.regression), (1, 1, true));
    assert!(
        against(&flags, &tampered(LEFT_ELBOW, during(60..61, 120.0))).regression,
        "it is much worse"
    );

    let twice = tampered(LEFT_ELBOW, |frame| if [60, 67].contains(&frame) { 40.0 } else { 0.0 });
    assert!(against(&flags, &twice).regression, "it lasts much longer");
    let lines: Vec<&str> = WALK.lines().collect();
    let cut = against(&flags, &lines[..lines.len() - 100].join("\n"));
    assert!(cut.regression && cut.remaining[0].summary.contains("cannot be judged"), "{cut:?}");

    assert!(!against(&flags, &popping()).regression);
    flags
        .apply(Edit::Change { id: "f".into(), note: None, status: Some(Status::Resolved) })
        .unwrap();
    assert!(against(&flags, &popping()).regression, "a resolved flag is back");
}

#[test]
fn a_note_stays_text_in_every_export() {
    let note = "=HYPERLINK(\"x\") <script>alert(1)</script>\n| [a](b) | é\u{1b}[2J";
    let flags = flag_on(WALK, &[("fps", json!(60))], 124, None, note);
    let (csv, markdown, html) = (flags.to_csv(), flags.to_markdown(), flags.to_html(|_| None));
    assert!(
        csv.contains("take.bvh,,62,00:00:02:02,124,") && csv.contains("\"'=HYPERLINK(\"\"x\"\")"),
        "{csv}"
    );
    assert_eq!(markdown.lines().count(), 3);
    assert!(
        markdown.contains("&lt;script&gt;") && markdown.contains("\\| \\[a\\](b) \\| é"),
        "{markdown}"
    );
    assert!(
        html.contains("&lt;script&gt;")
            && !html.contains("<script")
            && html.contains("take.bvh, frame 62")
    );
    assert!([csv, markdown, html].iter().all(|text| !text.contains('\u{1b}')));
}

#[test]
fn a_note_that_no_finding_fits_gets_what_was_measured_on_its_joints() {
    let text = tampered(LEFT_KNEE, during(60..61, 40.0));
    for note in ["arms feel floaty and late", "the left elbow is late", "the knee is twisted"] {
        let answer = explained(
            &flag_on(&text, &[("checks.foot-skate.enabled", json!(false))], 61, None, note),
            &host_with(&text),
        );
        assert!(
            [Origin::None, Origin::Unclear].contains(&answer.origin)
                && answer.evidence.unwrap().finding.is_none(),
            "{note}"
        );
        assert!(
            answer.summary.starts_with("no finding fits the note")
                && answer.summary.contains("m/s"),
            "{}",
            answer.summary
        );
    }
}

#[test]
fn the_one_setting_that_accounts_for_a_fault_is_named_among_several_that_were_changed() {
    let changes = [
        ("correctors.plant.knee_budget", json!(false)),
        ("correctors.plant.max_lift_m", json!(0.07)),
    ];
    let summary = explained(&flag_at(open("demo", &changes), 955, None, "shakes"), &host()).summary;
    assert!(
        summary.contains("correctors.plant.knee_budget=true") && !summary.contains("max_lift_m"),
        "{summary}"
    );
}
