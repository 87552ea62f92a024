//! `publish --versions` and `--as`, on repositories that git makes for the test.

use std::collections::BTreeMap;
use std::fs;

use serde_json::{Value, json};

use crate::since::git;
use crate::support::{Outcome, Project, article_of, assert_holds, assert_lacks};

const SETTINGS: &str = "html.base-url = \"https://example.org/kettle\"\n[versions]\ntags = \"v*\"\n";
const INDEX: &str = "# Kettle\n\n```{toctree}\n:glob:\n*\n```\n";

fn release(project: &Project, tag: &str) {
    git(project, &["add", "--all"]);
    git(project, &["commit", "--allow-empty", "--message", "Release"]);
    git(project, &["tag", "--annotate", "--message", "Release", tag]);
}

fn repository(files: &[(&str, &str)]) -> Project {
    let project = Project::new(files);
    project.write(".gitignore", "/site\n_build\n");
    git(&project, &["init", "--initial-branch=main"]);
    project
}

/// v0.1 has no docs, and v1.9 a page and a heading that later ones lack. Only the work tree has settings.
pub fn with_releases() -> Project {
    let project = repository(&[]);
    release(&project, "v0.1");
    project.write("doc/index.md", INDEX);
    project.write("doc/guide.md", "# Guide\n\n## Use\n\n## Coal\n\n[broken](#nope)\n");
    project.write("doc/stove.md", "# Stove\n");
    release(&project, "v1.9");
    fs::remove_dir_all(project.path("doc")).unwrap();
    project.write("docs/index.md", INDEX);
    project.write("docs/guide.md", "# Guide\n\n## Use\n\nOf 1.10.\n");
    release(&project, "v1.10");
    project.write("docs/guide.md", "# Guide\n\n## Use\n\nOf 2.\n");
    release(&project, "v2.0-rc1");
    project.write("docs/docsbuild.toml", format!("{SETTINGS}branches = {{ main = \"latest\" }}\n"));
    project
}

pub fn publish(project: &Project, options: &[&str]) -> Outcome {
    project.run(&[&["publish", "--into", "site"], options].concat())
}

fn listed(project: &Project) -> Vec<String> {
    let versions: Vec<Value> = serde_json::from_str(&project.read("site/versions.json")).unwrap();
    let name =
        |it: &Value| format!("{}{}", it["name"].as_str().unwrap(), if it["preferred"] == true { "*" } else { "" });
    versions.iter().map(name).collect()
}

fn canonical(project: &Project, page: &str) -> String {
    let text = project.read(&format!("site/{page}"));
    let (_, rest) = text.split_once("rel=\"canonical\" href=\"https://example.org/kettle/").unwrap();
    rest.split('"').next().unwrap().to_owned()
}

fn outside_site(project: &Project) -> BTreeMap<String, Vec<u8>> {
    project.files("").into_iter().filter(|(path, _)| !path.starts_with("site/")).collect()
}

#[test]
fn one_command_publishes_every_release_and_touches_nothing_else() {
    let project = with_releases();
    project.write("site/CNAME", "example.org");
    let untouched = outside_site(&project);
    publish(&project, &["--versions"]).expect(
        0,
        &[
            "v0.1 is skipped: it has no docs",
            "v1.9: 3 pages, 1 error (1 broken-anchor)",
            "Published 4 versions into site, with v1.10 as stable",
        ],
    );
    assert_eq!(outside_site(&project), untouched);
    assert_eq!(listed(&project), ["latest", "v2.0-rc1", "v1.10*", "v1.9"]);
    assert_eq!(
        serde_json::from_str::<Value>(&project.read("site/versions.json")).unwrap()[2],
        json!({"name": "v1.10", "version": "v1.10", "url": "https://example.org/kettle/v1.10/", "preferred": true})
    );
    assert_eq!(project.files("site/stable"), project.files("site/v1.10"));
    assert_holds(&project.read("site/stable/guide.html"), &["Of 1.10."]);
    assert_holds(&project.read("site/index.html"), &["url=stable/"]);
    assert_holds(&project.read("site/404.html"), &["href=\"https://example.org/kettle/stable/index.html\""]);
    assert_eq!(canonical(&project, "v1.9/guide.html"), "stable/guide.html");
    assert_eq!(canonical(&project, "v1.9/stove.html"), "v1.9/stove.html");
    let sitemap = project.read("site/sitemap.xml");
    let urls: Vec<&str> = sitemap.split("/kettle/").skip(1).map(|rest| rest.split('<').next().unwrap()).collect();
    assert_eq!(urls, ["stable/guide.html", "stable/index.html", "v1.9/stove.html"]);

    let published = project.files("site");
    let again = publish(&project, &["--versions"]);
    again.expect(0, &["v1.9: up to date", "v0.1 is skipped", "(0 files written, 0 removed)"]);
    assert_lacks(&again.stderr, &["pages"]);
    fs::remove_dir_all(project.path("site")).unwrap();
    project.write("site/CNAME", "example.org");
    publish(&project, &["--versions", "-j", "1"]).expect(0, &[]);
    assert_eq!(project.files("site"), published);
}

#[test]
fn a_new_release_changes_only_the_canonical_urls_that_it_makes_wrong() {
    let project = with_releases();
    publish(&project, &["--versions"]).expect(0, &[]);
    let old = project.files("site/v1.9");
    release(&project, "v2.0");
    publish(&project, &["--versions"]).expect(0, &["v1.9: up to date", "with v2.0 as stable"]);
    assert_eq!(project.files("site/v1.9"), old);

    fs::rename(project.path("docs/guide.md"), project.path("docs/stove.md")).unwrap();
    publish(&project, &["--as", "v3.0"]).expect(0, &["with v3.0 as stable"]);
    assert_eq!(canonical(&project, "v1.9/guide.html"), "v1.9/guide.html");
    assert_eq!(canonical(&project, "v1.9/stove.html"), "stable/stove.html");
    assert_eq!(project.files("site/v1.9")["index.html"], old["index.html"]);
    assert!(!project.has("site/stable/guide.html"));
    project.write("docs/stove.md", "# Stove\n\nCorrected.\n");
    publish(&project, &["--as", "v3.0"]).expect(0, &[]);
    assert_holds(&project.read("site/stable/stove.html"), &["Corrected."]);
    publish(&project, &["--versions"]).expect(0, &["v1.9: up to date", "(0 files written, 0 removed)"]);
}

#[test]
fn old_versions_get_todays_look_and_keep_their_own_files() {
    let project = repository(&[
        ("docs/index.rst", "Kettle\n======\n\n.. image:: _static/lid.svg\n"),
        ("docs/conf.py", "project = 'Old name'\nhtml_static_path = ['_static']\nhtml_logo = '_static/lid.svg'\n"),
        ("docs/_static/lid.svg", "old lid"),
        ("docs/_static/own.css", "old style"),
    ]);
    release(&project, "v1");
    fs::remove_file(project.path("docs/conf.py")).unwrap();
    project.write(
        "docs/docsbuild.toml",
        format!("title = \"New name\"\nhtml.static = [\"_static\"]\nhtml.css = [\"_static/own.css\"]\n{SETTINGS}"),
    );
    project.write("docs/_static/lid.svg", "new lid");
    project.write("docs/_static/own.css", "new style");
    project.write("docs/_theme/footer.html", "<footer>First</footer>");
    publish(&project, &["--versions"]).expect(0, &["v1: 1 page, no findings"]);
    let page = project.read("site/v1/index.html");
    assert_holds(&page, &["Old name", "<footer>First</footer>", "_static/own.css"]);
    assert_eq!(page.matches("lid.svg").count(), article_of(&page).matches("lid.svg").count());
    assert_eq!(
        [project.read("site/v1/_static/lid.svg"), project.read("site/v1/_static/own.css")],
        ["old lid", "new style"]
    );

    project.write("docs/_theme/footer.html", "<footer>Second</footer>");
    publish(&project, &["--versions"]).expect(0, &[]);
    assert_holds(&project.read("site/stable/index.html"), &["Second"]);

    let published = project.files("site");
    project.write("docs/_theme/footer.html", "{% if %}");
    publish(&project, &["--versions"]).expect(2, &["cannot build v1", "footer.html"]);
    assert_eq!(project.files("site"), published);
}

#[test]
fn only_the_last_patches_stay_and_what_is_not_docsbuilds_is_never_touched() {
    let project = repository(&[("docs/index.md", "# Kettle\n"), ("docs/docsbuild.toml", SETTINGS)]);
    for tag in ["v0.9", "v1.0.0", "v1.0.1", "v1.1.0-rc1", "v1.1.0", "v1.1.1-rc1"] {
        release(&project, tag);
    }
    project.write("site/v0.9/index.html", "By another tool");
    publish(&project, &["--versions"]).expect(2, &["site/v0.9/index.html exists, and docsbuild did not write it"]);
    assert_eq!(Vec::from_iter(project.files("site").into_keys()), [".docsbuild-versions-lock", "v0.9/index.html"]);

    project.write("docs/docsbuild.toml", format!("{SETTINGS}folders = [\"v0.9\"]\n"));
    publish(&project, &["--versions"]).expect(0, &[]);
    project.write("site/v1.0.0/notes.txt", "Mine");
    project.write("site/stable/notes.txt", "Mine");
    project.write("docs/docsbuild.toml", format!("{SETTINGS}folders = [\"v0.9\"]\nlast-patch-only = true\n"));
    release(&project, "v1.2.0");
    git(&project, &["tag", "--delete", "v1.1.0"]);
    publish(&project, &["--versions"]).expect(0, &["removed v1.0.0"]);
    assert_eq!(listed(&project), ["v1.2.0*", "v1.1.1-rc1", "v1.1.0", "v1.0.1", "v0.9"]);
    assert_eq!(Vec::from_iter(project.files("site/v1.0.0").into_keys()), ["notes.txt"]);
    assert!(!project.has("site/v1.1.0-rc1") && project.has("site/stable/notes.txt"));
    assert_eq!(project.read("site/v0.9/index.html"), "By another tool");

    project.write("site/v1.0.1/index.html", "Edited");
    publish(&project, &["--versions"]).expect(2, &["site/v1.0.1/index.html has been changed since"]);
    publish(&project, &["--versions", "--force"]).expect(0, &[]);
    assert_holds(&project.read("site/v1.0.1/index.html"), &["Kettle"]);
}

#[test]
fn errors_hold_back_a_branch_or_the_work_tree_and_nothing_else() {
    let project = with_releases();
    publish(&project, &["--versions"]).expect(0, &[]);
    let latest = project.files("site/latest");
    project.write("docs/guide.md", "# Guide\n\n[broken](gone.md)\n");
    publish(&project, &["--as", "v2.0"]).expect(1, &["Nothing was published"]);
    assert!(!project.has("site/v2.0"));
    release(&project, "v2.0");
    publish(&project, &["--versions"])
        .expect(1, &["--> docs/guide.md:3", "latest was not published", "with v2.0 as stable"]);
    assert_eq!(project.files("site/latest"), latest);
}

#[test]
fn a_name_cannot_lead_out_of_the_destination() {
    let project = repository(&[("docs/index.md", "# Kettle\n")]);
    release(&project, "v/1.0");
    publish(&project, &["--versions"]).expect(2, &["the settings name no versions"]);
    for name in ["../out", "/out", "a/b", "..", ".git", "_docsbuild", "Stable", "index.html", ""] {
        publish(&project, &["--as", name]).expect(2, &["a version's folder"]);
        project.write("docs/docsbuild.toml", format!("[versions]\nbranches = {{ main = \"{name}\" }}\n"));
        publish(&project, &["--versions"]).expect(2, &["a version's folder", "docsbuild.toml:2"]);
    }
    project.write("docs/docsbuild.toml", "[versions]\ntags = \"release-*\"\n");
    publish(&project, &["--versions"]).expect(2, &["no tag matches `release-*`", "fetch-depth: 0"]);
    project.write("docs/docsbuild.toml", "[versions]\ntags = \"v/*\"\n");
    publish(&project, &["--versions"]).expect(0, &["with v-1.0 as stable"]);
    git(&project, &["tag", "v/1.0!"]);
    git(&project, &["tag", "v/1.0#"]);
    publish(&project, &["--versions"]).expect(2, &["would share the folder `v-1.0-`"]);
}

#[test]
fn what_a_killed_run_left_is_cleared_up() {
    let project = with_releases();
    publish(&project, &["--versions"]).expect(0, &[]);
    let published = project.files("site");
    project.write("site/.docsbuild-next/v1.9/index.html", "Half");
    fs::create_dir(project.path("site/.docsbuild-previous")).unwrap();
    fs::rename(project.path("site/v1.9"), project.path("site/.docsbuild-previous/v1.9")).unwrap();
    publish(&project, &["--versions"]).expect(0, &["v1.9: up to date"]);
    assert_eq!(project.files("site"), published);
}

#[cfg(unix)]
#[test]
fn steps_run_only_if_allowed() {
    let step =
        "[[step]]\nname = \"make\"\nrun = [\"sh\", \"-c\", \"echo '# Made' > made.md\"]\noutputs = [\"made.md\"]\n";
    let project =
        repository(&[("docs/index.md", "# Kettle\n\n- made\n"), ("docs/docsbuild.toml", &format!("{SETTINGS}{step}"))]);
    release(&project, "v1");
    publish(&project, &["--versions"]).expect(0, &["its steps were not run"]);
    assert!(!project.has("site/v1/made.html"));
    publish(&project, &["--versions", "--set", "versions.run-steps=true"]).expect(0, &[]);
    assert!(project.has("site/v1/made.html") && !project.has("docs/made.md"));
}

/// Each as `anchor: remark`.
fn remarks(project: &Project, page: &str) -> Vec<String> {
    let text = project.read(&format!("site/{page}"));
    let remark = |term: &str| {
        let anchor = term.split_once(" id=\"")?.1.split('"').next()?;
        Some(format!("{anchor}: {}", term.split_once("api-history\">")?.1.split('<').next()?))
    };
    text.split("<dt>").skip(1).filter_map(remark).collect()
}

#[test]
#[ignore = "needs Doxygen"]
fn each_symbol_says_when_it_appeared_or_changed() {
    let index = "Kettle\n======\n\n.. doxygenfile:: kettle.h\n";
    let doxyfile = "INPUT = ../kettle.h\nEXTRACT_ALL = YES\nINPUT_FILTER = \"sed s/boil/filtered/\"\n";
    let project =
        repository(&[("docs/index.rst", index), ("docs/Doxyfile", doxyfile), ("docs/docsbuild.toml", SETTINGS)]);
    let first = "void boil(void);\n/** Stops. */\nvoid stop(int now);\nvoid drain(void);\n";
    project.write("kettle.h", first);
    release(&project, "v1.0");
    let second = format!("{first}int pour(int cups);\n/** @since 0.9 */\nlong whistle(void);\n");
    project.write("kettle.h", &second);
    release(&project, "v1.1-rc1");
    release(&project, "v1.1");
    let third = second.replace("int cups", "float cups").replace("stop(", "halt(").replace("void drain(void);\n", "");
    project.write("kettle.h", format!("/** @deprecated Use a stove. */\n{third}"));
    release(&project, "v2.0");
    publish(&project, &["--versions"]).expect(0, &[]);

    assert_eq!(remarks(&project, "v1.0/index.html"), [""; 0]);
    assert_eq!(remarks(&project, "v1.1-rc1/index.html"), ["c.pour: Added in v1.1-rc1"]);
    assert_eq!(remarks(&project, "v1.1/index.html"), ["c.pour: Added in v1.1"]);
    assert_eq!(
        remarks(&project, "stable/index.html"),
        ["c.boil: Deprecated in v2.0", "c.halt: Renamed from stop in v2.0", "c.pour: Added in v1.1 · Changed in v2.0"]
    );
    assert_holds(
        &project.read("site/v2.0/api-changes.html"),
        &[
            "compared with those of v1.1.",
            "Removed</h2>\n<ul>\n<li>function <code>drain</code></li>",
            "<code>stop</code> is now <a href=\"index.html#c.halt\">",
            "<del>- int pour(int cups)</del>\n<ins>+ int pour(float cups)</ins>",
        ],
    );

    // A version that comes in between is taken into the history of later ones, which are not built again.
    git(&project, &["tag", "v1.0.1", "v1.1^{}"]);
    publish(&project, &["--versions"]).expect(0, &["v1.1: up to date"]);
    assert_eq!(remarks(&project, "v1.1/index.html"), ["c.pour: Added in v1.0.1"]);
    assert_holds(&project.read("site/v1.1/api-changes.html"), &["declare the same as those of v1.0.1"]);
}

#[test]
#[ignore = "needs Doxygen"]
fn entries_written_by_hand_get_their_history_from_the_headers() {
    let index = "Kettle\n======\n\n.. cpp:function:: void tea::pour(int cups)\n\n.. cpp:function:: void tea::pour(float litres)\n\n\
                 .. cpp:function:: void tea::stir()\n\n   .. versionadded:: 1.5\n";
    let project = repository(&[("docs/index.rst", index), ("include/tea.h", "namespace tea { void pour(int); }")]);
    release(&project, "v1");
    project.write("include/tea.h", "namespace tea { void pour(int); void pour(float); void stir(); }");
    project.write("docs/docsbuild.toml", format!("{SETTINGS}headers = [\"../include\"]\n"));
    publish(&project, &["--versions"]).expect(0, &[]);
    publish(&project, &["--as", "v2"]).expect(0, &[]);
    assert_eq!(remarks(&project, "v2/index.html"), ["_CPPv4N3tea4pourEf: Added in v2"]);
}

#[test]
#[ignore = "needs Typst"]
fn each_version_has_its_pdf_if_asked() {
    let project = with_releases();
    publish(&project, &["--versions", "--set", "versions.pdf=true", "--set", "versions.tags=v1.9"]).expect(0, &[]);
    assert!(project.files("site/stable")["kettle-v1.9.pdf"].starts_with(b"%PDF"));
    assert_holds(&project.read("site/_docsbuild/versions.js"), &["\"pdf\":\"kettle-v1.9.pdf\""]);
}
