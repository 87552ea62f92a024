//! A panic on one page is a finding. Only a debug build can be asked for one.
#![cfg(debug_assertions)]

use crate::support::{Outcome, Project, assert_holds};

fn project() -> Project {
    Project::new(&[
        ("docs/index.md", "# Home\n\n- [](tools/boil.md)\n- [](pour.md)\n"),
        ("docs/tools/boil.md", "---\nman: 1\n---\n# Boil\n"),
        ("docs/pour.md", "# Pour\n\nSlowly.\n"),
    ])
}

#[test]
fn the_other_pages_are_built_and_every_run_says_so() {
    for activity in ["reading", "checking", "indexing", "rendering"] {
        let project = project();
        let message = format!("error[internal-error]: docsbuild failed while {activity} this page: a test asked");
        for _ in 0..2 {
            Outcome::of(project.command(&["build"]).env("DOCSBUILD_TEST_PANIC", format!("{activity} tools/boil")))
                .expect(1, &[&message, "docs/tools/boil.md:1", "src/panics.rs", "1 error"]);
        }
        assert_holds(&project.read("docs/_build/html/pour.html"), &["Slowly."]);
        assert_holds(&project.read("docs/_build/html/tools/boil.html"), &["../_docsbuild/theme.css"]);
    }
}

#[test]
fn a_man_page_fails_alone_and_a_failed_site_is_not_published() {
    let project = project();
    let run = |arguments| Outcome::of(project.command(arguments).env("DOCSBUILD_TEST_PANIC", "rendering tools/boil"));
    run(&["--to", "man"]).expect(1, &["internal-error", "Built 1 man page"]);
    run(&["publish", "--into", "site"]).expect(1, &["internal-error", "Nothing was published"]);
}

#[test]
fn serve_goes_on() {
    for (activity, sign) in [("reading", "</article>"), ("rendering", "failed to render this page")] {
        let project = project();
        let mut command = project.command(&["serve", "--port", "0"]);
        let server = Project::start_command(command.env("DOCSBUILD_TEST_PANIC", format!("{activity} tools/boil")));
        assert_holds(&server.get("/tools/boil.html"), &["200 OK", sign]);
        project.write("docs/pour.md", "# Pour\n\n[a](gone.md)\n");
        server.wait_for("gone.md");
        assert_holds(&server.get("/pour.html"), &["200 OK"]);
    }
}
