//! Checks that ten times the input costs about ten times the time, for each row of [`inputs::ROWS`].
//!
//! `cargo bench --bench growth` runs every row; further arguments choose the rows whose names hold
//! them. It fails if a row grows too fast. Some rows need Doxygen. The last, `since`, compares
//! `check --since` with a plain check.

mod inputs;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use inputs::{ROWS, Row, SINCE};

const FACTOR: usize = 10;
/// Leaves room for sorting, caches and noise. Quadratic work comes to a hundred.
const MOST_GROWTH: f64 = 20.0;
/// Of `check --since`, in plain checks.
const MOST_COST_OF_SINCE: f64 = 2.5;
const RUNS: usize = 3;

fn main() -> Result<()> {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let mut too_steep = Vec::new();
    for row in ROWS {
        if !wanted.is_empty() && !wanted.iter().any(|part| row.name.contains(part)) {
            continue;
        }
        let (small, large) = (seconds(row, row.size)?, seconds(row, row.size * FACTOR)?);
        let growth = large / small;
        println!(
            "{:24} {:>6}: {small:6.3} s {:>7}: {large:7.3} s {growth:6.1} times",
            row.name,
            row.size,
            row.size * FACTOR
        );
        if growth > MOST_GROWTH {
            too_steep.push(row.name);
        }
    }
    ensure!(too_steep.is_empty(), "more than {MOST_GROWTH} times the time: {}", too_steep.join(", "));
    if wanted.is_empty() || wanted.iter().any(|part| "since".contains(part)) {
        compare_since_with_plain_check()?;
    }
    Ok(())
}

/// The shortest of several runs, each on a new copy, since a command may change its input.
fn seconds(row: &Row, size: usize) -> Result<f64> {
    let mut shortest = f64::INFINITY;
    for _ in 0..RUNS {
        let project = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
        let root = project.path();
        // Makes it a project of its own, apart from this repository.
        fs::create_dir(root.join(".git"))?;
        write_files(row, size, root)?;
        if row.runs_doxygen {
            // Fills the cache, so that Doxygen's own time is not counted.
            run(row, root, &["check", "--full"])?;
        }
        let start = Instant::now();
        run(row, root, row.command)?;
        shortest = shortest.min(start.elapsed().as_secs_f64());
    }
    Ok(shortest)
}

fn compare_since_with_plain_check() -> Result<()> {
    let project = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let root = project.path();
    write_files(&SINCE, SINCE.size, root)?;
    for arguments in ["init", "add --all", "-c user.name=A -c user.email=a@example.org commit --no-gpg-sign -m A", "gc"]
    {
        let output = Command::new("git").args(arguments.split(' ')).current_dir(root).output()?;
        ensure!(output.status.success(), "git {arguments}: {}", String::from_utf8_lossy(&output.stderr));
    }
    // Most pull requests change a few pages.
    for (path, text) in (SINCE.files)(SINCE.size).into_iter().step_by(100) {
        fs::write(root.join(path), text + "\nMore.\n")?;
    }
    let shortest = |arguments: &[&str]| -> Result<f64> {
        let mut shortest = f64::INFINITY;
        for _ in 0..RUNS {
            let start = Instant::now();
            run(&SINCE, root, arguments)?;
            shortest = shortest.min(start.elapsed().as_secs_f64());
        }
        Ok(shortest)
    };
    let (plain, since) = (shortest(&["check"])?, shortest(SINCE.command)?);
    println!("{:24} {:>6}: {plain:6.3} s   since: {since:7.3} s {:6.1} times", SINCE.name, SINCE.size, since / plain);
    ensure!(since <= plain * MOST_COST_OF_SINCE, "--since costs more than {MOST_COST_OF_SINCE} plain checks");
    Ok(())
}

fn write_files(row: &Row, size: usize, root: &Path) -> Result<()> {
    for (path, text) in (row.files)(size) {
        let file = root.join(path);
        fs::create_dir_all(file.parent().unwrap_or(root))?;
        fs::write(file, text)?;
    }
    Ok(())
}

fn run(row: &Row, root: &Path, arguments: &[&str]) -> Result<()> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_docsbuild"));
    // With one thread, the ratio does not depend on how well a small input spreads over the cores.
    let output = command.args(arguments).args(["--jobs", "1"]).current_dir(root).stdout(Stdio::null()).output()?;
    ensure!(
        output.status.code() == Some(row.status),
        "{}: {}\n{}",
        row.name,
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(())
}
