//! A review's whole state on one frame, in a file that can be continued elsewhere.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use stillpoint_solver::{Restored, SOLVER_VERSION};

use crate::{
    Error, Frame, PlaybackState, Review, Setup, file_name, files::sha256, json, member::Member,
};

const FORMAT: &str = "stillpoint.checkpoint";
const VERSION: u32 = 1;
/// Leaves the clock all the room that it needs to play on.
const LATEST_FRAME: u64 = 1 << 63;

/// The complete state of a review on one frame.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Checkpoint {
    /// Always `stillpoint.checkpoint`.
    format: String,
    version: u32,
    /// Another solver version cannot use the states, and plays up to the frame instead.
    solver_version: u32,
    /// The SHA-256 of all in `setup` that decides the poses, which has that of each input.
    signature: String,
    frame: Frame,
    /// As `pose` prints it.
    hash: String,
    /// The SHA-256 of `actors`, which shows damage.
    checksum: String,
    #[schemars(with = "Vec<SavedActor>")]
    actors: Value,
    /// With every value spelled out.
    #[schemars(with = "Setup")]
    setup: Value,
    /// For messages.
    #[serde(skip)]
    file: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct SavedActor {
    id: String,
    playback: PlaybackState,
    /// All that its tree and its correctors remember. Its shape belongs to the solver version.
    state: Value,
}

/// The same for JSON that has passed through JavaScript, which writes `1.0` as `1` and `-0.0` as `0`.
fn fingerprint(value: &Value) -> String {
    fn plain(value: &Value) -> Value {
        match value {
            Value::Number(number) => number.as_f64().map(|number| number + 0.0).into(),
            Value::Array(list) => list.iter().map(plain).collect(),
            Value::Object(map) => map.iter().map(|(key, value)| (key, plain(value))).collect(),
            other => other.clone(),
        }
    }
    let mut value = plain(value);
    value.sort_all_objects();
    sha256(value.to_string().as_bytes())
}

/// Without the paths, which are hints, and without what decides no pose.
fn essence(setup: &Value) -> Value {
    let mut setup = setup.clone();
    json::input_paths(&mut setup).for_each(String::clear);
    if let Some(setup) = setup.as_object_mut() {
        setup.retain(|key, _| key != "checks" && key != "actor");
    }
    setup
}

/// The dotted path of a value that the two do not share.
fn first_difference(a: &Value, b: &Value) -> Option<String> {
    match (a, b) {
        (Value::Object(a), Value::Object(b)) => a.keys().chain(b.keys()).find_map(|key| {
            let [a, b] = [a, b].map(|map| map.get(key).unwrap_or(&Value::Null));
            Some(format!(".{key}{}", first_difference(a, b)?))
        }),
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            (0..a.len()).find_map(|at| Some(format!("[{at}]{}", first_difference(&a[at], &b[at])?)))
        }
        _ => (a != b).then(String::new),
    }
}

impl Checkpoint {
    /// Whether a file is named as a checkpoint, or is JSON that says it is one.
    pub fn is_in(file: &str, bytes: &[u8]) -> bool {
        json::is_of_format(file, bytes, FORMAT)
    }

    pub fn read(file: &str, bytes: &[u8]) -> Result<Self, Error> {
        let value = json::parse(file, bytes)?;
        json::check_header(file, "", &value, FORMAT, VERSION)?;
        Ok(Self { file: file.into(), ..json::typed(file, "", &value)? })
    }

    pub fn to_json(&self) -> String {
        json::to_text(self)
    }

    /// The JSON Schema of a checkpoint file.
    pub fn schema() -> String {
        json::to_text(&schemars::schema_for!(Self))
    }

    /// The setup that it was saved under. Its paths are relative to this file.
    pub fn setup(&self) -> Result<Setup, Error> {
        Setup::from_stored(&self.file, "setup.", &self.setup)
    }

    /// Rewrites each input's path, as when the file moves to another folder.
    pub fn map_paths(&mut self, map: impl Fn(&str) -> String) {
        json::input_paths(&mut self.setup).for_each(|path| *path = map(path));
    }

    fn check_inputs(&self, own: &Setup) -> Result<(), Error> {
        let refusal = |cause: String| Err(Error::at(&self.file, "signature", cause));
        let saved = self.setup()?;
        let lacks =
            |input: &&crate::Input| own.inputs().iter().all(|own| own.sha256 != input.sha256);
        if let Some(input) = saved.inputs().iter().find(lacks) {
            let name = file_name(&input.path);
            return refusal(format!(
                "it is of other inputs: it needs the {name} that it was saved with"
            ));
        }
        let [saved, own] = [&saved, own].map(|setup| essence(&json::to_value(setup)));
        match first_difference(&saved, &own) {
            Some(path) => refusal(format!(
                "it is of other inputs or settings: `{}` differs",
                path.trim_start_matches('.')
            )),
            None if fingerprint(&essence(&self.setup)) != self.signature => {
                refusal("it is not that of these inputs and settings".into())
            }
            None => Ok(()),
        }
    }
}

impl Member {
    /// An error is the field that is wrong, and how.
    fn check_playback(&self, saved: &PlaybackState) -> Result<(), (&'static str, String)> {
        saved
            .clip
            .map(|id| id.among(&self.clips.edited))
            .transpose()
            .map_err(|cause| ("clip", cause))?;
        let duration_s = self.duration_of(saved.clip);
        if !(0.0..=duration_s).contains(&saved.time) {
            let cause = format!(
                "{} s is out of range: the clip runs from 0 to {duration_s:.4} s",
                saved.time
            );
            return Err(("time", cause));
        }
        match (-8.0..=8.0).contains(&saved.speed) {
            true => Ok(()),
            false => Err(("speed", format!("{} is outside the range -8 to 8", saved.speed))),
        }
    }
}

impl Review {
    /// Of the live frame.
    pub fn checkpoint(&self) -> Result<Checkpoint, Error> {
        let (player, hash) = (self.player(), self.hash()?);
        let states = player.save().map_err(|error| Error::Unusable(error.to_string()))?;
        let members = self.members.iter().zip(&self.setup().actors).zip(player.actors());
        let saved =
            members.zip(states).map(|(((member, actor), (take, _, _, progress)), state)| {
                let playback = member.playback_on(player.frame(), take, progress);
                SavedActor { id: actor.id.clone(), playback, state }
            });
        let (actors, setup) =
            (json::to_value(&Vec::from_iter(saved)), json::to_value(self.setup()));
        Ok(Checkpoint {
            format: FORMAT.into(),
            version: VERSION,
            solver_version: SOLVER_VERSION,
            signature: fingerprint(&essence(&setup)),
            frame: Frame(player.frame()),
            hash,
            checksum: fingerprint(&actors),
            actors,
            setup,
            file: "the checkpoint".into(),
        })
    }

    /// Gives the live frame another number past the end, as on a clock that has run for that long.
    pub fn renumber(&mut self, frame: u64) -> Result<(), Error> {
        let last = self.player().last_frame() - self.player().first_frame();
        if frame <= last {
            return Err(Error::Unusable(format!(
                "frame {frame} has a state of its own. Choose a number above {last}"
            )));
        }
        self.restore(&Checkpoint { frame: Frame(frame), ..self.checkpoint()? })
    }

    /// Stands on the checkpoint's frame. All of it is checked first, and an error changes nothing.
    pub fn restore(&mut self, saved: &Checkpoint) -> Result<(), Error> {
        let (file, frame) = (&saved.file, saved.frame.0);
        saved.check_inputs(self.setup())?;
        let actors: Vec<SavedActor> = json::typed(file, "actors", &saved.actors)?;
        for (index, (member, actor)) in self.members.iter().zip(&actors).enumerate() {
            member.check_playback(&actor.playback).map_err(|(field, cause)| {
                Error::at(file, format!("actors[{index}].playback.{field}"), cause)
            })?;
        }
        if fingerprint(&saved.actors) != saved.checksum {
            return Err(Error::at(
                file,
                "checksum",
                "the state has been changed since it was saved",
            ));
        }
        let last = self.player().last_frame() - self.player().first_frame();
        let is_usable = saved.solver_version == SOLVER_VERSION;
        let latest = if is_usable && self.player().can_continue() { LATEST_FRAME } else { last };
        if frame > latest {
            let cause = format!("frame {frame} is out of range: it can be 0 to {latest}");
            return Err(Error::at(file, "frame", cause));
        }
        if !is_usable {
            self.warnings.push(format!(
                "{file}: it is of solver version {}, and this is {SOLVER_VERSION}, so its frame was reached by playback",
                saved.solver_version
            ));
            self.player_mut().seek(frame);
            return Ok(());
        }
        let restored = self.read_states(saved, &actors)?;
        // Past the end, the number of a frame has no bearing on its pose.
        if frame <= last && restored.hash().ok().is_none_or(|hash| hash.to_string() != saved.hash) {
            return Err(Error::at(file, "hash", format!("the state is not that of frame {frame}")));
        }
        self.player_mut().restore(restored);
        Ok(())
    }

    fn read_states(&self, saved: &Checkpoint, actors: &[SavedActor]) -> Result<Restored, Error> {
        let states = Vec::from_iter(actors.iter().map(|actor| &actor.state));
        self.player().read_saved(saved.frame.0, &states).map_err(|(index, cause)| {
            Error::at(&saved.file, format!("actors[{index}].state"), cause)
        })
    }

    /// Refuses `what` where the review continues a checkpoint past its own end, which no replay reaches.
    pub(crate) fn check_is_replayable(&self, what: &str) -> Result<(), Error> {
        match self.player().first_frame() {
            0 => Ok(()),
            first => Err(Error::Unusable(format!(
                "from frame {first} this review continues a checkpoint past the end of its take, so it cannot be {what}. Make the take longer with take.duration_s instead"
            ))),
        }
    }
}
