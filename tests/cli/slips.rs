//! Markup that would be dropped, ignored or shown raw gets a finding, and valid markup like it gets none.

use crate::support::{Project, assert_holds, assert_lacks};

const SETTINGS: &str = "[syntax]\nextensions = [\"attrs_block\", \"attrs_inline\"]\n";

/// `body` starts on line 4.
fn page(suffix: &str, body: &str) -> Project {
    let title = if suffix == "md" { "# Home\n\n\n" } else { "Home\n====\n\n" };
    Project::new(&[
        (&format!("docs/index.{suffix}"), &format!("{title}{body}\n")),
        ("docs/docsbuild.toml", SETTINGS),
        ("docs/lid.svg", "<svg/>"),
        ("docs/sizes.csv", "name;size\nurn;12\npot;3,5\n"),
        ("docs/part.txt", "Licence.\n\nbegin\n\nWords.\n"),
    ])
}

/// Each case is a body, the code and position of its one finding, and words of the message or the help.
#[track_caller]
fn assert_found(suffix: &str, cases: &[(&str, &str, &str)]) {
    for (body, place, words) in cases {
        let records = page(suffix, body).records();
        let [record] = &records[..] else { panic!("{body}\n{records:#?}") };
        let code = record["code"].as_str().unwrap();
        assert_eq!(&format!("{code} {}:{}", record["line"], record["column"]), place, "{body}");
        assert_eq!(record["severity"], "warning", "{body}");
        assert_holds(&format!("{} {}", record["message"], record["help"]), &[words]);
    }
}

#[track_caller]
fn assert_quiet(suffix: &str, bodies: &[&str]) {
    for body in bodies {
        assert_eq!(page(suffix, body).findings(), [""; 0], "{body}");
    }
}

#[test]
fn unclosed_inline_markup_in_rst() {
    assert_found(
        "rst",
        &[
            ("Call ``boil() first.", "invalid-syntax 4:6", "literal is never closed"),
            ("A char *lid and *base.", "invalid-syntax 4:8", "emphasis is never closed"),
            ("Very **hot ** water.", "invalid-syntax 4:6", "strong text"),
            ("See :doc:`index now.", "invalid-syntax 4:5", "role or link"),
            ("Either |this or that.", "invalid-syntax 4:8", "substitution"),
        ],
    );
    assert_quiet("rst", &["2 * 3, a*b, \\*lid, '*', (*), “*”, a || b and x | y.", "::\n\n   char *lid;"]);
}

#[test]
fn directives_that_became_comments_or_text() {
    assert_found(
        "rst",
        &[
            (".. note: The lid is hot.", "invalid-syntax 4:4", "write two colons"),
            (".. code-block::c\n\n   int x;", "invalid-syntax 4:4", "put a space after `::`"),
            ("..note:: Hot.", "invalid-syntax 4:1", "put a space after `..`"),
            ("Words.\n.. note:: Hot.", "invalid-syntax 5:1", "put a blank line before it"),
            (".. _lid", "invalid-syntax 4:1", "no target"),
            (".. |sdk| replace: Kettle", "invalid-syntax 4:1", "defines no substitution"),
            (".. |n| note:: Hot.\n\n|n|", "invalid-syntax 4:8", "makes no text"),
        ],
    );
    assert_quiet(
        "rst",
        &[".. todo: mend", ".. NOTE: a comment", ".. vim: set tw=80", "..\n   note: a comment", ".. ___"],
    );
}

#[test]
fn content_that_a_directive_would_lose() {
    assert_found(
        "rst",
        &[
            (".. image:: lid.svg\n\n   The lid.", "invalid-syntax 6:4", "takes no content"),
            (".. highlight:: c\n\n   int x;", "invalid-syntax 6:4", "takes no content"),
            (".. code-block:: c int x;", "invalid-syntax 4:19", "only a language"),
            (".. code-block:: c\n\n   :linenos:\n\n   int x;", "invalid-syntax 6:4", "remove the blank line"),
            (".. note::\n\nHot.", "invalid-syntax 4:4", "has no content"),
            (".. list-table::\n\n* - a", "invalid-syntax 4:4", "has no rows"),
            (".. meta::\n   :a: b\n\n   Words.", "invalid-syntax 7:4", "only fields"),
            (".. raw:: htm\n\n   <b>Hot</b>", "invalid-syntax 4:4", "names no format"),
            (".. raw:: html\n   :url: https://example.org/", "unsupported-content 5:5", "`url`"),
            (".. raw:: html\n   :file: lid.svg\n\n   <hr>", "invalid-syntax 4:4", "both a file and content"),
        ],
    );
    assert_found("md", &[("```{note}\n---\nclass: a\nwhat\n---\nHot.\n```", "invalid-syntax 7:1", "no option")]);
    assert_quiet("rst", &[".. raw:: latex\n\n   \\newpage", ".. meta::\n\n   :a: b\n\n   :c: d"]);
}

#[test]
fn values_of_options_that_would_be_ignored() {
    assert_found(
        "rst",
        &[
            (".. image:: lid.svg\n   :width: wide", "invalid-syntax 5:12", "a length"),
            (".. image:: lid.svg\n   :align: centre", "invalid-syntax 5:12", "`center`"),
            (".. image:: lid.svg\n   :scale: half", "invalid-syntax 5:12", "a percentage"),
            (".. |lid| image:: lid.svg\n   :widht: 1px", "unknown-option 5:5", "`width`"),
            (".. csv-table::\n   :widths: 1 2 3\n\n   a,b", "invalid-syntax 5:13", "2 columns"),
            (".. code-block:: c\n   :emphasize-lines: 2\n\n   int x;", "invalid-syntax 4:4", "past its last line"),
            (".. dropdown:: Lid\n   :icon: alret", "unresolved-reference 5:11", "no Octicon"),
            (":octicon:`alret`", "unresolved-reference 4:1", "no Octicon"),
            (".. grid:: 1 2", "invalid-syntax 4:4", "from 1 to 12"),
            (".. toctree::\n   :numbered: yes", "invalid-syntax 5:15", "a whole number"),
        ],
    );
    assert_found("md", &[("![Lid](lid.svg){wdith=1px}", "unknown-option 4:16", "`wdith`")]);
    assert_quiet("rst", &[".. csv-table::\n   :widths: auto\n\n   a,b", ".. grid:: auto"]);
}

#[test]
fn tables_that_lose_cells() {
    assert_found(
        "md",
        &[
            ("| a | b |\n|---|---|\n| `x|y` | lost |", "invalid-syntax 6:11", "more cells than the header"),
            ("| a | b |\n|---|\n| x | y |", "invalid-syntax 5:1", "table is shown as text"),
            ("```{csv-table}\n:file: sizes.csv\n```", "invalid-syntax 4:5", ":delim: ;"),
            ("```{csv-table}\na,\"b\n```", "invalid-syntax 5:3", "quote is never closed"),
        ],
    );
    assert_quiet(
        "md",
        &[
            "| a | b |\n|---|---|\n| `x\\|y` | z | |\n| short |\nlast | row",
            "> | a |\n> |---|\n> | b |\n> | c |",
            "```{csv-table}\n:file: sizes.csv\n:delim: ;\n```",
            "```{csv-table}\nint x;\nint y;\n```",
        ],
    );
}

#[test]
fn markdown_that_is_shown_raw() {
    assert_found(
        "md",
        &[
            ("See [the lid][cover].\n\n[covers]: https://example.org", "unresolved-reference 4:5", "`covers`?"),
            ("See [text][undefined].", "unresolved-reference 4:5", "[undefined]: ADDRESS"),
            ("See [covers][].", "unresolved-reference 4:5", "`covers`"),
            ("Hot.[^why]", "unresolved-reference 4:5", "no footnote is named `why`"),
            (".. note:: Hot.", "invalid-syntax 4:1", "{note}"),
            ("See :ref:`lid`.", "invalid-syntax 4:5", "{ref}"),
            ("$$\na^2\n$$", "invalid-syntax 4:1", "dollarmath"),
        ],
    );
    assert_quiet(
        "md",
        &[
            "cells[first][second], [i][j], [batch][height][width], [2024][draft], [^a-z] and `[text][code]`.",
            "```{note}\nSee [the lid][lid].[^why]\n```\n\n[lid]: https://example.org\n\n[^why]: Because.",
            "```rst\n.. note:: Hot.\n```",
        ],
    );
}

#[test]
fn an_unknown_language_is_told_from_one_without_colours() {
    assert_found("md", &[("```cppp\nint x;\n```", "unknown-language 4:4", "did you mean `cpp`?")]);
    assert_found(
        "rst",
        &[
            (".. code-block:: pyhton\n\n   x", "unknown-language 4:17", "`python`"),
            (".. highlight:: cmak", "unknown-language 4:16", "`cmake`"),
            (".. literalinclude:: part.txt\n   :language: bsah", "unknown-language 5:15", "`bash`"),
        ],
    );
    assert_quiet(
        "md",
        &["```ptx\nx\n```", "```C++\nx\n```", "```output\nx\n```", "```{literalinclude} sizes.csv\n```"],
    );
}

#[test]
fn a_broken_address_is_reported_where_it_is_written() {
    let project = page("rst", "See Gone_ and Also_.\n\n.. _Also: Gone_\n.. _Gone: gone.html");
    assert_eq!(project.findings(), ["broken-link docs/index.rst:7:11"]);
    project.run(&[]).expect(1, &["`gone.html`"]);
}

#[test]
fn a_numref_without_a_number_is_reported() {
    let body = "```{figure} lid.svg\n:name: lid\nThe lid.\n```\n\n{numref}`lid`";
    assert_found("md", &[(body, "unresolved-reference 9:1", "number-figures")]);
}

#[test]
fn an_include_whose_marker_is_lost_shows_nothing() {
    let project = page("rst", ".. include:: part.txt\n   :start-after: gone");
    assert_eq!(project.findings(), ["invalid-syntax docs/index.rst:5:18"]);
    assert_lacks(&project.article("index.html"), &["Licence"]);
}

#[test]
fn a_page_is_still_checked_after_a_limit() {
    let deep = format!("{}a\n\n", "> ".repeat(150));
    let findings = page("md", &format!("{deep}{deep}{{nope}}`a`")).findings();
    assert_eq!(findings, ["limit-exceeded docs/index.md:4:199", "unknown-role docs/index.md:8:1"]);
}

#[test]
fn a_flood_of_warnings_is_cut_short_and_stays_a_warning() {
    page("md", &"{nope}`a`\n".repeat(6_000)).run(&["build"]).expect(0, &["used 5000 times", "more than 5000 warnings"]);
}

#[test]
fn options_that_were_ignored_have_their_effect() {
    let body = ".. |A| replace:: upper\n.. |a| replace:: lower\n.. |-| unicode:: U+2014\n   :trim:\n\n|A| |-| |a|\n\n\
        .. rst-class:: wide\n\nWide.\n\n.. highlight:: c\n   :linenothreshold: 2\n\n::\n\n   a;\n   b;";
    let article = page("rst", body).article("index.html");
    assert_holds(&article, &["upper—lower", "<div class=\"wide\">\n<p>Wide.", "counter-set:line 0"]);
}

#[test]
fn an_accent_that_browsers_would_ignore_is_refused() {
    let project = page("md", "Words.");
    for (accent, status) in
        [("c2410c", 2), ("facade", 2), ("#c2410", 2), ("#c2410c", 0), ("teal", 0), ("rgb(1, 2, 3)", 0)]
    {
        project.write("docs/docsbuild.toml", format!("[html]\naccent = \"{accent}\"\n"));
        assert_eq!(project.run(&["check"]).status, status, "{accent}");
    }
}

#[test]
fn a_role_for_raw_latex_shows_nothing() {
    let project = page("rst", ".. role:: tex(raw)\n   :format: latex\n\nA :tex:`newpage` here.");
    assert_eq!(project.findings(), [""; 0]);
    assert_lacks(&project.article("index.html"), &["newpage"]);
    project.run(&["--to", "man"]).expect(0, &["this raw markup is left out", "index.rst:7:3"]);
}
