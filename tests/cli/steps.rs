//! `[[step]]` and `doctor`.

use crate::support::{Project, assert_holds, assert_lacks};

const INDEX: &str = "# Kettle\n\n```{toctree}\nregisters\n```\n";
const GENERATE: &str = r#"
[[step]]
name = "generate"
run = ["sh", "-c", "echo run >> ../runs; cp ../spec/registers.txt registers.md"]
inputs = ["../spec/**"]
outputs = ["registers.md"]
"#;

fn project(settings: &str) -> Project {
    Project::new(&[("docs/index.md", INDEX), ("docs/docsbuild.toml", settings), ("spec/registers.txt", "# Lid\n")])
}

#[test]
fn check_runs_nothing_and_ignores_what_an_earlier_run_left() {
    let project = project(GENERATE);
    project.write(
        "docs/index.md",
        format!("{INDEX}\n[a](registers.md#lid) {{ref}}`lid`\n\n```{{include}} registers.md\n```\n"),
    );
    project.run(&["check", "--strict"]).expect(0, &["skipped what comes from step `generate`"]);
    project.write("docs/registers.md", "[stale](nowhere.md)");
    project.run(&["check", "--strict"]).expect(0, &[]);
    assert!(!project.has("runs") && !project.has("docs/_build"));
    project.write("docs/index.md", format!("{INDEX}\n[a](other.md)\n"));
    assert_eq!(project.findings(), ["broken-link docs/index.md:7:1"]);
}

#[test]
fn faulty_steps_are_refused_with_a_cure() {
    let step = |name: &str, rest: &str| format!("[[step]]\nname = '{name}'\nrun = ['true']\n{rest}\n");
    for (settings, wanted) in [
        (step("a", "needs = ['b']") + &step("b", "needs = ['a']"), "needs itself: a → b → a"),
        (step("build", "") + &step("test", "needs = ['biuld']"), "did you mean `build`?"),
        (step("a", "") + &step("a", ""), "is defined twice"),
        (step("a", "inputs = ['[']"), "faulty pattern"),
        ("[[step]]\nname = 'a'\nrun = []".to_owned(), "has nothing to run"),
    ] {
        project(&settings).run(&["check"]).expect(2, &[wanted, "docsbuild.toml:"]);
    }
}

#[test]
fn a_missing_program_is_named_by_build_and_by_doctor() {
    let project = project("[[step]]\nname = 'a'\nrun = ['kettle-gen --all']\noutputs = ['registers.md']");
    project.run(&["build"]).expect(2, &["no program has that name", "no shell reads `run`"]);
    let outcome = project.run(&["doctor"]);
    outcome.expect(2, &["cannot be built without kettle-gen"]);
    assert_holds(
        &outcome.stdout,
        &["missing  kettle-gen --all (needed for step `a`)", "doxygen (optional", "typst", "git"],
    );
    assert_lacks(&outcome.stdout, &["\x1b"]);
}

#[cfg(unix)]
mod with_a_shell {
    use std::process::Command;

    use super::*;
    use crate::support::becomes;

    /// Until `go` exists it waits in a child, whose id it leaves in `child`.
    const SLOW: &str = r#"
[[step]]
name = "slow"
run = ["sh", "-c", "if [ ! -e ../go ]; then sleep 100 & echo $! > ../id; mv ../id ../child; wait; fi; cp ../spec/registers.txt registers.md"]
inputs = ["../spec"]
outputs = ["registers.md"]
"#;

    fn signal(signal: &str, id: &str) -> bool {
        Command::new("sh").args(["-c", &format!("kill {signal} {id}")]).output().unwrap().status.success()
    }

    /// A container may have no process that reaps orphans.
    fn has_ended(id: &str) -> bool {
        let is_zombie =
            std::fs::read_to_string(format!("/proc/{}/stat", id.trim())).is_ok_and(|stat| stat.contains(") Z"));
        is_zombie || !signal("-0", id)
    }

    #[test]
    fn a_step_runs_only_when_its_command_inputs_outputs_or_record_change() {
        let project = project(GENERATE);
        let runs = || {
            project.run(&["--strict"]).expect(0, &[]);
            project.read("runs").lines().count()
        };
        assert_eq!((runs(), runs()), (1, 1));
        project.write("spec/registers.txt", "# Lid\n");
        assert_eq!(runs(), 1);
        project.write("spec/registers.txt", "# Spout\n");
        assert_eq!(runs(), 2);
        project.write("docs/registers.md", "# Edited\n");
        assert_eq!(runs(), 3);
        project.write("docs/docsbuild.toml", GENERATE.replace("echo run", "echo again"));
        assert_eq!(runs(), 4);
        project.write("docs/_build/steps/step-generate.stamp", b"\xff\0");
        assert_eq!((runs(), runs()), (5, 5));
        assert_holds(&project.article("registers.html"), &["Spout"]);
    }

    #[test]
    fn a_failure_shows_the_output_stops_what_needs_it_and_is_never_cached() {
        let failing = "[[step]]\nname = 'validate'\nrun = ['sh', '-c', 'echo x >> ../tries; echo no lid >&2; exit 3']\ninputs = ['../spec']";
        let project = project(&format!("{GENERATE}needs = ['validate']\n{failing}"));
        for _ in 0..2 {
            let wanted = ["step-failed", "`validate` ended with exit status 3", "sh -c 'echo x", "no lid", "1 error"];
            project.run(&["build"]).expect(1, &wanted);
        }
        assert_eq!(project.read("tries"), "x\nx\n");
        assert!(!project.has("runs") && project.has("docs/_build/html/index.html"));
    }

    #[test]
    fn independent_steps_run_together() {
        let step = |own: &str, other: &str| {
            format!(
                "[[step]]\nname = '{own}'\ntimeout = 30\nrun = ['sh', '-c', 'touch ../{own}; until [ -e ../{other} ]; do sleep 0.01; done']\n"
            )
        };
        let project = project(&format!("{}{}{GENERATE}needs = ['a', 'b']", step("a", "b"), step("b", "a")));
        project.run(&["-j", "2"]).expect(0, &["Ran step `generate`"]);
    }

    #[test]
    fn two_builds_at_once_run_a_step_once() {
        let project = project(GENERATE);
        std::thread::scope(|scope| {
            for _ in 0..2 {
                scope.spawn(|| project.run(&["build"]).expect(0, &[]));
            }
        });
        assert_eq!(project.read("runs"), "run\n");
    }

    #[test]
    fn a_timeout_and_an_interrupt_end_the_children_too() {
        // On a busy machine the time may be up before the step has started its child.
        let project = project("");
        for seconds in [1, 5, 30] {
            project.write("docs/docsbuild.toml", format!("{SLOW}timeout = {seconds}"));
            project.run(&["build"]).expect(1, &[&format!("timeout of {seconds} s")]);
            if project.has("child") {
                break;
            }
        }
        assert!(becomes(|| has_ended(&project.read("child"))));

        let project = self::project(SLOW);
        let mut build = project.command(&["build"]).spawn().unwrap();
        assert!(becomes(|| project.has("child")));
        assert!(signal("-INT", &build.id().to_string()));
        assert_eq!(build.wait().unwrap().code(), Some(130));
        assert!(becomes(|| has_ended(&project.read("child"))));
    }

    #[test]
    fn under_serve_prose_does_not_wait_and_a_superseded_run_is_stopped() {
        let project = project(SLOW);
        project.write("go", "");
        let server = project.start(&["serve", "--port", "0"]);
        assert!(becomes(|| server.get("/registers.html").contains("Lid")));
        std::fs::remove_file(project.path("go")).unwrap();
        // Writing in place would be two changes, and the second could supersede the run that the first began.
        project.write("second.txt", "# Second\n");
        std::fs::rename(project.path("second.txt"), project.path("spec/registers.txt")).unwrap();
        assert!(becomes(|| project.has("child")));
        project.write("docs/index.md", format!("{INDEX}\nNew words.\n"));
        assert!(becomes(|| server.get("/").contains("New words.")));
        assert!(!has_ended(&project.read("child")));
        project.write("go", "");
        project.write("spec/registers.txt", "# Third\n");
        assert!(becomes(|| server.get("/registers.html").contains("Third")));
        assert!(becomes(|| has_ended(&project.read("child"))));
    }
}
