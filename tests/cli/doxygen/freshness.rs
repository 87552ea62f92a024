//! Whatever Doxygen reads is a dependency of the reference.

use super::{header, with_doxyfile};
use crate::support::{Project, assert_holds, assert_lacks, becomes};

const SWITCHED: &str = "/** @file */\n#include \"../config/outer.h\"\n#if HAS_STEAM\n/** Steams. */\n#else\n\
                        /** Boils. */\n#endif\nvoid start(void);\n";

/// Builds with "Tea" in `file`, and then with "Cocoa".
#[track_caller]
fn assert_follows(project: &Project, file: &str, text: impl Fn(&str) -> String) {
    for word in ["Tea", "Cocoa"] {
        project.write(file, text(word));
        assert_holds(&project.article("index.html"), &[word]);
    }
    assert_lacks(&project.run(&["build"]).stderr, &["Ran Doxygen"]);
}

#[test]
#[ignore = "needs Doxygen"]
fn headers_that_patterns_with_commas_match() {
    let project = with_doxyfile("INPUT = ../include # The public ones\nFILE_PATTERNS = *.hpp,*.h\n");
    assert_follows(&project, "include/k.h", header);
}

#[test]
#[ignore = "needs Doxygen"]
fn headers_that_are_only_included_also_while_serving() {
    let project = with_doxyfile("INPUT = ../include\nEXCLUDE = ../config\n");
    project.write("include/k.h", SWITCHED);
    project.write("config/outer.h", "#include \"deep/inner.h\"\n");
    assert_holds(&project.article("index.html"), &["Boils."]);
    project.write("config/deep/inner.h", "#define HAS_STEAM 1\n");
    assert_holds(&project.article("index.html"), &["Steams."]);

    let server = project.start(&["serve", "--port", "0"]);
    project.write("config/deep/inner.h", "#define HAS_STEAM 0\n");
    assert!(becomes(|| server.get("/").contains("Boils.")));
}

#[cfg(unix)]
#[test]
#[ignore = "needs Doxygen"]
fn filter_scripts() {
    for setting in ["INPUT_FILTER = \"sed -f ../tools/f.sed\"", "FILTER_PATTERNS = *.h=\"sed -f ../tools/f.sed\""] {
        let project = with_doxyfile(&format!("INPUT = ../include\n{setting}\n"));
        assert_follows(&project, "tools/f.sed", |word| format!("s/Boils/{word}/\n"));
    }
}

#[test]
#[ignore = "needs Doxygen"]
fn files_that_comments_show() {
    let project = with_doxyfile("INPUT = ../include\nEXAMPLE_PATH = ..\nDOTFILE_DIRS = ../graphs\n");
    project.write("include/k.h", header("\\include{lineno} samples/deep/a.c\n \\dotfile a.dot\n"));
    assert_follows(&project, "samples/deep/a.c", |word| format!("// {word}\n"));
    project.write("samples/deep/a.c", "");
    assert_follows(&project, "graphs/a.dot", |word| format!("digraph {{ {word} }}\n"));
}

#[test]
#[ignore = "needs Doxygen"]
fn tag_files_and_included_doxyfiles() {
    let project =
        with_doxyfile("INPUT = ../include\n@INCLUDE = ../more.cfg\nTAGFILES = ../a.tag=https://example.org\n");
    project.write("include/k.h", header("Needs a Stove. \\drink"));
    assert_follows(&project, "more.cfg", |word| format!("ALIASES = drink={word}\n"));
    project.write("more.cfg", "");
    assert_follows(&project, "a.tag", |word| {
        format!(
            "<tagfile><compound kind='class'><name>Stove</name><filename>{word}.html</filename></compound></tagfile>"
        )
    });
}
