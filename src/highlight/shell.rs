//! The lexer for shell scripts.

use super::{Lexer, Token};

pub fn lex(lexer: &mut Lexer) {
    let mut expects_command = true;
    let mut is_word_start = true;
    while let Some(first) = lexer.peek() {
        match first {
            '#' if is_word_start => lexer.take(lexer.rest_of_line().len(), Token::Comment),
            '\\' => {
                lexer.skip(1);
                if let Some(escaped) = lexer.peek() {
                    lexer.skip(escaped.len_utf8());
                }
            }
            '"' => {
                let spans_lines = true;
                lexer.take(lexer.string_length("\"", spans_lines), Token::String);
            }
            // It ends with its line, because it may be an apostrophe in the text of a here-document.
            '\'' => lexer.take(lexer.one_line_string_length(), Token::String),
            '$' => variable(lexer),
            _ if is_word_part(first) => {
                let word = &lexer.rest()[..lexer.length_while(is_word_part)];
                if is_word_start && let Some(name) = assigned_variable(word) {
                    lexer.take(name.len(), Token::Variable);
                } else if is_word_start && expects_command {
                    expects_command = is_followed_by_command(word);
                    lexer.take(word.len(), if is_keyword(word) { Token::Keyword } else { Token::Function });
                } else {
                    lexer.skip(word.len());
                }
            }
            _ => lexer.skip(first.len_utf8()),
        }
        is_word_start = first.is_whitespace() || "|&;(".contains(first);
        expects_command |= "\n|&;(".contains(first);
    }
}

/// The `NAME` in `NAME=value`.
fn assigned_variable(word: &str) -> Option<&str> {
    let (name, _) = word.split_once('=')?;
    if !name.is_empty() && name.chars().all(is_name_part) { Some(name) } else { None }
}

fn is_followed_by_command(word: &str) -> bool {
    is_keyword(word) && !matches!(word, "for" | "case" | "export" | "local")
}

fn is_word_part(c: char) -> bool {
    !c.is_whitespace() && !"\"'$\\|&;()<>`".contains(c)
}

pub fn is_name_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn is_keyword(word: &str) -> bool {
    let is_flow = matches!(
        word,
        "if" | "then" | "elif" | "else" | "fi" | "for" | "while" | "until" | "do" | "done" | "case" | "esac"
    );
    is_flow || matches!(word, "function" | "export" | "local" | "sudo" | "time")
}

/// Takes `$NAME` or `${…}`. A dollar sign alone stays plain.
fn variable(lexer: &mut Lexer) {
    let rest = lexer.rest();
    let length = match rest.strip_prefix("${") {
        Some(braced) => match braced.find(['}', '\n', '$']) {
            Some(end) if braced[end..].starts_with('}') => "${}".len() + end,
            _ => "${".len(),
        },
        None => rest.len() - rest[1..].trim_start_matches(is_name_part).len(),
    };
    if length > 1 {
        lexer.take(length, Token::Variable);
    } else {
        lexer.skip(length);
    }
}
