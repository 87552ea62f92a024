//! Input that nobody should write, and seeded random input.

use fastrand::Rng;

use crate::support::Project;

const SETTINGS: &str = r#"
[syntax]
extensions = ["amsmath", "attrs_block", "attrs_inline", "colon_fence", "deflist", "dollarmath", "fieldlist",
    "html_admonition", "replacements", "substitution"]
[roles.own]
template = '[{{ title }}]({{ target }}) {{ text | safe }}'
[directives.own]
template = "- {{ argument }} *{{ content }}*\n\n```{note}\n{{ content }}\n```"
"#;

fn project(file: &str, text: &str) -> Project {
    Project::new(&[("docs/docsbuild.toml", SETTINGS), (&format!("docs/{file}"), text)])
}

#[test]
fn past_a_limit_the_place_is_named() {
    let doubling = |line: &dyn Fn(usize) -> String| (1..40).map(line).collect::<String>();
    let filler = "x".repeat(2000);
    let pages = [
        ("index.md", "word ".repeat(4 << 20)),
        ("index.md", ">".repeat(100_000)),
        ("index.md", format!("{0}a{0}", "*".repeat(2_000))),
        ("index.md", ":::{note}\n".repeat(2_000)),
        ("index.rst", "- ".repeat(2_000)),
        ("index.md", "[a](b)\n".repeat(6_000)),
        ("index.md", format!("[a]: {filler}\n\n{}", "```{note}\n[a]\n```\n".repeat(5_000))),
        ("index.rst", format!("{}\n{}", "= ".repeat(1_000), "a\n".repeat(10_000))),
        (
            "index.md",
            format!(
                "---\nsubstitutions:\n  s0: {filler}\n{}---\n{{{{ s39 }}}}",
                doubling(&|n| format!("  s{n}: '{{{{ s{0} }}}} {{{{ s{0} }}}}'\n", n - 1))
            ),
        ),
        (
            "index.rst",
            format!(
                ".. |s0| replace:: {filler}\n{}\n|s39|",
                doubling(&|n| format!(".. |s{n}| replace:: |s{0}| |s{0}|\n", n - 1))
            ),
        ),
        (
            "index.md",
            format!("---\na0: &a0 [x]\n{}---\n", doubling(&|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1))),
        ),
    ];
    for (file, text) in pages {
        project(file, &text).run(&["build"]).expect(1, &["error[limit-exceeded]", &format!("docs/{file}:")]);
    }
    let project = project("index.md", "```{include} 39.txt\n```\n");
    project.write("docs/0.txt", &filler);
    (1..40).for_each(|n| {
        project.write(&format!("docs/{n}.txt"), format!("```{{include}} {}.txt\n```\n", n - 1).repeat(2))
    });
    project.run(&["build"]).expect(1, &["error[limit-exceeded]"]);
}

/// Work that grew with the square of these would not end while anyone waited.
#[test]
fn long_runs_of_open_markup_are_just_text() {
    for (file, piece) in [
        ("index.md", "["),
        ("index.md", "{{ "),
        ("index.md", "{a}"),
        ("index.rst", "*a "),
        ("index.rst", "`a "),
        ("index.rst", ":a"),
        ("index.rst", "[a"),
    ] {
        let project = project(file, &format!("x {} end", piece.repeat(100_000)));
        assert!(project.article("index.html").contains(" end"), "{piece}");
    }
}

const RST: &[&str] = &[
    "\n", "\n", "\n\n", "\n\n", " ", " ", "  ", "\n   ", "\t", "*", "**", "`", "``", "_", "__", "|", "\\", ":", "::",
    "- ", "1. ", "#. ", "(a) ", "====", "=== ===", "----", "+--+--+", "+==+==+", "| é| a|", "| ", ">>> ", "[1]_",
    "[#]_", ":sub:", "<", ">", "é", "漢", "\u{301}", "\u{a0}", "-x  ", ",", "\"",
];
const RST_EXPLICIT: &[&str] = &[
    ".. ",
    "\n.. note::",
    "\n.. csv-table::",
    "\n.. list-table::",
    "\n.. code:: c",
    "\n.. glossary::",
    "\n.. _a:",
    "\n.. |a| replace:: ",
    "|a|",
    "\n.. [#] ",
    "\n__ ",
    "\n.. option:: ",
    "\n.. figure:: ",
    "\n.. toctree::",
    "\n.. c:function:: ",
    "\n.. role:: ",
    "\n.. only:: ",
    "\n.. math::",
    "\n   :lines: ",
    "\n   :name: ",
    ":ref:",
    "\n.. productionlist:: ",
    "\n.. ifconfig:: ",
    "\n.. sectnum::",
    "\n.. todo::",
    "\n.. todolist::",
    "\n.. rst-class:: a",
    "\n.. mermaid::",
    "\n.. digraph:: ",
    "\n.. own:: ",
    "\n.. |a| unicode:: x20\n   :trim:\n",
    "\n   :widths: ",
    "\n   :delim: ",
    ":own:",
];
const MYST: &[&str] = &[
    "\n",
    "\n",
    "\n\n",
    " ",
    "  ",
    "\t",
    "> ",
    "- ",
    ": ",
    ":::",
    "::::",
    "```",
    "~~~",
    "{note}",
    "{card}",
    "{tab-set}",
    "{eval-rst}",
    "{csv-table}",
    "{glossary}",
    "{include}",
    "{figure-md}",
    "{parsed-literal}",
    "{toctree}",
    "{only}",
    "{ref}",
    "{own}",
    "{productionlist}",
    "mermaid\nflowchart\n",
    "-->",
    "<div class=admonition>",
    "<p class=title>",
    "</p>",
    "</div>",
    "|-|-|",
    "[word][",
    "{samp}",
    "`",
    ":a: ",
    ":class:",
    "---",
    "(a)=",
    "% ",
    "+++",
    "^^^",
    "$",
    "$$",
    "\\begin{a}",
    "\\end{a}",
    "{{",
    "}}",
    "[",
    "]",
    "](",
    ")",
    "{.a}",
    "{",
    "}",
    "[^a]",
    "[^a]: ",
    "[a]: ",
    "<a href=",
    "<img srcset='",
    "<",
    ">",
    "\"",
    "'",
    "&amp;",
    "\\",
    "# ",
    "|",
    "*",
    "~",
    "é",
    "漢",
    "\u{a0}",
    "a",
    "http://a.b",
    "index.md",
];

/// `DOCSBUILD_FUZZ_PAGES` makes a longer run, and `DOCSBUILD_FUZZ_SEED` another one.
fn random_pages(suffix: &str, pieces: &[&str]) -> (Project, Vec<String>) {
    let setting = |name: &str, default: u64| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let mut random = Rng::with_seed(setting("DOCSBUILD_FUZZ_SEED", 1));
    let project = project("index.md", "# Home\n\n```{toctree}\n:glob:\n:hidden:\n\n*\n```\n");
    let mut page = |_| {
        let piece =
            |at| if random.u8(..5) == 0 { format!("w{at}w") } else { pieces[random.usize(..pieces.len())].to_owned() };
        format!("start\n\n{}", (0..40).map(piece).collect::<String>())
    };
    let pages: Vec<String> = (0..setting("DOCSBUILD_FUZZ_PAGES", 500)).map(&mut page).collect();
    pages.iter().enumerate().for_each(|(number, text)| project.write(&format!("docs/p{number}.{suffix}"), text));
    let outcome = project.run(&["build"]);
    assert!(outcome.status < 2, "{}", outcome.stderr);
    let panic = outcome.stderr.split("\n\n").find(|finding| finding.contains("[internal-error]"));
    assert_eq!(panic, None);
    (project, pages)
}

#[test]
fn random_markup_never_panics() {
    random_pages("md", MYST);
    random_pages("rst", &[RST, RST_EXPLICIT].concat());
}

/// Comments, targets and the addresses of links hide text on purpose, and are left out.
#[test]
fn random_rst_loses_no_words() {
    let pieces: Vec<_> = RST.iter().copied().filter(|piece| !["<", "_", "__"].contains(piece)).collect();
    let (project, pages) = random_pages("rst", &pieces);
    let records = project.records();
    for (number, text) in pages.iter().enumerate() {
        // A word that has become the name of a role is in a finding instead.
        let file = format!("docs/p{number}.rst");
        let unknown_roles = records.iter().filter(|it| it["file"] == *file && it["code"] == "unknown-role");
        let role_names: String = unknown_roles.map(|it| it["message"].to_string()).collect();
        let page = project.read(&format!("docs/_build/html/p{number}.html"));
        let (_, article) = page.split_once("<article").unwrap();
        for word in (0..40).map(|at| format!("w{at}w")).filter(|word| text.contains(word)) {
            assert!(article.contains(&word) || role_names.contains(&word), "{word} is lost from:\n{text}");
        }
    }
}
