//! The version, from the files of the project's build.

use crate::support::{Project, assert_holds, assert_lacks};

const INDEX: (&str, &str) = ("docs/index.md", "# Home\n");

#[test]
fn a_version_file_is_read_by_its_kind() {
    for (name, text, version) in [
        (
            "CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.16)\n# project(a VERSION 9.9)\nPROJECT(\n  kettle # (x\n  VERSION 1.2.3)",
            "1.2.3",
        ),
        (
            "CMakeLists.txt",
            "#[[\nproject(a VERSION 9)\n]]\nset(M 4)\nset(V \"${M}.5\")\nproject(k VERSION ${V})",
            "4.5",
        ),
        (
            "CMakeLists.txt",
            "project(k VERSION 0.1)\nset ( V \"1.0.32\" )\nrocm_setup_version( VERSION ${V} )",
            "1.0.32",
        ),
        ("CMakeLists.txt", "project(k)\nset(K_VERSION_MAJOR \"0\")\nset(K_VERSION_MINOR \"12\")\n", "0.12"),
        ("k.h", "#define K_MAJOR 1\n#define K_MINOR 52\n#define K_PATCH 2\n#define K_SUFFIX \"dev\"\n", "1.52.2-dev"),
        ("k.h", "/* Kettle */\n#  define KETTLE_VERSION \"2.0-rc1\"\n", "2.0-rc1"),
        ("v.mk", "K_MAJOR := 2\nK_MINOR := 21\nK_PATCH := 5\nK_SUFFIX :=\nOTHER := 1\n", "2.21.5"),
        ("meson.build", "project('k', meson_version: '0.60', version: '3.1')", "3.1"),
        ("configure.ac", "AC_PREREQ([2.60])\nAC_INIT([k], [2.15.1], [a@example.org])", "2.15.1"),
        ("version.txt", "7.0 beta\n", "7.0 beta"),
    ] {
        let project =
            Project::new(&[INDEX, (name, text), ("docs/docsbuild.toml", &format!("version-file = '../{name}'"))]);
        assert_holds(&project.built("index.html"), &[&format!(">{version}<")]);
    }
}

#[test]
fn a_file_without_a_version_needs_a_pattern() {
    let project = Project::new(&[INDEX, ("CMakeLists.txt", "project(k VERSION ${FROM_GIT})\n# release 8.1\n")]);
    let with_pattern =
        |pattern: &str| project.write("docs/docsbuild.toml", format!("version-file = '../CMakeLists.txt'\n{pattern}"));
    with_pattern("");
    assert_eq!(project.findings(), ["invalid-setting docs/docsbuild.toml:1:16"]);
    assert_lacks(&project.built("index.html"), &["FROM_GIT"]);
    with_pattern("version-pattern = '^# release (.+)$'");
    assert_holds(&project.built("index.html"), &[">8.1<"]);
    for (pattern, message) in [("a(", "unclosed group"), ("release", "has no group"), ("(zz)", "matches nothing")] {
        with_pattern(&format!("version-pattern = '{pattern}'"));
        project.run(&["check"]).expect(2, &[message, "docs/docsbuild.toml:2:19"]);
    }
}

#[test]
fn a_computed_version_comes_from_the_file_that_conf_py_names() {
    let project = Project::new(&[
        INDEX,
        ("docs/conf.py", "version = load(DIR.parent / 'kettle/_version.py')\n"),
        ("kettle/_version.py", "__version__ = search(DIR.parent / 'include/k/common.h')\n"),
        ("include/k/common.h", "#define K_VERSION_MAJOR 3\n#define K_VERSION_MINOR 1\n#define K_VERSION_PATCH 0a1\n"),
    ]);
    assert_lacks(&project.run(&["check"]).stderr, &["note"]);
    assert_holds(&project.built("index.html"), &[">3.1.0a1<"]);
    project.run(&["init"]).expect(0, &["the version is read from ../include/k/common.h, and is now 3.1.0a1"]);
    std::fs::remove_file(project.path("docs/conf.py")).unwrap();
    assert_holds(&project.built("index.html"), &[">3.1.0a1<"]);
}

#[test]
fn init_finds_the_version_of_the_build() {
    for file in [("CMakeLists.txt", "project(k VERSION 1.2)"), ("include/k/version.h", "#define K_VERSION \"1.2\"")] {
        let project = Project::new(&[INDEX, file]);
        project.run(&["init"]).expect(0, &["is now 1.2"]);
        assert_holds(&project.read("docs/docsbuild.toml"), &[&format!("version-file = \"../{}\"", file.0)]);
    }
}
