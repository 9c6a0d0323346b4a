//! What can go wrong, and the words for it.

use stillpoint_formats::{Place, Problem};
use stillpoint_motion::{Rate, Role};
use stillpoint_solver::HashError;

/// Why an input or a request cannot be used. The message is meant for the person who gave it.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// At a known place in a file.
    #[error(transparent)]
    InFile(#[from] Problem),
    #[error("{0}")]
    Unusable(String),
}

/// An error with its kind and its facts. [`Error`], which cannot grow, is what callers see of it.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error(transparent)]
    InFile(#[from] Problem),
    #[error("{file}: {cause}")]
    OfFile { file: String, cause: Box<Failure> },
    /// In the words of a host, a caller or another crate.
    #[error("{0}")]
    Reported(String),

    #[error("there is no {what} `{name}`. {hint}")]
    NoSuchName { what: &'static str, name: String, hint: String },
    #[error("there is no {what} {index}: it has {count}, counted from 0")]
    NoSuchIndex { what: &'static str, index: usize, count: usize },
    #[error("{what}s {indices:?} are all named `{name}`. Give an index")]
    SharedName { what: &'static str, name: String, indices: Vec<usize> },
    #[error("no running corrector has a channel `{name}`. {hint}")]
    NoSuchChannel { name: String, hint: String },

    #[error("cannot set {key}: {cause}")]
    CannotSet { key: String, cause: String },
    #[error("a review has at most {most} actors. Remove one first")]
    TooManyActors { most: usize },
    #[error("a review needs an actor")]
    OnlyActor,
    #[error("the setup needs input {index}, but its `inputs` lists {count}")]
    UnlistedInput { index: usize, count: usize },
    #[error("this is no motion file. If a .gltf needs it, open the two together")]
    OnlySideFiles,

    #[error("{0} and {1} are given the same node")]
    SharedNode(Role, Role),
    #[error(
        "cannot retarget, because no joint has the role {0}. If it is a humanoid, give its roles in the setup, or open it alone in the page and edit them"
    )]
    MissingRole(Role),
    #[error("cannot retarget, because its legs have no length")]
    NoLegs,
    #[error("cannot retarget by names, because none of its joints is named as one of the take's")]
    NoNamesakes,
    #[error("this joint has no role, so no joint of the take drives it")]
    UndrivenJoint,

    #[error("it holds no motion, so it is no recording")]
    StillRecording,
    #[error("it lasts {duration_s:.2} s, so at an offset of {offset_s} s it misses the take")]
    RecordingMissesTake { duration_s: f64, offset_s: f64 },
    #[error(
        "it runs to frame {last}, but the take ends on frame {end}, so a scan would not judge the rest. To judge it all, set take.duration_s to {whole_s:.2}, and playback.loop if the take loops. To judge only that part, set take.duration_s to {part_s:.2}"
    )]
    RecordingOutlastsTake { last: u64, end: u64, whole_s: f64, part_s: f64 },
    #[error(
        "it runs to frame {last}, but the other recording ends on frame {end}, so a scan would not judge the rest. Record both to the end. To judge only that part, set take.duration_s to {part_s:.2}"
    )]
    RecordingOutlastsOther { last: u64, end: u64, part_s: f64 },
    #[error("the names of {0} and {1} do not tell which is which. Choose each by its own button")]
    LikeRecordings(String, String),
    #[error("a recorded ghost needs that engine's output too. Give it with --against")]
    GhostWithoutOutput,

    #[error("`{0}` is a recording, so it cannot be switched off. Record the take again without it")]
    RecordedPassOff(String),
    #[error(
        "`{0}` cannot name a pass: use up to 64 letters, digits, spaces, _ and -, and neither `all` nor `recorded`"
    )]
    BadPassName(String),

    #[error(
        "{0} is code, and was not run, since nobody has asked for that. If you trust it, give --run"
    )]
    NotAllowedToRun(String),
    #[error("it is a solver module, which can only be played as the take")]
    ModuleAsModel,
    #[error("a solver module makes its own motion, so `{0}` cannot apply to it")]
    NotForModule(&'static str),
    #[error("it is no solver module, so it has no `{0}`")]
    OnlyForModule(&'static str),
    /// In words that name the stage, the frame and the line.
    #[error("{0}")]
    RunStopped(String),
    #[error("its run cannot be read")]
    BadTape,
    #[error("it makes other objects each time that it is created")]
    UnsteadyFigure,
    #[error(
        "only {found} of the {count} joints of {character} are under its root. Give the scene that was loaded from that file, or leave `character` out"
    )]
    WrongCharacter { character: String, found: usize, count: usize },

    #[error("at {rate} fps the take's {duration_s:.3e} s run past the limit of {most} frames")]
    TooLong { rate: Rate, duration_s: f64, most: u64 },
    #[error("frame {frame} is out of range: the take has frames {first} to {last}")]
    FrameOutOfRange { frame: u64, first: u64, last: u64 },
    #[error(
        "frame {frame}: the pose cannot be evaluated, because the place or size of {joint} is too large or is no number. Look at its keys"
    )]
    UnsoundPose { frame: u64, joint: String },
    #[error("frame {frame}: {cause}")]
    UnsoundState { frame: u64, cause: HashError },
    #[error("frame {frame} has a state of its own. Choose a number above {last}")]
    FrameHasState { frame: u64, last: u64 },
    #[error(
        "from frame {first} this review continues a checkpoint past the end of its take, so it cannot be {what}. Make the take longer with take.duration_s instead"
    )]
    PastTheEnd { first: u64, what: &'static str },
    #[error("`{parameter}` cannot be recorded: {cause}")]
    CannotRecord { parameter: String, cause: &'static str },

    #[error("the flag ends at frame {end}, before it starts at frame {start}")]
    BackwardFlag { start: u64, end: u64 },
    #[error(
        "it was made with `{0}`, which was pushed onto the player and is no part of its setup. Add that corrector to a Registry, and flag it again"
    )]
    PushedCorrector(String),
    #[error(
        "it is named like neither the take nor its recording. Give {take} as the input, and a new recording with --against"
    )]
    UnplacedExport { take: String },
    #[error("its solved layer is another engine's recording, which no setup can change")]
    FixOfRecording,
    #[error("no check explains flag {0}, so there is nothing to judge a fix by")]
    UnexplainedFlag(String),
    #[error("the take no longer has that finding")]
    StaleFinding,
    #[error("none of the flags is on a take of that name and clip")]
    NoFlagOnTake,
    #[error("the zip cannot be {what}: {cause}")]
    Zip { what: &'static str, cause: zip::result::ZipError },
    #[error("the zip holds no *.flags.json")]
    ZipWithoutFlags,

    #[error(
        "it is no humanoid, and a .{0} holds only a humanoid's joints. If it is one, give its roles in the setup. Otherwise write a .glb, .fbx or .bvh"
    )]
    OnlyForHumanoid(&'static str),
    #[error(
        "{other} has another skeleton than {first}, so their clips cannot be in one file. Put them on one character"
    )]
    OtherSkeleton { first: String, other: String },
    #[error(
        "a tree or a recording is one motion, so it has no clips to bake one by one. Leave out --clip all"
    )]
    NoClipsToBake,
    #[error("a cycle is looked for in {fewest} to {most} frames, and this has {count}")]
    CannotLoop { count: u64, fewest: u64, most: u64 },
    #[error(
        "{frames} frames would not fit in memory. A bake may take {gib} GiB here, which is {most} frames of this character in this format. Choose fewer with --frames, or lower --fps"
    )]
    BakeTooLarge { frames: u64, most: u64, gib: u64 },

    #[error("it is no humanoid, so it has no hands to shape")]
    NoHands,
    #[error(
        "its {side} hand {lack}, so it cannot be shaped. A finger needs two joints with roles, though no weights; `inspect` lists the roles"
    )]
    UnshapeableHand { side: &'static str, lack: String },
    #[error("it has no morph target named like hand_fist_l. `morph solve` adds them")]
    NoHandShapes,
}

impl Failure {
    /// At a dotted `path` into the JSON of `file`.
    pub(crate) fn at(file: &str, path: impl ToString, cause: impl ToString) -> Self {
        Self::InFile(Problem {
            file: file.into(),
            place: Place::Path(path.to_string()),
            cause: cause.to_string(),
        })
    }

    /// Said of `file` as a whole.
    pub(crate) fn of(self, file: &str) -> Self {
        Self::OfFile { file: file.into(), cause: self.into() }
    }

    /// For a `what` called `name`, which is not among the `known` ones.
    pub(crate) fn no_such<'a>(
        what: &'static str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        Self::NoSuchName { what, name: name.into(), hint: suggest(name, known) }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::InFile(problem) => Self::InFile(problem),
            other => Self::Unusable(other.to_string()),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::InFile(problem) => Self::InFile(problem),
            Error::Unusable(words) => Self::Reported(words),
        }
    }
}

/// A value of a JSON document that cannot be used, before it is known which file that is.
#[derive(Debug, thiserror::Error)]
#[error("{path}: {cause}")]
pub(crate) struct BadValue {
    /// Dotted.
    pub(crate) path: String,
    pub(crate) cause: String,
}

impl BadValue {
    pub(crate) fn new(path: impl ToString, cause: impl ToString) -> Self {
        Self { path: path.to_string(), cause: cause.to_string() }
    }

    /// `within` is the path to the document in `file`: empty, or ending in a dot.
    pub(crate) fn in_file(self, file: &str, within: &str) -> Failure {
        Failure::at(file, format!("{within}{}", self.path), self.cause)
    }
}

/// A sentence that offers the name nearest to `given`, or all of them where none is near.
pub(crate) fn suggest<'a>(given: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let names: Vec<&str> = names.into_iter().collect();
    let likeness = |name: &str| strsim::jaro_winkler(&given.to_lowercase(), &name.to_lowercase());
    match names.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(name) if likeness(name) > 0.8 || names.len() > 12 => format!("Did you mean `{name}`?"),
        Some(_) => format!("The choices are: {}.", names.join(", ")),
        None => "There are none to choose from.".into(),
    }
}
