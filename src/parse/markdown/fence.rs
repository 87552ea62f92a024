//! Fenced blocks: code, and the directives that MyST writes as fences.

use std::ops::Range;
use std::sync::Arc;

use super::Reader;
use crate::diagnostic::Code;
use crate::document::{Block, Diagram, DiagramLanguage};
use crate::parse::directive::{self, Directive, Options};
use crate::parse::front_matter;
use crate::parse::text::{split_before, split_enclosed};
use crate::source::Excerpt;

impl Reader<'_, '_> {
    /// `info` is the text after the opening marker, with its escapes resolved.
    pub(super) fn fence(&mut self, info: &str, range: Range<usize>) -> Vec<Block> {
        let text = self.text;
        let opening = text[range.clone()].lines().next().unwrap_or_default().trim();
        let (marker, written_info) = split_before(opening, |c| !opening.starts_with(c));
        let written_info = written_info.trim();
        let opening_end = text.range_of(opening).end;
        let (body, body_end) = self.verbatim_lines(opening_end);
        let after_body = text.get(body_end.unwrap_or(opening_end)..range.end).unwrap_or_default();
        let has_closing = after_body.contains(marker);
        self.check_closed(opening, marker, &body, has_closing);

        if let Some((name, argument)) = self.directive_named(written_info, marker) {
            let directive = split_directive(text.part(name), text.part(argument.trim()), &body);
            return directive::run(self.parser, directive);
        }
        let info = self.parser.unescape_values(info);
        if marker.starts_with(':') {
            return vec![Block::group(info, self.parser.blocks(&body))];
        }
        let body = self.parser.unescape_values_in_excerpt(body);
        let (language, _) = split_before(&info, |c| matches!(c, ' ' | '\t' | ',' | '{'));
        match language {
            "math" => directive::equation(self.parser, &body, None, text.span_of(opening)),
            // GitHub draws such a fence too.
            "mermaid" => {
                let diagram = Diagram { language: DiagramLanguage::Mermaid, source: body, alt: String::new() };
                vec![Block::Diagram(Arc::new(diagram))]
            }
            "" => vec![directive::fenced_code(self.parser, body.share(0, &body), None)],
            _ => {
                directive::check_language(self.parser, language, text.span_of(written_info));
                vec![directive::fenced_code(self.parser, body.share(0, &body), Some(language))]
            }
        }
    }

    /// The name and the argument, if what follows a fence's `marker` makes it a directive.
    fn directive_named<'i>(&self, info: &'i str, marker: &str) -> Option<(&'i str, &'i str)> {
        if let Some((name, argument)) = split_enclosed(info, '{', '}') {
            // Other tools put attributes in the braces, as in `{.python}` or `{r, echo=FALSE}`.
            let is_name = name.starts_with(char::is_alphabetic) && !name.contains([' ', ',', '=']);
            return if is_name { Some((name, argument)) } else { None };
        }
        let (language, argument) = split_before(info, char::is_whitespace);
        let is_listed = self.parser.config.settings.syntax.fence_directives.iter().any(|name| name == language);
        if info == "eval_rst" || (is_listed && !marker.starts_with(':')) { Some((language, argument)) } else { None }
    }

    /// A forgotten closing fence shows as a block that runs to the end, or that holds the opening
    /// fence of the next one.
    fn check_closed(&mut self, opening: &str, marker: &str, body: &Excerpt, has_closing: bool) {
        let is_colon_fence = marker.starts_with(':');
        if !is_colon_fence && let Some(line) = body.lines().find(|line| opens_fence(line, marker)) {
            let number = body.span_of(line).line();
            let message = format!("this fence is still open where another opens, on line {number}");
            let help =
                format!("close it with {marker} before line {number}; to nest fences, make the outer one longer");
            self.parser.report(Code::UnclosedFence, self.text.span_of(opening), message, help);
            return;
        }
        if has_closing {
            return;
        }
        // The end of an outer directive closes a colon fence within it, and real docs rely on that.
        let is_nested = self.text.full_span().range.end < self.text.source().text.trim_end().len();
        if is_colon_fence && (is_nested || body.trim().is_empty()) {
            return;
        }
        let help = format!("add a line with {marker} where the block ends");
        self.parser.report(Code::UnclosedFence, self.text.span_of(opening), "this fence is never closed", help);
    }
}

/// Whether `line` is `marker` followed by a language or a directive's name.
fn opens_fence(line: &str, marker: &str) -> bool {
    let Some(info) = line.strip_prefix(marker) else { return false };
    info.trim_start().starts_with(|c: char| c.is_alphabetic() || c == '{') && !info.contains('`')
}

/// Options open the body, as `:key: value` lines or as YAML between `---` lines.
fn split_directive(name: Excerpt, argument: Excerpt, body: &Excerpt) -> Directive {
    let (options, rest) = if directive::is_verbatim(&name) {
        (Options::default(), body.clone())
    } else if body.starts_with("---")
        && let Some((yaml, rest)) = front_matter::split(body)
    {
        (Options::from_yaml(&body.part(yaml)), body.part(rest))
    } else {
        Options::from_myst_fields(body)
    };
    Directive::new(name, argument, options, rest)
}
