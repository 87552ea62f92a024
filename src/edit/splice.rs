//! Carries changes to a source's decoded text over to the bytes of its file.

use std::sync::Arc;

use anyhow::{Result, ensure};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::source::{Source, Span};

/// Puts `text`, whose lines end in `\n`, in the place of `span`.
#[derive(Clone)]
pub struct Splice {
    pub span: Span,
    pub text: String,
}

impl Splice {
    pub fn insert(source: &Arc<Source>, offset: usize, text: String) -> Self {
        Self { span: source.span(offset..offset), text }
    }
}

/// Keeps the encoding, the byte order mark and each line's own end. New lines end like the line
/// that they are put in.
pub fn apply(bytes: &[u8], splices: &[Splice]) -> Result<Vec<u8>> {
    let (encoding, mark_length) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let (byte_order_mark, body) = bytes.split_at(mark_length);
    let (raw, is_malformed) = encoding.decode_without_bom_handling(body);
    let as_parsed = raw.replace("\r\n", "\n").replace('\r', "\n");
    let is_as_read = !is_malformed && splices.iter().all(|splice| splice.span.source.text == as_parsed);
    ensure!(is_as_read, "it has changed since it was read");

    let text = apply_to_raw_text(&raw, splices)?;
    let mut changed = byte_order_mark.to_vec();
    if encoding == UTF_16LE {
        changed.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
    } else if encoding == UTF_16BE {
        changed.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
    } else {
        changed.extend(text.bytes());
    }
    Ok(changed)
}

/// `raw` still has the file's own line ends, whereas the offsets of `splices` count each line end as one byte.
fn apply_to_raw_text(raw: &str, splices: &[Splice]) -> Result<String> {
    let two_byte_line_ends: Vec<usize> =
        raw.match_indices("\r\n").enumerate().map(|(earlier_ones, (offset, _))| offset - earlier_ones).collect();
    let raw_offset = |offset: usize| offset + two_byte_line_ends.partition_point(|line_end| *line_end < offset);

    let mut ordered: Vec<&Splice> = splices.iter().collect();
    ordered.sort_by_key(|splice| (splice.span.range.start, splice.span.range.end));
    ordered.dedup_by(|a, b| a.span.range == b.span.range && a.text == b.text);
    let mut text = String::new();
    let mut copied_up_to = 0;
    for splice in ordered {
        let start = raw_offset(splice.span.range.start);
        ensure!(copied_up_to <= start, "two changes to line {} overlap", splice.span.line());
        text += &raw[copied_up_to..start];
        text += &splice.text.replace('\n', line_end_near(raw, start));
        copied_up_to = raw_offset(splice.span.range.end);
    }
    text += &raw[copied_up_to..];
    Ok(text)
}

/// The end of the line at `offset`. The last line may have none, and then that of the first line is taken.
fn line_end_near(raw: &str, offset: usize) -> &'static str {
    first_line_end(&raw[offset..]).or_else(|| first_line_end(raw)).unwrap_or("\n")
}

fn first_line_end(text: &str) -> Option<&'static str> {
    let rest = &text[text.find(['\r', '\n'])?..];
    ["\r\n", "\r", "\n"].into_iter().find(|line_end| rest.starts_with(line_end))
}
