//! The language server, over its real protocol.

pub mod editor;

use editor::Editor;
use serde_json::{Value, json};

use crate::support::{Project, assert_holds, becomes};

const INDEX: &str = "# Kettle\n\nSee [filling](guide.md#filling-up), {ref}`safety` and {c:func}`boil`.\n\n```{toctree}\nguide\nparts/lid\n```\n";
const GUIDE: &str = "# Guide\n\n## Filling up\n\nUse *cold* water.\n\n(safety)=\n## Safe use\n\nSee [](#filling-up).\n";
const LID: &str = "Lid\n===\n\nHinge\n-----\n\nSee Hinge_, :ref:`safety` and :doc:`../guide`.\n\n.. c:function:: int boil(int cups)\n\n   Boils.\n";

fn kettle() -> Project {
    Project::new(&[
        ("docs/index.md", INDEX),
        ("docs/guide.md", GUIDE),
        ("docs/parts/lid.rst", LID),
        ("docs/parts/lid.svg", "<svg/>"),
    ])
}

fn editing(project: &Project) -> Editor<'_> {
    let mut editor = Editor::start(project, Value::Null);
    editor.open("docs/index.md");
    assert_eq!(editor.findings(), [""; 0]);
    editor
}

/// Each as `file:line`.
fn places(editor: &Editor, locations: &Value) -> Vec<String> {
    let all = locations.as_array().cloned().unwrap_or_else(|| vec![locations.clone()]);
    all.iter().map(|it| format!("{}:{}", editor.file(&it["uri"]), it["range"]["start"]["line"])).collect()
}

fn texts(items: &Value, key: &str) -> Vec<String> {
    items.as_array().into_iter().flatten().map(|item| item[key].as_str().unwrap().to_owned()).collect()
}

#[test]
fn findings_follow_unsaved_text_across_files_and_nothing_is_written() {
    let project = kettle();
    let untouched = project.files("");
    let mut editor = editing(&project);
    editor.set_text("docs/guide.md", &GUIDE.replace("## Filling up", "## Topping up"));
    assert_eq!(editor.findings(), ["broken-anchor docs/guide.md:9:4", "broken-anchor docs/index.md:2:4"]);
    editor.set_text("docs/guide.md", &format!("{GUIDE}\n🫖é [x](gone.md)\n").replace('\n', "\r\n"));
    editor.set_text("docs/unsaved.md", "# New\n");
    assert_eq!(editor.findings(), ["broken-link docs/guide.md:11:4", "unindexed-page docs/unsaved.md:0:0"]);
    for file in ["docs/guide.md", "docs/unsaved.md"] {
        editor.notify("textDocument/didClose", json!({"textDocument": {"uri": editor.uri(file)}}));
    }
    assert_eq!(editor.findings(), [""; 0]);
    assert_eq!(project.files(""), untouched);

    project.write("docs/parts/lid.rst", "Lid\n===\n\n:doc:`gone`\n");
    assert!(becomes(|| editor.findings() == ["broken-link docs/parts/lid.rst:3:0"]));
    assert_eq!(editor.shut_down(), Some(0));
}

/// The check of the whole site sends its findings in the order of the files' names.
#[test]
fn new_findings_in_the_edited_page_are_sent_before_those_of_the_whole_site() {
    let project = kettle();
    let mut editor = editing(&project);
    editor.set_text("docs/parts/lid.rst", &LID.replace("../guide", "gone").replace("boil(", "boils("));
    assert_eq!(editor.findings(), ["unresolved-reference docs/index.md:2:54", "broken-link docs/parts/lid.rst:6:30"]);
    assert_eq!(editor.published, ["docs/parts/lid.rst", "docs/index.md"]);
}

#[test]
fn broken_settings_and_half_typed_markup_do_not_end_it() {
    let project = kettle();
    let mut editor = editing(&project);
    editor.set_text("docs/docsbuild.toml", "title = 'Kettle'\ncolour = ");
    assert_eq!(editor.findings(), ["invalid-setting docs/docsbuild.toml:1:9"]);
    let found = editor.ask("definition", "docs/index.md", "{ref}`saf", json!({})).unwrap();
    assert_eq!(places(&editor, &found), ["docs/guide.md:6"]);
    editor.set_text("docs/docsbuild.toml", "");

    for (file, text) in [("docs/index.md", format!("{INDEX}🫖")), ("docs/parts/lid.rst", LID.to_owned())] {
        for (end, _) in text.char_indices().skip(1).step_by(3).chain([(text.len(), ' ')]) {
            editor.set_text(file, &text[..end]);
            for method in ["completion", "hover", "definition", "references", "codeAction", "documentSymbol"] {
                editor.ask(method, file, &text[..end], json!({})).unwrap();
            }
        }
    }
    assert_eq!(editor.findings(), [""; 0]);
    assert_holds(&editor.request("textDocument/formatting", json!({})).unwrap_err(), &["does not answer"]);
}

#[test]
fn code_actions_list_a_page_and_correct_names() {
    let project = kettle();
    let mut editor = editing(&project);
    editor.set_text(
        "docs/faq.md",
        "# FAQ\n\n🫖 [a](guid.md)\n[b](guide.md#filing-up)\n{c:func}`boill`\n\n```{note}\n:clas: x\nText.\n```\n",
    );
    for (at, title) in [
        ("[a]", "`guide.md`"),
        ("[b]", "`#filling-up`"),
        ("boill", "`boil`"),
        (":clas", "`class`"),
        ("FAQ", "List this"),
    ] {
        let actions = editor.ask("codeAction", "docs/faq.md", at, json!({})).unwrap();
        let action = actions.as_array().unwrap().iter().find(|it| it["title"].as_str().unwrap().contains(title));
        editor.apply(&action.unwrap_or_else(|| panic!("{title}: {actions}"))["edit"]);
    }
    assert_eq!(editor.findings(), [""; 0]);
    assert_holds(&editor.text("docs/faq.md"), &["🫖 [a](guide.md)\n[b](guide.md#filling-up)\n{c:func}`boil`"]);
    assert_holds(&editor.text("docs/index.md"), &["\nfaq\n"]);
}

#[test]
fn completion_knows_what_is_being_typed() {
    let project = kettle();
    let mut editor = editing(&project);
    let mut offered = |file: &str, start: &str, typed: &str| {
        let text = format!("{start}\n{typed}");
        editor.set_text(file, &text);
        let labels = texts(&editor.ask("completion", file, &text, json!({})).unwrap()["items"], "label");
        editor.set_text(file, start);
        labels
    };
    for (typed, expected) in [
        ("[a](li", "parts/lid.rst"),
        ("![a](parts/", "parts/lid.rst parts/lid.svg"),
        ("[a](guide.md#f", "filling-up safe-use safety"),
        ("{ref}`the rules <sa", "safety"),
        ("{doc}`/g", "/guide"),
        ("{c:func}`", "boil"),
        ("{c:macro}`", ""),
        ("a {numr", "numref"),
        ("```{literalinc", "literalinclude"),
        ("```{toctree}\n:hidden:\n:max", "maxdepth:"),
        ("```{toctree}\nguide\npa", "parts/lid"),
        ("plain words", ""),
    ] {
        assert_eq!(offered("docs/index.md", INDEX, typed).join(" "), expected, "{typed}");
    }
    for (typed, expected) in [
        ("See :ref:`s", "safety"),
        ("See :downl", "download"),
        (".. figure:: lid.s", "lid.svg"),
        (".. toctree::\n\n   gu", "../guide"),
        (".. toctree::\n\n   a\n\ngu", ""),
        (".. image:: a\n   :wid", "width:"),
    ] {
        assert_eq!(offered("docs/parts/lid.rst", LID, typed).join(" "), expected, "{typed}");
    }
    assert_eq!(offered("docs/_toc.yml", "root: index", "entries:\n- file: pa"), ["parts/lid"]);

    let roles = offered("docs/index.md", INDEX, "{");
    editor.set_text("docs/guide.md", &roles.iter().map(|role| format!("{{{role}}}`x`\n")).collect::<String>());
    assert!(roles.len() > 40 && editor.findings().iter().all(|finding| !finding.starts_with("unknown-role")));
}

#[test]
fn definitions_references_hovers_and_symbols() {
    let project = kettle();
    let mut editor = editing(&project);
    for (at, expected) in
        [("[fill", "docs/guide.md:2"), ("`boi", "docs/parts/lid.rst:8"), ("\nparts/l", "docs/parts/lid.rst:0")]
    {
        let found = editor.ask("definition", "docs/index.md", at, json!({})).unwrap();
        assert_eq!(places(&editor, &found), [expected]);
    }
    for (at, expected) in
        [("[fill", "**Filling up**\n\nUse cold water."), ("`boi", "```c\nint boil(int cups)\n```\n\nBoils.")]
    {
        assert_eq!(editor.ask("hover", "docs/index.md", at, json!({})).unwrap()["contents"]["value"], expected);
    }
    let found =
        editor.ask("references", "docs/guide.md", "## Safe", json!({"context": {"includeDeclaration": true}})).unwrap();
    assert_eq!(places(&editor, &found), ["docs/guide.md:7", "docs/index.md:2", "docs/parts/lid.rst:6"]);

    let outline = editor.ask("documentSymbol", "docs/parts/lid.rst", "", json!({})).unwrap();
    assert_eq!(texts(&outline[0]["children"], "name"), ["Hinge"]);
    assert_eq!(texts(&outline[0]["children"][0]["children"], "name"), ["boil()"]);
    assert_eq!(
        texts(&editor.request("workspace/symbol", json!({"query": "SAF"})).unwrap(), "name"),
        ["safety", "Safe use"]
    );
}

#[test]
fn renaming_a_heading_a_label_or_a_page_rewrites_links_and_adds_redirects() {
    let project = kettle();
    let mut editor = editing(&project);
    editor.set_text("docs/guide.md", &GUIDE.replace('\n', "\r\n"));
    assert_eq!(editor.ask("prepareRename", "docs/index.md", "[fill", json!({})).unwrap()["placeholder"], "Filling up");
    for (file, at, name) in [
        ("docs/guide.md", "## Fill", "Adding water"),
        ("docs/parts/lid.rst", "Hin", "The long hinge"),
        ("docs/index.md", "{ref}`saf", "rules"),
        ("docs/index.md", "\nguid", "use/manual"),
    ] {
        let edit = editor.ask("rename", file, at, json!({"newName": name})).unwrap();
        editor.apply(&edit);
        assert!(becomes(|| editor.findings().is_empty()), "{name}: {:?}", editor.findings());
    }
    assert_holds(&editor.text("docs/index.md"), &["(use/manual.md#adding-water), {ref}`rules`", "\nuse/manual\n"]);
    assert_holds(
        &editor.text("docs/use/manual.md"),
        &["## Adding water\r\n", "(rules)=\r\n", "[](#adding-water).\r\n"],
    );
    assert_holds(
        &editor.text("docs/parts/lid.rst"),
        &["The long hinge\n--------------\n", "`The long hinge`_, :ref:`rules`"],
    );
    let redirects =
        ["\"guide#filling-up\" = ", "\"parts/lid#hinge\" = ", "\"guide#safety\" = ", "guide = \"use/manual\""];
    assert_holds(&editor.text("docs/docsbuild.toml"), &redirects);
    assert!(!project.has("docs/docsbuild.toml"));

    let moved = json!({"files": [{"oldUri": editor.uri("docs/parts"), "newUri": editor.uri("docs/pieces")}]});
    let edit = editor.request("workspace/willRenameFiles", moved).unwrap();
    editor.apply(&edit);
    assert_holds(&editor.text("docs/index.md"), &["\npieces/lid\n"]);
    assert_holds(
        &editor.ask("rename", "docs/index.md", "`boi", json!({"newName": "x"})).unwrap_err(),
        &["where it is declared"],
    );
}

#[test]
#[ignore = "needs Doxygen"]
fn doxygen_runs_only_if_the_editor_allows_it_and_definitions_lead_into_the_header() {
    let project = Project::new(&[
        ("docs/index.md", "# K\n\n{c:func}`boil` {c:func}`boill`\n\n```{doxygenfunction} boil\n```\n"),
        ("docs/docsbuild.toml", "[api]\ninput = ['../include']\n"),
        ("include/k.h", "/** @file */\n/** Boils. */\nvoid boil(void);\n/** Cools. */\nvoid cool(void);\n"),
    ]);
    let untouched = project.files("");
    assert_eq!(editing(&project).ask("definition", "docs/index.md", "`boi", json!({})), Ok(Value::Null));

    let mut editor = Editor::start(&project, json!({"doxygen": true}));
    editor.open("docs/index.md");
    assert!(becomes(|| editor.findings() == ["unresolved-reference docs/index.md:2:15"]));
    for at in ["`boi", "function} bo"] {
        let found = editor.ask("definition", "docs/index.md", at, json!({})).unwrap();
        assert_eq!(places(&editor, &found), ["include/k.h:2"]);
    }
    let offered = editor.ask("completion", "docs/index.md", "function} ", json!({})).unwrap();
    assert_eq!(texts(&offered["items"], "label"), ["boil", "cool"]);
    assert_eq!(project.files(""), untouched);
}
