//! `check --fix`, `new`, `mv` and `init`.
