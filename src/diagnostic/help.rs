//! The cure that a finding proposes: in words, and where it can, as a change that an editor can make.

/// Any string converts into one that has only words.
#[derive(Clone, Debug, PartialEq)]
pub struct Help {
    pub text: String,
    pub fix: Option<Box<Fix>>,
}

/// Replaces a name within the finding's span.
#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub wrong_name: String,
    /// The author chooses one of these.
    pub replacements: Vec<String>,
}

impl Help {
    /// For a name that is probably a misspelling of `meant`.
    pub fn did_you_mean(wrong_name: &str, meant: &str) -> Self {
        Self::with_fix(format!("did you mean `{meant}`?"), wrong_name, vec![meant.to_owned()])
    }

    /// For a name that could stand for any of `full_names`.
    pub fn write_one_of(wrong_name: &str, full_names: impl IntoIterator<Item = String>) -> Self {
        let full_names: Vec<String> = full_names.into_iter().collect();
        Self::with_fix(format!("write `{}`", full_names.join("` or `")), wrong_name, full_names)
    }

    /// For a link to something that is now at `address`.
    pub fn has_moved(address: &str) -> Self {
        format!("it has moved: link to `{address}`").into()
    }

    pub fn followed_by(self, sentence: &str) -> Self {
        Self { text: format!("{} {sentence}", self.text), ..self }
    }

    fn with_fix(text: String, wrong_name: &str, replacements: Vec<String>) -> Self {
        Self { text, fix: Some(Box::new(Fix { wrong_name: wrong_name.to_owned(), replacements })) }
    }
}

impl<T: Into<String>> From<T> for Help {
    fn from(text: T) -> Self {
        Self { text: text.into(), fix: None }
    }
}
