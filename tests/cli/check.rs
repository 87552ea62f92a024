//! What `check` finds, where it points, and what it leaves alone.

use crate::support::{Project, assert_holds};

const INDEX: &str = "# Home\n\n```{toctree}\n\nkettle\n```\n";

fn with_kettle(text: &str) -> Project {
    Project::new(&[("docs/index.md", INDEX), ("docs/kettle.md", text)])
}

#[test]
fn an_unlisted_page_fails_every_run_with_its_cure() {
    let project = with_kettle("# Kettle\n");
    project.write("docs/faq.md", "# FAQ\n");
    for command in ["build", "build", "check"] {
        project.run(&[command]).expect(1, &["1 error"]);
    }
    let expected = serde_json::json!({
        "code": "unindexed-page", "severity": "error", "file": "docs/faq.md", "line": 1, "column": 1,
        "message": "faq.md is not listed in index.md", "help": "add `faq` to the toctree at docs/index.md:3",
    });
    assert_eq!(project.records(), [expected]);
    assert!(project.has("docs/_build/html/faq.html"));
}

#[test]
fn check_writes_nothing() {
    let project = with_kettle("# Kettle\n");
    let before = project.files("");
    project.run(&["check"]).expect(0, &["Checked 2 pages: no findings"]);
    assert_eq!(project.files(""), before);
}

#[test]
fn a_misspelt_entry_reads_like_rustc() {
    let index = "# Home\n\n```eval_rst\n.. toctree::\n\n   instalation\n```\n";
    let project = Project::new(&[("docs/index.md", index), ("docs/installation.md", "# Install\n")]);
    let shown = "error[missing-page]: no page is named `instalation`\n --> docs/index.md:6:4\n  |\n6 |    instalation\n  |    ^^^^^^^^^^^\n";
    assert_holds(&project.run(&["check"]).stdout, &[shown, "did you mean `installation`? It is not listed anywhere"]);
}

#[test]
fn only_a_repeat_within_one_toctree_is_a_duplicate() {
    let project = with_kettle("# Kettle\n");
    project.write("docs/index.md", format!("{INDEX}\n```{{toctree}}\nkettle\n./kettle.md\n```\n"));
    assert_eq!(project.findings(), ["duplicate-entry docs/index.md:10:1"]);
}

#[test]
fn cycles_are_findings() {
    let project = with_kettle("# Kettle\n\n```{toctree}\nindex\n```\n\n```{include} a.txt\n```\n");
    project.write("docs/a.txt", "```{include} b.txt\n```\n");
    project.write("docs/b.txt", "Text\n\n```{include} a.txt\n```\n");
    assert_eq!(project.findings(), ["include-cycle docs/b.txt:3:14", "toctree-cycle docs/kettle.md:4:1"]);
}

#[test]
fn positions_hold_inside_containers_directives_and_includes() {
    let page = "# Kettle\n\n> - é [a](a.md)\n\n::::{note}\n:::{tip} See [b](#b).\n![c](c.png)\n:::\n::::\n\n\
                <p>\n  <a href=\"d.md\"><img src='e.png'></a>\n</p>\n\n```{include} ../NOTES.md\n:start-after: CUT\n```\n";
    let project = with_kettle(page);
    project.write("NOTES.md", "[x](x.md)\nCUT and {ref}`f`\n");
    let expected = [
        "broken-link NOTES.md:2:9",
        "broken-link docs/kettle.md:3:7",
        "broken-anchor docs/kettle.md:6:14",
        "missing-file docs/kettle.md:7:1",
        "broken-link docs/kettle.md:12:12",
        "missing-file docs/kettle.md:12:28",
    ];
    assert_eq!(project.findings(), expected);
}

#[test]
fn valid_links_raise_no_alarm() {
    let page = "# Kettle\n\n(how:boil)=\n## Boil `it`\n\n[a](#) [b](#top) [c](#:~:text=x) [d](#boil-it) [e](how:boil) [f](index) \
                [g](../LICENSE) [h](../src) [i](/index.md) [j](./) [k](index.html?a=b#home) [l](tel:1) [m](../docs/index.md) \
                [n](/LICENSE) [o](genindex.html) `[p](p.md)`\n";
    let project = with_kettle(page);
    project.write("LICENSE", "MIT");
    project.write("src/a.c", "");
    assert_eq!(project.findings(), [""; 0]);
    assert_holds(&project.article("kettle.html"), &["href=\"_files/LICENSE\"", "href=\"#how-boil\""]);
    assert_eq!(project.read("docs/_build/html/_files/LICENSE"), "MIT");
}

#[test]
fn unclosed_fences_are_warnings_that_strict_fails() {
    let project =
        with_kettle("# Kettle\n\n```sh\nmake\n\n## Lost\n\n```sh\nls\n```\n\n````md\n```sh\n````\n\n~~~\nend\n");
    assert_eq!(project.findings(), ["unclosed-fence docs/kettle.md:3:1", "unclosed-fence docs/kettle.md:16:1"]);
    project.run(&["check"]).expect(0, &["2 warnings"]);
    project.run(&["check", "--strict"]).expect(1, &[]);
    project.write("docs/docsbuild.toml", "[check]\nunclosed-fence = \"error\"\n");
    project.run(&["check"]).expect(1, &["2 errors"]);
    project.write("docs/docsbuild.toml", "[check]\nunclosed-fence = \"allow\"\n");
    project.run(&["check", "--strict"]).expect(0, &["no findings"]);
}

#[test]
fn an_unknown_directive_is_reported_at_each_use_and_stays_visible() {
    let project =
        with_kettle("# Kettle\n\n```{brew} green\n:heat: 80\nSteep *well*.\n```\n\n```{brew}\n```\n\n{sip}`slowly`\n");
    assert_eq!(
        project.findings(),
        [
            "unknown-directive docs/kettle.md:3:5",
            "unknown-directive docs/kettle.md:8:5",
            "unknown-role docs/kettle.md:11:1"
        ]
    );
    let folded = project.run(&["check"]).stdout;
    assert_holds(&folded, &["unknown directive `brew` (used 2 times)"]);
    assert_eq!(folded.matches("warning[").count(), 2);
    assert_holds(&project.article("kettle.html"), &["brew green", ":heat: 80", "Steep <em>well</em>.", "slowly"]);
}

#[test]
fn what_another_project_could_supply_is_a_warning() {
    let project =
        with_kettle("# Kettle\n\n{ref}`far`\n{doc}`hip:index`\n[](#pkg.Class)\n[a](#lid)\n{doc}`gone`\n[b](gone.md)\n");
    project.write("docs/conf.py", "intersphinx_mapping = make_mapping()\n");
    let codes: Vec<_> = project.records().iter().map(|it| it["code"].as_str().unwrap().to_owned()).collect();
    let soft = "unresolved-reference";
    assert_eq!(codes, [soft, soft, soft, "broken-anchor", "broken-link", "broken-link"]);
}

#[test]
fn a_plain_index_lists_by_link_and_by_name() {
    let index = "# Home\n\n- `kettle.md`\n  - lid\n- Fast\n- [Shed](shed/)\n- teapott\n\n<!--\ncup\n-->\n\n    cup\n";
    let project =
        Project::new(&[("docs/index.md", index), ("docs/shed/index.md", "# Shed\n\n[Up](../index.md)\n\nrake\n")]);
    for name in ["kettle", "lid", "teapot", "cup", "shed/rake"] {
        project.write(&format!("docs/{name}.md"), format!("# The {name}\n"));
    }
    let expected =
        ["unindexed-page docs/cup.md:1:1", "missing-page docs/index.md:7:3", "unindexed-page docs/teapot.md:1:1"];
    assert_eq!(project.findings(), expected);
    assert_holds(
        &project.article("index.html"),
        &["<a href=\"kettle.html\" class=\"listed\">The kettle</a>", "<li>Fast</li>"],
    );
    assert_holds(
        &project.built("lid.html"),
        &["<li><a href=\"kettle.html\">The kettle</a></li><li aria-current", "rel=\"next\" href=\"shed/index.html\""],
    );
}

#[test]
fn deleting_a_page_that_a_plain_index_names_fails_the_check() {
    let project = Project::new(&[
        ("docs/index.md", "# Home\n\n- kettle\n- install\n\nIt is:\n\n- fast\n- small\n"),
        ("docs/kettle.md", "# Kettle\n"),
    ]);
    assert_eq!(project.findings(), ["missing-page docs/index.md:4:3"]);
}

#[test]
fn a_toctree_in_an_unknown_directive_excuses_its_pages_but_places_none() {
    let project = with_kettle("# Kettle\n\n````{example}\n```{toctree}\nlid\n```\n````\n");
    project.write("docs/lid.md", "# Lid\n");
    assert_eq!(project.findings(), ["unknown-directive docs/kettle.md:3:6"]);
    assert!(!project.built("kettle.html").contains("lid.html"));
}

#[test]
fn a_missing_logo_is_a_finding() {
    let project = with_kettle("# Kettle\n");
    project.write("docs/docsbuild.toml", "html.logo = \"logo.svg\"\n");
    assert_eq!(project.findings(), ["missing-file docs/docsbuild.toml:1:13"]);
}

#[test]
fn nothing_outside_the_project_is_read_or_copied() {
    let outside = Project::new(&[("secret.md", "# Hush\n")]);
    let way_out = format!("../../{}/secret.md", outside.path("").file_name().unwrap().to_str().unwrap());
    let project =
        with_kettle(&format!("# Kettle\n\n```{{include}} {way_out}\n```\n\n[a]({way_out})\n[b](../.git/config)\n"));
    project.write(".git/config", "Hush");
    let mut expected = vec![
        "outside-project docs/kettle.md:3:14",
        "outside-project docs/kettle.md:6:1",
        "outside-project docs/kettle.md:7:1",
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(outside.path(""), project.path("docs/out")).unwrap();
        expected.push("outside-project docs/out:1:1");
    }
    assert_eq!(project.findings(), std::mem::take(&mut expected));
    project.run(&["build"]).expect(1, &[]);
    assert!(!project.files("docs/_build").values().any(|bytes| String::from_utf8_lossy(bytes).contains("Hush")));
}

#[test]
fn two_sources_of_one_page_are_reported() {
    let project = with_kettle("# Kettle\n");
    project.write("docs/kettle.rst", "Kettle\n======\n");
    assert_eq!(project.findings(), ["duplicate-page docs/kettle.rst:1:1"]);
}

#[test]
#[cfg(target_os = "linux")]
fn outputs_that_differ_only_in_case_are_reported() {
    let project = with_kettle("# Kettle\n");
    project.write("docs/Kettle.md", "---\norphan: true\n---\n# Other\n");
    assert_eq!(project.findings(), ["output-collision docs/kettle.md:1:1"]);
}

#[test]
fn without_a_root_page_it_says_where_it_looked() {
    let project = Project::new(&[("docs/kettle.md", "# Kettle\n")]);
    project.run(&["check"]).expect(2, &["no root page", "`docs/source`"]);
    project.run(&["check", "docs"]).expect(2, &["`docs`", "index.md"]);
}
