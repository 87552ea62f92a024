//! Lexers for the formats of data: YAML, TOML, INI, XML and diffs.

use super::{Lexer, Token, length_through};

pub fn yaml(lexer: &mut Lexer) {
    while !lexer.is_at_end() {
        skip_to_key(lexer);
        // The colon of a key has a space or nothing after it, unlike the one in `http://`.
        if let Some((key, value)) = lexer.rest_of_line().split_once(':')
            && is_key(key)
            && (value.is_empty() || value.starts_with(' '))
        {
            lexer.take(key.trim_end().len(), Token::Variable);
        }
        values_to_line_end(lexer);
    }
}

pub fn toml_or_ini(lexer: &mut Lexer) {
    while !lexer.is_at_end() {
        skip_to_key(lexer);
        let line = lexer.rest_of_line();
        if line.starts_with(';') {
            lexer.take(line.len(), Token::Comment);
        } else if line.starts_with('[') && line.ends_with(']') {
            lexer.take(line.len(), Token::Meta);
        } else if let Some((key, _)) = line.split_once('=')
            && is_key(key)
        {
            lexer.take(key.trim_end().len(), Token::Variable);
        }
        values_to_line_end(lexer);
    }
}

/// Passes over blank lines, indentation and the dashes of list items.
fn skip_to_key(lexer: &mut Lexer) {
    lexer.skip(lexer.length_while(|c| c.is_whitespace() || c == '-'));
}

/// The text before a separator is no key if a comment, a table or a list starts in it.
fn is_key(text: &str) -> bool {
    !text.contains(['#', '{', '['])
}

fn values_to_line_end(lexer: &mut Lexer) {
    let ends_word = |c: char| c.is_whitespace() || ",[]{}=".contains(c);
    while let Some(first) = lexer.peek() {
        match first {
            '\n' => return,
            '#' => lexer.take(lexer.rest_of_line().len(), Token::Comment),
            '"' | '\'' => lexer.take(lexer.one_line_string_length(), Token::String),
            _ if ends_word(first) => lexer.skip(first.len_utf8()),
            _ => {
                let word = &lexer.rest()[..lexer.length_while(|c| !ends_word(c))];
                let is_number = first.is_ascii_digit() && word.parse::<f64>().is_ok();
                if is_number || matches!(word, "true" | "false" | "True" | "False" | "null") {
                    lexer.take(word.len(), Token::Number);
                } else {
                    lexer.skip(word.len());
                }
            }
        }
    }
}

pub fn xml(lexer: &mut Lexer) {
    while !lexer.is_at_end() {
        let rest = lexer.rest();
        if rest.starts_with("<!--") {
            lexer.take(length_through(rest, "-->"), Token::Comment);
        } else if rest.starts_with('<') {
            xml_tag(lexer);
        } else {
            lexer.skip(lexer.length_while(|c| c != '<'));
        }
    }
}

/// Takes a tag from its `<` through its `>`.
fn xml_tag(lexer: &mut Lexer) {
    let ends_name = |c: char| c.is_whitespace() || "=>\"'".contains(c);
    while let Some(first) = lexer.peek() {
        match first {
            '>' => {
                lexer.take(1, Token::Keyword);
                return;
            }
            '<' if lexer.rest().starts_with("<!--") => lexer.take(length_through(lexer.rest(), "-->"), Token::Comment),
            '<' => lexer.take(lexer.length_while(|c| !ends_name(c)), Token::Keyword),
            '/' | '?' => lexer.take(1, Token::Keyword),
            '"' | '\'' => lexer.take(lexer.one_line_string_length(), Token::String),
            _ if ends_name(first) => lexer.skip(first.len_utf8()),
            _ => lexer.take(lexer.length_while(|c| !ends_name(c)), Token::Variable),
        }
    }
}

pub fn diff(lexer: &mut Lexer) {
    for line in lexer.code.split_inclusive('\n') {
        match line.as_bytes()[0] {
            b'+' => lexer.take(line.len(), Token::Inserted),
            b'-' => lexer.take(line.len(), Token::Deleted),
            b'@' => lexer.take(line.len(), Token::Meta),
            _ => lexer.skip(line.len()),
        }
    }
}
