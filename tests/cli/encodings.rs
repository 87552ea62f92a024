//! Files as people really save them.

use std::collections::BTreeMap;

use crate::support::{Project, assert_holds};

const FILES: [(&str, &str); 5] = [
    ("docs/docsbuild.toml", "title = \"Thé\"\n\n[check]\nmissing-title = \"error\"\n"),
    ("docs/conf.py", "copyright = \"Zoë\"\nif True:\n    x = 1\n"),
    ("docs/_toc.yml", "root: index\nentries:\n  - file: thé vert.v1\n"),
    (
        "docs/index.md",
        "---\nauthor: Me\n---\n# Home\n\n```{note}\n:class: tip\n\n[Tea](<thé vert.v1.rst#cups>) [é](gone.md)\n```\n",
    ),
    ("docs/thé vert.v1.rst", "Thé\n===\n\nCups\n----\n\n.. code-block:: c\n   :linenos:\n\n   int a;\n"),
];

fn result(save: fn(&str) -> Vec<u8>) -> (Vec<String>, BTreeMap<String, Vec<u8>>) {
    let project = Project::new(&[]);
    FILES.iter().for_each(|(path, text)| project.write(path, save(text)));
    project.run(&["build"]).expect(1, &[]);
    (project.findings(), project.files("docs/_build/html"))
}

#[test]
fn every_way_of_saving_gives_the_same_site() {
    let clean = result(|text| text.into());
    assert_eq!(clean.0, ["broken-link docs/index.md:9:31"]);
    assert!(clean.1.contains_key("thé vert.v1.html"));
    let ways: [fn(&str) -> Vec<u8>; 6] = [
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.trim_end().replace("\n   ", "\n\t").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for (number, save) in ways.into_iter().enumerate() {
        assert!(result(save) == clean, "way {number}");
    }
}

#[test]
fn bytes_that_are_not_text_are_named_by_file_and_line() {
    let project = Project::new(&[]);
    project.write("docs/index.md", b"# Home\n\nth\xe9\n");
    assert_eq!(project.findings(), ["unreadable-page docs/index.md:3:3"]);
    assert_holds(&project.run(&["check"]).stdout, &["save the file as UTF-8"]);
    project.write("docs/docsbuild.toml", b"\ntitle = \"\xe9\"");
    project.run(&["check"]).expect(2, &["docs/docsbuild.toml:2:10", "UTF-8"]);
}

#[test]
fn broken_front_matter_is_named_and_the_page_survives() {
    let project = Project::new(&[("docs/index.md", "---\nauthor: Me\ntitle: a: b\n---\n# Home\n")]);
    assert_eq!(project.findings(), ["invalid-syntax docs/index.md:3:9"]);
    assert_holds(&project.article("index.html"), &["Home"]);
}
