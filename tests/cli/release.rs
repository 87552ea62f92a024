//! What is shipped: the PDF, man pages, an installed tree and the doc artifact.

mod install;
mod man;
mod package;
mod pdf;

use std::process::Command;

use crate::support::{Outcome, Project};

/// What another program prints in the project's folder. It must succeed.
#[track_caller]
fn output_of(project: &Project, program: &str, arguments: &[&str]) -> String {
    let outcome = Outcome::of(Command::new(program).args(arguments).current_dir(project.path("")));
    assert_eq!(outcome.status, 0, "{program}: {}{}", outcome.stdout, outcome.stderr);
    outcome.stdout
}

/// Builds on 14 November 2023, at the revision `v9-3-gabc`.
fn build_stamped(project: &Project, arguments: &[&str]) -> Outcome {
    Outcome::of(
        project.command(arguments).env("SOURCE_DATE_EPOCH", "1700000000").env("DOCSBUILD_REVISION", "v9-3-gabc"),
    )
}

/// Pages of everything that could be taken for Typst or roff, nested at random.
fn hostile_project() -> Project {
    const WORDS: &[&str] = &[
        "#read(\"x\")",
        "\\\\",
        "\"",
        "'",
        ".TH",
        "\\fB",
        "]",
        "[",
        "{",
        "}",
        "//",
        "/\\*",
        "@a",
        "T}",
        "T{",
        "_",
        "=",
        "é",
        "\u{a0}",
        "\u{2028}",
        "`a\\\"`",
        "` `",
        "**b**",
        "*i*",
        "<br>",
        "<sub>",
        "</sub>",
        "<b></b>",
        "$x_$",
        "$\\frac{a}{#}$",
        "$\\hat{}^2$",
        "[l](#nowhere)",
        "[](p0.md)",
        "<a id=\"a\"></a>",
        "[a](#a)",
        "![](gone.png)",
        "<https://example.org/a>",
        "\n.",
        "\t",
    ];
    let mut random = fastrand::Rng::with_seed(7);
    let project = Project::new(&[
        ("docs/index.md", "# Top\n\n```{toctree}\n:glob:\n\np*\n```\n"),
        ("docs/conf.py", "project = 'A \"b\" \\\\ #c'\nmyst_enable_extensions = ['dollarmath', 'deflist']\n"),
    ]);
    for page in 0..20 {
        let mut text = String::from("---\nman: 7\n---\n");
        for _ in 0..25 {
            let words: Vec<&str> = (0..random.usize(..5)).map(|_| WORDS[random.usize(..WORDS.len())]).collect();
            let shapes = [
                "%",
                "# %",
                "## %",
                "### %",
                "- %\n- ",
                "1. %\n\n   > %",
                "```c\n%\n```",
                "| % | b |\n|-|-|\n| % | % |",
                "%\n: %",
                "```{note}\n%\n```",
                "```{math}\n%\n```",
                "<table><tr><td rowspan=9>%<td colspan=3>%<tr><th></table>",
                "<ul><li>%",
                "```{c:function} int f(%)\n%\n```",
                "```{parsed-literal}\n%\n```",
                "> > > > > > > > > > > > > > %",
            ];
            text += &(shapes[random.usize(..shapes.len())].replace('%', &words.join(" ")) + "\n\n");
        }
        project.write(&format!("docs/p{page}.md"), text);
    }
    project
}

#[test]
#[ignore = "needs Doxygen, Typst, pdftotext and mandoc"]
fn the_example_sdk_ships() {
    let project = Project::copy_of("examples/kettle-sdk");
    for format in ["pdf", "man"] {
        project.run(&["--to", format, "--all-variants", "--strict"]).expect(0, &[]);
    }
    let text = |variant| output_of(&project, "pdftotext", &[&format!("docs/_build/{variant}/pdf/kettle-sdk.pdf"), "-"]);
    assert!(text("khr").contains("Edition: khr") && text("khr").len() > text("core").len());
    project.run(&["install", "--variant", "khr", "--prefix", "build/kettle/stage"]).expect(0, &["1 PDF"]);
    for page in project.files("build/kettle/stage/share/man").keys() {
        output_of(&project, "mandoc", &["-Tlint", "-Wwarning", &format!("build/kettle/stage/share/man/{page}")]);
    }
    let packed = project.run(&["package", "artifact.toml", "--root", "build", "--name", "kettle", "--out", "dist"]);
    packed.expect(0, &[]);
    assert!(!packed.stderr.contains("warning"), "{}", packed.stderr);
    let members = package::members(&project, "dist/kettle_doc_generic.tar.xz");
    for file in [
        "doc/kettle-sdk/html/index.html",
        "doc/kettle-sdk/kettle-sdk.pdf",
        "man/man1/kettlectl.1",
        "man/man3/kettle_boil.3",
    ] {
        assert!(members.iter().any(|(name, _)| *name == format!("kettle/stage/share/{file}")), "{file}");
    }
}
