//! Breathe's directives, which put a part of the API reference into the page.

use super::{Directive, Parser};
use crate::api::extract::Answer;
use crate::api::{EmbedOptions, Embedding};
use crate::diagnostic::Code;
use crate::document::{Block, Inline};

pub fn embed(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    // A long list of parameters may go on over several lines.
    let name = directive.argument.split_whitespace().filter(|word| *word != "\\").collect::<Vec<_>>().join(" ");
    let name_alone = || vec![Block::Paragraph(vec![Inline::Code(name.clone())])];
    let (project, path) = (directive.options.text("project"), directive.options.text("path"));
    if directive.options.has("allow-dot-graphs") {
        let message = "Doxygen's graphs of includes and inheritance are not drawn";
        parser.report(Code::UnsupportedContent, directive.span.clone(), message, "remove `allow-dot-graphs`");
    }
    if !directive.body.is_empty() {
        let help = "it is shown after the entry; unindent it, or put it in the header's comment";
        parser.report(
            Code::InvalidSyntax,
            directive.body.full_span(),
            format!("`{}` takes no content", directive.name),
            help,
        );
    }
    let mut blocks = match parser.api.project(&directive.name, project, path) {
        Answer::Ready(project) => {
            let settings = &parser.config.settings;
            let defaults = settings.api.embed_options.iter().map(|option| (option.as_str(), ""));
            let given = directive.options.iter().map(|(option, value)| (option, &**value));
            let span = if name.is_empty() { directive.span.clone() } else { directive.argument.full_span() };
            let embedding = Embedding {
                kind: directive.name.trim_start_matches("auto").trim_start_matches("doxygen"),
                name: &name,
                options: EmbedOptions::new(defaults.chain(given)),
                span: span.clone(),
                project,
                settings,
            };
            project.api.embed(embedding, parser).unwrap_or_else(|not_found| {
                parser.report(Code::UnresolvedReference, span, not_found.message, not_found.help);
                name_alone()
            })
        }
        Answer::Pending => {
            parser.document.is_incomplete = true;
            name_alone()
        }
        Answer::Unavailable { message, help } => {
            parser.report(Code::UnresolvedReference, directive.span.clone(), message, help);
            name_alone()
        }
    };
    blocks.extend(parser.blocks(&directive.body));
    blocks
}
