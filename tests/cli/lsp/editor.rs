//! An editor, as far as the language server can tell.

use std::collections::BTreeMap;
use std::io::BufReader;
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use url::Url;

use crate::support::Project;

pub struct Editor<'a> {
    project: &'a Project,
    server: Child,
    input: ChildStdin,
    messages: Receiver<Message>,
    /// Of the open files, by their path in the project. Nothing is ever saved.
    pub texts: BTreeMap<String, String>,
    diagnostics: BTreeMap<String, Vec<Value>>,
    /// The files whose findings the server has sent, in that order.
    pub published: Vec<String>,
}

impl<'a> Editor<'a> {
    pub fn start(project: &'a Project, options: Value) -> Self {
        let mut server = project.command(&["lsp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, mut output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
        let (sender, messages) = mpsc::channel();
        thread::spawn(
            move || while Message::read(&mut output).ok().flatten().is_some_and(|it| sender.send(it).is_ok()) {},
        );
        let mut editor = Self {
            project,
            server,
            input,
            messages,
            texts: BTreeMap::new(),
            diagnostics: BTreeMap::new(),
            published: Vec::new(),
        };
        editor.request("initialize", json!({"capabilities": {}, "initializationOptions": options})).unwrap();
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, file: &str) -> String {
        Url::from_file_path(self.project.path(file)).unwrap().into()
    }

    pub fn file(&self, uri: &Value) -> String {
        let path = Url::parse(uri.as_str().unwrap()).unwrap().to_file_path().unwrap();
        path.strip_prefix(self.project.path("").canonicalize().unwrap()).unwrap().to_str().unwrap().replace('\\', "/")
    }

    pub fn notify(&mut self, method: &str, parameters: Value) {
        Message::from(Notification::new(method.into(), parameters)).write(&mut self.input).unwrap();
    }

    /// The error is the server's message.
    pub fn request(&mut self, method: &str, parameters: Value) -> Result<Value, String> {
        Message::from(Request::new(1.into(), method.into(), parameters)).write(&mut self.input).unwrap();
        loop {
            let message = serde_json::to_value(self.messages.recv_timeout(Duration::from_secs(60)).unwrap()).unwrap();
            if message["method"] == "textDocument/publishDiagnostics" {
                let file = self.file(&message["params"]["uri"]);
                self.published.push(file.clone());
                self.diagnostics.insert(file, message["params"]["diagnostics"].as_array().unwrap().clone());
            } else if let Some(error) = message["error"]["message"].as_str() {
                return Err(error.to_owned());
            } else if message["method"].is_null() {
                return Ok(message["result"].clone());
            }
        }
    }

    pub fn open(&mut self, file: &str) {
        self.set_text(file, &self.text(file));
    }

    pub fn text(&self, file: &str) -> String {
        self.texts.get(file).cloned().unwrap_or_else(|| self.project.read(file))
    }

    pub fn set_text(&mut self, file: &str, text: &str) {
        let uri = self.uri(file);
        match self.texts.insert(file.to_owned(), text.to_owned()) {
            None => self.notify("textDocument/didOpen", json!({"textDocument": {"uri": uri, "text": text}})),
            Some(_) => self.notify(
                "textDocument/didChange",
                json!({"textDocument": {"uri": uri}, "contentChanges": [{"text": text}]}),
            ),
        }
    }

    /// Each as `code file:line:character`, counted as the protocol does.
    pub fn findings(&mut self) -> Vec<String> {
        // The server answers only once it has told what it has found.
        self.request("workspace/symbol", json!({"query": "none"})).unwrap();
        let all = self.diagnostics.iter().flat_map(|(file, findings)| findings.iter().map(move |it| (file, it)));
        let shown = all.map(|(file, it)| {
            let start = &it["range"]["start"];
            format!("{} {file}:{}:{}", it["code"].as_str().unwrap(), start["line"], start["character"])
        });
        shown.collect()
    }

    /// With the cursor just after the first `before` in `file`.
    pub fn ask(&mut self, method: &str, file: &str, before: &str, mut parameters: Value) -> Result<Value, String> {
        let text = self.text(file);
        let passed = &text[..text.find(before).unwrap() + before.len()];
        let character = passed.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({"line": passed.matches('\n').count(), "character": character});
        parameters["textDocument"] = json!({"uri": self.uri(file)});
        parameters["range"] = json!({"start": position, "end": position});
        parameters["position"] = position;
        self.request(&format!("textDocument/{method}"), parameters)
    }

    /// A file that is to be renamed is renamed on the disk, with its text.
    pub fn apply(&mut self, edit: &Value) {
        for (uri, edits) in edit["changes"].as_object().into_iter().flatten() {
            self.apply_to(&self.file(&json!(uri)), edits);
        }
        for step in edit["documentChanges"].as_array().into_iter().flatten() {
            match step["kind"].as_str() {
                Some("create") => self.set_text(&self.file(&step["uri"]), ""),
                Some(_) => {
                    let (old, new) = (self.file(&step["oldUri"]), self.file(&step["newUri"]));
                    let text = self.text(&old);
                    self.project.write(&new, &text);
                    std::fs::remove_file(self.project.path(&old)).unwrap();
                    self.texts.remove(&old);
                    self.notify("textDocument/didClose", json!({"textDocument": {"uri": step["oldUri"]}}));
                    self.set_text(&new, &text);
                }
                None => self.apply_to(&self.file(&step["textDocument"]["uri"]), &step["edits"]),
            }
        }
    }

    fn apply_to(&mut self, file: &str, edits: &Value) {
        let mut units: Vec<u16> = self.text(file).encode_utf16().collect();
        for edit in edits.as_array().unwrap().iter().rev() {
            let [start, end] = ["start", "end"].map(|end| {
                let [line, character] =
                    ["line", "character"].map(|key| edit["range"][end][key].as_u64().unwrap() as usize);
                units.split_inclusive(|unit| *unit == u16::from(b'\n')).take(line).map(<[_]>::len).sum::<usize>()
                    + character
            });
            units.splice(start..end, edit["newText"].as_str().unwrap().encode_utf16());
        }
        self.set_text(file, &String::from_utf16(&units).unwrap());
    }

    pub fn shut_down(mut self) -> Option<i32> {
        self.request("shutdown", Value::Null).unwrap();
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
