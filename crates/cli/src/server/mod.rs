//! Serves the page, one review's files and its flags, on loopback.

mod loads;
mod page;
mod served_review;
mod take_folder;
mod watch;

use std::{
    net::TcpListener,
    sync::{Arc, Mutex},
    time::Duration,
};

use anyhow::{Result, anyhow};
use axum::{
    Json, Router,
    body::Bytes,
    extract::{DefaultBodyLimit, Path, Request, State},
    http::{HeaderMap, StatusCode, Uri, header},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use serde_json::Value;
use stillpoint_review::page::{NamedFile, ServerState};

pub(crate) use self::served_review::ServedReview;
use crate::flag_store::random_hex;

/// The largest input that the page may hand over.
const MOST_BYTES: usize = 1 << 30;

pub(crate) struct Server {
    listener: TcpListener,
    port: u16,
    /// Other users of this machine, and other sites in the browser, cannot guess it.
    token: String,
    served: ServedReview,
}

type Shared = Arc<Mutex<ServedReview>>;
type Served<T> = Result<T, (StatusCode, String)>;

impl Server {
    pub(crate) fn new(listener: TcpListener, served: ServedReview) -> Result<Self> {
        Ok(Self { port: listener.local_addr()?.port(), listener, token: random_hex(16)?, served })
    }

    pub(crate) fn url(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.port, self.token)
    }

    pub(crate) fn run(self) -> Result<()> {
        let Self { listener, token, served, .. } = self;
        let served = Arc::new(Mutex::new(served));
        keep_flagged_files(served.clone());
        let review = Router::new()
            .route("/state.json", get(state))
            .route("/flags.json", get(flags))
            .route("/edits", post(edit))
            .route("/files/{sha256}", get(input))
            .route("/permit", post(permit))
            .route("/loads", post(load))
            .route("/uploads/{name}", post(upload))
            .layer(DefaultBodyLimit::max(MOST_BYTES))
            .with_state(served);
        let router = Router::new()
            .nest(&format!("/review/{token}"), review)
            .fallback(get(page))
            .with_state(token)
            .layer(middleware::from_fn(guard));
        listener.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        Ok(runtime.block_on(async {
            axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await
        })?)
    }
}

/// An export may replace a flagged take while no page is open to notice.
fn keep_flagged_files(served: Shared) {
    std::thread::spawn(move || {
        while let Ok(kept) = served.lock().map(|mut served| served.keep_flagged_files()) {
            kept.unwrap_or_else(|error| say!("warning: {error:#}"));
            std::thread::sleep(Duration::from_millis(250));
        }
    });
}

/// False for a site that has pointed its own name at this machine, and for any other site's script.
fn is_own_page(headers: &HeaderMap) -> bool {
    let value = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = value(header::HOST).unwrap_or_default();
    // Any port will do, since a tunnel may have changed it.
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    ["127.0.0.1", "localhost"].contains(&name)
        && port.parse::<u16>().is_ok()
        && value(header::ORIGIN).is_none_or(|origin| origin == format!("http://{host}"))
}

async fn guard(request: Request, next: Next) -> Response {
    if !is_own_page(request.headers()) {
        return (StatusCode::FORBIDDEN, "Only the page at this address may ask.").into_response();
    }
    let headers = [
        (header::CACHE_CONTROL, "no-cache"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    (headers, next.run(request).await).into_response()
}

/// Runs `work` off the thread that serves, since it may wait for the disk or for a lock.
async fn at<T: Send + 'static>(
    served: Shared,
    work: impl FnOnce(&mut ServedReview) -> Result<T> + Send + 'static,
) -> Served<T> {
    let done = tokio::task::spawn_blocking(move || {
        work(&mut *served.lock().map_err(|error| anyhow!("{error}"))?)
    });
    let result = done.await.unwrap_or_else(|error| Err(error.into()));
    result.map_err(|error| (StatusCode::CONFLICT, format!("{error:#}")))
}

async fn state(State(served): State<Shared>) -> Served<Json<ServerState>> {
    at(served, |served| served.state().map(Json)).await
}

async fn flags(State(served): State<Shared>) -> Served<String> {
    at(served, ServedReview::flags).await
}

/// With no stamp, the answer is the whole flags file.
async fn edit(
    State(served): State<Shared>,
    headers: HeaderMap,
    Json(edits): Json<Vec<Value>>,
) -> Served<Response> {
    let known = headers.get("x-flags-stamp").and_then(|own| own.to_str().ok()).map(String::from);
    let has_stamp = known.is_some();
    let saved = at(served, move |served| served.edit(&edits, known.as_deref())).await?;
    Ok(if has_stamp {
        Json(saved).into_response()
    } else {
        saved.flags.unwrap_or_default().into_response()
    })
}

async fn permit(State(served): State<Shared>) -> Served<()> {
    at(served, ServedReview::permit).await
}

async fn load(State(served): State<Shared>, path: String) -> Served<Json<NamedFile>> {
    at(served, move |served| served.load(&path).map(Json)).await
}

async fn upload(
    State(served): State<Shared>,
    Path(name): Path<String>,
    bytes: Bytes,
) -> Served<()> {
    at(served, move |served| served.keep_upload(&name, &bytes)).await
}

async fn input(State(served): State<Shared>, Path(sha256): Path<String>) -> Served<Bytes> {
    let bytes = at(served, move |served| Ok(served.file(&sha256).map(|file| file.bytes))).await?;
    bytes
        .map(Bytes::from_owner)
        .ok_or((StatusCode::NOT_FOUND, "The review has no such file.".into()))
}

/// The scripts and styles are the same for every review, and hold nothing of it.
async fn page(State(token): State<String>, uri: Uri) -> Served<Response> {
    let name = if uri.path() == "/" { "index.html" } else { uri.path().trim_start_matches('/') };
    let mut query = uri.query().unwrap_or_default().split('&');
    if name == "index.html" && !query.any(|pair| pair.strip_prefix("token=") == Some(&token)) {
        return Err((
            StatusCode::FORBIDDEN,
            "Use the whole address that `stillpoint open` printed last.".into(),
        ));
    }
    let file = page::file(name).ok_or((StatusCode::NOT_FOUND, String::new()))?;
    let kind = mime_guess::from_path(name).first_or_octet_stream();
    Ok(([(header::CONTENT_TYPE, kind.as_ref())], file).into_response())
}
