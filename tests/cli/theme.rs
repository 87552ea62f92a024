//! What surrounds the content, and how a project changes it.

use crate::support::{Project, assert_holds, assert_lacks};

#[test]
fn users_text_stays_text() {
    let project = Project::new(&[
        ("docs/docsbuild.toml", "title = \"<b>\\\"{{ x }}\"\ncopyright = \"<b>\"\n"),
        ("docs/index.md", "# Home\n\n```{toctree}\n:caption: <b>\n\n\"<b> <a>\n```\n"),
        (
            "docs/a.md",
            "---\ndescription: '\"><b>'\n---\n# `<b>` {% if %}\n\n## `\"><b>`\n\n![\"><b\\>](a.md '\"><b>')\n\n```\"><b>\n<b>\n```\n",
        ),
    ]);
    for page in ["index.html", "a.html", "genindex.html"] {
        assert_lacks(&project.built(page), &["<b>"]);
    }
    assert_holds(&project.built("a.html"), &["{% if %}", "{{ x }}"]);
}

#[test]
fn a_project_overrides_blocks_and_whole_templates() {
    let settings = "[html]\nlogo = \"../logo.svg\"\naccent = \"#c2410c\"\ncss = [\"own.css\"]\nbase-url = \"https://example.org/sdk\"\n";
    let page = "{% extends \"docsbuild/page.html\" %}{% block head %}<meta name=\"name\" content=\"{{ page.name }}\">{% endblock %}";
    let project = Project::new(&[
        ("logo.svg", "<svg/>"),
        ("docs/own.css", ""),
        ("docs/docsbuild.toml", settings),
        ("docs/index.md", "# Home\n\n- a/b\n"),
        ("docs/a/b.md", "# B\n"),
        ("docs/_theme/page.html", page),
        ("docs/_theme/footer.html", "<footer>After {{ page.title }}</footer>"),
    ]);
    let wanted = [
        "content=\"a/b\"",
        "After B",
        "src=\"../_files/logo.svg\"",
        "--brand: #c2410c",
        "href=\"../own.css\"",
        "rel=\"canonical\" href=\"https://example.org/sdk/a/b.html\"",
    ];
    assert_holds(&project.built("a/b.html"), &wanted);
    assert_holds(&project.built("sitemap.xml"), &["<loc>https://example.org/sdk/a/b.html</loc>"]);
    assert_holds(&project.built("404.html"), &["href=\"https://example.org/sdk/_docsbuild/theme.css\""]);

    project.write("docs/_theme/footer.html", "\n{{ page.titel }}");
    project.run(&[]).expect(2, &["docs/_theme", "footer.html:2"]);
}

#[test]
fn a_large_flat_site_has_a_bounded_sidebar() {
    let project = Project::new(&[("docs/index.md", "# Home\n\n```{toctree}\n:glob:\n\n*\n```\n")]);
    (100..400).for_each(|number| project.write(&format!("docs/p{number}.md"), format!("# Page {number}\n")));
    let page = project.built("p250.html");
    assert_holds(&page, &["aria-current=\"page\">Page 250", "Page 240", "class=\"more\""]);
    assert_lacks(&page, &["Page 100", "Page 399"]);
}
