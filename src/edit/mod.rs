//! Changes the user's sources for them: listing, creating and moving pages.
