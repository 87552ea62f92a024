//! `--cache-dir`, and the CMake module that relies on it.

use std::process::Command;

use crate::since::git;
use crate::support::{Outcome, Project, assert_holds};

#[test]
fn a_new_build_folder_is_ignored_by_git_and_an_old_one_is_left_alone() {
    let project = Project::new(&[("docs/index.md", "# Home\n"), ("old/index.md", "# Home\n"), ("old/_build/a", "")]);
    git(&project, &["init"]);
    for docs in ["docs", "old"] {
        project.run(&["build", docs]).expect(0, &[]);
    }
    let is_ignored = |file: &str| {
        let mut git = Command::new("git");
        git.args(["-c", "core.excludesFile=", "check-ignore", "--quiet", file]).current_dir(project.path(""));
        git.status().unwrap().success()
    };
    assert!(is_ignored("docs/_build/html/index.html"));
    assert!(!is_ignored("old/_build/html/index.html"));
}

#[test]
fn with_a_cache_dir_no_command_writes_beside_the_pages() {
    let project = Project::new(&[("docs/index.md", "# Home\n")]);
    for command in [["build", "--out", "site"], ["publish", "--into", "served"], ["install", "--prefix", "stage"]] {
        project.run(&[&command[..], &["--cache-dir", "cache"]].concat()).expect(0, &[]);
    }
    assert!(project.has("site/index.html") && project.has("served/index.html"));
    assert!(project.has("stage/share/doc/home/html/index.html"));
    assert!(!project.has("docs/_build"));
}

#[test]
#[ignore = "needs CMake, Make, Doxygen and a C compiler"]
fn cmake_builds_checks_and_installs_the_example_sdk_and_leaves_its_sources_alone() {
    let project = Project::copy_of("examples/kettle-sdk");
    let lists = format!(
        "cmake_minimum_required(VERSION 3.19)\nproject(kettle VERSION 4.10 LANGUAGES NONE)\n\
         include(\"{}/environment/cmake/Docsbuild.cmake\")\nset(HEADERS \"${{PROJECT_SOURCE_DIR}}/include\")\n\
         docsbuild_add_docs(VARIABLES HEADERS SETTINGS \"title=Kettle ]] \\\"$5\\\"\")\n",
        env!("CARGO_MANIFEST_DIR")
    );
    project.write("CMakeLists.txt", lists);
    project.write("docs/Doxyfile.in", "INPUT = @HEADERS@\nRECURSIVE = YES\n");
    let settings = project.read("docs/docsbuild.toml");
    project.write("docs/docsbuild.toml", settings.replace("input = [\"../include\"]", "doxyfile = \"Doxyfile.in\""));
    let sources = project.files("");

    let outside = Project::new(&[]);
    let cmake = |arguments: &[&str]| Outcome::of(Command::new("cmake").args(arguments).current_dir(outside.path("")));
    let program = concat!("-DDOCSBUILD_EXECUTABLE=", env!("CARGO_BIN_EXE_docsbuild"));
    cmake(&["-S", project.path("").to_str().unwrap(), "-B", "with space", program]).expect(0, &[]);
    cmake(&["--build", "with space", "--target", "docs", "docs-check"]).expect(0, &["Ran Doxygen", "Checked"]);
    cmake(&["--install", "with space", "--prefix", "stage", "--component", "doc"]).expect(0, &["Installed"]);
    for site in ["with space/docsbuild/html", "stage/share/doc/kettle/html"] {
        assert_holds(&outside.read(&format!("{site}/api/group__heating.html")), &["kettle_heat", "4.10", "Kettle ]]"]);
    }
    assert_eq!(project.files(""), sources);

    project.write("docs/stray.md", "# Stray\n");
    let checked = cmake(&["--build", "with space", "--target", "docs-check"]);
    checked.expect(2, &["1 error"]);
    assert_holds(&checked.stdout, &["stray.md is not listed"]);
}
