//! Formulas: what is typeset, and what is reported.

use crate::support::{Project, assert_holds, assert_lacks};

#[test]
fn check_reports_each_faulty_formula_where_it_stands() {
    let project = Project::new(&[
        ("docs/index.rst", "Home\n====\n\nHalf is :math:`\\frac{1}{`.\n\n.. math:: \\nosuch\n\n.. toctree::\n\n   b\n"),
        ("docs/b.md", "# B\n\nFine: {math}`a \\hbox{ or } b`.\n\nNot: {math}`a & b`.\n"),
    ]);
    let causes = ["a `{` is never closed", "unknown command `\\nosuch`", "outside an alignment"];
    assert_eq!(project.findings().len(), 3);
    project.run(&[]).expect(0, &causes);
    project.run(&[]).expect(0, &["invalid-formula", "index.rst:4:9", "index.rst:6:", "b.md:5:6", "3 warnings"]);
    assert_holds(&project.article("index.html"), &["\\frac{1}{</code>"]);
}

#[test]
fn the_paragraphs_of_a_directive_are_aligned_as_one_formula() {
    let project =
        Project::new(&[("docs/index.rst", "Home\n====\n\n.. math::\n\n   a &= b\n\n   c &= d \\\\\n   &= e\n")]);
    project.run(&["--strict"]).expect(0, &[]);
    let article = project.article("index.html");
    assert_eq!((article.matches("<math").count(), article.matches("<mtr>").count()), (1, 3));
}

#[test]
fn macros_come_from_conf_py_and_from_earlier_formulas_of_the_page() {
    let project = Project::new(&[
        ("docs/conf.py", r"mathjax3_config = {'tex': {'macros': {'RR': r'\mathbb{R}', 'pow': ['#2^#1', 2, '7']}}}"),
        ("docs/index.md", "# Home\n\n{math}`\\def\\one{\\RR}` {math}`\\pow\\one`\n\n```{toctree}\nb\n```\n"),
        ("docs/b.md", "# B\n\n{math}`\\one`\n"),
    ]);
    project.run(&[]).expect(0, &["b.md:3:1", "1 warning"]);
    assert_holds(&project.article("index.html"), &["<msup><mi>ℝ</mi><mn>7</mn></msup>"]);
}

#[test]
fn a_faulty_preamble_is_reported_in_the_settings() {
    let settings = "[syntax]\nmath-preamble = '\\newcommand{x}{y}'\n";
    let project = Project::new(&[("docs/docsbuild.toml", settings), ("docs/index.md", "# Home\n")]);
    project.run(&[]).expect(0, &["docsbuild.toml:2:1", "needs the name of a command"]);
}

#[test]
#[ignore = "needs Doxygen"]
fn formulas_in_comments_are_typeset_with_the_macros_of_the_project() {
    let project = Project::new(&[
        ("docs/docsbuild.toml", "[api]\ninput = ['../include']\n[syntax]\nmath-preamble = '\\def\\T{\\Theta}'\n"),
        (
            "include/k.h",
            "/** @file */\n/** Heats.\n * \\f{eqnarray*}{ a &=& \\T \\\\ c &=& d \\f}\n */\nvoid heat(void);\n",
        ),
        ("docs/index.rst", "Home\n====\n\n.. doxygenfunction:: heat\n"),
    ]);
    project.run(&["--strict"]).expect(0, &[]);
    let article = project.article("index.html");
    assert_holds(&article, &["<mtable", "Θ"]);
    assert_lacks(&article, &["eqnarray"]);
}
