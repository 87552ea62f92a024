//! Refuses the requests that a page of another web site makes.
//!
//! Such a page can reach a server on the loopback address through a WebSocket, or by making its own
//! host name resolve to that address.

use std::net::IpAddr;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderName, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

pub async fn refuse_other_sites(State(is_on_loopback): State<bool>, request: Request, next: Next) -> Response {
    let host = header_text(&request, header::HOST).unwrap_or_default();
    let is_own_origin = match header_text(&request, header::ORIGIN) {
        Some(origin) => origin.split_once("://").is_some_and(|(_, origin_host)| origin_host == host),
        None => true,
    };
    if !is_own_origin || (is_on_loopback && !is_local_name(host)) {
        return (StatusCode::FORBIDDEN, "This preview answers only to its own address.\n").into_response();
    }
    next.run(request).await
}

/// A header that is there, but is no text, counts as empty.
fn header_text(request: &Request, name: HeaderName) -> Option<&str> {
    Some(request.headers().get(name)?.to_str().unwrap_or_default())
}

fn is_local_name(host: &str) -> bool {
    let Ok(authority) = host.parse::<Authority>() else { return false };
    let name = authority.host().trim_matches(['[', ']']).to_ascii_lowercase();
    // Names under `localhost` are reserved for the machine itself, so no other site can own one.
    name == "localhost"
        || name.ends_with(".localhost")
        || name.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}
