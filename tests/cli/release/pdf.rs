//! `--to pdf`, read back with Poppler's programs.

use super::{build_stamped, hostile_project, output_of};
use crate::support::{Outcome, Project, assert_holds, assert_lacks};

const PDF: &str = "docs/_build/pdf/kettle.pdf";
const SQUARE: &str = "<svg xmlns='http://www.w3.org/2000/svg' width='200' height='40'><text y='20'>drawn</text></svg>";

fn book(body: &str) -> Project {
    Project::new(&[
        ("docs/conf.py", "project = 'Kettle'\nversion = '1.2'\nmyst_enable_extensions = ['dollarmath']\n"),
        ("docs/index.md", "# Welcome\n\n```{toctree}\nzebra\napple\n```\n"),
        ("docs/zebra.md", &format!("# Zebra\n\n{body}\n")),
        ("docs/apple.md", "# Apple\n\n## Core\n\nPips.\n"),
        ("docs/square.svg", SQUARE),
    ])
}

fn text_of(project: &Project) -> String {
    output_of(project, "pdftotext", &["-layout", PDF, "-"])
}

#[test]
fn a_missing_typst_is_named_with_its_cure() {
    let project = book("");
    let outcome = Outcome::of(project.command(&["--to", "pdf"]).env("PATH", project.path("docs")));
    outcome.expect(2, &["`typst`", "conda-forge"]);
}

#[test]
#[ignore = "needs Typst and Poppler"]
fn the_book_has_a_title_page_contents_and_links_and_is_reproducible() {
    let project = book("See [](apple.md#core).\n\n```{only} html\nScreen\n```\n\n```{only} pdf\nPaper\n```");
    build_stamped(&project, &["--to", "pdf", "--strict"]).expect(0, &["kettle.pdf"]);
    let text = text_of(&project);
    let pages: Vec<&str> = text.split('\u{c}').collect();
    assert_holds(pages[0], &["Kettle", "Version 1.2", "Revision v9-3-gabc", "2023-11-14"]);
    assert_holds(pages[1], &["Contents", "Zebra", "Core"]);
    assert!(text.rfind("Paper") < text.rfind("Pips"));
    assert_holds(&text, &["Paper"]);
    assert_lacks(&text, &["Screen"]);
    let xml = output_of(&project, "pdftohtml", &["-xml", "-stdout", "-i", PDF]);
    assert_holds(&xml, &["<item page=\"3\">Zebra</item>", "#3\">Core</a>"]);
    build_stamped(&project, &["--to", "pdf"]).expect(0, &["0 files written"]);
}

#[test]
#[ignore = "needs Typst and Poppler"]
fn text_is_never_markup() {
    let line = r#"#panic("no") // @ref = "); #read("/x") ]"#;
    let project = book(&format!("{line}\n\n```\n{line}\n```\n\n## {line}\n\n$\\text{{\"); panic(\"}}$"));
    project.run(&["--to", "pdf", "--strict"]).expect(0, &[]);
    assert_eq!(text_of(&project).matches(line).count(), 4, "{}", text_of(&project));
    build_stamped(&hostile_project(), &["--to", "pdf"]).expect(1, &["Built a-b-c.pdf"]);
}

#[test]
#[ignore = "needs Typst and Poppler"]
fn long_code_wraps_and_long_tables_repeat_their_header() {
    let rows: String = (0..120).map(|row| format!("| row{row} | x |\n")).collect();
    let project = book(&format!(
        "```c\n{}\n```\n\n[up](#top-row)\n\n| <a id=\"top-row\"></a>Register | Use |\n|-|-|\n{rows}",
        "Q".repeat(400) + &" ./QQQQQ".repeat(20)
    ));
    project.run(&["--to", "pdf"]).expect(0, &[]);
    let text = text_of(&project);
    assert_eq!(text.matches('Q').count(), 500);
    assert!(text.matches("Register").count() >= 3 && text.contains("row119"), "{text}");
}

#[test]
#[ignore = "needs Typst and Poppler"]
fn raw_html_and_math_are_typeset() {
    let project = book(
        "<p align=\"center\"><img src=\"square.svg\" width=\"200\"></p>\n\none<br>two\n\n\
         <table><tr><th>Left<th>Right<tr><td>tea &amp; milk<td>c</table>\n\n<script>secret()</script>\n\n$$\\sqrt{\\alpha} \\le 2$$",
    );
    project.run(&["--to", "pdf", "--strict"]).expect(0, &[]);
    let text = text_of(&project);
    assert_holds(&text, &["drawn", "one\n", "tea & milk", "𝛼", "≤"]);
    assert_lacks(&text, &["secret", "<", "sqrt"]);
    assert!(text.lines().any(|line| line.split_whitespace().eq(["Left", "Right"])), "{text}");
}

#[test]
#[ignore = "needs Typst and Poppler"]
fn formulas_keep_all_their_parts() {
    let project = book(
        r"$\texttt{7} \hbox{ for } \boxed{81} \prescript{2}{3}{4} \textcolor{red}{5}$

$$\begin{eqnarray} 6 &=& {9 \over 0} \tag{last} \end{eqnarray}$$",
    );
    project.run(&["--to", "pdf", "--strict"]).expect(0, &[]);
    assert_holds(&text_of(&project), &["𝟽", "for", "81", "(last)"]);
    assert_holds(&output_of(&project, "pdftohtml", &["-xml", "-stdout", "-i", PDF]), &["#ff0000"]);
}

#[test]
#[ignore = "needs Typst and Poppler"]
fn what_cannot_be_shown_is_a_warning_at_its_place() {
    let project = book("![torn](torn.png)\n\n![cut](cut.svg)\n\n![badge](https://example.org/b.svg)\n\n$\\nosuch$");
    project.write("docs/torn.png", "no picture");
    project.write("docs/cut.svg", "<svg");
    let outcome = project.run(&["--to", "pdf"]);
    outcome.expect(
        0,
        &["unsupported-content", "zebra.md:3:1", "zebra.md:5:1", "zebra.md:7:1", "zebra.md:9:1", "4 warnings"],
    );
    assert_holds(&text_of(&project), &["[torn]", "[cut]", "[badge]", "\\nosuch"]);
    project.write(
        "docs/docsbuild.toml",
        "[check]\nunsupported-content = 'allow'\ninvalid-formula = 'allow'\n[pdf]\npaper = 'letter'\n",
    );
    project.run(&["--to", "pdf", "--strict"]).expect(0, &["no findings"]);
    assert_holds(&output_of(&project, "pdfinfo", &[PDF]), &["(letter)"]);
}

#[test]
#[ignore = "needs Typst and Poppler"]
fn nesting_that_typst_refuses_is_flattened() {
    // Within docsbuild's own limit, but too much for Typst.
    let project = book(&format!("{}innermost ✅", "<table><tr><th>".repeat(11)));
    project.run(&["--to", "pdf"]).expect(0, &["deeply nested content"]);
    assert_holds(&text_of(&project), &["✓"]);
}

#[test]
#[ignore = "needs Typst and Poppler"]
fn wide_output_turns_its_page_and_takes_its_heading_along() {
    let project = book(&format!("## Sample\n\n```\n{}```", format!("|{}|\n", " cell ".repeat(33)).repeat(30)));
    project.run(&["--to", "pdf"]).expect(0, &[]);
    assert_holds(&output_of(&project, "pdfinfo", &["-f", "4", "-l", "4", PDF]), &["841.89 x 595.2"]);
    let page = output_of(&project, "pdftotext", &["-layout", "-f", "4", "-l", "4", PDF, "-"]);
    assert_holds(&page, &["Sample"]);
    assert_eq!(page.lines().filter(|line| line.matches("cell").count() == 33).count(), 30);
}

#[test]
#[ignore = "needs Typst and Poppler"]
fn a_character_that_no_font_has_is_reported() {
    // No font has this one, since Unicode has not assigned it.
    let project = book("Łódź → Αθήνα ✅\n\nA box: \u{5ff}");
    let outcome = project.run(&["--to", "pdf"]);
    outcome.expect(0, &["no font has `\u{5ff}`,", ":5:8", "1 warning"]);
}

#[test]
#[ignore = "needs Typst and Poppler"]
fn every_damaged_image_is_reported() {
    let project = book("![a](a.png) ![b](b.png) ![c](c.svg)");
    for name in ["a.png", "b.png", "c.svg"] {
        project.write(&format!("docs/{name}"), name);
    }
    project.run(&["--to", "pdf"]).expect(0, &["cannot show `a.png`", "cannot show `b.png`", "cannot show `c.svg`"]);
}

#[test]
#[ignore = "needs Typst and Poppler"]
fn a_table_of_many_columns_turns_its_page() {
    let row = |cell: &str| format!("|{}\n", format!("{cell}|").repeat(12));
    let project = book(&format!("## Sample\n\n{}{}{}", row("temperature"), row("-"), row("1")));
    project.run(&["--to", "pdf"]).expect(0, &[]);
    assert_holds(&output_of(&project, "pdfinfo", &["-f", "4", "-l", "4", PDF]), &["841.89 x 595.2"]);
    assert_eq!(text_of(&project).matches("temperature").count(), 12);
}

#[test]
#[ignore = "needs Typst and Poppler"]
fn raw_latex_is_reported() {
    book("```{raw} latex\n\\newpage\n```").run(&["--to", "pdf"]).expect(0, &["this raw markup is left out"]);
}
