//! The language server: the same pipeline as every command's, over the editor's unsaved text.
//!
//! It writes nothing. A change is a list of edits that the editor makes.
//!
//! A new kind of request needs a line in `capabilities`, and one in `handler_at_cursor` or `Server::result_of`.

mod actions;
mod completion;
mod cursor;
mod draft;
mod hover;
mod navigation;
mod places;
mod project;
mod protocol;
mod published;
mod rename;
mod symbols;
mod typing;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use cursor::Cursor;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use project::Project;
use protocol::path_of;
use serde_json::{Value, json};

use crate::config::Overrides;
use crate::source::{Buffers, Tree};
use crate::{edit, panics};

/// How often it looks for what has changed on the disk while the editor is silent.
const IDLE_INTERVAL: Duration = Duration::from_millis(100);

struct Server {
    connection: Connection,
    /// Its tree is the disk with `buffers` over it.
    overrides: Overrides,
    buffers: Buffers,
    /// The docs folder that the command line names. Without one, each file's own is looked for.
    folder: Option<PathBuf>,
    runs_doxygen: bool,
    /// By their docs folder.
    projects: BTreeMap<PathBuf, Project>,
}

/// Serves on standard input and output until the editor says to exit. Returns whether it asked to shut down first.
pub fn serve(folder: Option<PathBuf>, overrides: Overrides) -> Result<bool> {
    let (connection, threads) = Connection::stdio();
    let (id, parameters) = connection.initialize_start()?;
    let about = json!({"name": "docsbuild", "version": env!("CARGO_PKG_VERSION")});
    connection.initialize_finish(id, json!({"capabilities": capabilities(), "serverInfo": about}))?;
    let buffers = Buffers::default();
    let mut server = Server {
        connection,
        overrides: Overrides { tree: Tree::Edited(buffers.clone()), ..overrides },
        buffers,
        folder,
        runs_doxygen: parameters["initializationOptions"]["doxygen"] == true,
        projects: BTreeMap::new(),
    };
    let was_shut_down = server.run()?;
    drop(server);
    if was_shut_down {
        threads.join()?;
    }
    Ok(was_shut_down)
}

fn capabilities() -> Value {
    const WHOLE_TEXT: u8 = 1;
    json!({
        "textDocumentSync": {"openClose": true, "change": WHOLE_TEXT},
        "completionProvider": {"triggerCharacters": ["(", "#", "/", "{", "`", ":", "<"]},
        "codeActionProvider": {"codeActionKinds": ["quickfix"]},
        "definitionProvider": true,
        "hoverProvider": true,
        "referencesProvider": true,
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "renameProvider": {"prepareProvider": true},
        "workspace": {"fileOperations": {"willRename": {"filters": [{"scheme": "file", "pattern": {"glob": "**"}}]}}},
    })
}

impl Server {
    fn run(&mut self) -> Result<bool> {
        loop {
            match self.connection.receiver.recv_timeout(IDLE_INTERVAL) {
                Ok(Message::Request(request)) if request.method == "shutdown" => {
                    // Some editors close the pipe without saying `exit`.
                    return Ok(self.connection.handle_shutdown(&request).unwrap_or(false));
                }
                Ok(Message::Request(request)) => self.answer(request)?,
                Ok(Message::Notification(notification)) if notification.method == "exit" => return Ok(false),
                Ok(Message::Notification(notification)) => self.follow_edit(&notification),
                Err(error) if error.is_disconnected() => return Ok(false),
                Ok(Message::Response(_)) | Err(_) => {}
            }
            // Keystrokes that are waiting are checked together.
            if self.connection.receiver.is_empty() {
                self.update();
            }
        }
    }

    /// Keeps `buffers` equal to the text that the editor has.
    fn follow_edit(&mut self, notification: &Notification) {
        let parameters = &notification.params;
        let Some(file) = path_of(&parameters["textDocument"]["uri"]) else { return };
        let text = match &*notification.method {
            "textDocument/didOpen" => {
                self.open_project_of(&file);
                parameters["textDocument"]["text"].as_str()
            }
            "textDocument/didChange" => {
                // Each change holds the whole text.
                let Some([.., last]) = parameters["contentChanges"].as_array().map(Vec::as_slice) else { return };
                last["text"].as_str()
            }
            "textDocument/didClose" => None,
            _ => return,
        };
        let real_file = self.buffers.set(&file, text);
        for project in self.projects.values_mut() {
            project.note_edit(&file, &real_file);
        }
    }

    /// A file in no docs folder, such as a README that no page includes, is left alone.
    fn open_project_of(&mut self, file: &Path) {
        let Some(docs) = self.folder.clone().or_else(|| edit::docs_around(file, &self.overrides).ok()) else { return };
        if !self.projects.contains_key(&docs) {
            self.projects.insert(docs.clone(), Project::new(docs, self.overrides.clone(), self.runs_doxygen));
        }
    }

    fn update(&mut self) {
        // Sending fails only if the editor has gone, which ends the loop in `run` too.
        let notify = |notification: Notification| drop(self.connection.sender.send(notification.into()));
        for project in self.projects.values_mut() {
            project.update(&notify);
        }
    }

    fn answer(&mut self, request: Request) -> Result<()> {
        self.update();
        let result = match panics::catch(|| self.result_of(&request.method, &request.params)) {
            Ok(result) => result,
            Err(panic) => Err(anyhow!("{panic}; this is a fault in docsbuild, please report it")),
        };
        let response = match result {
            Ok(Some(result)) => Response::new_ok(request.id, result),
            Ok(None) => {
                let message = format!("docsbuild does not answer {}", request.method);
                Response::new_err(request.id, ErrorCode::MethodNotFound as i32, message)
            }
            Err(error) => Response::new_err(request.id, ErrorCode::RequestFailed as i32, format!("{error:#}")),
        };
        Ok(self.connection.sender.send(response.into())?)
    }

    /// Returns `None` for a method that it does not have.
    fn result_of(&self, method: &str, parameters: &Value) -> Result<Option<Value>> {
        let result = match method {
            "workspace/symbol" => {
                let sites = self.projects.values().filter_map(|project| project.site.as_ref());
                symbols::search(sites, parameters["query"].as_str().unwrap_or_default())
            }
            "workspace/willRenameFiles" => self.before_renaming_files(parameters)?,
            _ => {
                let Some(handler) = handler_at_cursor(method) else { return Ok(None) };
                match self.cursor(parameters) {
                    Some(cursor) => handler(&cursor, parameters)?,
                    None => Value::Null,
                }
            }
        };
        Ok(Some(result))
    }

    fn cursor(&self, parameters: &Value) -> Option<Cursor<'_>> {
        let file = path_of(&parameters["textDocument"]["uri"])?;
        Cursor::new(self.project_of(&file)?, &file, &parameters["position"])
    }

    /// The innermost project that holds the file, or else one that has read it.
    fn project_of(&self, file: &Path) -> Option<&Project> {
        if let Some((_, holding)) = self.projects.iter().rfind(|(docs, _)| file.starts_with(docs)) {
            return Some(holding);
        }
        self.projects.values().find(|project| project.pipeline.dependencies().any(|read| read == file))
    }

    fn before_renaming_files(&self, parameters: &Value) -> Result<Value> {
        let mut renames = Vec::new();
        for file in parameters["files"].as_array().into_iter().flatten() {
            if let (Some(old), Some(new)) = (path_of(&file["oldUri"]), path_of(&file["newUri"])) {
                renames.push((old, new));
            }
        }
        match renames.first().and_then(|(old, _)| self.project_of(old)) {
            Some(project) => rename::follow_files(project, &renames),
            None => Ok(Value::Null),
        }
    }
}

/// Answers a request about a place in a file, given the request's parameters.
type Handler = fn(&Cursor, &Value) -> Result<Value>;

fn handler_at_cursor(method: &str) -> Option<Handler> {
    Some(match method {
        "textDocument/completion" => |cursor, _| Ok(completion::at(cursor)),
        "textDocument/codeAction" => |cursor, parameters| actions::within(cursor, &parameters["range"]),
        "textDocument/definition" => |cursor, _| navigation::definition(cursor),
        "textDocument/hover" => |cursor, _| Ok(hover::at(cursor)),
        "textDocument/references" => |cursor, parameters| {
            Ok(navigation::references_to(cursor, parameters["context"]["includeDeclaration"] == true))
        },
        "textDocument/documentSymbol" => |cursor, _| Ok(symbols::outline(cursor)),
        "textDocument/prepareRename" => |cursor, _| rename::prepare(cursor),
        "textDocument/rename" => {
            |cursor, parameters| rename::perform(cursor, parameters["newName"].as_str().context("no name is given")?)
        }
        _ => return None,
    })
}
