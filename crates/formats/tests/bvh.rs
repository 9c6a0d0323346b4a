use glam::DVec3;
use stillpoint_formats::{BvhStream, Loaded, Problem, read};
use stillpoint_motion::{Pose, Transform};

const ARM: &str = "HIERARCHY
ROOT base
{
  OFFSET 5 6 7
  CHANNELS 4 Xposition Zposition Zrotation Xrotation
  JOINT upper arm
  {
    OFFSET 0 2 0
    CHANNELS 2 Xrotation Zrotation
    End Site
    {
      OFFSET 0 1.5 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.5
0 0 0 0 0 0
10 20 90 0 90 90
";

fn load(bytes: impl AsRef<[u8]>) -> Result<Loaded, Problem> {
    read("arm.bvh", bytes.as_ref(), &mut |_| unreachable!())
}

fn tip_at(loaded: &Loaded, time_s: f64) -> DVec3 {
    let mut pose = Pose::rest(&loaded.model.skeleton, Transform::IDENTITY);
    loaded.model.clips[0].sample(time_s, &mut pose);
    pose.position(2)
}

#[test]
fn channels_replace_the_offset_and_turn_in_their_own_order() {
    let loaded = load(ARM).unwrap();
    assert_eq!(tip_at(&loaded, 0.0), DVec3::new(0.0, 9.5, 0.0));
    assert!(tip_at(&loaded, 0.5).abs_diff_eq(DVec3::new(8.0, 4.5, 20.0), 1e-12));
    let names: Vec<_> =
        loaded.model.skeleton.nodes().iter().map(|node| node.name.as_deref()).collect();
    assert_eq!(names, [Some("base"), Some("upper arm"), None]);
}

#[test]
fn dialects_give_the_same_pose() {
    let utf16: Vec<u8> =
        format!("\u{feff}{ARM}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let dialects = [
        ARM.replace('\n', "\r\n"),
        ARM.replace('\n', "\r"),
        ARM.replace('\n', " \n\n"),
        ARM.replace(' ', "\t"),
        ARM.replace('.', ","),
        ARM.to_lowercase(),
        format!("# exported\n\n{}", ARM.replace("Frames: 2", "Frames: 2.0")),
        ARM.replace("\n{", " {").replace("\n  {", "{").replace(": ", " : "),
        ARM.replace("90", "+9e1"),
        format!("\u{feff}{ARM}\x1a"),
    ];
    let expected = tip_at(&load(ARM).unwrap(), 0.3);
    for dialect in dialects.into_iter().map(String::into_bytes).chain([utf16]) {
        assert_eq!(
            tip_at(&load(&dialect).unwrap(), 0.3),
            expected,
            "{}",
            String::from_utf8_lossy(&dialect)
        );
    }
}

#[test]
fn a_wrong_frame_count_loads_with_a_warning() {
    let loaded = load(ARM.replace("Frames: 2", "Frames: 99999999999")).unwrap();
    assert_eq!(loaded.model.clips[0].duration_s(), 0.5);
    assert!(
        loaded.warnings[0].to_string().starts_with("arm.bvh:17: 99999999999 frames are declared")
    );
}

#[test]
fn a_cut_last_row_is_left_out_with_a_warning() {
    let loaded = load(format!("{ARM}1 2 3")).unwrap();
    assert_eq!(loaded.model.clips[0].duration_s(), 0.5);
    assert!(loaded.warnings[0].to_string().starts_with("arm.bvh:21: frame 2 has 3 values"));
}

#[test]
fn errors_name_the_file_line_and_cause() {
    for (from, to, message) in [
        (
            "0 0 0 0 0 0",
            "0 0 0 0 0",
            "arm.bvh:19: frame 0 has 5 values, but the hierarchy declares 6 channels. Was",
        ),
        ("10 20", "10 NaN", "arm.bvh:20: value 2 of frame 1 is `NaN`"),
        ("0 2 0", "0 two 0", "arm.bvh:8: expected a number in OFFSET, found `two`"),
        ("Zposition", "Wposition", "arm.bvh:5: expected a channel"),
        ("Time: 0.5", "Time: 0", "arm.bvh:18: the frame time must be"),
        ("}\nMOTION", "MOTION", "arm.bvh:15: expected `OFFSET`"),
    ] {
        let error = load(ARM.replace(from, to)).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
    assert_eq!(load("").unwrap_err().to_string(), "arm.bvh: byte 0: the file is empty");
}

#[test]
fn a_name_may_hold_any_character_in_any_encoding() {
    let name_of =
        |bytes: &[u8]| load(bytes).unwrap().model.skeleton.nodes()[1].name.clone().unwrap();
    for name in ["左腕", "rig:arm {1} #2", "MOTION", "12.5", "End Site"] {
        assert_eq!(name_of(ARM.replace("upper arm", name).as_bytes()), name);
    }
    let latin: Vec<u8> =
        ARM.replace("upper arm", "épaule").chars().map(|letter| letter as u8).collect();
    assert_eq!(name_of(&latin), "épaule");
}

#[test]
fn too_many_joints_are_refused_on_their_line() {
    let deep = format!("HIERARCHY\nROOT a {{\n{}", "JOINT a {\n".repeat(20_000));
    assert!(
        load(deep).unwrap_err().to_string().starts_with("arm.bvh:16386: there are 16385 nodes")
    );
}

/// The first piece ends within the first row.
fn stream(bytes: &[u8], piece_bytes: usize) -> Option<Loaded> {
    let (head, rows) = bytes.split_at(ARM.find("0 0 0").unwrap() + 3);
    let begun = BvhStream::begin(head, bytes.len())?;
    rows.chunks(piece_bytes).try_fold(begun, BvhStream::read_on)?.finish("arm.bvh")
}

#[test]
fn a_stream_gives_what_the_whole_file_gives_wherever_it_is_cut() {
    let spelled = [
        ARM.into(),
        ARM.trim_end().into(),
        ARM.replace('\n', "\r"),
        ARM.replace(" 0\n10", " 0\r\n\r\n1,0e1"),
        ARM.replace("Frames: 2", "Frames: 9"),
    ];
    for text in spelled {
        for piece_bytes in 1..30 {
            let streamed = stream(text.as_bytes(), piece_bytes);
            assert_eq!(format!("{streamed:?}"), format!("{:?}", Some(load(&text).unwrap())));
        }
    }
}

#[test]
fn a_stream_warns_once_of_long_offsets() {
    let text = ARM.replace("OFFSET", "OFFSET 1 2 3");
    let streamed = BvhStream::begin(text.as_bytes(), text.len()).unwrap().finish("arm.bvh");
    let warnings = streamed.unwrap().warnings;
    assert_eq!((warnings.len(), warnings), (1, load(&text).unwrap().warnings));
}

#[test]
fn a_stream_leaves_faults_to_the_whole_file() {
    let no_rows = &ARM[..ARM.find("0 0 0").unwrap()];
    let faulty = [ARM.replace("20", "x"), ARM.replace(" 90 90", ""), format!("{no_rows}     ")];
    for text in faulty {
        assert!(stream(text.as_bytes(), 7).is_none(), "{text}");
    }
}
