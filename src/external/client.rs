//! Asks for one URL at a time on each host, and waits when a host says so.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::sleep;
use std::time::{Duration, Instant, SystemTime};

use rustc_hash::FxHashMap;
use ureq::http::{Response, StatusCode};
use ureq::unversioned::transport::DefaultConnector;
use ureq::{Agent, Body, Error, Proxy};
use url::Url;

use super::guard::{self, PublicOnly};
use crate::config::external::ExternalSettings;

const DEFAULT_TIMEOUT_SECONDS: u16 = 20;
const PAUSE: Duration = Duration::from_millis(100);
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const ATTEMPTS: u32 = 3;
/// After so many in a row, a host's other URLs are not asked for.
const MAX_TIMEOUTS: usize = 3;
const MAX_REDIRECTS: usize = 10;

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

#[derive(Clone)]
enum Answer {
    Final(Outcome),
    Redirect(Url),
}

#[derive(Default)]
struct Host {
    answers: FxHashMap<Url, Answer>,
    free_at: Option<Instant>,
    timeouts: usize,
    /// Why it is asked no more.
    given_up: Option<&'static str>,
}

pub struct Client<'a> {
    settings: &'a ExternalSettings,
    direct: Agent,
    proxied: Option<(Proxy, Agent)>,
    /// By origin. Each is locked for as long as it is being asked.
    hosts: Mutex<FxHashMap<String, Arc<Mutex<Host>>>>,
}

impl<'a> Client<'a> {
    pub fn new(settings: &'a ExternalSettings) -> Self {
        let seconds = settings.timeout.map_or(DEFAULT_TIMEOUT_SECONDS, u16::from);
        let config = |proxy| {
            Agent::config_builder()
                .proxy(proxy)
                .http_status_as_error(false)
                .max_redirects(0)
                .timeout_global(Some(Duration::from_secs(seconds.into())))
                .user_agent(concat!("docsbuild/", env!("CARGO_PKG_VERSION")))
                .build()
        };
        let direct = if settings.allow_private {
            config(None).new_agent()
        } else {
            Agent::with_parts(config(None), DefaultConnector::default(), PublicOnly::default())
        };
        let proxied = Proxy::try_from_env().map(|proxy| (proxy.clone(), config(Some(proxy)).new_agent()));
        Self { settings, direct, proxied, hosts: Mutex::default() }
    }

    /// Follows redirects itself, so that every step is guarded, paced and asked for only once.
    pub fn follow(&self, start: &Url) -> Outcome {
        let mut url = start.clone();
        for _ in 0..=MAX_REDIRECTS {
            match self.answer(&url) {
                Answer::Final(Outcome::Gone(reason)) if url != *start => {
                    return Outcome::Gone(format!("redirects to `{url}`, which {reason}"));
                }
                Answer::Final(outcome) => return outcome,
                Answer::Redirect(next) if !matches!(next.scheme(), "http" | "https") => return Outcome::Alive,
                Answer::Redirect(next) if self.settings.ignores(next.as_str()) => return Outcome::Alive,
                Answer::Redirect(next) => url = next,
            }
        }
        Outcome::Unreachable(format!("redirects more than {MAX_REDIRECTS} times"))
    }

    fn answer(&self, url: &Url) -> Answer {
        let origin = url.origin().ascii_serialization();
        let host = self.hosts.lock().unwrap_or_else(PoisonError::into_inner).entry(origin).or_default().clone();
        let mut host = host.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = host.answers.get(url) {
            return known.clone();
        }
        let answer = self.ask(url, &mut host);
        host.answers.insert(url.clone(), answer.clone());
        answer
    }

    fn ask(&self, url: &Url, host: &mut Host) -> Answer {
        let unreachable = |reason: String| Answer::Final(Outcome::Unreachable(reason));
        if let Some(reason) = host.given_up {
            return unreachable(format!("was not tried, since its host {reason}"));
        }
        let Some(agent) = self.agent_for(url) else { return Answer::Final(Outcome::Private) };
        match patiently(agent, url, host) {
            Ok(response) => {
                host.timeouts = 0;
                judge(url, &response)
            }
            Err(error) if guard::is_refusal(&error) => Answer::Final(Outcome::Private),
            Err(Error::Timeout(_)) => {
                host.timeouts += 1;
                host.given_up = (host.timeouts >= MAX_TIMEOUTS).then_some("does not answer");
                unreachable("did not answer in time".to_owned())
            }
            Err(Error::Io(error)) => unreachable(format!("cannot be reached: {error}")),
            Err(error) => unreachable(format!("cannot be reached: {error}")),
        }
    }

    /// A proxy looks names up by itself, so the guard has to look first.
    fn agent_for(&self, url: &Url) -> Option<&Agent> {
        let applies = |proxy: &Proxy| url.as_str().parse().is_ok_and(|uri| !proxy.is_no_proxy(&uri));
        match &self.proxied {
            Some((proxy, agent)) if applies(proxy) => {
                (self.settings.allow_private || !guard::leads_inside(url)).then_some(agent)
            }
            _ => Some(&self.direct),
        }
    }
}

/// Tries again for as long as the host asks for a wait that is bearable.
fn patiently(agent: &Agent, url: &Url, host: &mut Host) -> Result<Response<Body>, Error> {
    let mut attempt = 1;
    loop {
        sleep(host.free_at.map_or(Duration::ZERO, |at| at.saturating_duration_since(Instant::now())));
        let response = head_or_get(agent, url);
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

/// Servers refuse HEAD in every way, also with a 404 or by hanging up. No body is ever read.
fn head_or_get(agent: &Agent, url: &Url) -> Result<Response<Body>, Error> {
    match agent.head(url.as_str()).call() {
        Ok(response) if response.status().as_u16() < 400 || wait_asked(&response, 1).is_some() => Ok(response),
        Err(error) if guard::is_refusal(&error) => Err(error),
        _ => agent.get(url.as_str()).call(),
    }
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
        return Answer::Redirect(next);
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
