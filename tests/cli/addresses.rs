//! Redirects for anchors, `mv` for anchors, and the addresses that `check --since` finds lost.

use serde_json::Value;

use crate::since::{commit, git};
use crate::support::{Project, assert_holds, assert_lacks};

const INDEX: &str = "# Home\n\n```{toctree}\nguide\nos/install\nnotes\n```\n";
const SETUP: &str = "## Setup\n\nFill the kettle with cold water and close the lid.\n";
const USE: &str = "## Use\n\nPress the switch, then wait for the whistle.\n";

fn site() -> Project {
    Project::new(&[
        ("docs/index.md", INDEX),
        ("docs/guide.md", &format!("# Guide\n\n{SETUP}\n{USE}")),
        ("docs/os/install.md", "# Install\n\n## Linux\n\nUnpack it.\n"),
        ("docs/notes.rst", "Notes\n=====\n"),
    ])
}

fn committed(project: Project) -> Project {
    git(&project, &["init", "--initial-branch=main"]);
    commit(&project);
    project
}

/// Each as `code file:line: message; help`.
fn new_findings(project: &Project) -> Vec<String> {
    let outcome = project.run(&["check", "--since", "HEAD", "--format", "json"]);
    let records: Vec<Value> = serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{}", outcome.stderr));
    let line = |it: &Value| format!("{} {}:{}: {}; {}", it["code"], it["file"], it["line"], it["message"], it["help"]);
    records.iter().map(|it| line(it).replace(['"', '\\'], "")).collect()
}

#[test]
fn an_anchors_redirect_is_in_its_page_and_follows_chains() {
    let project = site();
    project.write(
        "docs/docsbuild.toml",
        "[redirects]\n\"guide#start\" = \"old#penguin\"\n\"guide.md#usage\" = \"#use\"\n\"guide#use\" = \"index\"\n\
         \"guide#web\" = \"https://example.org/?a&b\"\nold = \"os/install\"\n\"old#penguin\" = \"os/install#linux\"\n\
         older = \"old\"\n\"gone#part\" = \"guide#use\"\n\"c#/intro\" = \"guide\"\n",
    );
    assert_eq!(project.findings(), [""; 0]);
    let guide = project.article("guide.html");
    assert_holds(
        &guide,
        &[
            "id=\"start\">This part has <a href=\"os/install.html#linux\">",
            "id=\"usage\">This part has <a href=\"#use\">",
            "id=\"web\">This part has <a href=\"https://example.org/?a&amp;b\">",
        ],
    );
    assert_eq!(guide.matches("id=\"use\"").count(), 1);
    assert_holds(&project.built("older.html"), &["<a id=\"penguin\" href=\"os/install.html#linux\" hidden>"]);
    assert_holds(&project.built("gone.html"), &["<a id=\"part\" href=\"guide.html#use\" hidden>"]);
    assert_holds(&project.built("c#/intro.html"), &["../guide.html"]);
}

#[test]
fn an_anchors_redirect_must_lead_somewhere() {
    let project = site();
    project.write(
        "docs/docsbuild.toml",
        "[redirects]\n\"guide#a\" = \"guide#b\"\n\"guide#b\" = \"guide#a\"\n\"guide#c\" = \"nope#c\"\n\"guide#d\" = \"notes#d\"\n",
    );
    let messages: Vec<String> =
        project.records().iter().map(|it| format!("{} {}", it["severity"], it["message"])).collect();
    assert_eq!(
        messages.join("\n").replace('"', ""),
        "error the redirect from `guide#a` to `guide#b` leads round in a circle\n\
         error the redirect from `guide#b` to `guide#a` leads round in a circle\n\
         error the redirect from `guide#c` to `nope#c` leads to no page\n\
         warning the redirect from `guide#d` to `notes#d` leads to no anchor"
    );
}

#[test]
fn a_broken_link_is_told_where_its_heading_or_page_is() {
    let project = site();
    project.write("docs/docsbuild.toml", "[redirects]\n\"guide#start\" = \"guide#setup\"\nmanual = \"guide\"\n");
    project.write(
        "docs/index.md",
        format!("{INDEX}\n[a](guide.md#linux) [b](guide.md#start) [c](manual.md#use) [d](guide.md#setp)\n"),
    );
    let helps: Vec<Value> = project.records().iter().map(|it| it["help"].clone()).collect();
    assert_eq!(
        helps,
        [
            "that heading is in os/install.md: link to `os/install.md#linux`",
            "it has moved: link to `guide.md#setup`",
            "it has moved: link to `guide.md#use`",
            "did you mean `#setup`?",
        ]
    );
}

#[test]
fn mv_makes_links_and_readers_follow_a_heading() {
    let project = site();
    project.write(
        "docs/index.md",
        format!("{INDEX}\n[a](guide.md#setup) [b][b] [c](guide.md#use)\n\n[b]: /guide.html#setup\n"),
    );
    project.write("docs/guide.md", format!("# Guide\n\n[#setup](#setup)\n\n{USE}"));
    project.write("docs/os/install.md", "# Install\n\n[here](../guide.md#setup)\n\n## Linux\n");
    project.write("docs/notes.rst", "Notes\n=====\n\n`A <guide.html#setup>`_ and b_\n\n.. _b: guide.html#setup\n");
    let before = project.files("docs");
    let command = ["mv", "docs/guide.md#setup", "docs/os/install.md#linux"];
    project.run(&[&command[..], &["--dry-run"]].concat()).expect(0, &["redirect guide#setup to os/install#linux"]);
    project
        .run(&["mv", command[1], "docs/os/install.md#linus"])
        .expect(2, &["no anchor `#linus`", "did you mean `#linux`?"]);
    project.run(&["mv", command[1], "docs/nope.md#a"]).expect(2, &["no page is named `nope`"]);
    assert_eq!(project.files("docs"), before);

    project.run(&command).expect(0, &[]);
    assert_eq!(
        project.read("docs/index.md"),
        format!("{INDEX}\n[a](os/install.md#linux) [b][b] [c](guide.md#use)\n\n[b]: /os/install.html#linux\n")
    );
    assert_holds(&project.read("docs/guide.md"), &["[#setup](os/install.md#linux)"]);
    assert_holds(&project.read("docs/os/install.md"), &["[here](#linux)"]);
    assert_holds(&project.read("docs/notes.rst"), &["`A <os/install.html#linux>`_", ".. _b: os/install.html#linux"]);
    assert_eq!(project.read("docs/docsbuild.toml"), "[redirects]\n\"guide#setup\" = \"os/install#linux\"\n");
    assert_eq!(project.findings(), [""; 0]);
}

#[test]
fn mv_follows_a_title_that_rest_links_name() {
    let project = site();
    project.write("docs/docsbuild.toml", "syntax.section-labels = \"page-and-title\"\n");
    project.write("docs/notes.rst", "Notes\n=====\n\nLid_, `lid`_, :ref:`see <notes:Lid>`\n\nThe cover\n---------\n");
    project.run(&["mv", "docs/notes.rst#lid", "#the-cover"]).expect(0, &[]);
    assert_holds(&project.read("docs/notes.rst"), &["`The cover`_, `The cover`_, :ref:`see <notes:The cover>`"]);
}

#[test]
fn a_page_an_anchor_or_a_redirect_that_goes_is_lost() {
    let project = site();
    project.write("docs/docsbuild.toml", "[redirects]\nmanual = \"guide\"\n");
    project.write("docs/notes.rst", "Notes\n=====\n\nText.\n\n.. c:function:: void boil(void)\n");
    let project = committed(project);
    project.write("docs/docsbuild.toml", "");
    project.write("docs/index.md", INDEX.replace("os/install\n", ""));
    std::fs::remove_file(project.path("docs/os/install.md")).unwrap();
    project.write("docs/guide.md", format!("# Guide\n\n{USE}\n## Care\n\nDescale it monthly.\n"));
    project.write("docs/notes.rst", "Notes\n=====\n");
    let lost = |place: &str, what: &str, key: &str| {
        format!(
            "lost-address docs/{place}: {what} in HEAD is gone, and no redirect leads on from there; \
             add `{key} = PAGE#ANCHOR` under `[redirects]`, naming where to send readers"
        )
    };
    assert_eq!(
        new_findings(&project),
        [
            lost("docsbuild.toml:1", "the redirect at `manual.html`", "manual"),
            lost("guide.md:1", "the heading at `guide.html#setup`", "guide#setup"),
            lost("notes.rst:1", "the symbol at `notes.html#c.boil`", "notes#c.boil"),
            lost("os/install.md:1", "the page at `os/install.html`", "os/install"),
        ]
    );
    project.run(&["check", "--since", "HEAD", "--fix"]).expect(0, &["4 warnings"]);
    assert_eq!(project.read("docs/docsbuild.toml"), "");

    project.write(
        "docs/docsbuild.toml",
        "[redirects]\nmanual = \"guide\"\n\"guide#setup\" = \"guide\"\n\"os/install\" = \"guide\"\n\
         [[check-paths]]\npaths = [\"notes.rst\"]\nlost-address = \"allow\"\n",
    );
    assert_eq!(new_findings(&project), [""; 0]);
}

#[test]
fn what_no_reader_would_miss_is_not_lost() {
    let project = site();
    let notes = ".. _top:\n\nNotes\n=====\n\n.. index:: lid\n\nExample\n-------\n\n[#]_\n\n.. [#] Foot\n\nExample\n-------\n\n\
                 Step 1\n------\n\nStep 1\n------\n\n.. figure:: https://example.org/a.png\n\n   Lid\n";
    project.write("docs/notes.rst", notes);
    project.write("docs/part.md", "## Included\n");
    let overloads = "# Install\n\n```{cpp:function} void fill()\n```\n\n```{cpp:function} void fill(int)\n```\n";
    project.write("docs/os/install.md", overloads);
    project.write("docs/index.md", format!("{INDEX}\n```{{include}} part.md\n```\n"));
    let project = committed(project);
    project.write("docs/index.md", format!("{INDEX}\n## Included\n"));
    std::fs::remove_file(project.path("docs/part.md")).unwrap();
    std::fs::remove_file(project.path("docs/notes.rst")).unwrap();
    project.write("docs/notes.md", "# Remarks\n\n## Step 1\n\n### Example\n");
    project.write("docs/guide.md", format!("# Handbook\n\n{USE}\n(setup)=\n## First steps\n"));
    project.write("docs/os/install.md", overloads.replace("(int)", "(long)"));
    project.run(&["mv", "docs/os/install.md", "docs/install.md"]).expect(0, &[]);
    assert_eq!(new_findings(&project), [""; 0]);
}

#[test]
fn fix_follows_plain_renames_of_headings_and_pages() {
    let project = site();
    project
        .write("docs/index.md", format!("{INDEX}\n[a](guide.md#setup) [b](guide.md#use) [c](os/install.md#linux)\n"));
    project.write("docs/guide.md", format!("# Guide\n\n{SETUP}\n(usage)=\n{USE}"));
    let project = committed(project);
    project.write(
        "docs/guide.md",
        format!("# Guide\n\n{}\n## Care\n\nDry it.\n", SETUP.replace("Setup", "First steps").replace("cold", "fresh")),
    );
    project.write(
        "docs/notes.rst",
        "Notes\n=====\n\n.. _usage:\n\nDaily use\n---------\n\nPress the switch, then wait for the whistle.\n",
    );
    std::fs::rename(project.path("docs/os/install.md"), project.path("docs/os/get.md")).unwrap();
    let findings = new_findings(&project).join("\n");
    assert_holds(
        &findings,
        &[
            "has no anchor `#setup`; it has moved: link to `guide.md#first-steps`",
            "lost-address docs/guide.md:3: the heading at `guide.html#setup`",
            "lost-address docs/notes.rst:6: the heading at `guide.html#use`",
            "add `os/install = os/get` under `[redirects]`, as `--fix` does",
        ],
    );
    assert_lacks(&findings, &["#usage"]);

    project.run(&["check", "--since", "HEAD", "--fix"]).expect(0, &["no findings"]);
    assert_eq!(
        project.read("docs/index.md"),
        INDEX.replace("install", "get") + "\n[a](guide.md#first-steps) [b](notes.rst#daily-use) [c](os/get.md#linux)\n"
    );
    assert_eq!(
        project.read("docs/docsbuild.toml"),
        "[redirects]\n\"os/install\" = \"os/get\"\n\"guide#setup\" = \"guide#first-steps\"\n\
         \"guide#use\" = \"notes#daily-use\"\n\"guide#usage\" = \"notes#daily-use\"\n"
    );
}
