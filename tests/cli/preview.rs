//! `watch` and `serve`, as far as they need no browser.

use std::fs;

use crate::support::{Project, assert_holds, assert_lacks, becomes};

fn project() -> Project {
    Project::new(&[
        ("README.md", "First words.\n"),
        (
            "docs/index.md",
            "# Home\n\n```{include} ../README.md\n```\n\n![a](img/a.svg)\n\n```{toctree}\n:glob:\n\n**\n```\n",
        ),
        ("docs/kettle.md", "# Kettle\n"),
    ])
}

fn follows_every_kind_of_change(arguments: &[&str]) {
    let project = project();
    let watch = project.start(arguments);
    let equals_clean_build = |what: &str| {
        let _ = fs::remove_dir_all(project.path("clean"));
        project.run(&["build", "--out", "clean"]);
        assert!(
            becomes(|| project.files("docs/_build/html") == project.files("clean")),
            "after {what}:\n{}",
            watch.log()
        );
    };
    project.write("docs/.kettle.md.tmp", "# Renamed over\n");
    fs::rename(project.path("docs/.kettle.md.tmp"), project.path("docs/kettle.md")).unwrap();
    equals_clean_build("a save by renaming");
    project.write("docs/new/deep/cup.md", "# Cup\n");
    equals_clean_build("a new folder");
    project.write("README.md", "Other words.\n");
    equals_clean_build("an include outside the docs");
    project.write("docs/img/a.svg", "<svg/>");
    equals_clean_build("a missing image's arrival");
    project.write("docs/docsbuild.toml", "titel = 1");
    watch.wait_for("unknown key");
    project.write("docs/docsbuild.toml", "title = \"Mended\"");
    equals_clean_build("mended settings");
    fs::rename(project.path("docs/new"), project.path("docs/moved")).unwrap();
    equals_clean_build("a moved folder");
    project.write("docs/moved/deep/cup.md", "# Saucer\n");
    equals_clean_build("a save in the moved folder");
    fs::remove_file(project.path("docs/kettle.md")).unwrap();
    equals_clean_build("a deletion");
}

#[test]
fn watch_always_equals_a_clean_build() {
    follows_every_kind_of_change(&["watch"]);
}

#[test]
fn polling_always_equals_a_clean_build() {
    follows_every_kind_of_change(&["watch", "--poll"]);
}

#[test]
fn droppings_and_its_own_output_cause_no_build() {
    let project = project();
    let watch = project.start(&["watch", "--out", "docs/site"]);
    let builds_after_saving = |title: &str| {
        project.write("docs/kettle.md", format!("# {title}\n"));
        assert!(becomes(|| project.read("docs/site/kettle.html").contains(title)));
        std::thread::sleep(std::time::Duration::from_millis(500));
        watch.log().matches("Built").count()
    };
    let before = builds_after_saving("One");
    for dropping in [".kettle.md.swp", "kettle.md~", "#kettle.md#", ".#kettle.md", "4913", "notes.txt"] {
        project.write(&format!("docs/{dropping}"), "x");
    }
    std::thread::sleep(std::time::Duration::from_millis(500));
    assert_eq!(watch.log().matches("Built").count(), before, "{}", watch.log());
    assert!(builds_after_saving("Two") > before);
}

#[test]
fn serve_gives_the_site_and_nothing_else() {
    let project = project();
    project.write("docs/img/a.svg", "<svg/>");
    project.write("docs/private.txt", "Hush");
    let server = project.start(&["serve", "--port", "0"]);
    assert!(server.address().starts_with("127.0.0.1:"));
    assert_holds(&server.get("/"), &["200 OK", "text/html; charset=utf-8", "First words.", "live.js"]);
    assert_holds(&server.get("/img/a.svg"), &["200 OK", "image/svg+xml"]);
    assert_holds(&server.get("/_docsbuild/theme.css"), &["text/css"]);
    assert_holds(&server.get("/kettle"), &["location: /kettle.html"]);
    for path in ["/kettle.md", "/private.txt", "/../README.md", "/%2e%2e/README.md", "/a/b/gone.html"] {
        assert_holds(&server.get(path), &["404 Not Found", "href=\"/_docsbuild/theme.css\""]);
    }
    assert_holds(&server.request("/", "Host: example.org"), &["403"]);
    assert_holds(
        &server.request("/_docsbuild/live", &format!("Host: {}\r\nOrigin: http://example.org", server.address())),
        &["403"],
    );
    assert!(!project.has("docs/_build"));
}

#[test]
fn serve_takes_another_port_only_if_none_was_given() {
    let project = project();
    let (first, second) = (project.start(&["serve"]), project.start(&["serve"]));
    assert_ne!(first.address(), second.address());
    project.run(&["serve", "--port", first.address().split_once(':').unwrap().1]).expect(2, &["is in use"]);
}

#[test]
fn no_request_fails_while_pages_are_saved() {
    let project = project();
    let server = project.start(&["serve", "--port", "0"]);
    std::thread::scope(|scope| {
        let saving = scope.spawn(|| {
            (0..100).for_each(|number| {
                project.write("docs/kettle.md", format!("# Kettle {number}\n"));
                std::thread::sleep(std::time::Duration::from_millis(6));
            })
        });
        while !saving.is_finished() {
            assert_holds(&server.get("/kettle.html"), &["200 OK", "</html>"]);
        }
    });
    assert!(becomes(|| server.get("/kettle.html").contains("Kettle 99")));
}

#[test]
fn a_broken_template_keeps_the_last_good_site() {
    let project = project();
    let server = project.start(&["serve", "--port", "0"]);
    project.write("docs/_theme/footer.html", "{{ no.such }}");
    server.wait_for("footer.html");
    assert_holds(&server.get("/"), &["200 OK", "First words."]);
    project.write("docs/_theme/footer.html", "Mended");
    assert!(becomes(|| server.get("/").contains("Mended")));
    assert_lacks(&server.get("/"), &["<footer>"]);
}

#[test]
fn a_template_that_fails_keeps_failing_until_it_is_mended() {
    let project = project();
    project.write("docs/_theme/footer.html", "{% if page.title == 'Fatal' %}{{ no.such }}{% endif %}");
    let server = project.start(&["serve", "--port", "0"]);
    let fails_after_saving = |path: &str, text: &str| {
        let errors = server.log().matches("is wrong").count();
        project.write(path, text);
        assert!(becomes(|| server.log().matches("is wrong").count() > errors), "{}", server.log());
        assert_holds(&server.get("/kettle.html"), &["200 OK", "<title>Kettle"]);
    };
    fails_after_saving("docs/kettle.md", "# Fatal\n");
    fails_after_saving("README.md", "Other words.\n");
    project.write("docs/kettle.md", "# Mended\n");
    assert!(becomes(|| server.get("/").contains("Other words.")));
}

#[test]
fn serve_answers_as_a_web_server_would() {
    let project = project();
    project.write("docs/docsbuild.toml", "html.extra = [\"extra\"]");
    project.write("docs/extra/demo/index.html", "Demo");
    project.write("docs/extra/film.webm", "0123456789");
    let server = project.start(&["serve", "--port", "0"]);
    assert_holds(&server.get("/demo"), &["307", "location: /demo/\r\n"]);
    assert_holds(&server.request("/demo/", "Host: docs.localhost:8000"), &["200 OK", "Demo"]);
    assert_holds(&server.request("/demo/", "Host: localhost.example.org"), &["403"]);
    for (range, status, place, body) in [
        ("bytes=2-4", "206", "content-range: bytes 2-4/10", "234"),
        ("bytes=7-", "206", "content-range: bytes 7-9/10", "789"),
        ("bytes=-2", "206", "content-range: bytes 8-9/10", "89"),
        ("bytes=8-99", "206", "content-range: bytes 8-9/10", "89"),
        ("bytes=10-", "416", "content-range: bytes */10", ""),
        ("bytes=0-1,4-5", "200", "accept-ranges: bytes", "0123456789"),
        ("lines=1", "200", "accept-ranges: bytes", "0123456789"),
    ] {
        let response = server.request("/film.webm", &format!("Host: localhost\r\nRange: {range}"));
        assert_holds(&response, &[&format!("HTTP/1.1 {status}"), place, "content-type: video/webm"]);
        assert_eq!(response.split_once("\r\n\r\n").unwrap().1, body, "{range}");
    }
}

#[test]
fn watch_restores_its_output_and_leaves_no_empty_folder() {
    let project = project();
    project.write("docs/new/deep/cup.md", "# Cup\n");
    let _watch = project.start(&["watch"]);
    let built = project.files("docs/_build/html");
    fs::remove_dir_all(project.path("docs/_build")).unwrap();
    assert!(becomes(|| project.files("docs/_build/html") == built));
    fs::remove_dir_all(project.path("docs/new")).unwrap();
    assert!(becomes(|| !project.has("docs/_build/html/new")));
}

#[test]
#[cfg(target_os = "linux")]
fn after_lost_events_files_outside_the_docs_are_read_again() {
    use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};

    let project = project();
    let server = project.start(&["serve", "--port", "0"]);
    let queue: usize = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap().trim().parse().unwrap();
    let process = Pid::from_child(&server.child);
    kill_process(process, Signal::STOP).unwrap();
    waitpid(Some(process), WaitOptions::UNTRACED).unwrap();
    // Two files in turn, since the kernel merges an event with an equal one before it.
    let mut files = ["docs/.a", "docs/.b"].map(|name| fs::File::create(project.path(name)).unwrap());
    for number in 0..=queue {
        std::io::Write::write_all(&mut files[number % 2], b"x").unwrap();
    }
    project.write("README.md", "Other words.\n");
    kill_process(process, Signal::CONT).unwrap();
    assert!(becomes(|| server.get("/").contains("Other words.")));
}
