//! Packs the `doc` component of an artifact descriptor, as TheRock's `fileset_tool.py` does.
//!
//! The same files give the same bytes: members are sorted, and have no owner or time of their own.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::Path;

use anyhow::{Context, Result};
use liblzma::write::XzEncoder;
use sha2::{Digest, Sha256};
use tar::{Builder, EntryType, Header};
use walkdir::DirEntry;

use super::Files;
use super::descriptor::{Descriptor, Stage};
use crate::diagnostic::{counted, human};
use crate::render::Content;
use crate::source::path::{self, shown};
use crate::source::revision;

const DOC: &str = "doc";
const MANIFEST: &str = "artifact_manifest.txt";
const XZ_LEVEL: u32 = 6;

pub struct Artifact {
    pub name: String,
    /// The archive and its digest.
    pub files: Files,
    pub packed: usize,
    pub warnings: Vec<String>,
}

/// The stage that has taken each path. A path is from its stage, and is taken once for all stages.
type Claims<'d> = BTreeMap<String, (&'d str, &'d Stage)>;

pub fn pack(descriptor: &Descriptor, root: &Path, name: &str) -> Result<Artifact> {
    let doc = &descriptor.components[DOC];
    if doc.stages.is_empty() {
        let help = "add `[components.doc.\"STAGE/DIR\"]` for the folder that `docsbuild install` filled";
        return Err(human::fatal(&doc.span, "the descriptor has no `doc` component", help));
    }
    let claims = claims(descriptor, root, DOC, &mut Vec::new())?;
    let time = revision::source_date_epoch()?.map_or(0, |time| time.as_second().unsigned_abs());
    let mut archive = Builder::new(XzEncoder::new(Vec::new(), XZ_LEVEL));
    let manifest: String = doc.stages.iter().map(|stage| format!("{}\n", stage.folder)).collect();
    archive.append_data(
        &mut header(EntryType::Regular, 0o644, manifest.len() as u64, time),
        MANIFEST,
        manifest.as_bytes(),
    )?;

    let (mut packed, mut warnings) = (0, Vec::new());
    for stage in &doc.stages {
        let folder = root.join(&stage.folder);
        if !folder.is_dir() && !stage.is_optional {
            let help = format!("run `docsbuild install --prefix {}` first, or set `optional = true`", shown(&folder));
            return Err(human::fatal(&stage.span, &format!("the stage `{}` does not exist", stage.folder), &help));
        }
        let entries = entries(root, stage)?;
        let (mut members, mut lost) = (BTreeSet::new(), BTreeMap::<_, Vec<&str>>::new());
        for (path, entry) in entries.iter().filter(|(path, _)| stage.wants(path)) {
            match claims.get(path) {
                Some((component, owner)) if !std::ptr::eq(*owner, stage) => {
                    if !entry.file_type().is_dir() {
                        lost.entry((owner.span.to_string(), *component, &owner.folder)).or_default().push(path);
                    }
                }
                _ => members.extend(std::iter::successors(Some(path.as_str()), |inner| {
                    Some(path::folder(inner)).filter(|it| !it.is_empty())
                })),
            }
        }
        for (path, entry) in members.into_iter().filter_map(|path| entries.get_key_value(path)) {
            append(&mut archive, &format!("{}/{path}", stage.folder), entry, time)
                .with_context(|| format!("cannot pack {}", shown(entry.path())))?;
            packed += usize::from(!entry.file_type().is_dir());
        }
        warnings.extend(lost.into_iter().map(|((place, component, folder), paths)| {
            format!(
                "{place}: `[components.{component}.\"{folder}\"]` claims {} that `doc` wants from `{}`, such as {}\n\
                 help: give that table an `include` list, or `exclude` them there",
                counted(paths.len(), "file"),
                stage.folder,
                paths[0]
            )
        }));
    }
    if packed == 0 && warnings.is_empty() {
        warnings.push(
            "the `doc` component matches no file\nhelp: by default it takes what is under share/doc in its stages"
                .into(),
        );
    }

    let bytes = archive.into_inner()?.finish()?;
    let digest: String = Sha256::digest(&bytes).iter().map(|byte| format!("{byte:02x}")).collect();
    let name = format!("{name}_{DOC}_generic.tar.xz");
    let files =
        Files::from([(format!("{name}.sha256sum"), (digest + "\n").into()), (name.clone(), Content::Bytes(bytes))]);
    Ok(Artifact { name, files, packed, warnings })
}

/// Those of the component `name` and of all that it extends. `chain` is the way here from `doc`.
fn claims<'d>(descriptor: &'d Descriptor, root: &Path, name: &'d str, chain: &mut Vec<&'d str>) -> Result<Claims<'d>> {
    let (component, mut taken) = (&descriptor.components[name], Claims::new());
    chain.push(name);
    for earlier in &component.extends {
        let fault = |message: String| {
            human::fatal(
                &component.span,
                &message,
                "correct `extends`; by default the order is lib, run, dbg, dev, doc, test",
            )
        };
        if chain.contains(&earlier.as_str()) {
            return Err(fault(format!("`extends` forms a cycle: {} → {earlier}", chain.join(" → "))));
        }
        if !descriptor.components.contains_key(earlier) {
            return Err(fault(format!("no component is named `{earlier}`")));
        }
        taken.extend(claims(descriptor, root, earlier, chain)?);
    }
    chain.pop();
    for stage in &component.stages {
        for path in entries(root, stage)?.into_keys().filter(|path| stage.wants(path)) {
            taken.entry(path).or_insert((name, stage));
        }
    }
    Ok(taken)
}

fn entries(root: &Path, stage: &Stage) -> Result<BTreeMap<String, DirEntry>> {
    let folder = root.join(&stage.folder);
    if folder.is_dir() { super::entries(&folder) } else { Ok(BTreeMap::new()) }
}

fn append(archive: &mut Builder<impl io::Write>, name: &str, entry: &DirEntry, time: u64) -> io::Result<()> {
    let metadata = entry.metadata()?;
    if metadata.is_symlink() {
        archive.append_link(&mut header(EntryType::Symlink, 0o777, 0, time), name, fs::read_link(entry.path())?)
    } else if metadata.is_dir() {
        archive.append_data(&mut header(EntryType::Directory, 0o755, 0, time), name, io::empty())
    } else if metadata.is_file() {
        let mode = if is_executable(&metadata) { 0o755 } else { 0o644 };
        archive.append_data(
            &mut header(EntryType::Regular, mode, metadata.len(), time),
            name,
            File::open(entry.path())?,
        )
    } else {
        Err(io::Error::other("it is not a regular file"))
    }
}

fn header(kind: EntryType, mode: u32, size: u64, time: u64) -> Header {
    let mut header = Header::new_gnu();
    header.set_entry_type(kind);
    header.set_mode(mode);
    header.set_size(size);
    header.set_mtime(time);
    header.set_uid(0);
    header.set_gid(0);
    header
}

#[cfg(unix)]
fn is_executable(metadata: &fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(metadata) & 0o100 != 0
}

#[cfg(not(unix))]
fn is_executable(_: &fs::Metadata) -> bool {
    false
}
