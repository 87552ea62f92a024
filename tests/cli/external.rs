//! `check --external`, against a loopback server of the test's own and nothing else.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::Value;

use crate::support::{Outcome, Project, assert_holds};

const ALLOWED: &str = "[external]\nallow-private = true\n";

struct Server {
    url: String,
    /// Such as `HEAD /ok`.
    requests: Arc<Mutex<Vec<String>>>,
}

impl Server {
    fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { url: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let requests = server.requests.clone();
        thread::spawn(move || {
            let mut unanswered = Vec::new();
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
                let request = head[0].trim_end_matches(" HTTP/1.1").to_owned();
                let is_repeat = requests.lock().unwrap().contains(&request);
                requests.lock().unwrap().push(request.clone());
                match answer(&request, is_repeat) {
                    Some(head) => {
                        drop(write!(stream, "HTTP/1.1 {head}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"))
                    }
                    None => unanswered.push(stream),
                }
            }
        });
        server
    }

    fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }

    /// A page with a link to each of `paths`, from line 1.
    fn project(&self, settings: &str, paths: &[&str]) -> Project {
        let links: String = paths.iter().map(|path| format!("[a]({}{path})\n", self.url)).collect();
        Project::new(&[("docs/index.md", &format!("{links}\n# T\n")), ("docs/docsbuild.toml", settings)])
    }
}

fn answer(request: &str, is_repeat: bool) -> Option<&'static str> {
    Some(match request.split_once(' ').unwrap() {
        (_, "/ok") | ("GET", "/no-head") => "200 OK",
        (_, "/no-head") => "405 Method Not Allowed",
        (_, "/moved") => "301 Moved\r\nLocation: ok",
        (_, "/moved-away") => "302 Found\r\nLocation: /gone",
        (_, "/loop") => "302 Found\r\nLocation: /loop",
        (_, "/busy") if is_repeat => "200 OK",
        (_, "/busy") => "503 Busy\r\nRetry-After: Sun, 06 Nov 1994 08:49:37 GMT",
        (_, "/limited") => "429 Too Many\r\nRetry-After: 86400",
        (_, "/forbidden") => "403 Forbidden",
        (_, "/silent") => return None,
        _ => "404 Not Found",
    })
}

/// Without a proxy, so that every request goes to the test's server.
fn command(project: &Project) -> std::process::Command {
    let mut command = project.command(&["check", "--external", "--format", "json"]);
    for name in ["ALL_PROXY", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"] {
        command.env_remove(name).env_remove(name.to_lowercase());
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
