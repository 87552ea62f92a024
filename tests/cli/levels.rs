//! Levels by path, comments that allow a finding, and SARIF's fingerprints.

use serde_json::Value;

use crate::support::{Project, assert_holds};

#[test]
fn the_last_table_that_covers_a_file_sets_its_levels() {
    let page = "---\norphan: true\n---\n[a](nope.md)\n";
    let settings = "[check]\nbroken-link = 'warning'\n[[check-paths]]\npaths = ['old']\nbroken-link = 'allow'\n\
                    [[check-paths]]\npaths = ['**/kept.md']\nbroken-link = 'error'\n";
    let project = Project::new(&[
        ("docs/index.md", page),
        ("docs/old/deep/a.md", page),
        ("docs/old/kept.md", page),
        ("docs/docsbuild.toml", settings),
    ]);
    project.write("docs/index.md", "# Home\n[a](nope.md)\n");
    let levels: Vec<String> = project.records().iter().map(|it| format!("{} {}", it["file"], it["severity"])).collect();
    assert_eq!(levels, [r#""docs/index.md" "warning""#, r#""docs/old/kept.md" "error""#]);

    project.write("docs/docsbuild.toml", "\n[[check-paths]]\npaths = ['a']\nbroken-lnk = 'allow'\n");
    project.run(&["check"]).expect(2, &["did you mean `broken-link`?", "docs/docsbuild.toml:"]);
    project.write("docs/docsbuild.toml", "[[check-paths]]\npaths = ['[a']\n");
    project.run(&["check"]).expect(2, &["docs/docsbuild.toml:2:10"]);
}

#[test]
fn a_comment_allows_a_code_in_one_place() {
    let markdown = "# Home\n\n\
        <!-- docsbuild: allow broken-link -->\n\n[a](a.md)\n[b](b.md) [c](#c)\n\n[d](d.md)\n\n\
        [e](e.md) <!-- docsbuild: allow broken-anchor, broken-link because -->\n[f](f.md)\n\n\
        % docsbuild: allow missing-page\n```{toctree}\n\ngone\nother\n```\n\n\
        % docsbuild: allow brokn-link\n[g](g.md)\n";
    let rst = "Other\n=====\n\n.. docsbuild: allow broken-link\n\n.. note::\n\n   :doc:`a`\n\n:doc:`b`\n";
    let project = Project::new(&[("docs/index.md", markdown), ("docs/other.rst", rst)]);
    let expected = [
        "broken-anchor docs/index.md:6:11",
        "broken-link docs/index.md:8:1",
        "broken-link docs/index.md:11:1",
        "broken-link docs/index.md:21:1",
        "broken-link docs/other.rst:10:1",
    ];
    assert_eq!(project.findings(), expected);
    assert_holds(&project.run(&["check"]).stdout, &["the comment allows `brokn-link`"]);
}

#[test]
fn a_fingerprint_stays_when_its_line_moves() {
    let fingerprints = |text: &str| -> Vec<String> {
        let outcome = Project::new(&[("docs/index.md", text)]).run(&["check", "--format", "sarif"]);
        let log: Value = serde_json::from_str(&outcome.stdout).unwrap();
        let results = log["runs"][0]["results"].as_array().unwrap().iter();
        results.map(|it| it["partialFingerprints"]["docsbuildFinding/v1"].as_str().unwrap().to_owned()).collect()
    };
    let before = fingerprints("# Home\n[a](a.md) [a](a.md) [b](b.md)\n");
    assert!(before[0] != before[1] && before[1] != before[2] && before[0] != before[2]);
    assert_eq!(fingerprints("# Home\n\nNew.\n\nSee [it](a.md)\n[a](a.md) [b](b.md)\n"), before);
}
