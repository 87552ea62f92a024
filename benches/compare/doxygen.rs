//! Times the builds of a real project beside the runs of Doxygen that they are measured against.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

const ROUNDS: usize = 5;
/// From the docs folder.
const DOXYFILE_PLACES: [&str; 3] = ["doxygen/Doxyfile", ".doxygen/Doxyfile", "Doxyfile"];

/// Wall times in seconds.
struct Round {
    /// Doxygen on the project's Doxyfile as it is, with all the formats that it asks for.
    whole_doxyfile: f64,
    /// Doxygen as docsbuild configures it, within the clean build.
    xml_only: f64,
    clean_build: f64,
    unchanged_build: f64,
}

/// Writes only into `work`.
pub fn compare(docs: &Path, work: &Path) -> Result<()> {
    let doxyfile = find_doxyfile(docs)?;
    let rounds = (0..ROUNDS).map(|_| measure_round(docs, &doxyfile, work)).collect::<Result<Vec<_>>>()?;
    let median = |value_of: fn(&Round) -> f64| {
        let mut values: Vec<f64> = rounds.iter().map(value_of).collect();
        values.sort_by(f64::total_cmp);
        values[ROUNDS / 2]
    };
    println!(
        "{}: clean build {:.2} s, with nothing changed {:.3} s",
        docs.display(),
        median(|round| round.clean_build),
        median(|round| round.unchanged_build)
    );
    println!(
        "  Doxygen on the Doxyfile as it is: {:.2} s; the builds take {:.2} and {:.3} of that",
        median(|round| round.whole_doxyfile),
        median(|round| round.clean_build / round.whole_doxyfile),
        median(|round| round.unchanged_build / round.whole_doxyfile)
    );
    println!(
        "  Doxygen for XML only, as docsbuild runs it: {:.2} s; the builds take {:.2} and {:.3} of that",
        median(|round| round.xml_only),
        median(|round| round.clean_build / round.xml_only),
        median(|round| round.unchanged_build / round.xml_only)
    );
    Ok(())
}

fn find_doxyfile(docs: &Path) -> Result<PathBuf> {
    let found = DOXYFILE_PLACES.iter().map(|place| docs.join(place)).find(|file| file.is_file());
    found.with_context(|| format!("{} has none of {}", docs.display(), DOXYFILE_PLACES.join(", ")))
}

fn measure_round(docs: &Path, doxyfile: &Path, work: &Path) -> Result<Round> {
    // Nothing is deleted between the rounds, since ext4 is slow to create files just after that.
    let folder = tempfile::tempdir_in(work)?.keep();
    let whole_doxyfile = run_doxygen(doxyfile, &folder)?;
    let clean = build(docs, &folder)?;
    let unchanged = build(docs, &folder)?;
    ensure!(unchanged.doxygen_seconds.is_none(), "docsbuild ran Doxygen again, though nothing had changed");
    Ok(Round {
        whole_doxyfile,
        xml_only: clean.doxygen_seconds.context("docsbuild did not run Doxygen")?,
        clean_build: clean.seconds,
        unchanged_build: unchanged.seconds,
    })
}

/// Changes only where Doxygen writes, and that a warning does not stop it. Returns its time.
fn run_doxygen(doxyfile: &Path, folder: &Path) -> Result<f64> {
    let settings = format!(
        "@INCLUDE = \"{}\"\nOUTPUT_DIRECTORY = \"{}\"\nGENERATE_TAGFILE =\nWARN_LOGFILE =\nWARN_AS_ERROR = NO\n",
        doxyfile.display(),
        folder.join("doxygen").display()
    );
    fs::write(folder.join("Doxyfile"), settings)?;
    let mut doxygen = Command::new("doxygen");
    doxygen.arg(folder.join("Doxyfile")).current_dir(doxyfile.parent().context("the Doxyfile is in no folder")?);
    Command::new("sync").status()?;
    let start = Instant::now();
    let status = doxygen.stdout(Stdio::null()).stderr(Stdio::null()).status().context("cannot run Doxygen")?;
    let seconds = start.elapsed().as_secs_f64();
    ensure!(status.success(), "Doxygen failed on {}", doxyfile.display());
    Ok(seconds)
}

struct Build {
    seconds: f64,
    /// What docsbuild has reported, if it ran Doxygen.
    doxygen_seconds: Option<f64>,
}

fn build(docs: &Path, folder: &Path) -> Result<Build> {
    let mut docsbuild = Command::new(env!("CARGO_BIN_EXE_docsbuild"));
    docsbuild.arg("build").arg(docs).arg("--out").arg(folder.join("site")).arg("--cache-dir").arg(folder.join("cache"));
    Command::new("sync").status()?;
    let start = Instant::now();
    let output = docsbuild.output()?;
    let seconds = start.elapsed().as_secs_f64();
    let printed = String::from_utf8_lossy(&output.stderr);
    // A real project may have findings, and is built whole all the same.
    ensure!(matches!(output.status.code(), Some(0 | 1)), "docsbuild failed:\n{printed}");
    let doxygen_seconds = printed.lines().filter_map(reported_doxygen_seconds).reduce(|sum, more| sum + more);
    Ok(Build { seconds, doxygen_seconds })
}

fn reported_doxygen_seconds(line: &str) -> Option<f64> {
    line.strip_prefix("Ran Doxygen in ")?.strip_suffix(" s")?.parse().ok()
}
