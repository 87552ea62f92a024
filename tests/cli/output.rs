//! What `build` and `publish` write, keep and remove.

use std::fs;

use crate::support::{Outcome, Project, assert_holds, assert_lacks};

fn project() -> Project {
    let index = "# Home\n\n```{toctree}\n:glob:\n:hidden:\n\n**\n```\n";
    Project::new(&[
        ("docs/index.md", index),
        ("docs/shed/rake.md", "# Rake\n\n![a](a.svg)\n"),
        ("docs/shed/a.svg", "<svg/>"),
    ])
}

#[test]
fn only_what_changed_is_written() {
    let project = project();
    project.run(&[]).expect(0, &["Built 2 pages into docs/_build/html"]);
    project.run(&[]).expect(0, &["(0 files written)"]);
    project.write("docs/shed/a.svg", "<svg></svg>");
    project.run(&[]).expect(0, &["(1 file written)"]);
    project.write("docs/_build/html/index.html", "spoilt");
    project.run(&[]).expect(0, &["(1 file written)"]);
}

#[test]
fn stale_files_go_and_the_users_stay() {
    let project = project();
    project.write("site/CNAME", "docs.example.org");
    project.run(&["build", "--out", "site"]).expect(0, &[]);
    assert!(project.has("site/shed/a.svg"));
    fs::remove_dir_all(project.path("docs/shed")).unwrap();
    project.run(&["build", "--out", "site"]).expect(0, &["removed"]);
    assert!(!project.has("site/shed") && project.has("site/CNAME"));
}

#[test]
fn outside_build_another_file_is_never_overwritten_unasked() {
    let project = project();
    project.write("site/shed/rake.html", "mine");
    project.run(&["build", "--out", "site"]).expect(2, &["site/shed/rake.html", "--force"]);
    assert_eq!(project.files("site").into_keys().collect::<Vec<_>>(), ["shed/rake.html"]);
    project.run(&["build", "--out", "site", "--force"]).expect(0, &[]);
    assert_holds(&project.read("site/shed/rake.html"), &["Rake"]);
    project.run(&["build", "--out", "docs/shed", "--force"]).expect(2, &["docs/shed/rake.md"]);
    project.run(&["build", "--out", "docs", "--force"]).expect(2, &["holds the sources"]);
}

#[test]
fn a_failed_build_claims_nothing_that_it_did_not_write() {
    let project = project();
    project.write("docs/_theme/footer.html", "{{ no.such }}");
    project.run(&["build", "--out", "site"]).expect(2, &["footer.html"]);
    project.write("site/index.html", "mine");
    project.write("docs/_theme/footer.html", "");
    project.run(&["build", "--out", "site"]).expect(2, &["site/index.html"]);
}

#[test]
fn the_manifest_of_version_1_is_read_and_cannot_reach_outside() {
    let project = project();
    project.write("site/old.html", "");
    project.write("site/.docsbuild-manifest.json", r#"{"version": 1, "files": ["old.html", "../docs/index.md"]}"#);
    project.run(&["build", "--out", "site"]).expect(0, &["1 removed"]);
    assert!(!project.has("site/old.html") && project.has("docs/index.md"));
    project.write("site/.docsbuild-manifest.json", r#"{"version": 99, "files": 0}"#);
    project.run(&["build", "--out", "site"]).expect(2, &["newer docsbuild"]);
}

/// As the first release wrote it, for a folder with the one file `old.html`.
fn sealed_manifest_of_version_1(bytes: &[u8]) -> String {
    use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};
    let contents = xxh3_64_with_seed(bytes, xxh3_64(b"old.html"));
    format!(r#"{{"version": 1, "files": ["old.html"], "seal": {{"inputs": 7, "contents": {contents}}}}}"#)
}

#[test]
fn migrating_version_1_removes_stale_files_only_if_its_seal_holds() {
    for (present, summary, stays) in [("built", "1 removed", false), ("mine", "site/old.html is no longer built", true)]
    {
        let project = project();
        project.write("site/old.html", present);
        project.write("site/.docsbuild-manifest.json", sealed_manifest_of_version_1(b"built"));
        project.run(&["build", "--out", "site"]).expect(0, &[summary]);
        assert_holds(&project.read("site/.docsbuild-manifest.json"), &["\"version\": 2"]);
        project.run(&["build", "--out", "site"]).expect(0, &["(0 files written)"]);
        assert_eq!(project.has("site/old.html"), stays);
    }
}

#[test]
fn a_file_that_was_changed_is_neither_overwritten_nor_removed() {
    let project = project();
    project.run(&["publish", "--into", "site"]).expect(0, &[]);
    project.write("site/shed/rake.html", "mine");
    project.write("docs/hoe.md", "# Hoe\n");
    let before = project.files("site");
    project.run(&["publish", "--into", "site"]).expect(2, &["site/shed/rake.html has been changed", "--force"]);
    assert!(project.files("site") == before);
    fs::remove_file(project.path("docs/shed/rake.md")).unwrap();
    project.run(&["publish", "--into", "site"]).expect(0, &["site/shed/rake.html is no longer built"]);
    assert_eq!(project.read("site/shed/rake.html"), "mine");
    assert!(!project.has("site/shed/a.svg"));
    project.write("site/hoe.html", "mine");
    project.run(&["publish", "--into", "site", "--force"]).expect(0, &["1 file written"]);
}

#[test]
fn what_a_killed_build_had_written_is_known_as_its_own() {
    let project = project();
    project.run(&["build", "--out", "site"]).expect(0, &[]);
    let clean = project.files("site");
    let mut manifest: serde_json::Value = serde_json::from_slice(&clean[".docsbuild-manifest.json"]).unwrap();
    let newer = xxhash_rust::xxh3::xxh3_64(b"newer");
    manifest["pending"] = serde_json::json!({"index.html": newer, "shed/rake.html": newer, "hoe.html": newer});
    manifest["inputs"].take();
    project.write("site/.docsbuild-manifest.json", manifest.to_string());
    project.write("site/index.html", "newer");
    project.write("site/hoe.html", "newer");
    project.run(&["build", "--out", "site"]).expect(0, &["1 file written, 1 removed"]);
    assert!(project.files("site") == clean);
}

#[test]
fn another_folder_named_build_is_guarded_like_any() {
    let project = project();
    project.write("other/_build/index.html", "mine");
    project.run(&["publish", "--into", "other/_build"]).expect(2, &["other/_build/index.html"]);
}

#[test]
fn a_root_page_of_another_name_gets_an_index_unless_the_folder_has_one() {
    let project = Project::new(&[("docs/_toc.yml", "root: intro\n"), ("docs/intro.md", "# Intro\n")]);
    assert_holds(&project.built("index.html"), &["href=\"intro.html\""]);
    project.write("site/index.html", "mine");
    project.run(&["publish", "--into", "site"]).expect(0, &[]);
    assert_eq!(project.read("site/index.html"), "mine");
}

#[test]
fn a_damaged_manifest_and_rival_builds_end_in_a_clean_site() {
    let project = project();
    project.run(&[]).expect(0, &[]);
    let clean = project.files("docs/_build");
    project.write("docs/_build/html/.docsbuild-manifest.json", "{\"vers");
    project.write("docs/_build/html/.docsbuild-staging/3", "half");
    project.write("docs/_build/html/index.html", "");
    std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(|| project.run(&[]).expect(0, &[])))));
    assert!(project.files("docs/_build") == clean);
}

#[test]
fn publish_keeps_what_is_not_its_own() {
    let project = project();
    for own in ["pages/CNAME", "pages/.git/HEAD", "pages/index.html"] {
        project.write(own, "mine");
    }
    project.run(&["publish", "--into", "pages"]).expect(2, &["pages/index.html", "--force"]);
    project.run(&["publish", "--into", "pages", "--force"]).expect(0, &["Published into pages"]);
    assert!(project.has("pages/.nojekyll") && project.has("pages/shed/rake.html"));
    fs::remove_file(project.path("docs/shed/rake.md")).unwrap();
    project.run(&["publish", "--into", "pages"]).expect(0, &[]);
    assert!(!project.has("pages/shed") && project.has("pages/.nojekyll"));
    assert_eq!((project.read("pages/CNAME"), project.read("pages/.git/HEAD")), ("mine".into(), "mine".into()));
    project.run(&["publish", "--into", "."]).expect(2, &["holds the sources"]);
}

#[test]
fn a_failing_build_is_not_published() {
    let project = project();
    project.write("docs/cup.md", "# Cup\n\n[a](gone.md)\n");
    project.run(&["publish", "--into", "pages"]).expect(1, &["Nothing was published"]);
    assert!(!project.has("pages"));
}

#[test]
fn redirects_lead_to_pages_or_are_reported() {
    let project = project();
    project.write(
        "docs/docsbuild.toml",
        "[redirects]\n\"old/older\" = \"rake\"\n\"rake.md\" = \"shed/rake\"\nlost = \"nowhere\"\n",
    );
    assert_eq!(project.findings(), ["missing-page docs/docsbuild.toml:4:8"]);
    assert_holds(&project.built("old/older.html"), &["<a href=\"../shed/rake.html\">"]);
}

#[test]
fn a_commit_changes_one_file_of_the_site() {
    let project = project();
    let git = |arguments: &[&str]| {
        let mut git = std::process::Command::new("git");
        git.current_dir(project.path("")).args(["-c", "user.name=Test", "-c", "user.email=test@example.org"]);
        Outcome::of(git.args(arguments)).expect(0, &[]);
    };
    assert_holds(&project.built("_docsbuild/revision.js"), &["(null)"]);
    [&["init", "-q"][..], &["add", "docs/index.md"], &["commit", "-qm", "First"], &["tag", "v1.2"]]
        .into_iter()
        .for_each(git);
    project.run(&[]).expect(0, &["(1 file written)"]);
    assert_holds(&project.built("_docsbuild/revision.js"), &["(\"v1.2\")"]);
    // A file that was only touched makes git want to refresh its index.
    let index = std::fs::read(project.path(".git/index")).unwrap();
    let page = std::fs::File::options().write(true).open(project.path("docs/index.md")).unwrap();
    page.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1 << 30)).unwrap();
    assert_holds(&project.built("_docsbuild/revision.js"), &["(\"v1.2\")"]);
    assert_eq!(std::fs::read(project.path(".git/index")).unwrap(), index);
    project.write("docs/index.md", "# Home\n");
    assert_holds(&project.built("_docsbuild/revision.js"), &["v1.2-dirty"]);
    Outcome::of(project.command(&[]).env("PATH", "")).expect(1, &["Built"]);
    assert_lacks(&project.read("docs/_build/html/_docsbuild/revision.js"), &["v1.2"]);
    Outcome::of(project.command(&[]).env("DOCSBUILD_REVISION", "r7")).expect(1, &[]);
    assert_holds(&project.read("docs/_build/html/_docsbuild/revision.js"), &["r7"]);
}
