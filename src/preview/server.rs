//! Serves the latest site, rendering each file on request, and tells open pages when it changes.

use std::io::ErrorKind;
use std::net::{IpAddr, SocketAddr, TcpListener};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use axum::Router;
use axum::extract::ws::WebSocketUpgrade;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use tokio::runtime::Runtime;
use tokio::sync::watch;

use super::files::{self, file};
use super::tabs::{self, Latest};
use crate::STACK_BYTES;
use crate::diagnostic::Diagnostic;
use crate::pipeline::Changes;
use crate::render::html::Website;

const FIRST_PORT: u16 = 8000;
const PORTS_TRIED: u16 = 100;
const LIVE_SCRIPT: &str = concat!(
    // Keeps their names from meeting those of the project's scripts.
    "{\n",
    include_str!("../../templates/js/live-pairs.js"),
    include_str!("../../templates/js/live-page.js"),
    include_str!("../../templates/js/live-place.js"),
    include_str!("../../templates/js/live-panel.js"),
    include_str!("../../templates/js/live.js"),
    "}\n",
);
const LIVE_STYLE: &str = include_str!("../../templates/css/live.css");

pub struct Server {
    pub url: String,
    latest: watch::Sender<Latest>,
    _runtime: Runtime,
}

impl Server {
    /// Takes the first free port from 8000 unless one is given.
    pub fn start(host: IpAddr, port: Option<u16>, website: Arc<Website>) -> Result<Self> {
        let mut attempts = port
            .map_or(FIRST_PORT..=FIRST_PORT + PORTS_TRIED, |port| port..=port)
            .map(|port| TcpListener::bind((host, port)));
        let first_free =
            attempts.find(|attempt| !attempt.as_ref().is_err_and(|error| error.kind() == ErrorKind::AddrInUse));
        let listener = first_free
            .with_context(|| format!("port {} is in use; choose another with --port", port.unwrap_or(FIRST_PORT)))?;
        let listener = listener.with_context(|| format!("cannot listen on {host}"))?;
        listener.set_nonblocking(true)?;
        let shown_host = if host.is_unspecified() { IpAddr::from([127, 0, 0, 1]) } else { host };
        let url = format!("http://{}/", SocketAddr::new(shown_host, listener.local_addr()?.port()));

        let latest = watch::Sender::new(Latest::new(website));
        let router = Router::new()
            .route("/_docsbuild/live", get(connect))
            .route("/_docsbuild/live.js", get(async || file("live.js", LIVE_SCRIPT.into(), &HeaderMap::new())))
            .route("/_docsbuild/live.css", get(async || file("live.css", LIVE_STYLE.into(), &HeaderMap::new())))
            .fallback(get(respond))
            .layer(middleware::from_fn_with_state(host.is_loopback(), guard))
            .with_state(latest.clone());
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .max_blocking_threads(8)
            .thread_stack_size(STACK_BYTES)
            .enable_all()
            .build()?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
        let listener = axum::serve::ListenerExt::tap_io(listener, |stream| drop(stream.set_nodelay(true)));
        runtime.spawn(axum::serve(listener, router).into_future());
        Ok(Self { url, latest, _runtime: runtime })
    }

    /// The findings follow by [`Self::report`], so that the page need not wait for them.
    pub fn show(&self, website: Arc<Website>, changes: &Changes) {
        let last = self.latest.borrow().clone();
        let is_page = |path: &Path| website.site.config.split_suffix(&path.to_string_lossy()).is_some();
        let revision = last.revision + 1;
        self.latest.send_replace(Latest {
            revision,
            files_revision: if changes.paths().all(is_page) { last.files_revision } else { revision },
            saved: Arc::new(changes.paths().map(Path::to_owned).collect()),
            renamed: Arc::new(last.renamed_in(&website.site)),
            findings: last.findings,
            error: None,
            website,
        });
    }

    pub fn report(&self, findings: &[Diagnostic]) {
        self.latest.send_modify(|latest| latest.findings = findings.into());
    }

    /// The last good site stays.
    pub fn fail(&self, error: &anyhow::Error) {
        self.latest.send_modify(|latest| latest.error = Some(format!("{error:#}")));
    }
}

/// Another site's page can reach a loopback server through its own name or a WebSocket.
async fn guard(State(is_loopback): State<bool>, request: Request, next: Next) -> Response {
    let text = |headers: &HeaderMap, name| headers.get(name).map(|value| value.to_str().unwrap_or_default().to_owned());
    let host = text(request.headers(), header::HOST).unwrap_or_default();
    let is_own_origin = text(request.headers(), header::ORIGIN)
        .is_none_or(|origin| origin.split_once("://").is_some_and(|(_, from)| from == host));
    if !is_own_origin || (is_loopback && !is_local_name(&host)) {
        return (StatusCode::FORBIDDEN, "This preview answers only to its own address.\n").into_response();
    }
    next.run(request).await
}

fn is_local_name(host: &str) -> bool {
    let Ok(authority) = host.parse::<axum::http::uri::Authority>() else { return false };
    let name = authority.host().trim_matches(['[', ']']).to_ascii_lowercase();
    // Names under `localhost` are reserved for the machine itself, so no other site can own one.
    name == "localhost"
        || name.ends_with(".localhost")
        || name.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

/// The query is the path of the tab's page.
async fn connect(State(latest): State<watch::Sender<Latest>>, uri: Uri, upgrade: WebSocketUpgrade) -> Response {
    let url = uri.query().unwrap_or_default().to_owned();
    upgrade.on_upgrade(move |socket| tabs::keep_informed(socket, url, latest.subscribe()))
}

async fn respond(State(latest): State<watch::Sender<Latest>>, uri: Uri, headers: HeaderMap) -> Response {
    let now = latest.borrow().clone();
    let rendered = tokio::task::spawn_blocking(move || {
        let response = files::respond(&now, uri.path(), &headers);
        report_failures(&latest, &now.website);
        response.unwrap_or_else(|error| files::error(&now, &error))
    });
    match rendered.await {
        Ok(response) => response,
        Err(panic) => (StatusCode::INTERNAL_SERVER_ERROR, panic.to_string()).into_response(),
    }
}

/// Pages are rendered on request, so a panic in one is found after the site's findings were sent.
fn report_failures(latest: &watch::Sender<Latest>, website: &Arc<Website>) {
    if website.site.failures().is_empty() {
        return;
    }
    let findings = website.site.all_findings();
    latest.send_if_modified(|latest| {
        let is_shown = Arc::ptr_eq(&latest.website, website);
        if is_shown {
            latest.findings = findings.as_ref().into();
        }
        is_shown
    });
}
