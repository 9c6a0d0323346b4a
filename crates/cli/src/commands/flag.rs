use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};
use serde::Serialize;
use serde_json::json;
use stillpoint_review::{Flag, FlagsFile, Frame, NewFlag, Registry};

use super::{Output, one_line};
use crate::{
    disk::Disk,
    flag_store::{self, Answer, now, random_hex},
    modules::{Modules, Permit},
    options::{INPUT_HELP, RUN_HELP, ReviewOptions, SeveralSetups},
    pictures::Photographer,
    writing::{self, Kind},
};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Flag a frame, in a new or an existing flags file
    Add(Box<AddArgs>),
    /// List the flags of a flags file or a zip
    List {
        /// A *.flags.json, or a zip of one
        flags: PathBuf,
    },
    /// Answer a flag. An open page shows the reply at once
    Reply {
        #[command(flatten)]
        which: Which,
        /// What to say
        #[arg(long, alias = "note", value_name = "TEXT", allow_hyphen_values = true)]
        text: String,
    },
    /// Mark a flag as resolved. It warns if the fault is still there
    Resolve(ResolveArgs),
    /// Write flags for people who have no Stillpoint, or zip them with their inputs
    Export(ExportArgs),
}

#[derive(clap::Args)]
pub(crate) struct Which {
    /// The *.flags.json to change
    flags: PathBuf,
    /// The flag's id, as `flag list` shows it
    #[arg(long, alias = "id", value_name = "ID")]
    flag: String,
    /// Who says so
    #[arg(long, value_name = "NAME")]
    author: Option<String>,
}

/// What a command needs to replay the flags that it is given.
#[derive(clap::Args)]
pub(crate) struct Replaying {
    /// Where to find inputs that have moved, by their SHA-256
    #[arg(long, value_name = "DIR")]
    inputs: Vec<PathBuf>,
    #[arg(long, help = RUN_HELP)]
    run: bool,
    #[arg(skip)]
    pub(crate) registry: Registry,
}

impl Replaying {
    fn read(self, path: &Path) -> Result<(FlagsFile, Disk)> {
        let modules = Modules::under(Permit { is_for_any: self.run, ..Permit::default() });
        let mut disk = Disk { search: self.inputs, modules, ..Disk::default() };
        Ok((flag_store::read(path, &mut disk)?.with_registry(&self.registry), disk))
    }
}

#[derive(clap::Args)]
pub(crate) struct ResolveArgs {
    #[command(flatten)]
    which: Which,
    /// A reply to go with it
    #[arg(long, alias = "note", value_name = "TEXT", allow_hyphen_values = true)]
    text: Option<String>,
    /// Mark it as open again instead
    #[arg(long)]
    reopen: bool,
    #[command(flatten)]
    pub(crate) replaying: Replaying,
}

#[derive(clap::Args)]
pub(crate) struct ExportArgs {
    /// A *.flags.json, or a zip of one
    flags: PathBuf,
    /// The .md, .csv, .html or .zip to write. The HTML page has a picture of each flag, and the zip has their inputs
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    pub(crate) replaying: Replaying,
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
    pub(crate) options: ReviewOptions,
}

pub(crate) fn run(command: Command, out: &mut Output) -> Result<()> {
    match command {
        Command::Add(args) => add(*args, out),
        Command::List { flags } => list(&flags, out),
        Command::Reply { which, text } => {
            let answer = Answer { text: Some(text), author: which.author, resolved: None };
            print_answered(&answer.give(&which.flags, &which.flag)?, None, out)
        }
        Command::Resolve(args) => resolve(args, out),
        Command::Export(args) => export(args, out),
    }
}

fn add(args: AddArgs, out: &mut Output) -> Result<()> {
    let AddArgs { flags: path, input, frame, end, joint, note, author, options } = args;
    let mut review = options.open(&options.resolve(&input, SeveralSetups::Refuse)?)?;
    review.check_frame(frame)?;
    review.player_mut().seek(frame);
    let (id, created) = (random_hex(6)?, Some(now()));
    let new = NewFlag {
        id: id.clone(),
        created,
        note,
        author,
        end: end.map(Frame),
        joint,
        ..NewFlag::default()
    };
    let mut added = FlagsFile::of_live_frame(&review, new)?;
    // Scanning takes a while, so it is done once for each setup, and holds up no other writer.
    if flag_store::read_own(&path)?.findings_under(&review.setup_id()).is_none() {
        added.record_findings(&review);
    }

    let flags = flag_store::edit(&path, |flags| {
        flags.merge(flag_store::placed(added, &path, flags));
        flag_store::keep_bundles(&path, review.files())
    })?;
    out.print(flags.flag(&id)?, |flag, out| {
        writeln!(out, "Added flag {} to {}", flag.id, path.display())
    })
}

fn resolve(args: ResolveArgs, out: &mut Output) -> Result<()> {
    let ResolveArgs { which, text, reopen, replaying } = args;
    let answer = Answer { text, author: which.author, resolved: Some(!reopen) };
    let flag = answer.give(&which.flags, &which.flag)?;
    let (flags, disk) = replaying.read(&which.flags)?;
    let doubt = if reopen { None } else { flags.doubt_about(&flag, &disk) };
    print_answered(&flag, doubt, out)
}

fn print_answered(flag: &Flag, warning: Option<String>, out: &mut Output) -> Result<()> {
    let mut printed = json!(flag);
    if let Some(warning) = warning {
        say!("warning: {warning}");
        printed["warnings"] = json!([warning]);
    }
    out.print(&printed, |_, out| {
        writeln!(out, "Flag {} is {}. Replies: {}", flag.id, flag.status, flag.replies.len())
    })
}

fn export(
    ExportArgs { flags: path, output, replaying }: ExportArgs,
    out: &mut Output,
) -> Result<()> {
    let (flags, disk) = replaying.read(&path)?;
    let bytes = match output.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("md") => flags.to_markdown().into(),
        Some("csv") => flags.to_csv().into(),
        Some("html") => {
            let warn = |error: anyhow::Error| say!("warning: no picture: {error:#}");
            let mut photographer = Photographer::new().map_err(warn).ok();
            flags
                .to_html(|flag| {
                    photographer.as_mut()?.of_flag(&flags, flag, &disk).map_err(warn).ok()
                })
                .into()
        }
        Some("zip") => {
            let (zip, missing) = flags.to_zip(&disk)?;
            missing.iter().for_each(|name| {
                say!("warning: the zip lacks {name}, which cannot be found as it was flagged")
            });
            zip
        }
        _ => bail!("{}: the name must end in .md, .csv, .html or .zip", output.display()),
    };
    // As a report, a zip replaces no earlier one, whose flags may exist nowhere else.
    writing::write(&output, &bytes, Kind::Report, &[&path])?;
    let (count, name) = (flags.flags().len(), output.to_string_lossy());
    out.print(&json!({ "output": name, "flags": count }), |_, out| {
        writeln!(out, "Wrote {count} flag{} to {name}", if count == 1 { "" } else { "s" })
    })
}

fn list(path: &Path, out: &mut Output) -> Result<()> {
    #[derive(Serialize)]
    struct Listing<'a> {
        flags: &'a [Flag],
    }
    let file = flag_store::read(path, &mut Default::default())?;
    out.print(&Listing { flags: file.flags() }, |listing, out| as_table(listing.flags, out))
}

fn as_table(flags: &[Flag], out: &mut dyn Write) -> io::Result<()> {
    let mut row = |[id, frames, status, joint, note]: [&str; 5]| {
        writeln!(out, "{}", one_line(&format!("{id:14}{frames:14}{status:10}{joint:16} {note}")))
    };
    row(["id", "frames", "status", "joint", "note"])?;
    for flag in flags {
        let joint = flag.joint.as_deref().unwrap_or("-");
        row([&flag.id, &flag.frames(), &flag.status.to_string(), joint, &flag.note])?;
        flag.reply_lines()
            .iter()
            .try_for_each(|reply| row(["", "", "", "", &format!("> {reply}")]))?;
    }
    Ok(())
}
