//! `literalinclude`.

use crate::support::{Project, assert_holds, assert_lacks};

fn including(options: &str) -> Project {
    Project::new(&[
        ("docs/index.rst", &format!("Home\n====\n\n.. literalinclude:: new.txt\n{options}")),
        ("docs/old.txt", "licence\nbegin\nold\tname\nend\n"),
        ("docs/new.txt", "licence\nbegin\nnew\tname\nend\n"),
    ])
}

#[test]
fn a_diff_shows_what_changed() {
    let project = including("   :diff: old.txt\n");
    project.run(&["--strict"]).expect(0, &[]);
    let wanted = ["--- old.txt", "+++ new.txt", "@@ -1,4 +1,4 @@", "\"gd\">-old\tname", "\"gi\">+new\tname"];
    assert_holds(&project.article("index.html"), &wanted);
}

#[test]
fn a_diff_reports_a_missing_file_and_options_that_it_cannot_follow() {
    including("   :diff: lost.txt\n").run(&[]).expect(1, &["missing-file", "index.rst:5:11"]);
    including("   :diff: old.txt\n   :lines: 1\n").run(&[]).expect(0, &["`lines` does nothing"]);
}

#[test]
fn markers_choose_lines_that_keep_their_numbers() {
    let project = including("   :start-after: begin\n   :end-before: end\n   :lineno-match:\n   :tab-width: 6\n");
    project.run(&["--strict"]).expect(0, &[]);
    let article = project.article("index.html");
    assert_holds(&article, &["counter-set:line 2", ">new   name<"]);
    assert_lacks(&article, &["begin", "end"]);
}

#[test]
fn a_lost_marker_shows_nothing_of_the_file() {
    for key in ["start-after", "start-at", "end-before", "end-at", "pyobject"] {
        let project = including(&format!("   :{key}: gone\n"));
        project.run(&[]).expect(0, &["does not hold `gone`", "index.rst:5:"]);
        assert_lacks(&project.article("index.html"), &["licence"]);
    }
}

#[test]
fn lines_that_the_file_lacks_are_reported() {
    including("   :lines: 2,3-\n").run(&["check", "--strict"]).expect(0, &["no findings"]);
    including("   :lines: 2-5\n").run(&[]).expect(0, &["past the end"]);
    including("   :lines: 3-2\n").run(&[]).expect(0, &["runs backwards"]);
}
