//! `check --fix`, `new`, `mv` and `init`.

use crate::support::{Project, assert_holds, assert_lacks};

const PAGE: &str = "# A page\n\n## Usage\n";

/// `index` is the file that lists `a`; `pages` are beside it in docs/.
fn project_with(index: (&str, &str), pages: &[&str]) -> Project {
    let project = Project::new(&[("docs/a.md", PAGE), (&format!("docs/{}", index.0), index.1)]);
    if !index.0.starts_with("index") {
        project.write("docs/index.md", "# Home\n");
    }
    pages.iter().for_each(|page| project.write(&format!("docs/{page}"), PAGE));
    project
}

/// Each index has `«` and `»` around what the fix must add for b.md.
#[test]
fn fix_follows_the_style_of_each_index() {
    for (file, marked) in [
        ("index.md", "# T\n\n```{toctree}\n:maxdepth: 1\n\na\n«b\n»```\n"),
        ("index.md", "# T\n\n:::{toctree}\nFirst <./a.md>\n«./b.md\n»:::\n"),
        ("index.md", "# T\n\n```eval_rst\n.. toctree::\n\t/a\n«\t/b\n»```\n"),
        ("index.md", "# T\n\n> ```{toctree}\n> a\n«> b\n»> ```\n"),
        ("index.md", "# T\n\n```{toctree}\na\n«b\n»```\n\n```{toctree}\nself\n```\n"),
        ("index.md", "# T\n\n```{toctree}\n---\ncaption: More\n---\n«\na\nb\n»```\n"),
        ("index.rst", "Top\n===\n\n.. toctree::\n  :glob:\n\n  a*«\n  b»"),
        ("index.rst", "Top\n===\n\n.. toctree::\n   :hidden:\n«\n   a\n   b\n»\nText.\n"),
        ("index.rst", "Top\n===\n\n.. toctree:: a\n«\n   b\n»\nText.\n"),
        ("index.rst", "Top\n===\n\n* :doc:`a`\n«* :doc:`b`\n»"),
        ("index.md", "# T\n\n* [First](a.md): a remark\n  that goes on\n«* [A page](b.md)\n»\nEnd.\n"),
        ("index.md", "# T\n\n9. `a.md`\n«10. `b.md`\n»"),
        ("index.md", "# T\n\na\n«b\n»"),
        ("index.md", "# T\n\nRead [this](a.md) first.\n«\n- b\n»"),
        ("_toc.yml", "root: index\nentries:\n  - title: A # why\n    file: 'a.md'\n«  - file: 'b.md'\n»# end\n"),
        ("_toc.yml.in", "root: index\nentries:\n- file: a\n  entries:\n  - url: https://a.example\n«- file: b\n»"),
        ("_toc.yml", "root: index\nentries: [{file: a}«, {file: b}»]\n"),
    ] {
        let (before, rest) = marked.split_once('«').unwrap();
        let (added, after) = rest.split_once('»').unwrap();
        let project = project_with((file, &format!("{before}{after}")), &["b.md"]);
        project.run(&["check", "--fix"]).expect(0, &["list ", "b.md"]);
        assert_eq!(project.read(&format!("docs/{file}")), format!("{before}{added}{after}"));
        let fixed = project.files("docs");
        assert_lacks(&project.run(&["check", "--fix"]).stderr, &["list"]);
        assert_eq!(project.files("docs"), fixed);
    }
}

#[test]
fn fix_keeps_the_encoding_and_every_line_end() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        let project = project_with(("index.md", ""), &["b.md", "tuning.md"]);
        project.write("docs/index.md", encode("\u{feff}# Thé 🫖\r\n\n```{toctree}\rtunign\na\r\n```\n"));
        project.run(&["check", "--fix"]).expect(0, &["docs/index.md:4: correct `tunign` to `tuning`"]);
        assert_eq!(
            project.files("docs")["index.md"],
            encode("\u{feff}# Thé 🫖\r\n\n```{toctree}\rtuning\na\r\nb\r\n```\n")
        );
    }
}

#[test]
fn fix_lists_a_section_once_and_where_the_help_says() {
    let project = project_with(("index.md", "# T\n\n```{toctree}\na\n```\n"), &["guide/one.md", "guide/two.md"]);
    project.write("docs/guide/index.md", "# Guide\n\n```{toctree}\none\n```\n");
    project.run(&["check", "--fix"]).expect(0, &[]);
    assert_eq!(project.read("docs/index.md"), "# T\n\n```{toctree}\na\nguide/index\n```\n");
    project.write("docs/guide/deep/three.md", PAGE);
    assert_holds(project.records()[0]["help"].as_str().unwrap(), &["`deep/three`", "docs/guide/index.md:3"]);
    project.run(&["check", "--fix"]).expect(0, &[]);
    assert_eq!(project.read("docs/guide/index.md"), "# Guide\n\n```{toctree}\none\ntwo\ndeep/three\n```\n");
}

#[test]
fn fix_corrects_only_plain_typos() {
    let project = project_with(
        ("index.md", "# T\n\n- a\n- instalation\n- [Old](release-1.md)\n"),
        &["installation.md", "release-2.md"],
    );
    project.run(&["check", "--fix"]).expect(1, &[]);
    assert_eq!(project.read("docs/index.md"), "# T\n\n- a\n- installation\n- release-2\n- [Old](release-1.md)\n");
}

#[test]
fn fix_leaves_allowed_pages_and_lists_those_under_a_missing_one() {
    let toc = "root: index\nentries:\n- file: gone\n  entries:\n  - file: a\n";
    let project = project_with(("_toc.yml", toc), &[]);
    project.write("docs/docsbuild.toml", "[check]\nunindexed-page = \"allow\"\n");
    project.run(&["check", "--fix"]);
    assert_eq!(project.read("docs/_toc.yml"), toc);
    project.write("docs/docsbuild.toml", "");
    project.run(&["check", "--fix"]);
    assert_eq!(project.findings(), ["missing-page docs/_toc.yml:3:9"]);
}

#[cfg(unix)]
#[test]
fn fix_takes_back_an_entry_that_has_no_effect_and_keeps_symlinks() {
    let project =
        Project::new(&[("README.md", "# T\n\n```{toctree}\n```\n"), ("docs/a <b>.md", PAGE), ("docs/c.md", PAGE)]);
    std::os::unix::fs::symlink("../README.md", project.path("docs/index.md")).unwrap();
    project.run(&["check", "--fix"]).expect(1, &["found no way to list `a <b>`"]);
    assert_eq!(project.read("README.md"), "# T\n\n```{toctree}\nc\n```\n");
    assert!(project.path("docs/index.md").is_symlink());
}

#[test]
fn new_creates_and_lists_but_never_overwrites() {
    let index = "# T\n\n```{toctree}\n:glob:\na\nnotes/*\n```\n";
    let project = project_with(("index.md", index), &["notes/one.md"]);
    let before = project.files("");
    project.run(&["new", "docs/guide/first-steps.md", "--dry-run"]).expect(0, &["list guide/first-steps.md"]);
    for (page, reason) in [
        ("docs/a.md", "exists already"),
        ("docs/A.rst", "has that name"),
        ("docs/b", ".md or .rst"),
        ("docs/.b.md", "hidden"),
        ("b.md", "no docs folder"),
    ] {
        project.run(&["new", page]).expect(2, &[reason]);
    }
    assert_eq!(project.files(""), before);
    project.run(&["new", "docs/notes/two.rst"]).expect(0, &[]);
    assert_eq!([project.read("docs/notes/two.rst"), project.read("docs/index.md")], ["Two\n====\n", index]);
    project.run(&["new", "docs/guide/first-steps.md"]).expect(0, &[]);
    assert_eq!(project.read("docs/guide/first-steps.md"), "# First steps\n");
    assert_eq!(project.findings(), [""; 0]);
}

/// `@` stands for the page that moves, and `^` for the way from it to the docs folder.
const LINKED: &[(&str, &str)] = &[
    ("docs/index.md", "# T\n\n```{toctree}\nSetup <@>\nmd\nrest\n```\n"),
    (
        "docs/md.md",
        "# Md\r\n\r\n[setup.md](@.md#usage \"setup.md\") [b](./@) [c](/@.html) [d][ref] {doc}`doc <@>` [e](mark)\r\n\
         <a href=\"@.md\">f</a> `[g](setup.md)`\r\n\r\n[ref]: @.md\r\n\r\n```{include} ../NEWS.md\r\n```\r\n\r\n\
         :::{only} latex\r\n[h](@.md)\r\n:::\r\n",
    ),
    ("docs/rest.rst", "Rest\n====\n\n:doc:`@` `a <@.html>`_ b_\n\n.. _b: @.html#usage\n\n.. literalinclude:: @.md\n"),
    ("NEWS.md", "See [setup](docs/@.md).\n"),
];
const MOVING: &str = "(mark)=\n# Setup\n\n## Usage\n\n[a](^md.md) [b](#usage) [c](/md.md) ![d](^lid.png) {download}`^lid.png`\n\n\
                      ```{figure} ^lid.*\n```\n\n```{literalinclude} ^../main.c\n```\n";

fn linked_project(page: &str, way_up: &str) -> Project {
    let project = Project::new(&[("docs/lid.png", ""), ("main.c", "int main;\n")]);
    LINKED.iter().for_each(|(file, text)| project.write(file, text.replace('@', page)));
    project.write(&format!("docs/{page}.md"), MOVING.replace('^', way_up));
    project
}

#[test]
fn mv_rewrites_every_path_and_redirects() {
    let project = linked_project("setup", "");
    assert_eq!(project.findings(), [""; 0]);
    let before = project.files("");
    project.run(&["mv", "docs/setup.md", "docs/install/linux.md", "--dry-run"]).expect(0, &["NEWS.md:1: change"]);
    assert_eq!(project.files(""), before);

    project.run(&["mv", "docs/setup.md", "docs/install/linux.md"]).expect(0, &[]);
    let expected = linked_project("install/linux", "../");
    expected.write("docs/docsbuild.toml", "[redirects]\nsetup = \"install/linux\"\n");
    for file in expected.files("").keys() {
        assert_eq!(project.read(file), expected.read(file));
    }
    assert!(!project.has("docs/setup.md"));
    assert_holds(&project.built("setup.html"), &["install/linux.html", "location.hash"]);

    project.run(&["mv", "docs/install/linux.md", "docs/setup.md"]).expect(0, &[]);
    assert_eq!(project.read("docs/docsbuild.toml"), "[redirects]\n\"install/linux\" = \"setup\"\n");
    assert_eq!(project.read("docs/setup.md"), MOVING.replace('^', ""));
}

#[test]
fn mv_takes_a_folder_with_its_globs_and_images() {
    let project = Project::new(&[
        ("docs/docsbuild.toml", "# Ours\r\ntitle = 'T'  # short\r\n"),
        ("docs/_toc.yml", "root: index\nentries:\n- file: how/index\n  entries:\n  - glob: how/s*\n"),
        ("docs/index.md", "# T\n\n[a](how/) ![b](how/lid.png)\n"),
        ("docs/how/index.md", "# How\n\n[a](step.md) [b](../how/step.md) [c](../index.md)\n"),
        ("docs/how/step.md", PAGE),
        ("docs/how/lid.png", ""),
    ]);
    project.run(&["mv", "docs/how", "docs/my guides/how to"]).expect(0, &[]);
    assert_eq!(project.read("docs/index.md"), "# T\n\n[a](my%20guides/how%20to/) ![b](my%20guides/how%20to/lid.png)\n");
    assert_eq!(
        project.read("docs/my guides/how to/index.md"),
        "# How\n\n[a](step.md) [b](step.md) [c](../../index.md)\n"
    );
    assert!(project.read("docs/docsbuild.toml").starts_with("# Ours\r\ntitle = 'T'  # short\r\n\r\n[redirects]\r\n"));
    assert_eq!(project.findings(), [""; 0]);
}

#[test]
fn mv_reaches_entries_under_a_missing_page_and_spares_examples() {
    let project = project_with(("_toc.yml", "root: index\nentries:\n- file: gone\n  entries:\n  - file: a\n"), &[]);
    let example = "# T\n\n````text\n```{include} a.md\n```\n````\n";
    project.write("docs/index.md", example);
    project.run(&["mv", "docs/a.md", "docs/1.0.md"]).expect(0, &[]);
    assert_holds(&project.read("docs/_toc.yml"), &["  - file: \"1.0\"\n"]);
    assert_eq!(project.read("docs/index.md"), example);
}

#[test]
fn mv_lists_a_page_that_leaves_its_glob() {
    let project = project_with(("index.md", "# T\n\n```{toctree}\n:glob:\n*\n```\n"), &["b.md"]);
    project.run(&["mv", "docs/b.md", "docs/old/"]).expect(0, &["list old/b.md"]);
    assert_eq!(project.findings(), [""; 0]);
}

#[test]
fn mv_changes_nothing_when_it_refuses_or_fails() {
    let project = project_with(("index.md", "# T\n\n- a\n- guide\n"), &["guide/one.md"]);
    project.write("docs/guide/index.md", "# Guide\n\n- one\n");
    let before = project.files("");
    for (old, new, reason) in [
        ("docs/a.md", "docs/guide/one.md", "exists already"),
        ("docs/b.md", "docs/c.md", "no file or folder"),
        ("docs/a.md", "a.md", "outside the docs folder"),
        ("docs/a.md", "docs/a.rst", "keep the suffix"),
        ("docs/index.md", "docs/home.md", "the site starts from"),
        ("docs/guide", "docs/guide/inner", "into itself"),
        ("docs/a.md", "docs/guide/one.md/a.md", "nothing was changed"),
        ("docs/guide/index.md", "docs/intro/guide.md", "would add a finding, unindexed-page"),
    ] {
        project.run(&["mv", old, new]).expect(2, &[reason]);
        assert_eq!(project.files(""), before, "{old} to {new}");
    }
    assert!(!project.has("docs/intro"));
}

#[test]
fn any_series_of_moves_keeps_every_link_on_its_page() {
    let mut random = fastrand::Rng::with_seed(6);
    let project = Project::new(&[("docs/index.md", "# T\n\n```{toctree}\np0\np1\np2\n```\n")]);
    let links =
        |to: usize| format!("[](p{to}.md) [](./p{to}) [](/p{to}.html) {{doc}}`p{to}` [][to]\n\n[to]: <p{to}.md>\n");
    (0..3).for_each(|page| {
        project.write(&format!("docs/p{page}.md"), format!("# Title {page}\n\n{}", links((page + 1) % 3)))
    });
    let mut names = [0, 1, 2].map(|page| format!("p{page}"));
    for step in 0..12 {
        let (page, folder) = (random.usize(..3), ["", "a/", "a/b/", "two words/", "thé (1)/"][random.usize(..5)]);
        let new = format!("{folder}q{step}");
        project.run(&["mv", &format!("docs/{}.md", names[page]), &format!("docs/{new}.md")]).expect(0, &[]);
        names[page] = new;
    }
    for (page, name) in names.iter().enumerate() {
        let article = project.article(&format!("{name}.html"));
        assert_eq!(article.matches(&format!(">Title {}</a>", (page + 1) % 3)).count(), 5, "{article}");
    }
    assert_eq!(project.findings(), [""; 0]);
}

#[test]
fn init_starts_a_clean_site_once() {
    let project = Project::new(&[]);
    project.run(&["init"]).expect(0, &["docs/index.md"]);
    project.run(&["build", "--strict"]).expect(0, &["2 pages"]);
    project.run(&["init"]).expect(2, &["exists already"]);
}

#[test]
fn init_makes_conf_py_needless() {
    let conf = "project = 'Kettle'\nrelease = find()\nlatex_engine = 'xelatex'\nexclude_patterns = ['b.md']\n\
                extensions = ['myst_parser', 'sphinx.ext.autodoc']\nextlinks = {'bug': ('https://a.example/%s', None)}\n";
    let project = project_with(("index.md", "# T\n\n- a\n\n{bug}`7`\n"), &["b.md"]);
    project.write("docs/conf.py", conf);
    let page = project.built("index.html");
    project.run(&["init"]).expect(0, &["`release` is computed", "over: latex_engine\n", "lacks `sphinx.ext.autodoc`"]);
    std::fs::remove_file(project.path("docs/conf.py")).unwrap();
    assert_eq!(project.built("index.html"), page);
    assert_eq!(project.findings(), [""; 0]);
}

#[test]
fn init_names_the_template_of_the_doxyfile() {
    let project = project_with(("index.md", "# T\n\n- a\n"), &[]);
    for file in ["docs/.doxygen/kettle.dox.in", "docs/.doxygen/kettle.dox"] {
        project.write(file, "INPUT = ../include\n");
    }
    project.write("docs/mainpage.dox", "/** @mainpage */\n");
    project.run(&["init"]).expect(0, &[]);
    assert_holds(&project.read("docs/docsbuild.toml"), &["[api]\ndoxyfile = \".doxygen/kettle.dox.in\""]);
}

#[test]
fn a_move_names_the_page_that_it_could_not_read() {
    let project = Project::new(&[("docs/index.md", "# Home\n\n- lid\n- cafe\n"), ("docs/lid.md", "# Lid\n")]);
    project.write("docs/cafe.md", b"# Caf\xe9\n\n[a](lid.md)\n");
    project.run(&["mv", "docs/lid.md", "docs/cover.md"]).expect(0, &["docs/cafe.md:1: `cafe.md` is not UTF-8"]);
}
