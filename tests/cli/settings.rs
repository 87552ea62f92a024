//! `docsbuild.toml`, `conf.py` and `_toc.yml`.

use std::io::Read;

use crate::support::{Project, assert_holds, assert_lacks};

#[test]
fn an_unknown_key_offers_the_near_one() {
    let project = Project::new(&[("docs/index.md", "# Home\n"), ("docs/docsbuild.toml", "\ntitel = \"A\"\n")]);
    project.run(&["check"]).expect(2, &["unknown key `titel`", "docs/docsbuild.toml:2:1", "did you mean `title`?"]);
    project.write("docs/docsbuild.toml", "[check]\nbroken-lnk = \"allow\"\n");
    project.run(&["check"]).expect(2, &["did you mean `broken-link`?"]);
    project.write("docs/docsbuild.toml", "title = “A”\n");
    project.run(&["check"]).expect(2, &["docs/docsbuild.toml:1:9"]);
}

#[test]
fn conf_py_is_read_but_never_run() {
    let conf = "import os\nopen('ran', 'w')\nname = 'Kettle'\nproject = name + ' SDK'\ncopyright = f'{year()}, Us'\n\
                master_doc = 'contents'\nexclude_patterns = ['drafts']\nexclude_patterns += ['**.old.md']\n\
                html_static_path = ['static']\nhtml_css_files = ['own.css']\ntemplates_path = ['_templates']\n\
                extlinks = {'bug': ('https://example.org/%s', 'bug %s')}\nsuppress_warnings = ['myst.role_unknown']\n";
    let project = Project::new(&[
        ("VERSION", "1.2.3\n"),
        ("docs/conf.py", conf),
        ("docs/contents.md", "# Home\n\n{bug}`7` {odd}`x`\n"),
        ("docs/drafts/a.md", ""),
        ("docs/b/c.old.md", ""),
        ("docs/static/own.css", "p {}"),
        ("docs/_templates/page.html", "{% extends '!page.html' %}"),
    ]);
    project.run(&["check", "--strict"]).expect(0, &["docs/conf.py:5: `copyright` is computed", "set `copyright`"]);
    let page = project.built("contents.html");
    assert_holds(
        &page,
        &["Kettle SDK", "1.2.3", "href=\"_static/own.css\"", "<a href=\"https://example.org/7\">bug 7</a>"],
    );
    assert!(project.has("docs/_build/html/_static/own.css") && !project.has("ran"));

    project.write("docs/docsbuild.toml", "title = \"Urn\"\ncopyright = \"Us\"\n");
    assert_lacks(&project.run(&["check"]).stderr, &["computed"]);
    assert_holds(&project.built("contents.html"), &["Home · Urn", "bug 7"]);
}

#[test]
fn a_version_file_may_have_comments_and_a_number_a_line() {
    let project = Project::new(&[("VERSION", "#MAJOR\n5\n#MINOR\n7\n"), ("docs/index.md", "# Home\n")]);
    assert_holds(&project.built("index.html"), &[">5.7<"]);
}

#[test]
fn an_external_toc_gives_order_titles_and_variables() {
    let toc = "root: index\nsubtrees:\n  - caption: Use\n    entries:\n      - file: b.md\n        title: Second\n        entries:\n          - glob: more/*\n\
               \x20     - url: ${url}/tree/{branch}\n        title: Source\n      - url: ${project:hip}\n      - file: gone\n";
    let project = Project::new(&[
        ("docs/conf.py", "extensions = ['rocm_docs']\n"),
        ("docs/docsbuild.toml", "repository = \"https://example.org/r\"\nbranch = \"next\"\n"),
        ("docs/.sphinx/_toc.yml.in", toc),
        ("docs/index.rst", "Home\n====\n"),
        ("docs/a.md", "# A\n"),
        ("docs/b.md", "# B\n"),
        ("docs/more/c.md", "# C\n"),
    ]);
    let expected = [
        "unresolved-reference docs/.sphinx/_toc.yml.in:11:14",
        "missing-page docs/.sphinx/_toc.yml.in:12:15",
        "unindexed-page docs/a.md:1:1",
    ];
    assert_eq!(project.findings(), expected);
    let page = project.built("b.html");
    assert_holds(
        &page,
        &[
            "rel=\"next\" href=\"more/c.html\"",
            ">Second<",
            "class=\"caption\">Use<",
            "href=\"https://example.org/r/tree/next\"",
        ],
    );
    assert_holds(&page, &["https://example.org/r/edit/next/docs/b.md"]);
    assert_lacks(&page, &["project:"]);

    project.write("docs/.sphinx/_toc.yml.in", "root: index\nentries:\n  - fiel: a\n");
    project.run(&["check"]).expect(2, &["_toc.yml.in:3:5", "fiel"]);
}

#[test]
fn the_inventory_lists_pages_labels_and_terms() {
    let project = Project::new(&[("docs/index.md", "(start)=\n# Home\n\n```{glossary}\nTea Pot\n  A vessel.\n```\n")]);
    project.run(&[]).expect(0, &[]);
    let bytes = &project.files("docs/_build/html")["objects.inv"];
    let mut parts = bytes.splitn(5, |byte| *byte == b'\n');
    assert_eq!(parts.next().unwrap(), b"# Sphinx inventory version 2");
    let mut lines = String::new();
    flate2::read::ZlibDecoder::new(parts.last().unwrap()).read_to_string(&mut lines).unwrap();
    assert_holds(
        &lines,
        &[
            "index std:doc -1 index.html Home\n",
            "start std:label -1 index.html#start Home\n",
            "Tea Pot std:term -1 index.html#term-Tea-Pot -\n",
        ],
    );
}

#[test]
fn an_error_in_the_settings_has_its_own_line() {
    let project = Project::new(&[("docs/index.md", "# Home\n")]);
    for (setting, place, message) in [
        ("exclude = [\n  'ok',\n  '[a',\n]", "4:3", "the pattern `[a` is not valid"),
        ("include = ['[a']", "2:12", "the pattern `[a` is not valid"),
        ("root-page = 'nope'", "2:13", "looked for nope.md"),
        ("toc = 'nope'", "2:7", "no file is named `nope`"),
        ("project-root = 'nope'", "2:16", "at or above the docs folder"),
        ("version-file = 'nope'", "2:16", "no file is named `nope`"),
        ("html.accent = 'red; x'", "2:15", "must be a CSS colour"),
        ("[variants.a]\nexclude = ['[a']", "3:12", "the pattern `[a` is not valid"),
        ("[variants.html]", "2:", "cannot have a folder of that name"),
        ("[api]\ndoxyfile = 'nope'", "3:12", "no file is named `nope`"),
        ("[api.projects.a]\ndoxyfile = 'nope'", "3:12", "no file is named `nope`"),
        ("[[step]]\nname = 'a'\nrun = ['a']\n[[step]]\nname = 'a'\nrun = ['a']", "6:8", "is defined twice"),
    ] {
        project.write("docs/docsbuild.toml", format!("# nope [a [api] name = 'a'\n{setting}\n"));
        project.run(&["check"]).expect(2, &[&format!("docs/docsbuild.toml:{place}"), message]);
    }

    project.write("docs/docsbuild.toml", "# nope\n[html]\ntheme = 'nope'\nstatic = ['nope']\ncss = ['nope']\n");
    let expected = [
        "invalid-setting docs/docsbuild.toml:3:9",
        "invalid-setting docs/docsbuild.toml:4:11",
        "missing-file docs/docsbuild.toml:5:8",
    ];
    assert_eq!(project.findings(), expected);

    project.write("docs/docsbuild.toml", "");
    project.write("docs/_theme/page.html", "{# {% extends \"nope.html\" %} #}\n{% extends \"nope.html\" %}\n");
    project.run(&["build"]).expect(2, &["no template is named `nope.html`", "docs/_theme/page.html:2:1"]);
    project.write("docs/conf.py", "# root_doc = 'nope'\nroot_doc = 'nope'\n");
    project.run(&["check"]).expect(2, &["docs/conf.py:2:1", "looked for nope.md"]);
}

#[test]
fn the_command_line_wins_over_the_files() {
    let project = Project::new(&[
        ("docs/index.md", "# Home\n\n{{ a.b }}\n"),
        ("docs/draft.md", "# Draft\n"),
        ("docs/docsbuild.toml", "title = 'Usual'\nversion-file = 'nope'\n"),
        ("build/other.toml", "title = 'Other'\nexclude = ['draft.md']\n"),
    ]);
    let page = || project.read("docs/_build/html/index.html");
    let settings = ["--set", "version=1.10", "--set=exclude=[\"draft.md\"]", "--set", "title=A = \"B\""];
    project.run(&[&["build"], &settings[..]].concat()).expect(0, &[]);
    assert_holds(&page(), &[">1.10<", "A = &quot;B&quot;"]);
    project.run(&[&settings[..], &["check"]].concat()).expect(0, &[]);
    project.run(&["--config", "build/other.toml"]).expect(0, &[]);
    assert_holds(&page(), &["Other"]);

    for (arguments, message) in [
        (["--set", "titel=A"], "did you mean `title`?"),
        (["--set", "title"], "this is not KEY=VALUE"),
        (["--set", "exclude=a"], "expected a list"),
        (["--set", "toc=nope"], "--> --set:1:1"),
        (["--config", "nope.toml"], "cannot read `nope.toml`, which --config names"),
    ] {
        project.write("docs/docsbuild.toml", "");
        project.run(&[&["check"], &arguments[..]].concat()).expect(2, &[message]);
    }
    project.run(&["--set", "title=A", "check", "--set", "version=1"]).expect(2, &["on the same side"]);
}
