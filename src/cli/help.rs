//! The examples under `--help`, and shell completions.

use std::io::Write;

use anyhow::Context;
use clap::Command;
use clap_complete::Shell;

/// Arguments, and what they do. A command's help shows the rows that start with its name, and the
/// program's help the first row of each command.
const EXAMPLES: &[(&str, &str)] = &[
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

pub fn with_examples(program: Command) -> Command {
    let command_of = |row: &(&'static str, &str)| row.0.split(' ').next();
    let firsts = EXAMPLES.chunk_by(|a, b| command_of(a) == command_of(b)).map(|rows| &rows[0]);
    let status = "Exit status: 0 if the docs are clean, 1 if they have errors, 2 if docsbuild could not do its job.";
    program.after_help(format!("{}\n{status}", table(&firsts.collect::<Vec<_>>()))).mut_subcommands(|command| {
        let rows: Vec<_> = EXAMPLES.iter().filter(|row| command_of(row) == Some(command.get_name())).collect();
        if rows.is_empty() { command } else { command.after_help(table(&rows)) }
    })
}

fn table(rows: &[&(&str, &str)]) -> String {
    let width = rows.iter().map(|(arguments, _)| arguments.len()).max().unwrap_or(0);
    let lines = rows.iter().map(|(arguments, effect)| format!("  docsbuild {arguments:width$}  # {effect}\n"));
    format!("\x1b[1;4mExamples:\x1b[0m\n{}", lines.collect::<String>())
}

pub fn print_completions(shell: Shell, mut program: Command) -> anyhow::Result<()> {
    // Written to memory first, since the generator panics at a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut program, "docsbuild", &mut script);
    super::report::unless_pipe_closed(std::io::stdout().write_all(&script)).context("cannot write the script")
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
