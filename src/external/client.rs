//! Asks for one URL at a time on each host, and waits when a host says so.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::sleep;
use std::time::{Duration, Instant, SystemTime};

use cookie_store::{CookieStore, RawCookie};
use rustc_hash::FxHashMap;
use ureq::http::{Method, Response, StatusCode};
use ureq::{Agent, Body, Error};
use url::Url;

use super::agents::Agents;
use super::guard;
use crate::config::external::ExternalSettings;

const PAUSE: Duration = Duration::from_millis(100);
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const ATTEMPTS: u32 = 3;
/// After so many in a row, a host's other URLs are not asked for.
const MAX_TIMEOUTS: usize = 3;
/// As in Sphinx.
const MAX_REDIRECTS: usize = 30;

/// Reasons, and the whole when displayed, complete a sentence that starts with the URL.
#[derive(Clone, PartialEq)]
pub enum Outcome {
    Alive,
    Gone(String),
    Unreachable(String),
    Private,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Alive => "is alive",
            Self::Gone(reason) | Self::Unreachable(reason) => reason,
            Self::Private => "is private, and was skipped",
        })
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Request {
    method: Method,
    url: Url,
    /// The value of the `Cookie` header.
    cookies: String,
}

#[derive(Clone)]
enum Answer {
    Final(Outcome),
    /// The host is asked no more, so another method would not help.
    GivenUp(Outcome),
    /// With the values of the `Set-Cookie` headers.
    Redirect(Url, Vec<String>),
}

#[derive(Default)]
struct Host {
    answers: FxHashMap<Request, Answer>,
    free_at: Option<Instant>,
    timeouts: usize,
    /// Why it is asked no more.
    given_up: Option<&'static str>,
}

pub struct Client<'a> {
    settings: &'a ExternalSettings,
    agents: Agents,
    /// By origin. Each is locked for as long as it is being asked.
    hosts: Mutex<FxHashMap<String, Arc<Mutex<Host>>>>,
}

impl<'a> Client<'a> {
    pub fn new(settings: &'a ExternalSettings) -> anyhow::Result<Self> {
        Ok(Self { settings, agents: Agents::new(settings)?, hosts: Mutex::default() })
    }

    /// Servers refuse HEAD in every way: with a 404, by hanging up, or by a redirect to an error page.
    /// So only GET, from the first URL on, can say that a link is not alive. No body is ever read.
    pub fn check(&self, url: &Url) -> Outcome {
        let (outcome, is_certain) = self.follow(Method::HEAD, url);
        if is_certain { outcome } else { self.follow(Method::GET, url).0 }
    }

    /// Follows redirects itself, so that every step is guarded, paced and asked for only once.
    /// Also returns whether another method would end the same.
    fn follow(&self, method: Method, start: &Url) -> (Outcome, bool) {
        // Each link starts without cookies, so that its outcome does not depend on the other links.
        let mut jar = CookieStore::default();
        let mut url = start.clone();
        for _ in 0..=MAX_REDIRECTS {
            let mut cookies: Vec<_> =
                jar.get_request_values(&url).map(|(name, value)| format!("{name}={value}")).collect();
            cookies.sort();
            match self.answer(Request { method: method.clone(), url: url.clone(), cookies: cookies.join("; ") }) {
                Answer::Final(Outcome::Gone(reason)) if url != *start => {
                    return (Outcome::Gone(format!("redirects to `{url}`, which {reason}")), false);
                }
                Answer::Final(outcome @ (Outcome::Alive | Outcome::Private)) | Answer::GivenUp(outcome) => {
                    return (outcome, true);
                }
                Answer::Final(outcome) => return (outcome, false),
                Answer::Redirect(next, set_cookies) => {
                    if !matches!(next.scheme(), "http" | "https") || self.settings.ignores(next.as_str()) {
                        return (Outcome::Alive, true);
                    }
                    let parsed = set_cookies.into_iter().filter_map(|cookie| RawCookie::parse(cookie).ok());
                    jar.store_response_cookies(parsed, &url);
                    url = next;
                }
            }
        }
        (Outcome::Unreachable(format!("redirects more than {MAX_REDIRECTS} times")), false)
    }

    fn answer(&self, request: Request) -> Answer {
        let origin = request.url.origin().ascii_serialization();
        let host = self.hosts.lock().unwrap_or_else(PoisonError::into_inner).entry(origin).or_default().clone();
        let mut host = host.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = host.answers.get(&request) {
            return known.clone();
        }
        let answer = match self.ask(&request, &mut host) {
            Answer::Final(outcome) if host.given_up.is_some() => Answer::GivenUp(outcome),
            answer => answer,
        };
        host.answers.insert(request, answer.clone());
        answer
    }

    fn ask(&self, request: &Request, host: &mut Host) -> Answer {
        let unreachable = |reason: String| Answer::Final(Outcome::Unreachable(reason));
        if let Some(reason) = host.given_up {
            return unreachable(format!("was not tried, since its host {reason}"));
        }
        let Some(agent) = self.agents.for_url(&request.url) else { return Answer::Final(Outcome::Private) };
        match patiently(agent, request, host) {
            Ok(response) => {
                host.timeouts = 0;
                judge(&request.url, &response)
            }
            Err(error) if guard::is_refusal(&error) => Answer::Final(Outcome::Private),
            Err(Error::Timeout(_)) => {
                host.timeouts += usize::from(request.method == Method::GET);
                if host.timeouts >= MAX_TIMEOUTS {
                    host.given_up = Some("does not answer");
                }
                unreachable("did not answer in time".to_owned())
            }
            Err(Error::Io(error)) => unreachable(format!("cannot be reached: {error}")),
            Err(error) => unreachable(format!("cannot be reached: {error}")),
        }
    }
}

/// Tries again for as long as the host asks for a wait that is bearable.
fn patiently(agent: &Agent, request: &Request, host: &mut Host) -> Result<Response<Body>, Error> {
    let mut attempt = 1;
    loop {
        sleep(host.free_at.map_or(Duration::ZERO, |at| at.saturating_duration_since(Instant::now())));
        let response = send(agent, request);
        if !response.as_ref().is_err_and(guard::is_refusal) {
            host.free_at = Some(Instant::now() + PAUSE);
        }
        let response = response?;
        match wait_asked(&response, attempt) {
            Some(wait) if wait <= LONGEST_WAIT && attempt < ATTEMPTS => host.free_at = Some(Instant::now() + wait),
            Some(_) => {
                host.given_up = Some("asks for fewer requests");
                return Ok(response);
            }
            None => return Ok(response),
        }
        attempt += 1;
    }
}

fn send(agent: &Agent, request: &Request) -> Result<Response<Body>, Error> {
    let mut builder = ureq::http::Request::builder().method(&request.method).uri(request.url.as_str());
    if !request.cookies.is_empty() {
        builder = builder.header("cookie", &request.cookies);
    }
    agent.run(builder.body(())?)
}

/// `Retry-After` holds seconds or a date.
fn wait_asked(response: &Response<Body>, attempt: u32) -> Option<Duration> {
    let stated = header(response, "retry-after").and_then(|value| match value.parse() {
        Ok(seconds) => Some(Duration::from_secs(seconds)),
        Err(_) => Some(httpdate::parse_http_date(&value).ok()?.duration_since(SystemTime::now()).unwrap_or_default()),
    });
    match response.status() {
        StatusCode::TOO_MANY_REQUESTS => stated.or(Some(Duration::from_secs(attempt.into()))),
        StatusCode::SERVICE_UNAVAILABLE => stated,
        _ => None,
    }
}

/// Only 404 and 410 say that a page is gone; a 403 is mostly a site that keeps programs out.
fn judge(url: &Url, response: &Response<Body>) -> Answer {
    let status = response.status();
    let location = header(response, "location").and_then(|location| url.join(&location).ok());
    if let Some(mut next) = location.filter(|_| status.is_redirection()) {
        next.set_fragment(None);
        let cookies = response.headers().get_all("set-cookie").iter().filter_map(|value| value.to_str().ok());
        return Answer::Redirect(next, cookies.map(String::from).collect());
    }
    Answer::Final(match status {
        StatusCode::NOT_FOUND | StatusCode::GONE => Outcome::Gone(format!("answers {status}")),
        _ if status.is_success() => Outcome::Alive,
        _ => Outcome::Unreachable(format!("answers {status}")),
    })
}

fn header(response: &Response<Body>, name: &str) -> Option<String> {
    Some(String::from_utf8_lossy(response.headers().get(name)?.as_bytes()).trim().to_owned())
}
