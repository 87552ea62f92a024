//! A project's own roles and directives.

use crate::support::{Project, assert_holds, assert_lacks};

/// With the settings and the template that the manual shows.
fn as_in_manual(file: &str, page: &str) -> Project {
    let manual = include_str!("../../docs/extending.md");
    let block = |opening: &str, closing: &str| manual.split_once(opening).unwrap().1.split_once(closing).unwrap().0;
    Project::new(&[
        ("docs/docsbuild.toml", block("```toml\n", "```\n")),
        ("docs/_markup/caveat.tera", block("````jinja\n", "````\n")),
        ("docs/kettle_fill.md", "---\norphan: true\n---\n# Fill\n"),
        (&format!("docs/{file}"), page),
    ])
}

fn with_settings(settings: &str, body: &str) -> Project {
    Project::new(&[("docs/docsbuild.toml", settings), ("docs/index.md", &format!("# Home\n\n{body}\n"))])
}

#[test]
fn the_manuals_examples_work_in_rst() {
    let page = "Home\n====\n\n:man:`stat(2)`, :symbol:`kettle_fill()` and :symbol:`it <kettle_fill>`.\n\n\
        .. refcounting:: borrow\n\n.. caveat:: It is ``hot``.\n   :since: 2.1\n\n   - Wait.\n\n   .. caveat::\n\n      Inner.\n";
    let project = as_in_manual("index.rst", page);
    assert_eq!(project.findings(), [""; 0]);
    let wanted = [
        "<a href=\"https://man7.org/linux/man-pages/man2/stat.2.html\">stat(2)</a>, ",
        "<a href=\"kettle_fill.html\"><code>kettle_fill()</code></a>",
        "<a href=\"kettle_fill.html\"><code>it</code></a>",
        "<p><em>Return value: Borrowed reference.</em></p>",
        "Caveat since 2.1</p>\n<p>It is <code>hot</code>.</p>\n<ul>\n<li>Wait.</li>",
        "Caveat</p>\n<p>Inner.</p>\n</div>\n</div>",
    ];
    assert_holds(&project.article("index.html"), &wanted);
}

#[test]
fn findings_point_at_the_use_or_into_the_content() {
    let page = "# Home\n\nSee {symbol}`gone`.\n\n````{caveat}\n:snice: 2\n\n```c\nint x;\n```\n\nSee [](lost.md).\n````\n\n\
        ```{refcounting} new\nWords.\n```\n\n{man}`stat`\n";
    let wanted = [
        "broken-link docs/index.md:3:5",
        "unknown-option docs/index.md:6:2",
        "broken-link docs/index.md:12:5",
        "invalid-syntax docs/index.md:16:1",
        "invalid-syntax docs/index.md:19:1",
    ];
    let project = as_in_manual("index.md", page);
    assert_eq!(project.findings(), wanted);
    project.run(&[]).expect(1, &["did you mean `since`?", "the template of `roles.man` failed", "docsbuild.toml:1"]);
}

#[test]
fn an_authors_text_stays_text_wherever_it_is_printed() {
    let settings = r#"
        [roles.all]
        template = '*{{ text }}* `{{ text }}` [{{ text }}](https://example.org/{{ text }}) <b title="{{ text }}">{{ text }}</b> {samp}`{{ text }}`'
        [roles.marked]
        template = '[{{ text | safe }}]{.red}'
        [directives.listing]
        template = "- ```{code-block} {{ argument }}\n  {{ content }}\n  ```\n\n```\n{{ content }}\n```"
    "#;
    let body = "{all}``a]) *b* `c` \"<i>``\n\n{marked}`**hot**`\n\n````{listing} text\n```\n# <x>\n````";
    let project = with_settings(settings, body);
    assert_eq!(project.findings(), [""; 0]);
    let (article, text) = (project.article("index.html"), "a]) *b* `c` \"&lt;i&gt;");
    for (before, after) in [("<em>", "</em>"), ("</em> <code>", "</code>"), ("\">", "</a>"), ("</b> <code>", "</code>")]
    {
        assert_holds(&article.replace("&quot;", "\""), &[&format!("{before}{text}{after}")]);
    }
    assert_holds(
        &article,
        &["title=\"a]) *b* `c` &#34;&#60;i&#62;\"", "<span class=\"red\"><strong>hot</strong></span>"],
    );
    assert_eq!(article.matches("<code>```\n# &lt;x&gt;</code>").count(), 2, "{article}");
    assert!(article.is_ascii(), "{article}");
}

#[test]
fn a_template_that_recurses_or_never_ends_is_stopped() {
    let settings = "[roles.a]\ntemplate = '{b}`{{ text }}x`'\n[roles.b]\ntemplate = '{a}`{{ text }}`'\n\
        [directives.twice]\ntemplate = \"{{ content }}\\n\\n{{ content }}\"\n\
        [roles.long]\ntemplate = '{% for i in range(end=99999) %}{% for j in range(end=99999) %}{{ text }}{% endfor %}{% endfor %}'\n";
    with_settings(settings, "{a}`x`").run(&[]).expect(1, &["include-cycle", "`roles.a` → `roles.b` → `roles.a`"]);
    with_settings(settings, &format!("{{long}}`{}`", "x".repeat(999))).run(&[]).expect(0, &["its output is too long"]);
    let nested =
        (3..40).fold("x".repeat(999), |inner, length| format!("{0}{{twice}}\n{inner}\n{0}", "`".repeat(length)));
    with_settings(settings, &nested).run(&[]).expect(1, &["limit-exceeded"]);
}

#[test]
fn a_faulty_definition_is_refused_at_its_line() {
    with_settings("\n[roles.a]\ntemplate = '{{ text'", "").run(&[]).expect(2, &["docsbuild.toml:3:", "not valid"]);
    with_settings("\n[roles.a]\n", "").run(&[]).expect(2, &["docsbuild.toml:2:", "either `template` or `file`"]);
    let project = with_settings("[directives.a]\nfile = 'a.tera'", "");
    project.run(&[]).expect(2, &["docsbuild.toml:2:", "no file is named `a.tera`"]);
    project.write("docs/a.tera", "Fine.\n{% if %}\n");
    project.run(&[]).expect(2, &["a.tera:2:"]);
}

#[test]
fn the_finding_for_an_unknown_name_shows_lines_that_define_it() {
    let project = with_settings("", "{my:role}`a`\n\n```{aside-note}\nb\n```");
    let mut settings = String::new();
    for record in project.records() {
        settings += &format!("{}\n", record["help"].as_str().unwrap().split_once(":\n").unwrap().1);
    }
    project.write("docs/docsbuild.toml", settings);
    assert_eq!(project.findings(), [""; 0]);
}

#[test]
fn the_preview_follows_a_templates_file() {
    let project = as_in_manual("index.md", "# Home\n\n```{caveat}\nHot.\n```\n");
    let server = project.start(&["serve", "--port", "0"]);
    project.write("docs/_markup/caveat.tera", "Beware: {{ content }}");
    assert!(crate::support::becomes(|| server.get("/index.html").contains("<p>Beware: Hot.</p>")));
}

#[test]
fn mv_leaves_the_use_of_a_template_as_it_is() {
    let project = as_in_manual("index.md", "# Home\n\n{symbol}`kettle_fill`\n");
    project.run(&["mv", "docs/kettle_fill.md", "docs/pour.md"]);
    assert_lacks(&project.read("docs/index.md"), &["pour"]);
}
