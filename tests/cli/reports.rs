//! The formats of findings, and the command line around them.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Outcome, Project, assert_holds};

fn faulty() -> Project {
    Project::new(&[("docs/index.md", "# T\n\nThé [a](gone.md) {odd}`x`\n"), ("docs/my faq.md", "# FAQ\n")])
}

fn on_github(project: &Project, arguments: &[&str]) -> Outcome {
    let mut command = project.command(arguments);
    command.env("GITHUB_ACTIONS", "true").env("GITHUB_STEP_SUMMARY", project.path("summary"));
    Outcome::of(command.current_dir(project.path("docs")))
}

#[test]
fn github_gets_annotations_from_the_top_of_the_repository_and_a_summary() {
    for command in ["check", "build"] {
        let project = faulty();
        project.write("summary", "Earlier\n");
        let outcome = on_github(&project, &[command]);
        let lines: Vec<&str> = outcome.stdout.lines().collect();
        assert_eq!((outcome.status, lines.len()), (1, 3));
        let start = "::error file=docs/index.md,line=3,col=5,endColumn=17,title=broken-link::docs/index.md:3:5: ";
        assert_holds(lines[0], &[start, "%0Ahelp: "]);
        assert!(lines[1].starts_with("::warning "));
        let heading = "Earlier\n### docsbuild: 2 errors, 1 warning";
        assert_holds(&project.read("summary"), &[heading, "| error | `unindexed-page` | docs/my faq.md:1 |"]);
    }
}

#[cfg(unix)]
#[test]
fn no_name_or_text_becomes_a_workflow_command() {
    let name = "docs/a,b%0A|<i>\n::notice::x ##[group]y.md";
    let project = Project::new(&[("docs/index.md", "# T\n"), (name, "# ##[group]z\n")]);
    let stdout = on_github(&project, &["check"]).stdout;
    assert_eq!(stdout.lines().count(), 1);
    assert!(stdout.starts_with("::error file=docs/a%2Cb%250A|<i>%0A%3A%3Anotice%3A%3Ax ##[group]y.md,line=1,"));
    assert_holds(&project.read("summary"), &["\\|\\<i\\> ::notice"]);
    for arguments in
        [["check", "--format=human"], ["check", "--format=json"], ["check", "--format=sarif"], ["new", &name[5..]]]
    {
        let outcome = on_github(&project, &arguments);
        crate::support::assert_lacks(&(outcome.stdout + &outcome.stderr), &["##[", "\n::"]);
    }
}

#[test]
fn sarif_has_rules_and_encoded_places() {
    let log: Value = serde_json::from_str(&faulty().run(&["check", "--format", "sarif"]).stdout).unwrap();
    let (run, place) = (&log["runs"][0], |result: &Value| result["locations"][0]["physicalLocation"].clone());
    assert_eq!(log["version"], "2.1.0");
    assert_eq!(
        place(&run["results"][0])["region"],
        json!({"startLine": 3, "startColumn": 5, "endLine": 3, "endColumn": 17})
    );
    assert_eq!(run["results"][1]["level"], "warning");
    assert_eq!(place(&run["results"][2])["artifactLocation"]["uri"], "docs/my%20faq.md");
    assert_eq!(run["tool"]["driver"]["rules"][0]["id"], run["results"][2]["ruleId"]);
    let rule = &run["tool"]["driver"]["rules"][0];
    assert_holds(rule["fullDescription"]["text"].as_str().unwrap(), &["No chain of index entries"]);
    assert_holds(rule["help"]["text"].as_str().unwrap(), &["Run `check --fix`. To keep"]);
}

#[test]
fn a_file_in_a_submodule_is_named_from_the_outer_repository() {
    let project = faulty();
    project.write("docs/.git", "gitdir: ../.git/modules/manual\n");
    assert_holds(&on_github(&project, &["check"]).stdout, &["file=index.md,"]);
    project.write(".gitmodules", "[submodule \"manual\"]\n\tpath = docs\n\turl = ../manual\n");
    assert_holds(&on_github(&project, &["check"]).stdout, &["file=docs/index.md,"]);
}

#[test]
fn colour_is_only_where_it_is_wanted() {
    let project = faulty();
    let has_colour = |variables: &[&str]| {
        let mut command = project.command(&["check"]);
        command.env_remove("NO_COLOR").envs(variables.iter().map(|name| (name, "1")));
        Outcome::of(&mut command).stdout.contains('\x1b')
    };
    assert_eq!([&[][..], &["CLICOLOR_FORCE"], &["CLICOLOR_FORCE", "NO_COLOR"]].map(has_colour), [false, true, false]);
}

#[test]
fn quiet_and_verbose_stand_on_either_side_of_the_command() {
    let project = faulty();
    for arguments in [["-q", "check"], ["check", "-q"]] {
        let outcome = project.run(&arguments);
        assert_eq!((outcome.status, &*outcome.stderr), (1, ""));
        assert_holds(&outcome.stdout, &["broken-link"]);
    }
    project.run(&["-v", "check"]).expect(1, &["Docs folder: docs", "1 broken-link", "run `docsbuild check --fix`"]);
    project.run(&["--strict", "check"]).expect(2, &["'--strict' must follow 'check'"]);
    project.run(&["docs", "--strict"]).expect(1, &["Built"]);
}

#[test]
fn a_closed_pipe_changes_no_status() {
    let project = faulty();
    for (arguments, status) in [(&["check"][..], 1), (&["build"], 1), (&["completions", "bash"], 0), (&["--help"], 0)] {
        let closed = || Stdio::from(std::io::pipe().unwrap().1);
        let ended = project.command(arguments).stdout(closed()).stderr(closed()).status().unwrap();
        assert_eq!(ended.code(), Some(status), "{arguments:?}");
    }
}

#[test]
fn help_has_examples_and_completions_know_the_options() {
    let project = Project::new(&[]);
    assert_holds(&project.run(&["--help"]).stdout, &["Examples:", "docsbuild mv docs/"]);
    assert_holds(&project.run(&["check", "--help"]).stdout, &["docsbuild check --fix"]);
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert_holds(&project.run(&["completions", shell]).stdout, &["dry-run"]);
    }
}

#[test]
fn the_manual_explains_every_code() {
    let manual = include_str!("../../docs/findings.md");
    let rows = include_str!("../../src/diagnostic/code.rs").split_once("codes! {").unwrap().1.lines();
    let codes: Vec<_> = rows.filter_map(|row| row.split_once('"')?.1.split_once("\" ")).collect();
    assert!(codes.contains(&("unindexed-page", "Error,")));
    let (errors, warnings) = manual.split_once("## Warnings").unwrap();
    for (name, level) in codes {
        assert_holds(if level == "Error," { errors } else { warnings }, &[&format!("| `{name}` |")]);
    }
}

#[test]
fn only_a_full_check_runs_a_step() {
    let step = "[[step]]\nname = 'absent'\nrun = ['docsbuild-has-no-such-program']\n";
    let project = Project::new(&[("docs/index.md", "# T\n"), ("docs/docsbuild.toml", step)]);
    project.run(&["check"]).expect(0, &[]);
    project.run(&["check", "--full"]).expect(2, &["docsbuild-has-no-such-program"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_report_that_cannot_be_written_is_a_failure() {
    let project = Project::new(&[("docs/index.md", "# Home\n\n{sip}`slowly`\n")]);
    for arguments in [&["check"][..], &["check", "--format", "sarif"], &["--format", "json"], &["completions", "bash"]]
    {
        let full = std::fs::OpenOptions::new().write(true).open("/dev/full").unwrap();
        Outcome::of(project.command(arguments).stdout(full)).expect(2, &["cannot write the"]);
    }
}

#[cfg(unix)]
#[test]
fn control_characters_in_a_file_name_are_shown_as_escapes() {
    let project = Project::new(&[("docs/index.md", "# Home\n"), ("docs/two\nlines\x1b.md", "# Lid\n")]);
    let printed = project.run(&["check"]).stdout;
    assert_eq!(printed.matches("two\\nlines\\u{1b}").count(), 3, "{printed}");
    assert_eq!(project.records()[0]["file"], "docs/two\nlines\x1b.md");
}

#[test]
fn an_error_in_the_settings_has_its_place_in_every_format() {
    let project =
        Project::new(&[("docs/index.md", "# Home\n"), ("docs/docsbuild.toml", "\n[html]\naccent = \"c2410c\"\n")]);
    assert_eq!(project.records()[0]["severity"], "error");
    assert_eq!(project.findings(), ["invalid-setting docs/docsbuild.toml:3:10"]);
    let built = project.run(&["build", "--format", "github"]);
    built.expect(2, &["must be a CSS colour"]);
    assert!(built.stdout.starts_with("::error file=docs/docsbuild.toml,line=3"), "{}", built.stdout);
}
