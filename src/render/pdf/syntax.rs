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
    let mut breaks = Vec::new();
    let mut word_start = 0;
    for word in text.split_inclusive([' ', '\n']) {
        // Unicode allows no break before these, even after a space, but paths and C++ names start with them.
        if word_start > 0 && word.starts_with(['.', ':', '/']) && word.contains(char::is_alphabetic) {
            breaks.push(word_start);
        }
        if word.trim_end().chars().count() > line_width {
            breaks.extend(breaks_in_word(word, line_width).into_iter().map(|offset| word_start + offset));
        }
        word_start += word.len();
    }
    if breaks.is_empty() {
        return string(text);
    }
    let mut pieces = Vec::new();
    let mut piece_start = 0;
    for offset in breaks {
        pieces.push(string(&text[piece_start..offset]));
        piece_start = offset;
    }
    pieces.push(string(&text[piece_start..]));
    format!("{{{}}}", pieces.join(";seam;"))
}

/// The offsets in a long word at which a line may end.
fn breaks_in_word(word: &str, line_width: usize) -> Vec<usize> {
    const SHORTEST_PIECE: usize = 3;
    const LONGEST_PIECE: usize = 24;
    let mut breaks = Vec::new();
    let mut piece_length = 0;
    let mut previous = ' ';
    for (offset, c) in word.char_indices() {
        let follows_punctuation = "_/.:,=(<-".contains(previous) && piece_length >= SHORTEST_PIECE;
        let is_good_place = c.is_alphanumeric() && (follows_punctuation || piece_length >= LONGEST_PIECE);
        if is_good_place || piece_length >= line_width {
            breaks.push(offset);
            piece_length = 0;
        }
        piece_length += 1;
        previous = c;
    }
    breaks
}

/// Like [`breakable`], but no line ends inside a word such as `--all-variants`.
pub fn code(text: &str, line_width: usize) -> String {
    let mut pieces = Vec::new();
    let mut written_length = 0;
    let mut word_start = 0;
    for word in text.split([' ', '\n']) {
        let is_kept_whole = word.contains('-') && word.contains(char::is_alphanumeric) && word.len() <= line_width;
        if is_kept_whole {
            pieces.push(breakable(&text[written_length..word_start], line_width));
            pieces.push(format!("box({})", string(word)));
            written_length = word_start + word.len();
        }
        word_start += word.len() + 1;
    }
    pieces.push(breakable(&text[written_length..], line_width));
    format!("{{{}}}", pieces.join(";"))
}
