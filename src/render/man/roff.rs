//! The syntax of man(7). It writes no macro that would be empty or have no effect, since mandoc warns of those.

/// Text that roff takes literally wherever it stands. Line ends are kept.
pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '\\' => escaped += "\\e",
            // Without these, options and quotes that are copied from the page do not work in a shell.
            '-' => escaped += "\\-",
            '\'' => escaped += "\\(aq",
            '"' => escaped += "\\(dq",
            '`' => escaped += "\\(ga",
            '^' => escaped += "\\(ha",
            '~' => escaped += "\\(ti",
            '\u{a0}' => escaped += "\\ ",
            '\t' => escaped.push(' '),
            '\n' | ' '..='~' => escaped.push(c),
            _ if c.is_control() => {}
            _ => escaped += &format!("\\[u{:04X}]", u32::from(c)),
        }
    }
    escaped
}

/// Escaped, on one line.
pub fn words(text: &str) -> String {
    escape(&text.replace('\n', " "))
}

pub fn argument(text: &str) -> String {
    format!("\"{}\"", words(text))
}

/// Its methods take escaped text, in which a line end is a line break; only titles are plain.
#[derive(Default)]
pub struct Roff {
    out: String,
    /// Whether a heading or a tag has just opened a paragraph.
    is_open: bool,
}

impl Roff {
    pub fn finish(self) -> String {
        self.out
    }

    pub fn section(&mut self, title: &str) {
        self.heading("SH", &title.to_uppercase());
    }

    pub fn subsection(&mut self, title: &str) {
        self.heading("SS", title);
    }

    fn heading(&mut self, request: &str, title: &str) {
        if !title.trim().is_empty() {
            self.out += &format!(".{request} {}\n", argument(title.trim()));
            self.is_open = true;
        }
    }

    pub fn paragraph(&mut self, text: &str) {
        if let Some(text) = joined_lines(text, "\n.br\n") {
            self.start_paragraph();
            self.out += &format!("{text}\n");
        }
    }

    pub fn preformatted(&mut self, text: &str, is_indented: bool) {
        if text.trim().is_empty() {
            return;
        }
        self.start_paragraph();
        let indent = if is_indented { "    " } else { "" };
        let lines: String = text
            .trim_matches('\n')
            .lines()
            .map(|line| with_leading_dot_escaped(trim_end(&format!("{indent}{line}"))) + "\n")
            .collect();
        // groff's `.EE` turns hyphenation on again.
        self.out += &format!(".EX\n{lines}.EE\n.nh\n");
    }

    /// Opens a paragraph that hangs from `mark`.
    pub fn item(&mut self, mark: &str, indent: usize) {
        self.out += &format!(".IP \"{mark}\" {indent}\n");
        self.is_open = true;
    }

    /// Opens a paragraph under `tag`.
    pub fn tag(&mut self, tag: &str, indent: usize) {
        self.out += &format!(".TP {indent}\n{}\n", joined_lines(tag, " ").unwrap_or_else(|| "\\&".into()));
        self.is_open = true;
    }

    /// Returns what [`Self::outdent`] needs.
    pub fn indent(&mut self, indent: usize) -> (usize, usize) {
        let before = self.out.len();
        self.out += &format!(".RS {indent}\n");
        (before, self.out.len())
    }

    pub fn outdent(&mut self, (before, after): (usize, usize)) {
        if self.out.len() == after {
            self.out.truncate(before);
        } else {
            self.out += ".RE\n";
        }
        self.is_open = false;
    }

    pub fn table(&mut self, rows: &[Vec<String>]) {
        let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
        if columns == 0 {
            return;
        }
        self.start_paragraph();
        let is_prose = |column: usize| rows.iter().filter_map(|row| row.get(column)).any(|cell| cell.len() > 40);
        let formats: Vec<&str> = (0..columns).map(|column| if is_prose(column) { "lx" } else { "l" }).collect();
        self.out += &format!(".TS\nallbox;\n{}.\n", formats.join(" "));
        for row in rows {
            let cell = |column: usize| {
                let text = row.get(column).and_then(|text| joined_lines(text, " ")).unwrap_or_default();
                if is_prose(column) { format!("T{{\n\\&{text}\nT}}") } else { format!("\\&{text}") }
            };
            self.out += &((0..columns).map(cell).collect::<Vec<_>>().join("\t") + "\n");
        }
        self.out += ".TE\n";
    }

    fn start_paragraph(&mut self) {
        if !self.is_open {
            self.out += ".PP\n";
        }
        self.is_open = false;
    }
}

/// The lines of `text`, trimmed and joined by `line_break`. `None` if there is nothing to show.
fn joined_lines(text: &str, line_break: &str) -> Option<String> {
    let lines = text.lines().map(|line| trim_end(line.trim_start())).filter(|line| !line.is_empty());
    let lines: Vec<String> = lines.map(with_leading_dot_escaped).collect();
    if lines.is_empty() { None } else { Some(lines.join(line_break)) }
}

/// A backslash that is left at the end, of a no-break space, would join the next line on.
fn trim_end(line: &str) -> &str {
    line.trim_end_matches([' ', '\\'])
}

/// A dot at the start of a line would make it a request.
fn with_leading_dot_escaped(line: &str) -> String {
    if line.starts_with('.') { format!("\\&{line}") } else { line.to_owned() }
}
