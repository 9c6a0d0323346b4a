use std::{
    net::{Ipv4Addr, TcpListener},
    path::PathBuf,
};

use anyhow::{Context, Result};
use serde_json::json;
use stillpoint_review::{File, Host, Setup, file_name};

use super::Output;
use crate::{
    options::{INPUT_HELP, Opened, ReviewOptions, SeveralSetups},
    server::Server,
};

/// A browser keeps flags apart by port, so the same one is used whenever it is free.
const USUAL_PORT: u16 = 7457;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[arg(help = INPUT_HELP, default_value = "demo")]
    input: PathBuf,
    /// The port on loopback; 0 picks a free one [default: 7457, or a free one if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address
    #[arg(long)]
    no_browser: bool,
    #[command(flatten)]
    options: ReviewOptions,
}

pub(crate) fn run(args: &Args, out: &mut Output) -> Result<()> {
    let opened = args.options.open(&args.input, SeveralSetups::UseFirst)?;
    let files = files_of(&opened);
    let Opened { mut asked, mut flags, .. } = opened;
    // The page is given names and hashes, and learns nothing of this machine's folders.
    let bare = |path: &str| file_name(path).to_owned();
    asked.identify_inputs(&files);
    asked.map_paths(bare);
    flags.iter_mut().for_each(|(flags, _)| flags.map_paths(bare));
    let launch = json!({
        "setup": asked.to_json(),
        "flags": flags.as_ref().map(|(flags, _)| flags.to_json()),
        "flag": flags.as_ref().map(|(_, flag)| &flag.id),
        "files": files.iter().map(|file| json!({ "name": file.name(), "sha256": file.sha256() })).collect::<Vec<_>>(),
    });

    let bind = |port| {
        TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .with_context(|| format!("port {port} cannot be used"))
    };
    let listener = args.port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind)?;
    let server = Server::new(listener, launch, files)?;
    let url = server.url();
    out.print(&json!({ "url": url }), |_, out| writeln!(out, "{url}"))?;
    out.flush()?;
    eprintln!("Serving the review at that address. Press Ctrl+C to stop.");
    if !args.no_browser {
        // A browser that runs in the terminal would block the server.
        std::thread::spawn(move || {
            webbrowser::open(&url)
                .map_err(|_| eprintln!("No browser was found; open the address in one."))
        });
    }
    server.run()
}

/// The review's own files, and those of its other flags that can be found.
fn files_of(opened: &Opened) -> Vec<File> {
    let mut files = opened.review.files().to_vec();
    let setups = opened
        .flags
        .iter()
        .flat_map(|(flags, _)| flags.flags().iter().filter_map(|flag| flags.setup_of(flag).ok()));
    let mut sought = Vec::new();
    for input in setups.collect::<Vec<Setup>>().iter().flat_map(Setup::inputs) {
        if !files.iter().any(|file| file.satisfies(input)) && !sought.contains(&input.sha256) {
            sought.push(input.sha256.clone());
            files.extend(opened.disk.read(input).map_err(|cause| eprintln!("warning: {cause}")));
        }
    }
    files
}
