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

#[test]
fn every_page_has_one_pager_whatever_is_overridden() {
    let overrides = [
        ("footer.html", "<footer>Own</footer>"),
        ("footer.html", "<nav class=\"pager\">{% if page.next %}{{ page.next.title }}{% endif %}</nav>"),
        ("page.html", "{% extends \"docsbuild/page.html\" %}{% block footer %}Own{% endblock %}"),
        ("page.html", "{{ content }}{% include \"footer.html\" %}"),
        ("own.css", ""),
    ];
    for (name, template) in overrides {
        let project = Project::new(&[("docs/index.md", "# Home\n\n- a\n"), ("docs/a.md", "# A\n")]);
        project.write(&format!("docs/_theme/{name}"), template);
        assert_eq!(project.built("index.html").matches("class=\"pager\"").count(), 1, "{template}");
    }
}

#[test]
fn a_page_without_a_title_gets_one() {
    let project = Project::new(&[
        ("docs/docsbuild.toml", "title = \"Kettle\"\n"),
        ("docs/index.md", "From the README.\n\n## Features\n\n```{toctree}\nFirst steps <a>\n```\n"),
        ("docs/a.md", "Only text.\n"),
    ]);
    assert_holds(
        &project.built("index.html"),
        &["<title>Kettle</title>", ">Kettle</h1>", "href=\"#features\">Features"],
    );
    assert_holds(&project.built("a.html"), &[">First steps</h1>", "Previous</small> Kettle"]);
}

#[test]
fn a_shared_link_has_a_title_a_description_and_a_picture() {
    let long =
        format!("# Long\n\n[![badge](card.png)](index.md)\n\nSee [](index.md) for \"{}\".\n", "more words ".repeat(30));
    let project = Project::new(&[
        ("docs/docsbuild.toml", "[html]\nbase-url = \"https://example.org/sdk/\"\npreview-image = \"card.png\"\n"),
        ("docs/card.png", ""),
        (
            "docs/index.md",
            "---\ndescription: Its own.\nmyst:\n  html_meta:\n    property=og:title: Shared\n---\n# Home\n\n- long\n",
        ),
        ("docs/long.md", &long),
    ]);
    let tags = |page: &str| -> Vec<String> {
        project.built(page).lines().filter(|line| line.starts_with("<meta ")).skip(2).map(String::from).collect()
    };
    let wanted = [
        r#"<meta name="description" content="Its own.">"#,
        r#"<meta property="og:title" content="Shared">"#,
        r#"<meta property="og:type" content="website">"#,
        r#"<meta property="og:site_name" content="Home">"#,
        r#"<meta property="og:description" content="Its own.">"#,
        r#"<meta property="og:url" content="https://example.org/sdk/index.html">"#,
        r#"<meta property="og:image" content="https://example.org/sdk/card.png">"#,
        r#"<meta name="twitter:card" content="summary_large_image">"#,
    ];
    assert_eq!(tags("index.html"), wanted);
    let description = format!("See Home for &quot;{}more…", "more words ".repeat(16));
    assert_eq!(tags("long.html")[0], format!("<meta name=\"description\" content=\"{description}\">"));
}

#[test]
fn conf_py_gives_both_logos() {
    for options in [
        "{'light_logo': 'a.svg', 'dark_logo': 'b.svg'}",
        "{'logo': {'image_light': '_static/a.svg', 'image_dark': '_static/b.svg'}}",
    ] {
        let conf = format!("html_static_path = ['_static']\nhtml_theme_options = {options}\n");
        let project = Project::new(&[
            ("docs/conf.py", &conf),
            ("docs/index.rst", "Home\n====\n"),
            ("docs/_static/a.svg", ""),
            ("docs/_static/b.svg", ""),
        ]);
        let wanted = ["class=\"only-light\" src=\"_static/a.svg\"", "class=\"only-dark\" src=\"_static/b.svg\""];
        assert_holds(&project.built("index.html"), &wanted);
    }
}

#[test]
fn llms_txt_is_written_when_asked_for_and_yields_to_the_projects_own() {
    let project = Project::new(&[("docs/index.md", "# Home\n")]);
    assert_lacks(&project.built("index.html"), &["text/markdown"]);
    assert!(!project.has("docs/_build/html/llms.txt"));

    project.write("docs/conf.py", "rocm_docs_generate_llms = True\nhtml_extra_path = ['llms.txt']\n");
    project.write("docs/llms.txt", "Own");
    assert_eq!(project.built("llms.txt"), "Own");
    assert_eq!(project.built("llms-full.txt"), "Source: index.html\n\n# Home\n");
    assert_holds(&project.built("index.html"), &["type=\"text/markdown\" href=\"index.html.md\""]);
}
