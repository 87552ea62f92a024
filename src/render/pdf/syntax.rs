//! Text as Typst's string literals.

/// In a string nothing is markup; only the quote and the backslash have a meaning.
pub fn string(text: &str) -> String {
    let mut literal = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => literal.extend(['\\', c]),
            // Typst counts lines by these too, and its errors are traced by line.
            '\n' | '\u{2028}' | '\u{2029}' => literal += "\\n",
            _ if c.is_control() => {}
            _ => literal.push(c),
        }
    }
    literal + "\""
}

pub fn optional_string(text: Option<&str>) -> String {
    text.map_or_else(|| "none".to_owned(), string)
}

/// Each run of white space becomes one space, as in a browser.
pub fn collapsed(text: &str) -> String {
    let mut result = String::new();
    for c in text.chars().map(|c| if c.is_ascii_whitespace() { ' ' } else { c }) {
        if c != ' ' || !result.ends_with(' ') {
            result.push(c);
        }
    }
    result
}

/// Content in which a word of more than `line_width` characters may break, if possible after punctuation.
/// It uses no invisible character, which would spoil copying and searching.
pub fn breakable(text: &str, line_width: usize) -> String {
    let (mut pieces, mut start, mut at) = (Vec::new(), 0, 0);
    for word in text.split_inclusive([' ', '\n']) {
        // Unicode allows no break before these, even after a space, but paths and C++ names start with them.
        if at > 0 && word.starts_with(['.', ':', '/']) && word.contains(char::is_alphabetic) {
            pieces.push(string(&text[start..at]));
            start = at;
        }
        if word.trim_end().chars().count() > line_width {
            let (mut length, mut previous) = (0, ' ');
            for (offset, c) in word.char_indices() {
                let follows_punctuation = "_/.:,=(<-".contains(previous) && c.is_alphanumeric() && length > 2;
                if follows_punctuation || (length >= line_width.min(24) && c.is_alphanumeric()) || length >= line_width
                {
                    pieces.push(string(&text[start..at + offset]));
                    (start, length) = (at + offset, 0);
                }
                (length, previous) = (length + 1, c);
            }
        }
        at += word.len();
    }
    if pieces.is_empty() {
        string(text)
    } else {
        format!("{{{};seam;{}}}", pieces.join(";seam;"), string(&text[start..]))
    }
}

/// Like [`breakable`], but no line ends inside a word such as `--all-variants`.
pub fn code(text: &str, line_width: usize) -> String {
    let is_kept_whole =
        |word: &&str| word.contains('-') && word.contains(char::is_alphanumeric) && word.len() <= line_width;
    let (mut pieces, mut start, mut at) = (Vec::new(), 0, 0);
    for word in text.split([' ', '\n']) {
        if is_kept_whole(&word) {
            pieces.extend([breakable(&text[start..at], line_width), format!("box({})", string(word))]);
            start = at + word.len();
        }
        at += word.len() + 1;
    }
    pieces.push(breakable(&text[start..], line_width));
    format!("{{{}}}", pieces.join(";"))
}
