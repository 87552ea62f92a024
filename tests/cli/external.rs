//! `check --external`, against loopback servers of the test's own and nothing else.

mod proxies;
mod servers;

use serde_json::Value;
use servers::Server;

use crate::support::{Outcome, Project, assert_holds};

const ALLOWED: &str = "[external]\nallow-private = true\n";

/// Without a proxy, so that every request goes to the test's server, and without named certificates.
fn command(project: &Project) -> std::process::Command {
    let mut command = project.command(&["check", "--external", "--format", "json"]);
    for name in ["ALL_PROXY", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"] {
        command.env_remove(name).env_remove(name.to_lowercase());
    }
    for name in ["SSL_CERT_FILE", "SSL_CERT_DIR", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE"] {
        command.env_remove(name);
    }
    command
}

/// Each finding as `code:line`.
fn check(project: &Project) -> (Outcome, Vec<String>) {
    let outcome = Outcome::of(&mut command(project));
    let records: Vec<Value> = serde_json::from_str(&outcome.stdout).unwrap();
    (outcome, records.iter().map(|it| format!("{}:{}", it["code"].as_str().unwrap(), it["line"])).collect())
}

#[test]
fn living_links_pass_and_each_is_asked_for_once() {
    let server = Server::start();
    let settings = format!("{ALLOWED}ignore = [\"http://*/drafts/\"]\n");
    let project = server.project(&settings, &["/ok", "/ok#part", "/moved", "/no-head", "/busy", "/drafts/a"]);
    project.run(&["check"]).expect(0, &[]);
    assert_eq!(server.requests(), [""; 0]);
    check(&project).0.expect(0, &["4 URLs: no findings"]);
    assert_eq!(
        server.requests(),
        ["HEAD /busy", "HEAD /busy", "HEAD /moved", "HEAD /ok", "HEAD /no-head", "GET /no-head"]
    );
}

#[test]
fn a_page_that_is_gone_is_an_error_wherever_it_is_linked() {
    let server = Server::start();
    let project = server.project(ALLOWED, &["/gone", "/moved-away"]);
    project.write(
        "docs/more.rst",
        format!(":orphan:\n\nSee it_.\n\n.. _it: {0}/gone\n\n.. toctree::\n\n   A <{0}/gone>\n", server.url),
    );
    let (outcome, findings) = check(&project);
    assert_eq!((outcome.status, findings), (1, [1, 2, 3, 9].map(|line| format!("dead-link:{line}")).into()));
    assert_holds(&outcome.stdout, &["/gone`, which answers 404 Not Found"]);
}

#[test]
fn doubt_is_a_warning_and_a_rate_limit_ends_the_asking() {
    let server = Server::start();
    let (outcome, findings) = check(&server.project(ALLOWED, &["/forbidden", "/limited", "/ok"]));
    assert_eq!((outcome.status, findings), (0, [1, 2, 3].map(|line| format!("unreachable-link:{line}")).into()));
    assert_eq!(server.requests(), ["HEAD /forbidden", "GET /forbidden", "HEAD /limited"]);
}

#[test]
fn neither_silence_nor_a_loop_hangs_the_check() {
    let server = Server::start();
    assert_holds(&check(&server.project(ALLOWED, &["/loop"])).0.stdout, &["redirects more than"]);
    let project = server.project(&format!("{ALLOWED}timeout = 1\n"), &["/silent"]);
    assert_holds(&check(&project).0.stdout, &["unreachable-link", "did not answer in time"]);
}

#[test]
fn private_addresses_are_skipped_with_and_without_a_proxy() {
    let server = Server::start();
    let project = server.project("", &["/gone"]);
    check(&project).0.expect(0, &["skipped 1 URL", "0 URLs: no findings"]);
    Outcome::of(command(&project).env("ALL_PROXY", &server.url)).expect(0, &["skipped 1 URL"]);
    assert_eq!(server.requests(), [""; 0]);
}

#[test]
fn a_link_is_alive_if_a_browser_would_get_there() {
    let server = Server::start();
    let project = server.project(ALLOWED, &["/head-misled", "/only-html", "/sign-in", "/hop/12"]);
    check(&project).0.expect(0, &["4 URLs: no findings"]);
    assert_eq!(server.requests()[..3], ["HEAD /head-misled", "HEAD /gone", "GET /head-misled"]);
}

#[test]
fn cookies_stay_with_their_link_and_their_path() {
    let server = Server::start();
    let (_, findings) = check(&server.project(ALLOWED, &["/sign-in", "/sign-in-elsewhere", "/inside"]));
    assert_eq!(findings, ["unreachable-link:2", "unreachable-link:3"]);
}

#[test]
fn a_certificate_must_come_from_an_authority_that_is_named() {
    let server = Server::start_with_tls();
    let project = server.project(ALLOWED, &["/ok"]);
    assert_holds(&check(&project).0.stdout, &["unreachable-link", "certificate"]);
    assert_eq!(server.requests(), [""; 0]);
    for (name, path) in [
        ("SSL_CERT_FILE", "roots/ca.pem"),
        ("SSL_CERT_DIR", "roots"),
        ("CURL_CA_BUNDLE", "roots/ca.pem"),
        ("REQUESTS_CA_BUNDLE", "roots/ca.pem"),
    ] {
        Outcome::of(command(&project).env(name, path)).expect(0, &["1 URL: no findings"]);
    }
    Outcome::of(command(&project).env("SSL_CERT_FILE", "lost.pem")).expect(2, &["SSL_CERT_FILE is `lost.pem`"]);
}
