//! Where `check --fix` and `new` list a page.

use crate::support::Project;

fn project_with(index: (&str, &str), pages: &[&str]) -> Project {
    let project = Project::new(&[index]);
    for page in pages {
        project.write(&format!("docs/{page}"), if page.ends_with(".rst") { "Title\n=====\n" } else { "# Title\n" });
    }
    project
}

fn toctree(entries: &str) -> String {
    format!("# Home\n\n```{{toctree}}\n{entries}```\n")
}

#[test]
fn a_page_goes_after_the_others_of_its_folder() {
    let pages = ["how/a.md", "how/b.md", "api/a.md", "api/b.md", "license.md"];
    let project = project_with(("docs/index.md", &toctree("how/a\napi/a\nlicense\n")), &pages);
    project.run(&["check", "--fix"]).expect(0, &[]);
    project.run(&["new", "docs/how/c.md"]).expect(0, &[]);
    assert_eq!(project.read("docs/index.md"), toctree("how/a\nhow/b\nhow/c\napi/a\napi/b\nlicense\n"));
}

#[test]
fn a_folder_goes_under_its_overview() {
    let pages = ["design/a.md", "design/design.rst", "guide/README.md", "guide/b.md", "license.md"];
    let project = project_with(("docs/index.md", &toctree("guide/README\nlicense\n")), &pages);
    project.run(&["check", "--fix"]).expect(0, &[]);
    assert_eq!(project.read("docs/index.md"), toctree("guide/README\nlicense\ndesign/design\n"));
    assert_eq!(project.read("docs/design/design.rst"), "Title\n=====\n\n.. toctree::\n   :maxdepth: 1\n\n   a\n");
    assert_eq!(project.read("docs/guide/README.md"), "# Title\n\n```{toctree}\n:maxdepth: 1\n\nb\n```\n");
}

#[test]
fn an_overview_among_its_pages_does_not_take_the_new_one() {
    let pages = ["guide/overview.md", "guide/a.md", "guide/b.md", "license.md"];
    let project = project_with(("docs/index.md", &toctree("guide/overview\nguide/a\nlicense\n")), &pages);
    project.run(&["check", "--fix"]).expect(0, &[]);
    assert_eq!(project.read("docs/index.md"), toctree("guide/overview\nguide/a\nguide/b\nlicense\n"));
}

#[test]
fn an_external_toc_gets_the_same_shape() {
    let toc = |how: &str, rest: &str| {
        format!("root: index\nentries:\n- file: how/a\n  title: A\n{how}- file: api/api\n  title: API\n{rest}")
    };
    let pages = ["index.md", "how/a.md", "how/b.md", "api/api.md", "api/c.md", "design/a.md", "design/design.md"];
    let project = project_with(("docs/_toc.yml", &toc("", "")), &pages);
    project.run(&["check", "--fix"]).expect(0, &[]);
    let rest = "  entries:\n  - file: api/c\n- file: design/design\n  entries:\n  - file: design/a\n";
    assert_eq!(project.read("docs/_toc.yml"), toc("- file: how/b\n", rest));
}
