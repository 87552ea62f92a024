//! One lexer for the languages that are made of words, numbers, strings and comments.

use super::{Lexer, Token, length_through};

/// What sets one such language apart from the others.
pub struct Language {
    line_comment: &'static str,
    has_block_comments: bool,
    /// The longest come first, so that `"""` is not taken for `"`.
    quotes: &'static [Quote],
    /// The character that starts a preprocessor line, a decorator or a variable.
    sigil: Option<char>,
    /// Tells keywords, constants and types from other words.
    token_of_word: fn(&str) -> Option<Token>,
    /// Whether a string before a colon is a key.
    has_keys: bool,
    /// Whether a number may be written as `1'000`.
    has_digit_separators: bool,
}

/// The mark at both ends of a string.
struct Quote {
    mark: &'static str,
    spans_lines: bool,
}

const DOUBLE_QUOTE: Quote = Quote { mark: "\"", spans_lines: false };
const SINGLE_QUOTE: Quote = Quote { mark: "'", spans_lines: false };

pub const C: Language = Language {
    line_comment: "//",
    has_block_comments: true,
    quotes: &[DOUBLE_QUOTE, SINGLE_QUOTE],
    sigil: Some('#'),
    token_of_word: c_word,
    has_keys: false,
    has_digit_separators: true,
};

pub const PYTHON: Language = Language {
    line_comment: "#",
    has_block_comments: false,
    quotes: &[
        Quote { mark: "\"\"\"", spans_lines: true },
        Quote { mark: "'''", spans_lines: true },
        DOUBLE_QUOTE,
        SINGLE_QUOTE,
    ],
    sigil: Some('@'),
    token_of_word: python_word,
    has_keys: false,
    has_digit_separators: false,
};

pub const JSON: Language = Language {
    line_comment: "//",
    has_block_comments: true,
    quotes: &[DOUBLE_QUOTE],
    sigil: None,
    token_of_word: json_word,
    has_keys: true,
    has_digit_separators: false,
};

pub const CMAKE: Language = Language {
    line_comment: "#",
    has_block_comments: false,
    quotes: &[Quote { mark: "\"", spans_lines: true }],
    sigil: Some('$'),
    token_of_word: cmake_word,
    has_keys: false,
    has_digit_separators: false,
};

pub fn lex(lexer: &mut Lexer, language: &Language) {
    while let Some(first) = lexer.peek() {
        let rest = lexer.rest();
        match first {
            ' ' | '\n' => lexer.skip(lexer.length_while(|c| c == ' ' || c == '\n')),
            '0'..='9' => number(lexer, language),
            _ if is_word_part(first) => word(lexer, language),
            '/' | '#' if rest.starts_with(language.line_comment) => {
                lexer.take(lexer.rest_of_line().len(), Token::Comment)
            }
            '/' if language.has_block_comments
                && let Some(comment) = rest.strip_prefix("/*") =>
            {
                lexer.take("/*".len() + length_through(comment, "*/"), Token::Comment);
            }
            '"' | '\'' => string(lexer, language),
            _ if language.sigil == Some(first) => name_with_sigil(lexer),
            _ => lexer.skip(first.len_utf8()),
        }
    }
}

fn number(lexer: &mut Lexer, language: &Language) {
    let is_number_part = |c| is_word_part(c) || c == '.' || (c == '\'' && language.has_digit_separators);
    lexer.take(lexer.length_while(is_number_part), Token::Number);
}

fn word(lexer: &mut Lexer, language: &Language) {
    let (word, after) = lexer.rest().split_at(lexer.length_while(is_word_part));
    match (language.token_of_word)(word) {
        Some(token) => lexer.take(word.len(), token),
        None if after.starts_with('(') => lexer.take(word.len(), Token::Function),
        None => lexer.skip(word.len()),
    }
}

fn string(lexer: &mut Lexer, language: &Language) {
    let rest = lexer.rest();
    let Some(quote) = language.quotes.iter().find(|quote| rest.starts_with(quote.mark)) else {
        // This quotation mark starts no string in the language.
        lexer.skip(1);
        return;
    };
    let length = lexer.string_length(quote.mark, quote.spans_lines);
    let is_key = language.has_keys && rest[length..].trim_start_matches(' ').starts_with(':');
    lexer.take(length, if is_key { Token::Variable } else { Token::String });
}

/// Takes `#define`, `@decorator` or `${VARIABLE}`, and after `#include` also the file's name.
fn name_with_sigil(lexer: &mut Lexer) {
    let rest = lexer.rest();
    let is_variable = rest.starts_with('$');
    let is_name_part = |c| is_word_part(c) || c == '.' || (is_variable && (c == '{' || c == '}'));
    let length = rest.len() - rest[1..].trim_start_matches(is_name_part).len();
    lexer.take(length, if is_variable { Token::Variable } else { Token::Meta });
    if &rest[..length] == "#include" {
        lexer.skip(lexer.length_while(|c| c == ' '));
        lexer.take(lexer.length_while(|c| !c.is_whitespace()), Token::String);
    }
}

fn is_word_part(c: char) -> bool {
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
        _ if word.ends_with("_t") => Some(Token::Type),
        _ => None,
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
        _ if word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_uppercase()) => Some(Token::Type),
        _ => None,
    }
}

fn json_word(word: &str) -> Option<Token> {
    match word {
        "true" | "false" | "null" => Some(Token::Keyword),
        _ => None,
    }
}
