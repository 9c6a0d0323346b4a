use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use serde::Serialize;
use stillpoint_review::{Flag, FlagsFile, Frame, NewFlag, Status};

use super::Output;
use crate::{
    disk::{self, Disk},
    options::{INPUT_HELP, ReviewOptions, SeveralSetups, read_flags},
    server::random_hex,
};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Flag a frame, in a new or an existing flags file
    Add(Box<AddArgs>),
    /// List the flags of a flags file or a zip
    List { flags: PathBuf },
}

#[derive(clap::Args)]
pub(crate) struct AddArgs {
    /// The *.flags.json to create or extend
    flags: PathBuf,
    #[arg(long, help = INPUT_HELP)]
    input: PathBuf,
    /// The frame to flag
    #[arg(long, value_name = "N")]
    frame: u64,
    /// The last frame, where a range is meant
    #[arg(long, value_name = "M")]
    end: Option<u64>,
    /// A role such as leftFoot, or node:INDEX
    #[arg(long, value_name = "ROLE")]
    joint: Option<String>,
    /// What looks wrong
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    note: String,
    /// Who says so
    #[arg(long, value_name = "NAME")]
    author: Option<String>,
    #[command(flatten)]
    options: ReviewOptions,
}

pub(crate) fn run(command: Command, out: &mut Output) -> Result<()> {
    match command {
        Command::Add(args) => add(*args, out),
        Command::List { flags } => list(&flags, out),
    }
}

fn add(args: AddArgs, out: &mut Output) -> Result<()> {
    let AddArgs { flags: path, input, frame, end, joint, note, author, options } = args;
    ensure!(
        path.extension().is_none_or(|ending| ending != "zip"),
        "{}: a zip cannot be extended. Unpack it, and add to its flags file",
        path.display()
    );
    let mut review = options.open(&input, SeveralSetups::Refuse)?.review;
    review.check_frame(frame)?;
    review.player_mut().seek(frame);
    let (id, created) = (random_hex(6)?, format!("{:.0}", jiff::Timestamp::now()));
    let new =
        NewFlag { id: id.clone(), created, note, author, end: end.map(Frame), joint, camera: None };
    let mut added = FlagsFile::of_live_frame(&review, new)?;

    disk::create_folder_of(&path)?;
    added.map_paths(|input| disk::for_json_file(&path, input));
    let _lock = disk::lock_folder_of(&path);
    let mut flags = FlagsFile::default();
    if let Some(file) = path
        .exists()
        .then(|| disk::read_file(&path))
        .transpose()?
        .filter(|file| !file.bytes.is_empty())
    {
        flags = FlagsFile::read(&file.path, &file.bytes)?;
    }
    flags.merge(added);
    disk::write_atomically(&path, flags.to_json().as_bytes())?;
    out.print(flags.flag(&id)?, |flag, out| {
        writeln!(out, "Added flag {} to {}", flag.id, path.display())
    })
}

fn list(path: &Path, out: &mut Output) -> Result<()> {
    #[derive(Serialize)]
    struct Listing<'a> {
        flags: &'a [Flag],
    }
    let file = read_flags(path, &disk::read_file(path)?, &mut Disk::default())?;
    out.print(&Listing { flags: file.flags() }, |listing, out| as_table(listing.flags, out))
}

fn as_table(flags: &[Flag], out: &mut dyn Write) -> io::Result<()> {
    let mut row = |[id, frames, status, joint, note]: [&str; 5]| {
        writeln!(out, "{id:14}{frames:14}{status:10}{joint:16} {note}")
    };
    row(["id", "frames", "status", "joint", "note"])?;
    for flag in flags {
        let end = flag
            .end
            .filter(|&end| end != flag.frame)
            .map(|end| format!("..{end}"))
            .unwrap_or_default();
        let status = if flag.status == Status::Open { "open" } else { "resolved" };
        // A note is someone else's text, and must not steer the terminal.
        let note = flag.note.replace(char::is_control, " ");
        row([
            &flag.id,
            &format!("{}{end}", flag.frame),
            status,
            flag.joint.as_deref().unwrap_or("-"),
            &note,
        ])?;
    }
    Ok(())
}
