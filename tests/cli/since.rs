//! `check --since`, on repositories that git makes for the test.

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::support::Project;

const GUIDE: &str = "# Guide\n\nOne.\n\nTwo.\n\nThree.\n\n[old](gone.md) and [part](other.md#nope)\n";
const INDEX: &str = "# Home\n\n```{toctree}\nguide\nother\n```\n";

pub fn git(project: &Project, arguments: &[&str]) {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=A", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false"]).args(arguments);
    let output = git.current_dir(project.path("")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

pub fn commit(project: &Project) {
    git(project, &["add", "--all"]);
    git(project, &["commit", "--message", "Change"]);
}

/// With a broken link, a broken anchor and an unindexed page, all committed on `main`.
fn with_old_faults() -> Project {
    let project = Project::new(&[
        ("docs/index.md", INDEX),
        ("docs/guide.md", GUIDE),
        ("docs/other.md", "# Other\n"),
        ("docs/stray.md", "# Stray\n\nA.\n\nB.\n"),
    ]);
    git(&project, &["init", "--initial-branch=main"]);
    commit(&project);
    project
}

/// Each as `code file:line`.
fn new_since(project: &Project, base: &str) -> Vec<String> {
    let outcome = project.run(&["check", "--since", base, "--format", "json"]);
    let records: Vec<Value> = serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{}", outcome.stderr));
    assert_eq!(outcome.status, i32::from(!records.is_empty()));
    records.iter().map(|it| format!("{} {}:{}", it["code"], it["file"], it["line"]).replace('"', "")).collect()
}

#[test]
fn an_old_fault_that_has_moved_is_not_new_and_a_second_like_it_is() {
    let project = with_old_faults();
    let untouched = project.files("");
    project.run(&["check", "--since", "HEAD"]).expect(0, &["left out 3 findings that HEAD has too"]);
    assert_eq!(project.files(""), untouched);

    project.write("docs/guide.md", GUIDE.replace("One.", "More.\n\nAnd more.").replace(" and ", " or "));
    project.write("docs/stray.md", "# Retitled\n");
    assert_eq!(new_since(&project, "HEAD"), [""; 0]);
    project.write("docs/guide.md", GUIDE.replace("One.", "Also [old](gone.md)"));
    assert_eq!(new_since(&project, "HEAD"), ["broken-link docs/guide.md:3"]);
    project.write("docs/guide.md", GUIDE.replace("gone.md", "went.md").replace("#nope", "#nor"));
    assert_eq!(new_since(&project, "HEAD"), ["broken-link docs/guide.md:9", "broken-anchor docs/guide.md:9"]);
}

#[test]
fn a_fault_stays_old_when_either_file_is_renamed() {
    let project = with_old_faults();
    project.run(&["mv", "docs/guide.md", "docs/deep/manual.md"]).expect(0, &[]);
    project.run(&["mv", "docs/other.md", "docs/another.md"]).expect(0, &[]);
    fs::rename(project.path("docs/stray.md"), project.path("docs/lost.md")).unwrap();
    assert_eq!(new_since(&project, "HEAD"), [""; 0]);
    fs::rename(project.path("docs"), project.path("doc")).unwrap();
    assert_eq!(new_since(&project, "HEAD"), [""; 0]);
    project.write("doc/lost.md", "# Something else\n");
    assert_eq!(new_since(&project, "HEAD"), ["unindexed-page doc/lost.md:1"]);
}

#[test]
fn a_change_elsewhere_can_break_a_line_that_is_as_it_was() {
    let project = with_old_faults();
    project.write("docs/other.md", "# Other\n\n## Nope\n\n![a](../art/a.svg)\n");
    project.write("art/a.svg", "<svg/>");
    commit(&project);
    git(&project, &["switch", "--create", "work"]);
    project.write("docs/other.md", "# Other\n\n![a](../art/a.svg)\n");
    fs::remove_file(project.path("art/a.svg")).unwrap();
    commit(&project);
    // What the base has gained since the branch left it does not count.
    git(&project, &["switch", "main"]);
    project.write("docs/guide.md", "# Guide\n");
    commit(&project);
    git(&project, &["switch", "work"]);
    assert_eq!(
        new_since(&project, "main"),
        ["broken-anchor docs/guide.md:9", "lost-address docs/other.md:1", "missing-file docs/other.md:3"]
    );
}

#[test]
fn a_page_that_is_as_it_was_is_read_again_if_what_it_includes_is_not() {
    let project = with_old_faults();
    project.write("docs/other.md", "# Other\n\n```{include} part.txt\n```\n");
    project.write("docs/stray.md", "# Stray\n\n```{include} late.txt\n```\n");
    project.write("docs/index.md", format!("{INDEX}\n```{{include}} ../OUTSIDE\n```\n"));
    for file in ["docs/part.txt", "OUTSIDE"] {
        project.write(file, "Fine.\n");
    }
    commit(&project);
    for file in ["docs/part.txt", "docs/late.txt", "OUTSIDE"] {
        project.write(file, "[a](nope.md)\n");
    }
    let expected = ["broken-link OUTSIDE:1", "broken-link docs/late.txt:1", "broken-link docs/part.txt:1"];
    assert_eq!(new_since(&project, "HEAD"), expected);
}

#[test]
#[cfg(unix)]
fn the_base_has_its_symlinks_and_the_files_that_git_ignores() {
    let project = with_old_faults();
    project.write("shared/part.md", "# Part\n\n[a](nope.md)\n");
    std::os::unix::fs::symlink("../shared", project.path("docs/linked")).unwrap();
    std::os::unix::fs::symlink("loop.md", project.path("docs/loop.md")).unwrap();
    project.write(".gitignore", "made\n");
    project.write("docs/made/a.md", "# Made\n\n[a](nope.md)\n");
    commit(&project);
    project.run(&["check", "--since", "HEAD", "--strict"]).expect(0, &["left out 9 findings"]);
}

#[test]
fn without_a_usable_base_the_cure_is_named_or_all_is_new() {
    let project = with_old_faults();
    project.run(&["check", "--since", "nope"]).expect(2, &["no branch, tag or commit is named `nope`"]);
    project.write("docs/docsbuild.toml", "titel = 'A'\n");
    commit(&project);
    project.write("docs/docsbuild.toml", "");
    project.run(&["check", "--since", "HEAD"]).expect(1, &["every finding counts as new", "unknown key `titel`"]);

    let clone = Project::new(&[]);
    fs::remove_dir(clone.path(".git")).unwrap();
    commit(&project);
    git(&clone, &["clone", "--depth=1", &format!("file://{}", project.path("").display()), "."]);
    clone.run(&["check", "--since", "HEAD~1"]).expect(2, &["this shallow clone has no `HEAD~1`", "fetch-depth: 0"]);

    let first = Project::new(&[("docs/index.md", "# Home\n\n[a](nope.md)\n")]);
    git(&first, &["init"]);
    assert_eq!(new_since(&first, "HEAD"), ["broken-link docs/index.md:3"]);
}
