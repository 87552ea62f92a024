//! `--to man`

use super::{build_stamped, hostile_project, output_of};
use crate::support::{Outcome, Project, assert_holds, assert_lacks};

fn built(project: &Project, page: &str) -> String {
    build_stamped(project, &["--to", "man"]).expect(0, &[]);
    project.read(&format!("docs/_build/man/{page}"))
}

#[test]
fn front_matter_makes_a_page() {
    let project = Project::new(&[
        ("docs/index.md", "# Kettle\n\n- [](boil.md)\n"),
        ("docs/boil.md", "---\nman: 1\n---\n# boil - heat water\n\n.so x \\\\fB\n\n## Options\n\n`--fast`\n: Hurry.\n"),
    ]);
    assert_holds(
        &built(&project, "man1/boil.1"),
        &[
            ".TH \"BOIL\" 1 2023-11-14 \"Kettle (v9\\-3\\-gabc)\"",
            ".SH NAME\nboil \\- heat water\n",
            ".SH \"DESCRIPTION\"\n\\&.so x \\efB\n",
            ".SH \"OPTIONS\"\n.TP 4\n\\fB\\-\\-fast\\fR\nHurry.\n",
        ],
    );
    for text in ["# boil\n\nHeat water.\n\n## Use\n", "# Guide\n\n## Name\n\nboil - Heat water\n\n## Use\n"] {
        project.write("docs/boil.md", format!("---\nman: 1\n---\n{text}"));
        assert_holds(&built(&project, "man1/boil.1"), &[".SH NAME\nboil \\- Heat water\n.SH \"USE\""]);
    }
    project.write("docs/boil.md", "# Boil\n");
    project.run(&["--to", "man"]).expect(0, &["1 removed", "no page has `man: SECTION`"]);
}

#[test]
fn a_page_of_conf_py_takes_in_what_it_lists() {
    let project = Project::new(&[
        ("docs/conf.py", "man_pages = [('index', 'kettle', 'all about it', ['Us'], 7)]\n"),
        ("docs/index.rst", "Top\n===\n\n.. toctree::\n\n   use\n"),
        ("docs/use.rst", "Use\n===\n\nPour.\n"),
    ]);
    assert_holds(&built(&project, "man7/kettle.7"), &["kettle \\- all about it", ".SH \"USE\"\nPour."]);
}

#[test]
fn each_documented_function_has_a_page() {
    let project = Project::new(&[(
        "docs/index.rst",
        "API\n===\n\n.. c:function:: int boil(int heat)\n\n   Boils water. Blocks.\n\n   :param heat: How hot.\n   :returns: Zero.\n   :Header: pot.h\n\n\
         .. c:function:: void bare(void)\n\n   :Header: pot.h\n\n.. cpp:function:: void pot::fill(int)\n\n   Fills.\n\n\
         .. cpp:function:: void pot::fill(float)\n\n   Fills finely.\n",
    )]);
    let page = built(&project, "man3/boil.3");
    assert_holds(
        &page,
        &[
            "boil \\- Boils water\n",
            "#include <pot.h>",
            "int boil(int heat)",
            ".SH \"PARAMETERS\"",
            ".SH \"RETURN VALUE\"\nZero.",
        ],
    );
    assert_holds(&built(&project, "man3/pot_fill.3"), &["fill(int)", "fill(float)", "Fills finely."]);
    assert!(!project.has("docs/_build/man/man3/bare.3"));
}

#[test]
fn faulty_requests_are_findings() {
    let project = Project::new(&[
        ("docs/docsbuild.toml", "[[man]]\npage = 'gone'\nsection = 1\n"),
        ("docs/index.md", "---\nman: ../1\n---\n# Top\n\n- [](a/x.md)\n- [](b/x.md)\n"),
        ("docs/a/x.md", "---\nman: 1\n---\n# First\n"),
        ("docs/b/x.md", "---\nman: 1\n---\n# Second\n"),
    ]);
    let texts = ["no page is named `gone`", "`../1` is no section", "index.md:2:1", "two pages would become x(1)"];
    project.run(&["--to", "man"]).expect(1, &texts);
    assert_lacks(&project.read("docs/_build/man/man1/x.1"), &["Second"]);
    Outcome::of(project.command(&["--to", "man"]).env("SOURCE_DATE_EPOCH", "noon"))
        .expect(2, &["SOURCE_DATE_EPOCH is `noon`"]);
}

#[test]
#[ignore = "needs git"]
fn the_date_is_the_last_commits() {
    let project = Project::new(&[("docs/index.md", "---\nman: 7\n---\n# Kettle\n")]);
    output_of(&project, "git", &["init", "-q"]);
    let mut commit = std::process::Command::new("git");
    commit.args([
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.org",
        "commit",
        "--allow-empty",
        "-m",
        "Start",
    ]);
    Outcome::of(commit.env("GIT_COMMITTER_DATE", "2020-02-03T12:00:00Z").current_dir(project.path(""))).expect(0, &[]);
    project.run(&["--to", "man"]).expect(0, &[]);
    assert_holds(&project.read("docs/_build/man/man7/kettle.7"), &[" 7 2020-02-03 "]);
}

#[test]
#[ignore = "needs mandoc"]
fn any_page_is_clean_under_mandoc() {
    let project = hostile_project();
    build_stamped(&project, &["--to", "man"]).expect(1, &["man pages"]);
    let pages: Vec<String> =
        project.files("docs/_build/man").into_keys().filter(|path| path.starts_with("man")).collect();
    assert!(pages.len() > 20);
    for page in pages {
        output_of(&project, "mandoc", &["-Tlint", "-Wwarning", &format!("docs/_build/man/{page}")]);
    }
}

#[test]
fn hyphenation_stays_off_and_a_picture_without_words_is_reported() {
    let page = "---\nman: 1\n---\n# kettle\n\n```\nboil\n```\n\n![](lid.svg) ![The lid](lid.svg)\n";
    let project = Project::new(&[("docs/index.md", page), ("docs/lid.svg", "<svg/>")]);
    project.run(&["--to", "man"]).expect(0, &["no alternative text", "index.md:10:1", "1 warning"]);
    assert_holds(&project.read("docs/_build/man/man1/kettle.1"), &[".EE\n.nh\n", "[image] [The lid]"]);
}
