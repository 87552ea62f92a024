//! The cure that a finding proposes: in words, and where it can, as a change that a program can make.

use crate::source::PageName;

/// Any string converts into a help that has only words.
#[derive(Clone, Debug, PartialEq)]
pub struct Help {
    pub text: String,
    pub fix: Option<Box<Fix>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fix {
    /// Replaces a name within the finding's span. The author chooses one of the replacements.
    Replace { wrong_name: String, replacements: Vec<String> },
    /// Adds an entry for this page to an index.
    ListPage(PageName),
}

impl Help {
    /// For a name that is probably a misspelling of `meant`.
    pub fn did_you_mean(wrong_name: &str, meant: &str) -> Self {
        Self::with_replacements(format!("did you mean `{meant}`?"), wrong_name, vec![meant.to_owned()])
    }

    /// For a name that could stand for any of `full_names`.
    pub fn write_one_of(wrong_name: &str, full_names: impl IntoIterator<Item = String>) -> Self {
        let full_names: Vec<String> = full_names.into_iter().collect();
        Self::with_replacements(format!("write `{}`", full_names.join("` or `")), wrong_name, full_names)
    }

    /// For the page `name`, which no index lists. `text` says where to list it by hand.
    pub fn list_page(name: PageName, text: String) -> Self {
        Self { text, fix: Some(Box::new(Fix::ListPage(name))) }
    }

    /// For a link to something that is now at `address`.
    pub fn has_moved(address: &str) -> Self {
        format!("it has moved: link to `{address}`").into()
    }

    pub fn followed_by(self, sentence: &str) -> Self {
        Self { text: format!("{} {sentence}", self.text), ..self }
    }

    fn with_replacements(text: String, wrong_name: &str, replacements: Vec<String>) -> Self {
        Self { text, fix: Some(Box::new(Fix::Replace { wrong_name: wrong_name.to_owned(), replacements })) }
    }
}

impl<T: Into<String>> From<T> for Help {
    fn from(text: T) -> Self {
        Self { text: text.into(), fix: None }
    }
}
