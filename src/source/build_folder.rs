//! Keeps a new `_build` out of git.

use std::path::Path;
use std::{fs, io};

/// Creates `folder` and those above it. If one of the new folders is a `_build`, git is told to ignore it.
///
/// A `_build` that exists is left as it is, since some projects commit theirs.
pub fn create(folder: &Path) -> io::Result<()> {
    let new_build = folder.ancestors().find(|above| above.ends_with("_build") && !above.exists());
    fs::create_dir_all(folder)?;
    match new_build {
        // A site that is written to `_build` itself is to hold nothing else.
        Some(build) if build != folder => fs::write(build.join(".gitignore"), "*\n"),
        _ => Ok(()),
    }
}
