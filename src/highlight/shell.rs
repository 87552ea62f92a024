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
    let is_prompt = match word {
        "$" | "%" | ">" | "PS>" => true,
        "#" => is_command(command),
        _ => word.contains('@') && word.ends_with(['$', '#', '%']),
    };
    is_prompt.then_some(line.len() - command.len())
}

/// `# ` starts a comment more often than it is root's prompt. In doubt it is a comment, which Copy keeps.
fn is_command(text: &str) -> bool {
    const PROGRAMS: &str = "apk apt apt-get cat cd chmod chown cmake cp curl dkms dmesg dnf docker dpkg echo emerge \
        git grep insmod ip ldconfig ln ls lsmod lspci mkdir modprobe mount mv pacman pip pip3 pkg reboot rm rmmod rpm \
        sed sudo sysctl systemctl tar umount update-grub useradd usermod wget yum zypper";
    let mut words = text.split_whitespace();
    let (first, second) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    PROGRAMS.split(' ').any(|program| program == first)
        || ["./", "/usr/", "/opt/", "/sbin/", "/bin/"].iter().any(|folder| first.starts_with(folder))
        || (first == "make" && (matches!(second, "" | "install") || second.starts_with('-')))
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
                lexer.end = lexer.at + command_length(lexer.rest(), prompt);
                command(lexer);
                lexer.end = lexer.code.len();
                lexer.take(usize::from(!lexer.rest().is_empty()), None);
            }
            None => {
                // With their line ends, so that a copy without the output has no blank lines.
                let lines = lexer.rest().split_inclusive('\n').take_while(|line| prompt(line).is_none());
                let between = &lexer.rest()[..lines.map(str::len).sum::<usize>().max(lexer.rest_of_line().len())];
                // The comments just before a command are about it.
                let comments = between.split_inclusive('\n').rev().take_while(|line| line.starts_with("# "));
                let is_before_command = between.len() < lexer.rest().len();
                let comment_length = if is_before_command { comments.map(str::len).sum() } else { 0 };
                lexer.take(between.len() - comment_length, Some(Token::Output));
                lexer.take(comment_length, Some(Token::Comment));
            }
        }
    }
}

/// A command goes on after a backslash or an open pipe, and through its here-document.
fn command_length(text: &str, prompt: fn(&str) -> Option<usize>) -> usize {
    let mut lines = text.split('\n').peekable();
    let mut length = 0;
    let mut last_line = None;
    while let Some(line) = lines.next() {
        length += line.len() + 1;
        last_line = last_line.or_else(|| here_document_end(line));
        let next_has_prompt = lines.peek().is_some_and(|next| prompt(next).is_some());
        let is_open = last_line.is_some_and(|last| line.trim() != last) || line.ends_with(" |") || line.ends_with("&&");
        if !line.ends_with('\\') && (!is_open || next_has_prompt) {
            break;
        }
    }
    length - 1
}

/// `EOF`, of `cat <<'EOF'`.
fn here_document_end(line: &str) -> Option<&str> {
    let word = line.split_once("<<")?.1.trim_start_matches(['-', ' ', '\'', '"']);
    let name = word.split(|c| !is_name_part(c)).next()?;
    name.starts_with(|c: char| c.is_ascii_uppercase()).then_some(name)
}
