//! The version number in the name of a tag or a folder, and the order of releases.

use std::sync::LazyLock;

use regex::Regex;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Number {
    /// Without zeros at the end, so that 1.0 is 1.0.0.
    parts: Vec<u64>,
    stage: Stage,
    /// Such as the 2 of `rc2`.
    counts: Vec<u64>,
    suffix: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Development,
    Alpha,
    Beta,
    Candidate,
    Release,
    /// Such as `1.2-1`, `1.2.post1` or `1.1.1a`.
    AfterRelease,
}

impl Number {
    /// What stands before it does not count, as in `v1.2`, `hdf5-1.14.0` or `curl-8_5_0`.
    pub fn in_name(name: &str) -> Option<Self> {
        static FORMS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
            [r"[0-9]+(\.[0-9]+)+", r"[0-9]+(_[0-9]+)+", r"[0-9]+(-[0-9]+)*"]
                .map(|form| Regex::new(form).expect("it is a constant"))
        });
        let found = FORMS.iter().find_map(|form| form.find(name))?;
        let mut parts = numbers_in(found.as_str());
        while parts.last() == Some(&0) {
            parts.pop();
        }
        // What follows a `+` describes a build, and is no part of the version.
        let suffix = name[found.end()..].split('+').next().unwrap_or_default().to_lowercase();
        let word = suffix.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty()).unwrap_or_default();
        let counts = numbers_in(&suffix);
        let stage = match word {
            "" if counts.is_empty() => Stage::Release,
            "final" | "release" | "stable" | "ga" | "lts" => Stage::Release,
            "" | "post" | "p" | "pl" | "patch" => Stage::AfterRelease,
            _ if suffix.len() == 1 => Stage::AfterRelease,
            "a" | "alpha" => Stage::Alpha,
            "b" | "beta" => Stage::Beta,
            "c" | "rc" | "pre" | "preview" => Stage::Candidate,
            _ => Stage::Development,
        };
        Some(Self { parts, stage, counts, suffix })
    }

    /// A branch such as `1.x` comes after every release that its name covers.
    pub fn of_branch(name: &str) -> Option<Self> {
        let mut parts = numbers_in(name);
        if parts.is_empty() {
            return None;
        }
        parts.push(u64::MAX);
        Some(Self { parts, stage: Stage::Development, counts: Vec::new(), suffix: String::new() })
    }

    pub fn is_release(&self) -> bool {
        self.stage >= Stage::Release
    }

    pub fn major_and_minor(&self) -> (u64, u64) {
        let part = |index: usize| self.parts.get(index).copied().unwrap_or(0);
        (part(0), part(1))
    }
}

fn numbers_in(text: &str) -> Vec<u64> {
    let runs = text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty());
    runs.map(|run| run.parse().unwrap_or(u64::MAX)).collect()
}

#[cfg(test)]
mod tests {
    use super::Number;

    #[test]
    fn names_sort_as_releases_do() {
        let names = "v0.9 1.0.0-dev1 1.0a1 v1.0.0-beta.2 1.0-rc2 1.0-rc10 v1.0+linux 1.0.0-1 1.0.1 1.1.1 1.1.1a 1.1.1b \
                     v1.9 v1.10 hdf5-1.14.0 v2 curl-8_5_0 2024-01-31 2024-02-01";
        let numbers: Vec<Number> = names.split(' ').map(|name| Number::in_name(name).unwrap()).collect();
        for pair in numbers.windows(2) {
            assert!(pair[0] < pair[1], "{pair:?}");
        }
        assert_eq!(numbers.iter().filter(|number| !number.is_release()).count(), 5);
        assert_eq!(Number::in_name("nightly"), None);
        let branch = Number::of_branch("1.x");
        assert!(Number::in_name("1.99") < branch && branch < Number::in_name("2.0-rc1"));
    }
}
