//! Answers a request for one of the site's files.
//!
//! Only the site's own paths are looked up, so no request can name a file on disk.

use anyhow::Result;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use http_range_header::{ParsedRanges, parse_range_header};
use percent_encoding::percent_decode_str;

use super::live_tags;
use super::snapshot::Snapshot;
use crate::render::html::escape;
use crate::site::{LinkTarget, PageId, Site};
use crate::source::{PageName, path};

/// An open tab sends this when it fetches its page again. Only such a tab is redirected to a page that
/// was renamed, since a link to the old name would be broken in the built site.
const FOLLOW_HEADER: &str = "docsbuild-follow";

pub fn respond(snapshot: &Snapshot, url: &str, headers: &HeaderMap) -> Result<Response> {
    let website = &snapshot.website;
    let site = &website.site;
    let path = path_of(url);
    if headers.contains_key(FOLLOW_HEADER)
        && let Some(page) = moved_to(snapshot, &path)
    {
        return Ok(redirect(&site[page].name.html_path()));
    }
    if let Some(content) = website.get(&path)?
        && let Ok(bytes) = content.into_bytes()
    {
        let is_page = mime_guess::from_path(&path).first_or_octet_stream() == "text/html";
        let bytes = if is_page { live_tags::add_to_page(snapshot, &path, bytes) } else { bytes };
        return Ok(with_file_headers(&path, requested_part(bytes, headers)));
    }
    if let Some(page) = site.page_named(&path).or_else(|| site.page_named(&format!("{path}/index"))) {
        return Ok(redirect(&site[page].name.html_path()));
    }
    if website.get(&format!("{path}/index.html"))?.is_some() {
        return Ok(redirect(&format!("{path}/")));
    }
    Ok(error_page(snapshot, StatusCode::NOT_FOUND, website.not_found("/")?))
}

pub fn page_at(site: &Site, url: &str) -> Option<PageId> {
    site.page_named(path_of(url).strip_suffix(".html")?)
}

/// The path in the site that `url` asks for.
fn path_of(url: &str) -> String {
    let path = percent_decode_str(url).decode_utf8_lossy();
    let path = path.trim_start_matches('/');
    if path.is_empty() || path.ends_with('/') { format!("{path}index.html") } else { PageName::new(path).to_string() }
}

fn moved_to(snapshot: &Snapshot, path: &str) -> Option<PageId> {
    let site = &snapshot.website.site;
    let name = path.strip_suffix(".html")?;
    match site.redirect(name) {
        Some((_, LinkTarget::Page { page, .. })) => Some(page),
        Some(_) => None,
        None => site.page_named(snapshot.renames.get(&PageName::new(name))?),
    }
}

fn redirect(path: &str) -> Response {
    Redirect::temporary(&format!("/{}", path::to_url(path))).into_response()
}

pub fn error(snapshot: &Snapshot, error: &anyhow::Error) -> Response {
    let page = format!("<!doctype html><title>Error</title><body><pre>{}</pre></body>", escape(&format!("{error:#}")));
    error_page(snapshot, StatusCode::INTERNAL_SERVER_ERROR, page)
}

fn error_page(snapshot: &Snapshot, status: StatusCode, page: String) -> Response {
    let page = live_tags::add_to_page(snapshot, "error.html", page.into_bytes());
    (status, whole_file("error.html", page)).into_response()
}

pub fn whole_file(path: &str, bytes: Vec<u8>) -> Response {
    with_file_headers(path, bytes.into_response())
}

fn with_file_headers(path: &str, body: Response) -> Response {
    let guess = mime_guess::from_path(path).first_or_octet_stream();
    let media_type = if guess.type_() == "text" { format!("{guess}; charset=utf-8") } else { guess.to_string() };
    let headers = [
        (header::CONTENT_TYPE, media_type.as_str()),
        (header::CACHE_CONTROL, "no-store"),
        (header::ACCEPT_RANGES, "bytes"),
    ];
    (headers, body).into_response()
}

/// Browsers seek in a video by asking for ranges of it.
fn requested_part(bytes: Vec<u8>, request: &HeaderMap) -> Response {
    let Some(ranges) = single_range(request) else { return bytes.into_response() };
    let length = bytes.len();
    if let Ok(valid) = ranges.validate(length as u64)
        && let Some(range) = valid.first()
        && let Some(part) = bytes.get(*range.start() as usize..=*range.end() as usize)
    {
        let content_range = format!("bytes {}-{}/{length}", range.start(), range.end());
        return (StatusCode::PARTIAL_CONTENT, [(header::CONTENT_RANGE, content_range)], part.to_vec()).into_response();
    }
    (StatusCode::RANGE_NOT_SATISFIABLE, [(header::CONTENT_RANGE, format!("bytes */{length}"))]).into_response()
}

/// For any other `Range` than a single one, HTTP lets a server send the whole file.
fn single_range(request: &HeaderMap) -> Option<ParsedRanges> {
    // No file is sent with an ETag or a date, so an `If-Range` never matches.
    if request.contains_key(header::IF_RANGE) {
        return None;
    }
    let ranges = parse_range_header(request.get(header::RANGE)?.to_str().ok()?).ok()?;
    if ranges.len() == 1 { Some(ranges) } else { None }
}
