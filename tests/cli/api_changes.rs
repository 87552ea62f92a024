//! `check --api`, `api diff` and `api coverage`.

use serde_json::Value;

use crate::since::{commit, git};
use crate::support::{Outcome, Project, assert_holds, assert_lacks};

const HEADER: &str = "\
/** @file */

/** A recipe. */
struct recipe {
    int cups; /**< How many. */
};

/** Called when it boils. */
typedef void (*on_boil_t)(int celsius);

/** Heats the water. Stop it with kettle_stop(). */
int kettle_heat(int kettle, int celsius);

/** Stops the heating. */
void kettle_stop(int kettle);

/** Empties it. */
void drain(void);

/** Rings the bell. */
void kettle_ring(int times);

/** The most that it holds. */
#define MAX_CUPS(size) (8 * size)
";
const GUIDE: &str = "\
Guide
=====

.. _kettle_stop:

kettle_stop
-----------

Call :c:func:`kettle_stop` or ``drain()``; then drain the pot. See :ref:`kettle_stop`, not kettle_stop_all.

.. doxygenfunction:: kettle_stop

.. doxygenfunction:: kettle_heat

.. literalinclude:: ../sample.c
   :lines: 2
";

fn committed() -> Project {
    let project = Project::new(&[
        ("docs/index.rst", "Home\n====\n\n.. toctree::\n\n   guide\n   changelog\n"),
        ("docs/guide.rst", GUIDE),
        ("docs/changelog.rst", "Changes\n=======\n\nAdded ``kettle_stop``.\n"),
        ("docs/docsbuild.toml", "[api]\ninput = ['../include']\n"),
        ("sample.c", "kettle_stop(1);\nkettle_stop(2);\n"),
        ("include/kettle.h", HEADER),
    ]);
    git(&project, &["init", "--initial-branch=main"]);
    commit(&project);
    project
}

fn records(project: &Project, arguments: &[&str]) -> Vec<Value> {
    let outcome = project.run(&[arguments, &["--format", "json"]].concat());
    serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{}", outcome.stderr))
}

fn columns(records: &[Value], keys: &[&str]) -> Vec<String> {
    let row =
        |record: &Value| keys.iter().map(|key| record[key].to_string().replace('"', "")).collect::<Vec<_>>().join(" ");
    records.iter().map(row).collect()
}

fn drift(project: &Project) -> Vec<String> {
    columns(&records(project, &["check", "--since", "HEAD", "--api"]), &["code", "file", "line"])
}

#[test]
#[ignore = "needs Doxygen"]
fn a_rename_is_reported_at_every_mention_and_fix_follows_it() {
    let project = committed();
    assert_eq!(
        project.run(&["check", "--since", "HEAD", "--api", "--strict"]).stderr.matches("Ran Doxygen").count(),
        1
    );
    assert_eq!(drift(&project), [""; 0]);
    project.write("include/kettle.h", HEADER.replace("void kettle_stop", "void kettle_switch_off"));
    let untouched = project.files("");
    let places = ["docs/guide.rst 6", "docs/guide.rst 9", "docs/guide.rst 11", "include/kettle.h 11", "sample.c 2"];
    assert_eq!(drift(&project), places.map(|place| format!("stale-symbol {place}")));
    assert_holds(
        &project.run(&["check", "--since", "HEAD", "--api"]).stdout,
        &["renamed to `kettle_switch_off` since HEAD"],
    );
    assert_eq!(project.files(""), untouched);

    project.run(&["check", "--since", "HEAD", "--api", "--fix"]);
    let mended = [
        ".. _kettle_stop:\n\nkettle_switch_off\n-----------------\n",
        ":c:func:`kettle_switch_off`",
        ":ref:`kettle_stop`, not kettle_stop_all",
        "doxygenfunction:: kettle_switch_off",
    ];
    assert_holds(&project.read("docs/guide.rst"), &mended);
    assert_eq!(project.read("sample.c"), "kettle_stop(1);\nkettle_switch_off(2);\n");
    assert_holds(&project.read("docs/changelog.rst"), &["``kettle_stop``"]);
    assert_eq!(drift(&project), [""; 0]);
}

#[test]
#[ignore = "needs Doxygen"]
fn a_removal_and_a_new_symbol_without_a_comment_are_reported() {
    let project = committed();
    project.write("include/kettle.h", HEADER.replace("/** Empties it. */\nvoid drain(void);", "\nvoid descale(void);"));
    assert_eq!(drift(&project), ["stale-symbol docs/guide.rst 9", "undocumented-symbol include/kettle.h 18"]);

    project.write("docs/guide.rst", GUIDE.replace("Call :c:", ".. docsbuild: allow stale-symbol\n\nCall :c:"));
    let mut check = project.command(&["check", "--since", "HEAD", "--api", "--format", "github"]);
    Outcome::of(check.env("GITHUB_STEP_SUMMARY", project.path("summary.md"))).expect(0, &["1 warning"]);
    assert_holds(
        &project.read("summary.md"),
        &["### Removed\n\n- function `drain`", "### Added\n\n- function `descale`"],
    );
}

#[test]
#[ignore = "needs Doxygen"]
fn the_diff_has_each_kind_of_change_and_no_mere_rewording() {
    let project = committed();
    let reworded = HEADER.replace("celsius", "degrees").replace("size", "n").replace("/** A rec", "\n\n/** One rec");
    project.write("include/kettle.h", reworded.replace("drain(void)", "drain()"));
    assert_eq!(records(&project, &["api", "diff", "--since", "HEAD"]), Vec::<Value>::new());

    let changed = reworded
        .replace("struct recipe", "struct brew")
        .replace("int times", "long times")
        .replace("void drain", "[[deprecated]] void drain")
        .replace(
            "/** Stops the heating. */\nvoid kettle_stop(int kettle);",
            "/** Opens the lid. */\nvoid lift(int lid);",
        );
    project.write("include/kettle.h", changed);
    let changes = records(&project, &["api", "diff", "--since", "HEAD"]);
    let expected = [
        "deprecated function drain",
        "changed function kettle_ring",
        "removed function kettle_stop",
        "added function lift",
        "renamed struct recipe",
        "renamed field recipe.cups",
    ];
    assert_eq!(columns(&changes, &["change", "kind", "name"]), expected);
    let declarations =
        ["void kettle_ring(int times) void kettle_ring(long times)", "void kettle_stop(int kettle) null"];
    assert_eq!(columns(&changes[1..3], &["before", "after"]), declarations);
    let notes = project.run(&["api", "diff", "--since", "HEAD", "--format", "markdown"]).stdout;
    assert_holds(&notes, &["- struct `recipe` is now `brew`\n", "  + void kettle_ring(long times)\n"]);
    assert_lacks(&notes, &["cups"]);
}

#[test]
#[ignore = "needs Doxygen"]
fn coverage_counts_what_the_doxyfile_hides_and_fails_below_the_minimum() {
    let project = Project::new(&[
        ("docs/index.rst", "Home\n====\n\n.. doxygenfunction:: boil\n\n.. c:function:: void cool(void)\n"),
        ("docs/Doxyfile", "INPUT = ../include\nHIDE_UNDOC_MEMBERS = YES\nHIDE_UNDOC_CLASSES = YES\n"),
        (
            "include/k.h",
            "/** @file */\n/** Boils. */\nvoid boil(void);\nvoid cool(void);\n/** Pours. */\nvoid pour(void);\nstruct lid {};\n",
        ),
    ]);
    let rows = columns(&records(&project, &["api", "coverage"]), &["name", "file", "line", "documented", "on_site"]);
    let expected = [
        "boil include/k.h 3 true true",
        "cool include/k.h 4 true true",
        "pour include/k.h 6 true false",
        "lid include/k.h 7 false false",
    ];
    assert_eq!(rows, expected);
    let enough = project.run(&["api", "coverage", "--min", "50"]);
    enough.expect(0, &["50% of 4"]);
    assert_holds(&enough.stdout, &["include/k.h: 50% of 4\n     6  function pour: on no page\n"]);
    project.run(&["api", "coverage", "--min", "51"]).expect(1, &["less than the 51%"]);
}

#[test]
fn without_headers_the_api_commands_say_how_to_name_them() {
    let project = Project::new(&[("docs/index.md", "# Home\n")]);
    project.run(&["api", "coverage"]).expect(2, &["found no headers", "`[api]`"]);
    project.run(&["api", "coverage", "--min", "101"]).expect(2, &["from 0 to 100"]);
}

#[test]
fn the_api_commands_say_that_they_cannot_do_without_the_headers() {
    let project = committed();
    for command in [&["api", "coverage", "--no-api"][..], &["api", "diff", "--since", "HEAD", "--no-api"]] {
        let outcome = project.run(command);
        outcome.expect(2, &["run it without --no-api"]);
        assert_lacks(&outcome.stderr, &["found no headers"]);
    }
}

#[test]
#[ignore = "needs Doxygen"]
fn fix_runs_doxygen_once_for_each_state_of_the_headers() {
    let project = committed();
    let runs = || project.run(&["check", "--since", "HEAD", "--api", "--fix"]).stderr.matches("Ran Doxygen").count();
    assert_eq!(runs(), 1);
    project.write("include/kettle.h", HEADER.replace("drain", "kettle_drain"));
    assert_eq!(runs(), 2);
    // The fix changes a comment in the header, which gives a third state.
    project.write("include/kettle.h", HEADER.replace("void kettle_stop", "void kettle_switch_off"));
    assert_eq!(runs(), 3);
}

/// Each way of reading the file outside would make Doxygen warn of a `leaked` word, or put it in a declaration.
#[cfg(unix)]
#[test]
#[ignore = "needs Doxygen"]
fn with_api_nothing_is_run_and_nothing_outside_the_project_is_read_or_written() {
    let outside = Project::new(&[
        ("secret.h", "#define TYPE leaked_name\n/** \\ref leaked_word */\nvoid leaked_name(void);\n"),
        ("secret.txt", "\\ref leaked_word\n"),
    ]);
    let other = outside.path("").display().to_string();
    let doxyfile = format!(
        "INPUT = ../include {other}\nINPUT_FILTER = \"touch {other}/filtered; cat\"\nFILE_VERSION_FILTER = \"touch {other}/v\"\n\
         OUTPUT_DIRECTORY = {other}\nWARN_LOGFILE = {other}/log\nGENERATE_TAGFILE = {other}/tag\nMACRO_EXPANSION = YES\n\
         EXAMPLE_PATH = {other}\nALIASES = \"join{{2}}=\\1\\2\" \"env=\\ref $(KETTLE_SECRET)\" \"start=\\inc\"\nEXTRACT_ALL = YES\n"
    );
    let header = format!(
        "#include \"{other}/secret.h\"\n#define FILE \"{other}/secret.h\"\n#include FILE\n\
         /** Boils.\n\\includedoc {other}/secret.txt\n\\join{{\\inc,ludedoc {other}/secret.txt}}\n\\env\n@param cup Wrong. */\n\
         TYPE boil(int cups);\n"
    );
    let project = Project::new(&[
        ("docs/index.md", "# Home\n\n```{doxygenfunction} boil\n```\n```{doxygenfunction} boil(char)\n```\n"),
        ("docs/docsbuild.toml", &format!("[[step]]\nname = 'mark'\nrun = ['touch', '{other}/stepped']\n")),
        ("docs/Doxyfile", &doxyfile),
        ("include/k.h", &header),
    ]);
    std::os::unix::fs::symlink(outside.path("secret.h"), project.path("include/link.h")).unwrap();
    git(&project, &["init", "--initial-branch=main"]);
    git(&project, &["-c", "user.name=A", "commit", "--allow-empty", "--message", "Start"]);
    let (inside_before, outside_before) = (project.files(""), outside.files(""));
    let run = |arguments: &[&str]| {
        let outcome = Outcome::of(project.command(arguments).env("KETTLE_SECRET", "leaked_name"));
        outcome.stdout + &outcome.stderr
    };
    let said = run(&["check", "--api"]) + &run(&["api", "diff", "--since", "HEAD", "--format", "json"]);
    assert_holds(&said, &["argument 'cup'", "include/k.h:", "no overload matches", "TYPE boil(int cups)"]);
    assert_lacks(&said, &["leaked"]);
    assert_eq!((project.files(""), outside.files("")), (inside_before, outside_before));
    // The same files do have that effect where the project's code may run.
    assert_holds(&run(&["check", "--full"]), &["leaked"]);
    assert!(outside.has("filtered") && outside.has("stepped"));
}
