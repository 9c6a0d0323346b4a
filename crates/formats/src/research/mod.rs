//! What motion research saves with NumPy, pickle and PyTorch: positions, features and SMPL's parameters.

mod archive;
mod array;
mod body_model;
mod builds;
mod features;
mod fit;
mod hinge;
mod layouts;
mod legs;
mod npy;
mod numbers;
mod objects;
mod opcodes;
mod pickle;
mod positions;
mod projects;
mod recognise;
mod search;
mod smpl;
mod takes;
mod tensors;
mod unknown;
mod value;

use stillpoint_motion::{ArraySource, Model, Rate};

pub use self::archive::is_array_archive;
use self::{
    body_model::BodyModel,
    projects::{Customs, PROMPT_FILE},
    search::{Frames, Sample, Search},
    smpl::Body,
    takes::Take,
    value::Value,
};
use crate::{Format, Loaded, Place, Problem, SideFiles, format::Reader};

pub(crate) const FORMAT: Format = Format {
    names: &["NumPy", "PyTorch", "pickle"],
    take_endings: &["npy", "npz", "pkl", "pt"],
    character_endings: &[],
    side_endings: &[],
    side_names: &[features::STATISTICS[1][0], features::STATISTICS[1][1], PROMPT_FILE],
    mesh_endings: &[],
    reader: Reader::Bytes {
        is_in,
        read: |bytes, side_files, warnings| read(bytes, None, side_files, warnings),
    },
    writer: Some(crate::write::NPY),
};

fn is_in(bytes: &[u8]) -> bool {
    bytes.starts_with(npy::MAGIC) || is_array_archive(bytes) || matches!(bytes, [0x80, 2..=5, ..])
}

fn contents(bytes: &[u8]) -> Result<Value, Problem> {
    match bytes {
        _ if bytes.starts_with(npy::MAGIC) => npy::read(bytes),
        _ if is_array_archive(bytes) => archive::read(bytes),
        _ => objects::read_pickle(bytes, 0),
    }
}

fn about_contents(cause: impl ToString) -> Problem {
    Problem::at(Place::Path("contents".into()), cause)
}

/// As [`crate::read`], with the joints of a user's own SMPL model. Each file is its name and its bytes.
#[doc(hidden)]
pub fn read_on_body_model(
    (file, bytes): (&str, &[u8]),
    (model_file, model_bytes): (&str, &[u8]),
) -> Result<Loaded, Problem> {
    let held = is_in(model_bytes).then(|| contents(model_bytes)).transpose();
    let held = held.map_err(|problem| problem.in_file(model_file))?;
    let body = held.as_ref().and_then(BodyModel::read).ok_or_else(|| {
        let cause = "this is no SMPL, SMPL-H or SMPL-X model, which has `v_template`, `shapedirs` and `J_regressor`";
        about_contents(cause).in_file(model_file)
    })?;
    Loaded::of(file, |warnings| match is_in(bytes) {
        true => read(bytes, Some(&body), &mut |_| Err(String::new()), warnings),
        false => Err(about_contents(NEEDS_NO_BODY)),
    })
}

/// Whether a file is sound, but holds something else than motion, such as a network's weights.
#[doc(hidden)]
pub fn holds_no_motion(bytes: &[u8]) -> bool {
    let is_other = |file: Value| {
        let found = Search::run(&file, &mut |_| Err(String::new()), &mut Vec::new());
        is_body_model(&file) || found.is_ok_and(|samples| samples.is_empty())
    };
    !is_in(bytes) || contents(bytes).is_ok_and(is_other)
}

fn is_body_model(file: &Value) -> bool {
    file.get("v_template").is_some()
}

const NEEDS_NO_BODY: &str =
    "a body model is only for a take of SMPL's parameters, and this is none";

fn read(
    bytes: &[u8],
    body: Option<&BodyModel>,
    side_files: &mut SideFiles,
    warnings: &mut Vec<Problem>,
) -> Result<Model, Problem> {
    let file = contents(bytes)?;
    if is_body_model(&file) {
        return Err(about_contents(
            "this is a body model, and no take. Give it to a take with --body-model",
        ));
    }
    let mut samples = Search::run(&file, side_files, warnings)?;
    let Some(first @ &Sample { kind, layout, .. }) = samples.first() else {
        return Err(about_contents(unknown::message(bytes, &file)));
    };
    let (customs, has_rate) =
        (Customs::of(&file, first), samples.iter().any(|own| own.fps.is_some()));
    let mut warn = |cause| warnings.push(about_contents(cause));
    let (count, skipped) = (samples.len(), file.skipped());
    if !skipped.is_empty() {
        warn(format!("only arrays and plain values are read, so this is skipped: {skipped}"));
    }
    samples.retain(|own| own.kind == kind && std::ptr::eq(own.layout, layout));
    let words = format!("{kind} of {}", layout.in_words());
    if samples.len() < count {
        warn(format!(
            "{} of its samples are left out, since they are not {words} as the first is",
            count - samples.len()
        ));
    }
    if let [Sample { name: name @ None, contacts: Some(_), .. }] = &mut samples[..] {
        *name = projects::prompt_beside(side_files);
    }

    let (mut positions, mut parameters, mut headers, mut foot_contacts) =
        (vec![], vec![], vec![], vec![]);
    for Sample { frames, name, fps, contacts, .. } in samples {
        match frames {
            Frames::Positions(own) => positions.push(own),
            Frames::Parameters(own) => parameters.push(own),
        }
        let rate = Rate::from_frame_time(fps.unwrap_or(customs.fps).recip());
        headers.push((name, rate.unwrap_or(Rate::DEFAULT)));
        foot_contacts.push(contacts);
    }
    let is_smpl = !parameters.is_empty();
    let (rig, keys) = match (is_smpl, body) {
        (false, None) => positions::takes(layout, positions, &mut warn),
        (false, Some(_)) => return Err(about_contents(NEEDS_NO_BODY)),
        (true, Some(model)) => smpl::takes(layout, parameters, &Body::Named(model)),
        (true, None) => {
            warn("its body is approximate, with legs that are fitted to the take. For its true joints, give your SMPL model file with --body-model".into());
            smpl::takes(layout, parameters, &Body::Own(customs.build, headers[0].1.fps()))
        }
    };
    let takes = headers.into_iter().zip(keys).map(|((name, rate), keys)| Take { name, rate, keys });
    let source = ArraySource {
        words,
        has_rate,
        is_smpl,
        stands_on_zero: customs.stands_on_zero,
        foot_contacts,
    };
    rig.into_model(takes.collect(), customs.up, source).map_err(about_contents)
}
