//! Getting Doxygen's XML: which Doxyfile is run, how it is read, and when it is run again.

mod doxyfile;
mod freshness;
mod projects;

use crate::support::{Project, assert_holds};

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

/// Only the newer releases write these, so the XML is given.
#[test]
fn requirements_are_listed_under_what_satisfies_them() {
    let xml = "<doxygen><compounddef id='lid' kind='page'><compoundname>lid</compoundname><title>Lid</title>\
               <satisfies><requirement refid='requirement_R-1'>fully</requirement></satisfies></compounddef></doxygen>";
    let project = Project::new(&[
        ("docs/docsbuild.toml", "[api.projects.k]\nxml = '../xml'\n"),
        ("docs/index.rst", "Home\n====\n\n.. doxygenpage:: lid\n"),
        ("xml/index.xml", "<doxygenindex><compound refid='lid'/></doxygenindex>"),
        ("xml/lid.xml", xml),
    ]);
    assert_holds(&project.article("index.html"), &["<dt>Satisfies</dt>", "<p>R-1 fully</p>"]);
}
