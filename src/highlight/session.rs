//! The lexer for console sessions, in which commands after a prompt alternate with their output.

use super::{Lexer, Token, programs, shell};

/// The program that a session talks to.
pub struct Interpreter {
    /// The length of the prompt at the start of a line, if there is one.
    prompt_length: fn(&str) -> Option<usize>,
    lex_command: fn(&mut Lexer),
}

pub const SHELL: Interpreter = Interpreter { prompt_length: shell_prompt_length, lex_command: shell::lex };

pub const PYTHON: Interpreter =
    Interpreter { prompt_length: python_prompt_length, lex_command: |lexer| programs::lex(lexer, &programs::PYTHON) };

impl Interpreter {
    fn has_prompt(&self, line: &str) -> bool {
        (self.prompt_length)(line).is_some()
    }
}

pub fn lex(lexer: &mut Lexer, interpreter: &Interpreter) {
    // Without any prompt the block is all commands or all output, and is left plain.
    if !lexer.code.lines().any(|line| interpreter.has_prompt(line)) {
        return;
    }
    while !lexer.is_at_end() {
        let Some(prompt_length) = (interpreter.prompt_length)(lexer.rest_of_line()) else {
            output(lexer, interpreter);
            continue;
        };
        lexer.take(prompt_length, Token::Prompt);
        lexer.lex_part(command_length(lexer.rest(), interpreter), interpreter.lex_command);
        if !lexer.is_at_end() {
            lexer.skip("\n".len());
        }
    }
}

/// Takes the lines up to the next prompt. Their line ends belong to them, so that a copy without the output has no
/// blank lines.
fn output(lexer: &mut Lexer, interpreter: &Interpreter) {
    let rest = lexer.rest();
    let lines = rest.split_inclusive('\n').take_while(|line| !interpreter.has_prompt(line));
    let length = lines.map(str::len).sum::<usize>().max(lexer.rest_of_line().len());

    // The comments just before a command are about that command, and are not output.
    let mut comment_length = 0;
    if length < rest.len() {
        let comments = rest[..length].split_inclusive('\n').rev().take_while(|line| line.starts_with("# "));
        comment_length = comments.map(str::len).sum();
    }
    lexer.take(length - comment_length, Token::Output);
    lexer.take(comment_length, Token::Comment);
}

/// A command goes on after a backslash or an open pipe, and through its here-document.
fn command_length(text: &str, interpreter: &Interpreter) -> usize {
    let mut lines = text.split('\n').peekable();
    let mut length = 0;
    let mut end_word = None;
    while let Some(line) = lines.next() {
        length += line.len() + "\n".len();
        if end_word.is_none() {
            end_word = here_document_end(line);
        }
        let is_in_here_document = end_word.is_some_and(|word| line.trim() != word);
        let is_unfinished = is_in_here_document || line.ends_with(" |") || line.ends_with("&&");
        let next_has_prompt = lines.peek().is_some_and(|next| interpreter.has_prompt(next));
        let goes_on = line.ends_with('\\') || (is_unfinished && !next_has_prompt);
        if !goes_on {
            break;
        }
    }
    length - "\n".len()
}

/// The `EOF` in `cat <<'EOF'`.
fn here_document_end(line: &str) -> Option<&str> {
    let (_, after_arrows) = line.split_once("<<")?;
    let word = after_arrows.trim_start_matches(['-', ' ', '\'', '"']);
    let name = word.split(|c| !shell::is_name_part(c)).next()?;
    if name.starts_with(|c: char| c.is_ascii_uppercase()) { Some(name) } else { None }
}

/// The length of a prompt such as `$ `, `# ` or `(venv) me@host:~$ `.
fn shell_prompt_length(line: &str) -> Option<usize> {
    let after_environment = match line.split_once(") ") {
        Some((_, rest)) if line.starts_with('(') => rest,
        _ => line,
    };
    let (word, command) = after_environment.split_once(' ')?;
    let is_prompt = match word {
        "$" | "%" | ">" | "PS>" => true,
        "#" => is_command_for_root(command),
        _ => word.contains('@') && word.ends_with(['$', '#', '%']),
    };
    if is_prompt { Some(line.len() - command.len()) } else { None }
}

/// `# ` starts a comment more often than it is root's prompt. In doubt it is a comment, which the copy button keeps.
fn is_command_for_root(text: &str) -> bool {
    const PROGRAMS: &str = "apk apt apt-get cat cd chmod chown cmake cp curl dkms dmesg dnf docker dpkg echo emerge \
        git grep insmod ip ldconfig ln ls lsmod lspci mkdir modprobe mount mv pacman pip pip3 pkg reboot rm rmmod rpm \
        sed sudo sysctl systemctl tar umount update-grub useradd usermod wget yum zypper";
    const FOLDERS_OF_PROGRAMS: [&str; 5] = ["./", "/usr/", "/opt/", "/sbin/", "/bin/"];
    let mut words = text.split_whitespace();
    let program = words.next().unwrap_or_default();
    if program == "make" {
        // A comment may start with this word too, as in "make sure that".
        let argument = words.next().unwrap_or_default();
        return matches!(argument, "" | "install") || argument.starts_with('-');
    }
    PROGRAMS.split(' ').any(|known| known == program)
        || FOLDERS_OF_PROGRAMS.iter().any(|folder| program.starts_with(folder))
}

fn python_prompt_length(line: &str) -> Option<usize> {
    let prompt = [">>> ", ">>>", "... ", "..."].into_iter().find(|prompt| line.starts_with(prompt))?;
    Some(prompt.len())
}
