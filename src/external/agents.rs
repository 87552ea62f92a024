//! The ways to reach a URL: directly, or through the proxy for its scheme.

use std::time::Duration;

use anyhow::Result;
use ureq::tls::TlsConfig;
use ureq::unversioned::transport::DefaultConnector;
use ureq::{Agent, ProxyProtocol};
use url::Url;

use super::guard::{self, PublicOnly};
use super::proxy::{self, Exceptions};
use super::{forwarding, roots};
use crate::config::external::ExternalSettings;

const DEFAULT_TIMEOUT_SECONDS: u16 = 20;
/// Some servers refuse an agent that does not start like a browser's.
const USER_AGENT: &str = concat!("Mozilla/5.0 (compatible; docsbuild/", env!("CARGO_PKG_VERSION"), ")");
/// Some servers answer 404 unless HTML is asked for.
const ACCEPT: &str = "text/html,application/xhtml+xml;q=0.9,*/*;q=0.8";

pub struct Agents {
    direct: Agent,
    proxied_http: Option<Agent>,
    proxied_https: Option<Agent>,
    exceptions: Exceptions,
    allows_private: bool,
}

impl Agents {
    pub fn new(settings: &ExternalSettings) -> Result<Self> {
        let seconds = settings.timeout.map_or(DEFAULT_TIMEOUT_SECONDS, u16::from);
        let tls = TlsConfig::builder().root_certs(roots::load()?).build();
        let config = |proxy| {
            Agent::config_builder()
                .proxy(proxy)
                .tls_config(tls.clone())
                .http_status_as_error(false)
                .max_redirects(0)
                .timeout_global(Some(Duration::from_secs(seconds.into())))
                .user_agent(USER_AGENT)
                .accept(ACCEPT)
                .build()
        };
        let direct = if settings.allow_private {
            config(None).new_agent()
        } else {
            Agent::with_parts(config(None), DefaultConnector::default(), PublicOnly::default())
        };
        let proxied_http = match proxy::for_scheme("http")? {
            Some(proxy) if matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https) => {
                Some(forwarding::agent(config(None), &proxy))
            }
            Some(socks_proxy) => Some(config(Some(socks_proxy)).new_agent()),
            None => None,
        };
        let proxied_https = proxy::for_scheme("https")?.map(|proxy| config(Some(proxy)).new_agent());
        let exceptions = Exceptions::from_env();
        Ok(Self { direct, proxied_http, proxied_https, exceptions, allows_private: settings.allow_private })
    }

    /// `None` if a proxy would take the request to a private address. The direct agent refuses those itself.
    pub fn for_url(&self, url: &Url) -> Option<&Agent> {
        let proxied = if url.scheme() == "https" { &self.proxied_https } else { &self.proxied_http };
        let Some(proxied) = proxied else { return Some(&self.direct) };
        if self.exceptions.cover(url) {
            return Some(&self.direct);
        }
        // A proxy looks names up by itself, so the guard has to look first.
        if !self.allows_private && guard::resolves_to_private_address(url) {
            return None;
        }
        Some(proxied)
    }
}
