//! What is honoured of a `conf.py`, and what is said about the rest.

use crate::support::{Outcome, Project, assert_holds, assert_lacks};

fn with_conf(conf: &str) -> Project {
    Project::new(&[("docs/index.md", "# Home\n"), ("docs/conf.py", conf)])
}

fn notes(project: &Project) -> Vec<String> {
    let outcome = project.run(&["check", "--strict"]);
    outcome.expect(0, &[]);
    outcome.stderr.lines().filter_map(|line| line.strip_prefix("note: docs/conf.py:")).map(String::from).collect()
}

#[test]
fn lists_and_dictionaries_are_changed_as_python_would() {
    let project = with_conf(
        "exclude_patterns = ['kept.md']\nexclude_patterns.insert(0, 'a.md')\nexclude_patterns.remove('kept.md')\n\
         more = ['b.md']\nexclude_patterns = [*exclude_patterns, *more, '[c.md', '{d}.md']\n\
         myst_enable_extensions = ['substitution']\nmyst_substitutions = dict(a='one', gone='x')\n\
         myst_substitutions['b'] = '%s and %d' % ('two', 3)\nmyst_substitutions.update(c='{}{x}'.format('fo', x='ur'))\n\
         myst_substitutions.setdefault('a', 'other')\ndel myst_substitutions['gone']\n\
         extlinks = {'bug': ['https://example.org/old/%s', None]}\nextlinks['bug'][0] = 'https://example.org/new/%s'\n\
         project = compute()\nproject, author = 'Kettle', 'Us'\ntags.add('inside')\n",
    );
    project.write("docs/index.md", "# Home\n\n{{a}}, {{b}}, {{c}}, {bug}`7`\n\n```{only} inside\nTagged\n```\n");
    for name in ["a", "b", "[c", "{d}"] {
        project.write(&format!("docs/{name}.md"), "");
    }
    assert_eq!(notes(&project), [""; 0]);
    assert_holds(&project.built("index.html"), &["one, two and 3, four", "example.org/new/7", "Kettle", "Tagged"]);
    project.write("docs/kept.md", "# Kept\n");
    assert_eq!(project.findings(), ["unindexed-page docs/kept.md:1:1"]);
}

#[test]
fn a_value_that_python_might_change_is_called_computed() {
    for (conf, line) in [
        ("exclude_patterns = []\nexclude_patterns.append(find())\n", 2),
        ("exclude_patterns = ['a']\nexclude_patterns.pop()\n", 2),
        ("some = ['a', find()]\nexclude_patterns = some\n", 2),
        ("some = []\nif find():\n    some.append('a')\nexclude_patterns = some\n", 4),
        ("try:\n    import a\nexcept ImportError:\n    exclude_patterns = ['a']\n", 4),
        ("exclude_patterns = [*find()]\n", 1),
    ] {
        let note = "`exclude_patterns` is computed, and conf.py is never run; set `exclude` in docsbuild.toml";
        assert_eq!(notes(&with_conf(conf)), [format!("{line}: {note}")], "{conf}");
    }
}

#[test]
fn the_copyright_has_the_year_of_the_build() {
    for value in ["'2020-%Y, Us'", "f'2020-{date.today().year}, Us'", "'2020-%s, Us' % time.strftime('%Y')"] {
        let project = with_conf(&format!("copyright = {value}\n"));
        let outcome = Outcome::of(project.command(&["build"]).env("SOURCE_DATE_EPOCH", "1700000000"));
        assert_lacks(&outcome.stderr, &["note"]);
        assert_holds(&project.read("docs/_build/html/index.html"), &["2020-2023, Us"]);
        project.run(&["init"]).expect(0, &[]);
        assert_holds(&project.read("docs/docsbuild.toml"), &["copyright = \"2020-%Y, Us\""]);
    }
}

#[test]
fn include_patterns_and_source_suffix_choose_the_pages() {
    let project = with_conf("include_patterns = ['index.*', 'guide/**']\n");
    project.write("docs/stray.md", "# Stray\n");
    project.write("docs/guide/deep/a.md", "# A\n");
    assert_eq!(project.findings(), ["unindexed-page docs/guide/deep/a.md:1:1"]);

    let project = with_conf("source_suffix = {'.md': 'markdown', '.txt': 'restructuredtext'}\n");
    project.write("docs/stray.rst", "Stray\n=====\n");
    project.write("docs/a.txt", "A\n=\n");
    assert_eq!(project.findings(), ["unindexed-page docs/a.txt:1:1"]);
}

#[test]
fn what_would_change_the_site_and_does_not_gets_a_note() {
    let project = with_conf(
        "from common import *\n\
         extensions = ['myst_parser',\n  'sphinx_sitemap']\n\
         html_theme = 'furo'\ntemplates_path = ['_templates']\n\
         sitemap_url_scheme = '{link}'\nadd_module_names = False\n\
         shutil.copy('../README.md', 'readme.md')\n\
         def setup(app):\n    app.add_css_file('own.css')\n    app.connect('source-read', rewrite)\n\
         html_static_path = ['_static']\n",
    );
    project.write("docs/_templates/page.html", "");
    project.write("docs/_static/own.css", "");
    let step = "a `[[step]]` in docsbuild.toml can make files";
    assert_eq!(
        notes(&project),
        [
            "4: docsbuild has its own theme, and ignores `html_theme`, `templates_path` (line 5); the manual's \"Theme\" says how to change it",
            "6: docsbuild does not read `sitemap_url_scheme`, `add_module_names` (line 7)",
            "3: docsbuild runs no extension, and lacks `sphinx_sitemap`",
            &format!("11: `setup()` is never run, nor its `app.connect('source-read', rewrite)`; {step}"),
            &format!("8: conf.py is never run, nor its `shutil.copy('../README.md', 'readme.md')`; {step}"),
            "1: conf.py is never run, nor its `from common import *`; put what that sets in docsbuild.toml",
        ]
    );
    assert_holds(&project.built("index.html"), &["href=\"_static/own.css\""]);
}

#[test]
fn what_changes_nothing_gets_no_note() {
    let project = with_conf(
        "import sys\nsys.path.insert(0, '.')\nname = 'Kettle'\nproject = f'{name} SDK'\nneeds_sphinx = '4'\n\
         extensions = ['breathe', 'sphinx_rtd_theme']\ntemplates_path = ['_templates']\nhtml_show_sphinx = False\n\
         html_theme_options = {'repository_url': 'https://example.org/r'}\nhtml_sidebars = {}\nepub_title = project\n\
         latex_elements = {'preamble': read()}\nsource_encoding = 'utf-8'\nsubprocess.call('doxygen')\n\
         def setup(app):\n    '''Nothing.'''\n    app.connect('builder-inited', run_doxygen)\n    return {}\n",
    );
    assert_eq!(notes(&project), [""; 0]);
}

#[test]
fn a_conf_py_of_great_depth_ends_with_a_verdict() {
    let deep = [
        format!("a = {}{}", "[".repeat(60_000), "]".repeat(60_000)),
        format!("a = {}1", "-".repeat(120_000)),
        format!("a = 'a'{}", "+'a'".repeat(30_000)),
        format!("a = b{}", ".parent".repeat(18_000)),
        format!("a = {}'x'{}", "'{0}{0}'.format(".repeat(190), ")".repeat(190)),
        format!("a = []\n{}", "a = [a, a]\n".repeat(10_000)),
    ];
    for conf in deep {
        let status = with_conf(&conf).run(&["check"]).status;
        assert!(status == 0 || status == 2, "{}", &conf[..20]);
    }
}
