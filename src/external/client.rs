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

/// The pause between two requests to one host.
const PAUSE: Duration = Duration::from_millis(100);
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const ATTEMPTS: u32 = 3;
/// After so many timeouts in a row, a host's other URLs are not asked for.
const MAX_TIMEOUTS: usize = 3;
/// Sphinx follows as many.
pub const MAX_REDIRECTS: usize = 30;

/// What became of a URL. When displayed, it completes a sentence that starts with the URL, as its reason does.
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

/// What came of following a URL's redirects with one method.
enum Verdict {
    /// Another method would end the same.
    Certain(Outcome),
    Uncertain(Outcome),
}

#[derive(Default)]
struct Host {
    answers: FxHashMap<Request, Answer>,
    /// When it may be asked again.
    free_at: Option<Instant>,
    timeouts: usize,
    /// Why it is asked no more.
    given_up: Option<&'static str>,
}

pub struct Client<'a> {
    settings: &'a ExternalSettings,
    agents: Agents,
    /// The hosts by their origin. Each is locked for as long as it is being asked.
    hosts: Mutex<FxHashMap<String, Arc<Mutex<Host>>>>,
}

impl<'a> Client<'a> {
    pub fn new(settings: &'a ExternalSettings) -> anyhow::Result<Self> {
        Ok(Self { settings, agents: Agents::new(settings)?, hosts: Mutex::default() })
    }

    /// Servers refuse HEAD in every way: with a 404, by hanging up, or by a redirect to an error page.
    /// So only GET, from the first URL on, can say that a link is not alive. No body is ever read.
    pub fn check(&self, url: &Url) -> Outcome {
        if let Verdict::Certain(outcome) = self.follow(Method::HEAD, url) {
            return outcome;
        }
        let (Verdict::Certain(outcome) | Verdict::Uncertain(outcome)) = self.follow(Method::GET, url);
        outcome
    }

    /// Follows redirects itself, so that every step is guarded, paced and asked for only once.
    fn follow(&self, method: Method, start: &Url) -> Verdict {
        // Each link starts without cookies, so that its outcome does not depend on the other links.
        let mut jar = CookieStore::default();
        let mut url = start.clone();
        for _ in 0..=MAX_REDIRECTS {
            let mut cookies: Vec<_> =
                jar.get_request_values(&url).map(|(name, value)| format!("{name}={value}")).collect();
            cookies.sort();
            match self.answer(Request { method: method.clone(), url: url.clone(), cookies: cookies.join("; ") }) {
                Answer::Final(Outcome::Gone(reason)) if url != *start => {
                    return Verdict::Uncertain(Outcome::Gone(format!("redirects to `{url}`, which {reason}")));
                }
                Answer::Final(outcome @ (Outcome::Alive | Outcome::Private)) | Answer::GivenUp(outcome) => {
                    return Verdict::Certain(outcome);
                }
                Answer::Final(outcome) => return Verdict::Uncertain(outcome),
                Answer::Redirect(next, set_cookies) => {
                    if !matches!(next.scheme(), "http" | "https") || self.settings.ignores(next.as_str()) {
                        return Verdict::Certain(Outcome::Alive);
                    }
                    let parsed = set_cookies.into_iter().filter_map(|cookie| RawCookie::parse(cookie).ok());
                    jar.store_response_cookies(parsed, &url);
                    url = next;
                }
            }
        }
        Verdict::Uncertain(Outcome::Unreachable(format!("redirects more than {MAX_REDIRECTS} times")))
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
        match send_with_retries(agent, request, host) {
            Ok(response) => {
                host.timeouts = 0;
                answer_in(&request.url, &response)
            }
            Err(error) if guard::is_refusal(&error) => Answer::Final(Outcome::Private),
            Err(error) => {
                // A URL is asked for with both methods, and counts once.
                if matches!(error, Error::Timeout(_)) && request.method == Method::GET {
                    host.timeouts += 1;
                    if host.timeouts >= MAX_TIMEOUTS {
                        host.given_up = Some("does not answer");
                    }
                }
                unreachable(failure_reason(&error))
            }
        }
    }
}

/// Completes a sentence that starts with the URL.
pub fn failure_reason(error: &Error) -> String {
    match error {
        Error::Timeout(_) => "did not answer in time".to_owned(),
        Error::Io(cause) => format!("cannot be reached: {cause}"),
        _ => format!("cannot be reached: {error}"),
    }
}

/// Tries again for as long as the host asks for a wait of at most [`LONGEST_WAIT`].
fn send_with_retries(agent: &Agent, request: &Request, host: &mut Host) -> Result<Response<Body>, Error> {
    let mut attempt = 1;
    loop {
        if let Some(free_at) = host.free_at {
            sleep(free_at.saturating_duration_since(Instant::now()));
        }
        let response = send(agent, request);
        if !response.as_ref().is_err_and(guard::is_refusal) {
            host.free_at = Some(Instant::now() + PAUSE);
        }
        let response = response?;
        match requested_wait(&response, attempt) {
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

/// How long to wait before asking again, if the host says that it is asked too often.
fn requested_wait(response: &Response<Body>, attempt: u32) -> Option<Duration> {
    let stated = retry_after(response);
    match response.status() {
        StatusCode::TOO_MANY_REQUESTS => stated.or(Some(Duration::from_secs(attempt.into()))),
        StatusCode::SERVICE_UNAVAILABLE => stated,
        _ => None,
    }
}

/// `Retry-After` holds seconds or a date.
fn retry_after(response: &Response<Body>) -> Option<Duration> {
    let value = header(response, "retry-after")?;
    if let Ok(seconds) = value.parse() {
        return Some(Duration::from_secs(seconds));
    }
    let date = httpdate::parse_http_date(&value).ok()?;
    Some(date.duration_since(SystemTime::now()).unwrap_or_default())
}

/// Where `response`, the answer to a request for `url`, redirects to.
pub fn redirect_target(url: &Url, response: &Response<Body>) -> Option<Url> {
    if !response.status().is_redirection() {
        return None;
    }
    url.join(&header(response, "location")?).ok()
}

/// Only 404 and 410 say that a page is gone; a 403 is mostly a site that keeps programs out.
fn answer_in(url: &Url, response: &Response<Body>) -> Answer {
    let status = response.status();
    if let Some(mut next) = redirect_target(url, response) {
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
