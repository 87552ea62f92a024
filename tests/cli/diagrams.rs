//! Mermaid and Graphviz.

use std::process::Command;

use crate::support::{Outcome, Project, assert_holds, assert_lacks};

fn page(body: &str) -> Project {
    Project::new(&[("docs/index.md", &format!("# Home\n\n{body}\n"))])
}

fn run_without_programs(project: &Project, arguments: &[&str]) -> Outcome {
    Outcome::of(project.command(arguments).env("PATH", ""))
}

#[test]
fn each_kind_of_mermaid_diagram_is_drawn_without_a_program() {
    for source in [
        "flowchart LR\n  Kettle --> Cup",
        "sequenceDiagram\n  Kettle->>Cup: pour",
        "classDiagram\n  Vessel <|-- Kettle",
        "stateDiagram-v2\n  [*] --> Kettle",
        "erDiagram\n  Kettle ||--o{ Cup : fills",
        "gantt\n  dateFormat YYYY-MM-DD\n  Kettle :2024-01-01, 3d",
        "pie\n  \"Kettle\" : 3",
        "gitGraph\n  commit id: \"Kettle\"",
        "packet\n  0-15: \"Kettle\"",
    ] {
        let project = page(&format!("```mermaid\n{source}\n```"));
        run_without_programs(&project, &["--strict"]).expect(0, &[]);
        let first = project.read("docs/_build/html/index.html");
        assert_holds(&first, &["<div class=\"diagram\" role=\"img\" aria-label=\"Diagram: ", "<svg", ">Kettle"]);
        run_without_programs(&project, &["build", "--out", "again"]).expect(0, &[]);
        assert!(project.read("again/index.html") == first, "{source}");
    }
}

#[test]
fn a_diagram_has_alternative_text_and_its_labels_stay_text() {
    let body = "```{mermaid}\n:alt: A \"flow\"\n:caption: The *flow*\n:title: Tea\n\
        flowchart LR\n  A[\"<script>alert(1)</script><img src=x onerror=alert(2)> 1 < 2\"]\n  click A \"javascript:alert(3)\"\n```\n\n\
        ```{mermaid} flow.mmd\n```";
    let project = page(body);
    project.write("docs/flow.mmd", "flowchart LR\n  accDescr: Water goes to the cup\n  Water --> Cup\n");
    let article = project.article("index.html");
    let wanted =
        ["aria-label=\"A &quot;flow&quot;\"", "The <em>flow</em>", ">Tea<", "aria-label=\"Water goes to the cup\""];
    assert_holds(&article, &wanted);
    assert_lacks(&article, &["<script", "onerror", "javascript:"]);
}

#[test]
fn plain_check_reports_a_mermaid_error_at_its_line() {
    let body =
        "```{mermaid}\n:title: Tea\nflowchart TD\n  A --> B\n  B --> [open\n```\n\n```mermaid\nmindmap\n  root\n```";
    let project = page(body);
    assert_eq!(project.findings(), ["invalid-diagram docs/index.md:7:3", "invalid-diagram docs/index.md:11:1"]);
    assert!(!project.has("docs/_build"));
    assert_holds(&project.article("index.html"), &["B --&gt; [open"]);
}

const GRAPH: &str = "```{digraph} tea\nKettle -> Cup\n```";

#[test]
fn without_dot_there_is_a_warning_and_the_source() {
    let project = page(GRAPH);
    run_without_programs(&project, &["check", "--strict"]).expect(0, &["skipped what comes from Graphviz"]);
    run_without_programs(&project, &[]).expect(0, &["unsupported-content", "`dot` was not found", "index.md:4:1"]);
    assert_holds(&project.read("docs/_build/html/index.html"), &["Kettle -&gt; Cup"]);
    run_without_programs(&project, &["doctor"]).expect(2, &["cannot be built without dot"]);
}

#[test]
#[ignore = "needs Graphviz"]
fn graphviz_draws_each_graph_once() {
    let project = page(&format!("{GRAPH}\n\n```{{graphviz}} pot.dot\n:layout: circo\n```"));
    project.write("docs/pot.dot", "graph { \"<b> id=\\\"x\\\"\" [URL=\"https://example.org\"] }");
    project.run(&["--strict"]).expect(0, &[]);
    let article = project.article("index.html");
    assert_holds(
        &article,
        &["role=\"img\" aria-label=\"Diagram: Kettle, Cup\"", "role=\"group\"", "&lt;b&gt; id=&quot;x"],
    );
    assert_lacks(&article, &["<?xml", "id=\"node1\""]);

    for (name, svg) in project.files("docs/_build/.diagrams") {
        project.write(&format!("docs/_build/.diagrams/{name}"), String::from_utf8(svg).unwrap().replace("Cup", "Kept"));
    }
    assert_holds(&project.article("index.html"), &[">Kept<"]);
    project.write("docs/pot.dot", "graph { Urn }");
    assert_holds(&project.article("index.html"), &[">Urn<"]);
}

#[test]
#[ignore = "needs Graphviz"]
fn what_graphviz_objects_to_is_reported_on_every_run() {
    let project = page(
        "```{digraph} g\na -> b\nb -> -> c\n```\n\n```{graphviz}\ngraph { a [shape=blob] }\n```\n\n\
        ```{graphviz}\ngraph { a [image=\"lid.png\"] }\n```",
    );
    for _ in 0..2 {
        let wanted = ["syntax error", "index.md:5:1", "unknown shape blob", "an image from a file", "3 warnings"];
        project.run(&[]).expect(0, &wanted);
    }
}

#[test]
#[ignore = "needs Graphviz, Typst and Poppler"]
fn diagrams_are_in_the_pdf() {
    let project = page(&format!("{GRAPH}\n\n```mermaid\nflowchart LR\n  Urn --> Mug\n```"));
    project.run(&["--to", "pdf", "--strict"]).expect(0, &[]);
    let text = Command::new("pdftotext").arg(project.path("docs/_build/pdf/home.pdf")).arg("-").output().unwrap();
    let text = String::from_utf8(text.stdout).unwrap();
    assert_holds(&text, &["Kettle", "Cup", "Urn", "Mug"]);
    assert_lacks(&text, &["digraph", "flowchart"]);
}

#[test]
#[ignore = "needs Doxygen and Graphviz"]
fn a_graph_in_a_comment_is_drawn() {
    let project = page("```{doxygenfunction} boil\n```");
    project.write("docs/Doxyfile", "INPUT = kettle.h\n");
    let graph = "\\dot \"States\"\n * digraph { Cold -> Hot [URL=\"\\ref boil\"] }\n * \\enddot";
    project.write("docs/kettle.h", format!("/** \\file */\n\n/** Boils.\n * {graph}\n */\nvoid boil(void);\n"));
    let article = project.article("index.html");
    assert_holds(&article, &["role=\"img\" aria-label=\"States\"", ">Cold<"]);
    assert_lacks(&article, &["\\ref"]);
}
