use stillpoint_formats::{Channels, read_channels};

const CSV: &str = "time,grip,left.plant\n0,0.5,1\n0.25,-20,0\n";

fn load(text: &str) -> Channels {
    read_channels("log", text.as_bytes()).unwrap()
}

#[test]
fn dialects_give_the_same_samples() {
    let expected = [
        ("grip".to_owned(), vec![(0.0, 0.5), (0.25, -20.0)]),
        ("left.plant".into(), vec![(0.0, 1.0), (0.25, 0.0)]),
    ];
    for dialect in [
        CSV,
        "\u{feff}Run 7, take 2\r\nFrames;2\r\n\r\nTime (s);grip;left.plant;\r\n0;0,5;TRUE;\r\n0,25;-2e1;false;\r\n",
        "sep=\t\nframe\tgrip\tleft.plant\ttime_ms\n0\t0.5\t1\t0\n9\t-20\t0\t250",
        "# \"t\", grip ,\"left.plant\"\r0,\"0,5\",1\r\"0,25\",-20,0\r",
        "{\"time\":0,\"grip\":0.5,\"left\":{\"plant\":true}}\n\n{\"left\":{\"plant\":0},\"grip\":-20,\"time\":0.25,\"x\":null}",
        "// run 7\n{\"t\":0,\"grip\":0.5,\"left.plant\":1}\n{\"t\":0.25,\"grip\":-20,\"left.plant\":0}",
        "[\n {\"t\":0,\"grip\":0.5,\n\"left.plant\":1},{\"t\":0.25,\"grip\":-20,\"left.plant\":0}]",
    ] {
        let read = load(dialect);
        assert_eq!(
            (&read.columns[..], read.counts_frames, read.warnings.len()),
            (&expected[..], false, 0),
            "{dialect}"
        );
    }
    assert!(load(&CSV.replace("time", "Frame")).counts_frames);
}

#[test]
fn the_clock_is_the_column_that_runs_like_one() {
    let read = load("Time,ms,frame\n00:00:00:00,17,0\n00:00:00:01,15,1\n00:00:00:02,18,2");
    assert!(read.counts_frames && read.warnings.is_empty());
    assert_eq!(read.columns, [("ms".into(), vec![(0.0, 17.0), (1.0, 15.0), (2.0, 18.0)])]);
}

#[test]
fn a_nan_from_python_costs_only_its_own_value() {
    let read = load("{\"t\": 1, \"a\": NaN, \"b\": 2, \"c\": -Infinity}");
    assert_eq!(read.columns, [("b".into(), vec![(1.0, 2.0)])]);
    assert!(read.warnings[0].cause.contains("left out: 2"));
}

#[test]
fn flaws_are_counted_and_shift_nothing() {
    let read = load("time,a,a\ns,m,m\n2,NaN,5\n1,,6\n3,walk,7\n4,1,8\n5,2");
    assert_eq!(
        read.columns,
        [
            ("a#3".into(), vec![(1.0, 6.0), (2.0, 5.0), (3.0, 7.0), (4.0, 8.0)]),
            ("a".into(), vec![(4.0, 1.0)])
        ]
    );
    assert_eq!(
        read.warnings.iter().map(ToString::to_string).collect::<Vec<_>>(),
        [
            "log:4: rows that go back in time were put in order: 1, from here on",
            "log:2: rows with no time or frame were left out: 1, from here on",
            "log:7: rows with too few values were left out: 1, from here on",
            "log:3: values that are no finite numbers were left out: 2, from here on",
        ]
    );
}

#[test]
fn errors_name_the_line_and_the_way_out() {
    for (text, message) in [
        (
            "time,grip\n0,25,0,5",
            "log:2: this row has 4 values, but the header names 2. Decimal commas need",
        ),
        ("grip,plant\n1,2", "log:1: no header names a `time` or `frame` column"),
        ("{\"grip\": 1}", "log:1: no row has a `time` or a `frame`"),
    ] {
        let error = read_channels("log", text.as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn a_column_of_words_is_kept_and_a_measure_that_is_mostly_none_is_no_such_column() {
    let text =
        "time,state,reach\ns,name,m\n0,idle,None\n1,walk,None\n2,idle,None\n3,7,0.5\n4,walk,0.6";
    let log = stillpoint_formats::read_log("log", text.as_bytes()).unwrap();
    assert_eq!(
        Vec::from_iter(log.words),
        [("state".into(), ["idle", "walk", "7"].map(String::from).into())]
    );
    let values = |name: &str| {
        let column = log.channels.columns.iter().find(|(own, _)| own == name).unwrap();
        Vec::from_iter(column.1.iter().map(|(_, value)| *value))
    };
    assert_eq!(values("state"), [0.0, 1.0, 0.0, 2.0, 1.0]);
    assert_eq!(values("reach"), [0.5, 0.6]);
}
