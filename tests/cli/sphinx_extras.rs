//! The less usual directives and settings of Sphinx and MyST.

use crate::support::{Project, assert_holds, assert_lacks};

#[test]
fn a_grammar_links_its_rules() {
    let page = "Home\n====\n\n.. productionlist:: tea\n   brew: `leaf` (\"+\" `leaf`)*\n       : | `WATER`\n   \
        leaf: \"green\"\n";
    let project = Project::new(&[("docs/index.rst", page)]);
    assert_eq!(project.findings(), [""; 0]);
    let wanted = [
        "<strong>brew</strong> ::= <a href=\"#grammar-token-tea-leaf\">leaf</a> (",
        "\n         | WATER\n<span id=\"grammar-token-tea-leaf\"></span><strong>leaf</strong> ::= ",
    ];
    assert_holds(&project.article("index.html"), &wanted);
}

#[test]
fn a_list_of_todos_leads_to_each() {
    let project = Project::new(&[
        ("docs/index.md", "# Home\n\n```{todolist}\n```\n\n```{toctree}\nparts/lid\n```\n"),
        ("docs/parts/lid.md", "# Lid\n\n```{todo}\nDraw the *hinge*.\n```\n\n```{todo}\n:name: seal\nName it.\n```\n"),
    ]);
    project.run(&["--strict"]).expect(0, &[]);
    let wanted = ["<a href=\"parts/lid.html#id1\">Lid</a>: Draw the hinge.", "lid.html#seal\">Lid</a>: Name it."];
    assert_holds(&project.article("index.html"), &wanted);
    assert_holds(&project.article("parts/lid.html"), &["id=\"id1\""]);
    project.write("docs/docsbuild.toml", "[syntax]\nshow-todos = false\n");
    assert_lacks(&project.article("index.html"), &["hinge"]);
}

fn with_condition(condition: &str) -> Project {
    let settings = "version = \"2.1\"\n[syntax.config-values]\nstage = \"beta\"\nlevel = 3\ninternal = false\n\
        [variants.final]\nsubstitutions = { stage = \"final\" }\n";
    let page = format!("Home\n====\n\n.. ifconfig:: {condition}\n\n   Steam.\n");
    Project::new(&[("docs/docsbuild.toml", settings), ("docs/index.rst", &page)])
}

#[test]
fn ifconfig_follows_its_condition() {
    for (condition, holds) in [
        ("stage in ('alpha', 'beta')", true),
        ("stage != \"beta\"", false),
        ("internal", false),
        ("not internal and 1 < level <= 3", true),
        ("release.startswith('1.') or 'lph' in stage", false),
    ] {
        let project = with_condition(condition);
        assert_eq!(project.findings(), [""; 0], "{condition}");
        assert_eq!(project.article("index.html").contains("Steam."), holds, "{condition}");
    }
    let project = with_condition("stage == 'beta'");
    project.run(&["build", "--variant", "final"]).expect(0, &[]);
    assert_lacks(&project.read("docs/_build/final/html/index.html"), &["Steam."]);
}

#[test]
fn a_condition_that_cannot_be_worked_out_shows_the_content() {
    for (condition, words) in [("stgae", "`stgae` has no value"), ("len(stage)", "cannot work out"), ("((", "cannot")] {
        let project = with_condition(condition);
        project.run(&[]).expect(0, &[words, "index.rst:4:15"]);
        assert_holds(&project.article("index.html"), &["Steam."]);
    }
}

#[test]
fn sectnum_numbers_the_sections_of_its_page() {
    let page = ".. sectnum::\n   :start: 4\n   :depth: 2\n   :prefix: <A>\n\nHome\n====\n\nLid\n---\n\nHinge\n~~~~~\n\n\
        Base\n----\n\nSee Lid_.\n";
    let project = Project::new(&[("docs/index.rst", page)]);
    assert_eq!(project.findings(), [""; 0]);
    let article = project.article("index.html");
    assert_holds(&article, &["&lt;A&gt;4. </span>Home", "4.1. </span>Lid", "4.2. </span>Base", "\"hinge\">Hinge"]);
}

#[test]
fn numbers_take_the_projects_format() {
    let project = Project::new(&[
        ("docs/docsbuild.toml", "[syntax]\nnumber-figures = true\nnumber-formats = { figure = \"<Bild> %s:\" }\n"),
        ("docs/index.md", "# Home\n\n```{figure} lid.svg\n:name: lid\nThe lid.\n```\n\nSee {numref}`lid`\n"),
        ("docs/lid.svg", "<svg/>"),
    ]);
    assert_holds(&project.article("index.html"), &["\"number\">&lt;Bild&gt; 1: </span>", "#lid\">&lt;Bild&gt; 1:</a>"]);
}

#[test]
fn an_admonition_may_be_html_and_a_fence_a_directive() {
    let page = "# Home\n\n<div class=\"admonition tip\" name=\"hot\">\n<p class=\"title\">Mind the **lid**</p>\n\
        <p>It is *hot*.</p>\n<p>See [](lost.md).</p>\n</div>\n\n[](#hot)\n\n```warning\nSteam.\n```\n\n\
        <div class=\"other\">*raw*</div>\n";
    let settings = "[syntax]\nextensions = [\"html_admonition\"]\nfence-directives = [\"warning\"]\n";
    let project = Project::new(&[("docs/index.md", page), ("docs/docsbuild.toml", settings)]);
    assert_eq!(project.findings(), ["broken-link docs/index.md:6:8"]);
    let wanted = [
        "<p class=\"title\">Mind the <strong>lid</strong></p>\n<p>It is <em>hot</em>.</p>",
        "<a href=\"#hot\">Mind the lid</a>",
        "<div class=\"admonition warning\">",
        "*raw*",
    ];
    assert_holds(&project.article("index.html"), &wanted);
}

#[test]
fn conf_py_gives_formats_fences_and_values() {
    let conf = "extensions = ['myst_parser', 'sphinx.ext.ifconfig']\nnumfig = True\nstage = 'beta'\n\
        numfig_format = {'table': 'Tab. %s'}\nmyst_fence_as_directive = {'note'}\n\
        def setup(app):\n    app.add_config_value('stage', '', 'env')\n    app.add_config_value('inner', None, 'env')\n    \
        app.add_config_value('parts', [None], 'env')\n";
    let page = "# Home\n\n```{ifconfig} stage == 'beta' and inner is None\nSteam.\n```\n\n```note\nHot.\n```\n\n\
        ```{csv-table} Sizes\na,b\n```\n";
    let project = Project::new(&[("docs/conf.py", conf), ("docs/index.md", page)]);
    assert_lacks(&project.run(&["check"]).stderr, &["note:", "warning"]);
    assert_holds(&project.article("index.html"), &["Steam.", "admonition note", "Tab. 1"]);
    project.run(&["init"]).expect(0, &[]);
    std::fs::remove_file(project.path("docs/conf.py")).unwrap();
    assert_holds(&project.article("index.html"), &["Steam.", "admonition note", "Tab. 1"]);
}
