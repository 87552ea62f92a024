//! Getting Doxygen's XML: which Doxyfile is run, how it is read, and when it is run again.

mod doxyfile;
mod freshness;
mod projects;

use crate::support::Project;

/// A header whose one function has `comment`.
fn header(comment: &str) -> String {
    format!("/** @file */\n/** {comment} */\nvoid start(void);\n")
}

/// What `check --full` finds, each as `code file:line message; help`.
fn all_findings(project: &Project) -> Vec<String> {
    let outcome = project.run(&["check", "--full", "--format", "json"]);
    let records: Vec<serde_json::Value> =
        serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{}", outcome.stderr));
    let line = |record: &serde_json::Value| {
        let [code, file, message, help] = ["code", "file", "message", "help"].map(|key| record[key].as_str().unwrap());
        format!("{code} {file}:{} {message}; {help}", record["line"])
    };
    records.iter().map(line).collect()
}

/// Its page embeds the function of `include/k.h`.
fn with_doxyfile(doxyfile: &str) -> Project {
    Project::new(&[
        ("docs/Doxyfile", doxyfile),
        ("docs/index.rst", "Home\n====\n\n.. doxygenfunction:: start\n"),
        ("include/k.h", &header("Boils.")),
    ])
}
