use std::{
    net::{Ipv4Addr, TcpListener},
    path::PathBuf,
};

use anyhow::{Context, Result};
use serde_json::json;

use super::Output;
use crate::{
    options::{INPUT_HELP, InputArgs, ReviewOptions},
    server::{ServedReview, Server},
};

/// A browser keeps its storage apart by port, so the same one is used whenever it is free.
const USUAL_PORT: u16 = 7457;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[arg(help = format!("{INPUT_HELP}; or a folder of takes"), default_value = "demo")]
    input: PathBuf,
    /// The port on loopback; 0 picks a free one [default: 7457, or a free one if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Where flags are saved [default: INPUT if it is a flags file, else flags/NAME.flags.json]
    #[arg(long, value_name = "FILE")]
    flags: Option<PathBuf>,
    /// Print the page's address, and do not start a browser
    #[arg(long)]
    no_browser: bool,
    #[command(flatten)]
    pub(crate) options: ReviewOptions,
}

pub(crate) fn run(args: &Args, out: &mut Output) -> Result<()> {
    let input = InputArgs { input: args.input.clone(), options: args.options.clone() };
    let served = ServedReview::open(input, args.flags.clone())?;
    let saved_to = served.flags_path().display().to_string();
    let bind = |port| {
        TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .with_context(|| format!("port {port} cannot be used"))
    };
    let listener = args.port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind)?;
    let server = Server::new(listener, served)?;
    let url = server.url();
    out.print(&json!({ "url": url }), |_, out| writeln!(out, "{url}"))?;
    out.flush()?;
    say!(
        "Serving the review at that address. Flags are saved to {saved_to}. Press Ctrl+C to stop."
    );
    if !args.no_browser {
        // A browser that runs in the terminal would block the server.
        std::thread::spawn(move || {
            webbrowser::open(&url)
                .map_err(|_| say!("No browser was found; open the address in one."))
        });
    }
    server.run()
}
