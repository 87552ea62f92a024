//! A throwaway project, and the real binary run on it.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub struct Project {
    folder: TempDir,
}

pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    /// Paths are from the project's root, which is also the working directory.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let project = Self { folder: TempDir::new().unwrap() };
        fs::create_dir(project.path(".git")).unwrap();
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    /// A copy of a folder of this repository.
    pub fn copy_of(folder: &str) -> Self {
        let project = Self::new(&[]);
        let files = files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
        files.iter().filter(|(path, _)| !path.contains("_build/")).for_each(|(path, bytes)| project.write(path, bytes));
        project
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn has(&self, path: &str) -> bool {
        self.path(path).exists()
    }

    pub fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        files_under(&self.path(folder))
    }

    /// Free of the variables by which CI and terminals change the output.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_docsbuild"));
        command.args(arguments).current_dir(self.path("")).stdin(Stdio::null());
        for name in [
            "GITHUB_ACTIONS",
            "GITHUB_STEP_SUMMARY",
            "CLICOLOR_FORCE",
            "DESTDIR",
            "SOURCE_DATE_EPOCH",
            "DOCSBUILD_REVISION",
        ] {
            command.env_remove(name);
        }
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }

    /// What `check` finds, as JSON.
    pub fn records(&self) -> Vec<Value> {
        let outcome = self.run(&["check", "--format", "json"]);
        serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{}", outcome.stderr))
    }

    /// What `check` finds, each as `code file:line:column`.
    pub fn findings(&self) -> Vec<String> {
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        self.records()
            .iter()
            .map(|it| format!("{} {}:{}:{}", text(&it["code"]), text(&it["file"]), it["line"], it["column"]))
            .collect()
    }

    /// Builds, and returns a file of the site.
    pub fn built(&self, path: &str) -> String {
        let outcome = self.run(&["build"]);
        assert!(outcome.status < 2, "{}", outcome.stderr);
        self.read(&format!("docs/_build/html/{path}"))
    }

    /// Builds, and returns the content of a page.
    pub fn article(&self, path: &str) -> String {
        article_of(&self.built(path))
    }

    /// The lines of the built site's `objects.inv`.
    pub fn inventory(&self) -> String {
        let file = fs::read(self.path("docs/_build/html/objects.inv")).unwrap();
        let compressed = file.splitn(5, |byte| *byte == b'\n').last().unwrap();
        let mut lines = String::new();
        flate2::read::ZlibDecoder::new(compressed).read_to_string(&mut lines).unwrap();
        lines
    }

    /// Starts `watch` or `serve`, and waits until it is watching.
    pub fn start(&self, arguments: &[&str]) -> Running {
        Self::start_command(&mut self.command(arguments))
    }

    pub fn start_command(command: &mut Command) -> Running {
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let (log, lines) = (Arc::new(Mutex::new(String::new())), BufReader::new(child.stderr.take().unwrap()).lines());
        let running = Running { child, log: log.clone() };
        std::thread::spawn(move || {
            lines.map_while(Result::ok).for_each(|line| *log.lock().unwrap() += &format!("{line}\n"))
        });
        running.wait_for("Watching");
        running
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// Asserts the exit status, and that standard error has each of `texts`.
    #[track_caller]
    pub fn expect(&self, status: i32, texts: &[&str]) {
        assert_eq!(self.status, status, "{}{}", self.stdout, self.stderr);
        assert_holds(&self.stderr, texts);
    }
}

/// Ended when dropped.
pub struct Running {
    pub child: Child,
    log: Arc<Mutex<String>>,
}

impl Running {
    pub fn log(&self) -> String {
        self.log.lock().unwrap().clone()
    }

    #[track_caller]
    pub fn wait_for(&self, text: &str) {
        assert!(becomes(|| self.log().contains(text)), "no {text:?} in:\n{}", self.log());
    }

    /// Such as `127.0.0.1:8000`.
    pub fn address(&self) -> String {
        self.log().split_once("http://").unwrap().1.split_once('/').unwrap().0.to_owned()
    }

    /// The whole response, with its status line and headers.
    pub fn get(&self, path: &str) -> String {
        self.request(path, &format!("Host: {}", self.address()))
    }

    pub fn request(&self, path: &str, headers: &str) -> String {
        let mut stream = TcpStream::connect(self.address()).unwrap();
        stream.write_all(format!("GET {path} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n").as_bytes()).unwrap();
        let mut response = Vec::new();
        stream.read_to_end(&mut response).unwrap();
        String::from_utf8_lossy(&response).into_owned()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn article_of(page: &str) -> String {
    let (_, from_article) = page.split_once("<article").unwrap();
    from_article.split_once('>').unwrap().1.rsplit_once("</article>").unwrap().0.trim().to_owned()
}

/// Waits for `condition`. The limit only ends a failing test, and says nothing about speed.
pub fn becomes(mut condition: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while start.elapsed() < Duration::from_secs(30) {
        if condition() {
            return true;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    false
}

#[track_caller]
pub fn assert_holds(text: &str, wanted: &[&str]) {
    for part in wanted {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

#[track_caller]
pub fn assert_lacks(text: &str, unwanted: &[&str]) {
    for part in unwanted {
        assert!(!text.contains(part), "{part:?} is in:\n{text}");
    }
}

/// A file that goes while it is being read is left out.
fn files_under(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let files = walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    let name = |path: &Path| path.strip_prefix(folder).unwrap().to_string_lossy().replace('\\', "/");
    files.filter_map(|file| Some((name(file.path()), fs::read(file.path()).ok()?))).collect()
}
