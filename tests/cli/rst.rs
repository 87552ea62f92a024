//! reStructuredText.

use crate::support::{Project, assert_holds, assert_lacks};

fn project(body: &str) -> Project {
    Project::new(&[("docs/index.rst", &format!("====\nHome\n====\n\n{body}\n"))])
}

/// The content of a page that has no findings, without line ends.
fn rendered(body: &str) -> String {
    let project = project(body);
    assert_eq!(project.findings(), [""; 0], "{body}");
    project.article("index.html").replace('\n', "")
}

#[test]
fn inline_markup_keeps_to_the_edges_of_words() {
    let page = rendered(
        "*a* **b** ``c *d*`` `e` H\\ :sub:`2`\\ O `f`:sup: 2*3*4, \"*\", a | b | c, __init__, \\*g\\*, snake_case",
    );
    let wanted = "<em>a</em> <strong>b</strong> <code>c *d*</code> <em>e</em> H<sub>2</sub>O <sup>f</sup> 2*3*4, \"*\", a | b | c, __init__, *g*, snake_case";
    assert_holds(&page, &[wanted]);
}

#[test]
fn links_footnotes_and_substitutions() {
    let body = "Tea_, `in Home <Home_>`_, `two\nwords`_, `b <https://b.example>`__, anon__, [#]_ |logo|_ |copy|\n\n.. _tea: https://tea.example/\n   green\n\
                .. _two words: tea_\n__ https://anon.example\n.. [#] A note.\n.. |logo| replace:: *Logo*\n.. _logo: https://logo.example\n\n.. A comment\n   that goes on";
    let page = rendered(body);
    let wanted = [
        "tea.example/green\">Tea<",
        "\"#home\">in Home<",
        "green\">twowords<",
        "b.example\">b<",
        "anon.example\">anon<",
        ">[1]</a>",
        "logo.example\"><em>Logo</em>",
        "©",
    ];
    assert_holds(&page, &wanted);
    assert_lacks(&page, &["comment"]);
}

#[test]
fn names_reach_as_far_as_in_sphinx() {
    let body = ".. _one:\n.. _two: https://e.example\n.. |y|\n   replace:: why\n.. option:: --out <file>\n\n\
                one_ |y| [Cit1]_ :option:`--out=a` :doc:`../old` me@e.example";
    let project = project(body);
    project.write("docs/old.rst", "Old\n===\n\n.. [Cit1] A book.\n");
    assert_eq!(project.findings(), [""; 0]);
    let wanted = [
        "e.example\">one</a> why",
        "old.html#cit1\" class=\"footnote-mark\">[Cit1]",
        "#cmdoption-out\"><code>--out=a",
        "mailto:me@e.example",
    ];
    assert_holds(&project.article("index.html"), &wanted);
}

#[test]
fn lists_and_blocks() {
    let body = "Part\n----\n\n- a\n\n  - b\n\n(c) third\n(d) fourth\n\nA. Smith wrote\nthis.\n\nterm\n  meaning\n\n:Field: value\n\n-v, --verbose  Say more.\n\n\
                Run::\n\n  make *all*\n\n| one\n| two\n\n>>> 1\n1\n\n----\n\n.. note:: First line\n   goes on.\n\n   Second.";
    let wanted = [
        "<h2 id=\"part\">",
        "<li>a<ul><li>b</li>",
        "<ol start=\"3\" type=\"a\">",
        "<p>A. Smith wrotethis.</p>",
        "<dt>term</dt><dd>meaning",
        "<dt>Field</dt><dd>value",
        "<code>-v, --verbose</code>",
        "<p>Run:</p>",
        "make *all*",
        "one<br>two",
        "data-language=\"pycon\"",
        "<hr>",
        "<p>First linegoes on.</p><p>Second.</p>",
    ];
    assert_holds(&rendered(body), &wanted);
}

#[test]
fn tables_span_and_count_screen_columns() {
    let grid =
        "+----+---+\n| 漢 | b |\n+====+===+\n| c  | d |\n|    +---+\n|    | e |\n+----+---+\n| wide   |\n+--------+";
    assert_holds(
        &rendered(grid),
        &[
            "<th>漢</th><th>b</th>",
            "<td rowspan=\"2\">c</td><td>d</td>",
            "<tr><td>e</td></tr>",
            "<td colspan=\"2\">wide",
        ],
    );
    let simple = "===  ===\nboth\n--------\na    b\n===  ===\n1    runs past\n     and on\n===  ===";
    assert_holds(
        &rendered(simple),
        &["<th colspan=\"2\">both</th>", "<th>a</th><th>b</th>", "<td>1</td><td>runs pastand on</td>"],
    );
}

#[test]
fn findings_point_into_nested_markup() {
    let project = project(
        "- .. note::\n\n     See :doc:`gone` and lost_.\n\n+---------------+\n| é :ref:`none` |\n+---------------+\n\n+---+\n| broken |\n+---+",
    );
    let expected = [
        "broken-link docs/index.rst:7:10",
        "broken-link docs/index.rst:7:26",
        "broken-link docs/index.rst:10:5",
        "invalid-syntax docs/index.rst:13:1",
    ];
    assert_eq!(project.findings(), expected);
    assert_holds(&project.article("index.html"), &["| broken |"]);
}

#[test]
fn an_opening_field_list_is_metadata() {
    let project = project("");
    project.write("docs/old.rst", ".. A licence\n\n:orphan:\n\nOld\n===\n");
    assert_eq!(project.findings(), [""; 0]);
    assert_lacks(&project.article("old.html"), &["orphan"]);
}

#[test]
fn spaces_after_the_marks_of_a_cmake_comment_change_nothing() {
    let project = Project::new(&[
        ("docs/index.rst", "Home\n====\n\n.. cmake-module:: Tea.cmake\n"),
        ("docs/Tea.cmake", "#[[.rst: \nGreen.\n#]] \n\n#.rst:\t\n# Black.\n#\t\n# White.\n"),
    ]);
    assert_eq!(project.findings(), [""; 0]);
    assert_holds(&project.article("index.html"), &["<p>Green.</p>", "<p>Black.</p>", "<p>White.</p>"]);
}
