//! Times docsbuild beside Hugo, mdBook and Sphinx in one run, and prints ratios.
//!
//! `cargo bench --bench compare` runs every part. With `-- builds scaling saves versions` it runs those named,
//! `slow` being mdBook and Sphinx; any other argument is the docs folder of a real tree, which is built
//! by docsbuild and by Sphinx. Needs Linux, GNU time, Python and micromamba.
//!
//! `-- doxygen DOCS…` times the builds of projects that have a Doxyfile beside Doxygen itself, and nothing else.

mod doxygen;
mod editor;
mod site;
mod tools;

use std::fs;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use editor::Editor;
use site::Shape;
use tools::{OUTPUT, Tool};

const PARTS: [&str; 5] = ["builds", "scaling", "saves", "versions", "slow"];
const SIZES: [usize; 2] = [1_000, 10_000];
const FANOUT: usize = 20;
const RUNS: usize = 5;
const SAVES: usize = 11;

#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    megabytes: f64,
}

struct Bench {
    work: PathBuf,
    peers: PathBuf,
}

fn main() -> Result<()> {
    let mut wanted: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    if wanted.is_empty() {
        wanted = PARTS.map(String::from).into();
    }
    let base = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let work = tempfile::tempdir_in(base)?;
    if wanted[0] == "doxygen" {
        ensure!(wanted.len() > 1, "name a docs folder after `doxygen`");
        return wanted[1..].iter().try_for_each(|docs| doxygen::compare(&fs::canonicalize(docs)?, work.path()));
    }
    // Makes the sites a project of their own, apart from this repository.
    fs::create_dir(work.path().join(".git"))?;
    let bench = Bench { work: work.path().to_owned(), peers: base.join("peers") };
    if wanted != ["versions"] {
        tools::install_peers(&bench.peers)?;
    }
    for part in &wanted {
        match part.as_str() {
            "builds" => SIZES.into_iter().try_for_each(|pages| bench.builds(nested(pages)))?,
            "scaling" => bench.scaling()?,
            "saves" => SIZES.into_iter().try_for_each(|pages| bench.saves(nested(pages)))?,
            "versions" => bench.versions()?,
            "slow" => bench.slow_peers()?,
            folder => bench.real_tree(&fs::canonicalize(folder)?)?,
        }
    }
    Ok(())
}

fn nested(pages: usize) -> Shape {
    Shape { pages, fanout: FANOUT }
}

impl Bench {
    fn builds(&self, shape: Shape) -> Result<()> {
        let ours = self.clean_build(Tool::Docsbuild, shape, RUNS)?;
        let folder = self.site(Tool::Docsbuild, shape)?;
        let [check, unchanged] =
            ["check", "build"].map(|command| median(RUNS, || self.run(Tool::Docsbuild, &folder, &[command])));
        let hugo = self.clean_build(Tool::Hugo, shape, 3)?;
        compare(&format!("Clean build, {} pages", shape.pages), ours, Tool::Hugo, hugo);
        println!(
            "  check takes {:.2} of that, a rebuild with nothing changed {:.2}",
            check?.seconds / ours.seconds,
            unchanged?.seconds / ours.seconds
        );
        Ok(())
    }

    fn slow_peers(&self) -> Result<()> {
        let shape = nested(SIZES[0]);
        for peer in [Tool::Mdbook, Tool::Sphinx] {
            let ours = self.clean_build(Tool::Docsbuild, shape, RUNS)?;
            compare(&format!("Clean build, {} pages", shape.pages), ours, peer, self.clean_build(peer, shape, 1)?);
        }
        Ok(())
    }

    fn scaling(&self) -> Result<()> {
        for (layout, fanout) in [("nested", FANOUT), ("flat", SIZES[1])] {
            let [small, large] = SIZES.map(|pages| -> Result<_> {
                let shape = Shape { pages, fanout };
                let seconds = self.clean_build(Tool::Docsbuild, shape, RUNS)?.seconds;
                let files =
                    walkdir::WalkDir::new(self.site(Tool::Docsbuild, shape)?.join(OUTPUT)).into_iter().flatten();
                Ok((
                    seconds,
                    files.filter_map(|file| file.metadata().ok()).map(|metadata| metadata.len()).sum::<u64>() as f64,
                ))
            });
            let (small, large) = (small?, large?);
            println!(
                "Ten times the pages, {layout}: {:.1} times the time, {:.1} times the bytes",
                large.0 / small.0,
                large.1 / small.1
            );
        }
        Ok(())
    }

    /// Each release changes one page.
    fn versions(&self) -> Result<()> {
        let (shape, folder) = (nested(SIZES[0]), self.work.join("versions"));
        site::write(&folder, shape, Tool::Docsbuild)?;
        let git = |arguments: &[&str]| {
            let mut git = Command::new("git");
            git.args(["-c", "user.name=Bench", "-c", "user.email=bench@example.org"]).args(arguments);
            ensure!(git.current_dir(&folder).output()?.status.success(), "git {} failed", arguments[0]);
            Ok(())
        };
        git(&["init"])?;
        let page = folder.join(format!("{}{}.md", Tool::Docsbuild.page_folder(), shape.name(shape.pages - 1)));
        for number in 0..10 {
            fs::write(&page, format!("{}\nRelease {number}.\n", fs::read_to_string(&page)?))?;
            git(&["add", "--all"])?;
            git(&["commit", "--no-gpg-sign", "--message", "Release"])?;
            git(&["tag", "--no-sign", &format!("v{number}")])?;
        }
        let publish = |into: &str, tags: &str| {
            let tags = format!("versions.tags={tags}");
            self.run(Tool::Docsbuild, &folder, &["publish", "--into", into, "--versions", "--set", &tags, "-j", "2"])
        };
        let (two, first) = (publish("../two", "v[01]")?, publish("../ten", "v*")?);
        let second = median(RUNS, || publish("../ten", "v*"))?;
        println!(
            "Ten versions of {} pages: {:.2} s, again {:.3} s: {:.0} times sooner; {:.0} MB, and {:.0} MB for two versions",
            shape.pages,
            first.seconds,
            second.seconds,
            first.seconds / second.seconds,
            first.megabytes,
            two.megabytes
        );
        Ok(())
    }

    fn saves(&self, shape: Shape) -> Result<()> {
        let (ours, hugo) = (self.save_to_served(Tool::Docsbuild, shape)?, self.save_to_served(Tool::Hugo, shape)?);
        println!(
            "Save to served page, {} pages: {:.1} ms, Hugo {:.0} ms: {:.1} times sooner",
            shape.pages,
            ours * 1e3,
            hugo * 1e3,
            hugo / ours
        );
        let typed = self.keystroke_to_findings(shape)?;
        println!("  Keystroke to findings in the editor: {:.1} ms, {:.2} of that", typed * 1e3, typed / ours);
        Ok(())
    }

    /// The median time from sending a page with a broken link to the language server's finding about it.
    fn keystroke_to_findings(&self, shape: Shape) -> Result<f64> {
        let file = self.site(Tool::Docsbuild, shape)?.join(format!("{}.md", shape.name(shape.pages - 1)));
        let original = fs::read_to_string(&file)?;
        let mut editor = Editor::open(&Tool::Docsbuild.program(&self.peers), &file)?;
        let mut number = 0;
        let keystroke = || {
            number += 1;
            sleep(Duration::from_millis(500));
            let (start, page) = (Instant::now(), format!("gone-{number}.md"));
            editor.type_and_wait(&format!("{original}\n[A link]({page})\n"), &page)?;
            Ok(Cost { seconds: start.elapsed().as_secs_f64(), megabytes: 0.0 })
        };
        Ok(median(SAVES, keystroke)?.seconds)
    }

    /// The median time from writing a page to a response that has the new text.
    fn save_to_served(&self, tool: Tool, shape: Shape) -> Result<f64> {
        let (folder, page) = (self.site(tool, shape)?, shape.name(shape.pages - 1));
        let port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port().to_string();
        let url = format!("http://127.0.0.1:{port}{}", tool.url_of(&page));
        let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
        let wait_for = |text: &str| {
            let start = Instant::now();
            while !agent
                .get(&url)
                .call()
                .and_then(|response| response.into_body().read_to_string())
                .is_ok_and(|body| body.contains(text))
            {
                ensure!(start.elapsed() < Duration::from_secs(300), "{tool:?} never served {text:?}");
                sleep(Duration::from_millis(1));
            }
            Ok(start.elapsed().as_secs_f64())
        };
        let file = folder.join(format!("{}{page}.md", tool.page_folder()));
        let original = fs::read_to_string(&file)?;
        let mut command = Command::new(tool.program(&self.peers));
        let mut server = command
            .args(tool.serve())
            .arg(&port)
            .current_dir(&folder)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let mut number = 0;
        let save = || {
            number += 1;
            sleep(Duration::from_millis(1_000 + number * 37));
            fs::write(&file, format!("{original}\nSave number {number}.\n"))?;
            Ok(Cost { seconds: wait_for(&format!("Save number {number}."))?, megabytes: 0.0 })
        };
        let cost = wait_for("Summary").and_then(|_| median(SAVES, save));
        server.kill()?;
        server.wait()?;
        fs::write(&file, original)?;
        Ok(cost?.seconds)
    }

    /// Sphinx gets the tree's pages with a neutral `conf.py`, since the tree's own may run anything.
    fn real_tree(&self, docs: &Path) -> Result<()> {
        let conf = "extensions = ['myst_parser', 'sphinx_design']\nmyst_enable_extensions = ['colon_fence', 'deflist']\nmyst_heading_anchors = 3\n";
        // Without these two, Sphinx would read C's declarations as Python's and formulas as titles.
        let own = fs::read_to_string(docs.join("conf.py")).unwrap_or_default();
        let kept = own.lines().filter(|line| line.starts_with("primary_domain") || line.starts_with("default_role"));
        fs::write(self.work.join("conf.py"), format!("{conf}{}\n", kept.collect::<Vec<_>>().join("\n")))?;
        let docs = &*docs.to_string_lossy();
        let ours = median(RUNS, || self.run_clean(Tool::Docsbuild, &self.work, &["build", docs, "--out", OUTPUT]))?;
        let sphinx = median(3, || {
            self.run_clean(Tool::Sphinx, &self.work, &["--quiet", "--jobs", "auto", "--conf-dir", ".", docs, OUTPUT])
        })?;
        compare(&format!("Clean build, {docs}"), ours, Tool::Sphinx, sphinx);
        Ok(())
    }

    fn site(&self, tool: Tool, shape: Shape) -> Result<PathBuf> {
        let folder = self.work.join(format!("{tool:?}-{}-{}", shape.pages, shape.fanout));
        if !folder.exists() {
            site::write(&folder, shape, tool)?;
        }
        Ok(folder)
    }

    fn clean_build(&self, tool: Tool, shape: Shape, runs: usize) -> Result<Cost> {
        let folder = self.site(tool, shape)?;
        median(runs, || self.run_clean(tool, &folder, tool.build()))
    }

    /// The last output is moved aside rather than deleted, and flushed: ext4 is slow to create
    /// files just after many were removed, whichever tool asks.
    fn run_clean(&self, tool: Tool, folder: &Path, arguments: &[&str]) -> Result<Cost> {
        if folder.join(OUTPUT).exists() {
            fs::rename(folder.join(OUTPUT), tempfile::tempdir_in(&self.work)?.keep())?;
        }
        Command::new("sync").status()?;
        self.run(tool, folder, arguments)
    }

    fn run(&self, tool: Tool, folder: &Path, arguments: &[&str]) -> Result<Cost> {
        let mut command = Command::new("time");
        command.args(["--format", "%M"]).arg(tool.program(&self.peers)).args(arguments).current_dir(folder);
        let start = Instant::now();
        let output = command.output().context("the benchmark needs GNU time")?;
        let (seconds, said) = (start.elapsed().as_secs_f64(), String::from_utf8_lossy(&output.stderr));
        // A real tree may have findings, and is built whole all the same.
        let has_findings = tool == Tool::Docsbuild && output.status.code() == Some(1) && folder == self.work;
        ensure!(output.status.success() || has_findings, "{tool:?} failed:\n{said}");
        Ok(Cost { seconds, megabytes: said.lines().last().unwrap_or_default().parse::<f64>()? / 1024.0 })
    }
}

fn median(runs: usize, mut measure: impl FnMut() -> Result<Cost>) -> Result<Cost> {
    let mut costs = (0..runs).map(|_| measure()).collect::<Result<Vec<_>>>()?;
    costs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    Ok(costs[runs / 2])
}

fn compare(what: &str, ours: Cost, peer: Tool, theirs: Cost) {
    println!(
        "{what}: {:.3} s and {:.0} MB, {peer:?} {:.2} s and {:.0} MB: {:.1} times faster in {:.2} of the memory",
        ours.seconds,
        ours.megabytes,
        theirs.seconds,
        theirs.megabytes,
        theirs.seconds / ours.seconds,
        ours.megabytes / theirs.megabytes
    );
}
