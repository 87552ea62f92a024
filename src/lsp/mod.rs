//! The language server: the same pipeline as every command's, over the editor's unsaved text.
//!
//! It writes nothing. A change is a list of edits that the editor makes.

mod actions;
mod completion;
mod context;
mod draft;
mod navigation;
mod places;
mod project;
mod protocol;
mod rename;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use project::Project;
use protocol::{Cursor, path_of};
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
    /// The docs folder that the command line names. Else each file's own is looked for.
    folder: Option<PathBuf>,
    runs_doxygen: bool,
    /// By their docs folder.
    projects: BTreeMap<PathBuf, Project>,
}

/// Serves on standard input and output until the editor says to exit. Says whether it asked to shut down first.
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
                Ok(Message::Notification(notification)) => self.notice(&notification),
                Err(error) if error.is_disconnected() => return Ok(false),
                Ok(Message::Response(_)) | Err(_) => {}
            }
            // Keystrokes that are waiting are checked together.
            if self.connection.receiver.is_empty() {
                self.update()?;
            }
        }
    }

    fn notice(&mut self, notification: &Notification) {
        let parameters = &notification.params;
        let Some(file) = path_of(&parameters["textDocument"]["uri"]) else { return };
        let text = match &*notification.method {
            "textDocument/didOpen" => {
                self.open_project_of(&file);
                parameters["textDocument"]["text"].as_str()
            }
            "textDocument/didChange" => {
                let Some(last) = parameters["contentChanges"].as_array().and_then(|changes| changes.last()) else {
                    return;
                };
                last["text"].as_str()
            }
            "textDocument/didClose" => None,
            _ => return,
        };
        let real_path = self.buffers.set(&file, text);
        for project in self.projects.values_mut() {
            project.note_change([file.clone(), real_path.clone()]);
        }
    }

    /// A file in no docs folder, such as a README that no page includes, is left alone.
    fn open_project_of(&mut self, file: &Path) {
        let Some(docs) = self.folder.clone().or_else(|| edit::docs_around(file, &self.overrides).ok()) else { return };
        let (overrides, runs_doxygen) = (&self.overrides, self.runs_doxygen);
        self.projects.entry(docs.clone()).or_insert_with(|| Project::new(docs, overrides.clone(), runs_doxygen));
    }

    fn update(&mut self) -> Result<()> {
        for project in self.projects.values_mut() {
            // If the editor has gone, the next message to or from it ends the server.
            let tell_at_once = |notification: Notification| drop(self.connection.sender.send(notification.into()));
            for notification in project.update(tell_at_once) {
                self.connection.sender.send(notification.into())?;
            }
        }
        Ok(())
    }

    fn answer(&mut self, request: Request) -> Result<()> {
        self.update()?;
        let result = panics::catch(|| self.result_of(&request.method, &request.params))
            .unwrap_or_else(|panic| bail!("{panic}; this is a fault in docsbuild, please report it"));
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

    /// `None` for a method that it does not have.
    fn result_of(&self, method: &str, parameters: &Value) -> Result<Option<Value>> {
        let answer: fn(&Cursor, &Value) -> Result<Value> = match method {
            "workspace/symbol" => {
                let sites = self.projects.values().filter_map(|project| project.site.as_ref());
                return Ok(Some(navigation::workspace_symbols(
                    sites,
                    parameters["query"].as_str().unwrap_or_default(),
                )));
            }
            "workspace/willRenameFiles" => return self.before_renaming_files(parameters).map(Some),
            "textDocument/completion" => |cursor, _| Ok(completion::at(cursor)),
            "textDocument/codeAction" => actions::within,
            "textDocument/definition" => |cursor, _| navigation::definition(cursor),
            "textDocument/hover" => |cursor, _| Ok(navigation::hover(cursor)),
            "textDocument/references" => |cursor, parameters| {
                Ok(navigation::references_to(cursor, parameters["context"]["includeDeclaration"] == true))
            },
            "textDocument/documentSymbol" => |cursor, _| Ok(navigation::document_symbols(cursor)),
            "textDocument/prepareRename" => |cursor, _| rename::prepare(cursor),
            "textDocument/rename" => |cursor, parameters| {
                rename::perform(cursor, parameters["newName"].as_str().context("no name is given")?)
            },
            _ => return Ok(None),
        };
        let file = path_of(&parameters["textDocument"]["uri"]).unwrap_or_default();
        match self.project_of(&file).and_then(|project| Cursor::new(project, &file, &parameters["position"])) {
            Some(cursor) => answer(&cursor, parameters).map(Some),
            None => Ok(Some(Value::Null)),
        }
    }

    /// The innermost that holds the file, or else one that has read it.
    fn project_of(&self, file: &Path) -> Option<&Project> {
        let holding = self.projects.iter().rfind(|(docs, _)| file.starts_with(docs)).map(|(_, project)| project);
        holding.or_else(|| self.projects.values().find(|project| project.pipeline.dependencies().any(|it| it == file)))
    }

    fn before_renaming_files(&self, parameters: &Value) -> Result<Value> {
        let files = parameters["files"].as_array().into_iter().flatten();
        let renames: Vec<_> = files.filter_map(|file| path_of(&file["oldUri"]).zip(path_of(&file["newUri"]))).collect();
        match renames.first().and_then(|(old, _)| self.project_of(old)) {
            Some(project) => rename::follow_files(project, &renames),
            None => Ok(Value::Null),
        }
    }
}
