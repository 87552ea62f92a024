//! Builds each folder of `tests/fixtures`, and compares the result with the files in its `expected`.
//!
//! `findings.txt` holds the findings, `objects.txt` the symbols in `objects.inv`, and each `.html`
//! file the article of that page. Any other file is the whole of that file of the site.
//! `SNAPSHOTS=overwrite` writes them anew; read the diff afterwards.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use snapbox::{Assert, Data};

use crate::support::{Project, article_of};

#[test]
fn fixtures_of_pages_alone() {
    check_fixtures("pages");
}

/// Every supported release of Doxygen must give the same result.
#[test]
#[ignore = "needs Doxygen and Graphviz"]
fn fixtures_with_headers() {
    check_fixtures("headers");
}

fn check_fixtures(kind: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(kind);
    let fixtures = sorted_entries(&folder);
    assert!(!fixtures.is_empty());
    for fixture in fixtures {
        let project = Project::copy_of(fixture.to_str().unwrap());
        let built = project.run(&["build"]);
        assert!(built.status < 2, "{}", built.stderr);
        let expected_files = sorted_entries(&fixture.join("expected"));
        assert!(expected_files.iter().any(|file| file.ends_with("findings.txt")), "{}", fixture.display());
        for file in expected_files {
            let actual = match file.file_name().unwrap().to_str().unwrap() {
                "findings.txt" => findings(&project),
                "objects.txt" => symbols(&project),
                name if !name.ends_with(".html") => {
                    project.read(&format!("docs/_build/html/{}", name.replace("--", "/")))
                }
                // `api--files.html` stands for `api/files.html`.
                page => article_of(&project.read(&format!("docs/_build/html/{}", page.replace("--", "/")))) + "\n",
            };
            let expected = Data::read_from(&file, None).raw();
            Assert::new().action_env("SNAPSHOTS").eq(without_hashes(&without_drawings(&actual)), expected);
        }
    }
}

fn sorted_entries(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    entries.sort();
    entries
}

fn findings(project: &Project) -> String {
    let checked = project.run(&["check", "--full", "--format", "json"]);
    let records: Vec<Value> = serde_json::from_str(&checked.stdout).unwrap();
    let mut text = String::new();
    for record in records {
        let [file, severity, code, message, help] =
            ["file", "severity", "code", "message", "help"].map(|key| record[key].as_str().unwrap());
        text += &format!("{file}:{}:{} {severity}[{code}] {message}\n  {help}\n", record["line"], record["column"]);
    }
    text
}

fn symbols(project: &Project) -> String {
    project.inventory().lines().filter(|line| !line.contains(" std:")).map(|line| format!("{line}\n")).collect()
}

/// What Graphviz draws differs between its releases.
fn without_drawings(mut text: &str) -> String {
    let mut result = String::new();
    while let Some(start) = text.find("<div class=\"diagram\"") {
        let (before, drawing) = text.split_at(start + text[start..].find("<svg").unwrap());
        result.extend([before, "SVG"]);
        text = drawing.split_once("</svg>").unwrap().1;
    }
    result + text
}

/// Doxygen's ids end in a hash, which differs between its releases.
fn without_hashes(text: &str) -> String {
    let words = text.split_inclusive(|c: char| !c.is_ascii_alphanumeric());
    let mut result = String::new();
    for piece in words {
        let word = piece.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
        let is_hash = word.len() > 32 && word[word.len() - 32..].bytes().all(|byte| byte.is_ascii_hexdigit());
        result += if is_hash { "HASH" } else { word };
        result += &piece[word.len()..];
    }
    result
}
