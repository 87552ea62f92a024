//! What docsbuild adds to a project's Doxyfile, so that Doxygen writes just the XML, and soon.

use std::fmt::Write;
use std::path::Path;

use super::doxyfile::{Doxyfile, with_slashes};

pub const WARNINGS_FILE: &str = "warnings.txt";
pub const TAG_FILE: &str = "pages.tag";
/// Doxygen drops `\startuml` unless this file exists, but for XML it never opens it.
pub const PLANTUML_FILE: &str = "plantuml.jar";

/// Other formats, pictures and cross-references of the sources take nearly all of Doxygen's time.
const TURNED_OFF: &str = "GENERATE_HTML GENERATE_LATEX GENERATE_RTF GENERATE_MAN GENERATE_DOCBOOK GENERATE_PERLMOD \
    GENERATE_AUTOGEN_DEF GENERATE_SQLITE3 GENERATE_HTMLHELP GENERATE_QHP GENERATE_DOCSET GENERATE_ECLIPSEHELP \
    XML_PROGRAMLISTING SOURCE_BROWSER INLINE_SOURCES REFERENCED_BY_RELATION REFERENCES_RELATION CALL_GRAPH CALLER_GRAPH \
    USE_HTAGS SEPARATE_MEMBER_PAGES INLINE_INHERITED_MEMB XML_NS_MEMB_FILE_SCOPE WARN_AS_ERROR \
    CLASS_GRAPH COLLABORATION_GRAPH GROUP_GRAPHS INCLUDE_GRAPH INCLUDED_BY_GRAPH GRAPHICAL_HIERARCHY DIRECTORY_GRAPH";
/// Doxygen checks these, and may stop if a file is missing, though only other formats use them.
const EMPTIED: &str = "HTML_HEADER HTML_FOOTER HTML_STYLESHEET HTML_EXTRA_STYLESHEET HTML_EXTRA_FILES MATHJAX_CODEFILE \
    LATEX_HEADER LATEX_FOOTER LATEX_EXTRA_STYLESHEET LATEX_EXTRA_FILES RTF_STYLESHEET_FILE RTF_EXTENSIONS_FILE \
    LAYOUT_FILE PROJECT_LOGO FILE_VERSION_FILTER DOT_PATH DOT_FONTNAME DIA_PATH MSCGEN_TOOL";
const FIXED: [&str; 6] = [
    "GENERATE_XML = YES",
    "XML_OUTPUT = xml",
    "QUIET = YES",
    // With several threads, unnamed types are numbered differently in each run.
    "NUM_PROC_THREADS = 1",
    // Without it, a comment's `\dot` is dropped. For XML, Graphviz is never run.
    "HAVE_DOT = YES",
    "WARN_FORMAT = \"$file:$line: $text\"",
];

/// The text of `doxyfile`, followed by the settings that are the same wherever the output goes.
pub fn for_xml_only(doxyfile: &Doxyfile) -> String {
    let mut settings = doxyfile.text.clone();
    for tag in TURNED_OFF.split_whitespace() {
        settings.extend([tag, " = NO\n"]);
    }
    for tag in EMPTIED.split_whitespace() {
        settings.extend([tag, " =\n"]);
    }
    for line in FIXED {
        settings.extend([line, "\n"]);
    }
    // Doxygen colours each header for a listing even if no format shows it, which takes a tenth of its time.
    // But a `\ref` to a header that has no page leads to that listing, and without it Doxygen would warn.
    let has_page_for_every_header = doxyfile.is_on("EXTRACT_ALL") && !doxyfile.is_off("SHOW_FILES");
    if has_page_for_every_header {
        settings += "VERBATIM_HEADERS = NO\n";
    }
    settings
}

/// The settings that make Doxygen write into `folder`.
pub fn for_output_in(folder: &Path) -> String {
    let names_by_tag = [
        ("OUTPUT_DIRECTORY", ""),
        ("WARN_LOGFILE", WARNINGS_FILE),
        ("GENERATE_TAGFILE", TAG_FILE),
        ("PLANTUML_JAR_PATH", PLANTUML_FILE),
    ];
    let mut settings = String::new();
    for (tag, name) in names_by_tag {
        let _ = writeln!(settings, "{tag} = \"{}/{name}\"", with_slashes(folder));
    }
    settings
}
