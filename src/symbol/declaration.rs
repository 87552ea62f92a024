//! A C or C++ declaration: its text, and what the grammar found in it.

use std::ops::Range;

use super::Name;

#[derive(Clone, Debug, Default)]
pub struct Declaration {
    pub text: String,
    /// In the order of the text. They do not overlap.
    pub marks: Vec<Mark>,
    /// The declared name, with only the scopes that the text spells out. It is empty if the text was not understood.
    pub name: Name,
    pub encoding: Option<Encoding>,
}

/// A stretch of a declaration's text that the grammar has recognised.
#[derive(Clone, Debug)]
pub struct Mark {
    pub range: Range<usize>,
    pub meaning: Meaning,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    /// The last part of the declared name.
    Declared,
    /// The name of one of its parameters.
    Parameter,
    TemplateParameter,
    /// The name of a parameter in a type, such as that of a callback.
    InnerParameter,
    /// One part of a name that refers to another symbol. In `a::b::c`, the mark on `b` holds `a::b`.
    Reference(Name),
    /// A word that the directive implies and the text lacks, such as `class`. This mark and those below are empty.
    Implied(&'static str),
    /// Where one of its parameters starts, or one of a class's bases.
    ParameterStart,
    /// Where a template head ends, or a `requires` clause starts or ends.
    LineEnd,
}

/// The types in a declaration, spelled as in Sphinx's ids, which follow the Itanium ABI loosely.
/// Spacing, the place of `const`, and the names and defaults of parameters make no difference to it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Encoding {
    /// The template parameters and constraints.
    pub templates: String,
    /// The `const`, `volatile`, `&` or `&&` of a member function.
    pub qualifiers: String,
    /// The return type. It is filled in only for a function template, because only there it is part of the id.
    pub result: String,
    /// The type of each parameter, or `None` if the declaration is not that of a function.
    pub parameters: Option<Vec<String>>,
}

impl Encoding {
    /// The whole of Sphinx's id, but for its prefix.
    pub fn with_name(&self, name: &Name) -> String {
        let parameters = match &self.parameters {
            Some(parameters) if parameters.is_empty() => "v".to_owned(),
            Some(parameters) => parameters.concat(),
            None => String::new(),
        };
        format!("{}{}{}{parameters}", self.templates, name.encoded(&self.qualifiers), self.result)
    }

    /// `(void)` is the same as `()`, and `(const int)` as `(int)`.
    pub fn has_parameters_of(&self, other: &Self) -> bool {
        self.plain_parameters().eq(other.plain_parameters())
    }

    /// `v` is the encoding of `void`, and `K` that of `const`.
    fn plain_parameters(&self) -> impl Iterator<Item = &str> {
        let parameters = self.parameters.iter().flatten();
        parameters.filter(|parameter| *parameter != "v").map(|parameter| parameter.trim_start_matches('K'))
    }
}

impl Declaration {
    /// For text that the grammar does not understand.
    pub fn as_written(text: &str) -> Self {
        Self { text: text.to_owned(), ..Self::default() }
    }

    /// The text with the words that its directive implies, such as `class`.
    pub fn full_text(&self) -> String {
        let mut text = self.text.clone();
        for mark in self.marks.iter().rev() {
            if let Meaning::Implied(words) = mark.meaning {
                text.insert_str(mark.range.start, words);
            }
        }
        text
    }

    /// Marks as references the words that the grammar has passed over, such as those in a macro's value.
    pub fn mark_other_words(&mut self, is_reference: impl Fn(&Name) -> bool) {
        for range in self.unmarked_words() {
            let name = Name::of_parts([&self.text[range.clone()]]);
            if is_reference(&name) {
                self.insert(Mark { range, meaning: Meaning::Reference(name) });
            }
        }
    }

    /// Marks the declared name in text that the grammar did not understand.
    pub fn mark_declared(&mut self, name: &str) {
        let own_name = name.rsplit("::").next().unwrap_or(name);
        if let Some(range) = self.unmarked_words().into_iter().find(|range| self.text[range.clone()] == *own_name) {
            self.insert(Mark { range, meaning: Meaning::Declared });
        }
    }

    fn unmarked_words(&self) -> Vec<Range<usize>> {
        let mut words = Vec::new();
        let mut start = 0;
        let is_separator = |c: char| !c.is_alphanumeric() && c != '_';
        for piece in self.text.split_inclusive(is_separator) {
            let word = start..start + piece.trim_end_matches(is_separator).len();
            start += piece.len();
            let next_mark = self.marks.get(self.marks.partition_point(|mark| mark.range.end <= word.start));
            let is_marked = next_mark.is_some_and(|mark| mark.range.start < word.end);
            if !word.is_empty() && !is_marked {
                words.push(word);
            }
        }
        words
    }

    fn insert(&mut self, mark: Mark) {
        let at = self.marks.partition_point(|other| other.range.end <= mark.range.start);
        self.marks.insert(at, mark);
    }

    /// The text of each mark that has this meaning.
    pub fn marked_as(&self, meaning: &Meaning) -> Vec<String> {
        let marks = self.marks.iter().filter(|mark| mark.meaning == *meaning);
        marks.map(|mark| self.text[mark.range.clone()].to_owned()).collect()
    }
}
