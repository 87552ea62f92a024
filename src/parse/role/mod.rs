//! The roles, shared by Markdown and reST. A new one is an arm in [`run_in_this_project`].

mod other_project;

use super::directive::Directive;
use super::domain::roles::{self, RoleText};
use super::text::split_title;
use super::{Parser, raw_html, template};
use crate::config::{LinkPattern, Syntax};
use crate::diagnostic::Code;
use crate::document::{Block, Inline, Reference, ReferenceKind, Style, Target, TargetKind};
use crate::source::{Excerpt, Span};

/// The base of a role for raw LaTeX or the like. No page can write this name.
const RAW_FOR_OTHER_FORMATS: &str = "raw for other formats";

/// Those that an editor offers. Synonyms and rare ones are left out.
pub fn names() -> impl Iterator<Item = &'static str> {
    const NAMES: &str = "abbr any bdg code command dfn doc download envvar eq file guilabel index kbd math menuselection \
        numref octicon option pep program ref rfc samp sub sup term c:data c:enum c:enumerator c:expr c:func c:macro \
        c:member c:struct c:type c:union c:var cpp:any cpp:class cpp:concept cpp:enum cpp:enumerator cpp:expr cpp:func \
        cpp:member cpp:struct cpp:type cpp:union cpp:var cmake:command cmake:module cmake:variable";
    NAMES.split_whitespace()
}

/// `content` is as written, with reST's backslashes still in it.
pub fn run(parser: &mut Parser, name: &str, content: &str, span: Span) -> Vec<Inline> {
    other_project::run(parser, name, content, &span).unwrap_or_else(|| run_in_this_project(parser, name, content, span))
}

pub fn run_in_this_project(parser: &mut Parser, name: &str, content: &str, span: Span) -> Vec<Inline> {
    let name = name.to_lowercase();
    let name = name.strip_prefix("std:").unwrap_or(&name);
    // A badge's tooltip follows a semicolon.
    let (content, tooltip) = content.rsplit_once(" ; ").filter(|_| name.starts_with("bdg")).unwrap_or((content, ""));
    let (is_rst, written) = (parser.scope.syntax == Syntax::Rst, content.replace('\n', " "));
    let unescape = |text: &str| if is_rst { super::rst::unescape(text) } else { text.to_owned() };
    let text = unescape(&written);
    let (title, target) = split_title(&written);
    let (title, target) = (title.map(unescape), unescape(target));
    let titled: Vec<Inline> = title.clone().map(Inline::Text).into_iter().collect();
    let styled = |style| Inline::Styled(style, vec![Inline::text(&text)]);
    let role_text = RoleText { whole: &text, title: title.as_deref(), target: &target, span: &span };
    if parser.config.settings.roles.contains_key(name) {
        return template::role(parser, name, &role_text);
    }
    let is_own = parser.state.custom_roles.contains_key(name) || parser.config.settings.extlinks.contains_key(name);
    if !is_own && let Some(inline) = roles::run(parser, name, &role_text) {
        return vec![inline];
    }
    // Sphinx looks for `c:ref` among the roles of no domain too.
    let name = name.strip_prefix("c:").or(name.strip_prefix("cpp:")).filter(|name| *name == "ref").unwrap_or(name);
    let link = |kind, content| match target.strip_prefix('!') {
        Some(unlinked) => Inline::text(unlinked),
        None => Inline::link(parser.reference(kind, &target, span.clone()), content),
    };
    let shown = || title.clone().unwrap_or_else(|| target.clone());

    if let Some(pattern) = parser
        .config
        .settings
        .extlinks
        .iter()
        .find_map(|(key, pattern)| key.eq_ignore_ascii_case(name).then_some(pattern))
    {
        return vec![patterned_link(pattern, &target, titled, span)];
    }
    if let Some(base) = parser.state.custom_roles.get(name).cloned() {
        let inner = base.map_or_else(|| vec![Inline::text(&text)], |base| run(parser, &base, content, span));
        return vec![Inline::classed(name, inner)];
    }
    vec![match name {
        "doc" => link(ReferenceKind::Page, titled),
        "ref" => link(ReferenceKind::Target(TargetKind::Label), titled),
        "numref" => link(ReferenceKind::Number, titled),
        "any" => link(ReferenceKind::Any, titled),
        "eq" | "math:numref" => link(ReferenceKind::Target(TargetKind::Equation), titled),
        "term" => link(ReferenceKind::Target(TargetKind::Term), vec![Inline::Text(shown())]),
        "download" => link(ReferenceKind::File, vec![Inline::Icon("download".into()), Inline::Code(shown())]),
        "option" if let Some(unlinked) = target.strip_prefix('!') => Inline::Code(unlinked.into()),
        "option" => {
            let name = option_name(&target, parser.state.program.as_deref());
            Inline::link(
                Reference::new(ReferenceKind::Target(TargetKind::Option), name, span),
                vec![Inline::Code(shown())],
            )
        }
        "pep" | "rfc" | "cve" | "cwe" => return standard(parser, name, &target, titled, span),
        "index" => {
            let entry = Target::new(
                TargetKind::IndexEntry,
                target.rsplit(": ").next().unwrap_or_default(),
                parser.ids.numbered("index-", 0),
                span,
            );
            return vec![Inline::Target(Box::new(entry)), Inline::Text(shown())];
        }

        "envvar" => {
            let entry = Target::new(TargetKind::IndexEntry, &target, parser.ids.numbered("index-", 0), span.clone());
            return vec![Inline::Target(Box::new(entry)), roles::other(parser, name, &role_text)];
        }
        RAW_FOR_OTHER_FORMATS => {
            if !parser.has_tag("html") {
                let help = "only raw HTML is read; write it as ordinary markup";
                parser.report(Code::UnsupportedContent, span, "this raw markup is left out", help);
            }
            return Vec::new();
        }
        "raw" => Inline::Html(Box::new(raw_html::read(parser, &Excerpt::detached(written, span)))),
        "rst:dir" | "rst:role" => Inline::Code(shown()),
        "code" => Inline::Code(written),
        "math" => Inline::math(written, span),
        "literal" | "regexp" | "manpage" | "makevar" | "mimetype" | "mailheader" | "keyword" | "token" => {
            Inline::Code(text)
        }
        "emphasis" | "dfn" | "title-reference" | "title" | "t" => styled(Style::Emphasis),
        "strong" | "command" | "program" => styled(Style::Strong),
        "sub" | "subscript" => styled(Style::Subscript),
        "sup" | "superscript" => styled(Style::Superscript),
        "kbd" => styled(Style::Key),
        "file" | "samp" => with_placeholders(&text),
        "guilabel" => Inline::classed(name, vec![Inline::Text(without_accelerator(&text))]),
        "menuselection" => Inline::classed(name, vec![Inline::Text(without_accelerator(&text).replace("-->", "‣"))]),
        "abbr" | "abbreviation" => {
            let (letters, meaning) =
                text.strip_suffix(')').and_then(|open| open.split_once('(')).unwrap_or((&text, ""));
            Inline::Styled(Style::Abbreviation(meaning.into()), vec![Inline::text(letters.trim_end())])
        }
        "sub-ref" | "substitution-reference" => return super::rst::substitute(parser, &text, span),

        _ if is_icon(name) => {
            let icon = text.split(';').next().unwrap_or_default().trim().replace('_', "-");
            if name == "octicon" {
                check_octicon(parser, &icon, span);
            }
            Inline::Icon(icon)
        }
        _ if name == "bdg" || name.starts_with("bdg-") => {
            let words: Vec<_> = name.split('-').skip(1).collect();
            let content = match words.first() {
                Some(&"link") => link(ReferenceKind::Address, vec![Inline::Text(shown())]),
                Some(&"ref") => link(ReferenceKind::Any, titled),
                _ => Inline::text(&text),
            };
            let content = if tooltip.is_empty() {
                content
            } else {
                Inline::Styled(Style::Abbreviation(tooltip.into()), vec![content])
            };
            let color = words.iter().find(|word| !matches!(**word, "link" | "ref" | "line")).unwrap_or(&"light");
            Inline::classed(
                &format!("badge color-{color}{}", if name.ends_with("-line") { " outline" } else { "" }),
                vec![content],
            )
        }
        _ => {
            let help =
                template::help_for_unknown("roles", name, parser.config.settings.roles.keys().map(String::as_str));
            parser.report(Code::UnknownRole, span, format!("unknown role `{name}`"), help);
            Inline::Code(text)
        }
    }]
}

pub fn define(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let definition = directive.argument.to_lowercase();
    let (name, base) = definition
        .split_once('(')
        .map_or((&*definition, None), |(name, base)| (name, Some(base.trim_end_matches(')').trim())));
    // Following a custom base now keeps roles from ever forming a cycle.
    let base = base.and_then(|base| parser.state.custom_roles.get(base).cloned().unwrap_or(Some(base.to_owned())));
    let is_base_of_another =
        parser.state.custom_roles.values().chain([&base]).any(|base| base.as_deref() == Some(name.trim()));
    if !is_base_of_another {
        let format = directive.options.text("format");
        let is_for_others = base.as_deref() == Some("raw") && format.is_some_and(|format| !format.contains("html"));
        let base = if is_for_others { Some(RAW_FOR_OTHER_FORMATS.to_owned()) } else { base };
        let is_without_format = base.as_deref() == Some("raw") && format.is_none();
        parser.state.custom_roles.insert(name.trim().to_owned(), if is_without_format { None } else { base });
    }
    Vec::new()
}

pub fn set_default(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    parser.state.default_role = Some(directive.argument.to_string()).filter(|name| !name.is_empty());
    Vec::new()
}

pub fn patterned_link(pattern: &LinkPattern, value: &str, content: Vec<Inline>, span: Span) -> Inline {
    let fill = |pattern: &str| pattern.split("%%").map(|part| part.replace("%s", value)).collect::<Vec<_>>().join("%");
    let content = if content.is_empty() {
        vec![Inline::Text(fill(pattern.title.as_ref().unwrap_or(&pattern.url)))]
    } else {
        content
    };
    Inline::link(Reference::new(ReferenceKind::Address, fill(&pattern.url), span), content)
}

fn standard(parser: &mut Parser, series: &str, target: &str, mut content: Vec<Inline>, span: Span) -> Vec<Inline> {
    let (number, fragment) = target.split_at(target.find('#').unwrap_or(target.len()));
    let url = match series {
        "pep" => format!("https://peps.python.org/pep-{number:0>4}/{fragment}"),
        "cve" => format!("https://www.cve.org/CVERecord?id=CVE-{number}{fragment}"),
        "cwe" => format!("https://cwe.mitre.org/data/definitions/{number}.html{fragment}"),
        _ => format!("https://datatracker.ietf.org/doc/html/rfc{number}.html{fragment}"),
    };
    let name = format!("{} {number}", series.to_uppercase());
    if content.is_empty() {
        content.push(Inline::Text(format!("{name}{fragment}")));
    }
    let entry = Target::new(TargetKind::IndexEntry, name, parser.ids.numbered("index-", 0), span.clone());
    vec![Inline::Target(Box::new(entry)), Inline::link(Reference::new(ReferenceKind::Address, url, span), content)]
}

/// With its program, and without the value in `--out=file` or `--out file`.
fn option_name(written: &str, program: Option<&str>) -> String {
    let words: Vec<&str> = written.split([' ', '=', '[']).collect();
    let end = words.iter().position(|word| word.starts_with('-')).map_or(words.len(), |option| option + 1);
    program
        .filter(|_| written.starts_with('-'))
        .into_iter()
        .chain(words[..end].iter().copied())
        .collect::<Vec<_>>()
        .join(" ")
}

/// The other sets of icons are not built in, so their names cannot be checked.
pub fn check_octicon(parser: &mut Parser, name: &str, span: Span) {
    if ["16", "24", "12"].iter().all(|size| octicons_pack::get_icon(&format!("{name}-{size}")).is_none()) {
        let message = format!("no Octicon is named `{name}`, so a dot is shown");
        parser.report(Code::UnresolvedReference, span, message, "see the names at https://primer.style/octicons/");
    }
}

fn is_icon(role: &str) -> bool {
    matches!(role, "octicon" | "fa" | "fas" | "far" | "fab") || role.starts_with("fa-") || role.starts_with("material-")
}

/// `{name}` marks what the reader fills in.
fn with_placeholders(mut text: &str) -> Inline {
    let mut content = Vec::new();
    while let Some((before, (placeholder, after))) =
        text.split_once('{').and_then(|(before, open)| Some((before, open.split_once('}')?)))
    {
        content.extend([Inline::text(before), Inline::Styled(Style::Emphasis, vec![Inline::text(placeholder)])]);
        text = after;
    }
    content.push(Inline::text(text));
    Inline::Styled(Style::Monospace, content)
}

/// `&File` marks a shortcut key; `&&` and a lone `&` are ampersands.
fn without_accelerator(label: &str) -> String {
    label
        .split("&&")
        .map(|part| part.split("& ").map(|words| words.replace('&', "")).collect::<Vec<_>>().join("& "))
        .collect::<Vec<_>>()
        .join("&")
}
