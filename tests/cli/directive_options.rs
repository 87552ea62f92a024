//! The options of directives.

use crate::support::Project;

#[test]
fn an_unknown_option_is_reported_with_the_near_name() {
    let project = Project::new(&[
        ("docs/index.rst", "Home\n====\n\n.. toctree::\n   :maxdepht: 1\n\n   lid\n"),
        (
            "docs/lid.md",
            "# Lid\n\n```{code-block} c\n:lineno:\nint x;\n```\n\n```{note}\n---\nzzz: 1\n---\nHot.\n```\n",
        ),
    ]);
    let wanted =
        ["unknown-option docs/index.rst:5:5", "unknown-option docs/lid.md:4:2", "unknown-option docs/lid.md:10:1"];
    assert_eq!(project.findings(), wanted);
    let helps = ["did you mean `maxdepth`?", "did you mean `linenos`?", "it takes `class`, `collapsible`, `name`"];
    project.run(&["--strict"]).expect(1, &helps);
}

#[test]
fn an_option_given_twice_is_reported() {
    let project = Project::new(&[("docs/index.md", "# Home\n\n```{note}\n:class: a\n:class: b\nHot.\n```\n")]);
    assert_eq!(project.findings(), ["invalid-syntax docs/index.md:5:2"]);
}

#[test]
fn free_options_and_fields_in_the_body_are_not_reported() {
    let page = "Home\n====\n\n.. meta::\n   :anything: goes\n\n.. note::\n   :name: hot\n\n   :Volume: one litre\n";
    assert_eq!(Project::new(&[("docs/index.rst", page)]).findings(), [""; 0]);
}

#[test]
fn a_misspelt_directive_gets_the_near_name() {
    let project = Project::new(&[("docs/index.md", "# Home\n\n```{warnign}\nHot.\n```\n")]);
    project.run(&[]).expect(0, &["did you mean `warning`?"]);
}

#[test]
fn class_describes_an_object_as_in_sphinx() {
    let project = Project::new(&[("docs/index.rst", "Home\n====\n\n.. class:: Kettle\n   :module: tea\n")]);
    assert_eq!(project.findings(), [""; 0]);
    assert!(project.article("index.html").contains("id=\"tea.Kettle\""));
}
