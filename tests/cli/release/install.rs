//! `docsbuild install`

use crate::support::{Outcome, Project};

fn project() -> Project {
    Project::new(&[
        ("docs/index.md", "# Kettle SDK\n\n- [](tools/boil.md)\n"),
        ("docs/tools/boil.md", "---\nman: 1\n---\n# Boil\n"),
        ("stage/share/man/man1/other.1", "another package's"),
    ])
}

#[test]
fn the_prefix_gets_what_was_built_and_nothing_else() {
    let project = project();
    project.run(&["install", "--prefix", "stage"]).expect(0, &["0 PDFs and 0 man pages"]);
    project.run(&["--to", "man"]).expect(0, &[]);
    project.write("docs/_build/pdf/kettle-sdk.pdf", "%PDF");
    project.run(&["install", "--prefix", "stage"]).expect(0, &["1 PDF and 1 man page"]);
    let files = project.files("stage");
    for file in ["doc/kettle-sdk/html/tools/boil.html", "doc/kettle-sdk/kettle-sdk.pdf", "man/man1/boil.1"] {
        assert!(files.contains_key(&format!("share/{file}")), "{file}");
    }
    assert!(files.keys().all(|path| path.starts_with("share/") && !path.contains("/.")), "{:?}", files.keys());
    assert_eq!(std::fs::read_dir(project.path("stage")).unwrap().count(), 1);
}

#[test]
fn installing_again_removes_only_its_own_stale_files() {
    let project = project();
    project.run(&["--to", "man"]).expect(0, &[]);
    project.run(&["install", "--prefix", "stage", "--name", "k"]).expect(0, &[]);
    project.write("stage/share/man/man1/boil.1", "taken over");
    project.write("docs/index.md", "# Kettle SDK\n");
    std::fs::remove_file(project.path("docs/tools/boil.md")).unwrap();
    project.run(&["--to", "man"]).expect(0, &[]);
    project.run(&["install", "--prefix", "stage", "--name", "k"]).expect(0, &[]);
    assert!(project.has("stage/share/doc/k/html/index.html") && !project.has("stage/share/doc/k/html/tools"));
    assert_eq!(Vec::from_iter(project.files("stage/share/man/man1").into_keys()), ["boil.1", "other.1"]);
}

#[test]
fn destdir_goes_before_the_prefix() {
    let project = project();
    let prefix = project.path("final");
    Outcome::of(project.command(&["install", "--prefix", prefix.to_str().unwrap()]).env("DESTDIR", "root"))
        .expect(0, &[]);
    assert!(project.files("root").keys().any(|path| path.ends_with("/final/share/doc/kettle-sdk/html/index.html")));
    assert!(!project.has("final"));
}

#[test]
fn errors_and_bad_names_install_nothing() {
    let project = project();
    project.run(&["install", "--prefix", "stage", "--name", "../x"]).expect(2, &["--name"]);
    project.write("docs/stray.md", "# Stray\n");
    project.run(&["install", "--prefix", "stage"]).expect(1, &["Nothing was installed"]);
    assert!(!project.has("stage/share/doc"));
}

#[test]
fn man_pages_are_brought_up_to_date() {
    let project = project();
    project.run(&["--to", "man"]).expect(0, &[]);
    project.write("docs/tools/boil.md", "---\nman: 8\n---\n# Boil\n");
    project.run(&["install", "--prefix", "stage"]).expect(0, &["1 man page"]);
    assert_eq!(Vec::from_iter(project.files("stage/share/man").into_keys()), ["man1/other.1", "man8/boil.8"]);
}

#[test]
#[ignore = "needs Typst"]
fn the_pdf_is_made_again_only_if_it_is_out_of_date() {
    let project = project();
    let install_without_typst = || Outcome::of(project.command(&["install", "--prefix", "stage"]).env("PATH", ""));
    project.run(&["--to", "pdf"]).expect(0, &[]);
    install_without_typst().expect(0, &["1 PDF"]);
    let first = project.files("stage").remove("share/doc/kettle-sdk/kettle-sdk.pdf").unwrap();
    project.write("docs/tools/boil.md", "# Boil\n\nUntil it whistles.\n");
    install_without_typst().expect(2, &["docs/_build/pdf is out of date"]);
    project.run(&["install", "--prefix", "stage"]).expect(0, &["Built kettle-sdk.pdf"]);
    assert!(project.files("stage")["share/doc/kettle-sdk/kettle-sdk.pdf"] != first);
}

#[test]
fn a_changed_file_is_overwritten_only_by_force_also_under_the_first_kind_of_record() {
    let project = project();
    project.run(&["install", "--prefix", "stage"]).expect(0, &[]);
    let (name, record) = project.files("docs/_build/.installed").pop_first().unwrap();
    let record: serde_json::Value = serde_json::from_slice(&record).unwrap();
    project.write(&format!("docs/_build/.installed/{name}"), record["files"].to_string());
    project.write("stage/share/doc/kettle-sdk/html/index.html", "mine");
    let before = project.files("stage");
    project.run(&["install", "--prefix", "stage"]).expect(2, &["index.html has been changed", "--force"]);
    assert!(project.files("stage") == before);
    project.run(&["install", "--prefix", "stage", "--force"]).expect(0, &[]);
    assert!(project.files("stage") != before);
}
