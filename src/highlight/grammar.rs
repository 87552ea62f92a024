//! Every other language, through syntect's grammars.

use std::ops::Range;
use std::sync::LazyLock;

use syntect::easy::ScopeRangeIterator;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxReference, SyntaxSet};

use super::Token;

/// Grammars are regular expressions that may backtrack; past these sizes code is left plain.
const MAX_CODE_BYTES: usize = 100_000;
const MAX_LINE_BYTES: usize = 2_000;

static GRAMMARS: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);

/// The first prefix that matches decides.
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
    let scopes = table
        .into_iter()
        .flat_map(|(token, names)| names.split(' ').filter_map(move |name| Some((Scope::new(name).ok()?, token))));
    scopes.collect()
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
    let mut tokens: Vec<(Range<usize>, Token)> = Vec::new();
    let Some(grammar) = find(language).filter(|_| code.len() <= MAX_CODE_BYTES) else {
        return tokens;
    };
    let (mut state, mut stack, mut start) = (ParseState::new(grammar), ScopeStack::new(), 0);
    for line in code.split_inclusive('\n').take_while(|line| line.len() <= MAX_LINE_BYTES) {
        let Ok(operations) = state.parse_line(line, &GRAMMARS) else { break };
        for (range, operation) in ScopeRangeIterator::new(&operations, line) {
            let Some(token) = stack.apply(operation).ok().and_then(|()| token(&stack)).filter(|_| !range.is_empty())
            else {
                continue;
            };
            match tokens.last_mut() {
                Some((last, same)) if *same == token && last.end == start + range.start => last.end = start + range.end,
                _ => tokens.push((start + range.start..start + range.end, token)),
            }
        }
        start += line.len();
    }
    tokens
}

fn token(stack: &ScopeStack) -> Option<Token> {
    let of_scope =
        |scope: &Scope| SCOPES.iter().find(|(prefix, _)| prefix.is_prefix_of(*scope)).map(|(_, token)| *token);
    stack.as_slice().iter().rev().find_map(of_scope)
}
