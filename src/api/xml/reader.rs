//! Parses one file of Doxygen's XML straight into [`Element`]s.
//!
//! Every build with a reference reads all of the XML, and one header can yield ten megabytes of it. So no other
//! tree is built on the way, and the parts of a long compound or section are read in parallel.

use std::borrow::Cow;
use std::fs;
use std::ops::Range;
use std::path::Path;

use memchr::memmem;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesEnd, BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use rayon::prelude::*;

use super::{Content, Element, ReadOptions, mend};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::{Source, Span};

/// Markup that is nested deeper is kept as its text.
const MAX_DEPTH: usize = 100;
/// About how much of a long element one thread reads at a time.
const BYTES_PER_CHUNK: usize = 128 * 1024;

/// Whether no page shows the elements of this name.
fn is_unused(name: &str) -> bool {
    matches!(
        name,
        "incdepgraph"
            | "invincdepgraph"
            | "inheritancegraph"
            | "collaborationgraph"
            | "listofallmembers"
            | "includedby"
            | "references"
            | "referencedby"
            | "tableofcontents"
    )
}

/// Whether the text between the children of such an element is only indentation.
fn has_only_elements(name: &str) -> bool {
    matches!(name, "doxygen" | "compounddef" | "sectiondef" | "memberdef" | "enumvalue" | "param")
}

impl Element {
    /// Returns the root element of `file`.
    pub fn read(file: &Path, options: &ReadOptions) -> Result<Self, Diagnostic> {
        let bytes =
            fs::read(file).map_err(|error| unreadable(Source::new(file, "").first_line(), &error.to_string()))?;
        let text = text_of(&bytes);
        XmlReader::new(&text, 0, file, options).root().map_err(|fault| {
            let span = Source::new(file, &*text).span(fault.offset..fault.offset + 1);
            unreadable(span, &fault.reason)
        })
    }
}

/// Headers need not be UTF-8, and Doxygen passes their bytes on.
pub fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    let (text, _is_malformed) = encoding_rs::UTF_8.decode_without_bom_handling(bytes);
    text
}

fn unreadable(span: Span, reason: &str) -> Diagnostic {
    let help = "Doxygen wrote it; look for unbalanced markup in the comment that it comes from, or try another release";
    Diagnostic::new(Code::StepFailed, span, format!("cannot read Doxygen's XML: {reason}"), help)
}

/// Why and where the XML is not well formed.
struct Fault {
    offset: usize,
    reason: String,
}

/// What the reader makes of the parser's events.
enum Token<'a> {
    Start(BytesStart<'a>),
    End(BytesEnd<'a>),
    Text(Cow<'a, str>),
    EndOfInput,
}

struct XmlReader<'a> {
    text: &'a str,
    /// Reads `text` from `parser_start` on.
    parser: Reader<&'a [u8]>,
    parser_start: usize,
    file: &'a Path,
    options: &'a ReadOptions,
    /// The content so far of all open elements, the innermost last. An element takes its own from here
    /// when it ends, and so gets a vector of just the right size.
    open_content: Vec<Content>,
}

impl<'a> XmlReader<'a> {
    fn new(text: &'a str, start: usize, file: &'a Path, options: &'a ReadOptions) -> Self {
        Self { text, parser: parser_for(&text[start..]), parser_start: start, file, options, open_content: Vec::new() }
    }

    fn root(&mut self) -> Result<Element, Fault> {
        let content = self.content_until_end_of(None, 0)?;
        let root = Element { content, ..Element::default() }.into_elements().next();
        root.ok_or_else(|| self.fault("it has no element"))
    }

    /// Reads the rest of the element that `start` has opened.
    fn element(&mut self, start: &BytesStart, depth: usize) -> Result<Element, Fault> {
        let name = start.name().0;
        let mut element = Element::named(name);
        for attribute in start.attributes().with_checks(false) {
            let attribute = attribute.map_err(|error| self.fault(error))?;
            // Most attributes say `no`, which is what an absent one means too.
            if attribute.value != "no" {
                let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(|error| self.fault(error))?;
                element.attributes.push((attribute.key.0.to_owned(), value.into_owned()));
            }
        }
        let read_in_parallel = match name {
            "compounddef" => self.long_content_in_parallel("</compounddef>", "</sectiondef>", depth + 1),
            "sectiondef" => self.long_content_in_parallel("</sectiondef>", "</memberdef>", depth + 1),
            _ => None,
        };
        element.content = match read_in_parallel {
            Some(content) => content,
            None => self.content_until_end_of(Some(name), depth + 1)?,
        };
        mend::element(&mut element, self.file, self.options);
        Ok(element)
    }

    /// Reads through the end tag of `parent`, or to the end of the input if there is no parent.
    fn content_until_end_of(&mut self, parent: Option<&str>, depth: usize) -> Result<Vec<Content>, Fault> {
        let keeps_text = parent.is_some_and(|name| !has_only_elements(name));
        let first = self.open_content.len();
        loop {
            match self.next_token()? {
                Token::Text(text) if keeps_text => match self.open_content[first..].last_mut() {
                    // The parser ends a text at each entity.
                    Some(Content::Text(earlier)) => earlier.push_str(&text),
                    _ => self.open_content.push(Content::Text(text.into_owned())),
                },
                Token::Text(_) => {}
                Token::Start(_) if depth > MAX_DEPTH => {
                    let text = self.text_of_element()?;
                    self.open_content.push(Content::Text(text));
                }
                Token::Start(start) if is_unused(start.name().0) => {
                    self.text_of_element()?;
                }
                Token::Start(start) => {
                    let element = self.element(&start, depth)?;
                    self.open_content.push(Content::Element(element));
                }
                Token::End(end) if parent == Some(end.name().0) => break,
                Token::End(end) => {
                    let expected = parent.map_or("the end of the file".to_owned(), |name| format!("`</{name}>`"));
                    return Err(self.fault(format!("expected {expected}, not `</{}>`", end.name().0)));
                }
                Token::EndOfInput => match parent {
                    Some(name) => return Err(self.fault(format!("`<{name}>` is never closed"))),
                    None => break,
                },
            }
        }
        Ok(self.open_content.drain(first..).collect())
    }

    /// Reads the rest of an element without recursion, and returns its text without the markup.
    fn text_of_element(&mut self) -> Result<String, Fault> {
        let mut all_text = String::new();
        let mut open_elements = 1;
        while open_elements > 0 {
            match self.next_token()? {
                Token::Start(_) => open_elements += 1,
                Token::End(_) => open_elements -= 1,
                Token::Text(text) => all_text += &text,
                Token::EndOfInput => return Err(self.fault("an element is never closed")),
            }
        }
        Ok(all_text)
    }

    /// Reads through `end_tag`, in chunks that are cut after a `child_end_tag`. Returns `None`, and has read nothing,
    /// if the content is short or has a fault.
    fn long_content_in_parallel(&mut self, end_tag: &str, child_end_tag: &str, depth: usize) -> Option<Vec<Content>> {
        let start = self.position();
        if self.text[..start].ends_with("/>") {
            return None;
        }
        let end = start + memmem::find(&self.text.as_bytes()[start..], end_tag.as_bytes())?;
        let chunks = split_after(child_end_tag, self.text, start..end);
        if chunks.len() < 2 {
            return None;
        }
        let read_chunk = |chunk: Range<usize>| {
            let mut reader = XmlReader::new(&self.text[..chunk.end], chunk.start, self.file, self.options);
            reader.content_until_end_of(None, depth).ok()
        };
        let contents: Vec<Vec<Content>> = chunks.into_par_iter().map(read_chunk).collect::<Option<_>>()?;
        self.parser_start = end + end_tag.len();
        self.parser = parser_for(&self.text[self.parser_start..]);
        Some(contents.into_iter().flatten().collect())
    }

    fn next_token(&mut self) -> Result<Token<'a>, Fault> {
        loop {
            let event = self.parser.read_event().map_err(|error| self.fault(error))?;
            return Ok(match event {
                Event::Start(start) => Token::Start(start),
                Event::End(end) => Token::End(end),
                Event::Text(text) => Token::Text(text.xml10_content()),
                Event::CData(text) => Token::Text(text.xml10_content()),
                Event::GeneralRef(entity) => Token::Text(self.text_of_entity(&entity)?),
                Event::Eof => Token::EndOfInput,
                // The parser gives a start and an end in place of `Empty`.
                Event::Empty(_) | Event::Comment(_) | Event::Decl(_) | Event::PI(_) | Event::DocType(_) => continue,
            });
        }
    }

    fn text_of_entity(&self, entity: &BytesRef) -> Result<Cow<'static, str>, Fault> {
        if let Some(character) = entity.resolve_char_ref().map_err(|error| self.fault(error))? {
            return Ok(Cow::Owned(character.into()));
        }
        match resolve_xml_entity(entity) {
            Some(text) => Ok(Cow::Borrowed(text)),
            None => Err(self.fault(format!("XML has no entity `&{};`", &**entity))),
        }
    }

    /// The offset in `text` of what has not been read yet.
    fn position(&self) -> usize {
        self.text.floor_char_boundary(self.parser_start + self.parser.buffer_position() as usize)
    }

    /// A fault at the last byte that has been read.
    fn fault(&self, reason: impl ToString) -> Fault {
        Fault { offset: self.position().saturating_sub(1), reason: reason.to_string() }
    }
}

fn parser_for(text: &str) -> Reader<&[u8]> {
    let mut parser = Reader::from_str(text);
    let config = parser.config_mut();
    config.expand_empty_elements = true;
    // A parser may start in the middle of the file, so `XmlReader` matches the end tags itself.
    config.check_end_names = false;
    config.allow_unmatched_ends = true;
    parser
}

/// Splits an element's `content` into chunks that each hold whole children.
fn split_after(end_tag: &str, text: &str, content: Range<usize>) -> Vec<Range<usize>> {
    let mut chunks = Vec::new();
    let mut start = content.start;
    while let Some(rest) = text.as_bytes().get(start + BYTES_PER_CHUNK..content.end)
        && let Some(offset) = memmem::find(rest, end_tag.as_bytes())
    {
        let end = start + BYTES_PER_CHUNK + offset + end_tag.len();
        chunks.push(start..end);
        start = end;
    }
    chunks.push(start..content.end);
    chunks
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(xml: &str) -> Result<Element, Diagnostic> {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, xml).unwrap();
        Element::read(file.path(), &ReadOptions::default())
    }

    /// A compound with an empty section, one of `count` members on a line each, and a last child.
    fn compound_with_members(count: usize) -> String {
        let members: String = (0..count).map(|n| format!("<memberdef><name>é{n}</name></memberdef>\n")).collect();
        format!("<compounddef><sectiondef/><sectiondef>{members}</sectiondef><title>End</title></compounddef>")
    }

    #[test]
    fn a_long_section_keeps_its_members_in_order() {
        let count = BYTES_PER_CHUNK / 10;
        let Ok(compound) = read(&compound_with_members(count)) else { panic!("unreadable") };
        let names: Vec<&str> = compound.all_members().map(|member| member.field("name")).collect();
        assert_eq!(names, (0..count).map(|n| format!("é{n}")).collect::<Vec<_>>());
        assert_eq!(compound.children("sectiondef").count(), 2);
        assert_eq!(compound.field("title"), "End");
    }

    #[test]
    fn many_short_sections_keep_their_order() {
        let count = BYTES_PER_CHUNK / 10;
        let xml = compound_with_members(count).replace("</memberdef>\n", "</memberdef></sectiondef><sectiondef>");
        let Ok(compound) = read(&xml) else { panic!("unreadable") };
        let names: Vec<&str> = compound.all_members().map(|member| member.field("name")).collect();
        assert_eq!(names, (0..count).map(|n| format!("é{n}")).collect::<Vec<_>>());
        assert_eq!(compound.children("sectiondef").count(), count + 2);
        assert_eq!(compound.field("title"), "End");
    }

    #[test]
    fn a_fault_in_a_long_section_is_reported_at_its_line() {
        let xml = compound_with_members(BYTES_PER_CHUNK / 10).replace("é9000</name>", "é9000");
        let Err(finding) = read(&xml) else { panic!("it was read") };
        assert_eq!(finding.message, "cannot read Doxygen's XML: expected `</name>`, not `</memberdef>`");
        assert_eq!(finding.span.source.line_at(finding.span.range.start).0, 9001);
    }

    #[test]
    fn entities_and_cdata_join_the_text_around_them() {
        let Ok(root) = read("<a k='&lt;&#65;'><b>x &amp; &#xe9;<![CDATA[<y>]]>\r\nz</b></a>") else {
            panic!("unreadable")
        };
        assert_eq!((root.attribute("k"), root.field("b")), ("<A", "x & é<y>\nz"));
    }

    #[test]
    fn markup_that_is_nested_too_deeply_keeps_its_text() {
        let xml = format!("{}deep{}", "<b>".repeat(50_000), "</b>".repeat(50_000));
        assert_eq!(read(&xml).ok().map(|root| root.text()), Some("deep".to_owned()));
    }

    #[test]
    fn files_that_are_cut_short_or_malformed_are_refused() {
        for xml in ["", "<a>", "<a><references>", "<a", "<a/></a>", "<a>&nbsp;</a>", "<a k=1/>"] {
            assert!(read(xml).is_err(), "{xml}");
        }
    }
}
