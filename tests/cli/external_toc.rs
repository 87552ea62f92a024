//! `_toc.yml`, read as sphinx-external-toc reads it.

use crate::support::{Project, assert_holds, assert_lacks};

fn with_toc(toc: &str) -> Project {
    Project::new(&[("docs/_toc.yml", toc), ("docs/index.md", "# Home\n"), ("docs/lid.md", "# Lid\n\n## Hinge\n")])
}

#[test]
fn the_last_of_two_equal_keys_counts() {
    let project = with_toc("root: index\nentries:\n- file: lid\n  title: First\n  title: Second\n");
    assert_eq!(project.findings(), ["invalid-syntax docs/_toc.yml:4:3"]);
    assert_holds(&project.built("index.html"), &["Second"]);
}

#[test]
fn an_unknown_key_is_fatal_only_on_a_page() {
    let project = with_toc(
        "root: index\nsubtrees:\n- captoin: Parts\n  entries:\n  - file: lid\n  - url: https://example.org\n    icon: tea\n",
    );
    assert_eq!(project.findings(), ["unknown-option docs/_toc.yml:3:3", "unknown-option docs/_toc.yml:7:5"]);
    assert_eq!(project.records()[0]["help"], "did you mean `caption`?");
    project.write("docs/_toc.yml", "root: index\nentries:\n- file: lid\n  titel: Cover\n");
    project.run(&["check"]).expect(2, &["_toc.yml:4:3", "did you mean `title`?"]);
}

#[test]
fn the_formats_of_jupyter_book_show_titles_only() {
    let project = with_toc("format: jb-book\nroot: index\noptions: {hidden: false}\nchapters:\n- file: lid\n");
    assert_holds(&project.article("index.html"), &["Lid"]);
    assert_lacks(&project.article("index.html"), &["Hinge"]);
    project.write("docs/_toc.yml", "root: index\noptions: {hidden: false}\nentries:\n- file: lid\n");
    assert_holds(&project.article("index.html"), &["Hinge"]);
}

#[test]
fn a_caption_takes_variables_and_the_branch_has_a_default() {
    let project = with_toc("root: index\nsubtrees:\n- caption: Parts of ${branch}\n  entries:\n  - file: lid\n");
    assert_holds(&project.built("index.html"), &["Parts of main"]);
}

#[test]
fn unlisted_pages_can_be_excluded() {
    let project = with_toc("root: index\nentries:\n- file: lid.md\n- glob: parts/*\n");
    project.write("docs/parts/spout.md", "# Spout\n");
    project.write("docs/draft.md", "# Draft\n\n[a](gone.md)\n");
    project.write("docs/conf.py", "external_toc_exclude_missing = True\n");
    project.run(&["build", "--strict"]).expect(0, &["Built 3 pages"]);
    assert!(!project.has("docs/_build/html/draft.html"));
    project.write("docs/lid.md", "# Lid\n\n[a](draft.md)\n");
    assert_eq!(project.findings(), ["broken-link docs/lid.md:3:1"]);
}
