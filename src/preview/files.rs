//! Answers a request for one of the site's files.
//!
//! Only the site's own paths are looked up, so no request can name a file on disk.

use anyhow::Result;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use percent_encoding::percent_decode_str;

use super::live_tags;
use super::tabs::Latest;
use crate::render::html::escape;
use crate::site::{LinkTarget, PageId, Site};
use crate::source::{PageName, path};

/// Sent by an open tab that fetches its page again. Only such a tab is sent after a page that was
/// renamed, since a link to the old name would be broken in the built site.
const FOLLOW_HEADER: &str = "docsbuild-follow";

pub fn respond(latest: &Latest, url: &str, headers: &HeaderMap) -> Result<Response> {
    let (website, site) = (&latest.website, &latest.website.site);
    let path = path_of(url);
    if headers.contains_key(FOLLOW_HEADER)
        && let Some(page) = moved_to(latest, &path)
    {
        return Ok(redirect(&site[page].name.html_path()));
    }
    if let Some(bytes) = website.get(&path)?.and_then(|content| content.into_bytes().ok()) {
        let is_page = mime_guess::from_path(&path).first_or_octet_stream() == "text/html";
        let bytes = if is_page { live_tags::add_to_page(latest, &path, bytes) } else { bytes };
        return Ok(file(&path, bytes, headers));
    }
    if let Some(page) = site.page_named(&path).or_else(|| site.page_named(&format!("{path}/index"))) {
        return Ok(redirect(&site[page].name.html_path()));
    }
    if website.get(&format!("{path}/index.html"))?.is_some() {
        return Ok(redirect(&format!("{path}/")));
    }
    Ok(error_page(latest, StatusCode::NOT_FOUND, website.not_found("/")?))
}

pub fn page_at(site: &Site, url: &str) -> Option<PageId> {
    site.page_named(path_of(url).strip_suffix(".html")?)
}

/// The path in the site.
fn path_of(url: &str) -> String {
    let path = percent_decode_str(url).decode_utf8_lossy();
    let path = path.trim_start_matches('/');
    if path.is_empty() || path.ends_with('/') { format!("{path}index.html") } else { PageName::new(path).to_string() }
}

fn moved_to(latest: &Latest, path: &str) -> Option<PageId> {
    let (site, name) = (&latest.website.site, path.strip_suffix(".html")?);
    match site.redirect(name) {
        Some((_, LinkTarget::Page { page, .. })) => Some(page),
        Some(_) => None,
        None => site.page_named(latest.renamed.get(&PageName::new(name))?),
    }
}

fn redirect(path: &str) -> Response {
    Redirect::temporary(&format!("/{}", path::to_url(path))).into_response()
}

pub fn error(latest: &Latest, error: &anyhow::Error) -> Response {
    let page = format!("<!doctype html><title>Error</title><body><pre>{}</pre></body>", escape(&format!("{error:#}")));
    error_page(latest, StatusCode::INTERNAL_SERVER_ERROR, page)
}

fn error_page(latest: &Latest, status: StatusCode, page: String) -> Response {
    let page = live_tags::add_to_page(latest, "error.html", page.into_bytes());
    (status, file("error.html", page, &HeaderMap::new())).into_response()
}

pub fn file(path: &str, bytes: Vec<u8>, request: &HeaderMap) -> Response {
    let guess = mime_guess::from_path(path).first_or_octet_stream();
    let media_type = if guess.type_() == "text" { format!("{guess}; charset=utf-8") } else { guess.to_string() };
    let headers = [
        (header::CONTENT_TYPE, media_type.as_str()),
        (header::CACHE_CONTROL, "no-store"),
        (header::ACCEPT_RANGES, "bytes"),
    ];
    (headers, requested_part(bytes, request)).into_response()
}

/// Browsers seek in a video by ranges. HTTP lets a server send the whole file for any other `Range` than a single one.
fn requested_part(bytes: Vec<u8>, request: &HeaderMap) -> Response {
    let written = request.get(header::RANGE).and_then(|value| value.to_str().ok());
    let ranges = written.and_then(|text| http_range_header::parse_range_header(text).ok());
    // No file has a validator here, so an `If-Range` never matches.
    let Some(ranges) = ranges.filter(|ranges| ranges.len() == 1 && !request.contains_key(header::IF_RANGE)) else {
        return bytes.into_response();
    };
    let length = bytes.len();
    let range = ranges.validate(length as u64).ok().and_then(|ranges| ranges.into_iter().next());
    let range = range.map(|range| *range.start() as usize..=*range.end() as usize);
    if let Some(range) = range
        && let Some(part) = bytes.get(range.clone())
    {
        let place = format!("bytes {}-{}/{length}", range.start(), range.end());
        return (StatusCode::PARTIAL_CONTENT, [(header::CONTENT_RANGE, place)], part.to_vec()).into_response();
    }
    (StatusCode::RANGE_NOT_SATISFIABLE, [(header::CONTENT_RANGE, format!("bytes */{length}"))]).into_response()
}
