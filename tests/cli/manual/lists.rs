//! Compares the manual's tables of commands, settings, findings, directives, roles and template
//! variables with what the program has.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::{code_spans, page};
use crate::lsp::editor::Editor;
use crate::support::{Project, assert_holds};

type Names = BTreeSet<String>;

#[test]
fn every_command_is_listed_with_exactly_its_options() {
    let manual = page("commands.md");
    let project = Project::new(&[]);
    let common_options = long_options(first_column(section(&manual, "## Options for every command")));
    let commands = commands_under(&project, &[]);
    assert!(commands.contains("api diff"), "{commands:?}");

    let with_a_section = manual.lines().filter_map(|line| line.strip_prefix("### `docsbuild ")?.strip_suffix('`'));
    assert_same(&names(with_a_section), &commands, "the sections for commands");
    assert_same(&first_column(section(&manual, "# Commands")), &commands, "the table of commands");
    for command in &commands {
        let mut listed = long_options(first_column(section(&manual, &format!("### `docsbuild {command}`"))));
        listed.extend(common_options.clone());
        let help = short_help(&project, &Vec::from_iter(command.split(' ')));
        // An option's line starts with `--name` or with `-n, --name`.
        let option_lines = help.lines().filter(|line| line.trim_start().starts_with('-'));
        let in_help = option_lines.filter_map(|line| line.split_whitespace().find(|word| word.starts_with("--")));
        assert_same(&listed, &names(in_help), &format!("the options of `{command}`"));
    }
}

/// The commands that take no further command, such as `check` and `api diff`.
fn commands_under(project: &Project, parent: &[&str]) -> Names {
    let help = short_help(project, parent);
    let Some((_, after_heading)) = help.split_once("Commands:\n") else {
        return Names::from([parent.join(" ")]);
    };
    let mut commands = Names::new();
    for line in after_heading.lines().take_while(|line| !line.is_empty()) {
        let name = line.split_whitespace().next().unwrap();
        if name != "help" {
            commands.extend(commands_under(project, &[parent, &[name]].concat()));
        }
    }
    commands
}

fn short_help(project: &Project, command: &[&str]) -> String {
    let outcome = project.run(&[command, &["-h"]].concat());
    outcome.expect(0, &[]);
    outcome.stdout
}

/// Turns `--out FOLDER` into `--out`, and leaves out short options.
fn long_options(written: Names) -> Names {
    names(written.iter().flat_map(|option| option.split(' ')).filter(|word| word.starts_with("--")))
}

#[test]
fn every_setting_is_listed_under_its_table() {
    let manual = page("settings.md");
    let mut listed = BTreeMap::from([
        (String::new(), first_column(section(&manual, "# Settings"))),
        ("syntax".to_owned(), first_column(section(&manual, "## `[syntax]`"))),
        ("html".to_owned(), first_column(section(&manual, "## `[html]`"))),
    ]);
    for row in rows(section(&manual, "## Settings of other features")) {
        let keys = code_spans(row[1]);
        let explaining_page = row[2].trim_start_matches("[](").split(['#', ')']).next().unwrap();
        assert_holds(&page(explaining_page), &keys);
        for header in code_spans(row[0]) {
            let table = header.trim_matches(['[', ']']).trim_end_matches(".NAME");
            listed.entry(table.to_owned()).or_default().extend(names(keys.clone()));
        }
    }
    // The keys of these tables are the user's own, so the page only has an example of each.
    for line in section(&manual, "## Substitutions, link patterns and other tables").lines() {
        if let Some((table, _)) = line.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            listed.entry(table.to_owned()).or_default();
        }
    }
    // A table is itself a key of the table around it.
    for table in listed.keys().filter(|table| !table.is_empty()).cloned().collect::<Vec<_>>() {
        let (parent, key) = table.rsplit_once('.').unwrap_or(("", &table));
        listed.get_mut(parent).unwrap().insert(key.to_owned());
    }

    for (table, keys) in &listed {
        match table.as_str() {
            // `findings.md` lists the codes, and the examples show what a link pattern has.
            "check" | "extlinks" | "url-schemes" => {}
            "check-paths" => assert_same(keys, &(&keys_of(table) - &keys_of("check")), table),
            _ => assert_same(keys, &keys_of(table), &format!("the keys of [{table}]")),
        }
    }
}

#[test]
fn every_finding_is_listed() {
    let manual = page("findings.md");
    let listed = &first_column(section(&manual, "## Errors")) | &first_column(section(&manual, "## Warnings"));
    assert_same(&listed, &keys_of("check"), "the codes of findings");
}

/// The keys of a table such as `api.projects`, from the settings' schema. Another test keeps that
/// schema equal to the code.
fn keys_of(table: &str) -> Names {
    let schema: Value = serde_json::from_str(include_str!("../../../environment/docsbuild.schema.json")).unwrap();
    let mut described = &schema;
    for key in table.split('.').filter(|key| !key.is_empty()) {
        described = &described["properties"][key];
        assert!(described.is_object(), "the settings have no table [{table}]");
        // For `[[table]]` and `[table.NAME]`, the keys are those of one entry.
        for entry in ["items", "additionalProperties"] {
            if described[entry].is_object() {
                described = &described[entry];
            }
        }
        if let Some(reference) = described["$ref"].as_str() {
            described = schema.pointer(reference.trim_start_matches('#')).unwrap();
        }
    }
    match described["properties"].as_object() {
        Some(properties) => properties.keys().cloned().collect(),
        None => Names::new(),
    }
}

#[test]
fn every_directive_is_listed_with_exactly_its_options() {
    let manual = page("directives.md");
    let (directives_part, _) = manual.split_once("\n## Roles").unwrap();
    let project = Project::new(&[("docs/index.md", "# Home\n")]);
    let mut editor = Editor::start(&project, json!({}));
    assert_same(&first_column(directives_part), &names_offered_after(&mut editor, "```{"), "the directives");

    for row in rows(directives_part) {
        let mut listed = names(code_spans(row[1]));
        listed.insert("name".to_owned());
        for directive in code_spans(row[0]) {
            let offered = completions(&mut editor, &format!("```{{{directive}}}\n:"));
            let options = names(offered.iter().map(|option| option.trim_end_matches(':')));
            assert_same(&listed, &options, &format!("the options of `{directive}`"));
        }
    }
}

#[test]
fn every_role_that_editors_offer_is_listed_and_every_listed_role_exists() {
    let listed = first_column(section(&page("directives.md"), "## Roles"));
    let mut text = "# Home\n\n{no-such-role}`x`\n\n".to_owned();
    for role in &listed {
        text += &format!("{{{role}}}`x`\n\n");
    }
    let project = Project::new(&[("docs/index.md", &text)]);
    let records = project.records();
    let unknown = records.iter().filter(|record| record["code"] == "unknown-role");
    assert_eq!(Vec::from_iter(unknown.map(|record| &record["message"])), ["unknown role `no-such-role`"]);

    let offered = names_offered_after(&mut Editor::start(&project, json!({})), "See {");
    assert!(offered.contains("c:func"), "{offered:?}");
    assert_eq!(&offered - &listed, Names::new(), "the manual lacks these roles");
}

/// Asks letter by letter, because the language server limits the length of one answer.
fn names_offered_after(editor: &mut Editor, opening: &str) -> Names {
    ('a'..='z').flat_map(|letter| completions(editor, &format!("{opening}{letter}"))).collect()
}

fn completions(editor: &mut Editor, typed: &str) -> Names {
    let text = format!("# Home\n\n{typed}");
    editor.set_text("docs/index.md", &text);
    let answer = editor.ask("completion", "docs/index.md", &text, json!({})).unwrap();
    let items = answer["items"].as_array().unwrap_or_else(|| panic!("nothing is offered after {typed:?}"));
    names(items.iter().map(|item| item["label"].as_str().unwrap()))
}

#[test]
fn templates_get_every_variable_and_block_that_is_listed() {
    let manual = page("theme.md");
    let variables = first_column(section(&manual, "## Templates"));
    assert!(variables.contains("page.title"), "{variables:?}");
    let mut template = "{% extends \"docsbuild/page.html\" %}".to_owned();
    let blocks = code_spans(manual.lines().find(|line| line.starts_with("The blocks are ")).unwrap());
    for block in blocks.iter().filter(|block| **block != "content") {
        template += &format!("{{% block {block} %}}[block {block}]{{% endblock %}}");
    }
    template += "{% block content %}[block content] Undefined:";
    for variable in variables.iter().map(String::as_str).chain(["page.no_such_variable"]) {
        template += &format!("{{% if {variable} is undefined %}} {variable}{{% endif %}}");
    }
    template += ".{% endblock %}";

    let project = Project::new(&[("docs/index.md", "# Home\n"), ("docs/_theme/page.html", &template)]);
    let html = project.built("index.html");
    assert_holds(&html, &["Undefined: page.no_such_variable."]);
    for block in blocks {
        assert_holds(&html, &[&format!("[block {block}]")]);
    }
}

/// The text from this heading to the next heading of the second or third level.
fn section<'a>(markdown: &'a str, heading: &str) -> &'a str {
    let (_, rest) = markdown.split_once(&format!("{heading}\n")).unwrap_or_else(|| panic!("no heading {heading}"));
    rest.split("\n##").next().unwrap()
}

/// The cells of each table row whose first cell has code, which leaves out the tables' headers.
fn rows(markdown: &str) -> Vec<Vec<&str>> {
    let lines = markdown.lines().filter(|line| line.starts_with("| `") || line.starts_with("| [`"));
    lines.map(|line| line.trim_matches('|').split('|').map(str::trim).collect()).collect()
}

fn first_column(markdown: &str) -> Names {
    names(rows(markdown).iter().flat_map(|row| code_spans(row[0])))
}

fn names<'a>(words: impl IntoIterator<Item = &'a str>) -> Names {
    words.into_iter().map(str::to_owned).collect()
}

#[track_caller]
fn assert_same(in_manual: &Names, in_program: &Names, what: &str) {
    let missing = in_program - in_manual;
    let extra = in_manual - in_program;
    assert!(in_manual == in_program, "{what}: the manual lacks {missing:?}, and the program lacks {extra:?}");
}
