//! `check --external`, against servers that the tests start.
