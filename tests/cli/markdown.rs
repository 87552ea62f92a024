//! Markdown and MyST, with the directives and roles that reST shares.

use crate::support::{Project, assert_holds, assert_lacks};

const ALL_EXTENSIONS: &str = "[syntax]\nnumber-figures = true\nextensions = [\"amsmath\", \"attrs_block\", \"attrs_inline\", \
    \"colon_fence\", \"deflist\", \"dollarmath\", \"fieldlist\", \"substitution\"]\n\n[substitutions]\ntea = \"*green*\"\n";

/// The content of a page that has no findings.
fn rendered(settings: &str, body: &str) -> String {
    let project = Project::new(&[
        ("docs/docsbuild.toml", settings),
        ("docs/index.md", &format!("# Home\n\n{body}\n")),
        ("docs/a.svg", ""),
        ("docs/a.c", "// one\nint two;\n// three\nint four;\n"),
    ]);
    assert_eq!(project.findings(), [""; 0], "{body}");
    project.article("index.html")
}

#[test]
fn githubs_additions() {
    let body = "| a | b |\n|--|--:|\n| 1 | 2 |\n\n- [x] done\n\n~~old~~ www.example.org, https://example.org/a_b_c.[^n]\n\n> [!TIP]\n> Warm it.\n\n[^n]: A note.";
    let wanted = [
        "<td class=\"right\">2</td>",
        "disabled checked> done",
        "<del>old</del>",
        "<a href=\"http://www.example.org\">",
        "<a href=\"https://example.org/a_b_c\">",
        "<a href=\"#n\" class=\"footnote-mark\">[1]</a>",
        "admonition tip",
    ];
    assert_holds(&rendered("", body), &wanted);
}

#[test]
fn plain_text_keeps_its_meaning_without_extensions() {
    let text = "Set $A/bin:$B, use --hip-trace, {{ tea }} and {braces}\n:field: here";
    assert_holds(
        &rendered("", &format!("{text}\n\n## Use {{braces}}\n\n---\nkey: value\n")),
        &[text, "Use {braces}", "key: value"],
    );
}

#[test]
fn myst_extensions() {
    let body = "{{ tea }} tea, $a^2$ [red]{.red} ![x](a.svg){w=40}\n\n$$\n- b\n$$ (sum)\n\nTerm\n: Meaning\n\n:Size: large\n\n{.wide}\nStyled\n\n% hidden\n{eq}`sum`";
    let page = rendered(ALL_EXTENSIONS, body);
    let wanted = [
        "<em>green</em> tea",
        "<math><msup>",
        "<span class=\"red\">red</span>",
        "style=\"width:40px;\"",
        "<math display=\"block\">",
        "<dt>Term</dt>",
        "<dl class=\"fields\">\n<dt>Size</dt>",
        "<div class=\"wide\">",
        "href=\"#equation-sum\">(1)</a>",
    ];
    assert_holds(&page, &wanted);
    assert_lacks(&page, &["hidden", "xx"]);
}

#[test]
fn fences_nest_and_share_definitions() {
    let body = "- :::::{note}\n  ::::{warning}\n  ---\n  class: own\n  ---\n  [a][site] [^n]\n  ~~~\n  x\n  ~~~\n  ::::\n  :::::\n\n```text\n:::{note}\n% kept\n```\n\n\
                [site]: https://example.org\n[^n]: Note.";
    assert_holds(
        &rendered("", body),
        &["admonition warning own", "href=\"https://example.org\"", "[1]</a>", "<code>x</code>", ":::{note}\n% kept"],
    );
}

#[test]
fn a_fence_in_a_comment_opens_nothing() {
    let page = rendered(
        "",
        "<!-- ```sh\nold\n```\n-->\n\n(z)=\n:::{tip} Warm\n:::\n\n```{contents}\n```\n\n[a](#z) [b](#contents)",
    );
    assert_holds(&page, &["admonition tip", "id=\"z\"", "id=\"contents\""]);
}

#[test]
fn listings() {
    let body = "```{literalinclude} a.c\n:start-after: one\n:end-before: four\n:lineno-match:\n:emphasize-lines: 2\n:caption: The *file*\n```";
    let page = rendered("", body);
    assert_holds(
        &page,
        &[
            "The <em>file</em>",
            "counter-set:line 1",
            "<span class=\"t\">int</span> two",
            "emphasized\"><span class=\"c\">// three",
        ],
    );
    assert_lacks(&page, &["one", "four"]);
}

#[test]
fn figures_and_tables_are_numbered_and_referred_to() {
    let body = "```{figure} a.*\n:name: lid\nThe lid\n```\n\n```{list-table} Sizes\n:name: sizes\n:header-rows: 1\n* - A\n* - 1\n```\n\n\
                ```{csv-table}\n:header: x, y\n1, \"2, \"\"3\"\"\"\n```\n\n{numref}`lid` {numref}`No. %s <sizes>` {ref}`lid` [](sizes)";
    let wanted = [
        "src=\"a.svg\"",
        "<th>A</th>",
        "<td>2, \"3\"</td>",
        "\"#lid\">Fig. 1<",
        ">No. 1<",
        "\"#lid\">The lid<",
        "\"#sizes\">Sizes<",
    ];
    assert_holds(&rendered(ALL_EXTENSIONS, body), &wanted);
}

#[test]
fn terms_options_and_small_roles() {
    let body = "```{glossary}\nLid\n  A cover.\n```\n\n```{program} brew\n```\n\n```{option} -t <n>, --time <n>\nHow long.\n```\n\n\
                {term}`lids <lid>` {option}`--time` {py:func}`~a.b` {kbd}`Esc` {menuselection}`A --> &B` {samp}`x{n}` {abbr}`SDK (kit)` {pep}`8` {download}`a.c` \\{kbd}`no`";
    let wanted = [
        "href=\"#term-Lid\">lids<",
        "href=\"#cmdoption-brew-time\"",
        "<code>b()</code>",
        "<kbd>Esc</kbd>",
        "A ‣ B",
        "<code>x<em>n</em></code>",
        "<abbr title=\"kit\">SDK</abbr>",
        "pep-0008/\">PEP 8",
        "href=\"a.c\"",
        "{kbd}<code>no</code>",
    ];
    assert_holds(&rendered("", body), &wanted);
}

#[test]
fn sphinx_design() {
    let body = "::::{grid} 1 1 2 2\n:::{grid-item-card} Title\n:link: index\n:link-type: doc\nHead\n^^^\nBody\n+++\nFoot\n:::\n::::\n\n\
                ::::{tab-set}\n:::{tab-item} A\n:sync: a\n:::\n:::{tab-item} B\n:selected:\n:::\n::::\n\n:::{dropdown} More\n:open:\n:::\n\n{bdg-info}`new` {octicon}`rocket`";
    let wanted = [
        "--md:50%",
        "card-header",
        "card-footer",
        "class=\"card-link\" href=\"index.html\"",
        "data-sync=\"a\"><label",
        "checked><label for=\"tabs-1-1\">B",
        " open><summary>More",
        "badge color-info",
        "<svg",
    ];
    assert_holds(&rendered("", body), &wanted);
}

#[test]
fn toctree_options() {
    let project = Project::new(&[
        (
            "docs/a.md",
            "# A\n\n## Inner\n\n### Deep\n\n```{toctree}\nc\n```\n\n```eval_rst\n.. toctree::\n   :glob:\n```\n",
        ),
        ("docs/b.md", "# B\n"),
        ("docs/c.md", "# C\n"),
    ]);
    let with = |options: &str| {
        project.write("docs/index.md", format!("# Home\n\n```{{toctree}}\n{options}\n\na\nSecond <b>\n```\n"));
        project.article("index.html")
    };
    assert_holds(&with(""), &["a.html#deep", "c.html", ">Second<"]);
    assert_lacks(&with(":maxdepth: 2"), &["Deep", "c.html"]);
    assert!(with(":titlesonly:").contains("c.html") && !with(":titlesonly:").contains("Inner"));
    assert_lacks(&with(":hidden:"), &["toctree"]);
    assert_holds(&with(":numbered: 2"), &["1.1. </span>Inner", "2. </span>Second", "\">Deep"]);
    with(":reversed:");
    assert_holds(&project.built("index.html"), &["rel=\"next\" href=\"b.html\""]);
    assert_eq!(project.article("a.html").matches("toctree").count(), 1);
}

#[test]
fn headings_have_sphinxs_ids_and_githubs() {
    let page = rendered("", "## 2. Set `max_depth`\n\n## Use\n\n## Use\n\n(own)=\n## Own\n\n## Größe");
    let ids = ["set-max-depth", "2-set-max_depth", "use", "use-1", "id1", "own", "id2", "grosze", "größe"];
    for id in ids {
        assert_eq!(page.matches(&format!(" id=\"{id}\"")).count(), 1, "{id} in {page}");
    }
}
