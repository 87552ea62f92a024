//! `--cache-dir`, and the CMake module that relies on it.

use std::process::Command;

use crate::since::git;
use crate::support::Project;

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

#[cfg(target_os = "linux")]
mod cmake {
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    use rustix::process::{Pid, Signal, geteuid, kill_process_group};

    use crate::support::{Outcome, Project, Running, assert_holds, becomes};

    /// The example SDK, whose files cannot be written until this is dropped, and a build folder outside it.
    struct ReadOnlySdk {
        sources: Project,
        outside: Project,
    }

    const BUILD: &str = "with space";

    impl ReadOnlySdk {
        /// `arguments` are further ones for `docsbuild_add_docs`.
        fn configure(arguments: &str, further_files: &[(&str, &str)]) -> Self {
            let sources = Project::copy_of("examples/kettle-sdk");
            let module = concat!(env!("CARGO_MANIFEST_DIR"), "/environment/cmake/Docsbuild.cmake");
            let lists = [
                "cmake_minimum_required(VERSION 3.19)",
                "project(kettle VERSION 4.10 LANGUAGES NONE)",
                &format!("include(\"{module}\")"),
                "set(HEADERS \"${PROJECT_SOURCE_DIR}/include\")",
                &format!("docsbuild_add_docs({arguments} VARIABLES HEADERS)"),
            ];
            sources.write("CMakeLists.txt", lists.join("\n"));
            sources.write("docs/Doxyfile.in", "INPUT = @HEADERS@\nRECURSIVE = YES\n");
            let settings = sources.read("docs/docsbuild.toml");
            let settings = settings.replace("input = [\"../include\"]", "doxyfile = \"Doxyfile.in\"");
            sources.write("docs/docsbuild.toml", settings);
            for (path, text) in further_files {
                sources.write(path, text);
            }

            let sdk = Self { sources, outside: Project::new(&[]) };
            sdk.change_modes("a-w");
            let new_file = sdk.sources.path("docs/new");
            Outcome::of(unprivileged("touch").arg(new_file).env("LC_ALL", "C")).expect(1, &["Permission denied"]);

            let program = concat!("-DDOCSBUILD_EXECUTABLE=", env!("CARGO_BIN_EXE_docsbuild"));
            let mut configure = sdk.cmake(&["-G", "Unix Makefiles", "-B", BUILD, program, "-S"]);
            Outcome::of(configure.arg(sdk.sources.path(""))).expect(0, &[]);
            sdk
        }

        fn cmake(&self, arguments: &[&str]) -> Command {
            let mut command = unprivileged("cmake");
            command.args(arguments).current_dir(self.outside.path(""));
            command.env_remove("DESTDIR").env_remove("GITHUB_ACTIONS");
            command
        }

        fn run(&self, arguments: &[&str]) -> Outcome {
            Outcome::of(&mut self.cmake(arguments))
        }

        fn change_modes(&self, change: &str) {
            Outcome::of(Command::new("chmod").args(["-R", change]).arg(self.sources.path(""))).expect(0, &[]);
        }
    }

    impl Drop for ReadOnlySdk {
        fn drop(&mut self) {
            self.change_modes("u+w");
        }
    }

    /// Modes do not stop root, so root gives up the capability to ignore them.
    fn unprivileged(program: &str) -> Command {
        if !geteuid().is_root() {
            return Command::new(program);
        }
        let mut command = Command::new("setpriv");
        command.args(["--bounding-set=-dac_override", "--inh-caps=-dac_override", program]);
        command
    }

    /// CMake, Make and the preview that they started. All are ended when this is dropped.
    struct Preview(Running);

    impl Drop for Preview {
        fn drop(&mut self) {
            let _ = kill_process_group(Pid::from_child(&self.0.child), Signal::KILL);
        }
    }

    #[test]
    #[ignore = "needs CMake, Make and Doxygen"]
    fn the_targets_and_the_install_rule_work_on_read_only_sources() {
        let sdk = ReadOnlySdk::configure(r#"SETTINGS "title=Kettle ]] \"$5\"""#, &[]);
        let expected = ["kettle_heat", "4.10", "Kettle ]]"];
        sdk.run(&["--build", BUILD, "--target", "docs", "docs-check"]).expect(0, &["Ran Doxygen", "Checked"]);
        assert_holds(&sdk.outside.read(&format!("{BUILD}/docsbuild/html/api/group__heating.html")), &expected);

        sdk.run(&["--install", BUILD, "--prefix", "stage"]).expect(0, &[]);
        assert!(!sdk.outside.has("stage/share"));
        sdk.run(&["--install", BUILD, "--prefix", "stage", "--component", "doc"]).expect(0, &["Installed"]);
        assert_holds(&sdk.outside.read("stage/share/doc/kettle/html/api/group__heating.html"), &expected);

        let mut serve = sdk.cmake(&["--build", BUILD, "--target", "docs-serve"]);
        let preview = Preview(Project::start_command(serve.process_group(0)));
        assert!(becomes(|| preview.0.get("/api/group__heating.html").contains("kettle_heat")));
        assert_holds(&preview.0.get("/api/group__heating.html"), &expected);
    }

    #[test]
    #[ignore = "needs CMake, Make and Doxygen"]
    fn with_all_the_docs_are_built_and_installed_with_everything_else() {
        let sdk = ReadOnlySdk::configure("ALL NAME kettle-sdk", &[]);
        sdk.run(&["--build", BUILD]).expect(0, &[]);
        assert!(sdk.outside.has(&format!("{BUILD}/docsbuild/html/index.html")));
        let mut install = sdk.cmake(&["--install", BUILD, "--prefix", "/opt/kettle"]);
        Outcome::of(install.env("DESTDIR", sdk.outside.path("root"))).expect(0, &["Installed"]);
        assert!(sdk.outside.has("root/opt/kettle/share/doc/kettle-sdk/html/index.html"));
    }

    #[test]
    #[ignore = "needs CMake, Make and Doxygen"]
    fn an_error_in_the_docs_fails_the_check_and_the_installation() {
        let sdk = ReadOnlySdk::configure("", &[("docs/stray.md", "# Stray\n")]);
        let checked = sdk.run(&["--build", BUILD, "--target", "docs-check"]);
        checked.expect(2, &["1 error"]);
        assert_holds(&checked.stdout, &["stray.md is not listed"]);
        sdk.run(&["--install", BUILD, "--prefix", "stage", "--component", "doc"]).expect(1, &["stray.md"]);
        assert!(!sdk.outside.has("stage/share"));
    }
}
