//! An editor that types into one page, and waits for the language server's findings.

use std::io::BufReader;
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, anyhow};
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use url::Url;

pub struct Editor {
    server: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    uri: String,
}

impl Editor {
    pub fn open(program: &Path, file: &Path) -> Result<Self> {
        let mut server = Command::new(program).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (input, output) = server.stdin.take().zip(server.stdout.take()).context("it has no pipes")?;
        let uri = Url::from_file_path(file).map_err(|()| anyhow!("the path is not absolute"))?.into();
        let mut editor = Self { server, input, output: BufReader::new(output), uri };
        Message::from(Request::new(1.into(), "initialize".into(), json!({"capabilities": {}})))
            .write(&mut editor.input)?;
        editor.notify("initialized", json!({}))?;
        editor.notify("textDocument/didOpen", json!({"textDocument": {"uri": editor.uri, "text": ""}}))?;
        Ok(editor)
    }

    /// Changes the page to `text`, and returns once a finding names `word`.
    pub fn type_and_wait(&mut self, text: &str, word: &str) -> Result<()> {
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": {"uri": self.uri}, "contentChanges": [{"text": text}]}),
        )?;
        loop {
            if let Message::Notification(told) = Message::read(&mut self.output)?.context("the server has ended")?
                && told.params.to_string().contains(word)
            {
                return Ok(());
            }
        }
    }

    fn notify(&mut self, method: &str, parameters: Value) -> Result<()> {
        Ok(Message::from(Notification::new(method.into(), parameters)).write(&mut self.input)?)
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
