//! Formats for data: YAML, TOML, INI, XML and diffs.

use super::{Lexer, Token};

/// `separator` stands between a key and its value.
pub fn lex(lexer: &mut Lexer, separator: char) {
    while !lexer.rest().is_empty() {
        lexer.take(lexer.length_while(|c| c.is_whitespace() || c == '-'), None);
        let line = lexer.rest_of_line();
        let key = line.split_once(separator).filter(|(key, value)| {
            !key.contains(['#', '{', '[']) && (separator == '=' || value.is_empty() || value.starts_with(' '))
        });
        match key {
            _ if separator == '=' && line.starts_with(';') => lexer.take(line.len(), Some(Token::Comment)),
            _ if separator == '=' && line.starts_with('[') && line.ends_with(']') => {
                lexer.take(line.len(), Some(Token::Meta))
            }
            Some((key, _)) => lexer.take(key.trim_end().len(), Some(Token::Variable)),
            None => {}
        }
        value(lexer);
    }
}

fn value(lexer: &mut Lexer) {
    let ends_word = |c: char| c.is_whitespace() || ",[]{}=".contains(c);
    while let Some(first) = lexer.rest().chars().next().filter(|first| *first != '\n') {
        let (length, token) = match first {
            '#' => (lexer.rest_of_line().len(), Some(Token::Comment)),
            '"' => (lexer.string_length("\"", false), Some(Token::String)),
            '\'' => (lexer.string_length("'", false), Some(Token::String)),
            _ if ends_word(first) => (first.len_utf8(), None),
            _ => {
                let word = &lexer.rest()[..lexer.length_while(|c| !ends_word(c))];
                let is_constant = matches!(word, "true" | "false" | "True" | "False" | "null")
                    || (first.is_ascii_digit() && word.parse::<f64>().is_ok());
                (word.len(), is_constant.then_some(Token::Number))
            }
        };
        lexer.take(length, token);
    }
}

pub fn xml(lexer: &mut Lexer) {
    let ends_name = |c: char| c.is_whitespace() || "=>\"'".contains(c);
    let mut is_in_tag = false;
    while let Some(first) = lexer.rest().chars().next() {
        let rest = lexer.rest();
        let (length, token) = match first {
            '<' if rest.starts_with("<!--") => (rest.find("-->").map_or(rest.len(), |at| at + 3), Some(Token::Comment)),
            '<' => (lexer.length_while(|c| !ends_name(c)), Some(Token::Keyword)),
            _ if !is_in_tag => (lexer.length_while(|c| c != '<'), None),
            '>' | '/' | '?' => (1, Some(Token::Keyword)),
            '"' | '\'' => (lexer.string_length(&rest[..1], false), Some(Token::String)),
            _ if ends_name(first) => (first.len_utf8(), None),
            _ => (lexer.length_while(|c| !ends_name(c)), Some(Token::Variable)),
        };
        is_in_tag = (is_in_tag && first != '>') || (first == '<' && token == Some(Token::Keyword));
        lexer.take(length, token);
    }
}

pub fn diff(lexer: &mut Lexer) {
    for line in lexer.code.split_inclusive('\n') {
        let token = match line.as_bytes()[0] {
            b'+' => Some(Token::Inserted),
            b'-' => Some(Token::Deleted),
            b'@' => Some(Token::Meta),
            _ => None,
        };
        lexer.take(line.len(), token);
    }
}
