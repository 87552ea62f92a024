//! Which files are pages or are copied, and what happens where two want the same path.

use crate::support::{Project, assert_holds};

#[test]
fn a_file_with_the_path_of_a_page_or_a_redirect_is_reported() {
    let project = Project::new(&[
        ("docs/docsbuild.toml", "[html]\nextra = [\"../extra\"]\n\n[redirects]\ncover = \"lid\"\n"),
        ("docs/index.md", "# Home\n\n- lid\n\n{download}`lid.html`\n"),
        ("docs/lid.md", "# Lid\n"),
        ("docs/lid.html", "beside the page"),
        ("extra/index.html", "copied"),
        ("extra/cover.html", "copied"),
        ("extra/404.html", "replaces the built-in page on purpose"),
    ]);
    assert_eq!(
        project.findings(),
        ["shadowed-file docs/lid.html:1:1", "shadowed-file extra/cover.html:1:1", "shadowed-file extra/index.html:1:1"]
    );
    assert_holds(&project.built("lid.html"), &["Lid"]);
}

#[test]
fn a_file_with_the_path_of_a_folder_is_reported_and_left_out() {
    let project = Project::new(&[
        ("docs/docsbuild.toml", "[html]\nextra = [\"../extra\"]\n"),
        ("docs/index.md", "# Home\n\n- parts/lid\n"),
        ("docs/parts/lid.md", "# Lid\n"),
        ("extra/parts", "copied"),
    ]);
    assert_eq!(project.findings(), ["output-collision extra/parts:1:1"]);
    assert_holds(&project.built("parts/lid.html"), &["Lid"]);
}

#[test]
fn exclusions_apply_within_copied_folders() {
    let conf = "html_static_path = ['assets', 'art']\nhtml_extra_path = ['top']\nexclude_patterns = ['**.psd']\n";
    let project = Project::new(&[("docs/conf.py", conf), ("docs/index.md", "# Home\n")]);
    for file in ["assets/art/lid.svg", "assets/art/lid.psd", "top/robots.txt", "top/robots.psd"] {
        project.write(&format!("docs/{file}"), "");
    }
    project.run(&["build"]).expect(0, &[]);
    let files = project.files("docs/_build/html");
    assert!(files.contains_key("_static/art/lid.svg") && files.contains_key("robots.txt"));
    assert!(!files.keys().any(|file| file.ends_with(".psd")));
}

#[test]
fn markdown_is_no_page_where_conf_py_leaves_it_out() {
    let project = Project::new(&[("docs/index.rst", "Home\n====\n"), ("docs/todo.md", "# To do\n")]);
    for (conf, findings) in [
        ("source_suffix = '.rst'", 0),
        ("source_suffix = {'.rst': 'restructuredtext'}", 0),
        ("source_suffix = ['.rst', '.md']", 1),
        ("source_suffix = '.rst'\nextensions = ['myst_parser']", 1),
        ("source_suffix = '.rst'\nextensions = load()", 1),
    ] {
        project.write("docs/conf.py", conf);
        assert_eq!(project.findings().len(), findings, "{conf}");
    }
}

#[test]
fn a_chain_of_redirects_is_followed_to_its_end_and_a_circle_is_reported() {
    let chain: String = (0..40).map(|step| format!("v{step} = \"v{}\"\n", step + 1)).collect();
    let settings = format!("[redirects]\na = \"b\"\nb = \"a\"\nc = 'gone'\nd = 'gone'\nv40 = \"index#top\"\n{chain}");
    let project = Project::new(&[("docs/docsbuild.toml", &settings), ("docs/index.md", "# Home\n")]);
    assert_eq!(project.findings(), [2, 3, 4, 5].map(|line| format!("missing-page docs/docsbuild.toml:{line}:5")));
    assert_eq!(project.records()[0]["message"], "the redirect from `a` to `b` leads round in a circle");
    assert_holds(&project.built("v0.html"), &["href=\"index.html#top\""]);
}

#[test]
fn a_glob_that_closes_many_cycles_is_reported_once() {
    let page = "# Page\n\n```{toctree}\n:glob:\n*\n```\n";
    let project = Project::new(&["docs/index.md", "docs/a.md", "docs/b.md", "docs/c.md"].map(|file| (file, page)));
    assert_eq!(project.findings(), ["a", "b", "c"].map(|page| format!("toctree-cycle docs/{page}.md:5:1")));
}

#[test]
fn a_conf_py_that_nests_too_deeply_is_refused() {
    let conf = format!("depth = {}{}\n", "[".repeat(60_000), "]".repeat(60_000));
    let project = Project::new(&[("docs/conf.py", &conf), ("docs/index.md", "# Home\n")]);
    project.run(&["check"]).expect(2, &["conf.py:1:209", "more than 200 deep"]);
}
