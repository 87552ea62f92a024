//! Follows the guides of the manual as a reader would, taking every file and command from the page.
//!
//! - A `console` block holds commands, each after `$ `, and the output that they must print.
//! - Any other block belongs to the last file that the paragraph above it names. It is that file's
//!   whole text, or a change to it if the block is a `diff`.
//! - `docsbuild serve` keeps running until a paragraph tells the reader to press Ctrl+C.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fs};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use regex::Regex;

use super::{code_spans, page};
use crate::support::{Outcome, Project, Running, assert_holds, assert_lacks};

#[test]
#[ignore = "needs Doxygen and git"]
fn the_tutorial_leads_from_an_empty_folder_to_a_published_site() {
    let project = follow("tutorial.md");
    let guide = project.read("site/getting-started.html");
    assert_holds(&guide, &["#kettle_fill\"", "#kettle_heat_to\"", "href=\"safety.html\""]);
    assert_lacks(&guide, &["#kettle_heat\""]);
    assert_holds(&project.read("site/api/kettle_8h.html"), &["How much water to take"]);
}

#[test]
#[ignore = "needs Doxygen"]
fn the_breathe_guide_keeps_the_anchors_that_it_promises() {
    let project = follow("breathe.md");
    let html = project.read("docs/_build/html/index.html");
    for anchor in ["_CPPv4N3tea3Pot4brewEi", "classtea_1_1Pot"] {
        assert_holds(&page("breathe.md"), &[&format!("`#{anchor}`")]);
        assert_holds(&html, &[&format!("id=\"{anchor}\"")]);
    }
    assert_holds(&project.inventory(), &["tea::Pot cpp:class", "tea::Pot::brew cpp:function"]);
    assert!(!project.has("docs/conf.py"));
}

/// Does all that the page says, starting in an empty project, and returns that project.
fn follow(name: &str) -> Project {
    let project = Project::new(&[]);
    let mut reader = Reader { project: &project, folder: project.path(""), preview: None };
    let markdown = page(name);
    let mut paragraph = "";
    for (event, range) in Parser::new(&markdown).into_offset_iter() {
        match event {
            Event::Start(Tag::Paragraph) => {
                paragraph = &markdown[range];
                if paragraph.contains("Ctrl+C") {
                    reader.stop_preview();
                }
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                let with_fences: Vec<&str> = markdown[range].lines().collect();
                let lines = &with_fences[1..with_fences.len() - 1];
                match &*language {
                    "console" => reader.run_commands(lines),
                    "diff" => reader.change_file(file_named_in(paragraph), lines),
                    _ => reader.write_file(file_named_in(paragraph), lines),
                }
            }
            _ => {}
        }
    }
    drop(reader);
    project
}

fn file_named_in(paragraph: &str) -> &str {
    assert!(paragraph.trim_end().ends_with("`:"), "this should end with the name of a file: {paragraph}");
    code_spans(paragraph).pop().unwrap()
}

struct Reader<'a> {
    project: &'a Project,
    /// The working directory of the reader's shell.
    folder: PathBuf,
    preview: Option<Running>,
}

impl Reader<'_> {
    fn write_file(&self, name: &str, lines: &[&str]) {
        let file = self.folder.join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, lines.join("\n") + "\n").unwrap();
    }

    fn change_file(&self, name: &str, diff: &[&str]) {
        let mut before = String::new();
        let mut after = String::new();
        for line in diff {
            let (sign, text) = line.split_at(1);
            if sign != "+" {
                before += &format!("{text}\n");
            }
            if sign != "-" {
                after += &format!("{text}\n");
            }
        }
        let file = self.folder.join(name);
        let text = fs::read_to_string(&file).unwrap();
        assert_holds(&text, &[&before]);
        fs::write(file, text.replacen(&before, &after, 1)).unwrap();
    }

    fn run_commands(&mut self, lines: &[&str]) {
        for lines in lines.chunk_by(|_, next| !next.starts_with("$ ")) {
            let command = lines[0].strip_prefix("$ ").unwrap();
            let shown_output = lines[1..].join("\n");
            if let Some(folder) = command.strip_prefix("cd ") {
                self.folder.push(folder);
            } else if command == "docsbuild serve" {
                self.start_preview(&shown_output);
            } else {
                self.run(command, &shown_output);
            }
        }
    }

    fn run(&self, command: &str, shown_output: &str) {
        let outcome = Outcome::of(&mut self.shell(&format!("{command} 2>&1")));
        assert_eq!(without_measurements(&outcome.stdout), without_measurements(shown_output), "$ {command}");
        let status = if shown_output.contains("error[") { 1 } else { 0 };
        assert_eq!(outcome.status, status, "$ {command}");
    }

    fn start_preview(&mut self, shown_output: &str) {
        // Any free port will do, and leaves the usual one to whoever runs the tests.
        let preview = Project::start_command(&mut self.shell("exec docsbuild serve --port 0"));
        let printed = without_measurements(&preview.log());
        assert_holds(&printed, &[&without_measurements(shown_output)]);
        assert_holds(&preview.get("/"), &["200 OK", "api/index.html"]);
        self.preview = Some(preview);
    }

    fn stop_preview(&mut self) {
        assert!(self.preview.take().is_some(), "the page says to press Ctrl+C, but no preview is running");
    }

    /// A shell that finds the program under test, and whose git ignores the user's settings.
    fn shell(&self, script: &str) -> Command {
        let docsbuild = self.project.command(&[]);
        let mut search_path = vec![PathBuf::from(docsbuild.get_program()).parent().unwrap().to_owned()];
        search_path.extend(env::split_paths(&env::var_os("PATH").unwrap()));

        let mut shell = Command::new("sh");
        shell.args(["-c", script]).current_dir(&self.folder).stdin(Stdio::null());
        for (name, value) in docsbuild.get_envs() {
            match value {
                Some(value) => shell.env(name, value),
                None => shell.env_remove(name),
            };
        }
        shell.env("PATH", env::join_paths(search_path).unwrap());
        shell.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
        for role in ["AUTHOR", "COMMITTER"] {
            shell.env(format!("GIT_{role}_NAME"), "Reader").env(format!("GIT_{role}_EMAIL"), "reader@example.org");
        }
        shell
    }
}

/// Leaves out what may differ from the page: times, the port, and how many files the theme has.
fn without_measurements(output: &str) -> String {
    let measurement = Regex::new(r"\d+\.\d+ s\b|:\d+/|\d+ files written").unwrap();
    measurement.replace_all(output.trim_end(), "…").into_owned()
}
