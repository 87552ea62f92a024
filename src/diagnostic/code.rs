//! The kinds of finding, and how seriously each is taken.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Error,
    Warning,
    Allow,
}

macro_rules! codes {
    ($($code:ident $name:literal $level:ident,)*) => {
        /// The names are part of the interface: they are never changed or reused.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        pub enum Code {
            $(#[serde(rename = $name)] $code,)*
        }

        impl Code {
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$code => $name,)*
                }
            }

            pub fn default_level(self) -> Level {
                match self {
                    $(Self::$code => Level::$level,)*
                }
            }
        }
    };
}

// Each row has the variant, the name that users write, and the default level.
codes! {
    UnindexedPage "unindexed-page" Error,
    MissingPage "missing-page" Error,
    DuplicateEntry "duplicate-entry" Error,
    DuplicatePage "duplicate-page" Error,
    ToctreeCycle "toctree-cycle" Error,
    BrokenLink "broken-link" Error,
    BrokenAnchor "broken-anchor" Error,
    MissingFile "missing-file" Error,
    IncludeCycle "include-cycle" Error,
    OutsideProject "outside-project" Error,
    UnreadablePage "unreadable-page" Error,
    LimitExceeded "limit-exceeded" Error,
    StepFailed "step-failed" Error,
    OutputCollision "output-collision" Error,
    InternalError "internal-error" Error,
    StaleSymbol "stale-symbol" Error,
    DeadLink "dead-link" Error,
    UnreachableLink "unreachable-link" Warning,
    UnsupportedContent "unsupported-content" Warning,
    UnknownDirective "unknown-directive" Warning,
    UnknownRole "unknown-role" Warning,
    UnknownLanguage "unknown-language" Warning,
    UnclosedFence "unclosed-fence" Warning,
    InvalidSyntax "invalid-syntax" Warning,
    InvalidFormula "invalid-formula" Warning,
    InvalidDiagram "invalid-diagram" Warning,
    ExcludedContent "excluded-content" Warning,
    ShadowedFile "shadowed-file" Warning,
    MissingTitle "missing-title" Warning,
    DuplicateLabel "duplicate-label" Warning,
    DuplicateSymbol "duplicate-symbol" Warning,
    InvalidSetting "invalid-setting" Warning,
    UnknownOption "unknown-option" Warning,
    UnresolvedReference "unresolved-reference" Warning,
    LostAddress "lost-address" Warning,
    UndocumentedSymbol "undocumented-symbol" Warning,
    Doxygen "doxygen" Warning,
}
