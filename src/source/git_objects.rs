//! Reads git's objects through one `git cat-file --batch`, which answers for each object in turn.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

use anyhow::{Context, Result};

use super::revision::git_command;

pub struct GitObjects {
    process: Child,
    input: Option<ChildStdin>,
    output: BufReader<ChildStdout>,
    /// Whether git could not give an object that it was asked for.
    pub has_failed: bool,
}

impl GitObjects {
    pub fn open(repository: &Path) -> Result<Self> {
        let mut command = git_command(repository);
        command.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().context("cannot run git")?;
        let output = BufReader::new(process.stdout.take().context("cannot read from git")?);
        Ok(Self { input: process.stdin.take(), process, output, has_failed: false })
    }

    /// Fails with [`io::ErrorKind::FileTooLarge`] past `max_bytes`.
    pub fn read(&mut self, id: &str, max_bytes: u64) -> io::Result<Vec<u8>> {
        let answer = self.ask(id, max_bytes);
        if let Err(error) = &answer
            && error.kind() != io::ErrorKind::FileTooLarge
        {
            self.has_failed = true;
        }
        answer
    }

    /// The answer is a line `ID TYPE SIZE`, the bytes and a line end, or else a line `ID missing`.
    fn ask(&mut self, id: &str, max_bytes: u64) -> io::Result<Vec<u8>> {
        let input = self.input.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        input.write_all(format!("{id}\n").as_bytes())?;
        let mut header = String::new();
        self.output.read_line(&mut header)?;
        let Some(Ok(size)) = header.split_whitespace().nth(2).map(str::parse::<u64>) else {
            return Err(io::Error::other("git does not have it"));
        };
        let size_with_line_end = size + 1;
        if size > max_bytes {
            // The bytes are still read, since the next answer comes after them.
            io::copy(&mut self.output.by_ref().take(size_with_line_end), &mut io::sink())?;
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let mut bytes = vec![0; usize::try_from(size_with_line_end).map_err(io::Error::other)?];
        self.output.read_exact(&mut bytes)?;
        bytes.pop();
        Ok(bytes)
    }
}

impl Drop for GitObjects {
    fn drop(&mut self) {
        // git ends when its input does.
        self.input = None;
        let _ = self.process.wait();
    }
}
