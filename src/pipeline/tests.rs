//! An updated pipeline must be indistinguishable from a new one.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use fastrand::Rng;

use super::{Changes, Pipeline};
use crate::diagnostic::json;
use crate::render::html::Website;

const PAGES: [&str; 8] = ["a.md", "b.md", "b.rst", "c.rst", "s/index.md", "s/d.md", "s/t/e.md", "u/d.md"];
const OTHERS: [&str; 4] = ["../NOTES.md", "s/pic.svg", "docsbuild.toml", "_toc.yml"];
const NAMES: [&str; 8] = ["a", "b", "c", "s/index", "/s/d", "t/e", "/index", "*"];

/// Every site that any step has built, by its fingerprint.
static SITES: Mutex<BTreeMap<u64, Files>> = Mutex::new(BTreeMap::new());

/// The bytes of each file of a site, by its path.
type Files = BTreeMap<String, Vec<u8>>;

fn pick<T: Copy>(random: &mut Rng, items: &[T]) -> T {
    items[random.usize(..items.len())]
}

fn random_text(random: &mut Rng, file: &str) -> String {
    let mut piece = || {
        let name = pick(random, &NAMES);
        let number = random.u8(..3);
        match (file.rsplit('.').next(), random.u8(..8)) {
            (Some("toml"), _) => format!("[variants.v{}]\n", random.u32(..)),
            (Some("yml"), _) => format!("  - file: {}\n", name.replace('*', "a")),
            (Some("rst"), 0..3) => format!("Title {number}\n=======\n\n"),
            (Some("rst"), _) => format!(":doc:`{name}` :ref:`label{number}`\n\n"),
            (_, 0) => format!("# Title {number}\n\n"),
            (_, 1) => format!("(label{number})=\n## Part {number}\n\n"),
            (_, 2) => format!("```{{toctree}}\n:glob:\n:numbered:\n{name}\n{}\n```\n\n", pick(random, &NAMES)),
            (_, 3) => format!("```{{include}} {}\n```\n\n", pick(random, &["/../NOTES.md", "/a.md", "d.md"])),
            (_, 4) => format!("![pic](/s/pic.svg) {{ref}}`label{number}`\n\n"),
            (_, 5) => format!("- {name}\n\n"),
            _ => format!("[]({name}.md#part-{number})\n\n"),
        }
    };
    let body: String = (0..4).map(|_| piece()).collect();
    match file {
        "_toc.yml" => format!("root: index\nentries:\n{body}"),
        "docsbuild.toml" => format!(
            "{}\n{body}",
            pick(random, &["exclude = [\"s/t\"]", "title = \"T\"", "broken", "html.static = [\"s\"]"])
        ),
        _ => body,
    }
}

/// Removes, renames or writes something, and returns the paths that a watcher would report.
fn make_random_change(random: &mut Rng, docs: &Path) -> Vec<PathBuf> {
    let path_of = |file: &str| crate::source::path::normalize(&docs.join(file));
    let remove = |file: &str| if fs::remove_file(path_of(file)).is_ok() { vec![path_of(file)] } else { Vec::new() };
    let rename = |(from, to): (&str, &str)| match fs::rename(path_of(from), path_of(to)) {
        Ok(()) => vec![path_of(from), path_of(to)],
        Err(_) => Vec::new(),
    };
    let write = |random: &mut Rng, file: &str| {
        fs::create_dir_all(path_of(file).parent().unwrap()).unwrap();
        fs::write(path_of(file), random_text(random, file)).unwrap();
        vec![path_of(file)]
    };
    let file = pick(random, &[&PAGES[..], &PAGES, &OTHERS].concat());
    match random.u8(..10) {
        0 | 1 => remove(file),
        2 => rename((pick(random, &PAGES), pick(random, &PAGES))),
        3 => rename(pick(random, &[("s", "u"), ("u", "s")])),
        4 => write(random, "index.md"),
        _ => write(random, file),
    }
}

/// Every file of the site, and the findings; or the error.
fn outcome(pipeline: &mut Pipeline, changes: &Changes) -> Result<Files, String> {
    let website =
        pipeline.update(changes).and_then(|site| Website::new(site.into())).map_err(|error| error.to_string())?;
    let bytes = |path: &str| website.get(path).unwrap().unwrap().into_bytes().unwrap();
    let mut files: BTreeMap<_, _> = website.paths().into_iter().map(|path| (path.clone(), bytes(&path))).collect();
    // What lets a build skip rendering must never be the same for two different sites.
    let mut by_fingerprint = SITES.lock().unwrap();
    assert!(*by_fingerprint.entry(website.fingerprint()).or_insert_with(|| files.clone()) == files, "{changes:?}");
    files.insert("findings".into(), serde_json::to_vec(&json::records(&website.site.check().findings)).unwrap());
    Ok(files)
}

#[test]
fn random_changes_give_what_a_clean_build_gives() {
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let pools = [pool(1), pool(4)];
    let mut sites = 0;
    let first_seed: u64 = std::env::var("DOCSBUILD_FUZZ_SEED").map_or(0, |seed| seed.parse().unwrap());
    for seed in 6 * first_seed..6 * first_seed + 6 {
        let mut random = Rng::with_seed(seed);
        let project = tempfile::tempdir().unwrap();
        let docs = dunce::canonicalize(project.path()).unwrap().join("docs");
        fs::create_dir(&docs).unwrap();
        fs::write(docs.join("index.md"), "# Home\n").unwrap();
        let mut pipeline = Pipeline::new(docs.clone(), Default::default());
        for step in 0..40 {
            let mut changes = Changes::default();
            for _ in 0..random.u8(1..3) {
                changes.extend(make_random_change(&mut random, &docs));
            }
            // The two builds take turns at one thread and at four, since the result must not depend on that.
            let updated = pools[step % 2].install(|| outcome(&mut pipeline, &changes));
            let clean = pools[1 - step % 2]
                .install(|| outcome(&mut Pipeline::new(docs.clone(), Default::default()), &Changes::default()));
            assert!(updated == clean, "seed {seed}, step {step}: {changes:?}");
            sites += usize::from(clean.is_ok());
        }
    }
    assert!(sites > 150, "only {sites} of the steps left a site to compare");
}
