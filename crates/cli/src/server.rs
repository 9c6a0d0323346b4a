//! Serves the page, and one review's files, on loopback.

use std::{net::TcpListener, sync::Arc};

use anyhow::{Result, anyhow, ensure};
use axum::{
    Json, Router,
    body::Bytes,
    extract::{Path, State},
    http::{StatusCode, Uri, header},
    response::{IntoResponse, Response},
    routing::get,
};
use serde_json::Value;
use stillpoint_review::File;

#[derive(rust_embed::Embed)]
#[folder = "../../dist"]
#[allow_missing = true]
struct Page;

pub(crate) struct Server {
    listener: TcpListener,
    port: u16,
    /// Other users of this machine, and other sites in the browser, cannot guess it.
    token: String,
    launch: Value,
    files: Vec<File>,
}

pub(crate) fn random_hex(bytes: usize) -> Result<String> {
    let mut random = vec![0; bytes];
    getrandom::fill(&mut random)
        .map_err(|error| anyhow!("the system gives no random numbers: {error}"))?;
    Ok(random.iter().map(|byte| format!("{byte:02x}")).collect())
}

impl Server {
    /// `launch` tells the page what to open, and `files` are all that it may fetch.
    pub(crate) fn new(listener: TcpListener, launch: Value, files: Vec<File>) -> Result<Self> {
        ensure!(
            Page::get("index.html").is_some(),
            "this build of stillpoint has no page in it. Run `./x start` or `./x build` in a clone of the project"
        );
        Ok(Self {
            port: listener.local_addr()?.port(),
            listener,
            token: random_hex(16)?,
            launch,
            files,
        })
    }

    pub(crate) fn url(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.port, self.token)
    }

    pub(crate) fn run(self) -> Result<()> {
        let Self { listener, token, launch, files, .. } = self;
        let router = Router::new()
            .route(&format!("/review/{token}/launch.json"), get(Json(launch)))
            .route(&format!("/review/{token}/files/{{sha256}}"), get(input))
            .fallback(get(page))
            .with_state(Arc::from(files));
        listener.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        Ok(runtime.block_on(async {
            axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await
        })?)
    }
}

async fn input(
    State(files): State<Arc<[File]>>,
    Path(sha256): Path<String>,
) -> Result<Bytes, StatusCode> {
    let file = files.iter().find(|file| file.sha256() == sha256).ok_or(StatusCode::NOT_FOUND)?;
    Ok(Bytes::from_owner(file.bytes.clone()))
}

async fn page(uri: Uri) -> Result<Response, StatusCode> {
    let name = if uri.path() == "/" { "index.html" } else { &uri.path()[1..] };
    let file = Page::iter()
        .find(|known| known == name)
        .and_then(|known| Page::get(&known))
        .ok_or(StatusCode::NOT_FOUND)?;
    let headers =
        [(header::CONTENT_TYPE, file.metadata.mimetype()), (header::CACHE_CONTROL, "no-cache")];
    Ok((headers, file.data).into_response())
}
