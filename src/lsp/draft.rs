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
    /// A copy of the editor's buffers, with the changes made.
    buffers: Buffers,
    /// For each changed file, its text before the first change and after the last.
    changed: BTreeMap<PathBuf, NewText>,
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

    /// A pipeline that reads the files as they are in this draft.
    pub fn pipeline(&self) -> Pipeline {
        self.project.pipeline.for_tree(Tree::Edited(self.buffers.clone()))
    }

    /// If `plan` also moves a file, that is left out.
    pub fn apply(&mut self, plan: &Plan) -> Result<()> {
        for change in plan.new_texts()? {
            self.buffers.set(&change.file, Some(&change.after));
            match self.changed.get_mut(&change.file) {
                Some(earlier) => earlier.after = change.after,
                None => drop(self.changed.insert(change.file.clone(), change)),
            }
        }
        Ok(())
    }

    pub fn into_workspace_edit(self) -> Value {
        let mut steps = Vec::new();
        for NewText { file, before, after } in self.changed.into_values() {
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
    let old_starts = line_starts(&before.text);
    let new_starts = line_starts(after);
    let diff = TextDiff::from_lines(&*before.text, after);
    let mut edits = Vec::new();
    for operation in diff.ops().iter().filter(|operation| operation.tag() != DiffTag::Equal) {
        let old_lines = operation.old_range();
        let new_lines = operation.new_range();
        let mut range = old_starts[old_lines.start]..old_starts[old_lines.end];
        let mut text = &after[new_starts[new_lines.start]..new_starts[new_lines.end]];
        if before.text[range.clone()].ends_with('\n')
            && let Some(without_line_end) = text.strip_suffix('\n')
        {
            range.end -= 1;
            text = without_line_end;
        }
        edits.push(text_edit(&before.span(range), text));
    }
    json!({"textDocument": {"uri": uri_of(file), "version": null}, "edits": edits})
}

/// The offset of each line, and then that of the end of the text.
fn line_starts(text: &str) -> Vec<usize> {
    let mut starts = vec![0];
    let mut end = 0;
    for line in text.split_inclusive('\n') {
        end += line.len();
        starts.push(end);
    }
    starts
}
