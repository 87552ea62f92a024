//! Carries changes to a source's decoded text over to the bytes of its file.

use std::ops::Range;

use anyhow::{Result, ensure};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::source::Span;

/// Puts `text`, whose lines end in `\n`, in the place of `span`.
#[derive(Clone)]
pub struct Splice {
    pub span: Span,
    pub text: String,
}

impl Splice {
    /// At an offset of the source that `near` is in.
    pub fn insert(near: &Span, at: usize, text: String) -> Self {
        Self { span: near.source.span(at..at), text }
    }

    fn key(&self) -> (usize, usize, &str) {
        (self.span.range.start, self.span.range.end, &self.text)
    }
}

/// Keeps the encoding, the byte order mark and each line's own end. New lines end like the line
/// that they are put in.
pub fn apply(bytes: &[u8], splices: &[Splice]) -> Result<Vec<u8>> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let (raw, is_malformed) = encoding.decode_without_bom_handling(&bytes[mark..]);
    let decoded = raw.replace("\r\n", "\n").replace('\r', "\n");
    let is_as_read = !is_malformed && splices.iter().all(|splice| splice.span.source.text == decoded);
    ensure!(is_as_read, "it has changed since it was read");

    // Where the decoded text has each line end that is one byte longer in the file.
    let pairs: Vec<usize> = raw.match_indices("\r\n").enumerate().map(|(before, (at, _))| at - before).collect();
    let in_raw = |offset: usize| offset + pairs.partition_point(|pair| *pair < offset);
    let mut ordered: Vec<&Splice> = splices.iter().collect();
    ordered.sort_by_key(|splice| (splice.span.range.start, splice.span.range.end));
    ordered.dedup_by(|a, b| a.key() == b.key());
    let (mut text, mut copied) = (String::new(), 0);
    for splice in ordered {
        let Range { start, end } = splice.span.range;
        ensure!(copied <= in_raw(start), "two changes to line {} overlap", splice.span.line());
        text += &raw[copied..in_raw(start)];
        text += &splice.text.replace('\n', line_end_near(&raw, in_raw(start)));
        copied = in_raw(end);
    }
    text += &raw[copied..];

    let mut changed = bytes[..mark].to_vec();
    if encoding == UTF_16LE {
        changed.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
    } else if encoding == UTF_16BE {
        changed.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
    } else {
        changed.extend(text.bytes());
    }
    Ok(changed)
}

fn line_end_near(raw: &str, offset: usize) -> &'static str {
    let next = raw[offset..].find(['\r', '\n']).map(|at| offset + at);
    match next.or_else(|| raw.find(['\r', '\n'])).map(|at| &raw[at..]) {
        Some(end) if end.starts_with("\r\n") => "\r\n",
        Some(end) if end.starts_with('\r') => "\r",
        _ => "\n",
    }
}
