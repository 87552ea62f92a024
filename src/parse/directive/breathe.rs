//! Breathe's directives, which put a part of the API reference into the page.

use super::{Directive, Parser};
use crate::api::extract::Answer;
use crate::api::{EmbedOptions, Embedding};
use crate::diagnostic::Code;
use crate::document::{Block, Inline};

pub fn embed(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    report_unsupported_parts(parser, directive);
    // A long list of parameters may go on over several lines.
    let words: Vec<&str> = directive.argument.split_whitespace().filter(|word| *word != "\\").collect();
    let name = words.join(" ");
    let mut blocks = match entry(parser, directive, &name) {
        Some(blocks) => blocks,
        None => vec![Block::Paragraph(vec![Inline::code(name)])],
    };
    blocks.extend(parser.blocks(&directive.body));
    blocks
}

fn report_unsupported_parts(parser: &mut Parser, directive: &Directive) {
    if directive.options.has("allow-dot-graphs") {
        let message = "Doxygen's graphs of includes and inheritance are not drawn";
        parser.report(Code::UnsupportedContent, directive.span.clone(), message, "remove `allow-dot-graphs`");
    }
    if !directive.body.is_empty() {
        let message = format!("`{}` takes no content", directive.name);
        let help = "it is shown after the entry; unindent it, or put it in the header's comment";
        parser.report(Code::InvalidSyntax, directive.body.full_span(), message, help);
    }
}

/// The part of the reference that `name` means. `None` comes with a finding, unless Doxygen has yet to run.
fn entry(parser: &mut Parser, directive: &Directive, name: &str) -> Option<Vec<Block>> {
    let options = &directive.options;
    let project = match parser.api.project(&directive.name, options.text("project"), options.text("path")) {
        Answer::Ready(project) => project,
        Answer::Pending => {
            parser.document.is_incomplete = true;
            return None;
        }
        Answer::Unavailable { message, help } => {
            parser.report(Code::UnresolvedReference, directive.span.clone(), message, help);
            return None;
        }
    };
    let settings = &parser.config.settings;
    let default_options = settings.api.embed_options.iter().map(|option| (option.as_str(), ""));
    let given_options = options.iter().map(|(option, value)| (option, &**value));
    let span = if name.is_empty() { directive.span.clone() } else { directive.argument.full_span() };
    let embedding = Embedding {
        kind: directive.name.trim_start_matches("auto").trim_start_matches("doxygen"),
        name,
        options: EmbedOptions::new(default_options.chain(given_options)),
        span: span.clone(),
        project,
        settings,
    };
    match project.api.embed(embedding, parser) {
        Ok(blocks) => Some(blocks),
        Err(not_found) => {
            parser.report(Code::UnresolvedReference, span, not_found.message, not_found.help);
            None
        }
    }
}
