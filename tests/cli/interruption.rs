//! Commands that change files that are not docsbuild's, stopped between any two of their steps.
//! Only a debug build can be asked to pause there.
#![cfg(all(unix, debug_assertions))]

use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Project, assert_holds};

const MOVE: &[&str] = &["mv", "docs/lid.md", "docs/parts/cover.md"];
const INSTALL: &[&str] = &["install", "--prefix", "stage"];

fn project() -> Project {
    Project::new(&[
        ("docs/index.md", "# Kettle\n\n```{toctree}\nlid\nspout\n```\n"),
        ("docs/lid.md", "# Lid\n\n[a](spout.md)\n"),
        ("docs/spout.md", "# Spout\n\n[a](lid.md)\n"),
    ])
}

/// Sends `signal` after that step. Returns the exit status and what was printed then, or `None`
/// if the command has fewer steps.
fn stop(project: &Project, arguments: &[&str], step: usize, signal: Signal) -> Option<(Option<i32>, String)> {
    let mut command = project.command(arguments);
    command.env("DOCSBUILD_TEST_PAUSE", step.to_string()).stdout(Stdio::null()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap());
    let has_paused = log.by_ref().lines().any(|line| line.unwrap() == "Paused");
    if has_paused {
        kill_process(Pid::from_child(&child), signal).unwrap();
    }
    let mut rest = String::new();
    log.read_to_string(&mut rest).unwrap();
    let status = child.wait().unwrap().code();
    has_paused.then_some((status, rest))
}

/// Every file with its bytes, and every folder.
fn state(project: &Project, folder: &str) -> Vec<(String, Option<Vec<u8>>)> {
    let top = project.path(folder);
    let entries = walkdir::WalkDir::new(&top).sort_by_file_name().into_iter().map(Result::unwrap);
    let name = |entry: &walkdir::DirEntry| entry.path().strip_prefix(&top).unwrap().display().to_string();
    entries.map(|entry| (name(&entry), std::fs::read(entry.path()).ok())).collect()
}

/// Interrupts after each step in turn, and at last lets the command finish. Returns how many steps it has.
fn interrupt_at_every_step(project: &Project, arguments: &[&str], folder: &str) -> usize {
    let before = state(project, folder);
    let mut steps = 0;
    while let Some((status, log)) = stop(project, arguments, steps + 1, [Signal::INT, Signal::TERM][steps % 2]) {
        steps += 1;
        assert_eq!(status, Some(130), "{log}");
        assert_holds(&log, &["nothing was changed: interrupted"]);
        assert!(state(project, folder) == before, "after step {steps}");
    }
    assert!(state(project, folder) != before);
    steps
}

#[test]
fn an_interrupted_move_changes_nothing() {
    assert_eq!(interrupt_at_every_step(&project(), MOVE, "docs"), 6);
}

#[test]
fn an_interrupted_fix_takes_back_its_earlier_rounds_too() {
    let project = project();
    project.write("docs/care/index.md", "# Care\n\n```{toctree}\n```\n");
    project.write("docs/care/descale.md", "# Descale\n");
    assert_eq!(interrupt_at_every_step(&project, &["check", "--fix"], "docs"), 2);
}

#[test]
fn an_interrupted_installation_leaves_the_last_one() {
    let project = project();
    project.run(INSTALL).expect(0, &[]);
    std::fs::remove_file(project.path("docs/lid.md")).unwrap();
    project.write("docs/index.md", "# Kettle\n\n- spout\n- care/descale\n");
    project.write("docs/spout.md", "# Spout\n");
    project.write("docs/care/descale.md", "# Descale\n");
    assert!(interrupt_at_every_step(&project, INSTALL, "stage") > 10);
    assert!(!project.has("stage/share/doc/kettle/html/lid.html"));
}

#[test]
fn a_killed_move_is_taken_back_by_the_next() {
    let undisturbed = project();
    undisturbed.run(MOVE).expect(0, &[]);
    for step in 1..6 {
        let project = project();
        stop(&project, MOVE, step, Signal::KILL).unwrap();
        assert_holds(&project.run(&["check"]).stderr, &["has not finished"]);
        project.run(MOVE).expect(0, &["took back"]);
        assert!(state(&project, "docs") == state(&undisturbed, "docs"), "after step {step}");
    }
    // After its last step the move stands.
    let project = project();
    stop(&project, MOVE, 6, Signal::KILL).unwrap();
    project.run(&["check", "--fix"]).expect(0, &[]);
    assert!(state(&project, "docs") == state(&undisturbed, "docs"));
}

#[test]
fn what_was_edited_after_a_kill_is_not_taken_back() {
    let project = project();
    stop(&project, MOVE, 3, Signal::KILL).unwrap();
    project.write("docs/spout.md", "# Spout\n\nAn hour's work.\n");
    project.run(&["check", "--fix"]).expect(0, &["`docs/spout.md` has been changed since then"]);
    assert_holds(&project.read("docs/spout.md"), &["An hour's work."]);
}

#[test]
fn a_killed_installation_leaves_nothing_after_the_next() {
    let (project, undisturbed) = (project(), project());
    undisturbed.run(INSTALL).expect(0, &[]);
    stop(&project, INSTALL, 9, Signal::KILL).unwrap();
    project.run(INSTALL).expect(0, &["took back"]);
    assert!(state(&project, "stage") == state(&undisturbed, "stage"));
}

#[test]
fn a_journal_cannot_reach_outside_the_project() {
    let project = project();
    project.write("docs/.docsbuild-abcdef/1.old", "planted");
    let step = r#"{"remove": {"file": "../../.git/planted", "before": 1, "top": "..", "number": 1}}"#;
    let unfinished = r#"{"make-folder": {"folder": "../never"}}"#;
    project.write("docs/.docsbuild-abcdef/journal.json", format!("[{step}, {unfinished}]"));
    project.write("docs/.docsbuild-backup/lid.md", "the user's");
    project.run(&["check", "--fix"]).expect(0, &["took back"]);
    assert!(project.has("docs/.docsbuild-backup/lid.md"));
    assert!(!project.has(".git/planted") && !project.has("docs/.docsbuild-abcdef"));
}
