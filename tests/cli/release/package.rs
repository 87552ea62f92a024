//! `docsbuild package`

use std::fs::{self, File};
use std::io::Read;

use sha2::{Digest, Sha256};

use crate::support::{Outcome, Project, assert_lacks};

const ARCHIVE: &str = "dist/k_doc_generic.tar.xz";

fn staged() -> Project {
    let files = ["share/doc/k/a.html", "share/doc/k/b[1].txt", "share/doc/k/include/c.html", "share/man/k.1", "bin/k"];
    let project = Project::new(&[]);
    files.iter().for_each(|file| project.write(&format!("build/s/{file}"), file));
    project
}

fn pack(project: &Project, descriptor: &str) -> Outcome {
    project.write("artifact.toml", descriptor);
    project.run(&["package", "artifact.toml", "--root", "build", "--name", "k", "--out", "dist"])
}

/// The names and contents of all but the folders, in order.
pub fn members(project: &Project, archive: &str) -> Vec<(String, Vec<u8>)> {
    let mut archive = tar::Archive::new(liblzma::read::XzDecoder::new(File::open(project.path(archive)).unwrap()));
    let files = archive.entries().unwrap().map(Result::unwrap).filter(|entry| !entry.header().entry_type().is_dir());
    let read = |mut entry: tar::Entry<_>| {
        let mut content = entry.link_name_bytes().unwrap_or_default().into_owned();
        entry.read_to_end(&mut content).unwrap();
        (String::from_utf8(entry.path_bytes().into_owned()).unwrap(), content)
    };
    files.map(read).collect()
}

fn file_names(project: &Project) -> String {
    let members = members(project, ARCHIVE);
    members[1..].iter().map(|(path, _)| path.rsplit('/').next().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_archive_starts_with_its_manifest_and_is_reproducible() {
    let (project, descriptor) =
        (staged(), "\u{feff}[components.doc.s]\r\n[components.doc.'a/b']\r\noptional = true\r\n");
    project.write("build/s/share/doc/k/.docsbuild-lock", "");
    pack(&project, descriptor).expect(0, &["Packed 3 files"]);
    let members = members(&project, ARCHIVE);
    assert_eq!(members[0], ("artifact_manifest.txt".to_owned(), b"s\na/b\n".to_vec()));
    assert_eq!(members[1], ("s/share/doc/k/a.html".to_owned(), b"share/doc/k/a.html".to_vec()));
    let digest: String =
        Sha256::digest(fs::read(project.path(ARCHIVE)).unwrap()).iter().map(|it| format!("{it:02x}")).collect();
    assert_eq!(project.read(&format!("{ARCHIVE}.sha256sum")), digest + "\n");

    let other = staged();
    File::options()
        .write(true)
        .open(other.path("build/s/share/doc/k/a.html"))
        .unwrap()
        .set_modified(std::time::UNIX_EPOCH)
        .unwrap();
    pack(&other, descriptor).expect(0, &[]);
    assert_eq!((other.files("dist").len(), other.files("dist")), (2, project.files("dist")));
}

#[test]
fn a_name_that_therock_cannot_read_is_refused() {
    let arguments = ["package", "artifact.toml", "--root", "build", "--name", "my_sdk", "--out", "dist"];
    staged().run(&arguments).expect(2, &["write `my-sdk`"]);
}

#[test]
fn patterns_choose_the_files() {
    let project = staged();
    for (keys, names) in [
        ("include = 'share/man/**'", "a.html b[1].txt c.html k.1"),
        ("include = 'share/man/**'\ndefault_patterns = false", "k.1"),
        ("exclude = ['**/*.html']\nforce_include = ['**/c.?', 'bin/k/**']", "k b[1].txt c.html"),
        ("exclude = '**/b[1].txt'", "a.html c.html"),
        ("default_patterns = false\nexclude = 'share/**'", "k"),
    ] {
        pack(&project, &format!("[components.doc.s]\n{keys}\n")).expect(0, &[]);
        assert_eq!(file_names(&project), names, "{keys}");
    }
}

#[test]
fn an_earlier_component_that_claims_docs_is_warned_of() {
    let project = staged();
    pack(&project, "[components.doc.s]\n[components.run.s]\n")
        .expect(0, &["artifact.toml:2", "run.\"s\"]` claims 3 files"]);
    assert_eq!(file_names(&project), "");
    pack(&project, "[components.dev.s]\n[components.doc.s]\n").expect(0, &["share/doc/k/include/c.html"]);
    assert_eq!(file_names(&project), "a.html b[1].txt");
    let outcome = pack(&project, "[components.run.s]\n[components.doc]\nextends = []\n[components.doc.s]\n");
    assert_lacks(&outcome.stderr, &["warning"]);
    assert_eq!(file_names(&project), "a.html b[1].txt c.html");
}

#[test]
fn faults_in_the_descriptor_are_named() {
    let project = staged();
    for (descriptor, message) in [
        ("[components.doc.s]\nexclud = []", "did you mean `exclude`?"),
        ("[component.doc.s]", "unknown key `component`"),
        ("[components.doc.s]\ninclude = 3", "artifact.toml:2:1"),
        ("[components.doc.gone]\noptional = 'plan9'", "the stage `gone` does not exist"),
        ("[components.doc.'../s']", "not a folder under the root"),
        ("[components.run.s]", "no `doc` component"),
        ("[components.doc.s]\n[components.lib]\nextends = 'doc'", "forms a cycle"),
        ("[components.doc]\nextends = 'x'\n[components.doc.s]", "no component is named `x`"),
        ("[components.doc.s", "artifact.toml:1"),
    ] {
        pack(&project, descriptor).expect(2, &[message]);
    }
    assert!(!project.has("dist"));
}

#[test]
#[cfg(unix)]
fn a_symlink_stays_one() {
    let project = staged();
    std::os::unix::fs::symlink("a.html", project.path("build/s/share/doc/k/link")).unwrap();
    pack(&project, "[components.doc.s]").expect(0, &[]);
    assert!(members(&project, ARCHIVE).contains(&("s/share/doc/k/link".to_owned(), b"a.html".to_vec())));
}
