//! Writes a path in the style of one that the author has written, its `model`.

use crate::source::path;

/// The path from `folder` to `target`, which are both from the docs folder. If `model` starts with
/// `/` or `./`, so does the result.
pub fn path_like(model: &str, folder: &str, target: &str) -> String {
    if model.starts_with('/') { format!("/{target}") } else { with_dot_like(model, path::relative(folder, target)) }
}

pub fn with_dot_like(model: &str, path: String) -> String {
    if model.starts_with("./") && !path.starts_with('.') { format!("./{path}") } else { path }
}

/// Encodes only what would end a link or change its meaning.
pub fn url_encoded(path: &str) -> String {
    let encode = |c: char| if " ()<>#?%\"'".contains(c) { format!("%{:02X}", u32::from(c)) } else { c.to_string() };
    path.chars().map(encode).collect()
}
