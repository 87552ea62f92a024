//! Expands a project's own roles and directives. What is found in a template's output is reported at its use.

mod values;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::mem;

use tera::Context;
pub(super) use values::CONTENT;

use super::directive::Directive;
use super::domain::roles::RoleText;
use super::limits::MAX_EXPANDED_BYTES;
use super::{FileScope, Parser};
use crate::config::{Extension, Syntax};
use crate::diagnostic::{Code, nearest};
use crate::document::{Block, Inline};
use crate::source::{Excerpt, Span};

/// A template may use these whatever the pages may.
const EXTENSIONS: [Extension; 3] = [Extension::AttrsBlock, Extension::AttrsInline, Extension::ColonFence];

/// A template whose output is being read, and what holds where it is used.
pub(super) struct TemplateUse {
    content: Option<Excerpt>,
    scope: FileScope,
    extensions: Vec<Extension>,
    /// How many includes and the like were being expanded.
    outer_expansions: usize,
    /// Content that is more than a line of text, and so follows the paragraph that prints it.
    waiting: Vec<Block>,
}

pub(super) fn role(parser: &mut Parser, name: &str, text: &RoleText) -> Vec<Inline> {
    let mut context = Context::new();
    context.insert("text", text.whole);
    context.insert("title", text.title.unwrap_or(text.target));
    context.insert("target", text.target);
    let key = format!("roles.{name}");
    match render(parser, &key, context, None, text.span) {
        Some(output) => read(parser, &key, &output, None, |parser, output| parser.inlines(output)),
        None => vec![Inline::Code(text.whole.to_owned())],
    }
}

pub(super) fn directive(parser: &mut Parser, mut directive: Directive) -> Vec<Block> {
    let (config, key) = (parser.config, format!("directives.{}", directive.name));
    let template = config.settings.directives.get(&directive.name).and_then(|it| it.template.as_deref());
    if let Some(known) = options_read_by(template.unwrap_or_default()) {
        directive.check_options(parser, known);
    }
    if !config.templates.uses(&key, "argument") {
        directive.move_argument_to_body(parser.scope.syntax);
    }
    if !directive.body.is_empty() && !config.templates.uses(&key, "content") {
        let message = format!("`{}` takes no content, so this is left out", directive.name);
        let help = "move it out of the directive, or print `content` in its template";
        parser.report(Code::InvalidSyntax, directive.body.full_span(), message, help);
    }

    let content = parser.unescape_values(&directive.body).into_owned();
    // An option without a value is a flag.
    let value = |text: &str| if text.is_empty() { tera::Value::from(true) } else { tera::Value::from(text) };
    let options: BTreeMap<&str, tera::Value> = directive.options.iter().map(|(key, text)| (key, value(text))).collect();
    let mut context = Context::new();
    context.insert("argument", &*directive.argument);
    context.insert("options", &options);
    context.insert("content", &content);

    let mut blocks = Vec::from_iter(directive.label(parser));
    match render(parser, &key, context, Some(&content), &directive.span) {
        None => blocks.extend(parser.blocks(&directive.body)),
        Some(output) => blocks.extend(read(parser, &key, &output, Some(directive.body), |parser, output| {
            let mut blocks = parser.blocks(output);
            blocks.extend(take_waiting_blocks(parser));
            blocks
        })),
    }
    blocks
}

/// `table` is `roles` or `directives`.
pub(super) fn help_for_unknown<'n>(table: &str, name: &str, known: impl Iterator<Item = &'n str>) -> String {
    if let Some(near) = nearest(name, known) {
        return format!("did you mean `{near}`?");
    }
    let is_bare_key = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
    let key = if is_bare_key { name.to_owned() } else { toml::Value::from(name).to_string() };
    let template = if table == "roles" { "`{{ text }}`" } else { "{{ argument }}\\n\\n{{ content }}" };
    format!(
        "it is shown as written; check the spelling, or define it in docsbuild.toml:\n[{table}.{key}]\ntemplate = \"{template}\""
    )
}

/// The names in `options.name` and `options["name"]`. `None` if the template uses the options as a whole.
fn options_read_by(template: &str) -> Option<Vec<&str>> {
    let mut names = Vec::new();
    for tag in template.split('{').filter(|piece| piece.contains('}')) {
        let expression = tag.split('}').next().unwrap_or_default();
        for after in expression.split("options").skip(1) {
            let (name, also_in_name) = match after.trim_start_matches('?').split_at_checked(1)? {
                (".", name) => (name, '_'),
                ("[", quoted) => (quoted.strip_prefix(['"', '\''])?, '-'),
                _ => return None,
            };
            names.extend(name.split(|c: char| !c.is_alphanumeric() && c != '_' && c != also_in_name).next());
        }
    }
    names.sort_unstable();
    names.dedup();
    Some(names)
}

/// `None`, and a finding, if the template fails.
fn render(parser: &mut Parser, key: &str, mut context: Context, content: Option<&str>, span: &Span) -> Option<Excerpt> {
    if !parser.try_grow_by(0, span) {
        return None;
    }
    context.insert("version", parser.config.settings.version.as_deref().unwrap_or_default());
    let mut output = BoundedOutput(Vec::new());
    if let Err(reason) = parser.config.templates.render(key, &context, &mut output) {
        parser.try_grow_by(output.0.len(), span);
        let help = format!(
            "correct this use, or the template at {}",
            parser.config.span_of(&Vec::from_iter(key.splitn(2, '.')))
        );
        parser.report(Code::InvalidSyntax, span.clone(), format!("the template of `{key}` failed: {reason}"), help);
        return None;
    }
    // The content counts each time that it is printed.
    if !parser.try_grow_by(output.0.len(), span) {
        return None;
    }
    Some(Excerpt::detached(values::hide(&String::from_utf8_lossy(&output.0), content), span.clone()))
}

fn read<T: Default>(
    parser: &mut Parser,
    key: &str,
    output: &Excerpt,
    content: Option<Excerpt>,
    read: fn(&mut Parser, &Excerpt) -> T,
) -> T {
    let (scope, extensions) = (parser.scope.clone(), parser.extensions.clone());
    let markdown = FileScope { syntax: Syntax::Markdown, ..scope.clone() };
    parser.extensions.extend(EXTENSIONS);
    let outer_expansions = parser.include_stack.len();
    parser.template_stack.push(TemplateUse { content, scope, extensions, outer_expansions, waiting: Vec::new() });
    let result = parser.read_expansion(format!("`{key}`"), 0, &output.full_span(), |parser| {
        parser.with_scope(markdown, |parser| read(parser, output))
    });
    if let Some(expansion) = parser.template_stack.pop() {
        parser.extensions = expansion.extensions;
    }
    result
}

/// Reads the directive's content as if no template were around it, and returns it if it is one line of text.
pub(super) fn read_content(parser: &mut Parser) -> Vec<Inline> {
    let Some(mut expansion) = parser.template_stack.pop() else { return Vec::new() };
    let expanding = parser.include_stack.split_off(expansion.outer_expansions);
    let extensions = mem::replace(&mut parser.extensions, expansion.extensions.clone());
    let mut blocks = match &expansion.content {
        Some(content) => parser.with_scope(expansion.scope.clone(), |parser| parser.blocks(content)),
        None => Vec::new(),
    };
    parser.extensions = extensions;
    parser.include_stack.extend(expanding);
    let line = match &mut blocks[..] {
        [Block::Paragraph(line)] => mem::take(line),
        _ => {
            expansion.waiting.extend(blocks);
            Vec::new()
        }
    };
    parser.template_stack.push(expansion);
    line
}

pub(super) fn take_waiting_blocks(parser: &mut Parser) -> Vec<Block> {
    parser.template_stack.last_mut().map(|expansion| mem::take(&mut expansion.waiting)).unwrap_or_default()
}

/// Stops a loop that prints without end.
struct BoundedOutput(Vec<u8>);

impl Write for BoundedOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > MAX_EXPANDED_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
