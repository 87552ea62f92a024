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
