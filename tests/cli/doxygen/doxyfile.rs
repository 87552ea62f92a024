//! Reading a Doxyfile as Doxygen does, and reporting what Doxygen says of it.

use super::{all_findings, header, with_doxyfile};
use crate::support::{Project, assert_holds, assert_lacks};

#[test]
#[ignore = "needs Doxygen"]
fn values_may_have_commas_quotes_comments_and_cmakes_variables() {
    let doxyfile = "# A comment is not continued: \\\n\
                    INPUT = ${CMAKE_SOURCE_DIR}/include,\"../with space\" \\\n  \
                    ${GENERATED}/b.h,../gone # ../commented \\\n  ../also-commented\n";
    let project = with_doxyfile(doxyfile);
    project.write("with space/c.h", "");
    let findings = all_findings(&project);
    assert_eq!(findings.len(), 2, "{findings:#?}");
    assert_holds(&findings.concat(), &["docs/Doxyfile:3 Doxygen's input `gone` does", "give `GENERATED` a value"]);
    assert_holds(&project.article("index.html"), &["Boils."]);
}

#[test]
#[ignore = "needs Doxygen"]
fn what_only_other_formats_need_may_be_absent() {
    let tags = "HTML_HEADER HTML_FOOTER HTML_EXTRA_STYLESHEET LATEX_HEADER LATEX_FOOTER LAYOUT_FILE PROJECT_LOGO \
                MATHJAX_CODEFILE DOT_PATH PLANTUML_JAR_PATH FILE_VERSION_FILTER";
    let absent: String = tags.split_whitespace().map(|tag| format!("{tag} = absent\n")).collect();
    let project = with_doxyfile(&format!("INPUT = ../include\nUSE_MATHJAX = YES\nPERL_PATH = obsolete\n{absent}"));
    assert_eq!(all_findings(&project), [""; 0]);
}

#[cfg(unix)]
#[test]
#[ignore = "needs Doxygen"]
fn a_message_without_a_place_is_reported_at_its_setting() {
    for (setting, wanted) in [
        ("INPUT_FILTER = nosuchfilter", ["doxygen docs/Doxyfile:3 a program", "nosuchfilter"]),
        ("TAGFILES = no.tag=https://example.org", ["doxygen docs/Doxyfile:3 Tag file", "'no.tag' does not exist"]),
        ("RECURSIVE = maybe", ["doxygen docs/Doxyfile:3 argument", "not a valid boolean"]),
        ("INPUT_ENCODING = bogus", ["step-failed docs/Doxyfile:3 Doxygen failed: unsupported", "'bogus'"]),
        ("@INCLUDE = absent.cfg", ["step-failed docs/Doxyfile:3 Doxygen failed: @INCLUDE", "absent.cfg"]),
    ] {
        let project = with_doxyfile(&format!("INPUT = ../include\nPERL_PATH = obsolete\n{setting}\n"));
        let findings = all_findings(&project);
        assert_holds(&findings[0], &wanted);
        assert_lacks(&findings.concat(), &["obsolete"]);
        assert_eq!(all_findings(&project), findings);
    }
}

#[test]
#[ignore = "needs Doxygen"]
fn the_reference_leaves_out_what_the_doxyfile_hides() {
    let classes =
        "/** @file */\n/** An urn. */\nclass Urn {\n/** Descales. */\nvirtual void descale();\n};\nclass Coil {};\n";
    let doxyfile = "INPUT = ../include\nHIDE_UNDOC_CLASSES = YES\nWARN_IF_UNDOCUMENTED = NO\nCASE_SENSE_NAMES = YES\n";
    let project = Project::new(&[
        ("docs/Doxyfile", doxyfile),
        ("docs/index.md", "# Home\n\n```{toctree}\nhtml/index\n```\n"),
        ("include/urn.hpp", classes),
    ]);
    assert_lacks(&project.article("html/annotated.html"), &["Coil"]);
    assert_lacks(&project.article("html/classUrn.html"), &["descale"]);
    project.write("docs/Doxyfile", format!("{doxyfile}EXTRACT_ALL = YES\nEXTRACT_PRIV_VIRTUAL = YES\n"));
    assert_holds(&project.article("html/annotated.html"), &["Coil"]);
    assert_holds(&project.article("html/classUrn.html"), &["descale"]);
}

#[test]
#[ignore = "needs Doxygen"]
fn a_directive_may_name_a_static_function_whose_header_has_no_page() {
    let project = with_doxyfile("INPUT = ../include\n");
    project.write("include/k.h", header("Boils.").replace("@file", "").replace("void start", "static void start"));
    assert_holds(&project.article("index.html"), &["Boils."]);
}
