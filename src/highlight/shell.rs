//! Shell scripts, and sessions in which commands alternate with their output.

use super::{Lexer, Token};

pub fn lex(lexer: &mut Lexer) {
    let mut expects_command = true;
    let mut is_word_start = true;
    while let Some(first) = lexer.rest().chars().next() {
        let rest = lexer.rest();
        let (length, token) = match first {
            '#' if is_word_start => (lexer.rest_of_line().len(), Some(Token::Comment)),
            '\\' => (1 + rest[1..].chars().next().map_or(0, char::len_utf8), None),
            '"' => (lexer.string_length("\"", true), Some(Token::String)),
            '\'' => (lexer.string_length("'", false), Some(Token::String)),
            '$' => match variable_length(rest) {
                1 => (1, None),
                length => (length, Some(Token::Variable)),
            },
            _ if is_word_part(first) => {
                let word = &rest[..lexer.length_while(is_word_part)];
                match word.split_once('=') {
                    Some((name, _)) if is_word_start && !name.is_empty() && name.chars().all(is_name_part) => {
                        (name.len(), Some(Token::Variable))
                    }
                    _ if expects_command && is_word_start => {
                        expects_command = is_keyword(word) && !matches!(word, "for" | "case" | "export" | "local");
                        (word.len(), Some(if is_keyword(word) { Token::Keyword } else { Token::Function }))
                    }
                    _ => (word.len(), None),
                }
            }
            _ => (first.len_utf8(), None),
        };
        is_word_start = first.is_whitespace() || "|&;(".contains(first);
        expects_command |= "\n|&;(".contains(first);
        lexer.take(length, token);
    }
}

fn is_word_part(c: char) -> bool {
    !c.is_whitespace() && !"\"'$\\|&;()<>`".contains(c)
}

fn is_name_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn is_keyword(word: &str) -> bool {
    let is_flow = matches!(
        word,
        "if" | "then" | "elif" | "else" | "fi" | "for" | "while" | "until" | "do" | "done" | "case" | "esac"
    );
    is_flow || matches!(word, "function" | "export" | "local" | "sudo" | "time")
}

fn variable_length(text: &str) -> usize {
    let Some(braced) = text.strip_prefix("${") else {
        return 1 + text[1..].find(|c| !is_name_part(c)).unwrap_or(text.len() - 1);
    };
    match braced.find(['}', '\n', '$']) {
        Some(at) if braced[at..].starts_with('}') => at + 3,
        _ => 2,
    }
}

/// The length of a prompt such as `$ `, `# ` or `(venv) me@host:~$ `.
pub fn prompt(line: &str) -> Option<usize> {
    let after_environment =
        line.strip_prefix('(').and_then(|open| open.split_once(") ")).map_or(line, |(_, rest)| rest);
    let (word, command) = after_environment.split_once(' ')?;
    let is_prompt =
        matches!(word, "$" | "#" | "%" | ">" | "PS>") || (word.contains('@') && word.ends_with(['$', '#', '%']));
    is_prompt.then_some(line.len() - command.len())
}

pub fn python_prompt(line: &str) -> Option<usize> {
    (line.starts_with(">>>") || line.starts_with("...")).then(|| 3 + usize::from(line[3..].starts_with(' ')))
}

/// Without any prompt the block is all commands or all output, and is left plain.
pub fn session(lexer: &mut Lexer, prompt: fn(&str) -> Option<usize>, command: fn(&mut Lexer)) {
    if !lexer.code.lines().any(|line| prompt(line).is_some()) {
        return;
    }
    while !lexer.rest().is_empty() {
        match prompt(lexer.rest_of_line()) {
            Some(length) => {
                lexer.take(length, Some(Token::Prompt));
                let rest = lexer.rest();
                let line_end = rest.match_indices('\n').map(|(at, _)| at).find(|&at| !rest[..at].ends_with('\\'));
                lexer.end = lexer.at + line_end.unwrap_or(rest.len());
                command(lexer);
                lexer.end = lexer.code.len();
                lexer.take(usize::from(line_end.is_some()), None);
            }
            // With its line end, so that a copy without the output has no blank lines.
            None => lexer.take(lexer.rest().find('\n').map_or(lexer.rest().len(), |at| at + 1), Some(Token::Output)),
        }
    }
}
