//! One lexer for the languages that are made of words, numbers, strings and comments.

use super::{Lexer, Token};

pub struct Language {
    line_comment: &'static str,
    has_block_comments: bool,
    /// Longest first, each with whether it may span lines.
    quotes: &'static [(&'static str, bool)],
    /// Starts a preprocessor line, a decorator or a variable.
    sigil: Option<char>,
    word: fn(&str) -> Option<Token>,
    /// A string before a colon is a key.
    has_keys: bool,
}

pub const C: Language = Language {
    line_comment: "//",
    has_block_comments: true,
    quotes: &[("\"", false), ("'", false)],
    sigil: Some('#'),
    word: c_word,
    has_keys: false,
};

pub const PYTHON: Language = Language {
    line_comment: "#",
    has_block_comments: false,
    quotes: &[("\"\"\"", true), ("'''", true), ("\"", false), ("'", false)],
    sigil: Some('@'),
    word: python_word,
    has_keys: false,
};

pub const JSON: Language = Language {
    quotes: &[("\"", false)],
    sigil: None,
    word: |word| matches!(word, "true" | "false" | "null").then_some(Token::Keyword),
    has_keys: true,
    ..C
};

pub const CMAKE: Language = Language { quotes: &[("\"", true)], sigil: Some('$'), word: cmake_word, ..PYTHON };

pub fn lex(lexer: &mut Lexer, language: &Language) {
    while let Some(first) = lexer.rest().chars().next() {
        let rest = lexer.rest();
        let (length, token) = match first {
            ' ' | '\n' => (lexer.length_while(|c| c == ' ' || c == '\n'), None),
            '0'..='9' => (
                lexer.length_while(|c| is_word(c) || c == '.' || (c == '\'' && language.sigil == Some('#'))),
                Some(Token::Number),
            ),
            _ if is_word(first) => {
                let (word, after) = rest.split_at(lexer.length_while(is_word));
                (word.len(), (language.word)(word).or(after.starts_with('(').then_some(Token::Function)))
            }
            '/' | '#' if rest.starts_with(language.line_comment) => (lexer.rest_of_line().len(), Some(Token::Comment)),
            '/' if language.has_block_comments && rest.starts_with("/*") => {
                (rest[2..].find("*/").map_or(rest.len(), |at| at + 4), Some(Token::Comment))
            }
            '"' | '\''
                if let Some((quote, spans_lines)) =
                    language.quotes.iter().find(|(quote, _)| rest.starts_with(quote)) =>
            {
                let length = lexer.string_length(quote, *spans_lines);
                let is_key = language.has_keys && rest[length..].trim_start_matches(' ').starts_with(':');
                (length, Some(if is_key { Token::Variable } else { Token::String }))
            }
            _ if language.sigil == Some(first) => {
                after_sigil(lexer);
                continue;
            }
            _ => (first.len_utf8(), None),
        };
        lexer.take(length, token);
    }
}

fn after_sigil(lexer: &mut Lexer) {
    let rest = lexer.rest();
    let is_variable = rest.starts_with('$');
    let length = 1 + rest[1..]
        .find(|c| !(is_word(c) || c == '.' || (is_variable && (c == '{' || c == '}'))))
        .unwrap_or(rest.len() - 1);
    lexer.take(length, Some(if is_variable { Token::Variable } else { Token::Meta }));
    if &rest[..length] == "#include" {
        lexer.take(lexer.length_while(|c| c == ' '), None);
        lexer.take(lexer.length_while(|c| !c.is_whitespace()), Some(Token::String));
    }
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

#[rustfmt::skip]
fn c_word(word: &str) -> Option<Token> {
    match word {
        "alignas" | "alignof" | "auto" | "break" | "case" | "catch" | "class" | "co_await" | "co_return" | "co_yield"
        | "concept" | "const" | "const_cast" | "consteval" | "constexpr" | "constinit" | "continue" | "decltype"
        | "default" | "delete" | "do" | "dynamic_cast" | "else" | "enum" | "explicit" | "extern" | "final" | "for"
        | "friend" | "goto" | "if" | "inline" | "mutable" | "namespace" | "new" | "noexcept" | "operator" | "override"
        | "private" | "protected" | "public" | "register" | "reinterpret_cast" | "requires" | "restrict" | "return"
        | "sizeof" | "static" | "static_assert" | "static_cast" | "struct" | "switch" | "template" | "this"
        | "thread_local" | "throw" | "try" | "typedef" | "typename" | "union" | "using" | "virtual" | "volatile"
        | "while" | "__global__" | "__device__" | "__host__" | "__shared__" | "__constant__" => Some(Token::Keyword),
        "true" | "false" | "nullptr" | "NULL" => Some(Token::Number),
        "bool" | "char" | "double" | "float" | "int" | "long" | "short" | "signed" | "unsigned" | "void" => Some(Token::Type),
        _ => word.ends_with("_t").then_some(Token::Type),
    }
}

#[rustfmt::skip]
fn python_word(word: &str) -> Option<Token> {
    match word {
        "and" | "as" | "assert" | "async" | "await" | "break" | "class" | "continue" | "def" | "del" | "elif" | "else"
        | "except" | "finally" | "for" | "from" | "global" | "if" | "import" | "in" | "is" | "lambda" | "nonlocal"
        | "not" | "or" | "pass" | "raise" | "return" | "try" | "while" | "with" | "yield" => Some(Token::Keyword),
        "True" | "False" | "None" => Some(Token::Number),
        "bool" | "bytes" | "dict" | "float" | "int" | "list" | "set" | "str" | "tuple" => Some(Token::Type),
        _ => None,
    }
}

#[rustfmt::skip]
fn cmake_word(word: &str) -> Option<Token> {
    match word {
        "if" | "elseif" | "else" | "endif" | "foreach" | "endforeach" | "while" | "endwhile" | "function"
        | "endfunction" | "macro" | "endmacro" | "return" => Some(Token::Keyword),
        _ => (word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_uppercase())).then_some(Token::Type),
    }
}
