//! Things that a page defines for others to refer to: terms, options and symbols.

use super::{Directive, Parser};
use crate::document::{Block, Definition, DefinitionKind, Inline, Target, TargetKind, plain_text};
use crate::parse::text::indent;
use crate::source::Span;

const OBJECT_TYPES: &str = "function class method classmethod staticmethod attribute property data exception decorator \
    type struct union enum enum-class enumerator member var macro concept envvar confval describe object directive role";

pub fn glossary(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let body = &directive.body;
    let mut definitions = Vec::new();
    let mut is_in_comment = false;
    let is_shown = |line: &&str| {
        is_in_comment = line.starts_with(".. ") || (is_in_comment && indent(line) > 0);
        !is_in_comment && !line.starts_with('%')
    };
    let mut lines = body.lines().filter(is_shown).peekable();
    // MyST writes the entries as a definition list.
    let defines = |line: &&str| line.trim().is_empty() || indent(line) > 0 || line.starts_with(": ");
    while lines.peek().is_some() {
        let mut terms = Vec::new();
        while let Some(line) = lines.next_if(|line| !defines(line)) {
            let mut term = parser.inlines(&body.part(line.split(" : ").next().unwrap_or(line)));
            parser.define_term(&mut term, body.span_of(line));
            terms.push(term);
        }
        let described: Vec<_> = std::iter::from_fn(|| lines.next_if(defines)).collect();
        let is_list = described.iter().any(|line| line.starts_with(": "));
        let described = described.into_iter().map(|line| {
            if is_list { line.strip_prefix(": ").or(line.strip_prefix("  ")).unwrap_or(line) } else { line }
        });
        definitions.push(Definition { terms, body: parser.blocks(&body.join(described).dedented()) });
    }
    if directive.options.has("sorted") {
        definitions
            .sort_by_cached_key(|definition| definition.terms.first().map(|term| plain_text(term).to_lowercase()));
    }
    vec![Block::Definitions(DefinitionKind::Terms, definitions)]
}

impl Parser<'_> {
    pub(in crate::parse) fn define_term(&mut self, term: &mut Vec<Inline>, span: Span) {
        let name = plain_text(term);
        let anchor = self.ids.for_object("term-", &name);
        term.insert(0, target(TargetKind::Term, name, anchor, span));
    }
}

pub fn set_program(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    parser.state.program =
        Some(directive.argument.split_whitespace().collect::<Vec<_>>().join("-")).filter(|name| name != "None");
    Vec::new()
}

/// `-o <file>, --output=<file>` defines each spelling.
pub fn option(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let (program, signature) = (parser.state.program.clone(), &directive.argument);
    let mut term = Vec::new();
    for spelling in signature.lines().flat_map(|line| line.split(", ")) {
        let name = spelling.trim().split([' ', '=', '[']).next().unwrap_or_default();
        let kind = if name.starts_with(['-', '/']) { "" } else { "arg-" };
        let prefix = program.as_ref().map(|program| format!("{program}-")).unwrap_or_default();
        let anchor = parser.ids.for_object("cmdoption-", &format!("{prefix}{kind}{name}"));
        let name = program.as_ref().map_or_else(|| name.to_owned(), |program| format!("{program} {name}"));
        term.push(target(TargetKind::Option, name, anchor, signature.span_of(spelling)));
    }
    term.push(Inline::Code(signature.to_string()));
    vec![Block::Definitions(
        DefinitionKind::Objects,
        vec![Definition { terms: vec![term], body: parser.blocks(&directive.body) }],
    )]
}

pub fn set_module(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let name = &directive.argument;
    parser.state.module = Some(name.to_string()).filter(|name| name != "None");
    let mut blocks = Vec::new();
    if !directive.name.ends_with("currentmodule") {
        let anchor = parser.ids.for_object("module-", name);
        let module = Target::new(TargetKind::Symbol, &**name, anchor, name.full_span());
        blocks.push(Block::Target(Box::new(Target { object_type: "py:module".into(), ..module })));
    }
    blocks.extend(parser.blocks(&directive.body));
    blocks
}

pub fn set_domain(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    parser.state.default_domain = Some(directive.argument.to_lowercase());
    Vec::new()
}

pub fn set_namespace(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    parser.state.enclosing_object =
        Some(directive.argument.to_string()).filter(|name| !matches!(&**name, "NULL" | "nullptr" | "0"));
    Vec::new()
}

pub fn is_described_by(directive: &str) -> bool {
    let (domain, kind) = directive.split_once(':').unwrap_or(("py", directive));
    matches!(domain, "py" | "c" | "cpp" | "js" | "std" | "rst") && OBJECT_TYPES.split(' ').any(|known| known == kind)
}

/// A function, a class or the like that is described by hand.
pub fn describe(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let default_domain = parser.state.default_domain.clone();
    let (domain, kind) =
        directive.name.split_once(':').unwrap_or((default_domain.as_deref().unwrap_or("py"), &directive.name));
    let is_named = !matches!(kind, "describe" | "object")
        && !["noindex", "no-index"].into_iter().any(|key| directive.options.has(key));
    let (prefix, separator) = match (domain, kind) {
        (_, "envvar") => ("envvar-", None),
        (_, "confval") => ("confval-", None),
        ("rst", "role") => ("role-", None),
        ("rst", _) => ("directive-", None),
        ("c", _) => ("c.", Some(".")),
        ("cpp", _) => ("", Some("::")),
        _ => ("", Some(".")),
    };
    let outer = parser.state.enclosing_object.clone();
    let module = directive.options.text("module").map(String::from).or_else(|| parser.state.module.clone());
    let scope = outer.clone().or(module.filter(|_| domain == "py"));
    let signs = [("type", ": "), ("value", " = "), ("default", " = "), ("annotation", " ")];
    let annotations: String =
        signs.into_iter().filter_map(|(key, sign)| Some(format!("{sign}{}", directive.options.text(key)?))).collect();
    let mut terms = Vec::new();
    for signature in directive.argument.lines() {
        let name = declared_name(signature);
        // A method may repeat its class.
        let name = name
            .split_once('.')
            .filter(|(class, _)| outer.as_ref().is_some_and(|outer| outer.rsplit('.').next() == Some(class)))
            .map_or(name, |(_, own)| own);
        let name = scope
            .as_ref()
            .zip(separator)
            .map_or_else(|| name.to_owned(), |(scope, separator)| format!("{scope}{separator}{name}"));
        let anchor = is_named.then(|| {
            let symbol = Target::new(
                TargetKind::Symbol,
                &name,
                parser.ids.for_object(prefix, &name),
                directive.argument.span_of(signature),
            );
            let object_type = format!("{}:{kind}", if separator.is_some() { domain } else { "std" });
            Inline::Target(Box::new(Target { object_type, ..symbol }))
        });
        let keyword = matches!(kind, "class" | "exception" | "struct" | "union" | "enum").then(|| format!("{kind} "));
        terms.push(
            anchor.into_iter().chain([Inline::Code(keyword.unwrap_or_default() + signature + &annotations)]).collect(),
        );
        parser.state.enclosing_object = Some(name).filter(|_| separator.is_some());
    }
    let mut body = parser.blocks(&directive.body);
    body.iter_mut().for_each(name_fields);
    parser.state.enclosing_object = outer;
    vec![Block::Definitions(DefinitionKind::Objects, vec![Definition { terms, body }])]
}

/// Gathers `:param x:` and its kin under the words that a reader expects.
fn name_fields(block: &mut Block) {
    let Block::Definitions(DefinitionKind::Fields, fields) = block else { return };
    for mut field in std::mem::take(fields) {
        let written = plain_text(&field.terms.concat());
        let (kind, subject) = written.split_once(' ').unwrap_or((&written, ""));
        let heading = match kind {
            "param" | "parameter" | "arg" | "argument" | "keyword" | "type" => "Parameters",
            "return" | "returns" => "Returns",
            "rtype" => "Return type",
            "raise" | "raises" | "throws" => "Raises",
            _ => {
                fields.push(field);
                continue;
            }
        };
        if !subject.is_empty() {
            let lead = (kind == "type").then(|| Inline::text("type of "));
            let term = lead.into_iter().chain([Inline::Code(subject.into())]).collect();
            field.body = vec![Block::Definitions(
                DefinitionKind::Terms,
                vec![Definition { terms: vec![term], body: field.body }],
            )];
        }
        match fields.last_mut() {
            Some(last) if plain_text(&last.terms.concat()) == heading => last.body.extend(field.body),
            _ => fields.push(Definition { terms: vec![vec![Inline::text(heading)]], body: field.body }),
        }
    }
}

/// The last name before the parameters, the bases or the value.
fn declared_name(signature: &str) -> &str {
    if let Some((pointer, _)) = signature.split_once('(').and_then(|(_, open)| open.strip_prefix('*')?.split_once(')'))
    {
        return pointer.trim();
    }
    let head = signature.split(['(', '=', '[']).next().unwrap_or_default().split(": ").next().unwrap_or_default();
    head.trim().rsplit([' ', '*', '&']).next().unwrap_or_default()
}

fn target(kind: TargetKind, name: String, anchor: String, span: Span) -> Inline {
    Inline::Target(Box::new(Target::new(kind, name, anchor, span)))
}
