//! Editions of one tree.

use crate::support::{Project, assert_holds, assert_lacks};

fn project() -> Project {
    let settings = "[syntax]\nextensions = [\"substitution\"]\n\n[substitutions]\nedition = \"full\"\n\n\
                    [variants.core]\nexclude = [\"extensions/**\"]\nsubstitutions = { edition = \"core\" }\n\n[variants.khr]\ntags = [\"khr\"]\n";
    let index = "# Home\n\nThe {{ edition }} edition.\n\n```{toctree}\nextensions/whistle\n```\n\n\
                 ````{only} khr and not (pdf or man)\nRatified.\n```{toctree}\nratified\n```\n````\n";
    Project::new(&[
        ("docs/docsbuild.toml", settings),
        ("docs/index.md", index),
        ("docs/ratified.md", "# Approved\n"),
        ("docs/extensions/whistle.md", "(whistle)=\n# Whistle\n"),
    ])
}

#[test]
fn each_variant_has_its_own_pages_and_words() {
    let project = project();
    project.run(&["check", "--strict"]).expect(0, &[]);
    project.run(&["build", "--all-variants"]).expect(0, &["docs/_build/core/html", "docs/_build/khr/html"]);
    assert_holds(
        &project.read("docs/_build/khr/html/index.html"),
        &["The full edition", "Ratified.", "ratified.html", "Whistle"],
    );
    assert_holds(&project.read("docs/_build/core/html/index.html"), &["The core edition"]);
    for (path, bytes) in project.files("docs/_build/core") {
        assert_lacks(&format!("{path} {}", String::from_utf8_lossy(&bytes)).to_lowercase(), &["whistle", "ratified. "]);
    }
}

#[test]
fn check_names_the_variant_at_fault() {
    let project = project();
    project.write("docs/ratified.md", "# Approved\n\n[a](extensions/whistle.md) [b](gone.md)\n");
    let messages: Vec<_> = project.records().iter().map(|it| it["message"].clone()).collect();
    assert_eq!(
        messages,
        ["`extensions/whistle.md` is excluded from the site (in variant `core`)", "no page or file is named `gone.md`"]
    );
}

#[test]
fn wrong_names_and_conditions_are_explained() {
    let project = project();
    project.run(&["build", "--variant", "khr", "--variant", "cor"]).expect(2, &["did you mean `core`?"]);
    assert!(!project.has("docs/_build"));
    project.write("docs/ratified.md", "# Approved\n\n```{only} khr and\nKept.\n```\n");
    assert_eq!(project.findings(), ["invalid-syntax docs/ratified.md:3:5"]);
}

#[test]
fn an_excluded_file_that_is_published_is_reported() {
    let project = project();
    project.write("docs/extensions/tune.txt", "a,b\n");
    project.write("docs/extensions/style/tune.css", "");
    let uses = "# Approved\n\n```{literalinclude} extensions/tune.txt\n```\n\n```{include} extensions/tune.txt\n```\n\n\
                ```{csv-table}\n:file: extensions/tune.txt\n```\n\n[a](extensions/tune.txt)\n";
    project.write("docs/ratified.md", uses);
    project.write(
        "docs/docsbuild.toml",
        project.read("docs/docsbuild.toml") + "[html]\nstatic = [\"extensions/style\"]\n",
    );
    let places = [
        "extensions/style/tune.css:1:1",
        "ratified.md:3:21",
        "ratified.md:6:14",
        "ratified.md:10:8",
        "ratified.md:13:1",
    ];
    assert_eq!(project.findings(), places.map(|place| format!("excluded-content docs/{place}")));
    assert_eq!(
        project.records()[1]["message"],
        "`extensions/tune.txt` is published, although the variant excludes it (in variant `core`)"
    );
    project.run(&["build", "--strict", "--variant", "khr"]).expect(0, &[]);
}

#[cfg(unix)]
#[test]
fn a_symlink_does_not_hide_an_excluded_file() {
    let project = project();
    std::fs::remove_file(project.path("docs/ratified.md")).unwrap();
    project.write("docs/extensions/whistle.md", "# Whistle\n");
    std::os::unix::fs::symlink("extensions/whistle.md", project.path("docs/ratified.md")).unwrap();
    assert_eq!(project.findings(), ["excluded-content docs/ratified.md:1:1"]);
}
