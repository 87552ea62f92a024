//! Fenced blocks: code, and the directives that MyST writes as fences.

use std::ops::Range;
use std::sync::Arc;

use super::Reader;
use crate::diagnostic::Code;
use crate::document::{Block, Diagram, DiagramLanguage};
use crate::parse::directive::{self, Directive, Options};
use crate::parse::front_matter;
use crate::source::Excerpt;

impl Reader<'_, '_> {
    pub(super) fn fence(&mut self, info: &str, range: Range<usize>) -> Vec<Block> {
        let text = self.text;
        let opening = text[range.clone()].lines().next().unwrap_or_default().trim();
        let written_info = opening.trim_start_matches(opening.chars().next().unwrap_or('`'));
        let (marker, written_info) = (&opening[..opening.len() - written_info.len()], written_info.trim());
        let (body, body_end) = self.verbatim(text.range_of(opening).end);
        let tail = text.get(body_end.unwrap_or(text.range_of(opening).end)..range.end).unwrap_or_default();
        self.check_closed(opening, marker, &body, tail.contains(marker));

        if let Some((name, argument)) = self.directive_named(written_info, marker) {
            let directive = split_directive(text.part(name), text.part(argument.trim()), &body);
            return directive::run(self.parser, directive);
        }
        let info = self.parser.unescape_values(info);
        if marker.starts_with(':') {
            return vec![Block::group(info, self.parser.blocks(&body))];
        }
        let body = self.parser.unescape_values_in_excerpt(body);
        match info.split([' ', '\t', ',', '{']).next().unwrap_or_default() {
            "math" => directive::equation(self.parser, &body, None, text.span_of(opening)),
            // As on GitHub.
            "mermaid" => {
                let diagram = Diagram { language: DiagramLanguage::Mermaid, source: body, alt: String::new() };
                vec![Block::Diagram(Arc::new(diagram))]
            }
            "" => vec![directive::fenced_code(self.parser, body.to_string(), None)],
            language => {
                directive::check_language(self.parser, language, text.span_of(written_info));
                vec![directive::fenced_code(self.parser, body.to_string(), Some(language))]
            }
        }
    }

    /// The name and the argument, if what follows a fence's `marker` makes it a directive.
    fn directive_named<'i>(&self, info: &'i str, marker: &str) -> Option<(&'i str, &'i str)> {
        if let Some((name, argument)) = info.strip_prefix('{').and_then(|rest| rest.split_once('}')) {
            let is_name = name.starts_with(char::is_alphabetic) && !name.contains([' ', ',', '=']);
            return is_name.then_some((name, argument));
        }
        let (language, argument) = info.split_at(info.find(char::is_whitespace).unwrap_or(info.len()));
        let is_listed = self.parser.config.settings.syntax.fence_directives.iter().any(|name| name == language);
        (info == "eval_rst" || (is_listed && !marker.starts_with(':'))).then_some((language, argument))
    }

    /// A forgotten closing fence shows as a block that runs to the end, or that holds the opening
    /// fence of the next one.
    fn check_closed(&mut self, opening: &str, marker: &str, body: &Excerpt, has_closing: bool) {
        let opens_another = |line: &&str| {
            let info = line.strip_prefix(marker).unwrap_or_default().trim_start();
            info.starts_with(|c: char| c.is_alphabetic() || c == '{') && !info.contains('`')
        };
        // The end of an outer directive closes a colon fence within it, and trees rely on that.
        let is_nested = self.text.full_span().range.end < self.text.source().text.trim_end().len();
        let (message, help) = match body.lines().find(opens_another) {
            Some(line) if !marker.starts_with(':') => {
                let line = body.span_of(line).line();
                (
                    format!("this fence is still open where another opens, on line {line}"),
                    format!("close it with {marker} before line {line}; to nest fences, make the outer one longer"),
                )
            }
            _ if has_closing || (marker.starts_with(':') && (is_nested || body.trim().is_empty())) => return,
            _ => ("this fence is never closed".to_owned(), format!("add a line with {marker} where the block ends")),
        };
        self.parser.report(Code::UnclosedFence, self.text.span_of(opening), message, help);
    }
}

/// Options open the body, as `:key: value` lines or as YAML between `---` lines.
fn split_directive(name: Excerpt, argument: Excerpt, body: &Excerpt) -> Directive {
    let (options, rest) = match front_matter::split(body).filter(|_| body.starts_with("---")) {
        _ if directive::is_verbatim(&name) => (Options::default(), body.clone()),
        Some((yaml, rest)) => (Options::from_yaml(&body.part(yaml)), body.part(rest)),
        None => Options::from_myst_fields(body),
    };
    Directive::new(name, argument, options, rest)
}
