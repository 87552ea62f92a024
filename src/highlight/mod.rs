//! Colours code at build time.
//!
//! The languages that fill SDK docs have small lexers of their own, which are about a hundred
//! times faster than a grammar. The rest go to syntect, which is loaded only when one is met.

mod data;
mod grammar;
mod lexer;
mod names;
mod programs;
mod session;
mod shell;

use std::ops::Range;

use lexer::{Lexer, length_through};
pub use names::{is_language, nearest_language};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token {
    Comment,
    Keyword,
    Type,
    String,
    Number,
    Function,
    /// Also a key in a data file.
    Variable,
    /// A preprocessor line, a decorator or a section header.
    Meta,
    /// The prompt in a console session. The copy button leaves it out, as it does the output.
    Prompt,
    Output,
    Inserted,
    Deleted,
}

impl Token {
    /// The CSS class. The names are short because highlighted code makes up much of a site's size.
    pub fn class(self) -> &'static str {
        match self {
            Self::Comment => "c",
            Self::Keyword => "k",
            Self::Type => "t",
            Self::String => "s",
            Self::Number => "n",
            Self::Function => "f",
            Self::Variable => "v",
            Self::Meta => "m",
            Self::Prompt => "gp",
            Self::Output => "go",
            Self::Inserted => "gi",
            Self::Deleted => "gd",
        }
    }
}

/// The coloured stretches of `code`, in order; what lies between them is plain.
pub fn tokens(code: &str, language: &str) -> Vec<(Range<usize>, Token)> {
    let mut lexer = Lexer::new(code);
    match language.to_ascii_lowercase().as_str() {
        "" | "text" | "txt" | "none" | "plain" | "plaintext" | "default" => {}
        _ if is_c_or_cpp(language) => programs::lex(&mut lexer, &programs::C),
        "python" | "py" | "python3" | "py3" | "ipython" | "ipython3" => programs::lex(&mut lexer, &programs::PYTHON),
        "json" | "jsonc" | "json5" => programs::lex(&mut lexer, &programs::JSON),
        "cmake" => programs::lex(&mut lexer, &programs::CMAKE),
        "pycon" => session::lex(&mut lexer, &session::PYTHON),
        "console" | "shell-session" | "shellsession" | "terminal" => session::lex(&mut lexer, &session::SHELL),
        "bash" | "sh" | "shell" | "zsh" | "ksh" if code.starts_with("$ ") => session::lex(&mut lexer, &session::SHELL),
        "bash" | "sh" | "shell" | "zsh" | "ksh" => shell::lex(&mut lexer),
        "yaml" | "yml" => data::yaml(&mut lexer),
        "toml" | "ini" | "cfg" | "conf" => data::toml_or_ini(&mut lexer),
        "xml" => data::xml(&mut lexer),
        "diff" | "patch" | "udiff" => data::diff(&mut lexer),
        other => return grammar::tokens(code, other),
    }
    lexer.tokens
}

pub fn is_c_or_cpp(language: &str) -> bool {
    let names = ["c", "h", "cpp", "c++", "cc", "cxx", "hpp", "hip", "cu", "cuda", "opencl"];
    names.iter().any(|name| name.eq_ignore_ascii_case(language))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn coloured<'a>(code: &'a str, language: &str) -> Vec<(&'a str, &'static str)> {
        tokens(code, language).into_iter().map(|(range, token)| (&code[range], token.class())).collect()
    }

    #[test]
    fn each_language_finds_its_tokens() {
        let cpp = [
            ("#include", "m"),
            ("<a.h>", "s"),
            ("size_t", "t"),
            ("f", "f"),
            ("1'000", "n"),
            ("\"a\\\"b\"", "s"),
            ("// c", "c"),
        ];
        assert_eq!(coloured("#include <a.h>\nsize_t n = f(1'000, \"a\\\"b\"); // c", "C++"), cpp);
        assert_eq!(
            coloured("$ ls a#b $X # c\nout", "console"),
            [("$ ", "gp"), ("ls", "f"), ("$X", "v"), ("# c", "c"), ("out", "go")]
        );
        assert_eq!(
            coloured("{\"a\": [1, \"b\", null]}", "json"),
            [("\"a\"", "v"), ("1", "n"), ("\"b\"", "s"), ("null", "k")]
        );
        assert_eq!(coloured("- url: http://a#b # c", "yaml"), [("url", "v"), ("# c", "c")]);
        assert_eq!(
            coloured("<a b='>'>c=1</a><!-- <d> -->", "xml"),
            [("<a", "k"), ("b", "v"), ("'>'", "s"), (">", "k"), ("</a", "k"), (">", "k"), ("<!-- <d> -->", "c")]
        );
        assert!(coloured("fn main() {}", "rust").contains(&("fn", "k")));
        assert_eq!(coloured("fn main() {}", "no-such-language"), []);
    }

    #[test]
    fn a_session_tells_commands_from_comments_and_output() {
        let copied = |code: &str| {
            let mut kept = code.to_owned();
            for (range, token) in tokens(code, "console").into_iter().rev() {
                if matches!(token, Token::Prompt | Token::Output) {
                    kept.replace_range(range, "");
                }
            }
            kept
        };
        assert_eq!(copied("# using names\nA = 1\n\n# make sure\nB = 2"), "# using names\nA = 1\n\n# make sure\nB = 2");
        assert_eq!(copied("# list\n$ ls\na b\n# show\n$ cat a\n# a's head\nbody"), "# list\nls\n# show\ncat a\n");
        assert_eq!(copied("# apt install tea\nDone\n# make install"), "apt install tea\nmake install");
        assert_eq!(copied("$ cat <<'EOF' > a\nx\nEOF\nout\n$ ls |\n  wc\n1"), "cat <<'EOF' > a\nx\nEOF\nls |\n  wc\n");
    }

    #[test]
    fn random_code_gives_tokens_that_are_ordered_slices() {
        let pieces = [
            "\"", "'", "\\", "é", "\n", "#", "$", "${", "$ ", ">>> ", "/*", "//", "a", "1", " ", ":", "=", "[", "<<",
            ">", "<!--", "(", "\"\"\"", "@", "-", "漢",
        ];
        let mut random =
            fastrand::Rng::with_seed(std::env::var("DOCSBUILD_FUZZ_SEED").map_or(1, |seed| seed.parse().unwrap()));
        for _ in 0..3000 {
            let code: String = (0..random.usize(..24)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            for language in ["c", "python", "json", "cmake", "pycon", "console", "bash", "yaml", "toml", "xml", "diff"]
            {
                let mut end = 0;
                for (range, _) in tokens(&code, language) {
                    assert!(range.start >= end && code.get(range.clone()).is_some(), "{language}: {code:?}");
                    end = range.end;
                }
            }
        }
    }
}
