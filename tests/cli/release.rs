//! PDF, man pages, `install` and `package`.
