//! Reads `objects.inv`, the list of what a Sphinx or docsbuild site lets others link to.

use std::io::Read;

use flate2::read::ZlibDecoder;

pub const MAX_BYTES: u64 = 16 << 20;
const MAX_UNPACKED_BYTES: u64 = 64 << 20;

#[derive(Default)]
pub struct Objects {
    /// The project's name and version.
    pub project: String,
    /// Sorted by name, and otherwise as in the file.
    pub entries: Vec<Object>,
}

pub struct Object {
    /// In lower case for a label or a term, which match in any case.
    pub name: String,
    /// Such as `cpp:function`.
    pub object_type: String,
    /// From the top of the site.
    pub location: String,
    /// What a link without a text shows, if not the name.
    pub title: Option<String>,
}

impl Objects {
    /// An error completes a sentence that starts with the file's name.
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        if bytes.len() as u64 > MAX_BYTES {
            return Err(format!("is larger than {} MiB", MAX_BYTES >> 20));
        }
        let mut parts = bytes.splitn(4, |byte| *byte == b'\n');
        let mut next_line = || String::from_utf8_lossy(parts.next().unwrap_or_default());
        let format = next_line();
        let name = next_line();
        let version = next_line();
        let rest = parts.next().unwrap_or_default();
        let mut entries: Vec<Object> = match format.trim_end().strip_prefix("# Sphinx inventory version ") {
            Some("1") => String::from_utf8_lossy(rest).lines().filter_map(object_of_version_1).collect(),
            Some("2") => unpack(rest)?.lines().filter_map(object_of_version_2).collect(),
            Some(_) => return Err("has a format newer than version 2".to_owned()),
            None => return Err("is no inventory: it does not start with `# Sphinx inventory version`".to_owned()),
        };
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        let value = |line: &str| line.split_once(':').unwrap_or_default().1.trim().to_owned();
        Ok(Self { project: format!("{} {}", value(&name), value(&version)).trim().to_owned(), entries })
    }

    /// The objects of every type that have this name.
    pub fn named(&self, name: &str) -> impl Iterator<Item = &Object> + use<'_> {
        let lower_case = name.to_lowercase();
        let as_written = self.with_exact_name(name).iter().filter(|object| !ignores_case(&object.object_type));
        self.with_exact_name(&lower_case).iter().filter(|object| ignores_case(&object.object_type)).chain(as_written)
    }

    fn with_exact_name(&self, name: &str) -> &[Object] {
        let start = self.entries.partition_point(|object| object.name.as_str() < name);
        let count = self.entries[start..].partition_point(|object| object.name == name);
        &self.entries[start..start + count]
    }
}

fn ignores_case(object_type: &str) -> bool {
    matches!(object_type, "std:label" | "std:term")
}

/// `rest` is a line about the compression, and the compressed text.
fn unpack(rest: &[u8]) -> Result<String, String> {
    let packed = rest.splitn(2, |byte| *byte == b'\n').nth(1).unwrap_or_default();
    let mut text = Vec::new();
    let read = ZlibDecoder::new(packed).take(MAX_UNPACKED_BYTES + 1).read_to_end(&mut text);
    if read.is_err() || packed.is_empty() {
        return Err("is damaged: it is cut short, or was saved as text".to_owned());
    }
    if text.len() as u64 > MAX_UNPACKED_BYTES {
        return Err(format!("is larger than {} MiB when unpacked", MAX_UNPACKED_BYTES >> 20));
    }
    Ok(String::from_utf8_lossy(&text).into_owned())
}

/// Reads a line `name type location`. That format has only objects of Python.
fn object_of_version_1(line: &str) -> Option<Object> {
    let mut words = line.split_whitespace();
    let (name, kind, page) = (words.next()?, words.next()?, words.next()?);
    let (object_type, location) = match kind {
        "mod" => ("py:module".to_owned(), format!("{page}#module-{name}")),
        _ => (format!("py:{kind}"), format!("{page}#{name}")),
    };
    Some(Object { name: name.to_owned(), object_type, location, title: None })
}

/// Reads a line `name domain:type priority location title`. The name and the title may have spaces, and the
/// location may be empty. Sphinx skips any other line, since a title with a line end leaves one.
fn object_of_version_2(line: &str) -> Option<Object> {
    let words: Vec<&str> = line.trim_end().split(' ').collect();
    let starts_fields = |three: &[&str]| three[0].contains(':') && three[1].parse::<i32>().is_ok();
    let at = 1 + words.get(1..)?.windows(3).position(starts_fields)?;
    let mut name = words[..at].join(" ");
    let object_type = words[at];
    let title = words[at + 3..].join(" ");
    // A `$` at the end of the location stands for the name.
    let location = match words[at + 2].strip_suffix('$') {
        Some(start) => format!("{start}{name}"),
        None => words[at + 2].to_owned(),
    };
    let mut title = if title.is_empty() || title == "-" { None } else { Some(title) };
    if ignores_case(object_type) {
        // The name is kept in lower case, and a link is still to show it as written.
        title.get_or_insert_with(|| name.clone());
        name = name.to_lowercase();
    }
    Some(Object { name, object_type: object_type.to_owned(), location, title })
}
