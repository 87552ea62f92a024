//! Serves the latest site, rendering each file on request, and tells open pages when it changes.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use axum::Router;
use axum::extract::State;
use axum::extract::ws::WebSocketUpgrade;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::middleware;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::serve::ListenerExt;
use tokio::runtime::Runtime;
use tokio::sync::watch;

use super::snapshot::Snapshot;
use super::{files, origin, tabs};
use crate::STACK_BYTES;
use crate::diagnostic::Diagnostic;
use crate::pipeline::Changes;
use crate::render::html::Website;

const FIRST_PORT: u16 = 8000;
const PORTS_TRIED: u16 = 100;
const MAX_RENDERING_THREADS: usize = 8;
const LIVE_SCRIPT: &str = concat!(
    // The block keeps their names apart from those of the project's scripts.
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
    latest: watch::Sender<Snapshot>,
    /// The server stops when this is dropped.
    _runtime: Runtime,
}

impl Server {
    /// Takes the first free port from 8000 unless one is given.
    pub fn start(host: IpAddr, port: Option<u16>, website: Arc<Website>) -> Result<Self> {
        let listener = listen(host, port)?;
        listener.set_nonblocking(true)?;
        let shown_host = if host.is_unspecified() { Ipv4Addr::LOCALHOST.into() } else { host };
        let url = format!("http://{}/", SocketAddr::new(shown_host, listener.local_addr()?.port()));

        let latest = watch::Sender::new(Snapshot::first(website));
        let router = Router::new()
            .route("/_docsbuild/live", get(connect))
            .route("/_docsbuild/live.js", get(async || files::whole_file("live.js", LIVE_SCRIPT.into())))
            .route("/_docsbuild/live.css", get(async || files::whole_file("live.css", LIVE_STYLE.into())))
            .fallback(get(respond))
            .layer(middleware::from_fn_with_state(host.is_loopback(), origin::refuse_other_sites))
            .with_state(latest.clone());
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .max_blocking_threads(MAX_RENDERING_THREADS)
            .thread_stack_size(STACK_BYTES)
            .enable_all()
            .build()?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
        // Without this, the system may hold back a short message in the hope of more.
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        runtime.spawn(axum::serve(listener, router).into_future());
        Ok(Self { url, latest, _runtime: runtime })
    }

    /// The findings follow by [`Self::show_findings`], so that the page need not wait for them.
    pub fn show_site(&self, website: Arc<Website>, changes: &Changes) {
        let next = self.latest.borrow().next(website, changes);
        self.latest.send_replace(next);
    }

    pub fn show_findings(&self, findings: &[Diagnostic]) {
        self.latest.send_modify(|latest| latest.findings = findings.into());
    }

    /// The last good site is still served.
    pub fn show_error(&self, error: &anyhow::Error) {
        self.latest.send_modify(|latest| latest.error = Some(format!("{error:#}")));
    }
}

fn listen(host: IpAddr, port: Option<u16>) -> Result<TcpListener> {
    let ports = match port {
        Some(port) => port..=port,
        None => FIRST_PORT..=FIRST_PORT + PORTS_TRIED,
    };
    for port in ports.clone() {
        match TcpListener::bind((host, port)) {
            Err(error) if error.kind() == ErrorKind::AddrInUse => {}
            bound => return bound.with_context(|| format!("cannot listen on {host}")),
        }
    }
    bail!("port {} is in use; choose another with --port", ports.start())
}

/// The query is the path of the tab's page.
async fn connect(State(latest): State<watch::Sender<Snapshot>>, uri: Uri, upgrade: WebSocketUpgrade) -> Response {
    let url = uri.query().unwrap_or_default().to_owned();
    upgrade.on_upgrade(move |socket| tabs::keep_informed(socket, url, latest.subscribe()))
}

async fn respond(State(latest): State<watch::Sender<Snapshot>>, uri: Uri, headers: HeaderMap) -> Response {
    let snapshot = latest.borrow().clone();
    let rendered = tokio::task::spawn_blocking(move || {
        let response = files::respond(&snapshot, uri.path(), &headers);
        show_failures(&latest, &snapshot.website);
        response.unwrap_or_else(|error| files::error(&snapshot, &error))
    });
    match rendered.await {
        Ok(response) => response,
        Err(panic) => (StatusCode::INTERNAL_SERVER_ERROR, panic.to_string()).into_response(),
    }
}

/// Pages are rendered on request, so a panic in one is found after the site's findings were sent.
fn show_failures(latest: &watch::Sender<Snapshot>, website: &Arc<Website>) {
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
