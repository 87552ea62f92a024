//! Packs the `doc` component of an artifact descriptor, as TheRock's `fileset_tool.py` does.
//!
//! The same files give the same bytes: members are sorted, and have no owner or time of their own.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::Path;

use anyhow::{Context, Result};
use jiff::Timestamp;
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

const FILE_MODE: u32 = 0o644;
const EXECUTABLE_MODE: u32 = 0o755;
const SYMLINK_MODE: u32 = 0o777;

pub struct Artifact {
    pub name: String,
    /// The archive and its digest.
    pub files: Files,
    /// How many files the archive holds.
    pub packed: usize,
    pub warnings: Vec<String>,
}

/// The component and the stage that have taken a path.
struct Owner<'d> {
    component: &'d str,
    stage: &'d Stage,
}

/// The owner of each path. A path starts at its stage, and only one of all the stages can own it.
type Owners<'d> = BTreeMap<String, Owner<'d>>;

pub fn pack(descriptor: &Descriptor, root: &Path, name: &str) -> Result<Artifact> {
    let doc = &descriptor.components[DOC];
    if doc.stages.is_empty() {
        let help = "add `[components.doc.\"STAGE/DIR\"]` for the folder that `docsbuild install` filled";
        return Err(human::fatal(&doc.span, "the descriptor has no `doc` component", help));
    }
    let owners = find_owners(descriptor, root, DOC, &mut Vec::new())?;
    let time = revision::source_date_epoch()?.unwrap_or(Timestamp::UNIX_EPOCH).as_second().unsigned_abs();
    let mut archive = Builder::new(XzEncoder::new(Vec::new(), XZ_LEVEL));
    let manifest: String = doc.stages.iter().map(|stage| format!("{}\n", stage.folder)).collect();
    let mut manifest_header = header(EntryType::Regular, FILE_MODE, manifest.len() as u64, time);
    archive.append_data(&mut manifest_header, MANIFEST, manifest.as_bytes())?;

    let mut packed = 0;
    let mut warnings = Vec::new();
    for stage in &doc.stages {
        let folder = root.join(&stage.folder);
        if !folder.is_dir() && !stage.is_optional {
            let help = format!("run `docsbuild install --prefix {}` first, or set `optional = true`", shown(&folder));
            return Err(human::fatal(&stage.span, &format!("the stage `{}` does not exist", stage.folder), &help));
        }
        let entries = entries(root, stage)?;
        let selection = select_members(stage, &entries, &owners);
        for path in selection.members {
            let Some(entry) = entries.get(path) else { continue };
            append(&mut archive, &format!("{}/{path}", stage.folder), entry, time)
                .with_context(|| format!("cannot pack {}", shown(entry.path())))?;
            if !entry.file_type().is_dir() {
                packed += 1;
            }
        }
        warnings.extend(selection.warnings);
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

struct Selection<'e> {
    /// The paths to pack, with the folders above them.
    members: BTreeSet<&'e str>,
    /// One for each table of the descriptor that takes files away from the stage.
    warnings: Vec<String>,
}

fn select_members<'e>(stage: &Stage, entries: &'e BTreeMap<String, DirEntry>, owners: &Owners) -> Selection<'e> {
    let mut members = BTreeSet::new();
    let mut lost_files: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for (path, entry) in entries.iter().filter(|(path, _)| stage.wants(path)) {
        match owners.get(path) {
            Some(owner) if !std::ptr::eq(owner.stage, stage) => {
                if !entry.file_type().is_dir() {
                    let Stage { span, folder, .. } = owner.stage;
                    let table = format!("{span}: `[components.{}.\"{folder}\"]`", owner.component);
                    lost_files.entry(table).or_default().push(path);
                }
            }
            _ => members.extend(path::with_folders_above(path)),
        }
    }
    let mut warnings = Vec::new();
    for (table, paths) in lost_files {
        warnings.push(format!(
            "{table} claims {} that `doc` wants from `{}`, such as {}\n\
             help: give that table an `include` list, or `exclude` them there",
            counted(paths.len(), "file"),
            stage.folder,
            paths[0]
        ));
    }
    Selection { members, warnings }
}

/// Covers the component `name` and all that it extends. `chain` holds the components on the way here from `doc`.
fn find_owners<'d>(
    descriptor: &'d Descriptor,
    root: &Path,
    name: &'d str,
    chain: &mut Vec<&'d str>,
) -> Result<Owners<'d>> {
    const HELP: &str = "correct `extends`; by default the order is lib, run, dbg, dev, doc, test";
    let component = &descriptor.components[name];
    let mut owners = Owners::new();
    chain.push(name);
    for earlier in &component.extends {
        if chain.contains(&earlier.as_str()) {
            let message = format!("`extends` forms a cycle: {} → {earlier}", chain.join(" → "));
            return Err(human::fatal(&component.span, &message, HELP));
        }
        if !descriptor.components.contains_key(earlier) {
            return Err(human::fatal(&component.span, &format!("no component is named `{earlier}`"), HELP));
        }
        owners.extend(find_owners(descriptor, root, earlier, chain)?);
    }
    chain.pop();
    for stage in &component.stages {
        for path in entries(root, stage)?.into_keys().filter(|path| stage.wants(path)) {
            owners.entry(path).or_insert(Owner { component: name, stage });
        }
    }
    Ok(owners)
}

fn entries(root: &Path, stage: &Stage) -> Result<BTreeMap<String, DirEntry>> {
    let folder = root.join(&stage.folder);
    if folder.is_dir() { super::entries(&folder) } else { Ok(BTreeMap::new()) }
}

fn append(archive: &mut Builder<impl io::Write>, name: &str, entry: &DirEntry, time: u64) -> io::Result<()> {
    let metadata = entry.metadata()?;
    if metadata.is_symlink() {
        archive.append_link(&mut header(EntryType::Symlink, SYMLINK_MODE, 0, time), name, fs::read_link(entry.path())?)
    } else if metadata.is_dir() {
        archive.append_data(&mut header(EntryType::Directory, EXECUTABLE_MODE, 0, time), name, io::empty())
    } else if metadata.is_file() {
        let mode = if is_executable(&metadata) { EXECUTABLE_MODE } else { FILE_MODE };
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
    const OWNER_MAY_EXECUTE: u32 = 0o100;
    std::os::unix::fs::MetadataExt::mode(metadata) & OWNER_MAY_EXECUTE != 0
}

#[cfg(not(unix))]
fn is_executable(_: &fs::Metadata) -> bool {
    false
}
