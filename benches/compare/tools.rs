//! The tools that are compared, and how each is run.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Docsbuild,
    Hugo,
    Mdbook,
    Sphinx,
}

/// Where a build's output goes, from the site's folder.
pub const OUTPUT: &str = "_build";

impl Tool {
    pub fn page_folder(self) -> &'static str {
        match self {
            Self::Docsbuild | Self::Sphinx => "",
            Self::Hugo => "content/",
            Self::Mdbook => "src/",
        }
    }

    pub fn url_of(self, page: &str) -> String {
        if self == Self::Hugo { format!("/{page}/") } else { format!("/{page}.html") }
    }

    pub fn build(self) -> &'static [&'static str] {
        match self {
            Self::Docsbuild => &["build"],
            Self::Hugo => &["--destination", OUTPUT],
            Self::Mdbook => &["build", "--dest-dir", OUTPUT],
            Self::Sphinx => &["--quiet", "--jobs", "auto", ".", OUTPUT],
        }
    }

    pub fn serve(self) -> &'static [&'static str] {
        if self == Self::Hugo { &["server", "--renderToMemory", "--port"] } else { &["serve", "--port"] }
    }

    pub fn program(self, peers: &Path) -> PathBuf {
        match self {
            Self::Docsbuild => env!("CARGO_BIN_EXE_docsbuild").into(),
            Self::Hugo => peers.join("bin/hugo-binary"),
            Self::Mdbook => peers.join("bin/mdbook"),
            Self::Sphinx => peers.join("python/bin/sphinx-build"),
        }
    }
}

pub fn install_peers(peers: &Path) -> Result<()> {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/compare/install-peers.sh");
    ensure!(
        Command::new(script).arg(peers).stdout(Stdio::null()).status()?.success(),
        "cannot install the other tools"
    );
    Ok(())
}
