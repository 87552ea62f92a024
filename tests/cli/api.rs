//! The API reference, Breathe's directives and references to symbols.

use crate::support::{Outcome, Project, assert_holds, assert_lacks};

const INPUT: &str = "[api]\ninput = ['../include']\n";
const INDEX: &str = "# Kettle\n\n- api/index\n";
const DOXYFILE: &str = "PROJECT_NAME = @PROJECT_NAME@\nOUTPUT_DIRECTORY = _doxygen\nEXTRACT_ALL = YES\nCASE_SENSE_NAMES = NO\n\
                        INPUT = @SOURCE_DIR@/include \\\n  @SOURCE_DIR@/build/version.h\n";
const HEADER: &str = "\
namespace tea {
/// Holds water &mdash; and <b>heats</b> it.
class Vessel {
public:
    /// Makes an empty one.
    Vessel();
    /// Pours it all out.
    virtual void pour() = 0;
    /// How much it holds.
    int litres;
private:
    int secret;
};
/// A vessel with a spout.
template <typename Leaf, int Cups = 2>
class Pot : public Vessel {
public:
    void pour() override;
    /// Brews for some seconds.
    void brew(int seconds);
    /// Brews a leaf.
    /// @param leave The leaf.
    void brew(const Leaf &leaf) const;
};
/// How strong.
enum Strength { weak, /**< Pale. */ strong };
}
";

fn with_header(index: &str, settings: (&str, &str)) -> Project {
    Project::new(&[("docs/index.md", index), settings, ("include/tea.hpp", HEADER)])
}

fn words(html: &str) -> String {
    let parts = html.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text));
    parts.collect::<String>().replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
}

#[test]
fn without_doxygen_the_error_offers_the_prose_alone() {
    let project = with_header(&format!("{INDEX}\n{{cpp:class}}`tea::Pot`\n"), ("docs/docsbuild.toml", INPUT));
    let run = |arguments: &[&str]| Outcome::of(project.command(arguments).env("PATH", ""));
    run(&["build"]).expect(2, &["needs Doxygen", "apt install doxygen", "--no-api"]);
    run(&["doctor"]).expect(2, &["cannot be built without doxygen"]);
    run(&["build", "--no-api", "--strict"]).expect(0, &["left out"]);
    run(&["check", "--strict"]).expect(0, &["skipped what comes from Doxygen"]);
}

#[test]
fn a_doxyfile_counts_only_if_the_docs_refer_to_its_output() {
    let project = with_header("# Kettle\n", ("docs/tea.dox.in", DOXYFILE));
    Outcome::of(project.command(&["build"]).env("PATH", "")).expect(0, &[]);
    project.write("docs/index.md", "# Kettle\n\n```{toctree}\n_doxygen/html/topics\n```\n");
    project.run(&["check"]).expect(0, &["skipped what comes from Doxygen"]);
    std::fs::remove_file(project.path("docs/tea.dox.in")).unwrap();
    assert_eq!(project.findings(), ["missing-page docs/index.md:4:1"]);
}

#[test]
fn a_reference_that_nothing_lists_is_reported() {
    let project = with_header("# Kettle\n", ("docs/docsbuild.toml", INPUT));
    assert_eq!(project.findings(), ["unindexed-page docs/docsbuild.toml:1:1"]);
    project.write("docs/index.md", INDEX);
    project.write("docs/api/index.md", "# Our own first page\n\n[Files](files.html)\n");
    assert_eq!(project.findings(), [""; 0]);
}

#[test]
fn inline_code_links_to_the_one_symbol_that_it_names() {
    let objects = "```{c:function} int boil(void)\n```\n```{cpp:class} a::Cup\n```\n```{cpp:class} b::Cup\n```\n";
    let project = Project::new(&[("docs/index.md", &format!("# K\n\n`boil()` `Cup` `b::Cup`\n\n{objects}"))]);
    let wanted =
        "<a href=\"#c.boil\"><code>boil()</code></a> <code>Cup</code> <a href=\"#b-Cup\"><code>b::Cup</code></a>";
    assert_holds(&project.article("index.html"), &[wanted]);
    project.write("docs/docsbuild.toml", "[api]\nautolink = false");
    assert_holds(&project.article("index.html"), &["<p><code>boil()</code> <code>Cup</code> <code>b::Cup</code></p>"]);
}

/// A script stands in for Doxygen, to give XML that no release writes.
#[cfg(unix)]
#[test]
fn an_unknown_element_keeps_its_text_and_malformed_xml_is_an_error() {
    use std::os::unix::fs::PermissionsExt;
    let project = with_header(INDEX, ("docs/docsbuild.toml", INPUT));
    project.write("bin/doxygen", "#!/bin/sh\ncp -R ../xml \"$(dirname \"$1\")/xml\"\n");
    std::fs::set_permissions(project.path("bin/doxygen"), std::fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", project.path("bin").display(), std::env::var("PATH").unwrap());
    let build = || Outcome::of(project.command(&["build"]).env("PATH", &path));
    project.write("xml/index.xml", "<doxygenindex><compound refid='lid'/><compound refid='../up'/></doxygenindex>");
    let page = "<doxygen><compounddef id='lid' kind='page'><title>Lid</title><detaileddescription>\
                <para>A <novelty>new &lt;thing&gt;</novelty><deg/></para></detaileddescription></compounddef></doxygen>";
    project.write("xml/lid.xml", page);
    build().expect(0, &[]);
    assert_holds(&project.read("docs/_build/html/api/lid.html"), &["<p>A new &lt;thing&gt;°</p>"]);
    project.write("xml/lid.xml", page.replace("</para>", ""));
    project.write("include/new.h", "");
    for _ in 0..2 {
        build().expect(1, &["cannot read Doxygen's XML", "lid.xml:1:", "1 error"]);
    }
}

#[test]
#[ignore = "needs Doxygen and a C compiler"]
fn the_example_sdk_builds_as_one_site_and_is_not_extracted_twice() {
    let project = Project::copy_of("examples/kettle-sdk");
    project.run(&["--strict"]).expect(0, &["Ran Doxygen", "Ran step `check-sample`"]);
    assert_lacks(&project.run(&["--strict"]).stderr, &["Ran "]);
    let links = ["api/group__devices.html#kettle_open", "api/group__heating.html#kettle_heat", "#KETTLE_ERROR_EMPTY"];
    assert_holds(&project.article("first-program.html"), &links);
    let heating = project.article("api/group__heating.html");
    assert_holds(&heating, &["id=\"ga", "<table>", "admonition warning", "href=\"group__devices.html#kettle_t\""]);
    let signature = "kettle_status_t kettle_heat(\n    kettle_t kettle,\n    const kettle_recipe_t *recipe,\n";
    assert_holds(&words(&heating), &[signature, "recipe [in]", "Deprecated", "Returns"]);
    for list in ["index", "topics", "modules", "files", "annotated", "classes"] {
        assert!(project.has(&format!("docs/_build/html/api/{list}.html")), "{list}");
    }
    let objects = project.inventory();
    assert_holds(&objects, &["kettle_open c:function", "kettle_recipe_t.celsius c:member", "KETTLE_MAX_NAME c:macro"]);

    project.write("docs/_build/doxygen/xml/index.xml", "damaged");
    project.run(&["--strict"]).expect(0, &["Ran Doxygen"]);
}

#[test]
#[ignore = "needs Doxygen"]
fn a_projects_own_doxyfile_gives_its_old_paths_and_its_warnings() {
    let index = "# Tea\n\n{cpp:func}`Pot::brew` {cpp:enumerator}`tea::weak` {cpp:class}`Vessel` {cpp:class}`Vesel`\n\n\
                 ```{toctree}\n_doxygen/html/annotated\n```\n";
    let project = with_header(index, ("docs/tea.dox.in", DOXYFILE));
    let outcome = project.run(&["build"]);
    outcome.expect(
        0,
        &["version.h` does not exist", "tea.dox.in:6:3", "'leave'", "include/tea.hpp:2", "did you mean `Vessel`?"],
    );
    assert_eq!(outcome.stderr.matches("unresolved-reference").count(), 1);
    assert!(!project.has("docs/_doxygen"));
    assert_holds(
        &project.built("index.html"),
        &["classtea_1_1_pot.html#brew", "#Strength.weak", "_doxygen/html/namespaces.html"],
    );
    let pot = words(&project.article("_doxygen/html/classtea_1_1_pot.html"));
    let declaration = "template <typename Leaf, int Cups = 2>\nclass tea::Pot : public";
    assert_holds(&pot, &[declaration, "brew(int seconds)", "brew(const Leaf &leaf) const", "From tea::Vessel: litres"]);
    let vessel = words(&project.article("_doxygen/html/classtea_1_1_vessel.html"));
    assert_holds(&vessel, &["water — and heats it", "virtual void pour() = 0", "Inherited by"]);
    assert_lacks(&vessel, &["secret"]);
}

#[test]
#[ignore = "needs Doxygen"]
fn breathes_directives_embed_the_reference_and_follow_the_headers() {
    let index = "# Tea\n\nUse `Vessel`.\n\n```{doxygenclass} tea::Vessel\n:members: pour\n```\n\
                 ```{doxygenfunction} tea::Pot::brew(int)\n```\n```{doxygenenum} Strength\n```\n```{doxygenstruct} tea::Pott\n```\n";
    let project = with_header(index, ("docs/tea.dox.in", DOXYFILE));
    assert_eq!(project.findings(), [""; 0]);
    let server = project.start(&["serve", "--port", "0"]);
    assert_holds(&server.log(), &["index.md:12:", "did you mean `tea::Pot`?"]);
    let page = server.get("/");
    assert_holds(
        &page,
        &["<a href=\"#tea.Vessel\"><code>Vessel</code></a>", "Pours it all out.", "Brews for some", "Pale."],
    );
    assert_lacks(&page, &["How much it holds", "Brews a leaf"]);
    project.write("include/tea.hpp", HEADER.replace("Pale.", "Thin."));
    assert!(crate::support::becomes(|| server.get("/").contains("Thin.")));
}

#[test]
#[ignore = "needs Doxygen"]
fn another_projects_comments_link_here_through_the_tag_file() {
    let objects = "Tea\n===\n\n.. cpp:class:: tea::Pot\n\n   .. cpp:function:: void brew(int seconds)\n\
                   \x20                    void brew(char leaf)\n\n.. c:function:: int boil(void)\n\n\
                   .. c:macro:: MAX_CUPS\n\n.. c:enum:: speed\n\n   .. c:enumerator:: SLOW\n";
    let tags = Project::new(&[("docs/index.rst", objects)]).built("objects.tag");
    let other = Project::new(&[
        ("docs/index.rst", "Stove\n=====\n\n.. doxygenfunction:: light\n"),
        ("docs/Doxyfile", "INPUT = ../include\nTAGFILES = tea.tag=https://example.org/tea\n"),
        ("docs/tea.tag", &tags),
        (
            "include/stove.hpp",
            "/** @file */\n/** For tea::Pot, tea::Pot::brew(char), boil(), #MAX_CUPS and #SLOW. */\nvoid light();\n",
        ),
    ]);
    let article = other.article("index.html");
    // Doxygen's XML keeps only the page of a class.
    assert_holds(&article, &["index.html\">tea::Pot</a>"]);
    for anchor in ["_CPPv4N3tea3Pot4brewEc", "c.boil", "c.MAX_CUPS", "c.speed.SLOW"] {
        assert_holds(&article, &[&format!("href=\"https://example.org/tea/index.html#{anchor}\"")]);
    }
}

/// Doxygen 1.9.4 gives the struct that it calls `@10` the fields of `@1` too.
#[test]
#[ignore = "needs Doxygen"]
fn each_of_many_unnamed_structs_has_only_its_own_fields() {
    let structs: String = (0..12).map(|n| format!("struct {{\nint field_{n}_;\n}} call_{n};\n")).collect();
    let project = Project::new(&[
        ("docs/index.rst", "Calls\n=====\n\n.. doxygenunion:: arguments\n"),
        ("docs/docsbuild.toml", INPUT),
        ("include/calls.h", &format!("/** Of any call. */\nunion arguments {{\n{structs}}};\n")),
    ]);
    let text = words(&project.article("index.html"));
    for n in 0..12 {
        assert_eq!(text.matches(&format!("int field_{n}_")).count(), 1, "{text}");
    }
}

#[test]
fn fix_lists_a_reference_that_nothing_lists() {
    for (index, listed) in [
        ("# Kettle\n\n```{toctree}\nguide\n```\n", "guide\nfaq\napi/index\n```"),
        ("# Kettle\n\n- [Guide](guide.md)\n", "- [FAQ](faq.md)\n- [API reference](api/index.md)\n"),
    ] {
        let project = with_header(index, ("docs/docsbuild.toml", INPUT));
        project.write("docs/guide.md", "# Guide\n");
        project.write("docs/faq.md", "# FAQ\n");
        project.run(&["check"]).expect(1, &["run `docsbuild check --fix`"]);
        project.run(&["check", "--fix", "--strict"]).expect(0, &["list faq.md", "list api/index"]);
        assert_holds(&project.read("docs/index.md"), &[listed]);
    }
}

#[test]
#[ignore = "needs Doxygen"]
fn fix_lists_the_reference_after_doxygen_has_run_too() {
    let project = with_header("# Kettle\n\n- [Guide](guide.md)\n", ("docs/docsbuild.toml", INPUT));
    project.write("docs/guide.md", "# Guide\n");
    project.run(&["check", "--full", "--fix"]).expect(0, &["list api/index"]);
    assert_holds(&project.article("index.html"), &["href=\"api/index.html\""]);
}
