//! Runs the Typst program, in a folder that holds the book and nothing else.

use std::fs;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};
use jiff::Timestamp;
use xxhash_rust::xxh3::Xxh3Default;

use crate::diagnostic::Diagnostic;
use crate::output::Destination;
use crate::render::pdf::{Book, Limits, MAIN_FILE, PROBE_FILE};
use crate::site::Site;

const PDF_FILE: &str = "book.pdf";
/// If Typst finds the book nested too deeply, the allowed depth is lowered by this step, down to the minimum.
const DEPTH_STEP: usize = 2;
const MIN_DEPTH: usize = 2;
/// Under PDF/A, Typst refuses a character that no font has, and so tells which those are.
const STANDARD_THAT_CHECKS_CHARACTERS: &str = "a-2b";
const USUAL_STANDARD: &str = "1.7";
const HELP: &str = "help: install Typst 0.15 or later, as by `conda install -c conda-forge typst`, and put it on PATH";

/// The PDF, and what it cannot show. If Typst refuses an image, or the depth of some nesting, it is run
/// again on a book without that.
pub fn compile(site: &Site, date: Timestamp) -> Result<(Vec<u8>, Vec<Diagnostic>)> {
    let program = which::which("typst")
        .ok()
        .with_context(|| format!("a PDF needs the program `typst`, which was not found\n{HELP}"))?;
    let folder = tempfile::tempdir().context("cannot create a temporary folder for Typst")?;
    // Compiles a small document only for the errors that Typst prints about it.
    let probe = |source: &str, standard: &str| -> Result<String> {
        fs::write(folder.path().join(PROBE_FILE), source).context("cannot write to Typst's temporary folder")?;
        let outcome = run(&program, folder.path(), date, &["--pdf-standard", standard, PROBE_FILE])?;
        Ok(outcome.err().unwrap_or_default())
    };
    let destination = Destination { folder: folder.path().to_owned(), overwrites_others: true };
    let mut limits = Limits::default();
    loop {
        let book = Book::new(site, date, &limits);
        super::write(&destination, &book.files())?;
        let Err(errors) = run(&program, folder.path(), date, &[MAIN_FILE, PDF_FILE])? else {
            let pdf = fs::read(folder.path().join(PDF_FILE)).context("Typst wrote no PDF")?;
            let mut findings = Vec::new();
            if let Some(source) = book.character_probe() {
                findings = book.missing_characters(site, &probe(&source, STANDARD_THAT_CHECKS_CHARACTERS)?);
            }
            findings.extend(book.findings);
            return Ok((pdf, findings));
        };
        let mut refused: Vec<_> = errors.lines().filter_map(|error| refused_image(&book, error)).collect();
        if !refused.is_empty() {
            // The probe finds the other faulty images too, so that the book is not compiled once for each.
            let further_errors = probe(&book.image_probe(), USUAL_STANDARD)?;
            refused.extend(further_errors.lines().filter_map(|error| refused_image(&book, error)));
        }
        if errors.contains("depth exceeded") && limits.depth > MIN_DEPTH {
            limits.depth -= DEPTH_STEP;
        } else if refused.is_empty() {
            bail!("Typst could not make the PDF:\n{}\n{HELP}; if that does not help, please report it", errors.trim());
        }
        limits.refused_images.extend(refused);
    }
}

/// A hash of all that the PDF is made from but the date, which alone does not outdate it.
pub fn fingerprint(site: &Site) -> Result<u64> {
    let mut hasher = Xxh3Default::new();
    for (path, content) in Book::new(site, Timestamp::UNIX_EPOCH, &Limits::default()).files() {
        (path, content.into_bytes()?).hash(&mut hasher);
    }
    Ok(hasher.finish())
}

/// The inner error is what Typst printed.
fn run(program: &Path, folder: &Path, date: Timestamp, arguments: &[&str]) -> Result<Result<(), String>> {
    let output = Command::new(program)
        .args(["compile", "--root=.", "--diagnostic-format=short"])
        .args(arguments)
        .env("SOURCE_DATE_EPOCH", date.as_second().to_string())
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()
        .with_context(|| format!("cannot run {}", program.display()))?;
    Ok(if output.status.success() {
        Ok(())
    } else {
        Err(format!("{}({})", String::from_utf8_lossy(&output.stderr), output.status))
    })
}

/// The image and the reason in a line such as `book.typ:12:0: error: failed to decode image`.
fn refused_image(book: &Book, error: &str) -> Option<(PathBuf, String)> {
    let (place, reason) = error.split_once(": error: ")?;
    Some((book.image_at(place)?.clone(), reason.to_owned()))
}
