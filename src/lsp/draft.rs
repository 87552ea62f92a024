//! Changes that are made only in memory, so that the site can be read as it would be, and the editor can make them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value, json};
use similar::{DiffTag, TextDiff};

use super::project::Project;
use super::protocol::{text_edit, uri_of};
use crate::edit::{NewText, Plan};
use crate::pipeline::Pipeline;
use crate::source::{Buffers, Source, Tree};

pub struct Draft<'a> {
    project: &'a Project,
    /// The editor's, with the changes.
    buffers: Buffers,
    /// By path: the file as it is, or `None` for a new one, and its new text.
    changed: BTreeMap<PathBuf, (Option<Arc<Source>>, String)>,
    /// A file or a folder that is to move once the text is changed.
    pub moved: Option<(PathBuf, PathBuf)>,
}

impl<'a> Draft<'a> {
    pub fn of(project: &'a Project) -> Self {
        let buffers = match project.site.as_ref().map(|site| &site.config.tree) {
            Some(Tree::Edited(buffers)) => buffers.copy(),
            _ => Buffers::default(),
        };
        Self { project, buffers, changed: BTreeMap::new(), moved: None }
    }

    /// One that reads the files as they are in this draft.
    pub fn pipeline(&self) -> Pipeline {
        self.project.pipeline.for_tree(Tree::Edited(self.buffers.clone()))
    }

    /// Leaves out the move of a file that the plan may have.
    pub fn apply(&mut self, plan: &Plan) -> Result<()> {
        for NewText { file, before, after } in plan.new_texts()? {
            self.buffers.set(&file, Some(&after));
            self.changed.entry(file).or_insert((before, String::new())).1 = after;
        }
        Ok(())
    }

    pub fn into_workspace_edit(self) -> Value {
        let mut steps = Vec::new();
        for (file, (before, after)) in self.changed {
            if before.is_none() {
                steps.push(json!({"kind": "create", "uri": uri_of(&file)}));
            }
            let before = before.unwrap_or_else(|| Source::new(&file, ""));
            steps.push(edit_of_document(&file, &before, &after));
        }
        if let Some((old, new)) = self.moved {
            steps.push(json!({"kind": "rename", "oldUri": uri_of(&old), "newUri": uri_of(&new)}));
        }
        json!({"documentChanges": steps})
    }
}

/// Only what differs is replaced, so that the editor keeps its marks and the file its line ends.
fn edit_of_document(file: &Path, before: &Arc<Source>, after: &str) -> Value {
    let starts = |text: &str| -> Vec<usize> {
        let ends = text.split_inclusive('\n').scan(0, |end, line| Some(*end + line.len()).inspect(|next| *end = *next));
        [0].into_iter().chain(ends).collect()
    };
    let (old_starts, new_starts) = (starts(&before.text), starts(after));
    let mut edits = Vec::new();
    for operation in TextDiff::from_lines(&*before.text, after).ops().iter().filter(|it| it.tag() != DiffTag::Equal) {
        let (old, new) = (operation.old_range(), operation.new_range());
        let (mut range, mut text) =
            (old_starts[old.start]..old_starts[old.end], &after[new_starts[new.start]..new_starts[new.end]]);
        if before.text[range.clone()].ends_with('\n') && text.ends_with('\n') {
            (range.end, text) = (range.end - 1, &text[..text.len() - 1]);
        }
        edits.push(text_edit(&before.span(range), text));
    }
    json!({"textDocument": {"uri": uri_of(file), "version": null}, "edits": edits})
}
