//! Colours the languages that have no lexer of their own, with syntect's grammars.

use std::ops::Range;
use std::sync::LazyLock;

use syntect::easy::ScopeRangeIterator;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxReference, SyntaxSet};

use super::Token;

/// Grammars are regular expressions that may backtrack; past these sizes code is left plain.
const MAX_CODE_BYTES: usize = 100_000;
const MAX_LINE_BYTES: usize = 2_000;

static GRAMMARS: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);

/// The token for each prefix of a scope's name. The first prefix that matches decides.
static SCOPES: LazyLock<Vec<(Scope, Token)>> = LazyLock::new(|| {
    let table = [
        (Token::Comment, "comment"),
        (Token::String, "string markup.raw"),
        (Token::Number, "constant"),
        (Token::Type, "support.type support.class entity.name.type entity.name.class"),
        (Token::Keyword, "keyword.control keyword.other keyword.declaration storage entity.name.tag markup.heading"),
        (Token::Function, "entity.name.function support.function variable.function"),
        (Token::Variable, "entity.other.attribute-name variable.language"),
    ];
    let mut scopes = Vec::new();
    for (token, names) in table {
        for scope in names.split(' ').flat_map(Scope::new) {
            scopes.push((scope, token));
        }
    }
    scopes
});

pub fn find(language: &str) -> Option<&'static SyntaxReference> {
    let language = match language {
        "docker" => "dockerfile",
        "fortran" => "f90",
        "rest" => "rst",
        "myst" => "md",
        "batch" | "dosbatch" | "doscon" => "bat",
        "jinja" | "html+jinja" => "html",
        other => other,
    };
    GRAMMARS.find_syntax_by_token(language)
}

pub fn tokens(code: &str, language: &str) -> Vec<(Range<usize>, Token)> {
    if code.len() > MAX_CODE_BYTES {
        return Vec::new();
    }
    let Some(grammar) = find(language) else { return Vec::new() };
    let mut tokens = Vec::new();
    let mut state = ParseState::new(grammar);
    let mut open_scopes = ScopeStack::new();
    let mut line_start = 0;
    for line in code.split_inclusive('\n') {
        if line.len() > MAX_LINE_BYTES {
            break;
        }
        let Ok(operations) = state.parse_line(line, &GRAMMARS) else { break };
        for (range, operation) in ScopeRangeIterator::new(&operations, line) {
            if open_scopes.apply(operation).is_err() || range.is_empty() {
                continue;
            }
            if let Some(token) = innermost_token(&open_scopes) {
                push_or_lengthen(&mut tokens, line_start + range.start..line_start + range.end, token);
            }
        }
        line_start += line.len();
    }
    tokens
}

/// A token that directly follows one of its kind becomes a part of that.
fn push_or_lengthen(tokens: &mut Vec<(Range<usize>, Token)>, range: Range<usize>, token: Token) {
    match tokens.last_mut() {
        Some((last_range, last_token)) if *last_token == token && last_range.end == range.start => {
            last_range.end = range.end
        }
        _ => tokens.push((range, token)),
    }
}

/// The token of the innermost scope that has one.
fn innermost_token(open_scopes: &ScopeStack) -> Option<Token> {
    for scope in open_scopes.as_slice().iter().rev() {
        if let Some((_, token)) = SCOPES.iter().find(|(prefix, _)| prefix.is_prefix_of(*scope)) {
            return Some(*token);
        }
    }
    None
}
