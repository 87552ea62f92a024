//! CMake's domain, in which SDKs describe their build helpers.

use super::entry;
use crate::diagnostic::Code;
use crate::document::{Block, Inline, Reference, plain_text, symbol_targets};
use crate::parse::directive::Directive;
use crate::parse::role::Role;
use crate::parse::text::strip_around;
use crate::parse::{Parser, rst};
use crate::source::{Excerpt, Span};
use crate::symbol::{Domain, Kind, Name, Query, Symbol, Wanted};

/// Each is a role, and the name of a folder whose pages describe one such thing each.
const KINDS: [&str; 17] = [
    "command",
    "cpack_gen",
    "envvar",
    "generator",
    "genex",
    "guide",
    "manual",
    "module",
    "policy",
    "prop_cache",
    "prop_dir",
    "prop_gbl",
    "prop_inst",
    "prop_sf",
    "prop_test",
    "prop_tgt",
    "variable",
];

fn known_kind(word: &str) -> Option<&'static str> {
    KINDS.into_iter().find(|kind| *kind == word)
}

/// What a signature or a role's text is looked up by.
fn name_of(kind: &str, text: &str) -> String {
    match kind {
        "command" => text.trim_end_matches("()").to_lowercase(),
        "genex" => text.trim_start_matches("$<").split([':', '>']).next().unwrap_or_default().to_owned(),
        _ => text.to_owned(),
    }
}

fn targets(parser: &mut Parser, kind: &'static str, name: &str, span: &Span) -> Vec<Inline> {
    let anchor = parser.ids.exactly(&format!("{kind}:{name}")).unwrap_or_else(|| parser.ids.numbered("object-", 0));
    symbol_targets(Symbol::new(Domain::CMake, Kind::Other(kind), Name::of_parts([name])), vec![anchor], span)
}

/// `command`, `variable`, `envvar` and `genex`.
pub fn describe(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let kind = known_kind(directive.name.trim_start_matches("cmake:")).unwrap_or("command");
    let mut terms = Vec::new();
    for signature in super::c_family::signatures(&directive.argument) {
        let name = name_of(kind, directive.options.text("target").unwrap_or(&signature));
        let mut term = Vec::new();
        if super::is_indexed(directive) && !name.is_empty() {
            term = targets(parser, kind, &name, &signature.full_span());
        }
        term.push(Inline::code(signature.to_string()));
        terms.push(term);
    }
    let body = parser.blocks(&directive.body);
    entry(directive, terms, body)
}

/// One form of a command, which is named by the keywords that its arguments start with.
pub fn signature(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let mut given_targets = directive.options.text("target").unwrap_or_default().lines();
    let mut terms = Vec::new();
    for signature in directive.argument.split_inclusive(")\n").map(str::trim) {
        let (command, arguments) = signature.trim_end_matches(')').split_once('(').unwrap_or((signature, ""));
        let keywords = match given_targets.next() {
            Some(target) => target.to_owned(),
            None => leading_keywords(arguments),
        };
        let name = name_of("command", &format!("{command}({keywords})"));
        let anchor = parser.ids.for_name(&keywords);
        let symbol = Symbol::new(Domain::CMake, Kind::Other("command"), Name::of_parts([&*name]));
        let mut term = Vec::new();
        if !name.is_empty() {
            term = symbol_targets(symbol, vec![anchor], &directive.argument.span_of(signature));
        }
        term.push(Inline::code(signature));
        terms.push(term);
    }
    let body = parser.blocks(&directive.body);
    entry(directive, terms, body)
}

/// The `GLOB` in `GLOB <variable> [files]`.
fn leading_keywords(arguments: &str) -> String {
    let keywords = arguments.split_whitespace().take_while(|word| word.starts_with(char::is_alphabetic));
    keywords.collect::<Vec<_>>().join(" ")
}

/// Shows the reST in the comments of a CMake file.
pub fn module(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let span = directive.argument.full_span();
    let Some(file) = parser.read_file(&directive.argument) else { return Vec::new() };
    let code = Excerpt::whole(&file.source);
    let (lines, is_closed) = documentation_lines(&code);
    if !is_closed {
        let message = format!("a `#[[.rst:` comment in `{}` is never closed", &*directive.argument);
        parser.report(Code::InvalidSyntax, span.clone(), message, "end it with as many `=` as it starts with");
    } else if lines.is_empty() {
        let message = format!("`{}` holds no documentation", &*directive.argument);
        parser.report(Code::InvalidSyntax, span.clone(), message, "start a comment with `#[[.rst:` or `#.rst:`");
    }
    let text = code.join(lines);
    let name = file.real_path.display().to_string();
    parser.read_expansion(name, text.len(), &span, |parser| rst::embedded(parser, &text))
}

/// The lines of `#[[.rst:` and `#.rst:` comments, and whether the last of them ends.
fn documentation_lines(file: &str) -> (Vec<&str>, bool) {
    enum Inside {
        Code,
        LineComments,
        /// Holds what closes it.
        BracketComment(String),
    }
    let mut lines = Vec::new();
    let mut inside = Inside::Code;
    for line in file.lines().map(str::trim_end) {
        // Even a blank line has to be borrowed from the file, so that it has a position.
        let blank_line = &line[..0];
        if let Inside::BracketComment(closing) = &inside {
            let Some(end) = line.find(closing.as_str()) else {
                lines.push(line);
                continue;
            };
            lines.push(if line.starts_with('#') { blank_line } else { &line[..end] });
            lines.push(blank_line);
            inside = Inside::Code;
        } else if let Some(equals_signs) = strip_around(line, "#[", "[.rst:") {
            inside = Inside::BracketComment(format!("]{equals_signs}]"));
        } else if line == "#.rst:" {
            inside = Inside::LineComments;
        } else if matches!(inside, Inside::LineComments) {
            if line == "#" {
                lines.push(&line[1..]);
            } else if let Some(text) = line.strip_prefix("# ") {
                lines.push(text);
            } else {
                lines.push(blank_line);
                inside = Inside::Code;
            }
        }
    }
    (lines, !matches!(inside, Inside::BracketComment(_)))
}

/// The target of a page such as `module/FindKettle`, which describes what its title names.
pub fn page_target(parser: &mut Parser, blocks: &[Block]) -> Option<Block> {
    if !parser.config.settings.syntax.cmake_pages {
        return None;
    }
    let (folder, _) = parser.name.split_once('/')?;
    let kind = known_kind(folder)?;
    let title = blocks.iter().find_map(|block| match block {
        Block::Heading(heading) => Some(plain_text(&heading.content)),
        _ => None,
    })?;
    let name = name_of(kind, &title);
    let span = parser.source.first_line();
    super::target_blocks(targets(parser, kind, &name, &span)).pop()
}

/// CMake's own commands are named as often as a project's, so a name that is not found is no fault.
pub(super) fn role(word: &str, role: &Role) -> Option<Inline> {
    let kind = known_kind(word)?;
    // Only a space tells a title from the start of a name such as `CMAKE_<LANG>`.
    let (title, target) =
        if role.text.contains(" <") { (role.title.as_ref(), &role.target) } else { (None, &role.text) };
    let shown = match title {
        Some(title) => title.clone(),
        None if kind == "command" && !target.contains('(') => format!("{target}()"),
        None => target.clone(),
    };
    let name = name_of(kind, target);
    let query = Query::new(Some(Domain::CMake), Wanted::Kind(Kind::Other(kind)), &name, Default::default());
    let reference = Reference::to_symbol(target, query, role.span.clone()).optional();
    Some(Inline::link(reference, vec![Inline::code(shown)]))
}
