//! Which proxy serves a URL, by the environment variables that curl and Python's requests read.

use std::env;
use std::net::IpAddr;

use anyhow::{Result, bail};
use ureq::Proxy;
use url::{Host, Url};

/// The proxy for `scheme`, which is `http` or `https`.
pub fn for_scheme(scheme: &str) -> Result<Option<Proxy>> {
    let Some((name, address)) = variable(&format!("{scheme}_proxy")).or_else(|| variable("all_proxy")) else {
        return Ok(None);
    };
    // The address is not shown, since it may hold a password.
    match Proxy::new(&address) {
        Ok(proxy) => Ok(Some(proxy)),
        Err(_) => bail!(
            "{name} is not the address of a proxy\nhelp: write it like `http://HOST:3128` or `socks5h://HOST:1080`"
        ),
    }
}

/// The name under which the variable is set, and its value. The name in lower case wins over that in upper case.
fn variable(lower_case_name: &str) -> Option<(String, String)> {
    for name in [lower_case_name.to_owned(), lower_case_name.to_uppercase()] {
        let value = env::var(&name).unwrap_or_default().trim().to_owned();
        if !value.is_empty() {
            return Some((name, value));
        }
    }
    None
}

/// The hosts that `no_proxy` lists.
pub struct Exceptions(String);

impl Exceptions {
    pub fn from_env() -> Self {
        Self(variable("no_proxy").map(|(_, list)| list).unwrap_or_default())
    }

    pub fn cover(&self, url: &Url) -> bool {
        let mut entries = self.0.split([',', ' ', '\t']).filter(|entry| !entry.is_empty());
        entries.any(|entry| covers(&entry.to_lowercase(), url))
    }
}

fn covers(entry: &str, url: &Url) -> bool {
    let port = format!(":{}", url.port_or_known_default().unwrap_or_default());
    let entry = entry.strip_suffix(&port).unwrap_or(entry);
    if entry == "*" {
        return true;
    }
    match url.host() {
        Some(Host::Domain(name)) => {
            let domain = entry.trim_start_matches('*').trim_matches('.');
            let before = name.trim_end_matches('.').strip_suffix(domain);
            before.is_some_and(|before| before.is_empty() || before.ends_with('.'))
        }
        Some(Host::Ipv4(address)) => is_in_network(address.into(), entry),
        Some(Host::Ipv6(address)) => is_in_network(address.into(), entry),
        None => false,
    }
}

/// `network` is one address, or a range such as `10.0.0.0/8`.
fn is_in_network(address: IpAddr, network: &str) -> bool {
    let (start, prefix_bits) = network.split_once('/').unwrap_or((network, "128"));
    let (equal_bits, width) = match (address, start.trim_matches(['[', ']']).parse()) {
        (IpAddr::V4(address), Ok(IpAddr::V4(start))) => ((address.to_bits() ^ start.to_bits()).leading_zeros(), 32),
        (IpAddr::V6(address), Ok(IpAddr::V6(start))) => ((address.to_bits() ^ start.to_bits()).leading_zeros(), 128),
        _ => return false,
    };
    prefix_bits.parse::<u32>().is_ok_and(|bits| equal_bits >= bits.min(width))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exceptions_are_domains_addresses_and_networks() {
        let exceptions = Exceptions("One.test, .two.test *.three.test.,four.test:81,10.8.0.0/16,,::1,192.0.2.1".into());
        let covered = "one.test a.one.test one.test. two.test a.b.three.test four.test:81 10.8.9.1 [::1] 192.0.2.1:8";
        let others = "none.test one.test.org four.test 10.9.0.1 [::2] 192.0.2.11";
        for (hosts, expected) in [(covered, true), (others, false)] {
            for host in hosts.split(' ') {
                assert_eq!(exceptions.cover(&format!("http://{host}/").parse().unwrap()), expected, "{host}");
            }
        }
    }
}
