//! Expands a project's own roles and directives. What is found in a template's output is reported at its use.

mod values;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::mem;

use tera::Context;
pub(super) use values::CONTENT;

use super::directive::Directive;
use super::limits::MAX_EXPANDED_BYTES;
use super::role::Role;
use super::{FileScope, Parser};
use crate::config::{Extension, Syntax};
use crate::diagnostic::{Code, nearest};
use crate::document::{Block, Inline};
use crate::source::{Excerpt, Span};

/// A template may use these extensions even if the pages may not.
const EXTENSIONS: [Extension; 3] = [Extension::AttrsBlock, Extension::AttrsInline, Extension::ColonFence];

/// A template whose output is being read, and what holds where it is used.
pub(super) struct TemplateUse {
    content: Option<Excerpt>,
    scope: FileScope,
    extensions: Vec<Extension>,
    /// How many includes and the like were being expanded.
    outer_includes: usize,
    /// Content that is more than a line of text, and so follows the paragraph that prints it.
    waiting_blocks: Vec<Block>,
}

pub(super) fn role(parser: &mut Parser, role: &Role) -> Vec<Inline> {
    let mut context = Context::new();
    context.insert("text", &role.text);
    context.insert("title", role.title_or_target());
    context.insert("target", &role.target);
    let key = format!("roles.{}", role.name);
    match render(parser, &key, context, None, &role.span) {
        Some(output) => read(parser, &key, &output, None, |parser, output| parser.inlines(output)),
        None => vec![Inline::code(&role.text)],
    }
}

pub(super) fn directive(parser: &mut Parser, mut directive: Directive) -> Vec<Block> {
    let config = parser.config;
    let key = format!("directives.{}", directive.name);
    let template =
        config.settings.directives.get(&directive.name).and_then(|definition| definition.template.as_deref());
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
    let context = directive_context(&directive, &content);
    let mut blocks = Vec::from_iter(directive.label(parser));
    match render(parser, &key, context, Some(&content), &directive.span) {
        Some(output) => blocks.extend(read(parser, &key, &output, Some(directive.body), read_blocks)),
        None => blocks.extend(parser.blocks(&directive.body)),
    }
    blocks
}

fn directive_context(directive: &Directive, content: &str) -> Context {
    let mut options = BTreeMap::new();
    for (key, text) in directive.options.iter() {
        // An option without a value is a flag.
        let value = if text.is_empty() { tera::Value::from(true) } else { tera::Value::from(&**text) };
        options.insert(key, value);
    }
    let mut context = Context::new();
    context.insert("argument", &*directive.argument);
    context.insert("options", &options);
    context.insert("content", content);
    context
}

fn read_blocks(parser: &mut Parser, output: &Excerpt) -> Vec<Block> {
    let mut blocks = parser.blocks(output);
    blocks.extend(take_waiting_blocks(parser));
    blocks
}

/// The help for an unknown role or directive. `table` is `roles` or `directives`, as in docsbuild.toml.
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
            names.push(option_name(after.trim_start_matches('?'))?);
        }
    }
    names.sort_unstable();
    names.dedup();
    Some(names)
}

/// The name in the `.name` or the `["name"]` that `access` starts with.
fn option_name(access: &str) -> Option<&str> {
    let is_in_identifier = |c: char| c.is_alphanumeric() || c == '_';
    if let Some(after_dot) = access.strip_prefix('.') {
        return after_dot.split(|c| !is_in_identifier(c)).next();
    }
    let after_quote = access.strip_prefix('[')?.strip_prefix(['"', '\''])?;
    after_quote.split(|c| !is_in_identifier(c) && c != '-').next()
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
        let setting: Vec<&str> = key.splitn(2, '.').collect();
        let help = format!("correct this use, or the template at {}", parser.config.span_of(&setting));
        parser.report(Code::InvalidSyntax, span.clone(), format!("the template of `{key}` failed: {reason}"), help);
        return None;
    }
    // The content counts each time that it is printed.
    if !parser.try_grow_by(output.0.len(), span) {
        return None;
    }
    Some(Excerpt::detached(values::escape(&String::from_utf8_lossy(&output.0), content), span.clone()))
}

/// Reads a template's `output` as Markdown, whatever the syntax of the page.
fn read<T: Default>(
    parser: &mut Parser,
    key: &str,
    output: &Excerpt,
    content: Option<Excerpt>,
    read: fn(&mut Parser, &Excerpt) -> T,
) -> T {
    let scope = parser.scope.clone();
    let extensions = parser.extensions.clone();
    let markdown = FileScope { syntax: Syntax::Markdown, ..scope.clone() };
    parser.extensions.extend(EXTENSIONS);
    let outer_includes = parser.include_stack.len();
    parser.template_stack.push(TemplateUse { content, scope, extensions, outer_includes, waiting_blocks: Vec::new() });
    let result = parser.read_expansion(format!("`{key}`"), 0, &output.full_span(), |parser| {
        parser.with_scope(markdown, |parser| read(parser, output))
    });
    if let Some(template_use) = parser.template_stack.pop() {
        parser.extensions = template_use.extensions;
    }
    result
}

/// Reads the directive's content as if no template were around it, and returns it if it is one line of text.
pub(super) fn read_content(parser: &mut Parser) -> Vec<Inline> {
    let Some(mut template_use) = parser.template_stack.pop() else { return Vec::new() };
    let inner_includes = parser.include_stack.split_off(template_use.outer_includes);
    let extensions = mem::replace(&mut parser.extensions, template_use.extensions.clone());
    let mut blocks = match &template_use.content {
        Some(content) => parser.with_scope(template_use.scope.clone(), |parser| parser.blocks(content)),
        None => Vec::new(),
    };
    parser.extensions = extensions;
    parser.include_stack.extend(inner_includes);
    let line = match &mut blocks[..] {
        [Block::Paragraph(line)] => mem::take(line),
        _ => {
            template_use.waiting_blocks.extend(blocks);
            Vec::new()
        }
    };
    parser.template_stack.push(template_use);
    line
}

pub(super) fn take_waiting_blocks(parser: &mut Parser) -> Vec<Block> {
    match parser.template_stack.last_mut() {
        Some(template_use) => mem::take(&mut template_use.waiting_blocks),
        None => Vec::new(),
    }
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
