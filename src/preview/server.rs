//! Serves the latest site, rendering each file on request, and tells open pages when it changes.
//!
//! Only the site's own paths are looked up, so no request can name a file on disk.

use std::io::ErrorKind;
use std::net::{IpAddr, SocketAddr, TcpListener};
use std::sync::Arc;

use anyhow::{Context, Result};
use axum::Router;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use percent_encoding::percent_decode_str;
use serde::Serialize;
use tokio::runtime::Runtime;
use tokio::sync::watch;

use crate::STACK_BYTES;
use crate::diagnostic::{Diagnostic, json};
use crate::render::html::{Website, escape};
use crate::source::PageName;

const FIRST_PORT: u16 = 8000;
const PORTS_TRIED: u16 = 100;
/// The panel in the page is for reading; the terminal has them all.
const MAX_FINDINGS_SENT: usize = 200;
const LIVE_SCRIPT: &str = include_str!("../../templates/js/live.js");
const LIVE_STYLE: &str = include_str!("../../templates/css/live.css");
const LIVE_TAGS: &str =
    "<link rel=\"stylesheet\" href=\"/_docsbuild/live.css\"><script src=\"/_docsbuild/live.js\" defer></script>";

pub struct Server {
    pub url: String,
    latest: watch::Sender<Latest>,
    _runtime: Runtime,
}

#[derive(Clone)]
struct Latest {
    website: Arc<Website>,
    news: News,
}

/// What an open page is told.
#[derive(Clone, Default, Serialize)]
struct News {
    /// Counts the sites shown; the page fetches itself again when it changes.
    revision: u64,
    /// The last revision in which something other than a page changed.
    files_revision: u64,
    findings: Arc<serde_json::Value>,
    finding_count: usize,
    error: Option<String>,
}

impl News {
    fn set_findings(&mut self, findings: &[Diagnostic]) {
        let sent = &findings[..findings.len().min(MAX_FINDINGS_SENT)];
        self.findings = Arc::new(serde_json::json!(json::records(sent)));
        self.finding_count = findings.len();
    }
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

        let latest = watch::Sender::new(Latest { website, news: News::default() });
        let router = Router::new()
            .route("/_docsbuild/live", get(connect))
            .route("/_docsbuild/live.js", get(async || file("live.js", LIVE_SCRIPT.into())))
            .route("/_docsbuild/live.css", get(async || file("live.css", LIVE_STYLE.into())))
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
    pub fn show(&self, website: Arc<Website>, only_pages_changed: bool) {
        let mut news = self.latest.borrow().news.clone();
        news.revision += 1;
        news.files_revision = if only_pages_changed { news.files_revision } else { news.revision };
        self.latest.send_replace(Latest { website, news: News { error: None, ..news } });
    }

    pub fn report(&self, findings: &[Diagnostic]) {
        self.latest.send_modify(|latest| latest.news.set_findings(findings));
    }

    /// The last good site stays.
    pub fn fail(&self, error: &anyhow::Error) {
        self.latest.send_modify(|latest| latest.news.error = Some(format!("{error:#}")));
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
    let name = authority.host().trim_matches(['[', ']']);
    name.eq_ignore_ascii_case("localhost") || name.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

async fn connect(State(latest): State<watch::Sender<Latest>>, upgrade: WebSocketUpgrade) -> Response {
    upgrade.on_upgrade(move |socket| send_news(socket, latest.subscribe()))
}

/// A WebSocket, since browsers allow only six event streams to a host and people open more tabs.
async fn send_news(mut socket: WebSocket, mut latest: watch::Receiver<Latest>) {
    loop {
        let news = serde_json::to_string(&latest.borrow_and_update().news).unwrap_or_default();
        if socket.send(Message::text(news)).await.is_err() {
            return;
        }
        tokio::select! {
            changed = latest.changed() => if changed.is_err() { return },
            // The page says nothing, so this is its end.
            _ = socket.recv() => return,
        }
    }
}

async fn respond(State(latest): State<watch::Sender<Latest>>, uri: Uri) -> Response {
    let website = latest.borrow().website.clone();
    let rendered = tokio::task::spawn_blocking(move || {
        let response = render(&website, uri.path());
        report_failures(&latest, &website);
        response
    })
    .await;
    rendered.map_err(anyhow::Error::from).flatten().unwrap_or_else(|error| {
        let page = format!(
            "<!doctype html><title>Error</title><body><pre>{}</pre>{LIVE_TAGS}</body>",
            escape(&format!("{error:#}"))
        );
        (StatusCode::INTERNAL_SERVER_ERROR, Html(page)).into_response()
    })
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
            latest.news.set_findings(&findings);
        }
        is_shown
    });
}

fn render(website: &Website, url: &str) -> Result<Response> {
    let site = &website.site;
    let path = percent_decode_str(url.trim_start_matches('/')).decode_utf8_lossy();
    let path = if path.is_empty() || path.ends_with('/') {
        format!("{path}index.html")
    } else {
        PageName::new(&path).to_string()
    };
    if let Some(bytes) = website.get(&path)?.and_then(|content| content.into_bytes().ok()) {
        return Ok(file(&path, bytes));
    }
    let meant = if url == "/" {
        Some(site.root)
    } else {
        site.page_named(&path).or_else(|| site.page_named(&format!("{path}/index")))
    };
    Ok(match meant {
        Some(page) => Redirect::temporary(&format!("/{}", crate::source::path::to_url(&site[page].name.html_path())))
            .into_response(),
        None => (StatusCode::NOT_FOUND, file("404.html", website.not_found("/")?.into_bytes())).into_response(),
    })
}

fn file(path: &str, mut bytes: Vec<u8>) -> Response {
    let guess = mime_guess::from_path(path).first_or_octet_stream();
    if guess == "text/html" {
        let end = memchr::memmem::rfind(&bytes, b"</body>").unwrap_or(bytes.len());
        bytes.splice(end..end, LIVE_TAGS.bytes());
    }
    let media_type = if guess.type_() == "text" { format!("{guess}; charset=utf-8") } else { guess.to_string() };
    ([(header::CONTENT_TYPE, media_type.as_str()), (header::CACHE_CONTROL, "no-store")], bytes).into_response()
}
