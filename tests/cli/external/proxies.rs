//! The proxy variables. `PROXY` in a value stands for the address of the test's proxy.

use super::servers::Server;
use super::{ALLOWED, command};
use crate::support::{Outcome, assert_lacks};

/// What the proxy is asked when a link to `server` is checked, with `SERVER` for that one's address.
#[track_caller]
fn asked_of_proxy(server: &Server, variables: &[(&str, &str)]) -> String {
    let proxy = Server::start_proxy(server);
    let project = server.project(ALLOWED, &["/ok"]);
    let mut command = command(&project);
    if server.url.starts_with("https") {
        command.env("SSL_CERT_FILE", "roots/ca.pem");
    }
    for (name, value) in variables {
        command.env(name, value.replace("PROXY", &proxy.address.to_string()));
    }
    Outcome::of(&mut command).expect(0, &["1 URL: no findings"]);
    proxy.requests().join("\n").replace(&server.address.to_string(), "SERVER")
}

#[test]
fn each_scheme_has_its_own_proxy() {
    let (http, https) = (Server::start(), Server::start_with_tls());
    for (name, for_http, for_https) in [
        ("http_proxy", "HEAD http://SERVER/ok", ""),
        ("HTTP_PROXY", "HEAD http://SERVER/ok", ""),
        ("HTTPS_PROXY", "", "CONNECT SERVER"),
        ("all_proxy", "HEAD http://SERVER/ok", "CONNECT SERVER"),
    ] {
        assert_eq!(asked_of_proxy(&http, &[(name, "PROXY")]), for_http, "{name}");
        assert_eq!(asked_of_proxy(&https, &[(name, "http://PROXY/")]), for_https, "{name}");
    }
}

#[test]
fn a_socks_proxy_is_used_unless_the_scheme_has_another() {
    let server = Server::start_with_tls();
    let socks = ("ALL_PROXY", "socks5://PROXY");
    assert_eq!(asked_of_proxy(&Server::start(), &[socks]), "SOCKS SERVER");
    assert_eq!(asked_of_proxy(&server, &[socks, ("https_proxy", "")]), "SOCKS SERVER");
    assert_eq!(asked_of_proxy(&server, &[socks, ("https_proxy", "PROXY")]), "CONNECT SERVER");
}

#[test]
fn a_proxy_gets_its_credentials() {
    let variables = [("all_proxy", "http://me:p%40ss@PROXY")];
    assert_eq!(asked_of_proxy(&Server::start(), &variables), "HEAD http://SERVER/ok Basic bWU6cEBzcw==");
    assert_eq!(asked_of_proxy(&Server::start_with_tls(), &variables), "CONNECT SERVER Basic bWU6cEBzcw==");
}

#[test]
fn listed_hosts_are_reached_directly() {
    let server = Server::start();
    for list in ["localhost, 127.0.0.1", "127.0.0.0/8", "*"] {
        assert_eq!(asked_of_proxy(&server, &[("http_proxy", "PROXY"), ("NO_PROXY", list)]), "", "{list}");
    }
}

#[test]
fn a_proxy_that_cannot_be_used_is_never_bypassed() {
    let server = Server::start();
    let address = format!("gopher://me:secret@{}", server.address);
    let outcome = Outcome::of(command(&server.project(ALLOWED, &["/ok"])).env("ALL_PROXY", address));
    outcome.expect(2, &["ALL_PROXY is not the address of a proxy"]);
    assert_lacks(&outcome.stderr, &["secret"]);
    assert_eq!(server.requests(), [""; 0]);
}
