//! The examples under `--help`, and shell completions.

use std::io::Write;

use anyhow::Context;
use clap::Command;
use clap_complete::Shell;

/// The arguments, and what they do.
type Example = (&'static str, &'static str);

/// A command's help shows the examples that start with its name. The program's help shows the first of each command.
const EXAMPLES: &[Example] = &[
    ("init", "start docs/, or take over the settings of a Sphinx tree"),
    ("init source/docs", "the same, in that folder"),
    ("serve --open", "preview the site while you write"),
    ("serve --port 9000 --poll", "the same, in a container or on a network drive"),
    ("build", "write the site to docs/_build/html"),
    ("build source/docs --out public --strict", "write it elsewhere, and fail on warnings"),
    ("build --set version=1.2.3", "override a key of docsbuild.toml"),
    ("fetch", "download what links into other projects need"),
    ("watch", "build on every change"),
    ("check", "fail on an unindexed page or a broken link"),
    ("check --since origin/main", "fail only on what this branch has brought in"),
    ("check --since origin/main --api", "the same, and on docs that the headers have made wrong"),
    ("check --fix", "list the unindexed pages"),
    ("check --external", "ask the web about every http(s) link too"),
    ("check --format sarif > docs.sarif", "write a report for code scanning"),
    ("api diff --since v1.0 --format markdown", "list the changes of the API for release notes"),
    ("api coverage --min 90", "fail if too many symbols lack a comment or a page"),
    ("new docs/guide/tuning.md", "create a page and list it"),
    ("mv docs/setup.md docs/install/linux.md", "move a page and keep its links"),
    ("mv docs/a.md#old docs/b.md#new", "make links and readers follow a heading"),
    ("mv docs/howto docs/guide --dry-run", "show what renaming a folder would change"),
    ("publish --into ../site", "copy the site to the folder that is served"),
    ("publish --into ../site --versions", "publish every release, straight from git"),
    ("publish --into ../site --as v1.2", "add this release to those that are there"),
    ("completions zsh > ~/.zfunc/_docsbuild", "install completions for zsh"),
];

const EXIT_STATUSES: &str =
    "Exit status: 0 if the docs are clean, 1 if they have errors, 2 if docsbuild could not do its job.";

pub fn with_examples(program: Command) -> Command {
    let mut first_of_each = EXAMPLES.to_vec();
    first_of_each.dedup_by_key(|example| command_of(example));
    program.after_help(format!("{}\n{EXIT_STATUSES}", table(&first_of_each))).mut_subcommands(with_own_examples)
}

fn with_own_examples(command: Command) -> Command {
    let mut examples = EXAMPLES.to_vec();
    examples.retain(|example| command_of(example) == command.get_name());
    if examples.is_empty() { command } else { command.after_help(table(&examples)) }
}

fn command_of((arguments, _): &Example) -> &'static str {
    arguments.split(' ').next().unwrap_or_default()
}

fn table(examples: &[Example]) -> String {
    let width = examples.iter().map(|(arguments, _)| arguments.len()).max().unwrap_or(0);
    let mut table = "\x1b[1;4mExamples:\x1b[0m\n".to_owned();
    for (arguments, effect) in examples {
        table += &format!("  docsbuild {arguments:width$}  # {effect}\n");
    }
    table
}

pub fn print_completions(shell: Shell, mut program: Command) -> anyhow::Result<()> {
    // It goes to memory first, since the generator panics at a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut program, "docsbuild", &mut script);
    super::report::ignore_closed_pipe(std::io::stdout().write_all(&script)).context("cannot write the script")
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_example_is_a_valid_command_line() {
        for (arguments, _) in super::EXAMPLES {
            let words = ["docsbuild"].into_iter().chain(arguments.split(' ').take_while(|word| *word != ">"));
            assert!(crate::cli::parse(words).is_ok_and(|cli| cli.command.is_some()), "{arguments}");
        }
    }
}
